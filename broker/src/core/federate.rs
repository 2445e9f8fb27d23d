use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::Batch;

use super::subscriptions::Subscriptions;
use crate::RosterEntry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// On the roster, but not joined.
    Expected,
    /// In its first step.
    Starting,
    /// In a later step.
    Running,
    /// Waiting for this time.
    Advancing(LogicalTime),
    /// Waiting for its next message, or for this time.
    AwaitingMessage(LogicalTime),
    Resigned,
}

/// What the broker knows of one federate.
pub(super) struct Federate {
    pub state: State,
    pub granted: LogicalTime,
    /// Zero until the federate sets it.
    pub lookahead: Duration,
    pub published: BTreeSet<u32>,
    pub subscriptions: Subscriptions,
    /// Committed and not yet delivered, in final order.
    pub inbox: VecDeque<Batch>,
    pub frames_received: u64,
    pub frames_sent: u64,
}

impl Federate {
    pub fn new(entry: &RosterEntry) -> Self {
        Self {
            state: State::Expected,
            granted: LogicalTime::ZERO,
            lookahead: Duration::ZERO,
            published: BTreeSet::new(),
            subscriptions: Subscriptions::new(entry.audiences.clone()),
            inbox: VecDeque::new(),
            frames_received: 0,
            frames_sent: 0,
        }
    }

    pub fn has_started(&self) -> bool {
        !matches!(self.state, State::Expected | State::Starting)
    }

    /// The time that it would be granted if no further message came, if it is waiting.
    pub fn wanted(&self) -> Option<LogicalTime> {
        match self.state {
            State::Advancing(time) => Some(time),
            State::AwaitingMessage(until) => Some(match self.inbox.front() {
                Some(next) => until.min(LogicalTime::from_micros(next.time_us)),
                None => until,
            }),
            _ => None,
        }
    }

    /// The earliest timestamp that it could still send, unless a further message wakes it sooner.
    pub fn earliest_outgoing(&self) -> LogicalTime {
        match self.state {
            State::Expected | State::Starting => LogicalTime::ZERO,
            State::Resigned => LogicalTime::NEVER,
            _ => self.wanted().unwrap_or(self.granted) + self.lookahead,
        }
    }
}
