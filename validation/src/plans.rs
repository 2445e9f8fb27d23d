//! Whether the outcome of the built-in exercise answers to the plan and to the enemy's strength.

use std::ops::RangeInclusive;

use sandtable_c2_gateway::Status;
use sandtable_exercise::OwnCgf;

use crate::changes::Change;
use crate::runs::Run;
use crate::section::{Outcome, Section, verdict};

const SEEDS: RangeInclusive<u64> = 1..=60;
/// Student's t for 95% with 11 degrees of freedom, which errs on the wide side for any more runs than 12.
const T_95: f64 = 2.2;

const CHANGES: [Change; 2] = [Change::NoSupport, Change::TripleRed];

/// Blue's result in each run.
struct Results {
    lost: Vec<f64>,
    /// The runs in which it did not complete every SEIZE.
    failures: usize,
}

pub fn section() -> Outcome<Section> {
    let mut markdown = format!(
        "## Plans and outcomes\n\nThe built-in exercise is played as it is, and with one change at a time.\n\n\
         - Without support by fire, task B7 is taken out of the order. The tank company stays where it has\n  \
         moved up to, and the assault goes in at the same time.\n\
         - With three times the Red force, each Red platoon has three times its vehicles. Blue's order and\n  \
         intelligence are the same.\n\n\
         The entity CGF plays seeds {} to {}, and the differences are between runs of one seed. Each ± gives\n\
         a confidence interval of at least 95%. The aggregate CGF uses no chance, and plays one run.\n\n\
         | CGF | Exercise | Blue lost, of 64 | More than as it is | Runs with a SEIZE failed |\n|---|---|---|---|---|\n",
        SEEDS.start(),
        SEEDS.end(),
    );
    let mut is_met = true;
    for (cgf, seeds) in [(OwnCgf::Entity, SEEDS), (OwnCgf::Aggregate, 1..=1)] {
        let base = play(Change::None, cgf, seeds.clone())?;
        let row = |label: &str, results: &Results, more: &str| {
            format!(
                "| {} | {label} | {} | {more} | {} |\n",
                cgf.name(),
                describe(&results.lost),
                results.failures
            )
        };
        markdown += &row(Change::None.label(), &base, "");
        for change in CHANGES {
            let label = change.label();
            let changed = play(change, cgf, seeds.clone())?;
            let more = differences(&changed, &base);
            is_met &= is_above_zero(&more);
            markdown += &row(label, &changed, &describe(&more));
        }
    }
    markdown += &format!(
        "\nThe target is that each change costs Blue more, beyond the interval: {}.\n",
        verdict(is_met)
    );
    Ok(Section { markdown, is_met })
}

fn play(change: Change, cgf: OwnCgf, seeds: RangeInclusive<u64>) -> Outcome<Results> {
    let runs = change.play(cgf, seeds)?;
    let has_failed = |run: &&Run| {
        run.summary
            .outcome
            .tasks
            .iter()
            .any(|task| task.verb == "SEIZE" && task.status != Status::Completed)
    };
    let blue =
        runs.iter().flat_map(|run| &run.summary.outcome.sides).filter(|side| side.name == "Blue");
    Ok(Results {
        lost: blue.map(|side| side.lost.into()).collect(),
        failures: runs.iter().filter(has_failed).count(),
    })
}

fn differences(changed: &Results, base: &Results) -> Vec<f64> {
    changed.lost.iter().zip(&base.lost).map(|(changed, base)| changed - base).collect()
}

/// The mean, and half the width of its confidence interval.
fn interval(figures: &[f64]) -> (f64, f64) {
    let count = figures.len() as f64;
    let mean = figures.iter().sum::<f64>() / count;
    let variance =
        figures.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    (mean, T_95 * (variance / count).sqrt())
}

fn is_above_zero(figures: &[f64]) -> bool {
    let (mean, half) = interval(figures);
    mean > half
}

fn describe(figures: &[f64]) -> String {
    match (figures, interval(figures)) {
        ([only], _) => only.to_string(),
        (_, (mean, half)) => format!("{mean:.1} ± {half:.1}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blue_loses_more_without_support_by_fire_and_against_three_times_the_force() {
        let base = play(Change::None, OwnCgf::Entity, 1..=12).unwrap();
        for change in CHANGES {
            let label = change.label();
            let more = differences(&play(change, OwnCgf::Entity, 1..=12).unwrap(), &base);
            assert!(is_above_zero(&more), "{label}: {more:?}");
        }
    }
}
