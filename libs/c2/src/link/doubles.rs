//! Finds units whose vehicles are probably counted twice.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_input::Diagnostic;
use sandtable_proto::c2::Echelon;

use super::Tally;
use super::forces::Forces;
use super::units::Units;
use crate::id_key;

/// Two units of one name and symbol are the same if they are within this many metres.
const SAME_PLACE: f64 = 100.0;

/// A unit that has nothing below it is filled out with subunits. That doubles those that the scenario
/// has but does not link to it, which their names give away: `1/B` is of `B`, as is `B/1` or `B-1`.
pub(super) fn warn(units: &Units, forces: &Forces, diagnostics: &mut Vec<Diagnostic>) {
    let on_ground = |&index: &usize| {
        units.all[index].symbol.other_domain().is_none() && units.all[index].item.is_none()
    };
    let placed = Vec::from_iter(
        (0..units.all.len())
            .filter(on_ground)
            .filter_map(|index| Some((index, forces.placed[index]?))),
    );
    let has_parts = BTreeSet::from_iter(units.superiors.iter().flatten().copied());
    let (mut latest, mut twins, mut hollow) = (BTreeMap::new(), Tally::default(), BTreeMap::new());
    for &(index, (side, position)) in &placed {
        let unit = &units.all[index];
        let key = (
            side,
            id_key(&unit.name),
            unit.symbol.function(),
            unit.echelon,
            units.superiors[index],
        );
        if latest.insert(key, position).is_some_and(|other| other.distance(position) <= SAME_PLACE)
        {
            twins.add(&unit.name, &unit.place);
        }
        if unit.echelon > Some(Echelon::Platoon) && !has_parts.contains(&index) {
            hollow.insert((side, id_key(&unit.name)), index);
        }
    }
    let mut doubled = BTreeSet::new();
    for &(index, (side, _)) in &placed {
        let (unit, name) = (&units.all[index], &units.all[index].name);
        let halves = [
            name.split_once(['/', '-', '.']).map(|it| it.1),
            name.rsplit_once(['/', '-', '.']).map(|it| it.0),
        ];
        let wholes =
            halves.into_iter().flatten().filter_map(|half| hollow.get(&(side, id_key(half))));
        doubled.extend(wholes.filter(|&&whole| units.all[whole].echelon > unit.echelon));
    }
    let mut wholes = Tally::default();
    doubled
        .into_iter()
        .for_each(|index: usize| wholes.add(&units.all[index].name, &units.all[index].place));
    twins.warn(
        "unit",
        "with the name, symbol, superior and place of another, probably counted twice",
        diagnostics,
    );
    wholes.warn(
        "unit",
        "filled out with subunits though others are named as its parts, probably counted twice",
        diagnostics,
    );
}
