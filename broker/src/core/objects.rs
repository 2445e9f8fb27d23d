//! The objects that exist at the frontier, with their latest values.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::Batch;
use sandtable_proto::rti::batch::Kind;

use super::digest;
use crate::wire::{self, Batcher, Header, Row};

pub(super) struct Object {
    pub name: String,
    key: u64,
    pub owner: u32,
    pub class: u32,
    pub audience: String,
    /// In order of member.
    values: Vec<(u32, Vec<u8>)>,
}

impl Object {
    pub fn values(&self) -> impl Iterator<Item = (u32, &[u8])> + Clone {
        self.values.iter().map(|(member, value)| (*member, &value[..]))
    }

    /// For a message about it from its owner.
    pub fn header(&self, kind: Kind, time: LogicalTime) -> Header<'_> {
        Header {
            audience: &self.audience,
            sender: self.owner,
            ..Header::new(kind, time, self.class)
        }
    }

    fn store(&mut self, row: Row<'_>) {
        for (member, value) in row.values() {
            match self.values.binary_search_by_key(&member, |(known, _)| *known) {
                Ok(index) => value.clone_into(&mut self.values[index].1),
                Err(index) => self.values.insert(index, (member, value.into())),
            }
        }
    }
}

/// Says which rows of a batch took effect, when not all did.
pub(super) struct Mishap {
    /// By row. Those beyond its end did not.
    pub applied: Vec<bool>,
    /// Without one, the rows left out were merely for objects that their owner has deleted.
    pub fault: Option<String>,
}

#[derive(Default)]
pub(super) struct Objects {
    by_id: FxHashMap<u64, Object>,
    /// Also gives the order in which objects are listed.
    ids_by_name: BTreeMap<String, u64>,
    /// The highest id that each owner has registered.
    highest_ids: FxHashMap<u32, u64>,
    /// The digest's key for each row that the last batch applied, and how many have been taken.
    keys: (Vec<u64>, usize),
}

impl Objects {
    /// Applies a registration, an update or a deletion.
    pub fn apply(&mut self, batch: &Batch) -> Result<(), Mishap> {
        self.keys.0.clear();
        self.keys.1 = 0;
        let mut mishap: Option<Mishap> = None;
        for (index, (&id, row)) in batch.objects.iter().zip(wire::rows(batch)).enumerate() {
            let outcome = match batch.names.get(index) {
                Some(name) => self.register(id, name, batch).map(|()| true),
                None => self.change(id, row, batch),
            };
            if matches!(outcome, Ok(true)) && mishap.is_none() {
                continue;
            }
            let mishap =
                mishap.get_or_insert_with(|| Mishap { applied: vec![true; index], fault: None });
            match outcome {
                Ok(applied) => mishap.applied.push(applied),
                Err(fault) => {
                    mishap.fault = Some(fault);
                    break;
                }
            }
        }
        mishap.map_or(Ok(()), Err)
    }

    /// The digest's keys for the next rows that the last batch applied.
    pub fn take_keys(&mut self, rows: u32) -> &[u64] {
        let (keys, taken) = &mut self.keys;
        *taken += rows as usize;
        &keys[*taken - rows as usize..*taken]
    }

    fn register(&mut self, id: u64, name: &str, batch: &Batch) -> Result<(), String> {
        if id >> 32 != u64::from(batch.sender) {
            return Err(format!("the id {id:#x} of {name:?} is not one of its own"));
        }
        if self.ids_by_name.contains_key(name) {
            return Err(format!("it registered {name:?}, but another object has that name"));
        }
        let object = Object {
            name: name.into(),
            key: digest::key(name),
            owner: batch.sender,
            class: batch.class,
            audience: batch.audience.clone(),
            values: Vec::new(),
        };
        self.keys.0.push(object.key);
        self.ids_by_name.insert(name.into(), id);
        self.by_id.insert(id, object);
        let highest = self.highest_ids.entry(batch.sender).or_default();
        *highest = id.max(*highest);
        Ok(())
    }

    /// Says whether the object still exists.
    fn change(&mut self, id: u64, row: Row<'_>, batch: &Batch) -> Result<bool, String> {
        let is_own = id >> 32 == u64::from(batch.sender);
        let Some(object) = self.by_id.get_mut(&id).filter(|_| is_own) else {
            return match is_own && self.highest_ids.get(&batch.sender) >= Some(&id) {
                true => Ok(false),
                false => Err(format!("it has registered no object with the id {id:#x} by then")),
            };
        };
        if object.class != batch.class || object.audience != batch.audience {
            return Err(format!("it changed the class or audience of {:?}", object.name));
        }
        self.keys.0.push(object.key);
        object.store(row);
        if batch.kind() == Kind::Delete {
            self.ids_by_name.remove(&object.name);
            self.by_id.remove(&id);
        }
        Ok(true)
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn get(&self, id: u64) -> Option<&Object> {
        self.by_id.get(&id)
    }

    /// By name.
    pub fn in_order(&self) -> impl Iterator<Item = (u64, &Object)> {
        self.ids_by_name.values().map(|id| (*id, &self.by_id[id]))
    }

    /// The batches that delete all of one federate's objects.
    pub fn deletions(&self, owner: u32, time: LogicalTime, receive_order: bool) -> Vec<Batch> {
        let mut batcher = Batcher::default();
        if self.highest_ids.contains_key(&owner) {
            for (id, object) in self.in_order().filter(|(_, object)| object.owner == owner) {
                let header = Header { receive_order, ..object.header(Kind::Delete, time) };
                batcher.add(&header, Some(id), None, std::iter::empty());
            }
        }
        batcher.take()
    }
}
