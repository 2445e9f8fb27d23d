//! The types of vehicle.

use sandtable_fom::rpr::EntityType;
use sandtable_input::toml_file::{Spanned, not_negative, positive};
use sandtable_terrain::Mobility;
use serde::Deserialize;

use crate::{Weapon, entity_type};

/// The bits of an entity type's kind, domain and category.
const CATEGORY_BITS: u64 = 0xffff_0000_ff00_0000;
/// The entity kind of people.
const LIFE_FORM: u8 = 3;

/// A type of vehicle, or a squad on foot.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleType {
    pub(crate) name: Spanned<String>,
    /// What the federation knows it by.
    #[serde(deserialize_with = "entity_type")]
    pub entity_type: EntityType,
    /// How well it is protected.
    pub armour: Armour,
    /// Where it looks from, and what others must see of it.
    #[serde(deserialize_with = "positive")]
    pub height_m: f64,
    /// How far its crew can see.
    #[serde(deserialize_with = "positive")]
    pub sight_m: f64,
    speed_kmh: Speeds,
    #[serde(deserialize_with = "positive")]
    max_slope: f64,
    /// What it needs to move, if anything.
    pub fuel: Option<Fuel>,
    /// What it fights with.
    #[serde(rename = "weapon", default)]
    pub weapons: Vec<Weapon>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Speeds {
    #[serde(deserialize_with = "positive")]
    road: f64,
    #[serde(deserialize_with = "positive")]
    open: f64,
    #[serde(deserialize_with = "not_negative")]
    forest: f64,
    #[serde(deserialize_with = "not_negative")]
    swamp: f64,
    #[serde(deserialize_with = "not_negative")]
    buildings: f64,
}

/// A vehicle's fuel.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fuel {
    /// A full tank.
    #[serde(deserialize_with = "not_negative")]
    pub litres: f64,
    /// The use on a level road.
    #[serde(deserialize_with = "positive")]
    pub per_100_km: f64,
}

/// How well a vehicle is protected.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Armour {
    /// As a truck.
    None,
    /// As a carrier.
    Light,
    /// As a tank.
    Heavy,
}

impl VehicleType {
    /// What people call it.
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    /// Whether it is a squad on foot.
    pub fn is_on_foot(&self) -> bool {
        self.entity_type.0.to_be_bytes()[0] == LIFE_FORM
    }

    /// The range of its longest weapon, or zero if it has none.
    pub fn reach_m(&self) -> f64 {
        self.weapons.iter().map(|weapon| weapon.range_m).fold(0.0, f64::max)
    }

    /// What ground it can take, and how fast.
    pub fn mobility(&self) -> Mobility {
        let Speeds { road, open, forest, swamp, buildings } = self.speed_kmh;
        let [road, open, forest, swamp, buildings] =
            [road, open, forest, swamp, buildings].map(|speed_kmh| speed_kmh / 3.6);
        Mobility { road, open, forest, swamp, buildings, max_slope: self.max_slope }
    }

    /// The fuel for one metre of ground that allows it this speed, in metres per second.
    pub fn litres_per_metre(&self, ground_speed: f64) -> f64 {
        let effort = self.mobility().road / ground_speed;
        self.fuel.map_or(0.0, |fuel| fuel.per_100_km / 100_000.0 * effort)
    }
}

/// What a crew can tell of a type that it has recognised but not identified.
pub fn category_of(entity_type: EntityType) -> EntityType {
    EntityType(entity_type.0 & CATEGORY_BITS)
}

/// A word for a type's category, by the enumerations of SISO-REF-010.
pub fn category_name(entity_type: EntityType) -> &'static str {
    match entity_type.0.to_be_bytes() {
        [0, ..] => "Unidentified",
        [LIFE_FORM, ..] => "Troops",
        [1, 1, _, _, 1, ..] => "Tank",
        [1, 1, _, _, 2 | 3, ..] => "Armoured vehicle",
        [1, 1, _, _, 6 | 7, ..] => "Utility vehicle",
        _ => "Vehicle",
    }
}
