//! What the side believes of the enemy, by the rules that its command agents keep to.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use sandtable_geo::LatLon;
use sandtable_proto::bml::Contact;
use sandtable_proto::bml::contact::State;
use sandtable_proto::{LogicalTime, c2};

use crate::Handbook;

/// A vehicle that is first seen this near to an expected one is taken for that.
const SAME_M: f64 = 700.0;
/// One that is out of sight is dropped when a platoon comes this near. Those so near to each other are one unit.
const CLOSE_M: f64 = 300.0;
/// It is dropped after this long in any case.
const MEMORY: Duration = Duration::from_hours(1);

#[derive(Clone, Default)]
pub(crate) struct Picture {
    /// An entry for each vehicle that the side has only been told of, or for each place where it was told of none.
    expected: Vec<c2::Intelligence>,
    tracks: BTreeMap<u32, Track>,
}

#[derive(Clone, Default)]
struct Track {
    at: LatLon,
    /// The most that has been made out.
    entity_type: u64,
    watchers: BTreeSet<String>,
    last_news: LogicalTime,
    is_dropped: bool,
    is_destroyed: bool,
}

fn place(entry: &c2::Intelligence) -> LatLon {
    entry.location.unwrap_or_default().into()
}

impl Picture {
    /// It takes the place of older word from nearby.
    pub fn brief(&mut self, news: &[c2::Intelligence]) {
        let is_near = |at: LatLon| news.iter().any(|entry| place(entry).distance(at) <= CLOSE_M);
        self.expected.retain(|old| !is_near(place(old)));
        self.tracks.values_mut().for_each(|track| track.is_dropped |= is_near(track.at));
        for entry in news {
            let single = |item: &c2::Equipment| {
                let equipment = vec![c2::Equipment { quantity: 1, ..item.clone() }];
                vec![c2::Intelligence { equipment, ..*entry }; item.quantity as usize]
            };
            self.expected.extend(entry.equipment.iter().flat_map(single));
            self.expected.extend(entry.equipment.is_empty().then(|| entry.clone()));
        }
    }

    pub fn merge(&mut self, watcher: &str, contact: &Contact, now: LogicalTime) {
        let at = contact.location.unwrap_or_default().into();
        let is_seen = contact.state() == State::Seen;
        if self.tracks.get(&contact.track).is_none_or(|track| track.is_dropped && is_seen) {
            let distances = self.expected.iter().map(|entry| place(entry).distance(at)).enumerate();
            let nearest = distances.filter(|it| it.1 <= SAME_M).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.map(|(index, _)| self.expected.remove(index));
        }
        let track = self.tracks.entry(contact.track).or_default();
        // The less is made out, the more of an entity type is zero.
        (track.entity_type, track.last_news) = (track.entity_type.max(contact.entity_type), now);
        track.is_destroyed |= contact.state() == State::Destroyed;
        if is_seen {
            (track.at, track.is_dropped) = (at, false);
            track.watchers.insert(watcher.into());
        } else {
            track.is_dropped |= track.watchers.is_empty() && track.at == LatLon::default();
            track.watchers.remove(watcher);
        }
    }

    /// Takes a platoon's place, or that it has no vehicle left.
    pub fn review(&mut self, platoon: &str, at: Option<LatLon>) {
        let is_near = |enemy: LatLon| at.is_some_and(|at| at.distance(enemy) <= CLOSE_M);
        self.expected.retain(|entry| !is_near(place(entry)));
        for track in self.tracks.values_mut().filter(|track| !track.is_destroyed) {
            track.watchers.retain(|watcher| at.is_some() || watcher != platoon);
            track.is_dropped |= track.watchers.is_empty() && is_near(track.at);
        }
    }

    /// An entry for each group of vehicles.
    pub fn intelligence(&self, now: LogicalTime, handbook: &dyn Handbook) -> Vec<c2::Intelligence> {
        let counts = |track: &&Track| {
            let is_remembered = !track.watchers.is_empty() || now < track.last_news + MEMORY;
            is_remembered && !track.is_dropped && !track.is_destroyed
        };
        let seen = self.tracks.values().filter(counts).map(|track| c2::Intelligence {
            location: Some(track.at.into()),
            suspected: false,
            equipment: vec![one(handbook.type_name(track.entity_type))],
        });
        let mut groups = Vec::<c2::Intelligence>::new();
        for entry in self.expected.iter().cloned().chain(seen) {
            let is_its = |group: &&mut c2::Intelligence| {
                group.suspected == entry.suspected
                    && place(group).distance(place(&entry)) <= CLOSE_M
            };
            match groups.iter_mut().find(is_its) {
                Some(group) => group.equipment.extend(entry.equipment),
                None => groups.push(entry),
            }
        }
        groups
    }
}

pub(crate) fn one(type_name: &str) -> c2::Equipment {
    c2::Equipment { type_name: type_name.into(), quantity: 1, ..c2::Equipment::default() }
}
