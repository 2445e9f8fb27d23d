//! The order of battle, and each unit's strength.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sandtable_events::{Error, Value};
use sandtable_proto::c2;

use crate::Battle;

#[derive(Default)]
pub(crate) struct Units {
    pub all: Vec<Unit>,
    by_id: FxHashMap<Arc<str>, usize>,
    /// The name of each force.
    sides: BTreeMap<u32, Arc<str>>,
}

pub(crate) struct Unit {
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub force: u32,
    pub side: Value,
    pub superior: Option<usize>,
    /// Its own and its subordinates', as they were set up and as they are.
    strength: u32,
    vehicles: u32,
}

impl Units {
    pub fn enrol(&mut self, scenario: &c2::Scenario) {
        let name = Some(scenario.name.clone()).filter(|name| !name.is_empty());
        self.sides
            .entry(scenario.force)
            .or_insert_with(|| name.unwrap_or(format!("force {}", scenario.force)).into());
        for unit in &scenario.units {
            self.add(scenario.force, [&unit.id, &unit.name, &unit.superior]);
        }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// A unit, and those above it.
    pub fn chain(&self, unit: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(unit), |&unit| self.all[unit].superior)
    }

    /// Unless it is there already.
    fn add(&mut self, force: u32, [id, name, superior]: [&str; 3]) -> usize {
        self.find(id).unwrap_or_else(|| {
            let (side, superior) = (self.sides.get(&force).cloned().into(), self.find(superior));
            self.by_id.insert(id.into(), self.all.len());
            self.all.push(Unit {
                id: id.into(),
                name: name.into(),
                force,
                side,
                superior,
                strength: 0,
                vehicles: 0,
            });
            self.all.len() - 1
        })
    }
}

impl Battle {
    /// A side that is reinforced lists all its units again.
    pub fn take_roll(&mut self, force: u32, roll: c2::OrderOfBattle) -> Result<(), Error> {
        for entry in roll.units {
            let index = self.units.add(force, [&entry.id, &entry.name, &entry.superior]);
            let (unit, is_platoon) = (&self.units.all[index], !entry.aggregate.is_empty());
            let mut update = self.observer.update("unit", &unit.id)?;
            update
                .set("name", unit.name.clone())?
                .set("force", force)?
                .set("side", unit.side.clone())?;
            update.set("is_platoon", is_platoon)?;
            if is_platoon && self.platoons.assign(&entry.aggregate, index, entry.vehicles) {
                self.change_strength(index, |unit| {
                    (unit.strength, unit.vehicles) =
                        (unit.strength + entry.vehicles, unit.vehicles + entry.vehicles)
                })?;
            }
        }
        Ok(())
    }

    pub fn count_losses(&mut self, unit: usize, vehicles: u32) -> Result<(), Error> {
        self.change_strength(unit, |unit| unit.vehicles = unit.vehicles.saturating_sub(vehicles))
    }

    fn change_strength(&mut self, unit: usize, change: impl Fn(&mut Unit)) -> Result<(), Error> {
        for index in Vec::from_iter(self.units.chain(unit)) {
            let unit = &mut self.units.all[index];
            change(unit);
            let (mut update, share) = (
                self.observer.update("unit", &unit.id)?,
                f64::from(unit.vehicles) / f64::from(unit.strength),
            );
            update
                .set("vehicles", unit.vehicles)?
                .set("strength", unit.strength)?
                .set("share", share)?;
        }
        Ok(())
    }
}
