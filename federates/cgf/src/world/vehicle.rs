//! One vehicle, or one squad on foot.

use std::rc::Rc;

use sandtable_battlespace::{Altimeter, Motion, Reckoning};
use sandtable_equipment::VehicleType;
use sandtable_proto::LogicalTime;

use super::Moment;
use super::dice::{Dice, Lots};
use super::mirror::Key;

/// What each frame needs of it fills three lines of the processor's cache.
#[repr(align(64))]
pub(crate) struct Vehicle {
    pub(super) platoon: usize,
    /// An index into the equipment table.
    pub(super) kind: usize,
    pub(super) motion: Motion,
    pub(super) altimeter: Altimeter,
    pub(super) moved: Moment,
    pub(super) condition: Condition,
    /// In litres. One that needs none has no end of it.
    pub(super) fuel: f64,
    pub(super) ready_at: LogicalTime,
    pub(super) sight_lots: Lots,
    /// What the federation was last told.
    pub(super) reckoning: Reckoning,
    pub(super) shown: Option<Condition>,
    pub(super) kit: Box<Kit>,
}

const _: () = assert!(size_of::<Vehicle>() <= 3 * 64);

/// What a vehicle needs only when it fires, is hit or is shown.
pub(super) struct Kit {
    pub name: Rc<str>,
    /// That of its image, once it has been shown.
    pub key: Option<Key>,
    /// The rounds left for each of its weapons.
    pub ammunition: Vec<u32>,
    pub fire_dice: Dice,
    pub damage_dice: Dice,
}

fn chances(seed: u64, name: &str) -> (Lots, Dice, Dice) {
    (Lots::new(seed, name, "sight"), Dice::new(seed, name, "fire"), Dice::new(seed, name, "damage"))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Condition {
    pub is_destroyed: bool,
    pub is_immobilised: bool,
    pub is_disarmed: bool,
    pub is_concealed: bool,
}

impl Condition {
    pub fn is_damaged(self) -> bool {
        !self.is_destroyed && (self.is_immobilised || self.is_disarmed)
    }
}

impl Vehicle {
    pub(super) fn new(
        name: Rc<str>,
        platoon: usize,
        (kind, figures): (usize, &VehicleType),
        motion: Motion,
        seed: u64,
    ) -> Self {
        let (sight_lots, fire_dice, damage_dice) = chances(seed, &name);
        let ammunition = figures.weapons.iter().map(|weapon| weapon.ammunition).collect();
        Self {
            kit: Box::new(Kit { name, key: None, ammunition, fire_dice, damage_dice }),
            sight_lots,
            platoon,
            kind,
            motion,
            altimeter: Altimeter::default(),
            moved: Moment::default(),
            condition: Condition::default(),
            fuel: figures.fuel.map_or(f64::INFINITY, |fuel| fuel.litres),
            ready_at: LogicalTime::ZERO,
            reckoning: Reckoning::default(),
            shown: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.kit.name
    }

    /// Has its chances come from a seed, and a name for their streams.
    pub(super) fn reseed(&mut self, seed: u64, name: &str) {
        (self.sight_lots, self.kit.fire_dice, self.kit.damage_dice) = chances(seed, name);
    }

    pub(super) fn can_move(&self) -> bool {
        !self.condition.is_destroyed && !self.condition.is_immobilised && self.fuel > 0.0
    }
}
