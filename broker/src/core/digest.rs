//! The hash of a run.
//!
//! It goes message by message and by name, so it is the same however a sender batches its messages
//! and whichever handles the FOM and the roster give out.

use std::fmt;
use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::wire;

/// Stands for a name in the digest.
pub(super) fn key(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

pub(super) struct Digest {
    hasher: Xxh3Default,
    federate_keys: Vec<u64>,
    /// The key of each class, and of each of its members.
    class_keys: Vec<(u64, Vec<u64>)>,
    /// The time of the messages that are being added.
    time: LogicalTime,
    /// A batch is gathered here, since the hasher is fastest on long input.
    buffer: Vec<u8>,
}

impl Digest {
    pub fn new(catalogue: &Catalogue) -> Self {
        let keys = |names: &[String]| names.iter().map(|name| key(name)).collect();
        Self {
            hasher: Xxh3Default::new(),
            federate_keys: keys(&catalogue.federates),
            class_keys: catalogue
                .classes
                .iter()
                .map(|c| (key(&c.name), keys(&c.members)))
                .collect(),
            time: LogicalTime::ZERO,
            buffer: Vec::new(),
        }
    }

    pub fn add_federate(&mut self, name: &str) {
        self.federate_keys.push(key(name));
    }

    /// Moves on to a later time. If that passes a multiple of `period`, returns the last one passed:
    /// the digest so far is then that of everything up to it.
    pub fn advance(&mut self, time: LogicalTime, period: Duration) -> Option<LogicalTime> {
        let period = (LogicalTime::ZERO + period).as_micros();
        let mark = LogicalTime::from_micros((time.as_micros() - 1) / period * period);
        let before = std::mem::replace(&mut self.time, time);
        (mark >= before && mark > LogicalTime::ZERO).then_some(mark)
    }

    /// Adds a batch, given the key of each row's object if it has objects.
    pub fn add(&mut self, batch: &Batch, object_keys: &[u64]) {
        let (class, members) = match batch.kind() {
            Kind::Stop => (key(&batch.names[0]), &[][..]),
            _ => {
                let (class, members) = &self.class_keys[batch.class as usize];
                (*class, &members[..])
            }
        };
        let sender = self.federate_keys.get(batch.sender as usize).copied().unwrap_or(0);
        let (time, kind, count) =
            (batch.time_us as u64, batch.kind as u64, batch.members.len() as u64);
        let (audience, tag) = (key(&batch.audience), xxh3_64(&batch.tag));
        let shared = [time, sender, kind, class, audience, tag, count].map(u64::to_le_bytes);
        let shared = xxh3_64(shared.as_flattened()).to_le_bytes();
        self.buffer.clear();
        for (index, row) in wire::rows(batch).enumerate() {
            self.buffer.extend(shared);
            self.buffer.extend(object_keys.get(index).unwrap_or(&0).to_le_bytes());
            for (member, value) in row.values() {
                self.buffer.extend(members[member as usize].to_le_bytes());
                self.buffer.extend((value.len() as u32).to_le_bytes());
                self.buffer.extend(value);
            }
        }
        self.hasher.update(&self.buffer);
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.hasher.digest128())
    }
}
