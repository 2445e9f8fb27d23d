use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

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
        let bits = f64::MANTISSA_DIGITS;
        (self.0.next_u64() >> (u64::BITS - bits)) as f64 / (1_u64 << bits) as f64
    }

    pub fn roll(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }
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
