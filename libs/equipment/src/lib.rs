//! The table of vehicles and weapons that the MAS and the CGF share. [`BUILT_IN`] explains each
//! figure.

mod vehicle;
mod weapon;

use std::collections::BTreeSet;
use std::time::Duration;

use sandtable_fom::rpr::EntityType;
use sandtable_input::toml_file::{self, Spanned, duration, error_at, fraction};
use sandtable_input::{Diagnostic, Source};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

pub use crate::vehicle::{Armour, Fuel, VehicleType, category_name, category_of};
pub use crate::weapon::Weapon;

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
    /// For one crew and one scan, against a moving or firing vehicle at no range.
    #[serde(deserialize_with = "fraction")]
    pub chance_per_scan: f64,
    /// What is left of that against one that stands still.
    #[serde(deserialize_with = "fraction")]
    pub standing_target: f64,
    /// What is left of it against a concealed one.
    #[serde(deserialize_with = "fraction")]
    pub concealed_target: f64,
    /// The share of its sight within which a crew tells a vehicle's category.
    #[serde(deserialize_with = "fraction")]
    pub recognised_within: f64,
    /// The share within which it tells its type.
    #[serde(deserialize_with = "fraction")]
    pub identified_within: f64,
}

/// What spoils a shot, and what a hit does.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fire {
    /// What is left of the chance to hit when the shooter moves.
    #[serde(deserialize_with = "fraction")]
    pub moving_shooter: f64,
    /// What is left of it when the target is concealed.
    #[serde(deserialize_with = "fraction")]
    pub concealed_target: f64,
    /// How long a vehicle must stand still before it can be concealed.
    #[serde(deserialize_with = "duration")]
    pub time_to_conceal: Duration,
    /// The chance that a hit which does not destroy damages, as a share of the kill chance.
    #[serde(deserialize_with = "fraction")]
    pub damage: f64,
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
            // A target's owner tells the weapon by what it fired.
            let munitions: BTreeSet<_> =
                vehicle.weapons.iter().map(|weapon| weapon.munition).collect();
            if munitions.len() < vehicle.weapons.len() {
                return Err(error_at(
                    source,
                    &vehicle.name,
                    "two of its weapons have the same munition",
                ));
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
    fn the_chance_to_kill_falls_with_range() {
        let table = Equipment::parse(&Source::new(FILE, BUILT_IN)).unwrap();
        let gun = &table.vehicles[table.named("t72").unwrap()].weapons[0];
        let chance = |range| (gun.kill_chance(Armour::Heavy, range) * 100.0).round();
        assert_eq!([0.0, 1100.0, 9000.0].map(chance), [50.0, 40.0, 30.0]);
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
