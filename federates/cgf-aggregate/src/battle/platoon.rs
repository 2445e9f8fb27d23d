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
    /// The whole vehicles of them all. Only [`Self::add_vehicle`] and [`Self::lose`] may change this or an element's
    /// strength, since they keep the counts in step.
    pub vehicles: usize,
    pub task: Option<Task>,
    pub rules: RulesOfEngagement,
    pub seeks_concealment: bool,
    /// The ends of the last frames in which it did each.
    pub moved: Option<LogicalTime>,
    pub fired: Option<LogicalTime>,
    pub fired_upon: Option<LogicalTime>,
    pub reported_fire: Option<LogicalTime>,
    /// The sightings to be expected so far of each enemy platoon that is in view but not yet found, in order.
    pub glimpses: Vec<(usize, f64)>,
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
    /// The whole vehicles that its strength stands for.
    pub vehicles: usize,
    pub mobility: Mobility,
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
        let (mobility, magazines) = (vehicle.mobility(), magazines.collect());
        Self { kind, names: Vec::new(), strength: 0.0, vehicles: 0, mobility, magazines }
    }

    /// Its whole vehicles, to reckon with.
    pub fn count(&self) -> f64 {
        f64::from(self.vehicles as u32)
    }

    pub fn survivors(&self) -> impl Iterator<Item = &str> {
        self.names[..self.vehicles].iter().map(String::as_str)
    }
}

impl Platoon {
    pub fn add_vehicle(&mut self, name: String, kind: usize, equipment: &Equipment) {
        let known = self.elements.iter().position(|element| element.kind == kind);
        let index = known.unwrap_or_else(|| {
            self.elements.push(Element::new(kind, &equipment.vehicles[kind]));
            self.elements.len() - 1
        });
        let element = &mut self.elements[index];
        element.names.push(name);
        element.strength += 1.0;
        element.vehicles += 1;
        self.vehicles += 1;
    }

    /// Takes from an element's strength. A remnant that stands for no vehicle goes too. It would otherwise fire unseen,
    /// and draw so little fire that it never died.
    pub fn lose(&mut self, element: usize, strength: f64) {
        let element = &mut self.elements[element];
        let left = (element.strength - strength + 0.5) as usize;
        let lost = std::mem::replace(&mut element.vehicles, left) - left;
        element.strength = if left > 0 { element.strength - strength } else { 0.0 };
        self.vehicles -= lost;
        self.has_unreported_use |= lost > 0;
    }

    pub fn living(&self) -> impl Iterator<Item = &Element> + Clone {
        self.elements.iter().filter(|element| element.strength > 0.0)
    }

    pub fn is_destroyed(&self) -> bool {
        self.vehicles == 0
    }

    /// Each type that it has left, and the number of whole vehicles.
    pub fn types<'a>(
        &'a self,
        equipment: &'a Equipment,
    ) -> impl Iterator<Item = (&'a VehicleType, f64)> {
        self.living().map(|element| (&equipment.vehicles[element.kind], element.count()))
    }

    /// What all its vehicles can do, if it has any.
    pub fn mobility(&self) -> Option<Mobility> {
        self.living().map(|element| element.mobility).reduce(Mobility::with)
    }

    /// The litres that its remaining vehicles can hold.
    pub fn fuel_capacity(&self, equipment: &Equipment) -> f64 {
        let litres = |(vehicle, count): (&VehicleType, f64)| Some(vehicle.fuel?.litres * count);
        self.types(equipment).filter_map(litres).sum()
    }

    /// Given its [capacity](Self::fuel_capacity).
    pub fn fuel_left_litres(&self, capacity: f64) -> f64 {
        (1.0 - self.fuel_share_used) * capacity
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
