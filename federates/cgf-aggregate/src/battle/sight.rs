//! Who sees whom. A platoon is found, all at once, when one sighting of it is to be expected.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_equipment::VehicleType;

use super::neighbours::Neighbours;
use super::platoon::Platoon;
use super::{Battle, is_within};

/// The span that the equipment table gives its chance of spotting for.
pub(super) const SCAN: Duration = Duration::from_secs(10);
/// The contract's limit, whatever the equipment table says.
const FURTHEST_SIGHT_M: f64 = 10_000.0;
/// For this long after it has fired, a platoon is as plain to see as one that moves.
const BETRAYED_BY_FIRE: Duration = Duration::from_secs(20);

impl Battle {
    /// Follows each contact, or loses it. Between scans only movement can change what is in view.
    pub(super) fn keep_contact(&mut self, scan_is_due: bool) {
        for place in 0..self.observers.len() {
            let observer = self.observers[place];
            let has_moved = |index: usize| self.platoons[index].moved == Some(self.time);
            let doubtful: Vec<usize> = (self.platoons[observer].contacts.keys().copied())
                .filter(|&target| scan_is_due || has_moved(observer) || has_moved(target))
                .collect();
            for target in doubtful {
                if self.sightings([observer, target]) > 0.0 {
                    self.note_seen(observer, target);
                } else {
                    self.note_lost(observer, target);
                }
            }
        }
    }

    /// Has each platoon look for the enemies that it has not found.
    pub(super) fn scan(&mut self) {
        if !std::mem::take(&mut self.is_worth_scanning) {
            return;
        }
        self.sightlines.forget_the_unused();
        let furthest = self.equipment.vehicles.iter().map(sight_m).fold(0.0, f64::max);
        let enemies_of = |(&force, enemies): (&u32, &Vec<u32>)| {
            let all = self.platoons.iter().enumerate();
            let hostile = all.filter(|(_, it)| !it.is_destroyed() && enemies.contains(&it.force));
            (
                force,
                Neighbours::new(furthest, hostile.map(|(index, it)| (index, it.motion.position))),
            )
        };
        let enemies = BTreeMap::from_iter(self.enemies.iter().map(enemies_of));
        for observer in 0..self.platoons.len() {
            let platoon = &self.platoons[observer];
            let Some(enemies) = enemies.get(&platoon.force).filter(|_| !platoon.is_destroyed())
            else {
                continue;
            };
            let reach_m =
                platoon.types(&self.equipment).map(|it| sight_m(it.0)).fold(0.0, f64::max);
            let mut glimpses =
                self.glimpses(observer, enemies.within(reach_m, platoon.motion.position));
            for (target, _) in glimpses.extract_if(.., |(_, sightings)| *sightings >= 1.0) {
                self.note_seen(observer, target);
            }
            self.is_worth_scanning |= !glimpses.is_empty();
            self.platoons[observer].glimpses = glimpses;
        }
    }

    /// What an observer has gathered after one more scan. It forgets those that have left its view.
    fn glimpses(&self, observer: usize, near: Vec<usize>) -> Vec<(usize, f64)> {
        let Platoon { glimpses, contacts, .. } = &self.platoons[observer];
        let gather = |target: usize| {
            let sightings =
                self.sightings([observer, target]) * self.prominence(&self.platoons[target]);
            let known = || glimpses.binary_search_by_key(&target, |&(target, _)| target);
            (sightings > 0.0)
                .then(|| (target, sightings + known().map_or(0.0, |it| glimpses[it].1)))
        };
        near.into_iter()
            .filter(|target| !contacts.contains_key(target))
            .filter_map(gather)
            .collect()
    }

    /// How many of the observer's crews would spot the target in one scan, if it were moving. Zero
    /// if it is out of view, or no enemy.
    fn sightings(&self, pair: [usize; 2]) -> f64 {
        let [observer, target] = pair.map(|index| &self.platoons[index]);
        if !self.enemies.get(&observer.force).is_some_and(|all| all.contains(&target.force)) {
            return 0.0;
        }
        let range = observer.motion.position.distance(target.motion.position);
        let crews_by_range = |(vehicle, count)| {
            let share = range / sight_m(vehicle);
            (1.0 - share * share).max(0.0) * count
        };
        let crews: f64 = observer.types(&self.equipment).map(crews_by_range).sum();
        if crews <= 0.0 {
            return 0.0;
        }
        let ends = pair.map(|index| {
            let platoon = &self.platoons[index];
            let heights = platoon.types(&self.equipment).map(|(vehicle, _)| vehicle.height_m);
            (index, (platoon.motion.position, heights.fold(0.0, f64::max)))
        });
        crews
            * self.equipment.sight.chance_per_scan
            * self.sightlines.contrast(ends, &self.landscape)
    }

    /// What is left of the chance to spot a platoon, by what it is doing.
    fn prominence(&self, target: &Platoon) -> f64 {
        if is_within(SCAN, target.moved, self.time)
            || is_within(BETRAYED_BY_FIRE, target.fired, self.time)
        {
            1.0
        } else if target.is_concealed(&self.equipment, self.time) {
            self.equipment.sight.concealed_target
        } else {
            self.equipment.sight.standing_target
        }
    }
}

fn sight_m(vehicle: &VehicleType) -> f64 {
    vehicle.sight_m.min(FURTHEST_SIGHT_M)
}
