use std::collections::VecDeque;
use std::time::Duration;

use crate::{AgentId, Outcome};

/// Something that an agent was told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<R> {
    /// When it was sent.
    pub time: Duration,
    /// Who sent it, unless it came from outside.
    pub from: Option<AgentId>,
    /// What it says.
    pub message: Message<R>,
}

/// What an [`Event`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message<R> {
    /// The agent has a new mission, for this reason.
    Mission(String),
    /// The sender, a subordinate, has come to the end of its mission.
    Ended(Outcome),
    /// One of the domain's reports.
    Report(R),
}

/// An agent's events, oldest first. Each is new for the one tick after it was sent. Of the old ones
/// only the last [`EventLog::KEPT`] are kept, so the log does not grow with the length of a run.
#[derive(Debug)]
pub struct EventLog<R> {
    events: VecDeque<Event<R>>,
    new: usize,
    unread: Vec<Event<R>>,
}

impl<R> EventLog<R> {
    /// How many old events are kept.
    pub const KEPT: usize = 64;

    pub(crate) fn empty() -> Self {
        Self { events: VecDeque::new(), new: 0, unread: Vec::new() }
    }

    /// Those that were sent since the tick before this one began.
    pub fn new_events(&self) -> impl DoubleEndedIterator<Item = &Event<R>> {
        self.events.range(self.events.len() - self.new..)
    }

    /// The old ones that are kept, and then the new.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Event<R>> {
        self.events.iter()
    }

    pub(crate) fn post(&mut self, time: Duration, from: Option<AgentId>, message: Message<R>) {
        self.unread.push(Event { time, from, message });
    }

    pub(crate) fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    pub(crate) fn turn_page(&mut self) {
        if self.new == 0 && self.unread.is_empty() {
            return;
        }
        self.events.drain(..self.events.len().saturating_sub(Self::KEPT));
        self.new = self.unread.len();
        self.events.extend(self.unread.drain(..));
    }
}
