//! Closing with the enemy on a piece of ground, which Hasty Attack and Clear share.

use std::collections::BTreeSet;

use sandtable_geo::{Area, Route, Vec2};
use sandtable_proto::LogicalTime;

use super::ATTACK;
use super::movement::{Gait, Movement, has_halted};
use crate::battle::{Agent, Status};
use crate::lanes::Axis;
use crate::picture::TrackId;

pub(super) struct Sweep {
    area: Area,
    /// How many metres outside the area an enemy still counts.
    margin: f64,
    /// The vehicles that have been there. One that leaves still counts for the enemy's losses.
    pub met: BTreeSet<TrackId>,
    thrust: Option<Thrust>,
}

struct Thrust {
    aim: Vec2,
    movement: Movement,
    halted: Option<LogicalTime>,
}

pub(super) enum Finding {
    Fighting,
    /// With the enemy's losses in words.
    Defeated(String),
    Empty,
    /// Doctrine's patience has run out.
    Stalemate,
}

impl Sweep {
    pub fn new(area: Area, margin: f64) -> Self {
        Self { area, margin, met: BTreeSet::new(), thrust: None }
    }

    /// Has it aim afresh.
    pub fn resume(&mut self) {
        self.thrust = None;
    }

    /// Goes for the nearest enemy, and for the next once nothing is left where it aimed.
    pub fn go_on(&mut self, agent: &mut Agent) -> Result<Finding, Status> {
        let (world, position) = (agent.world(), agent.state().situation.position);
        let (enemy, combat) = (world.picture.on(&self.area, self.margin), &world.doctrine().combat);
        self.met.extend(enemy.ids());
        if let Some(losses) = world.picture.of(&self.met).defeat(world.doctrine()) {
            return Ok(Finding::Defeated(losses));
        }
        let Some(aim) = enemy.nearest_fresh(position) else { return Ok(Finding::Empty) };
        self.thrust.take_if(|thrust| {
            enemy
                .nearest_fresh(thrust.aim)
                .is_none_or(|at| at.distance(thrust.aim) > combat.standoff_m)
        });
        let patience = combat.patience;
        let thrust = self.thrust.get_or_insert_with(|| {
            // At least a metre, so that the route has a direction for the lanes to go by.
            let route = Route::new(position, [aim])
                .section(0.0, (position.distance(aim) - combat.standoff_m).max(1.0));
            Thrust {
                aim,
                movement: Movement::new(ATTACK, Gait::Assault, route, Axis::improvised()),
                halted: None,
            }
        });
        if !has_halted(thrust.movement.go_on(agent), agent)? {
            return Ok(Finding::Fighting);
        }
        let halted = *thrust.halted.get_or_insert(agent.world().now);
        Ok(if agent.world_mut().has_come(halted + patience) {
            Finding::Stalemate
        } else {
            Finding::Fighting
        })
    }
}
