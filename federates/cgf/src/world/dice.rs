use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_proto::LogicalTime;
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

    pub fn roll(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }
}

#[inline]
fn share(bits: u64) -> f64 {
    (bits >> (u64::BITS - f64::MANTISSA_DIGITS)) as i64 as f64
        / (1_u64 << f64::MANTISSA_DIGITS) as f64
}

/// A number like those of [`Dice::uniform`] for each time and each other entity. It depends on nothing else, such as who
/// else is about or how many have been drawn before.
#[derive(Clone, Copy)]
pub(super) struct Lots(u64);

impl Lots {
    pub fn new(seed: u64, entity: &str, purpose: &str) -> Self {
        Self(Dice::new(seed, entity, purpose).0.next_u64())
    }

    /// Those of one time, by the hashes of the others' names.
    pub fn at(self, time: LogicalTime) -> impl Fn(u64) -> f64 {
        let key = xxh3_64_with_seed(&time.as_micros().to_le_bytes(), self.0);
        move |other: u64| share(xxh3_64_with_seed(&other.to_le_bytes(), key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lots_are_even_and_independent_between_others_and_between_times() {
        let lots = Lots::new(1, "A", "sight");
        let mut counts = [[[0_u32; 4]; 4]; 4];
        for second in (0..64_000).map(|scan| scan * 20) {
            let [now, later] = [second, second + 10].map(|it| lots.at(LogicalTime::from_secs(it)));
            let [a, b, c] = [now(0), now(1), later(0)].map(|lot| (lot * 4.0) as usize);
            counts[a][b][c] += 1;
        }
        let counts = counts.as_flattened().as_flattened();
        assert!(counts.iter().all(|count| count.abs_diff(1000) < 130), "{counts:?}");
    }
}
