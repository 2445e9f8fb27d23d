//! What a unit does about an enemy that is too large for it. Its superior sees it here, and takes over.

use sandtable_cxbr::Context;
use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;

use super::movement::{Movement, has_halted};
use super::{REGROUP, WAIT, wait};
use crate::battle::{Agent, AnyContext, Battle, REVIEW_PERIOD, Status, Unit};
use crate::situation::platoons;

/// A unit falls back at most so many bounds to get out of sight.
const MAX_BOUNDS: u32 = 2;

/// The place of the enemy that has stopped a unit, if one has.
pub(crate) fn held_up_by(unit: Unit) -> Option<Vec2> {
    let enemy = unit
        .context::<Regroup>()
        .map(|it| it.enemy)
        .or(unit.context::<HeldUp>().map(|it| it.enemy));
    enemy.filter(|_| !unit.has_new_mission())
}

pub(crate) struct Regroup {
    enemy: Vec2,
    bound: Movement,
    bounds: u32,
    /// When it got out of sight, or as far as it will go.
    pub halted: Option<LogicalTime>,
}

impl Regroup {
    pub(super) fn reaction(unit: Unit, enemy: Option<Vec2>) -> Option<AnyContext> {
        let bound = Movement::away_from(REGROUP, unit, enemy?);
        Some(Box::new(Self { enemy: enemy?, bound, bounds: 1, halted: None }))
    }

    fn is_in_contact(&self, unit: Unit) -> bool {
        let (world, own) = (unit.world(), platoons(unit));
        let enemy = world.picture.around(self.enemy, world.doctrine().combat.threat_m);
        let mut watchers = enemy.ids().flat_map(|id| world.picture.watchers(id));
        watchers.any(|watcher| own.iter().any(|platoon| platoon.id() == watcher))
    }
}

impl Context<Battle> for Regroup {
    fn name(&self) -> &str {
        REGROUP
    }

    fn enter(&mut self, agent: &mut Agent) {
        self.bound.resume(agent.view());
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        match has_halted(self.bound.go_on(agent), agent) {
            Err(failure) => return failure,
            Ok(false) => {}
            Ok(true) if self.bounds < MAX_BOUNDS && self.is_in_contact(agent.view()) => {
                (self.bound, self.bounds) =
                    (Movement::away_from(REGROUP, agent.view(), self.enemy), self.bounds + 1);
                self.bound.go_on(agent);
            }
            Ok(true) => {
                let now = agent.world().now;
                return outwait(agent, *self.halted.get_or_insert(now), self.enemy);
            }
        }
        Status::Running
    }
}

/// Waiting, with the rest of the plan on hold, for someone else to deal with an enemy.
pub(crate) struct HeldUp {
    enemy: Vec2,
    since: LogicalTime,
}

impl HeldUp {
    pub(super) fn reaction(unit: Unit, enemy: Option<Vec2>) -> Option<AnyContext> {
        Some(Box::new(Self { enemy: enemy?, since: unit.world().now }))
    }
}

impl Context<Battle> for HeldUp {
    fn name(&self) -> &str {
        WAIT
    }

    fn enter(&mut self, agent: &mut Agent) {
        wait::halt(agent);
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        outwait(agent, self.since, self.enemy)
    }
}

/// Keeps the rules under review until doctrine's patience has run out. If none has taken the unit on by
/// then, it goes on with its plan, and minds that enemy no more.
fn outwait(agent: &mut Agent, since: LogicalTime, enemy: Vec2) -> Status {
    let (state, world) = agent.state_and_world();
    let (patience, threat_m) = (world.doctrine().combat.patience, world.doctrine().combat.threat_m);
    if world.now < since + patience {
        world.has_come(world.now + REVIEW_PERIOD);
        return Status::Running;
    }
    state.duty.dealt_with.extend(world.picture.around(enemy, threat_m).ids());
    Status::Completed("it has waited long enough".into())
}
