//! Seeing. Each platoon scans once a period, in a turn of its own. What one crew spots, the whole
//! platoon knows of for as long as any of its crews has it within sight.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_proto::bml::contact::State;
use xxhash_rust::xxh3::xxh3_64;

use super::{Event, Platoon, Vehicle, World};

pub(super) const SCAN_PERIOD_SECONDS: u64 = 10;
/// How long a shot gives its shooter away.
const SIGNATURE: Duration = Duration::from_secs(30);
/// A contact is reported again once it has moved this many metres.
const REPORTED_MOVE: f64 = 100.0;

#[derive(Debug, PartialEq)]
pub(crate) struct Sighting {
    pub vehicle: usize,
    pub state: State,
    pub position: Vec2,
}

/// Comes from the name, so that it does not shift when other platoons are added.
pub(super) fn scan_turn(name: &str) -> u64 {
    xxh3_64(name.as_bytes()) % SCAN_PERIOD_SECONDS
}

impl World {
    pub(super) fn scan(&mut self) {
        let turn = self.now.as_secs_f64() as u64 % SCAN_PERIOD_SECONDS;
        for platoon in 0..self.platoons.len() {
            if self.platoons[platoon].scan_turn != turn {
                continue;
            }
            let mut sightings = self.follow_contacts(platoon);
            sightings.extend(self.search(platoon));
            for sighting in &sightings {
                let contacts = &mut self.platoons[platoon].contacts;
                match sighting.state {
                    State::Seen => contacts.insert(sighting.vehicle, sighting.position),
                    _ => contacts.remove(&sighting.vehicle),
                };
            }
            if !sightings.is_empty() {
                self.events.push(Event::Spotted { platoon, sightings });
            }
        }
    }

    /// What has become of the vehicles that a platoon had in sight.
    fn follow_contacts(&self, index: usize) -> Vec<Sighting> {
        let platoon = &self.platoons[index];
        let news = |(&vehicle, &reported): (&usize, &Vec2)| {
            let target = &self.vehicles[vehicle];
            let (state, position) = if target.destroyed {
                (State::Destroyed, target.position)
            } else if !self.has_in_sight(platoon, target) {
                (State::Lost, reported)
            } else if target.position.distance(reported) >= REPORTED_MOVE {
                (State::Seen, target.position)
            } else {
                return None;
            };
            Some(Sighting { vehicle, state, position })
        };
        platoon.contacts.iter().filter_map(news).collect()
    }

    /// The enemy vehicles that a platoon spots for the first time, or again.
    fn search(&mut self, index: usize) -> Vec<Sighting> {
        let platoon = &self.platoons[index];
        let targets = self.enemies_in_sight(platoon);
        let observers: Vec<usize> = self.crews(platoon).map(|(observer, _)| observer).collect();
        if !targets.is_empty() || !platoon.contacts.is_empty() {
            self.quiet_frames = 0;
        }
        let mut sightings = Vec::new();
        for vehicle in targets {
            let mut spots = |&observer: &usize| {
                let chance =
                    self.spotting_chance(&self.vehicles[observer], &self.vehicles[vehicle]);
                self.vehicles[observer].sight_dice.roll(chance)
            };
            if observers.iter().any(&mut spots) {
                sightings.push(Sighting {
                    vehicle,
                    state: State::Seen,
                    position: self.vehicles[vehicle].position,
                });
            }
        }
        sightings
    }

    /// The enemy vehicles within sight of a platoon that it has not spotted.
    fn enemies_in_sight(&self, platoon: &Platoon) -> Vec<usize> {
        let enemies = self.enemies.get(&platoon.force).map_or(&[][..], Vec::as_slice);
        let sight =
            self.crews(platoon).map(|(_, crew)| self.type_of(crew).sight_m).fold(0.0, f64::max);
        self.platoons
            .iter()
            .filter(|other| enemies.contains(&other.force))
            .filter(|other| {
                other.centre.distance(platoon.centre) <= sight + platoon.radius + other.radius
            })
            .flat_map(|other| self.crews(other))
            .filter(|(index, target)| {
                !platoon.contacts.contains_key(index) && self.has_in_sight(platoon, target)
            })
            .map(|(index, _)| index)
            .collect()
    }

    fn has_in_sight(&self, platoon: &Platoon, target: &Vehicle) -> bool {
        self.crews(platoon)
            .any(|(_, crew)| crew.position.distance(target.position) < self.type_of(crew).sight_m)
    }

    fn spotting_chance(&self, observer: &Vehicle, target: &Vehicle) -> f64 {
        let sight = &self.equipment.sight;
        let far = observer.position.distance(target.position) / self.type_of(observer).sight_m;
        let hidden = self.is_in_cover(target) && !target.fired.is_within(SIGNATURE, self.now);
        sight.chance_per_scan * (1.0 - far * far) * if hidden { sight.hidden_target } else { 1.0 }
    }
}
