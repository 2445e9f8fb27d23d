//! A unit's place, strength and supplies at a time, added up from its platoons.

use sandtable_geo::Vec2;

use crate::history::{History, Platoon, Side};

/// A unit counts as under fire for so many seconds after it has reported that.
const UNDER_FIRE_S: f64 = 35.0;
/// What a destroyed platoon weighs beside one vehicle, so that it counts only when nothing else is left.
const WRECK_WEIGHT: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub left: usize,
    pub all: usize,
    pub is_under_fire: bool,
    weighted_place: Vec2,
    weight: f64,
    /// What is left and what there is room for: in litres, and in vehicle loads.
    fuel: Vec2,
    ammunition: Vec2,
}

impl Tally {
    /// One for each of a side's units.
    pub fn of_all(history: &History, side: &Side, time: f64) -> Vec<Self> {
        let own =
            |platoon: Option<usize>| platoon.map(|it| Self::of(history, &side.platoons[it], time));
        let mut tallies =
            Vec::from_iter(side.units.iter().map(|unit| own(unit.platoon).unwrap_or_default()));
        for (index, unit) in side.units.iter().enumerate().rev() {
            if let (Some(superior), below) = (unit.superior, tallies[index]) {
                tallies[superior].add(&below);
            }
        }
        tallies
    }

    fn of(history: &History, platoon: &Platoon, time: f64) -> Self {
        let living = || platoon.vehicles.iter().filter(|vehicle| vehicle.is_left(time));
        let types = || living().filter_map(|vehicle| history.figures(vehicle.entity_type));
        let (left, supplies) = (living().count(), platoon.supplies.at(time));
        let tanks: f64 = types().filter_map(|figures| figures.fuel).map(|fuel| fuel.litres).sum();
        let load = |name: &str| -> f64 {
            let weapons = types().flat_map(|figures| &figures.weapons);
            weapons
                .filter(|weapon| weapon.name == name)
                .map(|weapon| f64::from(weapon.ammunition))
                .sum()
        };
        // The weapon that is lowest on rounds is the one that matters.
        let stocks = supplies.into_iter().flat_map(|it| &it.ammunition);
        let share = stocks.map(|it| it.rounds_left as f64 / load(&it.weapon)).fold(1.0, f64::min);
        let armed = types().filter(|figures| !figures.weapons.is_empty()).count() as f64;
        let weight = (left as f64).max(WRECK_WEIGHT);
        Self {
            left,
            all: platoon.vehicles.len(),
            is_under_fire: left > 0 && !platoon.fired_upon.recent(time, UNDER_FIRE_S).is_empty(),
            weighted_place: platoon.path.reckon(time).unwrap_or_default().0 * weight,
            weight,
            fuel: Vec2::new(supplies.map_or(tanks, |it| it.fuel_left_litres.min(tanks)), tanks),
            ammunition: Vec2::new(share, 1.0) * armed,
        }
    }

    fn add(&mut self, other: &Self) {
        (self.left, self.all) = (self.left + other.left, self.all + other.all);
        self.is_under_fire |= other.is_under_fire;
        (self.weighted_place, self.weight) =
            (self.weighted_place + other.weighted_place, self.weight + other.weight);
        (self.fuel, self.ammunition) = (self.fuel + other.fuel, self.ammunition + other.ammunition);
    }

    pub fn place(&self) -> Option<Vec2> {
        (self.weight > 0.0).then(|| self.weighted_place * self.weight.recip())
    }

    /// Of fuel and of ammunition, where it has any use for them.
    pub fn percentages(&self) -> [Option<u8>; 2] {
        [self.fuel, self.ammunition]
            .map(|it| (it.y > 0.0).then(|| (100.0 * it.x / it.y).round() as u8))
    }
}
