//! Changes a route that the ground blocks, or that a stronger enemy lies on.

use sandtable_geo::{Route, Vec2};
use sandtable_terrain::Journey;

use crate::battle::{Agent, Unit};
use crate::context::held_up_by;
use crate::rules::is_unexpected;
use crate::situation::abilities;
use crate::words::compass;

/// A unit looks this many metres round it for enemies on its route.
const LOOKOUT: f64 = 6000.0;
/// A way round becomes waypoints that keep within this many metres of it.
const WAYPOINT_TOLERANCE: f64 = 150.0;
/// A way round may come this share nearer to the enemy than the unit or `bypass_m` is.
const SLACK: f64 = 0.1;

/// Fits a route to what the unit now knows, and says what it changed.
pub(super) fn mend(agent: &mut Agent, route: &mut Route, remarks: &mut Vec<String>) {
    if agent.state().is_blocked && agent.view().context_outcome().is_some() {
        let (before, open) = (route.points().len(), without_blocked_points(agent.view(), route));
        let count = before - open.points().len();
        remarks.push(format!("leaves out {count} waypoint{}", if count == 1 { "" } else { "s" }));
        agent.state_mut().duty.notes.insert("its route was blocked, so it left out a waypoint");
        *route = open;
    }
    let mut holding_up = held_up_by(agent.view());
    while let Some(enemy) = holding_up.take().or_else(|| obstacle_ahead(agent.view(), route)) {
        let (unit, world) = (agent.view(), agent.world());
        let group = world.picture.around(enemy, world.doctrine().combat.threat_m);
        let (ids, round) = (Vec::from_iter(group.ids()), detour(unit, route, enemy));
        let what = group.describe(route.points()[0], &world.tables);
        let duty = &mut agent.state_mut().duty;
        duty.avoided.extend(ids);
        let Some(round) = round else {
            remarks.push(format!("there is no way round {what}"));
            continue;
        };
        duty.notes.insert("it left its route to go round a stronger enemy");
        let asides =
            round.points().iter().map(|&point| point - route.point_at(route.nearest(point)));
        let furthest = asides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        remarks.push(format!("swings {} round {what}", compass(furthest)));
        *route = round;
    }
}

/// Keeps the goal, and the waypoints that the map shows a way to. If that is all of them, the map does
/// not show what is wrong, and none is kept.
fn without_blocked_points(unit: Unit, route: &Route) -> Route {
    let (world, sector) = (unit.world(), &unit.state().duty.charge.sector);
    let (points, mobility) = (route.points(), abilities(unit).map(|it| it.mobility));
    let mut kept = vec![points[0]];
    for &to in points.iter().take(points.len() - 1).skip(1) {
        let leeway_m = world.doctrine().movement.leeway_m;
        let journey = Journey { leeway_m, sector, ..Journey::between(kept[kept.len() - 1], to) };
        kept.extend(
            mobility.and_then(|mobility| world.ground.way(&mobility, &journey)).map(|_| to),
        );
    }
    if kept.len() + 1 == points.len() {
        kept.clear();
    }
    Route::new(points[0], kept.into_iter().chain([route.end()]))
}

/// The place of a stronger enemy that a route passes close to, and that the unit has not planned for.
pub(crate) fn obstacle_ahead(unit: Unit, route: &Route) -> Option<Vec2> {
    let (world, state) = (unit.world(), unit.state());
    let (doctrine, bypass_m) = (world.doctrine(), world.doctrine().planning.bypass_m);
    let lookout = LOOKOUT.min(route.length() + bypass_m);
    let mut enemies = world.picture.plots(route.points()[0], lookout).filter(|plot| {
        plot.counts()
            && plot.position.distance(route.end()) > bypass_m
            && route.distance(plot.position) <= bypass_m
            && route.nearest(plot.position) > 0.0
            && !state.duty.avoided.contains(&plot.id)
            && is_unexpected(unit, plot)
    });
    let is_too_large = |enemy: Vec2| {
        let group = world.picture.around(enemy, doctrine.combat.threat_m);
        group.is_in_being(doctrine) && group.outmatches(state.situation.force_value)
    };
    state
        .duty
        .charge
        .minds_contact
        .then(|| enemies.find(|plot| is_too_large(plot.position)))?
        .map(|plot| plot.position)
}

/// The route with its stretch past an enemy led round, if the map shows a way.
pub(crate) fn detour(unit: Unit, route: &Route, enemy: Vec2) -> Option<Route> {
    let (world, points) = (unit.world(), route.points());
    let bypass_m = world.doctrine().planning.bypass_m;
    let is_clear = |&index: &usize| points[index].distance(enemy) > bypass_m;
    let next = route
        .places()
        .partition_point(|&place| place <= route.nearest(enemy))
        .min(points.len() - 1);
    let (before, after) =
        ((0..next).rfind(is_clear).unwrap_or(0), (next..points.len()).find(is_clear)?);
    let journey = Journey {
        leeway_m: world.doctrine().movement.leeway_m,
        enemies: &[enemy],
        caution: 1.0,
        sector: &unit.state().duty.charge.sector,
        ..Journey::between(points[before], points[after])
    };
    let way = world.ground.way(&abilities(unit)?.mobility, &journey)?;
    let corners = way.simplified(WAYPOINT_TOLERANCE);
    let between = &corners.points()[..corners.points().len() - 1];
    (way.distance(enemy) >= bypass_m.min(journey.from.distance(enemy)) * (1.0 - SLACK))
        .then(|| Route::new(points[0], [&points[..before], between, &points[after..]].concat()))
}
