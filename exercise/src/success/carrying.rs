//! What is left of success, for a wargame that begins in the middle of a run.

use std::time::Duration;

use sandtable_c2::Plan;
use sandtable_geo::{LatLon, Plane};
use sandtable_input::toml_file::Spanned;
use sandtable_planner::Situation;

use super::holding::MARGIN_M;
use super::{Criteria, Objective, SuccessEntry};

impl Criteria {
    /// An entry whose times count from a situation's, without the objectives that the side believes that it holds and
    /// without deadlines that have passed. Once a task has failed, doing them all gives way to taking their objectives.
    /// It comes with whether the whole is out of reach by now.
    pub fn carried_over(&self, plan: &Plan, situation: &Situation) -> (SuccessEntry, bool) {
        let left =
            |by: Option<Duration>| by?.checked_sub(situation.time).filter(|it| it.as_secs() > 0);
        let is_open = |objective: &&Objective| {
            let Some(plane) = objective.shape.points().first().map(|&at| Plane::at(at)) else {
                return false;
            };
            let area = objective.shape.area(&plane);
            let is_within = |at: LatLon, margin| {
                area.as_ref().is_some_and(|it| it.distance(plane.project(at)) <= margin)
            };
            let mut enemies = situation.scenario.intelligence.iter().filter_map(|it| it.location);
            !situation.visited.iter().any(|&at| is_within(at, MARGIN_M))
                || enemies.any(|at| is_within(at.into(), 0.0))
        };
        let has_failed =
            self.required().next().is_none() && situation.tasks.iter().any(|it| it.has_failed);
        let objectives = self.objectives.iter().filter(is_open).map(|it| Objective {
            by: left(it.by.or(self.by.filter(|_| has_failed))),
            is_required: it.is_required || has_failed,
            ..it.clone()
        });
        let rest = Self {
            side: self.side,
            objectives: objectives.collect(),
            max_losses: self.max_losses.map(|most| most.saturating_sub(situation.lost)),
            by: left(self.by),
        };
        let has_passed = |by: Option<Duration>| by.is_some() && left(by).is_none();
        let is_too_late = self.max_losses.is_some_and(|most| situation.lost > most)
            || has_failed
            || self.required().filter(is_open).any(|it| has_passed(it.by))
            || (self.required().next().is_none() && has_passed(self.by));
        let side = Some(Spanned::new(0..0, plan.sides[self.side].name.clone()));
        (SuccessEntry { side, ..rest.to_entry(plan) }, is_too_late)
    }
}
