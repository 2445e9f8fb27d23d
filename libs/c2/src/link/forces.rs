//! Puts the units on the map, side by side.

use std::collections::BTreeSet;

use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_proto::c2::{self, Echelon};

use super::sides::Sides;
use super::units::Units;
use super::{MAX_PLAY_AREA, Tally};
use crate::model::Documents;
use crate::symbol::Affiliation;
use crate::{Dialect, Side};

/// The RPR FOM names this many forces of each affiliation.
const MAX_SIDES_PER_AFFILIATION: usize = 10;

pub(super) struct Forces {
    pub sides: Vec<Side>,
    /// For each unit on the map, the index of its side in `sides`, and where it stands.
    pub placed: Vec<Option<(usize, LatLon)>>,
}

pub(super) fn deploy(
    documents: &Documents,
    units: &Units,
    sides: &Sides,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Forces, Diagnostic> {
    let positions = positions(documents, units, sides, diagnostics);
    check_extent(units, &positions)?;
    let on_map = || units.top_down.iter().filter_map(|&index| Some((index, positions[index]?)));
    let present: Vec<usize> =
        Vec::from_iter(on_map().map(|(i, _)| sides.of_unit[i]).collect::<BTreeSet<_>>());
    let of_orders = documents.orders.iter().map(|order| order.dialect);
    let dialect = of_orders.chain(documents.scenarios.iter().map(|it| it.dialect)).flatten().next();
    let named = name_sides(sides, &present, dialect.unwrap_or(Dialect::Ibml09))?;
    let mut forces = Forces { sides: named, placed: vec![None; units.all.len()] };
    let mut slots = vec![None; units.all.len()];
    let (mut defectors, mut no_echelon) = (Tally::default(), Tally::default());
    for (index, position) in on_map() {
        let (unit, side) =
            (&units.all[index], present.partition_point(|&s| s < sides.of_unit[index]));
        let same_side = |&other: &usize| sides.of_unit[other] == sides.of_unit[index];
        if units.superiors[index].is_some_and(|superior| !same_side(&superior)) {
            defectors.add(&unit.name, &unit.place);
        }
        let superior = units.above(index).take_while(same_side).find_map(|above| slots[above]);
        let list = &mut forces.sides[side].scenario.units;
        let ground = unit.symbol.other_domain().is_none();
        if let (Some(item), Some(owner)) = (&unit.item, superior.filter(|_| ground)) {
            let owner: &mut c2::Unit = &mut list[owner];
            owner.equipment.push(item.clone());
            continue;
        }
        if ground && unit.echelon.is_none() && unit.item.is_none() {
            no_echelon.add(&unit.name, &unit.place);
        }
        slots[index] = Some(list.len());
        forces.placed[index] = Some((side, position));
        list.push(c2::Unit {
            id: unit.id.clone(),
            name: unit.name.clone(),
            superior: superior.map(|slot| list[slot].id.clone()).unwrap_or_default(),
            function: unit.symbol.function(),
            echelon: unit.echelon.unwrap_or(Echelon::Unspecified).into(),
            ground,
            location: Some(position.into()),
            heading_degrees: unit.heading_degrees,
            equipment: unit.item.iter().cloned().collect(),
            ..Default::default()
        });
    }
    defectors.warn("unit", "under a superior of another side, taken to have none", diagnostics);
    no_echelon.warn(
        "unit",
        "with no echelon, counted as a platoon unless it has subordinates",
        diagnostics,
    );
    Ok(forces)
}

/// A unit with no position takes its superior's. Failing that it is left off, unless it lists
/// equipment that has one, or is tasked and has subordinates on the map.
fn positions(
    documents: &Documents,
    units: &Units,
    sides: &Sides,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Option<LatLon>> {
    let orders = documents.orders.iter().filter(|order| !order.is_live());
    let taskees = orders.flat_map(|order| &order.tasks).flat_map(|task| &task.taskees);
    let tasked: BTreeSet<usize> =
        taskees.flat_map(|taskee| units.candidates(&taskee.text)).copied().collect();
    let same_side = |a: usize, b: usize| sides.of_unit[a] == sides.of_unit[b];
    let mut positions: Vec<_> = units.all.iter().map(|unit| unit.position).collect();
    for (index, unit) in units.all.iter().enumerate().filter(|(_, unit)| unit.position.is_some()) {
        let owns = |above: usize| unit.item.is_some() && units.superiors[index] == Some(above);
        for above in
            units.above(index).filter(|&a| same_side(a, index) && (owns(a) || tasked.contains(&a)))
        {
            positions[above] = positions[above].or(unit.position);
        }
    }
    let (mut inherited, mut left_off) = (Tally::default(), Tally::default());
    for &index in &units.top_down {
        let unit = &units.all[index];
        if positions[index].is_none() {
            positions[index] =
                units.superiors[index].filter(|&s| same_side(s, index)).and_then(|s| positions[s]);
            match positions[index] {
                None => left_off.add(&unit.name, &unit.place),
                Some(_) if unit.item.is_none() => inherited.add(&unit.name, &unit.place),
                Some(_) => {}
            }
        }
    }
    inherited.warn("unit", "with no position put where the superior stands", diagnostics);
    left_off.warn("unit", "with no position left off the map", diagnostics);
    positions
}

fn check_extent(units: &Units, positions: &[Option<LatLon>]) -> Result<(), Diagnostic> {
    let on_ground =
        units.all.iter().zip(positions).filter(|(unit, _)| unit.symbol.other_domain().is_none());
    let placed = on_ground.filter_map(|(unit, position)| Some((unit, (*position)?)));
    let farthest = |from: LatLon| {
        placed.clone().max_by(|a, b| from.distance(a.1).total_cmp(&from.distance(b.1)))
    };
    let one_end = placed.clone().next().and_then(|(_, first)| farthest(first));
    match one_end.and_then(|one| Some((one, farthest(one.1)?))) {
        Some(((unit, here), (other, there))) if here.distance(there) > MAX_PLAY_AREA => {
            let (apart, limit) = (here.distance(there) / 1000.0, MAX_PLAY_AREA / 1000.0);
            Err(Diagnostic::error(format!(
                "{:?} stands {apart:.0} km from {:?}",
                unit.name, other.name
            ))
            .at(unit.place.clone())
            .help(format!("a play area is at most {limit} km across; check both positions")))
        }
        _ => Ok(()),
    }
}

/// Gives each side present its force identifier, its key and its enemies.
fn name_sides(sides: &Sides, present: &[usize], dialect: Dialect) -> Result<Vec<Side>, Diagnostic> {
    const COLOURS: [&str; 3] = ["blue", "red", "green"];
    let mut counts = [0; COLOURS.len()];
    let mut named = Vec::new();
    for side in present.iter().map(|&index| &sides.all[index]) {
        let affiliation = side.affiliation.unwrap_or(Affiliation::Neutral);
        let kind = affiliation as usize;
        let (colour, before) = (COLOURS[kind], counts[kind]);
        if before == MAX_SIDES_PER_AFFILIATION {
            return Err(Diagnostic::error(format!(
                "the scenario has more than {before} {colour} sides"
            )));
        }
        counts[kind] += 1;
        named.push(Side {
            name: side.name.clone(),
            key: if before == 0 { colour.into() } else { format!("{colour}-{}", before + 1) },
            affiliation,
            dialect,
            scenario: c2::Scenario {
                force: (before * COLOURS.len() + kind + 1) as u32,
                ..Default::default()
            },
            order: c2::Order::default(),
            fragments: Vec::new(),
        });
    }
    let forces: Vec<u32> = named.iter().map(|side| side.scenario.force).collect();
    for (side, &index) in named.iter_mut().zip(present) {
        let enemies = present.iter().zip(&forces).filter(|&(&other, _)| sides.fight(index, other));
        side.scenario.enemies = enemies.map(|(_, &force)| force).collect();
    }
    Ok(named)
}
