//! Meeting an enemy that the plan is not for.

use sandtable_cxbr::Message;
use sandtable_geo::Vec2;
use sandtable_proto::bml::RulesOfEngagement;

use super::Facts;
use crate::battle::{Unit, chain_of_command};
use crate::context::{HastyAttack, held_up_by, serve_alike};
use crate::coordination::{self, Report};
use crate::picture::{Group, Plot};
use crate::situation::{abilities, platoons};

/// A vehicle may be this many metres nearer to an enemy than the picture and its platoon's centre make it.
const SPREAD: f64 = 200.0;

pub(super) fn weaker_enemy(unit: Unit) -> Option<Facts> {
    let (enemy, group) = observed_contact(unit)?;
    let state = unit.state();
    // A commander answers a subordinate that is stopped, however lately it has attacked.
    let is_calm = state.cgf.is_some() && unit.world().now < state.duty.calm_until;
    let is_free = !is_calm && coordination::attacker(unit, enemy).is_none();
    let attacks = group.force_value() < state.situation.force_value
        && is_free
        && may_attack(unit)
        && group.nearest_fresh(enemy).is_some();
    attacks.then(|| Facts::of(unit, enemy, &group))
}

pub(super) fn stronger_enemy(unit: Unit) -> Option<Facts> {
    let (enemy, group) = observed_contact(unit)?;
    let facts = || Facts::of(unit, enemy, &group);
    match group.outmatches(unit.state().situation.force_value) {
        true => Some(facts()),
        false => (unit.state().cgf.is_none() && !may_attack(unit))
            .then(|| facts().after("it may not attack ")),
    }
}

pub(super) fn too_large(unit: Unit) -> Option<Facts> {
    let enemy = unit.context::<HastyAttack>()?.enemy;
    let group = group_at(unit, enemy)?;
    group.outmatches(unit.state().situation.force_value).then(|| Facts::of(unit, enemy, &group))
}

pub(super) fn told_to_leave_it(unit: Unit) -> Option<Facts> {
    unit.context::<HastyAttack>()?;
    unit.events().new_events().find_map(|event| match &event.message {
        Message::Report(Report::LeaveItTo(first)) => Some(Facts::new(format!(
            "{} says that {first} attacks that enemy",
            unit.other(event.from?).state().name
        ))),
        _ => None,
    })
}

/// Doctrine's rules of engagement give way to an attack, but the order's do not.
pub(crate) fn may_attack(unit: Unit) -> bool {
    match unit.state().rules(Some(RulesOfEngagement::FireAtWill)) {
        _ if !unit.state().nature.may_assault => false,
        RulesOfEngagement::FireAtWill => true,
        RulesOfEngagement::HoldFire => false,
        _ => unit.state().situation.is_under_fire(unit.world().now),
    }
}

/// Whether an enemy is neither what the plan is for, nor has been attacked before on this task.
pub(crate) fn is_unexpected(unit: Unit, plot: &Plot) -> bool {
    let has_attacked = |unit: Unit| unit.state().duty.dealt_with.contains(&plot.id);
    let mut peers = chain_of_command(unit)
        .skip(1)
        .flat_map(Unit::subordinates)
        .filter(|&peer| serve_alike(unit, peer));
    !is_on_target(unit, plot)
        && !chain_of_command(unit).any(has_attacked)
        && !peers.any(has_attacked)
}

fn is_on_target(unit: Unit, plot: &Plot) -> bool {
    let target = unit.state().duty.charge.target.as_ref();
    target
        .is_some_and(|area| area.distance(plot.position) <= unit.world().doctrine().combat.threat_m)
}

/// The enemy that is about a place, unless it is defeated or gone.
pub(super) fn group_at<'a>(unit: Unit<'a>, place: Vec2) -> Option<Group<'a>> {
    let doctrine = unit.world().doctrine();
    Some(unit.world().picture.around(place, doctrine.combat.threat_m))
        .filter(|group| group.is_in_being(doctrine))
}

/// For transition rules, between which nothing changes.
fn observed_contact<'a>(unit: Unit<'a>) -> Option<(Vec2, Group<'a>)> {
    let enemy = (*unit.state().contact.get_or_init(|| contact(unit).map(|(enemy, _)| enemy)))?;
    Some((enemy, group_at(unit, enemy)?))
}

/// A platoon deals with what it meets. A commander deals with what has stopped a subordinate.
fn contact<'a>(unit: Unit<'a>) -> Option<(Vec2, Group<'a>)> {
    if !unit.state().duty.charge.minds_contact || held_up_by(unit).is_some() {
        return None;
    }
    let enemies = match unit.state().cgf {
        Some(_) => met(unit),
        None => unit
            .subordinates()
            .filter(|&part| serve_alike(unit, part))
            .filter_map(held_up_by)
            .collect(),
    };
    enemies.into_iter().find_map(|enemy| Some((enemy, group_at(unit, enemy)?)))
}

/// The enemies that are close to a platoon or may be the ones firing on it, nearest first. Fire that could
/// come from the objective, or from an enemy that it is going round, is taken to.
fn met(unit: Unit) -> Vec<Vec2> {
    let (world, situation) = (unit.world(), &unit.state().situation);
    let (combat, is_under_fire) = (&world.doctrine().combat, situation.is_under_fire(world.now));
    let distance = |plot: &Plot| plot.position.distance(situation.position);
    let radius =
        if is_under_fire { combat.return_fire_m.max(combat.threat_m) } else { combat.threat_m };
    let near = Vec::from_iter(world.picture.fresh(situation.position, radius));
    if near.is_empty() {
        return Vec::new();
    }
    let could_fire = |plot: &Plot| distance(plot) <= plot.guess.reach_m + SPREAD;
    let is_avoided = |plot: &Plot| {
        chain_of_command(unit).any(|unit| unit.state().duty.avoided.contains(&plot.id))
    };
    let target = unit.state().duty.charge.target.as_ref();
    let is_explained = target
        .is_some_and(|area| area.distance(situation.position) <= combat.return_fire_m)
        || near
            .iter()
            .any(|plot| could_fire(plot) && (is_on_target(unit, plot) || is_avoided(plot)));
    let is_met = |plot: &&Plot| {
        (distance(plot) <= combat.threat_m || (could_fire(plot) && !is_explained))
            && is_unexpected(unit, plot)
    };
    let mut met = Vec::from_iter(near.iter().copied().filter(is_met).map(|plot| plot.position));
    met.sort_by(|a, b| a.distance(situation.position).total_cmp(&b.distance(situation.position)));
    met
}

/// The nearest enemy in sight within a radius, and the facts of it.
pub(crate) fn nearest_enemy(unit: Unit, radius: f64) -> Option<(Vec2, String)> {
    let (world, position) = (unit.world(), unit.state().situation.position);
    let enemy = world.picture.around(position, radius).nearest_fresh(position)?;
    Some((
        enemy,
        Facts::of(unit, enemy, &world.picture.around(enemy, world.doctrine().combat.threat_m))
            .words,
    ))
}

/// A stronger enemy that is close to a platoon or fires on it, and the facts of it.
pub(crate) fn pressing_enemy(unit: Unit) -> Option<(Vec2, String)> {
    let (enemy, group) = contact(unit)?;
    group
        .outmatches(unit.state().situation.force_value)
        .then(|| (enemy, Facts::of(unit, enemy, &group).words))
}

/// The facts of an enemy that one of a unit's platoons could fire on, or else that it is under fire.
pub(crate) fn enemy_in_range(unit: Unit) -> Option<String> {
    let in_range = |platoon| nearest_enemy(platoon, abilities(platoon)?.reach_m);
    match platoons(unit).into_iter().find_map(in_range) {
        Some(_) => nearest_enemy(unit, f64::INFINITY).map(|(_, facts)| facts),
        None => unit
            .state()
            .situation
            .is_under_fire(unit.world().now)
            .then(|| "it is fired upon".into()),
    }
}
