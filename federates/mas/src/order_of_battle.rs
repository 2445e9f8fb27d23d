//! Fills a scenario's units out, so that every vehicle is in a platoon and no platoon has subordinates.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_fom::rpr::ForceIdentifier;
use sandtable_geo::{Plane, Vec2};
use sandtable_input::list_briefly;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::{self, Echelon};
use sandtable_terrain::Mobility;

use crate::spreading;
use crate::tables::Tables;

/// The most vehicles that an exercise may have.
const MAX_VEHICLES: usize = 50_000;
/// Equipment that a scenario lists is shared out among platoons of at most this many.
const MAX_PLATOON: usize = 6;

pub(crate) struct Unit {
    pub id: String,
    pub name: String,
    /// An index, which is always lower than this unit's own.
    pub superior: Option<usize>,
    pub position: Vec2,
    pub facing: Vec2,
    /// Indices into the equipment table.
    pub vehicles: Vec<usize>,
    pub nature: Nature,
}

/// What a unit passes on to the subunits that it is filled out with.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nature {
    /// Artillery and support units do not.
    pub may_assault: bool,
    /// They outrank those of any task.
    pub rules: Option<RulesOfEngagement>,
    strength: Option<f64>,
}

pub(crate) struct OrderOfBattle {
    /// Touches the Earth at one of the side's own units, so that no enemy has a say in its rounding.
    pub plane: Plane,
    pub units: Vec<Unit>,
    pub warnings: Vec<String>,
}

/// A side's forces, once they are filled out.
pub struct Muster {
    /// By the id of each unit, its vehicles with those of its subordinates.
    pub vehicles: BTreeMap<String, usize>,
    /// The same, of what ground all those can take. A unit with no vehicles has no entry.
    pub mobility: BTreeMap<String, Mobility>,
    /// What had to be assumed.
    pub warnings: Vec<String>,
}

/// That of each of some scenarios, or an error if they come to too many vehicles.
pub fn muster<'a>(
    scenarios: impl IntoIterator<Item = &'a c2::Scenario>,
    tables: &Tables,
) -> Result<Vec<Muster>, String> {
    let mut all = 0;
    let count = |scenario| {
        let OrderOfBattle { units, warnings, .. } = OrderOfBattle::new(scenario, tables)?;
        let mut counts = Vec::from_iter(units.iter().map(|unit| unit.vehicles.len()));
        all = within_limit(all + counts.iter().sum::<usize>())?;
        let of_kind = |&kind: &usize| tables.equipment.vehicles[kind].mobility();
        let own = |unit: &Unit| unit.vehicles.iter().map(of_kind).reduce(Mobility::with);
        let mut mobility = Vec::from_iter(units.iter().map(own));
        for (index, unit) in units.iter().enumerate().rev() {
            if let Some(superior) = unit.superior {
                counts[superior] += counts[index];
                let both = [mobility[superior], mobility[index]];
                mobility[superior] = both.into_iter().flatten().reduce(Mobility::with);
            }
        }
        Ok(Muster {
            mobility: units
                .iter()
                .zip(mobility)
                .filter_map(|(unit, it)| Some((unit.id.clone(), it?)))
                .collect(),
            vehicles: units.into_iter().map(|unit| unit.id).zip(counts).collect(),
            warnings,
        })
    };
    scenarios.into_iter().map(count).collect()
}

fn within_limit(vehicles: usize) -> Result<usize, String> {
    match vehicles {
        ..=MAX_VEHICLES => Ok(vehicles),
        _ => Err(format!("the scenario comes to more than {MAX_VEHICLES} vehicles")),
    }
}

impl OrderOfBattle {
    pub fn new(scenario: &c2::Scenario, tables: &Tables) -> Result<Self, String> {
        let first = scenario.units.iter().find(|unit| unit.ground).or(scenario.units.first());
        let plane = Plane::at(first.and_then(|unit| unit.location).unwrap_or_default());
        let mut builder = Builder {
            tables,
            hostile: ForceIdentifier(scenario.force as u8).affiliation()
                == ForceIdentifier::OPPOSING,
            taken: scenario.units.iter().map(|unit| unit.id.clone()).collect(),
            units: Vec::new(),
            vehicles: 0,
            stand_ins: BTreeSet::new(),
        };
        let on_ground = scenario.units.iter().filter(|unit| unit.ground);
        let commanders: BTreeSet<&str> = on_ground.map(|unit| unit.superior.as_str()).collect();
        let mut indices = BTreeMap::new();
        for unit in &scenario.units {
            let (index, superior) =
                (builder.units.len(), indices.get(unit.superior.as_str()).copied());
            let above =
                superior.map(|superior: usize| builder.units[superior].nature).unwrap_or_default();
            builder.units.push(Unit {
                nature: Nature {
                    may_assault: tables.doctrine.may_assault(&unit.function),
                    rules: Some(unit.rules())
                        .filter(|&rules| rules != RulesOfEngagement::Unspecified)
                        .or(above.rules),
                    strength: unit.strength.or(above.strength),
                },
                id: unit.id.clone(),
                name: unit.name.clone(),
                superior,
                position: plane
                    .project(unit.location.ok_or_else(|| format!("{} is nowhere", unit.name))?),
                facing: Vec2::from_heading_degrees(unit.heading_degrees.unwrap_or(0.0)),
                vehicles: Vec::new(),
            });
            indices.insert(unit.id.as_str(), index);
            match (unit.ground, commanders.contains(unit.id.as_str())) {
                (true, commands) if !unit.equipment.is_empty() => {
                    builder.equip(index, unit, commands)?
                }
                (true, false) => builder.fill(index, &unit.function, unit.echelon())?,
                _ => {}
            }
        }
        builder.apply_strengths()?;
        let (mut units, stand_ins) = (builder.units, Vec::from_iter(builder.stand_ins));
        pass_up_who_may_assault(&mut units);
        let listed = Vec::from_iter(indices.into_values());
        let spread = spreading::spread(&mut units, listed, tables.doctrine.movement.lane_m);
        let warnings = [
            ("equipment that is not in the table has stand-ins", stand_ins),
            ("units that share a point are spread out", spread),
        ];
        let warnings = warnings.into_iter().filter(|(_, names)| !names.is_empty());
        let warnings =
            warnings.map(|(what, names)| format!("{what}: {}", list_briefly(&names))).collect();
        Ok(Self { plane, units, warnings })
    }
}

/// A commander's own symbol does not count: it may assault if any of its platoons may.
fn pass_up_who_may_assault(units: &mut [Unit]) {
    units.iter_mut().for_each(|unit| unit.nature.may_assault &= !unit.vehicles.is_empty());
    for index in (0..units.len()).rev() {
        if let Some(superior) = units[index].superior {
            units[superior].nature.may_assault |= units[index].nature.may_assault;
        }
    }
}

struct Builder<'a> {
    tables: &'a Tables,
    hostile: bool,
    /// The ids in use.
    taken: BTreeSet<String>,
    units: Vec<Unit>,
    vehicles: usize,
    stand_ins: BTreeSet<String>,
}

impl Builder<'_> {
    /// What one platoon is rounded by is carried to the next, so that a larger unit comes out right.
    fn apply_strengths(&mut self) -> Result<(), String> {
        let mut carried = 0.0;
        for unit in self.units.iter_mut().filter(|unit| !unit.vehicles.is_empty()) {
            let Some(strength) = unit.nature.strength else { continue };
            let wanted = unit.vehicles.len() as f64 * strength + carried;
            let count = if strength > 0.0 { wanted.round().max(0.0) } else { 0.0 };
            carried = wanted - count;
            self.vehicles =
                within_limit((self.vehicles - unit.vehicles.len()).saturating_add(count as usize))?;
            unit.vehicles = unit.vehicles.iter().copied().cycle().take(count as usize).collect();
        }
        Ok(())
    }

    /// Makes a unit up from the organisation table.
    fn fill(&mut self, index: usize, function: &str, echelon: Echelon) -> Result<(), String> {
        let organisation = &self.tables.organisation;
        let Some((below, count)) = organisation.subunits(echelon) else {
            let vehicles = organisation.vehicles(&[function], self.hostile, echelon);
            self.vehicles = within_limit(self.vehicles + vehicles.len())?;
            self.units[index].vehicles = vehicles.into();
            return Ok(());
        };
        let chain = std::iter::successors(organisation.subunits(below), |&(next, _)| {
            organisation.subunits(next)
        });
        let platoons_in_each = chain.map(|(_, count)| count as f64).product();
        for number in 0..count {
            let subunit = self.add_subunit(index, (number, count), platoons_in_each);
            self.fill(subunit, function, below)?;
        }
        Ok(())
    }

    /// Gives a unit the equipment that the scenario lists.
    fn equip(&mut self, index: usize, unit: &c2::Unit, commands: bool) -> Result<(), String> {
        let Tables { equipment, organisation, .. } = self.tables;
        let mut vehicles = Vec::new();
        for item in &unit.equipment {
            let kind = equipment.named(&item.type_name).unwrap_or_else(|| {
                let kind = organisation.vehicles(
                    &[&item.function, &unit.function],
                    self.hostile,
                    Echelon::Platoon,
                )[0];
                let wanted = if item.type_name.is_empty() { "no type" } else { &item.type_name };
                self.stand_ins.insert(format!("{} for {wanted}", equipment.vehicles[kind].name()));
                kind
            });
            self.vehicles = within_limit(self.vehicles + item.quantity as usize)?;
            vehicles.extend(std::iter::repeat_n(kind, item.quantity as usize));
        }
        let count = vehicles.len().div_ceil(MAX_PLATOON);
        if count <= 1 && !commands {
            self.units[index].vehicles = vehicles;
            return Ok(());
        }
        for number in 0..count {
            let subunit = self.add_subunit(index, (number, count), 1.0);
            let share = vehicles.len() * number / count..vehicles.len() * (number + 1) / count;
            self.units[subunit].vehicles = vehicles[share].into();
        }
        Ok(())
    }

    /// Adds one of several subunits, which stand abreast with a lane for each of their platoons.
    fn add_subunit(
        &mut self,
        parent: usize,
        (number, count): (usize, usize),
        platoons: f64,
    ) -> usize {
        let Unit { id, name, position, facing, nature, .. } = &self.units[parent];
        let mut id = format!("{id}.{}", number + 1);
        while !self.taken.insert(id.clone()) {
            id.push('_');
        }
        let aside = (number as f64 - (count - 1) as f64 / 2.0)
            * platoons
            * self.tables.doctrine.movement.lane_m;
        self.units.push(Unit {
            id,
            name: format!("{}/{name}", number + 1),
            superior: Some(parent),
            position: *position + facing.right() * aside,
            facing: *facing,
            nature: *nature,
            vehicles: Vec::new(),
        });
        self.units.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit(id: &str, function: &str, echelon: Echelon) -> c2::Unit {
        let (id, function, location) = (id.to_owned(), function.into(), Some(Default::default()));
        c2::Unit {
            name: id.clone(),
            id,
            function,
            echelon: echelon.into(),
            ground: true,
            location,
            ..Default::default()
        }
    }

    fn build(force: u32, units: Vec<c2::Unit>) -> Result<OrderOfBattle, String> {
        OrderOfBattle::new(
            &c2::Scenario { force, units, ..Default::default() },
            &Tables::built_in(),
        )
    }

    /// Each platoon's id, distance east and vehicles.
    fn platoons(order_of_battle: &OrderOfBattle) -> Vec<String> {
        let equipment = Tables::built_in().equipment;
        let describe = |unit: &Unit| {
            let first = equipment.vehicles[*unit.vehicles.first()?].name();
            Some(format!("{} at {:.0}: {} {first}", unit.id, unit.position.x, unit.vehicles.len()))
        };
        order_of_battle.units.iter().filter_map(describe).collect()
    }

    #[test]
    fn a_bare_company_gets_platoons_abreast_by_its_symbol_and_side() {
        let company = || vec![unit("A", "UCIZ", Echelon::Company)];
        let friendly = ["A.1 at -250: 4 CV90", "A.2 at 0: 4 CV90", "A.3 at 250: 4 CV90"];
        assert_eq!(platoons(&build(1, company()).unwrap()), friendly);
        assert_eq!(platoons(&build(5, company()).unwrap())[1], "A.2 at 0: 3 BTR-80");
    }

    #[test]
    fn a_unit_with_subordinates_is_not_filled_and_a_section_is_part_of_a_platoon() {
        let section = c2::Unit { superior: "A".into(), ..unit("S", "UCA", Echelon::Section) };
        let built = build(1, vec![unit("A", "UCA", Echelon::Battalion), section]).unwrap();
        assert_eq!(platoons(&built), ["S at 0: 2 Leopard 2"]);
    }

    #[test]
    fn listed_equipment_is_shared_out_and_an_unknown_type_gets_a_stand_in() {
        let tanks =
            c2::Equipment { type_name: "M1A1".into(), function: "EVAT".into(), quantity: 7 };
        let company = c2::Unit { equipment: vec![tanks], ..unit("A", "UCI", Echelon::Company) };
        let built = build(1, vec![company, unit("A.1", "", Echelon::Team)]).unwrap();
        assert_eq!(
            platoons(&built),
            ["A.1_ at -250: 3 Leopard 2", "A.2 at 0: 4 Leopard 2", "A.1 at 250: 1 Truck"]
        );
        assert!(built.warnings[0].ends_with("stand-ins: \"Leopard 2 for M1A1\""));
    }

    #[test]
    fn too_many_vehicles_are_refused_before_they_are_made() {
        let horde = c2::Equipment { quantity: u32::MAX, ..Default::default() };
        let error =
            build(1, vec![c2::Unit { equipment: vec![horde], ..unit("A", "", Echelon::Platoon) }])
                .err();
        assert_eq!(error.unwrap(), "the scenario comes to more than 50000 vehicles");
    }
}
