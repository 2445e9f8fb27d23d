//! One vehicle, or one squad on foot.

use std::rc::Rc;

use sandtable_battlespace::{Altimeter, Motion, Reckoning};
use sandtable_equipment::VehicleType;
use sandtable_proto::LogicalTime;

use super::Moment;
use super::dice::VehicleDice;

pub(crate) struct Vehicle {
    pub name: Rc<str>,
    pub(super) platoon: usize,
    /// An index into the equipment table.
    pub(super) kind: usize,
    pub(super) motion: Motion,
    pub(super) altimeter: Altimeter,
    pub(super) moved: Moment,
    pub(super) condition: Condition,
    /// In litres. One that needs none has no end of it.
    pub(super) fuel: f64,
    /// The rounds left for each of its weapons.
    pub(super) ammunition: Vec<u32>,
    pub(super) ready_at: LogicalTime,
    pub(super) dice: VehicleDice,
    /// What the federation was last told.
    pub(super) reckoning: Reckoning,
    pub(super) shown: Option<Condition>,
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
        Self {
            dice: VehicleDice::new(seed, &name),
            name,
            platoon,
            kind,
            motion,
            altimeter: Altimeter::default(),
            moved: Moment::default(),
            condition: Condition::default(),
            fuel: figures.fuel.map_or(f64::INFINITY, |fuel| fuel.litres),
            ammunition: figures.weapons.iter().map(|weapon| weapon.ammunition).collect(),
            ready_at: LogicalTime::ZERO,
            reckoning: Reckoning::default(),
            shown: None,
        }
    }

    pub(super) fn can_move(&self) -> bool {
        !self.condition.is_destroyed && !self.condition.is_immobilised && self.fuel > 0.0
    }
}
