//! Transition rules. [`CONDITIONS`] lists what a doctrine can test, and [`context_map`] builds the
//! agents' map from its `transitions`.

mod contact;
mod held_up;
mod route;
mod threat;

use sandtable_cxbr::{ContextMap, Outcome, Transition};
use sandtable_geo::Vec2;

pub(crate) use self::contact::{
    enemy_in_range, is_unexpected, may_attack, nearest_enemy, pressing_enemy,
};
use crate::battle::{Battle, Unit};
use crate::context::{self, Wait};
use crate::picture::Group;
use crate::tables::{Doctrine, Then};

/// No doctrine can pile up interruptions in a plan beyond this many contexts.
const MAX_PLAN: usize = 32;

/// Why a condition holds.
pub(crate) struct Facts {
    words: String,
    enemy: Option<Vec2>,
}

impl Facts {
    fn new(words: impl Into<String>) -> Self {
        Self { words: words.into(), enemy: None }
    }

    /// Such as `2 BTR-80 (60) at 640 m, own force 200`.
    fn of(unit: Unit, enemy: Vec2, group: &Group) -> Self {
        let situation = &unit.state().situation;
        let what = group.describe(situation.position, &unit.world().tables);
        let fire = if situation.is_under_fire(unit.world().now) { ", under fire" } else { "" };
        Self {
            words: format!("{what}, own force {}{fire}", situation.force_value),
            enemy: Some(enemy),
        }
    }

    fn after(self, words: &str) -> Self {
        Self { words: format!("{words}{}", self.words), ..self }
    }
}

pub(crate) struct Condition {
    pub name: &'static str,
    pub meaning: &'static str,
    test: fn(Unit) -> Option<Facts>,
    pub finds_an_enemy: bool,
}

const fn plain(
    name: &'static str,
    test: fn(Unit) -> Option<Facts>,
    meaning: &'static str,
) -> Condition {
    Condition { name, meaning, test, finds_an_enemy: false }
}

const fn of_an_enemy(
    name: &'static str,
    test: fn(Unit) -> Option<Facts>,
    meaning: &'static str,
) -> Condition {
    Condition { finds_an_enemy: true, ..plain(name, test, meaning) }
}

pub(crate) const CONDITIONS: &[Condition] = &[
    plain(
        "heavy losses",
        heavy_losses,
        "It has lost `break_off_loss` of the vehicles that it began the task with.",
    ),
    of_an_enemy(
        "weaker enemy in the way",
        contact::weaker_enemy,
        "An enemy that the plan is not for is within `threat_m` of a platoon or fires on it, or has stopped a subordinate. Its force value is the lower, and the order allows an attack.",
    ),
    of_an_enemy(
        "stronger enemy in the way",
        contact::stronger_enemy,
        "The same, but its force value is not the lower.",
    ),
    plain(
        "another unit attacks that enemy",
        contact::told_to_leave_it,
        "Its superior has answered its report of a hasty attack so.",
    ),
    of_an_enemy(
        "enemy too large",
        contact::too_large,
        "The force value of the enemy that it attacks is no longer the lower.",
    ),
    of_an_enemy(
        "enemy small enough to attack",
        held_up::small_enough,
        "The enemy that stopped it is in sight, and is now clearly the weaker.",
    ),
    plain(
        "enemy no longer in the way",
        held_up::gone,
        "The enemy that stopped it is defeated or gone, or is clearly the weaker and is out of sight.",
    ),
    of_an_enemy(
        "enemy too large and out of sight",
        held_up::out_of_sight,
        "It has fallen back out of sight, or by two bounds.",
    ),
    of_an_enemy(
        "a way round the enemy",
        held_up::way_round,
        "It has planned its own mission, and the map shows a way past the enemy that stopped it.",
    ),
    of_an_enemy("no help has come", held_up::no_help, "It has been held up for `patience`."),
    plain(
        "route blocked",
        route::blocked,
        "A platoon has no way to a point, and there is a waypoint that can be left out.",
    ),
    of_an_enemy(
        "stronger enemy on the route",
        route::enemy_ahead,
        "Its route passes within `bypass_m` of a stronger enemy, and its goal does not.",
    ),
    plain(
        "enemy on the objective has changed",
        route::objective_changed,
        "It would now begin its assault somewhere else, or only now make one, or make none.",
    ),
    plain(
        "an expectation is violated",
        route::surprised,
        "It has begun an assault while a unit that is to support that is still on its way, or its task's time is up.",
    ),
    plain(
        "threat level high",
        threat::high,
        "It is under fire, or an armed enemy is known or suspected within `alert_m`.",
    ),
    plain(
        "threat level low",
        threat::low,
        "The threat level has slowed its march, no enemy is near it or just ahead, and it has not been fired upon for `patience`.",
    ),
];

pub(crate) fn condition(name: &str) -> Option<&'static Condition> {
    CONDITIONS.iter().find(|condition| condition.name == name)
}

/// The doctrine must have been checked. No doctrine can keep a destroyed unit going.
pub(crate) fn context_map(doctrine: &Doctrine) -> ContextMap<Battle> {
    let map = ContextMap::new(|| Box::new(Wait::DEFAULT))
        .universal("destroyed", |&unit: &Unit| destroyed(unit));
    doctrine.transitions.iter().fold(map, |map, entry| {
        let Some(condition) = condition(entry.when.get_ref()) else { return map };
        let (then, target) = (entry.then, entry.target().and_then(context::kind));
        let test = move |&unit: &Unit| {
            // A unit that is giving its mission up is past reacting.
            let Facts { words, enemy } = is_in_action(unit).then(|| (condition.test)(unit))??;
            let context = target.and_then(|kind| kind.reaction?(unit, enemy));
            Some(match then {
                Then::Fail => Transition::fail(context, words),
                _ if target.is_some_and(|kind| kind.name == unit.context_name()) => return None,
                Then::Interrupt => Transition::interrupt(
                    context.filter(|_| unit.plan().count() < MAX_PLAN)?,
                    words,
                ),
                Then::Replace => Transition::replace(context?, words),
                Then::Proceed => Transition::proceed(words),
                Then::Replan => Transition::replan(words),
            })
        };
        match entry.contexts() {
            Some(contexts) => map.rule(contexts, condition.name, test),
            None => map.universal(condition.name, test),
        }
    })
}

/// Whether a unit has a mission that has not failed and is not about to.
fn is_in_action(unit: Unit) -> bool {
    unit.mission().is_some()
        && unit.doom().is_none()
        && !matches!(unit.outcome(), Some(Outcome::Failed(_)))
}

fn destroyed(unit: Unit) -> Option<Transition<Battle>> {
    let situation = &unit.state().situation;
    let is_over = unit.mission().is_none() || unit.outcome().is_some();
    let facts =
        || situation.losses(1.0).map_or("destroyed".into(), |all| format!("destroyed: lost {all}"));
    (situation.vehicles == 0 && !is_over).then(|| Transition::fail(None, facts()))
}

/// With no order, each platoon judges for itself.
fn heavy_losses(unit: Unit) -> Option<Facts> {
    let state = unit.state();
    let judges =
        unit.outcome().is_none() && (state.cgf.is_some() || state.duty.charge.task.is_some());
    let losses =
        state.situation.losses(unit.world().doctrine().combat.break_off_loss).filter(|_| judges)?;
    Some(Facts::new(format!("broke off after losing {losses}")))
}
