//! Runs a property over many seeds, and shows that its cases were not all trivial.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The features that one federation has reached.
#[derive(Default)]
pub struct Reached(BTreeSet<&'static str>);

impl Reached {
    pub fn note(&mut self, feature: &'static str, is_reached: bool) {
        self.0.extend(is_reached.then_some(feature));
    }
}

/// Checks a property for each seed, and that each feature came up in at least one case in 200.
pub fn check(seeds: u64, features: &[&str], property: impl Fn(u64, &mut Reached)) {
    let mut counts = BTreeMap::<&str, u64>::new();
    for seed in 0..seeds {
        let mut reached = Reached::default();
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| property(seed, &mut reached))) {
            eprintln!("the property fails for seed {seed}");
            resume_unwind(panic);
        }
        reached.0.into_iter().for_each(|feature| *counts.entry(feature).or_default() += 1);
    }
    println!("of {seeds} federations: {counts:#?}");
    for feature in features {
        let count = counts.get(feature).copied().unwrap_or_default();
        assert!(count >= seeds / 200, "only {count} of {seeds} federations reach {feature:?}");
    }
}
