//! The model: platoons of vehicles on a plane. Each frame they move, then look, then fire.

mod dice;
mod firing;
mod movement;
mod sensing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use sandtable_equipment::{Equipment, VehicleType};
use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::{Formation, RulesOfEngagement};

use self::dice::Dice;
pub(crate) use self::firing::Shot;
use self::movement::March;
pub(crate) use self::sensing::Sighting;

pub(crate) struct World {
    pub equipment: Equipment,
    pub platoons: Vec<Platoon>,
    pub vehicles: Vec<Vehicle>,
    seed: u64,
    /// The end of the frame that is being played.
    now: LogicalTime,
    by_name: BTreeMap<String, usize>,
    /// The enemies of each force.
    enemies: BTreeMap<u32, Vec<u32>>,
    /// Frames in a row in which nothing moved and no enemy was within anyone's sight.
    quiet_frames: u64,
    events: Vec<Event>,
}

pub(crate) struct Platoon {
    pub name: String,
    pub marking: String,
    pub force: u32,
    pub vehicles: Range<usize>,
    /// The centre of its crews or, once all are destroyed, of the last of them.
    pub centre: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub formation: Formation,
    /// How far its farthest crew is from its centre.
    radius: f64,
    rules: RulesOfEngagement,
    march: Option<March>,
    /// Which second of the scan period it looks in.
    scan_turn: u64,
    /// The enemy vehicles in sight, each where it was last reported.
    contacts: BTreeMap<usize, Vec2>,
    fired_upon: Moment,
    reported_fire: Moment,
}

pub(crate) struct Vehicle {
    pub name: String,
    pub platoon: usize,
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub destroyed: bool,
    /// An index into the equipment table.
    kind: usize,
    moved: Moment,
    fired: Moment,
    loaded_at: LogicalTime,
    sight_dice: Dice,
    fire_dice: Dice,
}

/// When something last happened, if ever.
#[derive(Clone, Copy, Default)]
struct Moment(Option<LogicalTime>);

impl Moment {
    fn is_within(self, span: Duration, now: LogicalTime) -> bool {
        self.0.is_some_and(|then| now.since(then) < span)
    }
}

pub(crate) struct NewPlatoon {
    pub name: String,
    pub marking: String,
    pub force: u32,
    pub centre: Vec2,
    pub facing: Vec2,
    /// The name of each, and its index in the equipment table.
    pub vehicles: Vec<(String, usize)>,
}

/// Something that happened in a frame. Platoons and vehicles are given by index.
#[derive(Debug, PartialEq)]
pub(crate) enum Event {
    Arrived { platoon: usize, task: u32 },
    WipedOut { platoon: usize, task: u32 },
    Spotted { platoon: usize, sightings: Vec<Sighting> },
    FiredUpon { platoon: usize },
    Shot(Shot),
}

impl World {
    pub fn new(equipment: Equipment, seed: u64) -> Self {
        Self {
            equipment,
            platoons: Vec::new(),
            vehicles: Vec::new(),
            seed,
            now: LogicalTime::ZERO,
            by_name: BTreeMap::new(),
            enemies: BTreeMap::new(),
            quiet_frames: 0,
            events: Vec::new(),
        }
    }

    pub fn declare_force(&mut self, force: u32, enemies: Vec<u32>) {
        self.enemies.insert(force, enemies);
        self.quiet_frames = 0;
    }

    pub fn create(&mut self, new: NewPlatoon) -> Result<(), String> {
        let (index, first, count) = (self.platoons.len(), self.vehicles.len(), new.vehicles.len());
        if self.by_name.insert(new.name.clone(), index).is_some() {
            return Err(format!("aggregate {} is to be created twice", new.name));
        }
        for (slot, (name, kind)) in new.vehicles.into_iter().enumerate() {
            self.vehicles.push(Vehicle {
                sight_dice: Dice::new(self.seed, &name, "sight"),
                fire_dice: Dice::new(self.seed, &name, "fire"),
                name,
                platoon: index,
                position: new.centre + new.facing.right() * movement::slot_offset(slot, count),
                velocity: Vec2::ZERO,
                facing: new.facing,
                destroyed: false,
                kind,
                moved: Moment::default(),
                fired: Moment::default(),
                loaded_at: LogicalTime::ZERO,
            });
        }
        self.platoons.push(Platoon {
            scan_turn: sensing::scan_turn(&new.name),
            name: new.name,
            marking: new.marking,
            force: new.force,
            vehicles: first..first + count,
            centre: new.centre,
            velocity: Vec2::ZERO,
            facing: new.facing,
            formation: Formation::Line,
            radius: 0.0,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            march: None,
            contacts: BTreeMap::new(),
            fired_upon: Moment::default(),
            reported_fire: Moment::default(),
        });
        self.locate(index);
        self.quiet_frames = 0;
        Ok(())
    }

    pub fn platoon_named(&self, name: &str) -> Result<usize, String> {
        self.by_name.get(name).copied().ok_or_else(|| format!("no aggregate is named {name}"))
    }

    pub fn set_rules(&mut self, platoon: usize, rules: RulesOfEngagement) {
        self.platoons[platoon].rules = rules;
    }

    /// Plays the frame that ends at `end`.
    pub fn play_frame(&mut self, end: LogicalTime) -> Vec<Event> {
        self.now = end;
        self.quiet_frames += 1;
        self.move_platoons();
        self.scan();
        self.exchange_fire();
        std::mem::take(&mut self.events)
    }

    /// Whether nothing can happen before the next order, so that frames can be skipped.
    pub fn is_idle(&self) -> bool {
        self.quiet_frames > sensing::SCAN_PERIOD_SECONDS
    }

    pub fn type_of(&self, vehicle: &Vehicle) -> &VehicleType {
        &self.equipment.vehicles[vehicle.kind]
    }

    /// A platoon's vehicles that are not destroyed, with their indices.
    pub fn crews(
        &self,
        platoon: &Platoon,
    ) -> impl Iterator<Item = (usize, &Vehicle)> + Clone + use<'_> {
        platoon
            .vehicles
            .clone()
            .map(|index| (index, &self.vehicles[index]))
            .filter(|(_, v)| !v.destroyed)
    }

    fn is_in_cover(&self, vehicle: &Vehicle) -> bool {
        !vehicle.moved.is_within(self.equipment.fire.time_to_take_cover, self.now)
    }

    /// Brings a platoon's centre, velocity and radius up to date with its crews.
    fn locate(&mut self, index: usize) {
        let crews = self.crews(&self.platoons[index]).map(|(_, vehicle)| vehicle);
        let centre =
            Vec2::centre(crews.clone().map(|v| v.position)).unwrap_or(self.platoons[index].centre);
        let velocity = Vec2::centre(crews.clone().map(|v| v.velocity)).unwrap_or_default();
        let radius = crews.map(|vehicle| vehicle.position.distance(centre)).fold(0.0, f64::max);
        let platoon = &mut self.platoons[index];
        (platoon.centre, platoon.velocity, platoon.radius) = (centre, velocity, radius);
    }
}
