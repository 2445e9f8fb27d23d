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
    pub fn carried_over(&self, plan: &Plan, situation: &Situation) -> SuccessEntry {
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
        SuccessEntry {
            side: Some(Spanned::new(0..0, plan.sides[self.side].name.clone())),
            ..rest.to_entry(plan)
        }
    }
}
