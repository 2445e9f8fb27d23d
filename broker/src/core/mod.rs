//! The broker's logic, free of I/O and of any clock.
//!
//! What federates send waits in `pending` until nothing earlier or as early can still be sent. It is
//! then *committed*: put in its final order, applied to the objects, hashed, recorded and routed to
//! the inboxes. An inbox goes out with its federate's grant.

mod check;
mod commit;
mod digest;
mod federate;
mod inject;
mod objects;
mod session;
mod setup;
mod subscriptions;
mod time;

use std::collections::{BTreeMap, VecDeque};

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Batch, Catalogue, Down, RecordedStep, Subscription};
use sandtable_recording::journal::Entry;
use serde::{Deserialize, Serialize};

use self::digest::Digest;
use self::federate::Federate;
use self::objects::Objects;
use crate::Federation;

/// A federate's place on the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FederateId(u32);

impl FederateId {
    /// The place as an index, from zero.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something for the edge to write down.
#[derive(Clone, Debug)]
pub enum Record {
    /// For the recording.
    Step(RecordedStep),
    /// For the journal.
    Journal(Entry),
}

/// How a federation ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// The logical time reached.
    pub time_us: i64,
    /// The hash of every message up to then.
    pub digest: String,
    /// Why.
    pub reason: String,
    /// Whether it was cut off, as opposed to stopped or left by its federates.
    pub failed: bool,
}

/// Something timestamped that waits to be committed.
enum Operation {
    Send(Batch),
    Subscribe(Subscription),
    Resign,
}

/// One federation.
///
/// After each `handle_*` call, drain [`Core::poll_record`] and then [`Core::poll_frame`], in that
/// order, so that no federate hears of an outside input that is not yet in the journal.
pub struct Core {
    federation: Federation,
    catalogue: Catalogue,
    /// Sorted by name, so that handles do not depend on the order of joining.
    federates: Vec<Federate>,
    /// By time, with the sender's handle, in order of arrival.
    pending: BTreeMap<LogicalTime, Vec<(u32, Operation)>>,
    objects: Objects,
    digest: Digest,
    /// The latest time that has been committed or granted.
    frontier: LogicalTime,
    /// Nothing later is committed or granted.
    limit: LogicalTime,
    /// Why the federation stops at the frontier, once it does.
    stop: Option<String>,
    ending: Option<Ending>,
    frames: VecDeque<(FederateId, Down)>,
    records: VecDeque<Record>,
}

impl Core {
    /// The next frame to send.
    pub fn poll_frame(&mut self) -> Option<(FederateId, Down)> {
        self.frames.pop_front()
    }

    /// The next thing to write down.
    pub fn poll_record(&mut self) -> Option<Record> {
        self.records.pop_front()
    }

    /// Holds the federation at a time, which pauses or paces it. The default is never.
    pub fn handle_limit(&mut self, limit: LogicalTime) {
        self.limit = limit;
        self.advance();
    }

    /// Ends the federation as failed, unless it has ended already.
    pub fn handle_failure(&mut self, reason: String) {
        if self.ending.is_none() {
            self.frames.clear();
            self.end(reason, true);
        }
    }

    /// How the federation ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The latest time that any federate has reached.
    pub fn time(&self) -> LogicalTime {
        self.frontier
    }

    /// Whether every federate has joined and taken its first step.
    pub fn has_started(&self) -> bool {
        self.federates.iter().all(Federate::has_started)
    }

    /// The federates and classes, by handle.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    pub(crate) fn federation(&self) -> &Federation {
        &self.federation
    }

    fn end(&mut self, reason: String, failed: bool) {
        let (time_us, digest) = (self.frontier.as_micros(), self.digest.to_string());
        self.ending = Some(Ending { time_us, digest, reason, failed });
    }

    fn send(&mut self, to: FederateId, frame: Down) {
        let federate = &mut self.federates[to.index()];
        federate.frames_sent += 1;
        self.frames.push_back((to, Down { number: federate.frames_sent, ..frame }));
    }

    /// Outside input has the empty name.
    fn sender_name(&self, sender: u32) -> &str {
        self.catalogue.federates.get(sender as usize).map_or("", String::as_str)
    }
}
