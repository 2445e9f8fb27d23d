//! Whether one run was a success.

use std::time::Duration;

use sandtable_c2::short_id;
use sandtable_c2_gateway::{Outcome, Status, TaskOutcome};
use serde::{Deserialize, Serialize};

use super::{by_when, vehicles};
use crate::Exercise;

/// How the judged side did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// Its name.
    pub side: String,
    /// Whether it did all that the exercise asks.
    pub success: bool,
    /// Whether the time limit, or a stop by hand, came before a deadline, so that this is only how things stood by then.
    pub early: bool,
    /// What it did not do. The words are the same in every run that falls short in that way.
    pub shortfalls: Vec<String>,
    /// How each objective stands.
    pub objectives: Vec<ObjectiveOutcome>,
}

/// How an objective stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ObjectiveOutcome {
    /// Its name.
    pub name: String,
    /// Whether success depends on it.
    pub required: bool,
    /// When it is to be held, in seconds. Otherwise that is at the end.
    pub by_s: Option<f64>,
    /// When it was first taken, in seconds.
    pub taken_s: Option<f64>,
    /// Whether it was held when it was to be.
    pub held: bool,
}

impl Verdict {
    /// Such as `Blue fell short: OBJ EAGLE was not held.`
    pub fn sentence(&self) -> String {
        const LISTED: usize = 4;
        let sentence = match self.shortfalls.split_at(self.shortfalls.len().min(LISTED)) {
            ([], _) => format!("{} succeeded.", self.side),
            (all, []) => format!("{} fell short: {}.", self.side, all.join("; ")),
            (first, rest) => {
                format!("{} fell short: {}; and {} more.", self.side, first.join("; "), rest.len())
            }
        };
        sentence + if self.early { " The run was cut off before the deadline." } else { "" }
    }

    pub(crate) fn new(
        exercise: &Exercise,
        outcome: &Outcome,
        objectives: Vec<ObjectiveOutcome>,
        cut_off_at: Option<Duration>,
    ) -> Self {
        let criteria = &exercise.criteria;
        let missed =
            criteria.objectives.iter().zip(&objectives).filter(|(_, it)| it.required && !it.held);
        let mut shortfalls = match criteria.required().next() {
            None => undone_tasks(exercise, outcome),
            Some(_) => missed
                .map(|(it, _)| format!("{} was not held{}", it.name, by_when(it.by)))
                .collect(),
        };
        let side = &outcome.sides[criteria.side];
        if let Some(most) = criteria.max_losses.filter(|&most| side.lost > most) {
            shortfalls.push(format!("it lost more than {}", vehicles(most)));
        }
        let early = cut_off_at.is_some_and(|time| criteria.is_due_after(time));
        Self {
            side: side.name.clone(),
            success: shortfalls.is_empty(),
            early,
            shortfalls,
            objectives,
        }
    }
}

/// A task that was called off does not count, and a standing one is done for as long as it is kept up.
fn undone_tasks(exercise: &Exercise, outcome: &Outcome) -> Vec<String> {
    let by = exercise.criteria.by;
    let is_in_time = |time_s: Option<f64>| by.is_none_or(|by| time_s <= Some(by.as_secs_f64()));
    let is_standing =
        |task: &TaskOutcome| exercise.tables.meaning(&task.verb).is_some_and(|it| it.is_standing);
    let is_done = |task: &TaskOutcome| match task.status {
        Status::Completed | Status::Ongoing if is_standing(task) => is_in_time(task.start_s),
        Status::Completed => is_in_time(task.end_s),
        Status::Failed if is_standing(task) => is_in_time(task.start_s) && !is_in_time(task.end_s),
        _ => false,
    };
    let sides = exercise.sides_of_tasks(outcome);
    let own =
        outcome.tasks.iter().zip(sides).filter(|(_, side)| *side == Some(exercise.criteria.side));
    let own = Vec::from_iter(own.map(|(task, _)| task).filter(|task| !task.cancelled));
    if own.is_empty() {
        return vec!["it had no task".into()];
    }
    let undone = own.into_iter().filter(|task| !is_done(task));
    let mut undone = Vec::from_iter(
        undone.map(|it| format!("task {} was not done{}", short_id(&it.id), by_when(by))),
    );
    undone.dedup();
    undone
}
