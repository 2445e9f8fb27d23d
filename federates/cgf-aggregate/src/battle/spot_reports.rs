//! Tells a force of the platoons that it sees, vehicle by vehicle, as the contract wants.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_geo::Vec2;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, SpotReport};

use super::Battle;

/// A contact is reported again once it has moved this many metres.
const REPORTED_MOVE_M: f64 = 100.0;

/// What an observer knows of an enemy platoon.
pub(super) struct Contact {
    seen_at: Vec2,
    reported_at: Vec2,
    /// The whole vehicles of each element, as last reported.
    vehicles: Vec<usize>,
}

/// For each force, its numbers for the vehicles that it has seen, by platoon, element and place in that.
#[derive(Default)]
pub(super) struct Tracks(BTreeMap<u32, BTreeMap<[usize; 3], u32>>);

impl Tracks {
    fn number(&mut self, force: u32, vehicle: [usize; 3]) -> u32 {
        let numbers = self.0.entry(force).or_default();
        let next = numbers.len() as u32 + 1;
        *numbers.entry(vehicle).or_insert(next)
    }
}

impl Battle {
    /// Makes or keeps a contact, and reports it if it is new or has moved on.
    pub(super) fn note_seen(&mut self, observer: usize, target: usize) {
        let position = self.platoons[target].motion.position;
        if let Some(contact) = self.platoons[observer].contacts.get_mut(&target) {
            contact.seen_at = position;
            if contact.reported_at.distance(position) < REPORTED_MOVE_M {
                return;
            }
        }
        let vehicles = self.platoons[target].elements.iter().map(|it| it.vehicles).collect();
        let contact = Contact { seen_at: position, reported_at: position, vehicles };
        self.tell_of_all(observer, target, &contact, State::Seen);
        self.platoons[observer].contacts.insert(target, contact);
        if let Err(place) = self.observers.binary_search(&observer) {
            self.observers.insert(place, observer);
        }
    }

    pub(super) fn note_lost(&mut self, observer: usize, target: usize) {
        if let Some(contact) = self.platoons[observer].contacts.remove(&target) {
            self.tell_of_all(observer, target, &contact, State::Lost);
        }
    }

    /// Adds the frame's losses to what each platoon has noted, and sends that. A platoon that has just
    /// been destroyed still reports, or its force would go on believing that it sees its contacts.
    pub(super) fn send_spot_reports(&mut self) {
        let mut observers = std::mem::take(&mut self.observers);
        for &observer in &observers {
            let mut contacts = std::mem::take(&mut self.platoons[observer].contacts);
            contacts.retain(|&target, contact| {
                self.note_losses(observer, target, contact);
                if self.platoons[observer].is_destroyed() {
                    self.tell_of_all(observer, target, contact, State::Lost);
                }
                !self.platoons[observer].is_destroyed() && !self.platoons[target].is_destroyed()
            });
            let platoon = &mut self.platoons[observer];
            platoon.contacts = contacts;
            if !platoon.news.is_empty() {
                let contacts = std::mem::take(&mut platoon.news);
                let report = SpotReport { aggregate: platoon.name.clone(), contacts };
                self.reports.push((platoon.force, Body::SpotReport(report)));
            }
        }
        observers.retain(|&observer| !self.platoons[observer].contacts.is_empty());
        self.observers = observers;
    }

    fn note_losses(&mut self, observer: usize, target: usize, contact: &mut Contact) {
        for (element, known) in contact.vehicles.iter_mut().enumerate() {
            let left = self.platoons[target].elements[element].vehicles;
            let lost = left..std::mem::replace(known, left);
            self.tell(observer, (target, element, lost), contact.seen_at, State::Destroyed);
        }
    }

    fn tell_of_all(&mut self, observer: usize, target: usize, contact: &Contact, state: State) {
        for (element, &count) in contact.vehicles.iter().enumerate() {
            self.tell(observer, (target, element, 0..count), contact.seen_at, state);
        }
    }

    fn tell(
        &mut self,
        observer: usize,
        (target, element, vehicles): (usize, usize, Range<usize>),
        position: Vec2,
        state: State,
    ) {
        for vehicle in vehicles {
            let kind = self.platoons[target].elements[element].kind;
            let news = bml::Contact {
                track: self
                    .tracks
                    .number(self.platoons[observer].force, [target, element, vehicle]),
                state: state.into(),
                force: self.platoons[target].force,
                entity_type: self.equipment.vehicles[kind].entity_type.0,
                location: Some(self.landscape.plane().to_lat_lon(position).into()),
                identification: Identification::Identified.into(),
            };
            self.platoons[observer].news.push(news);
        }
    }
}
