//! What the results should say that no side's agents can know. None of it goes to an agent or a report.

use std::collections::BTreeMap;

use sandtable_battlespace::Aggregates;
use sandtable_geo::LatLon;
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::order_of_battle::Entry;

/// A platoon that starts this many metres from its place is worth a warning.
const DISPLACED: f64 = 100.0;
/// An enemy this many metres from a unit that completes its task is worth a remark.
const CLOSE: f64 = 500.0;

/// A warning for each platoon that the CGF has started far from its place, unless towards its superior.
pub(crate) fn displacements(units: &[Entry], aggregates: &Aggregates) -> Vec<String> {
    let place = |unit: &Entry| LatLon::from(unit.location.unwrap_or_default());
    let places: BTreeMap<&str, LatLon> =
        units.iter().map(|unit| (unit.id.as_str(), place(unit))).collect();
    let warning = |unit: &Entry| {
        let start = aggregates.get(&unit.aggregate)?.start?.to_lat_lon();
        let metres = start.distance(place(unit));
        let closes_in = |above: &LatLon| {
            start.distance(*above) + metres < place(unit).distance(*above) + DISPLACED
        };
        (metres > DISPLACED && !places.get(unit.superior.as_str()).is_some_and(closes_in)).then(
            || {
                format!(
                    "{} starts {metres:.0} m from its place, where it could not drive",
                    unit.name
                )
            },
        )
    };
    units.iter().filter_map(warning).collect()
}

/// A remark on the enemy vehicles that are close to a place, if there are any.
pub(crate) fn enemies_near<'a>(
    place: LatLon,
    enemies: impl Iterator<Item = &'a Entry>,
    aggregates: &Aggregates,
    now: LogicalTime,
) -> Option<String> {
    let (place, platoons) =
        (place.to_geocentric(), enemies.filter_map(|unit| aggregates.get(&unit.aggregate)));
    let near = platoons
        .filter(|platoon| platoon.location(now).is_some_and(|at| (at - place).length() <= CLOSE));
    let count: usize = near.map(|platoon| platoon.vehicles.len()).sum();
    (count > 0).then(|| format!("enemy vehicles still within {CLOSE} m: {count}"))
}
