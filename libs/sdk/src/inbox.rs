use std::sync::Arc;

use sandtable_broker::wire::{self, Row};
use sandtable_proto::rti::{Batch, Catalogue, batch};

use crate::{Class, LogicalTime, Member};

/// A grant, and the messages that come with it.
#[derive(Debug, Default)]
pub struct Inbox {
    pub(crate) time: LogicalTime,
    pub(crate) stop: Option<String>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) catalogue: Arc<Catalogue>,
}

impl Inbox {
    /// The time granted. No message for this time or earlier is still to come.
    pub fn time(&self) -> LogicalTime {
        self.time
    }

    /// Why the federation stops, if this is its last step.
    pub fn stop_reason(&self) -> Option<&str> {
        self.stop.as_deref()
    }

    /// The messages since the last step: by time, then sender name, then the sender's own order.
    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        let catalogue = &*self.catalogue;
        self.batches.iter().flat_map(move |batch| {
            wire::rows(batch).enumerate().map(move |(index, row)| Message {
                catalogue,
                batch,
                index,
                row,
            })
        })
    }
}

/// Identifies an object for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u64);

/// What a [`Message`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// An object exists, and has this name.
    Discovery(ObjectId, &'a str),
    /// Some of an object's attributes have new values.
    Update(ObjectId),
    /// An object is gone.
    Removal(ObjectId),
    /// Something happened.
    Interaction,
}

/// One message of an [`Inbox`].
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    catalogue: &'a Catalogue,
    batch: &'a Batch,
    index: usize,
    row: Row<'a>,
}

impl<'a> Message<'a> {
    /// What it says.
    pub fn kind(&self) -> Kind<'a> {
        let object = self.batch.objects.get(self.index).copied().map(ObjectId);
        match (self.batch.kind(), object, self.batch.names.get(self.index)) {
            (_, None, _) => Kind::Interaction,
            (_, Some(object), Some(name)) => Kind::Discovery(object, name),
            (batch::Kind::Delete, Some(object), None) => Kind::Removal(object),
            (_, Some(object), None) => Kind::Update(object),
        }
    }

    /// Whether it arrived under this class: the nearest subscribed one at or above its own.
    pub fn is(&self, class: &Class) -> bool {
        self.batch.class == class.handle
    }

    /// Its timestamp.
    pub fn time(&self) -> LogicalTime {
        LogicalTime::from_micros(self.batch.time_us)
    }

    /// The name of the federate that sent it, or `None` for outside input.
    pub fn sender(&self) -> Option<&'a str> {
        self.catalogue.federates.get(self.batch.sender as usize).map(String::as_str)
    }

    /// Its audience label, which is empty if it was for everyone.
    pub fn audience(&self) -> &'a str {
        &self.batch.audience
    }

    /// The value of an attribute or parameter, if it carries one.
    pub fn value(&self, member: Member) -> Option<&'a [u8]> {
        self.row.values().find(|(known, _)| *known == member.0).map(|(_, value)| value)
    }
}
