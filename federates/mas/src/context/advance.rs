//! The contexts that do nothing but follow a route.

use sandtable_cxbr::Context;
use sandtable_geo::Route;

use super::movement::{Gait, Movement, has_arrived, has_halted};
use super::{FALL_BACK, MOVE, MOVE_CAUTIOUSLY, OCCUPY};
use crate::battle::{Agent, AnyContext, Battle, Status, Unit};
use crate::lanes::Axis;
use crate::mission::Draft;

#[derive(Clone)]
pub(crate) struct Advance {
    name: &'static str,
    movement: Movement,
    /// What has happened at the end of the route. A part in a superior's context has none, and stays there.
    goal: Option<String>,
    /// Whether it is a march that the threat level has slowed.
    is_wary: bool,
}

impl Advance {
    pub(super) fn new(name: &'static str, movement: Movement, goal: &str) -> Self {
        Self { name, movement, goal: Some(goal.into()), is_wary: false }
    }

    pub(super) fn part(movement: Movement) -> Self {
        Self { name: movement.name, movement, goal: None, is_wary: false }
    }

    /// For the stretch of the route that has fallen to a context, if any has.
    pub(super) fn planned(draft: &Draft, name: &'static str, gait: Gait) -> Option<AnyContext> {
        let stretch = draft.stretches.iter().find(|stretch| stretch.context == name)?;
        let axis = Axis { is_stage: stretch.is_stage, ..draft.axis.clone() };
        let advance =
            Self::new(name, Movement::new(name, gait, stretch.route.clone(), axis), &stretch.goal);
        // A new plan does not lower the threat level.
        let is_wary =
            name == MOVE && draft.is_replanned && draft.unit.context().is_some_and(Self::is_wary);
        Some(Box::new(if is_wary {
            advance.regaited(MOVE_CAUTIOUSLY, Gait::Cautious)
        } else {
            advance
        }))
    }

    /// Back to where the approach ended, in case clearing the objective led away.
    pub(super) fn occupy(draft: &Draft) -> Option<AnyContext> {
        let route =
            Route::new(draft.route.point_at(draft.route.length() - 1.0), [draft.route.end()]);
        let axis = Axis { is_stage: true, ..draft.axis.clone() };
        Some(Box::new(Self::new(
            OCCUPY,
            Movement::new(OCCUPY, Gait::Creep, route, axis),
            "it is on the objective",
        )))
    }

    /// The rest of the active context's route, taken in another way.
    pub(super) fn with_gait(unit: Unit, name: &'static str, gait: Gait) -> Option<AnyContext> {
        Some(Box::new(unit.context::<Self>()?.clone().regaited(name, gait)))
    }

    fn regaited(mut self, name: &'static str, gait: Gait) -> Self {
        self.is_wary = self.movement.gait == Gait::March;
        (self.name, self.movement.name, self.movement.gait) = (name, name, gait);
        self
    }

    pub fn is_wary(&self) -> bool {
        self.is_wary
    }

    /// The minor context that takes a unit to its next position to the rear.
    pub(super) fn fall_back(movement: Movement) -> AnyContext {
        Box::new(Self::new(FALL_BACK, movement, "it is in its next position"))
    }

    /// What is left of its route.
    pub fn rest(&self) -> Route {
        self.movement.rest()
    }
}

impl Context<Battle> for Advance {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, agent: &mut Agent) {
        self.movement.resume(agent.view());
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let judge = if self.name == FALL_BACK { has_halted } else { has_arrived };
        match (judge(self.movement.go_on(agent), agent), &self.goal) {
            (Err(failure), _) => failure,
            (Ok(true), Some(goal)) => Status::Completed(goal.clone()),
            (Ok(has_arrived), _) => {
                agent.state_mut().is_in_position = has_arrived;
                Status::Running
            }
        }
    }
}
