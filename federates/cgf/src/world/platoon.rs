//! What takes orders: a platoon, or a vehicle on its own.

use sandtable_battlespace::Motion;
use sandtable_geo::{Area, Vec2};
use sandtable_proto::bml::{Formation, RulesOfEngagement};
use sandtable_terrain::Mobility;

use super::contacts::Contacts;
use super::sensing;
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
    /// How many of them are not destroyed.
    pub strength: usize,
    pub(super) task: Option<Task>,
    pub(super) rules: RulesOfEngagement,
    /// It fires on nothing outside this.
    pub(super) fire_area: Option<Area>,
    pub(super) conceals: bool,
    pub(super) sends_spot_reports: bool,
    /// Which second of the scan period it looks in.
    pub(super) scan_turn: u64,
    pub(super) contacts: Contacts,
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
            strength: 0,
            task: None,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            fire_area: None,
            conceals: false,
            sends_spot_reports: true,
            contacts: Contacts::default(),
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

    /// Brings a platoon's centre, velocity and strength up to date. Call after any change to its crews.
    pub(super) fn locate(&mut self, index: usize) {
        self.stir(index);
        self.find_centre(index);
    }

    /// The same, where each crew has been stirred if need be.
    pub(super) fn find_centre(&mut self, index: usize) {
        // The sums of those that cannot move, and of those that can.
        let mut sums = [(Vec2::ZERO, Vec2::ZERO, 0_u32); 2];
        for (_, crew) in self.crews(&self.platoons[index]) {
            let sum = &mut sums[usize::from(crew.can_move())];
            *sum = (sum.0 + crew.motion.position, sum.1 + crew.motion.velocity, sum.2 + 1);
        }
        let platoon = &mut self.platoons[index];
        platoon.strength = (sums[0].2 + sums[1].2) as usize;
        match sums[usize::from(sums[1].2 > 0)] {
            (.., 0) => platoon.motion.velocity = Vec2::ZERO,
            (position, velocity, count) => {
                let share = 1.0 / f64::from(count);
                (platoon.motion.position, platoon.motion.velocity) =
                    (position * share, velocity * share);
            }
        }
    }
}
