//! The broker's logic, free of I/O and of any clock.
//!
//! A timestamped message waits in `pending` until nothing earlier or as early can still be sent. It
//! is then *committed*: put in its final order, applied to the objects, hashed, recorded and routed
//! to the queues. One in receive order is committed as it comes, and is not hashed. A queue goes out
//! with its federate's next turn.

mod check;
mod commit;
mod conflate;
mod digest;
mod discovery;
mod federate;
mod flow;
mod inject;
mod membership;
mod objects;
mod points;
mod queue;
mod replay;
mod session;
mod setup;
mod stamp;
mod status;
mod subscriptions;
mod time;
mod turn;
mod update_requests;

use std::collections::{BTreeMap, VecDeque};

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Batch, Catalogue, Down, RecordedStep, Subscription};
use sandtable_recording::journal::Entry;
use serde::{Deserialize, Serialize};

use self::digest::Digest;
use self::federate::Federate;
use self::objects::Objects;
use self::points::Point;
use self::stamp::Stamp;
use crate::Federation;

/// One stay of a federate, from its join until it leaves. Calls with the id of a stay that is over
/// are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FederateId {
    handle: u32,
    stay: u32,
}

impl FederateId {
    /// The federate's place in the catalogue.
    pub fn index(self) -> usize {
        self.handle as usize
    }
}

/// Something for a federate's stream.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly every output is a frame")]
pub enum Output {
    /// The next frame.
    Frame(Down),
    /// The stream ends, since the federate has resigned.
    Resigned,
    /// The stream ends with this error, and the federation goes on.
    Evicted(String),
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
    /// The hash of every timestamped message up to then.
    pub digest: String,
    /// Why.
    pub reason: String,
    /// Whether it was cut off, as opposed to stopped or left by its federates.
    pub failed: bool,
}

/// Something that takes effect when it is committed.
enum Operation {
    Send(Batch),
    Subscribe(Vec<Subscription>),
    DeleteAll { receive_order: bool },
}

/// One federation.
///
/// After each `handle_*` call, drain [`Core::poll_record`] and then [`Core::poll_output`], in that
/// order, so that no federate hears of an outside input that is not yet in the journal.
pub struct Core {
    federation: Federation,
    catalogue: Catalogue,
    /// By handle: the roster in order of name, then the others as they come. A name keeps its handle.
    federates: Vec<Federate>,
    /// With the sender's handle, in order of arrival.
    pending: BTreeMap<Stamp, Vec<(u32, Operation)>>,
    /// How much of that is outside input.
    outside_bytes: usize,
    objects: Objects,
    points: BTreeMap<String, Point>,
    digest: Digest,
    /// Whether every federate that the roster waits for has taken its first step.
    started: bool,
    /// Everything up to here has been committed, and nothing later has been or is promised to anyone.
    frontier: Stamp,
    /// Nothing later is committed or granted.
    limit: LogicalTime,
    /// Why the federation stops at the frontier, once it does.
    stop: Option<String>,
    /// When and why the run that is being replayed was stopped.
    stop_due: Option<(LogicalTime, String)>,
    ending: Option<Ending>,
    outputs: VecDeque<(FederateId, Output)>,
    records: VecDeque<Record>,
}

impl Core {
    /// The next thing to send.
    pub fn poll_output(&mut self) -> Option<(FederateId, Output)> {
        self.outputs.pop_front()
    }

    /// The next thing to write down.
    pub fn poll_record(&mut self) -> Option<Record> {
        self.records.pop_front()
    }

    /// Holds the federation at a time, which pauses or paces it. The default is never.
    pub fn handle_limit(&mut self, limit: LogicalTime) {
        let last = self.stop_due.as_ref().map_or(LogicalTime::NEVER, |(time, _)| *time);
        self.limit = limit.min(last).max(self.frontier.time);
        self.advance();
    }

    /// Stops the federation where it is, with a last step for each federate.
    pub fn handle_stop(&mut self, reason: String) {
        self.stop.get_or_insert(reason);
        self.advance();
    }

    /// Ends the federation as failed, unless it has ended already.
    pub fn handle_failure(&mut self, reason: String) {
        if self.ending.is_none() {
            self.outputs.clear();
            self.end(reason, true);
        }
    }

    /// How the federation ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Whether every federate that the roster waits for has joined and taken its first step.
    pub fn has_started(&self) -> bool {
        self.started
    }

    /// The federates and classes, by handle.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// What it was made from.
    pub fn federation(&self) -> &Federation {
        &self.federation
    }

    /// The time up to which all is final. A stop takes effect there.
    pub(crate) fn frontier(&self) -> LogicalTime {
        self.frontier.time
    }

    /// Has the edge journal something of its own, in its place among the core's records.
    pub(crate) fn handle_entry(&mut self, entry: Entry) {
        self.records.push_back(Record::Journal(entry));
    }

    fn end(&mut self, reason: String, failed: bool) {
        let (time_us, digest) = (self.frontier.time.as_micros(), self.digest.to_string());
        self.ending = Some(Ending { time_us, digest, reason, failed });
    }

    pub(crate) fn is_over(&self) -> bool {
        self.stop.is_some() || self.ending.is_some()
    }

    fn id(&self, handle: u32) -> FederateId {
        FederateId { handle, stay: self.federates[handle as usize].stays }
    }

    fn send(&mut self, handle: u32, mut frame: Down) {
        let stay = &mut self.federates[handle as usize].stay;
        stay.frames_sent += 1;
        frame.number = stay.frames_sent;
        self.outputs.push_back((self.id(handle), Output::Frame(frame)));
    }

    /// Outside input has the empty name.
    fn name(&self, handle: u32) -> &str {
        self.catalogue.federates.get(handle as usize).map_or("", String::as_str)
    }

    fn handle_of(&self, name: &str) -> Option<u32> {
        self.catalogue.federates.iter().position(|known| known == name).map(|index| index as u32)
    }

    fn federates(&self) -> impl Iterator<Item = (u32, &Federate)> + Clone {
        (0..).zip(&self.federates)
    }
}
