//! Where each of a side's units is and what it has lost and used, added up from the CGF's aggregates.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_battlespace::Aggregates;
use sandtable_geo::{Geocentric, LatLon};
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::order_of_battle::Entry;

use crate::{UnitOutcome, Wear};

/// What a destroyed platoon weighs beside one vehicle, in finding a unit's centre. It is so little
/// that it counts only when nothing else is left.
const WRECK_WEIGHT: f64 = 1e-9;

#[derive(Clone, Default)]
struct Total {
    vehicles: u32,
    left: u32,
    weight: f64,
    weighted_position: Geocentric,
    wear: Wear,
}

impl Total {
    fn add(&mut self, other: Self) {
        self.vehicles += other.vehicles;
        self.left += other.left;
        self.weight += other.weight;
        self.weighted_position = self.weighted_position + other.weighted_position;
        self.wear.add(&other.wear);
    }
}

pub(crate) fn survey(
    side: &str,
    units: &[Entry],
    aggregates: &Aggregates,
    wear: &BTreeMap<String, Wear>,
    now: LogicalTime,
) -> Vec<UnitOutcome> {
    let indices: BTreeMap<&str, usize> =
        units.iter().enumerate().map(|(i, unit)| (unit.id.as_str(), i)).collect();
    let own = |unit: &Entry| Total {
        wear: wear.get(&unit.aggregate).cloned().unwrap_or_default(),
        ..own_total(unit, aggregates, now)
    };
    let mut totals: Vec<Total> = units.iter().map(own).collect();
    for (index, unit) in units.iter().enumerate().rev() {
        if let Some(&superior) = indices.get(unit.superior.as_str()) {
            let total = totals[index].clone();
            totals[superior].add(total);
        }
    }
    let outcome = |(unit, total): (&Entry, Total)| {
        let LatLon { lat, lon } = match total.vehicles {
            0 => unit.location.unwrap_or_default().into(),
            _ => (total.weighted_position * (1.0 / total.weight)).to_lat_lon(),
        };
        UnitOutcome {
            id: unit.id.clone(),
            name: unit.name.clone(),
            side: side.into(),
            superior: Some(unit.superior.clone()).filter(|superior| !superior.is_empty()),
            lat: to_centimetres(lat),
            lon: to_centimetres(lon),
            vehicles: total.vehicles,
            lost: total.vehicles.saturating_sub(total.left),
            wear: total.wear,
        }
    };
    units.iter().zip(totals).map(outcome).collect()
}

/// A unit, and then those below it. Each superior comes before its subordinates.
pub(crate) fn tree_of(id: &str, units: &[Entry]) -> Vec<Entry> {
    let mut ids = BTreeSet::new();
    let tree = units.iter().filter(|unit| {
        (unit.id == id || ids.contains(&unit.superior)) && ids.insert(unit.id.clone())
    });
    tree.cloned().collect()
}

fn own_total(unit: &Entry, aggregates: &Aggregates, now: LogicalTime) -> Total {
    if unit.vehicles == 0 {
        return Total::default();
    }
    let aggregate = aggregates.get(&unit.aggregate);
    let left = aggregate.map_or(unit.vehicles, |aggregate| aggregate.vehicles.len() as u32);
    let start = || LatLon::from(unit.location.unwrap_or_default()).to_geocentric();
    let position = aggregate.and_then(|aggregate| aggregate.location(now)).unwrap_or_else(start);
    let weight = f64::from(left).max(WRECK_WEIGHT);
    Total {
        vehicles: unit.vehicles,
        left,
        weight,
        weighted_position: position * weight,
        wear: Wear::default(),
    }
}

fn to_centimetres(degrees: f64) -> f64 {
    const PER_DEGREE: f64 = 1e7;
    (degrees * PER_DEGREE).round() / PER_DEGREE
}
