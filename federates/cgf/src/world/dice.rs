use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

/// A random stream of one entity's own, for one purpose, so that nothing that others do shifts it.
pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, entity: &str, purpose: &str) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..24].copy_from_slice(&xxh3_128(entity.as_bytes()).to_le_bytes());
        key[24..].copy_from_slice(&xxh3_64(purpose.as_bytes()).to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number from 0 up to, but not including, 1.
    pub fn uniform(&mut self) -> f64 {
        share(self.0.next_u64())
    }

    /// With one draw, such a number for each of any others, by the hashes of their names. Who else is among them, and in
    /// what order, makes no difference to any.
    pub fn lots(&mut self) -> impl Fn(u64) -> f64 + use<> {
        let draw = self.0.next_u64();
        move |other: u64| share(xxh3_64_with_seed(&other.to_le_bytes(), draw))
    }

    pub fn roll(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }
}

#[inline]
fn share(bits: u64) -> f64 {
    (bits >> (u64::BITS - f64::MANTISSA_DIGITS)) as i64 as f64
        / (1_u64 << f64::MANTISSA_DIGITS) as f64
}

/// A vehicle's streams.
pub(super) struct VehicleDice {
    pub sight: Dice,
    pub fire: Dice,
    pub damage: Dice,
}

impl VehicleDice {
    pub fn new(seed: u64, entity: &str) -> Self {
        let [sight, fire, damage] =
            ["sight", "fire", "damage"].map(|it| Dice::new(seed, entity, it));
        Self { sight, fire, damage }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lots_of_two_others_are_even_and_independent() {
        let (mut dice, mut counts) = (Dice::new(1, "A", "sight"), [[0_u32; 4]; 4]);
        for _ in 0..16_000 {
            let [a, b] = [0, 1].map(dice.lots()).map(|lot| (lot * 4.0) as usize);
            counts[a][b] += 1;
        }
        assert!(counts.as_flattened().iter().all(|count| count.abs_diff(1000) < 120), "{counts:?}");
    }
}
