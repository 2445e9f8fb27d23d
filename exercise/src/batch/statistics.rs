//! Means with confidence intervals, and whether a difference between paired runs is more than chance.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

/// The chance that an interval misses the true mean, or that a verdict finds a difference where there is none.
pub(super) const ALPHA: f64 = 0.05;
/// The chance of finding a difference that [`Differences::runs_to_tell`] plans for.
const POWER: f64 = 0.8;

/// A mean with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// How many values it is of.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// Its ends. One value gives none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// With Student's t interval.
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let mean = mean(values)?;
        let interval = half_width(values, ALPHA).map(|half| [mean - half, mean + half]);
        Some(Self { count: values.len(), mean, interval })
    }

    /// With Wilson's score interval, which stays honest when all the values are zero or all are one.
    pub(super) fn of_shares(values: &[f64]) -> Option<Self> {
        let (mean, n, z) = (mean(values)?, values.len() as f64, normal_quantile(1.0 - ALPHA / 2.0));
        let centre = mean + z * z / (2.0 * n);
        let half = z * (mean * (1.0 - mean) / n + z * z / (4.0 * n * n)).sqrt();
        let interval =
            [centre - half, centre + half].map(|end| (end / (1.0 + z * z / n)).clamp(0.0, 1.0));
        Some(Self { count: values.len(), mean, interval: Some(interval) })
    }
}

/// One for each pair of runs.
pub(super) struct Differences(pub Vec<f64>);

impl Differences {
    pub fn mean(&self) -> f64 {
        mean(&self.0).unwrap_or_default()
    }

    pub fn are_all_zero(&self) -> bool {
        self.0.iter().all(|&difference| difference == 0.0)
    }

    /// How many are not zero.
    pub fn unequal(&self) -> usize {
        self.0.iter().filter(|&&it| it != 0.0).count()
    }

    /// The t test: whether their interval leaves out zero.
    pub fn seem_clear(&self, alpha: f64) -> bool {
        half_width(&self.0, alpha).is_some_and(|half| self.mean().abs() > half)
    }

    /// The t test alone is too easily convinced by a few pairs that all differ alike, so the exact sign test
    /// must agree with it.
    pub fn are_clear(&self, alpha: f64) -> bool {
        let unequal = self.unequal() as u64;
        let against = self.0.iter().filter(|&&it| it * self.mean() < 0.0).count() as u64;
        self.seem_clear(alpha)
            && Binomial::new(0.5, unequal).is_ok_and(|tosses| 2.0 * tosses.cdf(against) < alpha)
    }

    /// About how many more pairs would show a true difference of this size, if they vary as these do.
    pub fn runs_to_tell(&self, size: f64, alpha: f64) -> u64 {
        let (n, z) =
            (self.0.len() as f64, normal_quantile(1.0 - alpha / 2.0) + normal_quantile(POWER));
        let for_the_mean = (z * deviation(&self.0).unwrap_or(1.0) / size).powi(2);
        let unequal = self.unequal().max(1) as f64;
        let for_the_signs = (2.0 / alpha).log2().ceil() * n.max(1.0) / unequal;
        // These have not told, so the answer is never that none are needed.
        let more = (for_the_mean.max(for_the_signs) - n).max(n / 4.0).max(1.0);
        let step = 10_f64.powf((more.log10().floor() - 1.0).max(0.0));
        ((more / step).ceil() * step) as u64
    }
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values).filter(|_| values.len() > 1)?;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some((squares / (values.len() - 1) as f64).sqrt())
}

fn half_width(values: &[f64], alpha: f64) -> Option<f64> {
    /// With more degrees of freedom, the first correction to the normal quantile is exact to six places.
    const MANY: f64 = 2000.0;
    let (deviation, n, level) = (deviation(values)?, values.len() as f64, 1.0 - alpha / 2.0);
    let quantile = match (n - 1.0, normal_quantile(level)) {
        (freedom, z) if freedom > MANY => z + (z.powi(3) + z) / (4.0 * freedom),
        (freedom, _) => StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(level),
    };
    Some(quantile * deviation / n.sqrt())
}

fn normal_quantile(level: f64) -> f64 {
    Normal::standard().inverse_cdf(level)
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    /// The differences in success of two plans that succeed so often, by chance alone.
    fn trial(dice: &mut ChaCha8Rng, [first, second]: [f64; 2], pairs: usize) -> Differences {
        let mut roll =
            |chance: f64| f64::from(f64::from(dice.next_u32()) < chance * f64::from(u32::MAX));
        Differences((0..pairs).map(|_| roll(first) - roll(second)).collect())
    }

    fn share_clear(chances: [f64; 2], pairs: usize) -> f64 {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        (0..1000).filter(|_| trial(&mut dice, chances, pairs).are_clear(ALPHA)).count() as f64
            / 1000.0
    }

    #[test]
    fn intervals_are_those_of_the_textbook() {
        let ends = |estimate: Option<Estimate>| {
            estimate.unwrap().interval.unwrap().map(|it| (it * 1e4).round())
        };
        assert_eq!(ends(Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0])), [10368.0, 49632.0]);
        assert_eq!(ends(Estimate::of_shares(&[1.0; 10])), [7225.0, 10000.0]);
        assert_eq!(Estimate::of(&[7.0]), Some(Estimate { count: 1, mean: 7.0, interval: None }));
    }

    #[test]
    fn equal_plans_are_told_apart_less_than_one_time_in_twenty_however_few_the_runs() {
        for pairs in [2, 3, 5, 10, 30, 200] {
            assert!(share_clear([0.5, 0.5], pairs) < ALPHA, "{pairs} pairs");
        }
    }

    #[test]
    fn the_runs_that_are_asked_for_mostly_do_tell() {
        let so_far = trial(&mut ChaCha8Rng::seed_from_u64(2), [0.7, 0.6], 100);
        let share = share_clear([0.7, 0.6], 100 + so_far.runs_to_tell(0.1, ALPHA) as usize);
        assert!((0.7..0.9).contains(&share), "{share}");
    }
}
