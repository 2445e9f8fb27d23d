//! What takes orders: a platoon, or a vehicle on its own.

use std::collections::BTreeMap;

use sandtable_battlespace::Motion;
use sandtable_geo::{Area, Vec2};
use sandtable_proto::bml::{Formation, RulesOfEngagement};
use sandtable_terrain::Mobility;

use super::mirror::Key;
use super::sensing::{self, Contact};
use super::tasks::Task;
use super::vehicle::Vehicle;
use super::{Moment, World};

pub(crate) struct Platoon {
    pub name: String,
    /// A vehicle on its own has none, and is not shown as an aggregate.
    pub marking: Option<String>,
    pub force: u32,
    /// That of the centre of its crews. Those that cannot move count only if none can.
    pub motion: Motion,
    pub formation: Formation,
    pub(super) vehicles: Vec<usize>,
    pub(super) task: Option<Task>,
    pub(super) rules: RulesOfEngagement,
    /// It fires on nothing outside this.
    pub(super) fire_area: Option<Area>,
    pub(super) conceals: bool,
    pub(super) sends_spot_reports: bool,
    /// Which second of the scan period it looks in.
    pub(super) scan_turn: u64,
    /// The enemy vehicles in sight.
    pub(super) contacts: BTreeMap<Key, Contact>,
    pub(super) fired_upon: Moment,
    pub(super) reported_fire: Moment,
    /// Whether its damage or supplies have changed since it was last assessed, and when that was.
    pub(super) has_changed: bool,
    pub(super) assessed: Moment,
}

impl Platoon {
    pub(super) fn new(name: String, marking: Option<String>, force: u32, motion: Motion) -> Self {
        Self {
            scan_turn: sensing::scan_turn(&name),
            name,
            marking,
            force,
            motion,
            formation: Formation::Line,
            vehicles: Vec::new(),
            task: None,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            fire_area: None,
            conceals: false,
            sends_spot_reports: true,
            contacts: BTreeMap::new(),
            fired_upon: Moment::default(),
            reported_fire: Moment::default(),
            has_changed: true,
            assessed: Moment::default(),
        }
    }
}

impl World {
    /// A platoon's vehicles that can move, with their indices.
    pub(super) fn drivers(
        &self,
        platoon: usize,
    ) -> impl Iterator<Item = (usize, &Vehicle)> + Clone {
        self.crews(&self.platoons[platoon]).filter(|(_, vehicle)| vehicle.can_move())
    }

    /// What all of a platoon's drivers can do, if it has any.
    pub(super) fn mobility(&self, platoon: usize) -> Option<Mobility> {
        self.drivers(platoon)
            .map(|(_, driver)| self.type_of(driver).mobility())
            .reduce(Mobility::with)
    }

    /// Brings a platoon's centre and velocity up to date with its crews.
    pub(super) fn locate(&mut self, index: usize) {
        let platoon = &self.platoons[index];
        let can_move = self.drivers(index).next().is_some();
        let crews = self.crews(platoon).filter(|(_, crew)| crew.can_move() == can_move);
        let motions = crews.map(|(_, crew)| crew.motion);
        let position = Vec2::centre(motions.clone().map(|motion| motion.position));
        self.platoons[index].motion = Motion {
            position: position.unwrap_or(platoon.motion.position),
            velocity: Vec2::centre(motions.map(|motion| motion.velocity)).unwrap_or_default(),
            facing: platoon.motion.facing,
        };
    }
}
