//! What a unit does about an enemy that is too large for it. Its superior sees it here, and takes over.

use std::collections::BTreeSet;
use std::time::Duration;

use sandtable_cxbr::Context;
use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;

use super::movement::{Movement, has_halted};
use super::{REGROUP, WAIT, wait};
use crate::battle::{Agent, AnyContext, Battle, REVIEW_PERIOD, Status, Unit, chain_of_command};
use crate::picture::TrackId;
use crate::situation::platoons;

/// A unit falls back at most so many bounds to get out of sight.
const MAX_BOUNDS: u32 = 2;
/// A commander gives its superior this long to take over, so that its platoons do not turn about twice.
const HEARING: Duration = Duration::from_secs(5);

/// The place of the enemy that has stopped a unit, if one has.
pub(crate) fn held_up_by(unit: Unit) -> Option<Vec2> {
    let foe =
        unit.context::<Regroup>().map(|it| &it.foe).or(unit.context::<HeldUp>().map(|it| &it.foe));
    foe.filter(|_| !unit.has_new_mission()).map(|foe| foe.place)
}

/// The enemy that has stopped a unit.
struct Foe {
    place: Vec2,
    /// The vehicles that have been at that place.
    vehicles: BTreeSet<TrackId>,
}

impl Foe {
    fn at(place: Vec2) -> Self {
        Self { place, vehicles: BTreeSet::new() }
    }

    /// Moves its place to that of its nearest vehicle in sight, so that one that pursues is not taken for gone.
    fn follow(&mut self, unit: Unit) {
        let (picture, threat_m) = (&unit.world().picture, unit.world().doctrine().combat.threat_m);
        self.vehicles.extend(picture.around(self.place, threat_m).ids());
        self.place = picture
            .of(&self.vehicles)
            .nearest_fresh(unit.state().situation.position)
            .unwrap_or(self.place);
    }

    fn is_in_sight_of(&self, unit: Unit) -> bool {
        let (picture, own) = (&unit.world().picture, platoons(unit));
        let mut watchers = self.vehicles.iter().flat_map(|&id| picture.watchers(id));
        watchers.any(|watcher| own.iter().any(|platoon| platoon.id() == watcher))
    }
}

pub(crate) struct Regroup {
    foe: Foe,
    sets_out: LogicalTime,
    bound: Movement,
    bounds: u32,
    /// When it got out of sight, or as far as it will go.
    pub halted: Option<LogicalTime>,
}

impl Regroup {
    pub(super) fn reaction(unit: Unit, enemy: Option<Vec2>) -> Option<AnyContext> {
        let (foe, bound) = (Foe::at(enemy?), Movement::away_from(REGROUP, unit, enemy?));
        let asks_first = unit.state().cgf.is_none() && chain_of_command(unit).count() > 1;
        let sets_out = unit.world().now + if asks_first { HEARING } else { Duration::ZERO };
        Some(Box::new(Self { foe, sets_out, bound, bounds: 1, halted: None }))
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
        self.foe.follow(agent.view());
        if !agent.world_mut().has_come(self.sets_out) {
            return Status::Running;
        }
        match has_halted(self.bound.go_on(agent), agent) {
            Err(failure) => return failure,
            Ok(false) => {}
            Ok(true) if self.bounds < MAX_BOUNDS && self.foe.is_in_sight_of(agent.view()) => {
                self.bound = Movement::away_from(REGROUP, agent.view(), self.foe.place);
                self.bounds += 1;
                self.bound.go_on(agent);
            }
            Ok(true) => {
                let now = agent.world().now;
                return outwait(agent, *self.halted.get_or_insert(now), &self.foe);
            }
        }
        Status::Running
    }
}

/// Waiting, with the rest of the plan on hold, for someone else to deal with an enemy.
pub(crate) struct HeldUp {
    foe: Foe,
    since: LogicalTime,
}

impl HeldUp {
    pub(super) fn reaction(unit: Unit, enemy: Option<Vec2>) -> Option<AnyContext> {
        Some(Box::new(Self { foe: Foe::at(enemy?), since: unit.world().now }))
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
        self.foe.follow(agent.view());
        outwait(agent, self.since, &self.foe)
    }
}

/// Keeps the rules under review until doctrine's patience has run out. If none has taken the unit on by
/// then, it goes on with its plan, and minds that enemy no more.
fn outwait(agent: &mut Agent, since: LogicalTime, foe: &Foe) -> Status {
    let (state, world) = agent.state_and_world();
    if world.now < since + world.doctrine().combat.patience {
        world.has_come(world.now + REVIEW_PERIOD);
        return Status::Running;
    }
    state.duty.dealt_with.extend(&foe.vehicles);
    Status::Completed("it has waited long enough".into())
}
