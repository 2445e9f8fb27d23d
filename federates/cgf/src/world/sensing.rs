//! Seeing. Each platoon scans once a period, in a turn of its own. What one crew spots, the whole
//! platoon knows of for as long as any of its crews has it in sight.

use std::time::Duration;

use sandtable_equipment::category_of;
use sandtable_fom::rpr::EntityType;
use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, SpotReport};
use xxhash_rust::xxh3::xxh3_64;

use super::World;
use super::contacts::Contact;
use super::mirror::{Image, Key};
use super::platoon::Platoon;
use super::vehicle::Vehicle;

pub(super) const SCAN_PERIOD_SECONDS: u64 = 10;
/// How long a shot gives its shooter away.
const SIGNATURE: Duration = Duration::from_secs(30);
/// A contact is reported again once it has moved this many metres.
const REPORTED_MOVE: f64 = 100.0;

type Sighting = (Key, State, Contact);

/// An enemy vehicle that a platoon is looking for.
struct Quarry {
    key: Key,
    position: Vec2,
    /// What is left of the chance to spot it, by what it is doing.
    exposure: f64,
    contact: Option<Contact>,
}

/// What a crew has drawn for one of the quarries, and its chance of spotting that in a clear view.
#[derive(Clone, Copy, Default)]
struct Hope {
    target: usize,
    chance: f64,
    lot: f64,
}

/// Comes from the name, so that it does not shift when other platoons are added.
pub(super) fn scan_turn(name: &str) -> u64 {
    xxh3_64(name.as_bytes()) % SCAN_PERIOD_SECONDS
}

impl World {
    pub(super) fn scan(&mut self) {
        let turn = self.now.as_secs_f64() as u64 % SCAN_PERIOD_SECONDS;
        let due = (0..self.platoons.len()).filter(|&it| self.platoons[it].scan_turn == turn);
        let due = Vec::from_iter(due);
        for (place, &platoon) in due.iter().enumerate() {
            if let Some(&later) = due.get(place + 2) {
                self.prefetch_lists(&self.platoons[later]);
            }
            if let Some(&next) = due.get(place + 1) {
                let next = &self.platoons[next];
                self.prefetch_vehicles(next);
                next.contacts.iter().for_each(|(key, _)| prefetch(self.mirror.get(key)));
            }
            let mut sightings = self.follow_contacts(&self.platoons[platoon]);
            sightings.extend(self.search(platoon));
            let contacts = &mut self.platoons[platoon].contacts;
            for &(key, state, contact) in &sightings {
                contacts.set(key, (state == State::Seen).then_some(contact));
            }
            self.report_sightings(platoon, &sightings);
        }
    }

    pub(super) fn set_reporting(&mut self, index: usize, sends_spot_reports: bool) {
        let platoon = &mut self.platoons[index];
        if !std::mem::replace(&mut platoon.sends_spot_reports, sends_spot_reports) {
            let seen = platoon.contacts.iter().map(|(key, contact)| (key, State::Seen, contact));
            let seen: Vec<_> = seen.collect();
            self.report_sightings(index, &seen);
        }
    }

    /// What is left of a target's contrast when it reaches a crew, or zero if that cannot see it.
    pub(super) fn contrast(&self, crew: &Vehicle, target: &Image) -> f64 {
        let (own, position) = (self.type_of(crew), crew.motion.position);
        let height_m = self.equipment.vehicles[target.kind].height_m;
        let place = self.mirror.position(target.key);
        match position.distance(place) < own.sight_m {
            true => self.landscape.contrast_between([
                crew.altimeter.eye(position, own.height_m, &self.landscape),
                target.altimeter.eye(place, height_m, &self.landscape),
            ]),
            false => 0.0,
        }
    }

    /// What has become of the vehicles that a platoon had in sight.
    fn follow_contacts(&self, platoon: &Platoon) -> Vec<Sighting> {
        let news = |(key, known): (Key, Contact)| {
            let (target, position) = (self.mirror.get(key), self.mirror.position(key));
            if target.is_destroyed {
                return Some((key, State::Destroyed, Contact { position, ..known }));
            }
            let Some(best) = self.best_view(platoon, target, known.identification) else {
                return Some((key, State::Lost, known));
            };
            let contact = Contact { position, identification: best };
            let has_moved = contact.position.distance(known.position) >= REPORTED_MOVE;
            (has_moved || best > known.identification).then_some((key, State::Seen, contact))
        };
        platoon.contacts.iter().filter_map(news).collect()
    }

    /// What a platoon makes of a target, and no less than it has before, if any crew sees it. After the first that
    /// does, only those that could make more of it need a ray.
    fn best_view(
        &self,
        platoon: &Platoon,
        target: &Image,
        known: Identification,
    ) -> Option<Identification> {
        self.crews(platoon).fold(None, |best, (_, crew)| {
            let most = || self.landscape.best_contrast(self.range(crew, target));
            if best.is_some_and(|best| self.identify(crew, target, most()) <= best) {
                return best;
            }
            let contrast = self.contrast(crew, target);
            best.max((contrast > 0.0).then(|| self.identify(crew, target, contrast).max(known)))
        })
    }

    /// The enemy vehicles that a platoon spots for the first time, or again.
    fn search(&mut self, index: usize) -> Vec<Sighting> {
        let platoon = &self.platoons[index];
        let mut targets = self.quarries(platoon);
        if !targets.is_empty() || !platoon.contacts.is_empty() {
            self.quiet_frames = 0;
        }
        if targets.is_empty() {
            return Vec::new();
        }
        let mut hopes = vec![Hope::default(); targets.len()];
        // Each crew in turn looks for those that none before it has spotted.
        for (_, crew) in self.crews(platoon) {
            let count = self.draw_lots(crew, &targets, &mut hopes);
            for hope in &hopes[..count] {
                self.landscape.prefetch_height(targets[hope.target].position);
            }
            for hope in &hopes[..count] {
                targets[hope.target].contact = self.look(crew, targets[hope.target].key, hope);
            }
        }
        let spotted = targets.into_iter().filter_map(|it| Some((it.key, State::Seen, it.contact?)));
        let mut sightings = Vec::from_iter(spotted);
        sightings.sort_unstable_by_key(|&(key, ..)| key);
        sightings
    }

    /// The enemies that may be within some crew's range of sight, and are not in sight yet.
    fn quarries(&self, platoon: &Platoon) -> Vec<Quarry> {
        let centre = platoon.motion.position;
        let reach = |(_, crew): (_, &Vehicle)| {
            crew.motion.position.distance(centre) + self.type_of(crew).sight_m
        };
        let reach = self.crews(platoon).map(reach).reduce(f64::max);
        let (Some(reach), Some(force)) = (reach, self.forces.get(&platoon.force)) else {
            return Vec::new();
        };
        let known = platoon.contacts.iter().map(|(key, _)| key);
        self.mirror.near(&force.enemies, (centre, reach), known).map(|it| self.quarry(it)).collect()
    }

    fn quarry(&self, target: &Image) -> Quarry {
        let sight = &self.equipment.sight;
        let exposure = match target {
            _ if self.has_fired(target) => 1.0,
            Image { is_concealed: true, .. } => sight.concealed_target,
            Image { is_moving: false, .. } => sight.standing_target,
            _ => 1.0,
        };
        Quarry {
            key: target.key,
            position: self.mirror.position(target.key),
            exposure,
            contact: None,
        }
    }

    /// Has a crew draw a lot for each target, and lists those for which that leaves a chance. Only they need a ray.
    /// Who they are is as good as random, so they are picked without branches. Returns how many they are.
    fn draw_lots(&self, crew: &Vehicle, targets: &[Quarry], hopes: &mut [Hope]) -> usize {
        let per_scan = self.equipment.sight.chance_per_scan;
        let (lot_of, sight_m) = (crew.sight_lots.at(self.now), self.type_of(crew).sight_m);
        let (position, per_square_m, mut count) =
            (crew.motion.position, (sight_m * sight_m).recip(), 0);
        for (place, target) in targets.iter().enumerate() {
            let (offset, lot) = (target.position - position, lot_of(target.key.hash_of_name()));
            let chance = per_scan * (1.0 - offset.dot(offset) * per_square_m) * target.exposure;
            hopes[count] = Hope { target: place, chance, lot };
            count += usize::from((lot < chance) & target.contact.is_none());
        }
        let (in_clear_air, mut count) = (count, 0);
        for place in 0..in_clear_air {
            let hope = hopes[place];
            let range_m = position.distance(targets[hope.target].position);
            hopes[count] = hope;
            count += usize::from(hope.lot < hope.chance * self.landscape.best_contrast(range_m));
        }
        count
    }

    fn look(&self, crew: &Vehicle, key: Key, hope: &Hope) -> Option<Contact> {
        let target = self.mirror.get(key);
        let contrast = self.contrast(crew, target);
        (hope.lot < hope.chance * contrast).then(|| Contact {
            position: self.mirror.position(key),
            identification: self.identify(crew, target, contrast),
        })
    }

    fn identify(&self, crew: &Vehicle, target: &Image, contrast: f64) -> Identification {
        let (sight, range) = (&self.equipment.sight, self.range(crew, target));
        match range / (self.type_of(crew).sight_m * contrast.sqrt()) {
            share if share <= sight.identified_within => Identification::Identified,
            share if share <= sight.recognised_within || self.has_fired(target) => {
                Identification::Recognised
            }
            _ => Identification::Detected,
        }
    }

    fn range(&self, crew: &Vehicle, target: &Image) -> f64 {
        crew.motion.position.distance(self.mirror.position(target.key))
    }

    fn has_fired(&self, target: &Image) -> bool {
        target.fired.is_within(SIGNATURE, self.now)
    }

    fn report_sightings(&mut self, platoon: usize, sightings: &[Sighting]) {
        let Platoon { force, sends_spot_reports, .. } = self.platoons[platoon];
        if sightings.is_empty() || !sends_spot_reports {
            return;
        }
        let tracks = &mut self.forces.entry(force).or_default().tracks;
        let contact = |&(key, state, Contact { position, identification }): &Sighting| {
            let (image, next) = (self.mirror.get(key), tracks.len() as u32 + 1);
            let entity_type = self.equipment.vehicles[image.kind].entity_type;
            let (force, EntityType(entity_type)) = match identification {
                Identification::Detected => (0, EntityType::default()),
                Identification::Recognised => (0, category_of(entity_type)),
                _ => (image.force, entity_type),
            };
            bml::Contact {
                track: *tracks.entry(key).or_insert(next),
                state: state.into(),
                force,
                entity_type,
                location: Some(self.landscape.plane().to_lat_lon(position).into()),
                identification: identification.into(),
            }
        };
        let contacts = sightings.iter().map(contact).collect();
        self.report(platoon, |aggregate| Body::SpotReport(SpotReport { aggregate, contacts }));
    }
}
