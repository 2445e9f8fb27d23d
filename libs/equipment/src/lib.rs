//! The table of vehicles and weapons that the MAS and the CGF share. [`BUILT_IN`] explains each
//! figure.

use std::time::Duration;

use sandtable_fom::rpr::EntityType;
use sandtable_input::toml_file::{self, Spanned, duration, error_at, fraction, positive};
use sandtable_input::{Diagnostic, Source};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

/// The table that is used unless an exercise has its own.
pub const BUILT_IN: &str = include_str!("../equipment.toml");
/// What the table is called among an exercise's files.
pub const FILE: &str = "equipment.toml";

const FORMAT_VERSION: u32 = 1;

/// The whole table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equipment {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// How crews spot.
    pub sight: Sight,
    /// What spoils a shot.
    pub fire: Fire,
    /// The types of vehicle.
    #[serde(rename = "vehicle")]
    pub vehicles: Vec<VehicleType>,
}

/// How crews spot.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    /// For one crew and one scan, against an exposed vehicle at no range.
    #[serde(deserialize_with = "fraction")]
    pub chance_per_scan: f64,
    /// What is left of that against a hidden one.
    #[serde(deserialize_with = "fraction")]
    pub hidden_target: f64,
}

/// What spoils a shot.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fire {
    /// What is left of the chance to hit when the shooter moves.
    #[serde(deserialize_with = "fraction")]
    pub moving_shooter: f64,
    /// What is left of it when the target is in cover.
    #[serde(deserialize_with = "fraction")]
    pub target_in_cover: f64,
    /// How long a vehicle must stand still to be in cover.
    #[serde(deserialize_with = "duration")]
    pub time_to_take_cover: Duration,
}

/// A type of vehicle.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleType {
    name: Spanned<String>,
    /// What the federation knows it by.
    #[serde(deserialize_with = "entity_type")]
    pub entity_type: EntityType,
    /// How well it is protected.
    pub armour: Armour,
    /// Its top speed across country.
    #[serde(deserialize_with = "positive")]
    pub speed_kmh: f64,
    /// How far its crew can see.
    #[serde(deserialize_with = "positive")]
    pub sight_m: f64,
    /// What it fights with.
    #[serde(rename = "weapon", default)]
    pub weapons: Vec<Weapon>,
}

impl VehicleType {
    /// What people call it.
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }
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

/// A direct-fire weapon.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    /// What people call it.
    pub name: String,
    /// What it fires.
    #[serde(deserialize_with = "entity_type")]
    pub munition: EntityType,
    /// The rounds in one shot or burst.
    pub rounds: u16,
    /// The time until the crew can fire again.
    #[serde(deserialize_with = "duration")]
    pub reload: Duration,
    #[serde(deserialize_with = "positive")]
    range_m: f64,
    hit_chance: HitChance,
    kill_chance: KillChance,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct HitChance {
    #[serde(deserialize_with = "fraction")]
    near: f64,
    #[serde(deserialize_with = "fraction")]
    far: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct KillChance {
    #[serde(deserialize_with = "fraction")]
    none: f64,
    #[serde(deserialize_with = "fraction")]
    light: f64,
    #[serde(deserialize_with = "fraction")]
    heavy: f64,
}

impl Weapon {
    /// The chance that a shot from a halt hits a vehicle in the open.
    pub fn hit_chance(&self, range_m: f64) -> f64 {
        let HitChance { near, far } = self.hit_chance;
        if range_m > self.range_m { 0.0 } else { near + (far - near) * range_m / self.range_m }
    }

    /// The chance that a hit destroys its target.
    pub fn kill_chance(&self, armour: Armour) -> f64 {
        match armour {
            Armour::None => self.kill_chance.none,
            Armour::Light => self.kill_chance.light,
            Armour::Heavy => self.kill_chance.heavy,
        }
    }
}

fn entity_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<EntityType, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}

impl Equipment {
    /// Reads and checks a table.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let table: Self = toml_file::parse(source, FORMAT_VERSION)?;
        for (index, vehicle) in table.vehicles.iter().enumerate() {
            let first = [table.named(vehicle.name()), table.of_type(vehicle.entity_type)];
            if let Some(twin) = first.into_iter().flatten().find(|&first| first != index) {
                let twin = table.vehicles[twin].name();
                let message =
                    format!("this vehicle has the name or the entity type of {twin:?} above");
                return Err(error_at(source, &vehicle.name, message));
            }
        }
        Ok(table)
    }

    /// The index of the vehicle with a name. Case, spaces and hyphens do not count.
    pub fn named(&self, name: &str) -> Option<usize> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
        }
        self.vehicles.iter().position(|vehicle| letters(vehicle.name()).eq(letters(name)))
    }

    /// Like [`Equipment::named`], for a name that stands in another table.
    pub fn lookup(&self, source: &Source, name: &Spanned<String>) -> Result<usize, Diagnostic> {
        self.named(name.get_ref()).ok_or_else(|| {
            error_at(source, name, format!("the equipment table has no {:?}", name.get_ref()))
                .suggest(name.get_ref(), self.vehicles.iter().map(VehicleType::name))
        })
    }

    /// The index of the vehicle with an entity type.
    pub fn of_type(&self, entity_type: EntityType) -> Option<usize> {
        self.vehicles.iter().position(|vehicle| vehicle.entity_type == entity_type)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_to_hit_falls_with_range_and_ends_at_it() {
        let table = Equipment::parse(&Source::new(FILE, BUILT_IN)).unwrap();
        let gun = &table.vehicles[table.named("t72").unwrap()].weapons[0];
        let chances =
            [0.0, 1100.0, 2200.0, 2201.0].map(|range| (gun.hit_chance(range) * 100.0).round());
        assert_eq!(chances, [80.0, 46.0, 12.0, 0.0]);
    }

    #[test]
    fn two_vehicles_cannot_share_a_name() {
        let error =
            Equipment::parse(&Source::new(FILE, BUILT_IN.replace("MT-LB", "btr 80"))).unwrap_err();
        assert_eq!(
            error.message,
            "this vehicle has the name or the entity type of \"BTR-80\" above"
        );
    }
}
