//! What is kept of one run of a batch.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_analysis::Finding;
use serde::{Deserialize, Serialize};

use crate::Exercise;
use crate::launch::Played;

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    /// The number of its case, from one.
    pub case: usize,
    pub seed: u64,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    Done(Figures),
    /// With the cause.
    Failed(String),
}

/// Of the judged side, unless they say otherwise.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Figures {
    pub digest: String,
    pub success: bool,
    pub shortfalls: Vec<String>,
    pub sim_seconds: f64,
    /// When each objective was first taken, for those that were.
    pub taken_s: BTreeMap<String, f64>,
    pub lost: u32,
    pub enemy_lost: u32,
    pub damaged: u32,
    pub fuel_used_l: u64,
    pub rounds_used: BTreeMap<String, u64>,
    /// The latitude and the longitude of each of its own wrecks, and of each of its enemies'.
    pub wrecks: [Vec<[f64; 2]>; 2],
    /// By the title of each of the analyst's rules: whether its event occurred, or its expectation was violated.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub found: BTreeMap<String, bool>,
    /// That a rule has hit a limit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<String>,
}

impl Figures {
    pub fn new(exercise: &Exercise, Played { summary, trace, limits }: &Played) -> Self {
        let (sides, judged) = (&exercise.plan.sides, exercise.criteria.side);
        let (own, scenario) = (&summary.outcome.sides[judged], &sides[judged].scenario);
        let enemies = sides
            .iter()
            .zip(&summary.outcome.sides)
            .filter(|it| scenario.enemies.contains(&it.0.scenario.force));
        let wrecks = |forces: &[u32]| {
            let to_metres = |degrees: f64| (degrees * 1e5).round() / 1e5;
            let losses = trace.losses().filter(|loss| forces.contains(&loss.force));
            losses.map(|loss| [loss.at.lat, loss.at.lon].map(to_metres)).collect()
        };
        let objectives = summary.verdict.objectives.iter();
        Self {
            digest: summary.digest.clone(),
            success: summary.verdict.success,
            shortfalls: summary.verdict.shortfalls.clone(),
            sim_seconds: summary.sim_seconds,
            taken_s: objectives.filter_map(|it| Some((it.name.clone(), it.taken_s?))).collect(),
            lost: own.lost,
            enemy_lost: enemies.map(|(_, outcome)| outcome.lost).sum(),
            damaged: own.wear.damaged,
            fuel_used_l: own.wear.fuel_used_l,
            rounds_used: own.wear.rounds_used.clone(),
            wrecks: [wrecks(&[scenario.force]), wrecks(&scenario.enemies)],
            limits: limits.clone(),
            found: summary
                .findings
                .as_ref()
                .map(|it| found(exercise, it, scenario.force))
                .unwrap_or_default(),
        }
    }
}

/// A finding that is of no side counts for any.
fn found(exercise: &Exercise, findings: &[Finding], force: u32) -> BTreeMap<String, bool> {
    let hits =
        findings.iter().filter(|it| it.is_a_hit() && it.force.is_none_or(|own| own == force));
    let (hits, mut found) = (BTreeSet::from_iter(hits.map(|it| it.rule.as_str())), BTreeMap::new());
    for report in exercise.inputs.rulebook().iter().flat_map(|it| it.reports()) {
        *found.entry(report.title.clone()).or_default() |= hits.contains(&*report.rule);
    }
    found
}
