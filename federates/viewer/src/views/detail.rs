//! One unit: what it has, what it means to do, and why.

use std::collections::BTreeMap;

use sandtable_proto::c2::Decision;
use serde_json::{Value, json};

use super::point;
use crate::history::{History, Side};

/// How many of its latest decisions are told.
const DECISIONS: usize = 25;

pub(crate) fn of(history: &History, side: &Side, unit: usize, time: f64) -> Value {
    let (platoons, decisions) = (side.platoons_of(unit), side.units[unit].decisions.until(time));
    let vehicles = platoons.iter().flat_map(|it| &it.vehicles).filter(|it| it.is_left(time));
    let mut rounds = BTreeMap::<_, u64>::new();
    for stock in platoons.iter().filter_map(|it| it.supplies.at(time)).flat_map(|it| &it.ammunition)
    {
        *rounds.entry(&stock.weapon).or_default() += stock.rounds_left;
    }
    let routes = platoons.iter().filter_map(|platoon| {
        let (route, (place, _)) = (platoon.routes.at(time)?, platoon.path.reckon(time)?);
        // A point has been passed once the platoon is nearer to the next than that point is.
        let passed = route
            .array_windows()
            .take_while(|[this, next]| place.distance(*next) < this.distance(*next))
            .count();
        let ahead = std::iter::once(&place).chain(&route[passed..]);
        (!route.is_empty()).then(|| Vec::from_iter(ahead.copied().map(point)))
    });
    let change = decisions.iter().rfind(|(_, it)| it.from != it.to);
    let tell = |(time, it): &(f64, Decision)| json!({ "time": time, "from": it.from, "to": it.to, "rule": it.rule, "facts": it.facts });
    json!({
        "id": side.units[unit].id,
        "equipment": history.count(vehicles.map(|it| it.entity_type)),
        "rounds": Vec::from_iter(rounds),
        "routes": Vec::from_iter(routes),
        "plan": decisions.iter().rfind(|(_, it)| it.from != it.to || it.is_new_plan).map_or(&[][..], |(_, it)| &it.plan),
        "why": change.or(decisions.last()).map(tell),
        "decisions": Vec::from_iter(decisions.iter().rev().take(DECISIONS).map(tell)),
    })
}
