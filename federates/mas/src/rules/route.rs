//! Whether a plan still holds.

use sandtable_cxbr::Outcome;
use sandtable_geo::Route;

use super::Facts;
use crate::battle::{Surprise, Unit};
use crate::mission::{Work, assault_place, obstacle_ahead};

/// An assault that would begin this many metres from where it was planned to needs a new plan.
const ASSAULT_DRIFT: f64 = 300.0;

/// What is left of the route of a unit that has planned its own.
pub(super) fn rest(unit: Unit) -> Option<Route> {
    Some(unit.state().intent.as_ref()?.course.rest().joined_from(unit.state().situation.position))
}

pub(super) fn blocked(unit: Unit) -> Option<Facts> {
    let Some(Outcome::Failed(reason)) = unit.context_outcome() else { return None };
    (unit.state().is_blocked && rest(unit)?.points().len() > 2).then(|| Facts::new(reason))
}

pub(super) fn enemy_ahead(unit: Unit) -> Option<Facts> {
    let enemy = obstacle_ahead(unit, &rest(unit)?)?;
    let words = format!(
        "a stronger enemy is on its route, own force {}",
        unit.state().situation.force_value
    );
    Some(Facts { words, enemy: Some(enemy) })
}

pub(super) fn surprised(unit: Unit) -> Option<Facts> {
    Some(Facts::new(match *unit.state().duty.surprises.first()? {
        Surprise::NoSupport(supporter) => {
            format!(
                "{} was to be in position before the assault",
                unit.other(supporter).state().name
            )
        }
        Surprise::Late => "the task was to be done by now".into(),
    }))
}

pub(super) fn objective_changed(unit: Unit) -> Option<Facts> {
    let (world, intent) = (unit.world(), unit.state().intent.as_ref()?);
    let Work::Brief(brief) = &unit.mission()?.work else { return None };
    let combat = &world.doctrine().combat;
    if intent.assault.is_some() && world.now < intent.planned_at + combat.settle {
        return None;
    }
    let route = rest(unit)?;
    let assault = assault_place(unit, brief, &route).map(|(place, _)| route.point_at(place));
    let has_changed = match (intent.assault, assault) {
        (None, now) => now.is_some(),
        (Some(then), now) => now.is_none_or(|now| now.distance(then) > ASSAULT_DRIFT),
    };
    let enemy = has_changed.then(|| world.picture.on(&brief.objective, combat.threat_m))?;
    Some(Facts::new(match enemy.is_in_being(world.doctrine()) {
        true => format!("on the objective: {}", enemy.describe(route.points()[0], &world.tables)),
        false => {
            enemy.defeat(world.doctrine()).unwrap_or("the enemy has left the objective".into())
        }
    }))
}
