//! A platoon: one point on the ground, with a strength for each type of vehicle.

use std::collections::BTreeMap;

use sandtable_battlespace::Motion;
use sandtable_equipment::{Equipment, VehicleType};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::{self, RulesOfEngagement};
use sandtable_terrain::Mobility;

use super::is_within;
use super::spot_reports::Contact;
use super::task::{Activity, Task};

#[derive(Default)]
pub(super) struct Platoon {
    pub name: String,
    pub marking: String,
    pub force: u32,
    pub motion: Motion,
    pub elements: Vec<Element>,
    pub task: Option<Task>,
    pub rules: RulesOfEngagement,
    pub seeks_concealment: bool,
    /// The ends of the last frames in which it did each.
    pub moved: Option<LogicalTime>,
    pub fired: Option<LogicalTime>,
    pub fired_upon: Option<LogicalTime>,
    pub reported_fire: Option<LogicalTime>,
    /// The sightings to be expected so far of each enemy platoon that is in view but not yet found.
    pub glimpses: BTreeMap<usize, f64>,
    /// The enemy platoons that it has found, and still sees.
    pub contacts: BTreeMap<usize, Contact>,
    /// For the spot report of this frame.
    pub news: Vec<bml::Contact>,
    /// Its vehicles share their fuel, so all their tanks are emptied by this same share.
    pub fuel_share_used: f64,
    pub fuel_used_litres: f64,
    pub has_unreported_use: bool,
}

/// A platoon's vehicles of one type.
pub(super) struct Element {
    /// An index into the equipment table.
    pub kind: usize,
    /// Of all that it began with. The last are the first to be lost.
    names: Vec<String>,
    /// Zero, or at least a half.
    pub strength: f64,
    /// For each of the type's weapons.
    pub magazines: Vec<Magazine>,
}

pub(super) struct Magazine {
    pub rounds_per_vehicle: f64,
    /// By the whole element.
    pub rounds_used: f64,
}

impl Element {
    fn new(kind: usize, vehicle: &VehicleType) -> Self {
        let magazines = vehicle.weapons.iter().map(|weapon| Magazine {
            rounds_per_vehicle: weapon.ammunition.into(),
            rounds_used: 0.0,
        });
        Self { kind, names: Vec::new(), strength: 0.0, magazines: magazines.collect() }
    }

    /// The whole vehicles that its strength stands for.
    pub fn vehicles(&self) -> usize {
        (self.strength + 0.5) as usize
    }

    pub fn survivors(&self) -> impl Iterator<Item = &str> {
        self.names[..self.vehicles()].iter().map(String::as_str)
    }

    /// A remnant that stands for no vehicle goes too. It would otherwise fire unseen, and draw so
    /// little fire that it never died.
    pub fn lose(&mut self, strength: f64) {
        self.strength -= strength;
        if self.vehicles() == 0 {
            self.strength = 0.0;
        }
    }
}

impl Platoon {
    pub fn add_vehicle(&mut self, name: String, kind: usize, equipment: &Equipment) {
        let known = self.elements.iter().position(|element| element.kind == kind);
        let index = known.unwrap_or_else(|| {
            self.elements.push(Element::new(kind, &equipment.vehicles[kind]));
            self.elements.len() - 1
        });
        self.elements[index].names.push(name);
        self.elements[index].strength += 1.0;
    }

    pub fn living(&self) -> impl Iterator<Item = &Element> + Clone {
        self.elements.iter().filter(|element| element.strength > 0.0)
    }

    pub fn is_destroyed(&self) -> bool {
        self.living().next().is_none()
    }

    /// Each type that it has left, and the number of whole vehicles.
    pub fn types<'a>(
        &'a self,
        equipment: &'a Equipment,
    ) -> impl Iterator<Item = (&'a VehicleType, f64)> {
        self.living().map(|element| (&equipment.vehicles[element.kind], element.vehicles() as f64))
    }

    /// What all its vehicles can do, if it has any.
    pub fn mobility(&self, equipment: &Equipment) -> Option<Mobility> {
        self.types(equipment).map(|(vehicle, _)| vehicle.mobility()).reduce(Mobility::with)
    }

    /// The litres that its remaining vehicles can hold.
    pub fn fuel_capacity(&self, equipment: &Equipment) -> f64 {
        let litres = |(vehicle, count): (&VehicleType, f64)| Some(vehicle.fuel?.litres * count);
        self.types(equipment).filter_map(litres).sum()
    }

    pub fn fuel_left_litres(&self, equipment: &Equipment) -> f64 {
        (1.0 - self.fuel_share_used) * self.fuel_capacity(equipment)
    }

    pub fn is_concealed(&self, equipment: &Equipment, now: LogicalTime) -> bool {
        self.seeks_concealment && !is_within(equipment.fire.time_to_conceal, self.moved, now)
    }

    pub fn waits_until(&self) -> Option<LogicalTime> {
        match self.task.as_ref()?.activity {
            Activity::Wait { until } => Some(until),
            Activity::Drive(_) => None,
        }
    }
}
