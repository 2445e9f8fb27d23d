//! The enemy vehicles that a platoon has in sight.

use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::bml::contact::Identification;

use super::mirror::Key;

/// One of them, as it was last reported.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub position: Vec2,
    pub identification: Identification,
}

/// In the order of their keys. They are read far more often than they change.
#[derive(Default)]
pub(super) struct Contacts(Vec<(Key, Contact)>);

impl Contacts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn prefetch(&self) {
        prefetch(&self.0[..]);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Contact)> + Clone {
        self.0.iter().copied()
    }

    /// Adds, changes or removes one.
    pub fn set(&mut self, key: Key, contact: Option<Contact>) {
        match (self.0.binary_search_by_key(&key, |&(key, _)| key), contact) {
            (Ok(place), Some(contact)) => self.0[place].1 = contact,
            (Ok(place), None) => _ = self.0.remove(place),
            (Err(place), Some(contact)) => self.0.insert(place, (key, contact)),
            (Err(_), None) => {}
        }
    }
}
