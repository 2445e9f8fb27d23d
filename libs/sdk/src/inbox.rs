use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sandtable_broker::wire::{self, Row};
use sandtable_proto::rti::{Batch, Catalogue, PointNotice, Turn, batch};

use crate::{Class, LogicalTime, Member};

/// A grant, and the messages that come with it.
#[derive(Debug, Default)]
pub struct Inbox {
    pub(crate) turn: Turn,
    pub(crate) batches: Vec<Batch>,
    pub(crate) points: Vec<PointNotice>,
    pub(crate) is_kept: AtomicBool,
    pub(crate) catalogue: Arc<Catalogue>,
}

impl Inbox {
    /// The time granted. If the federate is constrained, no timestamped message for an earlier time is
    /// still to come; nor for this time, unless it asked in an "available" form.
    pub fn time(&self) -> LogicalTime {
        LogicalTime::from_micros(self.turn.time_us)
    }

    /// The greatest available logical time: no federate that regulates now can send this one anything
    /// earlier, unless something unforeseen such as outside input wakes it. It is `None` if no other
    /// regulates.
    ///
    /// It depends on how fast the others run, so a federate that acts on it does not repeat.
    pub fn available_time(&self) -> Option<LogicalTime> {
        self.turn.available_us.map(LogicalTime::from_micros)
    }

    /// How many interactions a watcher has missed since its last step, because it lagged.
    pub fn lost(&self) -> u64 {
        self.turn.lost
    }

    /// What has happened to synchronisation points since the last step.
    pub fn points(&self) -> impl Iterator<Item = Point<'_>> {
        self.points.iter().map(
            |PointNotice { label, tag, synchronised, failed }| match synchronised {
                true => Point::Synchronised { label, failed },
                false => Point::Announced { label, tag },
            },
        )
    }

    /// In [`Federate::receive`](crate::Federate::receive), has all of this come again with the next step.
    pub fn keep_for_next_step(&self) {
        self.is_kept.store(true, Ordering::Relaxed);
    }

    /// Why the federation stops, if this is its last step.
    pub fn stop_reason(&self) -> Option<&str> {
        self.turn.stop.as_deref()
    }

    /// The messages since the last step. Timestamped ones come by time, then zero-lookahead round,
    /// then sender name, then the sender's own order.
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

/// News of a synchronisation point that this federate has a part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Point<'a> {
    /// It is open, and waits for [`Outbox::achieve_point`](crate::Outbox::achieve_point).
    Announced {
        /// Its label.
        label: &'a str,
        /// The tag that it was registered with.
        tag: &'a [u8],
    },
    /// All have achieved it.
    Synchronised {
        /// Its label.
        label: &'a str,
        /// Those who said that they did not succeed.
        failed: &'a [String],
    },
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
    /// Another federate asks for the attributes in [`Message::values`] of one of this one's objects.
    UpdateRequest(ObjectId),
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
            (batch::Kind::RequestUpdate, Some(object), None) => Kind::UpdateRequest(object),
            (_, Some(object), None) => Kind::Update(object),
        }
    }

    /// Whether it arrived under this class: the nearest subscribed one at or above its own.
    pub fn is(&self, class: &Class) -> bool {
        self.batch.class == class.handle
    }

    /// Whether it was delivered as it came, without waiting for its time.
    pub fn is_in_receive_order(&self) -> bool {
        self.batch.receive_order
    }

    /// The sender's tag, which is empty if there was none.
    pub fn tag(&self) -> &'a [u8] {
        &self.batch.tag
    }

    /// Each attribute or parameter that it carries, with its value.
    pub fn values(&self) -> impl Iterator<Item = (Member, &'a [u8])> + use<'a> {
        self.row.values().map(|(member, value)| (Member(member), value))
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

    /// Such as `Room.Temperature`.
    pub(crate) fn name_of(&self, member: Member) -> String {
        let class = self.catalogue.classes.get(self.batch.class as usize);
        let name = class
            .and_then(|it| Some(format!("{}.{}", it.name, it.members.get(member.0 as usize)?)));
        name.unwrap_or_else(|| "a member of another class".into())
    }

    /// The value of an attribute or parameter, if it carries one.
    pub fn value(&self, member: Member) -> Option<&'a [u8]> {
        self.row.values().find(|(known, _)| *known == member.0).map(|(_, value)| value)
    }
}
