//! The objects that exist at the frontier, with their latest values.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::Batch;
use sandtable_proto::rti::batch::Kind;

use super::digest;
use crate::wire::{self, Row};

struct Object {
    name: String,
    key: u64,
    owner: u32,
    class: u32,
    audience: String,
    values: Vec<(u32, Vec<u8>)>,
}

impl Object {
    fn store(&mut self, row: Row<'_>) {
        for (member, value) in row.values() {
            match self.values.iter_mut().find(|(known, _)| *known == member) {
                Some((_, stored)) => value.clone_into(stored),
                None => self.values.push((member, value.into())),
            }
        }
    }

    /// A batch of one row about this object, with no values so far.
    fn batch(&self, id: u64, kind: Kind, time: LogicalTime) -> Batch {
        Batch {
            kind: kind.into(),
            time_us: time.as_micros(),
            class: self.class,
            audience: self.audience.clone(),
            rows: 1,
            objects: vec![id],
            sender: self.owner,
            ..Batch::default()
        }
    }
}

#[derive(Default)]
pub(super) struct Objects {
    by_id: FxHashMap<u64, Object>,
    /// Also gives the order in which objects are listed.
    ids_by_name: BTreeMap<String, u64>,
    /// What [`Objects::apply`] returns.
    keys: Vec<u64>,
}

impl Objects {
    /// Applies a batch, and returns the digest's key for each of its objects.
    pub fn apply(&mut self, batch: &Batch) -> Result<&[u64], String> {
        self.keys.clear();
        for (&id, name) in batch.objects.iter().zip(&batch.names) {
            self.register(id, name, batch)?;
        }
        for (&id, row) in batch.objects.iter().zip(wire::rows(batch)) {
            let object = self.by_id.get_mut(&id).filter(|object| object.owner == batch.sender);
            let object = object.ok_or_else(|| format!("it owns no object with the id {id:#x}"))?;
            if object.class != batch.class || object.audience != batch.audience {
                return Err(format!("it changed the class or audience of {:?}", object.name));
            }
            self.keys.push(object.key);
            object.store(row);
            if batch.kind() == Kind::Delete {
                self.ids_by_name.remove(&object.name);
                self.by_id.remove(&id);
            }
        }
        Ok(&self.keys)
    }

    fn register(&mut self, id: u64, name: &str, batch: &Batch) -> Result<(), String> {
        if id >> 32 != u64::from(batch.sender) || self.by_id.contains_key(&id) {
            return Err(format!("the id {id:#x} of {name:?} is in use, or not one of its own"));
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
        self.ids_by_name.insert(name.into(), id);
        self.by_id.insert(id, object);
        Ok(())
    }

    fn in_order(&self) -> impl Iterator<Item = (u64, &Object)> {
        self.ids_by_name.values().map(|id| (*id, &self.by_id[id]))
    }

    /// The batches that delete all of one federate's objects.
    pub fn deletions(&self, owner: u32, time: LogicalTime) -> Vec<Batch> {
        let owned = self.in_order().filter(|(_, object)| object.owner == owner);
        owned.map(|(id, object)| object.batch(id, Kind::Delete, time)).collect()
    }

    /// The batches that would tell a newcomer of every object and its values.
    pub fn descriptions(&self, time: LogicalTime) -> impl Iterator<Item = Batch> {
        self.in_order().flat_map(move |(id, object)| {
            let names = vec![object.name.clone()];
            let register = Batch { names, ..object.batch(id, Kind::Register, time) };
            let update = Batch {
                members: object.values.iter().map(|(member, _)| *member).collect(),
                lengths: object.values.iter().map(|(_, value)| value.len() as u32).collect(),
                values: object.values.iter().flat_map(|(_, value)| value).copied().collect(),
                ..object.batch(id, Kind::Update, time)
            };
            [register, update]
        })
    }
}
