//! The threat level, which sets the pace of a march. It is for the unit that planned the march to judge.

use sandtable_battlespace::from_kmh;
use sandtable_geo::Vec2;

use super::Facts;
use crate::battle::Unit;
use crate::context::Advance;

/// The level is low again only if it would be with this many times `alert_m`, so that it does not waver.
const ALL_CLEAR: f64 = 1.25;

fn threat_near(unit: Unit, place: Vec2, radius: f64) -> Option<Facts> {
    let (world, situation) = (unit.world(), &unit.state().situation);
    let armed = world
        .picture
        .plots(place, radius)
        .filter(|plot| plot.is_alive() && plot.guess.reach_m > 0.0);
    let nearest = armed
        .map(|plot| plot.position)
        .min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
    match nearest.map(|enemy| world.picture.around(enemy, world.doctrine().combat.threat_m)) {
        Some(group) => Some(Facts::new(group.describe(situation.position, &world.tables))),
        None => situation.is_under_fire(world.now).then(|| Facts::new("it is fired upon")),
    }
}

pub(super) fn high(unit: Unit) -> Option<Facts> {
    unit.state().intent.as_ref()?;
    let facts =
        threat_near(unit, unit.state().situation.position, unit.world().doctrine().combat.alert_m)?;
    Some(facts.after("the threat is high: "))
}

/// It is not worth speeding up unless the way is clear, and goes on, for as long as a choice is kept to.
pub(super) fn low(unit: Unit) -> Option<Facts> {
    let (world, situation) = (unit.world(), &unit.state().situation);
    let (rest, combat) =
        (unit.context::<Advance>().filter(|it| it.is_wary())?.rest(), &world.doctrine().combat);
    let (radius, ahead) = (
        combat.alert_m * ALL_CLEAR,
        from_kmh(world.doctrine().movement.march_kmh) * combat.settle.as_secs_f64(),
    );
    let is_low = unit.time_in_context() >= combat.settle
        && rest.length() > ahead
        && situation.fired_upon.is_none_or(|then| world.now >= then + combat.patience)
        && [situation.position, rest.point_at(ahead)]
            .into_iter()
            .all(|place| threat_near(unit, place, radius).is_none());
    is_low.then(|| Facts::new(format!("the threat is low: no enemy is known within {radius} m")))
}
