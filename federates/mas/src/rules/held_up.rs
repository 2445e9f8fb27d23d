//! What becomes of a unit that a larger enemy has stopped.

use super::Facts;
use super::contact::{group_at, may_attack};
use super::route::rest;
use crate::battle::{REVIEW_PERIOD, Unit};
use crate::context::{Regroup, held_up_by};
use crate::mission::detour;
use crate::picture::Group;

/// An enemy that was too large must have sunk to this share of the unit's force value. With a mere
/// difference, each loss on either side would turn the unit about.
const CLEARLY_WEAKER: f64 = 0.75;

/// The enemy that holds a unit up, for as long as it is in being.
fn facts_if(unit: Unit, holds: impl FnOnce(&Group) -> bool) -> Option<Facts> {
    let enemy = held_up_by(unit)?;
    let group = group_at(unit, enemy)?;
    holds(&group).then(|| Facts::of(unit, enemy, &group))
}

fn has_settled(unit: Unit) -> bool {
    unit.time_in_context() >= unit.world().doctrine().combat.settle
}

fn is_clearly_weaker(unit: Unit, group: &Group) -> bool {
    (group.force_value() as f64) < unit.state().situation.force_value as f64 * CLEARLY_WEAKER
}

fn is_in_sight(group: &Group) -> bool {
    group.alive().any(|plot| plot.is_fresh())
}

pub(super) fn small_enough(unit: Unit) -> Option<Facts> {
    facts_if(unit, |group| {
        has_settled(unit)
            && is_clearly_weaker(unit, group)
            && is_in_sight(group)
            && may_attack(unit)
    })
}

pub(super) fn gone(unit: Unit) -> Option<Facts> {
    let (enemy, doctrine) =
        (held_up_by(unit).filter(|_| has_settled(unit))?, unit.world().doctrine());
    let group = unit.world().picture.around(enemy, doctrine.combat.threat_m);
    match group.is_in_being(doctrine) {
        true => facts_if(unit, |group| {
            is_clearly_weaker(unit, group) && !is_in_sight(group) && may_attack(unit)
        })
        .map(|facts| facts.after("nothing is in sight, and the last seen was ")),
        false => Some(Facts::new(group.defeat(doctrine).unwrap_or("the enemy has gone".into()))),
    }
}

pub(super) fn out_of_sight(unit: Unit) -> Option<Facts> {
    unit.context::<Regroup>()?.halted?;
    facts_if(unit, |group| !is_clearly_weaker(unit, group) || !may_attack(unit))
        .map(|facts| facts.after("it has broken contact with "))
}

pub(super) fn way_round(unit: Unit) -> Option<Facts> {
    let (state, enemy) = (unit.state(), held_up_by(unit)?);
    let route = rest(unit)?;
    // The map does not change, so a look at the start is enough.
    let is_due = unit.time_in_context() < 2 * REVIEW_PERIOD;
    let is_new = |group: &Group| group.alive().any(|plot| !state.duty.avoided.contains(&plot.id));
    facts_if(unit, |group| is_due && is_new(group) && detour(unit, &route, enemy).is_some())?;
    Some(Facts { words: "there is a way round".into(), enemy: Some(enemy) })
}

pub(super) fn no_help(unit: Unit) -> Option<Facts> {
    let has_waited = unit.time_in_context() >= unit.world().doctrine().combat.patience;
    facts_if(unit, |_| has_waited).map(|facts| facts.after("stopped by "))
}
