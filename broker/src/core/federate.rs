//! What the broker knows of one federate.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Advance, Batch, Timing, Up};

use super::queue::Queue;
use super::replay::Eviction;
use super::stamp::Stamp;
use super::subscriptions::Subscriptions;
use crate::RosterEntry;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    /// Has not joined, or has left.
    #[default]
    Absent,
    /// Has been sent its welcome. Nobody waits for a late joiner that is still loading.
    Welcomed,
    /// Has asked to enter, and waits for the time at which the journal has it do so.
    Entering,
    /// In its first step.
    Starting,
    /// In a later step.
    Stepping,
    Waiting(Request),
    /// Has the turn, while its request still stands.
    Interim(Request),
}

/// What a federate waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Request {
    pub kind: RequestKind,
    pub asked: Stamp,
    /// What it would be granted if no further message came.
    pub wanted: Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RequestKind {
    Advance,
    NextMessage {
        available: bool,
    },
    /// Anything in receive order, with no advance.
    Receive,
}

impl Request {
    /// Takes note of a timestamped message for the federate.
    fn wake(&mut self, stamp: Stamp) {
        if let RequestKind::NextMessage { available } = self.kind {
            self.wanted = self.wanted.min(if available { stamp } else { Stamp::last(stamp.time) });
        }
    }
}

/// A name on the federation's books. It outlasts the federate, which may come back.
#[derive(Default)]
pub(super) struct Federate {
    pub entry: RosterEntry,
    pub stay: Stay,
    /// How often it has joined.
    pub stays: u32,
    /// Whether it has ever taken a step as anything but a watcher.
    pub has_taken_part: bool,
    /// Why its last stay was cut short, if it was.
    pub failure: Option<String>,
    /// It sends nothing earlier, even if it shortens its lookahead.
    pub promised: Stamp,
    /// The latest stamp at which objects of its come into being, or all go.
    pub registers_until: Stamp,
    /// The latest stamp at which its subscriptions change.
    pub subscribes_until: Stamp,
    /// How many object ids it has used.
    pub objects_made: u32,
    /// What it has sent that is not yet committed.
    pub pending_bytes: usize,
    pub steps: u64,
    pub messages_sent: u64,
    pub messages_delivered: u64,
    /// From a journal that is being replayed.
    pub joins_due: VecDeque<Stamp>,
    pub evictions_due: VecDeque<Eviction>,
}

/// What is forgotten when a federate leaves.
#[derive(Default)]
pub(super) struct Stay {
    pub state: State,
    pub granted: Stamp,
    /// Set if it regulates.
    pub lookahead: Option<Duration>,
    pub constrained: bool,
    pub watcher: bool,
    /// Lower ids of its own are those of objects that an earlier stay has left behind.
    pub first_object: u64,
    pub published: BTreeSet<u32>,
    pub subscriptions: Subscriptions,
    pub queue: Queue,
    /// The frames of a turn that has no request yet, and their size.
    pub unfinished: (Vec<Up>, usize),
    /// How much of the catalogue's list of federates it has been told.
    pub names_told: usize,
    pub frames_received: u64,
    pub frames_sent: u64,
}

impl Federate {
    pub fn is_present(&self) -> bool {
        self.stay.state != State::Absent
    }

    /// Whether it has been and gone, and the start does not wait for it to come back.
    pub fn has_left(&self) -> bool {
        self.stays > 0 && !self.is_present() && !self.delays_start()
    }

    pub fn has_entered(&self) -> bool {
        !matches!(self.stay.state, State::Absent | State::Welcomed | State::Entering)
    }

    /// Whether time cannot start because of it.
    pub fn delays_start(&self) -> bool {
        !self.entry.optional && self.steps == 0
    }

    pub fn request(&self) -> Option<Request> {
        match self.stay.state {
            State::Waiting(request) | State::Interim(request) => Some(request),
            _ => None,
        }
    }

    pub fn timing(&self) -> Timing {
        let Stay { lookahead, constrained, watcher, .. } = self.stay;
        let lookahead_us = lookahead.map(|lookahead| (LogicalTime::ZERO + lookahead).as_micros());
        Timing { lookahead_us, constrained, watcher }
    }

    /// Takes a timing that has been checked.
    pub fn set_timing(&mut self, timing: Timing, frontier: Stamp) {
        self.promised = match self.earliest_at(self.stay.granted) {
            Some(earliest) => earliest,
            None => self.promised.max(frontier.next()),
        };
        if !timing.constrained {
            self.stay.queue.release();
        }
        self.stay.lookahead =
            timing.lookahead_us.map(|us| Duration::from_micros(us.unsigned_abs()));
        self.stay.constrained = timing.constrained;
        self.stay.watcher = timing.watcher;
    }

    /// The earliest stamp that it could send if it were granted `granted`, if it regulates.
    pub fn earliest_at(&self, granted: Stamp) -> Option<Stamp> {
        Some(granted.after(self.stay.lookahead?).max(self.promised))
    }

    /// The earliest stamp that it may send in the turn that it has.
    pub fn earliest_in_turn(&self) -> Option<Stamp> {
        self.earliest_at(self.request().map_or(self.stay.granted, |request| request.asked))
    }

    /// The earliest stamp at which it could still act, unless a further message wakes it sooner.
    pub fn earliest_outgoing(&self) -> Stamp {
        let own = match self.stay.state {
            State::Absent | State::Welcomed | State::Entering => None,
            // What it subscribes to in its first step, it is to get from the very time of entering.
            State::Starting => self.stay.lookahead.map(|_| self.stay.granted.next()),
            State::Stepping => self.earliest_at(self.stay.granted),
            State::Waiting(request) | State::Interim(request) => self.earliest_at(request.wanted),
        };
        let own = own.unwrap_or(Stamp::NEVER);
        self.joins_due.front().map_or(own, |join| own.min(join.next()))
    }

    /// What a checked time request comes to.
    pub fn advance_request(&self, advance: Advance) -> Request {
        let Stay { granted, constrained, lookahead, .. } = self.stay;
        let time = LogicalTime::from_micros(advance.time_us);
        if advance.next_message && time == LogicalTime::NEVER && !constrained && lookahead.is_none()
        {
            return self.receive_request();
        }
        let asked = match advance.available {
            true if time == granted.time => granted.next().min(Stamp::last(time)),
            true => Stamp::first(time),
            false => Stamp::last(time),
        };
        let kind = match advance.next_message {
            true => RequestKind::NextMessage { available: advance.available },
            false => RequestKind::Advance,
        };
        let mut request = Request { kind, asked, wanted: asked };
        if let Some(next) = self.stay.queue.first_stamp() {
            request.wake(next);
        }
        request
    }

    pub fn receive_request(&self) -> Request {
        Request { kind: RequestKind::Receive, asked: self.stay.granted, wanted: self.stay.granted }
    }

    /// Queues a batch that was committed at `stamp`, in the order that the federate is to get it in.
    pub fn deliver(&mut self, stamp: Stamp, mut batch: Batch, queue_bytes: usize) {
        let stay = &mut self.stay;
        batch.receive_order |= !stay.constrained || stamp <= stay.granted;
        if batch.receive_order {
            stay.queue.push_unordered(batch, stay.granted);
            if stay.watcher {
                stay.queue.keep_within(queue_bytes);
            }
        } else {
            stay.queue.push_ordered(stamp, batch);
            if let State::Waiting(request) | State::Interim(request) = &mut stay.state {
                request.wake(stamp);
            }
        }
    }
}
