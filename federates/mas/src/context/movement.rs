//! Going along a route, at any echelon. A platoon has its CGF agent drive, and a commander gives each
//! subordinate its lane.

use std::cell::LazyCell;

use sandtable_battlespace::from_kmh;
use sandtable_geo::{Route, Vec2};
use sandtable_proto::bml::{Formation, RulesOfEngagement};

use super::team::Team;
use super::{Advance, Hold, WAIT};
use crate::battle::{Agent, State, Status, Unit};
use crate::cgf_agent::Leg;
use crate::lanes::{Axis, Course, Share, rank_across};
use crate::mission::Work;
use crate::situation::Progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gait {
    March,
    Cautious,
    Scout,
    Assault,
    /// The last metres into a position.
    Creep,
    Retreat,
}

#[derive(Clone)]
pub(super) struct Movement {
    /// The context that subordinates are in meanwhile.
    pub name: &'static str,
    pub gait: Gait,
    course: Course,
    axis: Axis,
    team: Team,
    is_under_way: bool,
}

impl Movement {
    pub fn new(name: &'static str, gait: Gait, route: Route, axis: Axis) -> Self {
        Self {
            name,
            gait,
            course: Course::new(route),
            axis,
            team: Team::default(),
            is_under_way: false,
        }
    }

    /// One of doctrine's bounds, straight away from an enemy.
    pub fn away_from(name: &'static str, unit: Unit, enemy: Vec2) -> Self {
        let position = unit.state().situation.position;
        let bound = (position - enemy).direction().unwrap_or(Vec2::NORTH)
            * unit.world().doctrine().combat.fall_back_m;
        Self::new(name, Gait::Retreat, Route::new(position, [position + bound]), Axis::improvised())
    }

    /// Has it give its orders anew, for the rest of the route from wherever the unit now is.
    pub fn resume(&mut self, unit: Unit) {
        if std::mem::take(&mut self.is_under_way) {
            self.course.follow(unit.state().situation.position);
        }
        self.team = Team::new(matches!(self.gait, Gait::March | Gait::Cautious | Gait::Scout));
    }

    pub fn rest(&self) -> Route {
        self.course.rest()
    }

    /// Call at each tick. At the end of the route it is in position.
    pub fn go_on(&mut self, agent: &mut Agent) -> Progress {
        let has_begun = std::mem::replace(&mut self.is_under_way, true);
        if has_begun {
            self.course.follow(agent.state().situation.position);
        }
        let rules = agent
            .state()
            .rules((self.gait == Gait::Assault).then_some(RulesOfEngagement::FireAtWill));
        let (State { cgf: Some(cgf), situation, duty, .. }, world) = agent.state_and_world() else {
            return self.lead(agent);
        };
        if !has_begun {
            let doctrine = world.doctrine();
            let (speeds, caution) = (&doctrine.movement, &doctrine.caution);
            let (formation, speed_kmh, caution) = match self.gait {
                Gait::March => (Formation::Column, speeds.march_kmh, caution.march),
                Gait::Cautious => (Formation::Line, speeds.cautious_kmh, caution.cautious),
                Gait::Scout => (Formation::Column, speeds.reconnaissance_kmh, caution.cautious),
                Gait::Assault => (Formation::Line, speeds.assault_kmh, 0.0),
                Gait::Creep => (Formation::Line, speeds.cautious_kmh, 0.0),
                Gait::Retreat => (Formation::Column, speeds.withdrawal_kmh, caution.fall_back),
            };
            let (route, sector) =
                (self.course.rest().joined_from(situation.position), &duty.charge.sector);
            let leg = Leg {
                route,
                axis: &self.axis,
                sector,
                formation,
                speed: from_kmh(speed_kmh),
                caution,
            };

            let orders = cgf.set_rules(rules).into_iter().chain([cgf.drive(&leg, world)]);
            world.orders.extend(orders);
        }
        match cgf.progress.clone() {
            Progress::Completed => {
                world.orders.extend(cgf.conceal());
                Progress::InPosition
            }
            other => other,
        }
    }

    fn lead(&mut self, agent: &mut Agent) -> Progress {
        let route = LazyCell::new(|| self.course.rest());
        let divide = if matches!(self.gait, Gait::March | Gait::Retreat) {
            Share::of_march
        } else {
            Share::of_route
        };
        self.team.lead(
            agent,
            |position| rank_across(&route, position),
            |part, share| {
                if self.gait == Gait::Assault && !part.state().nature.may_assault {
                    return Work::part(Hold::in_place(WAIT));
                }
                let doctrine = part.world().doctrine();
                let (lane, axis) =
                    (divide(share, &route, doctrine), self.axis.share(share, doctrine));
                Work::part(Advance::part(Self::new(self.name, self.gait, lane, axis)))
            },
        )
    }
}

/// Whether the unit has got there, or else how its context fails.
pub(super) fn has_arrived(progress: Progress, agent: &mut Agent) -> Result<bool, Status> {
    match progress {
        Progress::Underway => Ok(false),
        Progress::InPosition | Progress::Completed => Ok(true),
        Progress::Failed(reason) => Err(Status::Failed(reason)),
        Progress::Blocked(reason) => {
            agent.state_mut().is_blocked = true;
            Err(Status::Failed(reason))
        }
    }
}

/// The same for a move that no order names, for which as far as the ground allows will do.
pub(super) fn has_halted(progress: Progress, agent: &mut Agent) -> Result<bool, Status> {
    if matches!(progress, Progress::Blocked(_)) { Ok(true) } else { has_arrived(progress, agent) }
}
