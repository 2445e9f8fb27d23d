//! Bit strings, and the choices that they stand for.

use std::fmt;

use serde::{Deserialize, Serialize};

const COEFFICIENT_BITS: usize = 8;
const MAX_COEFFICIENT: f64 = 3.0;

/// Each asset has as many bits as the number of a target takes. The route coefficient's eight come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    /// How many there are.
    pub assets: usize,
    /// How many each can choose from.
    pub targets: usize,
}

/// A bit string, decoded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// The target of each asset, from zero.
    pub targets: Vec<usize>,
    /// The route coefficient, in 255ths of its range.
    pub caution: u8,
}

/// A bit string. As text it is zeros and ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Genome(pub(crate) Vec<bool>);

impl Choice {
    /// What known threats are inflated by in the search for routes: from 0 to 3.
    pub fn route_coefficient(&self) -> f64 {
        f64::from(self.caution) * MAX_COEFFICIENT / f64::from(u8::MAX)
    }

    /// That of a plan which a person has made. `misfit` says how far the routes of a choice are from the person's.
    /// Of coefficients that fit equally well the middle one is taken, as a mutation is least likely to leave them.
    pub fn fitted(targets: Vec<usize>, misfit: impl Fn(&Self) -> f64) -> Self {
        let choice = |caution| Self { targets: targets.clone(), caution };
        let misfits = Vec::from_iter((0..=u8::MAX).map(|it| (it, misfit(&choice(it)))));
        let least = misfits.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
        let best = Vec::from_iter(misfits.iter().filter(|it| it.1 <= least));
        choice(best.get(best.len() / 2).map_or(0, |it| it.0))
    }
}

impl Encoding {
    fn bits_per_asset(self) -> usize {
        (usize::BITS - self.targets.saturating_sub(1).leading_zeros()) as usize
    }

    /// The length of a bit string.
    pub fn bits(self) -> usize {
        self.assets.saturating_mul(self.bits_per_asset()).saturating_add(COEFFICIENT_BITS)
    }

    /// An asset that the choice lacks gets the first target.
    pub fn encode(self, choice: &Choice) -> Genome {
        let bits =
            |number: usize, count: usize| (0..count).rev().map(move |bit| number >> bit & 1 == 1);
        let targets = (0..self.assets).map(|asset| choice.targets.get(asset).copied().unwrap_or(0));
        let allocation = targets.flat_map(|target| bits(target, self.bits_per_asset()));
        Genome(allocation.chain(bits(choice.caution.into(), COEFFICIENT_BITS)).collect())
    }

    /// A number past the last target counts on from the first.
    pub fn decode(self, genome: &Genome) -> Choice {
        let mut bits = genome.0.iter();
        let mut number =
            |count| bits.by_ref().take(count).fold(0, |sum, &bit| sum * 2 + usize::from(bit));
        let targets = (0..self.assets).map(|_| number(self.bits_per_asset()) % self.targets.max(1));
        Choice { targets: targets.collect(), caution: number(COEFFICIENT_BITS) as u8 }
    }
}

impl Genome {
    /// The Hamming distance.
    pub fn distance(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).filter(|(own, theirs)| own != theirs).count()
    }
}

impl fmt::Display for Genome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&bit| write!(f, "{}", u8::from(bit)))
    }
}

impl From<Genome> for String {
    fn from(genome: Genome) -> Self {
        genome.to_string()
    }
}

impl TryFrom<String> for Genome {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bit = |letter| match letter {
            '0' | '1' => Ok(letter == '1'),
            other => Err(format!("a genome is zeros and ones, and has no {other:?}")),
        };
        text.chars().map(bit).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_come_first_and_the_coefficient_runs_from_zero_to_three() {
        let (encoding, choice) =
            (Encoding { assets: 4, targets: 4 }, Choice { targets: vec![2, 0, 3, 1], caution: 85 });
        let genome = encoding.encode(&choice);
        assert_eq!(genome.to_string(), "1000110101010101");
        assert_eq!(encoding.decode(&genome), choice);
        let ends =
            [0, 85, 255].map(|caution| Choice { caution, ..choice.clone() }.route_coefficient());
        assert_eq!(ends, [0.0, 1.0, 3.0]);
    }

    #[test]
    fn any_bits_name_a_target_that_there_is() {
        let ones =
            |encoding: Encoding| encoding.decode(&Genome(vec![true; encoding.bits()])).targets;
        assert_eq!(ones(Encoding { assets: 2, targets: 5 }), [2, 2]);
        assert_eq!(ones(Encoding { assets: 2, targets: 1 }), [0, 0]);
    }

    #[test]
    fn a_persons_coefficient_is_the_middle_of_those_that_fit() {
        let misfit = |choice: &Choice| f64::from(!(100..=140).contains(&choice.caution));
        assert_eq!(Choice::fitted(vec![], misfit).caution, 120);
    }
}
