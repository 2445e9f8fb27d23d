//! The model: platoons of vehicles in a landscape. In each frame the last one's shots land, and then
//! all move, look and fire.
//!
//! Crews see and fire on the [`Mirror`], which holds only what has been shown to the federation, of
//! this world's vehicles as of any other's. So it makes no difference to a fight which CGF owns whom.

mod assessment;
mod contacts;
mod creation;
mod damage;
mod dice;
mod firing;
mod formation;
mod mirror;
mod movement;
mod orders;
mod platoon;
mod sensing;
mod tasks;
#[cfg(test)]
mod tests;
mod track;
mod truth;
mod vehicle;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use sandtable_battlespace::Landscape;
use sandtable_equipment::{Equipment, VehicleType};
use sandtable_processor::prefetch;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;

use self::damage::Impact;
use self::mirror::Mirror;
use self::orders::Force;
use self::platoon::Platoon;
pub(crate) use self::truth::{EntityNews, Identity, Shot, Truth};
use self::vehicle::Vehicle;

/// A pass over the platoons prefetches what it needs of so many, which fits in the processor's nearest caches.
const PLATOONS_AT_ONCE: usize = 32;

/// Call [`World::obey`] with the orders that have come, and then [`World::play_frame`].
pub struct World {
    pub(crate) equipment: Equipment,
    pub(crate) landscape: Landscape,
    pub(crate) platoons: Vec<Platoon>,
    /// What the last frame has to show the federation: its shots, and the news of vehicles by their indices.
    pub(crate) shots: Vec<Shot>,
    pub(crate) news: Vec<(usize, EntityNews)>,
    vehicles: Vec<Vehicle>,
    /// For each vehicle, whether it may have anything new to show.
    astir: Vec<bool>,
    platoons_by_name: FxHashMap<String, usize>,
    vehicles_by_name: FxHashMap<Rc<str>, usize>,
    forces: BTreeMap<u32, Force>,
    mirror: Mirror,
    /// The shots at its own vehicles that land in the next frame.
    incoming: Vec<Impact>,
    seed: u64,
    reseeds: u32,
    /// The end of the frame that is being played, or between frames the start of the next.
    now: LogicalTime,
    /// Frames in a row in which nothing happened, and no enemy was within anyone's range of sight.
    quiet_frames: u64,
    reports: Vec<(u32, Body)>,
}

/// When something last happened, if ever.
#[derive(Clone, Copy)]
struct Moment(LogicalTime);

impl Default for Moment {
    fn default() -> Self {
        Self(LogicalTime::NEVER)
    }
}

impl Moment {
    fn is_within(self, span: Duration, now: LogicalTime) -> bool {
        self.0 != LogicalTime::NEVER && now < self.0 + span
    }
}

impl World {
    /// One with no forces.
    pub fn new(equipment: Equipment, landscape: Landscape, seed: u64) -> Self {
        Self {
            mirror: Mirror::new(&equipment),
            equipment,
            landscape,
            platoons: Vec::new(),
            shots: Vec::new(),
            news: Vec::new(),
            vehicles: Vec::new(),
            astir: Vec::new(),
            platoons_by_name: FxHashMap::default(),
            vehicles_by_name: FxHashMap::default(),
            forces: BTreeMap::new(),
            incoming: Vec::new(),
            seed,
            reseeds: 0,
            now: LogicalTime::ZERO,
            quiet_frames: 0,
            reports: Vec::new(),
        }
    }

    /// Plays the frame that ends at `end`, and returns the reports, each with the force that it is for.
    pub fn play_frame(&mut self, end: LogicalTime) -> Result<Vec<(u32, Body)>, String> {
        self.now = end;
        self.quiet_frames += 1;
        self.shots.clear();
        self.news.clear();
        self.land_shots()?;
        self.carry_out_tasks();
        if self.mirror.reckon(end) {
            self.quiet_frames = 0;
        }
        self.scan();
        self.fire();
        self.show_vehicles()?;
        self.assess_forces();
        // Messages in a row for one audience travel as one batch.
        self.reports.sort_by_cached_key(|&(force, _)| force);
        let next = Vec::with_capacity(self.reports.len());
        Ok(std::mem::replace(&mut self.reports, next))
    }

    /// Has all chance from now on come from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        for vehicle in &mut self.vehicles {
            // Keyed apart from the first streams, or the seed that the run began with would repeat its first rolls.
            vehicle.reseed(seed, &format!("{} after {}", vehicle.name(), self.reseeds));
        }
        self.reseeds += 1;
    }

    /// Whether nothing can happen before the next message, so that frames can be skipped.
    pub fn is_idle(&self) -> bool {
        self.quiet_frames > sensing::SCAN_PERIOD_SECONDS
    }

    /// How many of a force's vehicles are not destroyed.
    pub fn strength(&self, force: u32) -> usize {
        self.platoons.iter().filter(|it| it.force == force).map(|it| it.strength).sum()
    }

    /// A platoon's vehicles that are not destroyed, with their indices.
    pub(crate) fn crews<'a>(
        &'a self,
        platoon: &'a Platoon,
    ) -> impl Iterator<Item = (usize, &'a Vehicle)> + Clone {
        let vehicles = platoon.vehicles.iter().map(|&index| (index, &self.vehicles[index]));
        vehicles.filter(|(_, vehicle)| !vehicle.condition.is_destroyed)
    }

    fn prefetch_lists(&self, platoon: &Platoon) {
        prefetch(&platoon.vehicles[..]);
        platoon.contacts.prefetch();
    }

    fn prefetch_vehicles(&self, platoon: &Platoon) {
        platoon.vehicles.iter().for_each(|&index| prefetch(&self.vehicles[index]));
    }

    fn type_of(&self, vehicle: &Vehicle) -> &VehicleType {
        &self.equipment.vehicles[vehicle.kind]
    }

    fn report(&mut self, platoon: usize, report: impl FnOnce(String) -> Body) {
        let Platoon { force, name, .. } = &self.platoons[platoon];
        self.reports.push((*force, report(name.clone())));
    }
}
