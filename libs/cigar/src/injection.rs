//! Which cases are injected.

use std::str::FromStr;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::{Case, Genome};

/// How cases are chosen, by their Hamming distance from a member of the population.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Injection {
    /// Those that are closest to the best.
    #[default]
    ClosestToBest,
    /// Those that are furthest from the worst.
    FurthestFromWorst,
    /// By chance, in proportion to how many bits they share with the best.
    ProbablyClosestToBest,
    /// By chance, in proportion to how many bits they do not share with the worst.
    ProbablyFurthestFromWorst,
}

impl Injection {
    /// Each with the name that `parse` takes.
    pub const ALL: [(&str, Self); 4] = [
        ("closest", Self::ClosestToBest),
        ("furthest", Self::FurthestFromWorst),
        ("probably-closest", Self::ProbablyClosestToBest),
        ("probably-furthest", Self::ProbablyFurthestFromWorst),
    ];

    /// Takes one of the cases out. Of equals, the latest is taken.
    pub(crate) fn take(
        self,
        cases: &mut Vec<Case>,
        [best, worst]: [&Genome; 2],
        dice: &mut ChaCha8Rng,
    ) -> Option<Case> {
        let merit = |case: &Case| match self {
            Self::ClosestToBest | Self::ProbablyClosestToBest => {
                best.0.len() - case.genome.distance(best)
            }
            _ => case.genome.distance(worst),
        };
        let sum: usize = cases.iter().map(merit).sum();
        let index = match self {
            Self::ProbablyClosestToBest | Self::ProbablyFurthestFromWorst if sum > 0 => {
                let (lot, mut passed) = (dice.random_range(0..sum), 0);
                cases.iter().position(|case| {
                    passed += merit(case);
                    lot < passed
                })
            }
            _ => (0..cases.len()).max_by_key(|&index| merit(&cases[index])),
        };
        Some(cases.remove(index?))
    }
}

impl FromStr for Injection {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|(name, _)| *name == text).map(|it| it.1);
        found.ok_or_else(|| format!("give one of: {}", Self::ALL.map(|it| it.0).join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::{Encoding, Source};

    fn genome(text: &str) -> Genome {
        Genome::try_from(text.to_owned()).unwrap()
    }

    /// How often each of three cases is taken, in tenths.
    fn shares(injection: Injection) -> [u32; 3] {
        let (texts, mut dice) =
            (["11111110", "00001111", "00000001"], ChaCha8Rng::seed_from_u64(1));
        let cases = texts.map(|text| Case {
            id: text.into(),
            problem: String::new(),
            encoding: Encoding { assets: 0, targets: 0 },
            genome: genome(text),
            fitness: 0.0,
            parents: Vec::new(),
            source: Source::Search,
        });
        let ends = [&genome("11111111"), &genome("11110000")];
        let mut take = |_| injection.take(&mut cases.to_vec(), ends, &mut dice).unwrap().id;
        let taken = Vec::from_iter((0..5000).map(&mut take));
        texts.map(|text| {
            (taken.iter().filter(|id| *id == text).count() as f64 / 500.0).round() as u32
        })
    }

    #[test]
    fn cases_are_chosen_by_their_distance_from_the_best_or_the_worst() {
        // They share 7, 4 and 1 bits with the best, and differ in 3, 8 and 5 from the worst.
        assert_eq!(
            Injection::ALL.map(|it| shares(it.1)),
            [[10, 0, 0], [0, 10, 0], [6, 3, 1], [2, 5, 3]]
        );
    }
}
