//! The result of an examination.

use serde::Serialize;

use crate::check::{Check, Judgement, Probe};
use crate::rules::{RULES, repeats};
use crate::sitting::Stage;
use crate::transcript::Transcript;
use crate::trials::{SHARING, TRIALS};

/// The version of the JSON form.
const FORMAT_VERSION: u32 = 1;

/// Whether a candidate keeps the contract, check by check.
#[derive(Debug, Serialize)]
pub struct Verdict {
    version: u32,
    /// Whether every check has passed.
    pub passed: bool,
    /// Every check, always in the same order.
    pub checks: Vec<Finding>,
    /// Empty if the candidate did not get through the trials.
    pub optional: Vec<OptionalPart>,
}

/// How one check went.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// A short name that stays the same.
    pub name: &'static str,
    /// What the contract asks for.
    pub expected: &'static str,
    /// What the candidate did.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What came of a check.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "result", content = "came", rename_all = "snake_case")]
pub enum Outcome {
    /// The candidate did as expected.
    Pass,
    /// It did this instead.
    Fail(String),
    /// It broke down before this could be judged.
    Skipped,
}

/// Something that a CGF may leave out.
#[derive(Debug, Serialize)]
pub struct OptionalPart {
    /// What it is.
    pub name: &'static str,
    /// Whether it was seen to work.
    pub works: bool,
}

impl Verdict {
    /// Takes the two sittings of each of `TRIALS`, in that order, and the one of `SHARING`.
    pub(crate) fn of(
        first: &[Transcript],
        second: &[Transcript],
        shared: Option<&Transcript>,
    ) -> Self {
        let stages = Stage::ALL.map(|stage| stage.finding(Outcome::Pass));
        let rules = RULES.iter().map(|rule| finding(rule, judge(rule, first)));
        let particular = TRIALS.iter().zip(first).flat_map(|(trial, transcript)| {
            trial.checks.iter().map(move |check| finding(check, judge(check, [transcript])))
        });
        let repeated = first.iter().zip(second).try_for_each(|(first, second)| {
            repeats::judge(first, second).map_err(|came| in_trial(first.trial, &came))
        });
        let checks = stages.into_iter().chain(rules).chain(particular);
        let sittings = TRIALS.iter().zip(first.iter().map(Some)).chain([(&SHARING, shared)]);
        let optional = sittings.flat_map(|(trial, transcript)| {
            let look = move |probe: &Probe| transcript.is_some_and(probe.works);
            trial
                .probes
                .iter()
                .map(move |probe| OptionalPart { name: probe.name, works: look(probe) })
        });
        Self::new(checks.chain([repetition(repeated.into())]).collect(), optional.collect())
    }

    /// For a candidate that broke down in a sitting.
    pub(crate) fn of_breach(breached: Stage, came: String) -> Self {
        let stages = Stage::ALL.map(|stage| {
            stage.finding(match stage {
                _ if stage == breached => Outcome::Fail(came.clone()),
                Stage::Joins => Outcome::Pass,
                _ => Outcome::Skipped,
            })
        });
        let others = RULES.iter().chain(TRIALS.iter().flat_map(|trial| trial.checks));
        let others = others.map(|check| finding(check, Outcome::Skipped));
        let checks = stages.into_iter().chain(others).chain([repetition(Outcome::Skipped)]);
        Self::new(checks.collect(), Vec::new())
    }

    fn new(checks: Vec<Finding>, optional: Vec<OptionalPart>) -> Self {
        let passed = checks.iter().all(|finding| finding.outcome == Outcome::Pass);
        Self { version: FORMAT_VERSION, passed, checks, optional }
    }
}

impl From<Judgement> for Outcome {
    fn from(judgement: Judgement) -> Self {
        judgement.map_or_else(Self::Fail, |()| Self::Pass)
    }
}

fn judge<'a>(check: &Check, transcripts: impl IntoIterator<Item = &'a Transcript>) -> Outcome {
    let judge = |each: &Transcript| (check.judge)(each).map_err(|came| in_trial(each.trial, &came));
    transcripts.into_iter().try_for_each(judge).into()
}

fn finding(check: &Check, outcome: Outcome) -> Finding {
    Finding { name: check.name, expected: check.expected, outcome }
}

fn repetition(outcome: Outcome) -> Finding {
    Finding { name: "repeats", expected: repeats::EXPECTED, outcome }
}

pub(crate) fn in_trial(trial: &str, came: &str) -> String {
    format!("in the {trial} trial, {came}")
}
