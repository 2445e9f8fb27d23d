//! Direct-fire weapons.

use std::num::NonZeroU16;
use std::time::Duration;

use sandtable_fom::rpr::EntityType;
use sandtable_input::toml_file::{duration, fraction, positive};
use serde::Deserialize;

use crate::{Armour, entity_type};

/// A direct-fire weapon.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    /// What people call it.
    pub name: String,
    /// What it fires.
    #[serde(deserialize_with = "entity_type")]
    pub munition: EntityType,
    /// The rounds that a vehicle carries for it.
    pub ammunition: u32,
    /// The rounds in one shot or burst.
    pub rounds: NonZeroU16,
    /// The time until the crew can fire again.
    #[serde(deserialize_with = "duration")]
    pub reload: Duration,
    /// How far it reaches.
    #[serde(deserialize_with = "positive")]
    pub range_m: f64,
    hit_chance: ByRange<Chance>,
    kill_chance: ByRange<ByArmour>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Chance(#[serde(deserialize_with = "fraction")] f64);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ByRange<T> {
    near: T,
    far: T,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ByArmour {
    none: Chance,
    light: Chance,
    heavy: Chance,
}

impl Weapon {
    /// The chance that a shot from a halt hits a vehicle in the open.
    pub fn hit_chance(&self, range_m: f64) -> f64 {
        let ByRange { near, far } = self.hit_chance;
        if range_m > self.range_m { 0.0 } else { self.between(near, far, range_m) }
    }

    /// The chance that a hit destroys its target.
    pub fn kill_chance(&self, armour: Armour, range_m: f64) -> f64 {
        let [near, far] = [&self.kill_chance.near, &self.kill_chance.far].map(|by| match armour {
            Armour::None => by.none,
            Armour::Light => by.light,
            Armour::Heavy => by.heavy,
        });
        self.between(near, far, range_m.min(self.range_m))
    }

    fn between(&self, Chance(near): Chance, Chance(far): Chance, range_m: f64) -> f64 {
        near + (far - near) * range_m / self.range_m
    }
}
