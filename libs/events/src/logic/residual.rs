//! What must hold from the next state on, as a disjunction of conjunctions. That form is canonical, so it cannot grow
//! by saying the same again.

use std::time::Duration;

/// A residual with more alternatives is given up.
pub(super) const MAX_ALTERNATIVES: usize = 256;

/// A node of the formula that is to hold in the next state, or is not to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Obligation {
    pub node: usize,
    pub holds: bool,
    /// For an `until` that has begun with a bound.
    pub deadline: Option<Duration>,
}

impl Obligation {
    fn implies(self, other: Self) -> bool {
        (self.node, self.holds) == (other.node, other.holds)
            && match (self.deadline, other.deadline) {
                (Some(own), Some(others)) if self.holds => own <= others,
                (Some(own), Some(others)) => own >= others,
                (own, others) => own == others,
            }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Residual {
    True,
    False,
    Open(Vec<Vec<Obligation>>),
    TooLarge,
}

impl Residual {
    pub fn of(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }

    pub fn pending(obligation: Obligation) -> Self {
        Self::Open(vec![vec![obligation]])
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::True, _) | (_, Self::True) => Self::True,
            (Self::False, rest) | (rest, Self::False) => rest.clone(),
            (Self::Open(a), Self::Open(b)) => Self::simplest(a.iter().chain(b).cloned()),
            _ => Self::TooLarge,
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, rest) | (rest, Self::True) => rest.clone(),
            (Self::Open(a), Self::Open(b)) => {
                Self::simplest(a.iter().flat_map(|a| b.iter().map(move |b| conjoin(a, b))))
            }
            _ => Self::TooLarge,
        }
    }

    /// Puts what each obligation comes to in its place.
    pub fn progress(&self, mut value: impl FnMut(Obligation) -> Self) -> Self {
        let Self::Open(alternatives) = self else { return self.clone() };
        alternatives.iter().fold(Self::False, |any, all| {
            any.or(&all.iter().fold(Self::True, |all, &obligation| all.and(&value(obligation))))
        })
    }

    pub fn deadline(&self) -> Option<Duration> {
        let Self::Open(alternatives) = self else { return None };
        alternatives.iter().flatten().filter_map(|obligation| obligation.deadline).min()
    }

    fn simplest(alternatives: impl Iterator<Item = Vec<Obligation>>) -> Self {
        let implies = |strong: &[Obligation], weak: &[Obligation]| {
            weak.iter().all(|&asked| strong.iter().any(|given| given.implies(asked)))
        };
        let mut kept = Vec::<Vec<Obligation>>::new();
        for alternative in alternatives {
            if !kept.iter().any(|other| implies(&alternative, other)) {
                kept.retain(|other| !implies(other, &alternative));
                kept.push(alternative);
            }
            if kept.len() > MAX_ALTERNATIVES {
                return Self::TooLarge;
            }
        }
        kept.sort();
        Self::Open(kept)
    }
}

fn conjoin(first: &[Obligation], second: &[Obligation]) -> Vec<Obligation> {
    let mut all = first.to_vec();
    for &obligation in second {
        if !all.iter().any(|other| other.implies(obligation)) {
            all.retain(|&other| !obligation.implies(other));
            all.push(obligation);
        }
    }
    all.sort();
    all
}
