//! What the planner has to say, which is `plan.json` too.

use sandtable_c2::short_id;
use sandtable_planner::{Change, Courses, Finalist, Found};
use sandtable_proto::LogicalTime;
use serde::Serialize;

use super::{Brief, Planning, TRIALS};
use crate::batch::{Findings, Measure};

const FORMAT_VERSION: u32 = 1;
/// To be less than this much sooner is no gain.
const LEAST_SECONDS: f64 = 60.0;

/// The outcome of a search.
#[derive(Serialize)]
pub struct Proposal {
    version: u32,
    /// That of the exercise.
    pub name: String,
    /// The name of the side that it is for.
    pub side: String,
    /// The time of the run that it is planned from, in seconds, unless that is the start.
    pub at_s: Option<u64>,
    /// What success is, with times from then.
    pub goal: String,
    /// Whether that stands in for the exercise's own goal, which can no longer be reached.
    pub too_late: bool,
    /// How many enemy units it is planned against: known ones, and suspected ones.
    pub enemies: [usize; 2],
    /// Of the search, and the first of the finals.
    pub seed: u64,
    /// How many distinct orders it was allowed to play.
    pub budget: usize,
    /// How many it did.
    pub evaluations: usize,
    /// Whether the time limit ended the search.
    pub cut_short: bool,
    /// Whether it was a random search.
    pub random: bool,
    /// How many cases were injected.
    pub injected: usize,
    /// The order as it was.
    pub officer: Contender,
    /// The best other orders, with the winner first.
    pub finalists: Vec<Contender>,
    /// Whether the winner has proved better on fresh seeds.
    pub better: bool,
    /// Whether `order.xml` is the winner. Otherwise it has the officer's tasks.
    pub changed: bool,
    /// The same in words.
    pub verdict: String,
    /// That of each evaluation, in turn.
    pub scores: Vec<f64>,
}

/// An order that was in the finals.
#[derive(Serialize)]
pub struct Contender {
    /// What it changes.
    pub changes: Vec<TaskChange>,
    /// What known threats were inflated by for its routes.
    pub route_coefficient: f64,
    /// On the aggregate CGF.
    pub search_score: Option<f64>,
    /// The mean on the entity CGF.
    pub score: f64,
    /// The share of those runs that succeeded.
    pub success: f64,
    /// The vehicles lost in one, on average.
    pub lost: f64,
}

/// What becomes of one task.
#[derive(Serialize)]
pub struct TaskChange {
    /// Its id.
    pub task: String,
    /// Its verb, and the name of any objective.
    pub what: String,
    /// The name of the unit that had it.
    pub from: String,
    /// That of the unit that is to do it instead, if any.
    pub to: Option<String>,
    /// Whether it gives known threats a wider berth.
    pub detour: bool,
}

impl TaskChange {
    /// Such as `B8, SEIZE OBJ FALCON: D Coy in place of A Coy`.
    pub fn sentence(&self) -> String {
        let who = self
            .to
            .as_ref()
            .map_or(self.from.clone(), |to| format!("{to} in place of {}", self.from));
        let how = if self.detour { ", further from the enemy" } else { "" };
        format!("{}, {}: {who}{how}", short_id(&self.task), self.what)
    }
}

impl Proposal {
    pub(super) fn new(
        planning: &Planning,
        brief: &Brief,
        courses: &Courses,
        found: &Found,
    ) -> Self {
        let situation = &planning.situation;
        let change = |Change { standing, taskee, has_detour }: Change| TaskChange {
            task: standing.task.id.clone(),
            what: format!("{} {}", standing.task.verb, short_id(&standing.task.objective_name))
                .trim()
                .into(),
            from: situation.name_of(&standing.task.unit).into(),
            to: taskee.map(|id| situation.name_of(id).into()),
            detour: has_detour,
        };
        let contender = |it: &Finalist| Contender {
            changes: courses.changes(&it.course).map(change).collect(),
            route_coefficient: it.route_coefficient,
            search_score: it.fast_score,
            score: it.score,
            success: it.success,
            lost: it.lost,
        };
        let count = |suspected| {
            situation.scenario.intelligence.iter().filter(|it| it.suspected == suspected).count()
        };
        Self {
            version: FORMAT_VERSION,
            name: planning.name.clone(),
            side: planning.side.name.clone(),
            at_s: Some(situation.time.as_secs()).filter(|&it| it > 0),
            goal: planning.believed.goal(),
            too_late: planning.believed.is_too_late,
            enemies: [false, true].map(count),
            seed: planning.seed,
            budget: brief.evaluations,
            evaluations: found.scores.len(),
            cut_short: found.is_cut_short,
            random: brief.is_random,
            injected: found.injected,
            officer: contender(&found.officers),
            finalists: found.finalists.iter().map(contender).collect(),
            better: false,
            changed: false,
            verdict: String::new(),
            scores: found.scores.clone(),
        }
    }

    /// Takes the comparison of the officer's order and the winner. Success decides, then losses, and then time.
    pub(super) fn judge(&mut self, findings: &Findings) {
        let (comparison, measures) = (&findings.comparisons[0], &findings.measures);
        let means = |index: usize| {
            [1, 0].map(|plan| findings.plans[plan].estimates[index].map_or(0.0, |it| it.mean))
        };
        let find = |measure| measures.iter().position(|it| *it == measure).unwrap_or_default();
        let taken = (0..measures.len()).filter(|&it| {
            matches!(measures[it], Measure::Taken(_)) && comparison.differences[it].is_some()
        });
        let last = taken
            .max_by(|&a, &b| means(a)[0].max(means(a)[1]).total_cmp(&means(b)[0].max(means(b)[1])));
        let indices =
            [find(Measure::Success), find(Measure::Lost), last.unwrap_or(find(Measure::Duration))];
        let gains = indices.map(|index| {
            let difference = comparison.differences[index].map_or(0.0, |it| it.mean);
            let counts = !measures[index].is_time() || difference.abs() >= LEAST_SECONDS;
            let gain = if measures[index] == Measure::Success { difference } else { -difference };
            (if counts { gain } else { 0.0 }, counts && comparison.are_clear[index])
        });
        self.better = gains
            .iter()
            .find(|(gain, is_clear)| *is_clear || *gain < 0.0)
            .is_some_and(|it| it.0 > 0.0);
        self.changed = gains.iter().find(|it| it.0 != 0.0).is_some_and(|it| it.0 > 0.0);
        let [success, lost, time] =
            indices.map(|index| means(index).map(|it| measures[index].show(it)).join(" against "));
        let what = match &measures[indices[2]] {
            Measure::Taken(objective) => format!("takes {}", short_id(objective)),
            _ => "ends".into(),
        };
        let figures = format!(
            "on {} fresh seeds it succeeds in {success}, loses {lost} vehicles, and {what} at {time}",
            comparison.pairs
        );
        self.verdict = match (self.finalists.is_empty(), self.better, self.changed) {
            (true, ..) => {
                "The planner's order is no better than the officer's: it has tried no other.".into()
            }
            (_, true, _) => format!("The planner's order is better than the officer's: {figures}."),
            (_, _, true) => format!(
                "The planner's order is no better than the officer's beyond chance: {figures}. More --runs may tell."
            ),
            _ => format!("The best other order is no better than the officer's: {figures}."),
        };
    }

    /// What the search did, in words.
    pub fn extent(&self) -> String {
        let Self { evaluations, budget, .. } = self;
        let count = match (self.cut_short, evaluations < budget) {
            (true, _) => format!(
                "The time limit cut the search short, at {evaluations} of {budget} evaluations"
            ),
            (_, true) => format!(
                "The search found no more orders to try after {evaluations} of {budget} evaluations"
            ),
            _ => format!("The search took {evaluations} evaluations"),
        };
        let how = if self.random {
            "It was at random".into()
        } else {
            format!("Cases injected: {}", self.injected)
        };
        let finals = self.finalists.len();
        format!(
            "{count}. {how}. Finalists played with the officer's order on {TRIALS} seeds: {finals}."
        )
    }

    /// What it is planned against, in words.
    pub fn premise(&self) -> String {
        let (Self { side, goal, enemies: [known, suspected], .. }, at) =
            (self, self.at_s.map(|it| LogicalTime::from_secs(it as i64)));
        let lead = if self.too_late {
            "The exercise's own goal is out of reach by now, so success is only"
        } else {
            "Success is"
        };
        let when = at.map(|at| format!(" at {at}, from which all times count")).unwrap_or_default();
        format!(
            "The enemy is as {side} believes it to be{when}: {known} known and {suspected} suspected units, which stay where they are. {lead} that {goal}."
        )
    }
}
