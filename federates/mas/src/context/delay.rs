use std::collections::VecDeque;
use std::time::Duration;

use sandtable_cxbr::Context;
use sandtable_geo::{Route, Vec2};
use sandtable_proto::LogicalTime;

use super::movement::{Gait, Movement};
use super::{Advance, DELAY, Hold};
use crate::battle::{Agent, AnyContext, Battle, Status, Unit};
use crate::lanes::Axis;
use crate::mission::Draft;
use crate::rules::nearest_enemy;
use crate::situation::platoons;

/// A unit fires from a position for this long, however near the enemy is.
const MIN_STAND: Duration = Duration::from_secs(30);

/// Trades ground for time. The unit fights from where it is, and then from each point of its way back
/// but the last. It completes when it is pressed in the last of those, and Withdraw takes it on.
pub(super) struct Delay {
    /// The positions that are left. One that is `None` is a bound away from the enemy.
    positions: VecDeque<Option<Vec2>>,
    stand: Option<Stand>,
}

/// The time in one position.
struct Stand {
    hold: Hold,
    began: LogicalTime,
    vehicles: usize,
    under_fire_since: Option<LogicalTime>,
    last_fired_upon: LogicalTime,
}

impl Delay {
    pub fn planned(draft: &Draft) -> Option<AnyContext> {
        let positions = match draft.brief.rearward.as_ref().map(Route::points) {
            Some([_, between @ .., _]) if !between.is_empty() => {
                between.iter().copied().map(Some).collect()
            }
            Some(&[first, last]) => [Some((first + last) * 0.5)].into(),
            _ => [None].into(),
        };
        Some(Box::new(Self { positions, stand: None }))
    }
}

impl Stand {
    /// Why the unit must leave, if it must.
    fn pressure(&mut self, unit: Unit) -> Option<String> {
        let (world, situation) = (unit.world(), &unit.state().situation);
        let (now, delay) = (world.now, &world.doctrine().delay);
        self.under_fire_since =
            self.under_fire_since.or(Some(now)).filter(|_| situation.is_under_fire(now));
        let close =
            platoons(unit).into_iter().find_map(|platoon| nearest_enemy(platoon, delay.close_m));
        match close {
            _ if situation.vehicles < self.vehicles => Some("it has lost a vehicle here".into()),
            _ if self.under_fire_since.is_some_and(|since| now >= since + delay.stand) => {
                Some("it has been under fire too long".into())
            }
            Some((_, facts)) if now >= self.began + MIN_STAND => Some(facts),
            _ => None,
        }
    }
}

impl Context<Battle> for Delay {
    fn name(&self) -> &str {
        DELAY
    }

    fn enter(&mut self, _: &mut Agent) {
        self.stand = None;
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let (now, situation) = (agent.world().now, agent.state().situation);
        let delay = &agent.world().doctrine().delay;
        let patience = delay.patience;
        if let Some(losses) = situation.losses(delay.loss) {
            return Status::Completed(format!("it has lost {losses}"));
        }
        let stand = self.stand.get_or_insert_with(|| Stand {
            hold: Hold::in_place(DELAY),
            began: now,
            vehicles: situation.vehicles,
            under_fire_since: None,
            last_fired_upon: now,
        });
        match stand.hold.take_up(agent) {
            Ok(is_in_position) => agent.state_mut().is_in_position = is_in_position,
            Err(status) => return status,
        }
        let unit = agent.view();
        if situation.is_under_fire(now) {
            stand.last_fired_upon = now;
        }
        let Some(facts) = stand.pressure(unit) else {
            agent.world_mut().has_come(stand.began + MIN_STAND);
            let is_left_alone = agent.world_mut().has_come(stand.last_fired_upon + patience);
            return if is_left_alone {
                Status::Completed("the enemy does not press it".into())
            } else {
                Status::Running
            };
        };
        let enemy = nearest_enemy(unit, f64::INFINITY).map(|(enemy, _)| enemy);
        let movement = match (self.positions.pop_front(), enemy) {
            (Some(Some(next)), _) => Movement::new(
                DELAY,
                Gait::Retreat,
                Route::new(situation.position, [next]),
                Axis::improvised(),
            ),
            (Some(None), Some(enemy)) => Movement::away_from(DELAY, unit, enemy),
            _ => return Status::Completed(format!("it is pressed in its last position: {facts}")),
        };
        (self.stand, agent.state_mut().is_in_position) = (None, false);
        Status::Minor(Advance::fall_back(movement), facts)
    }
}
