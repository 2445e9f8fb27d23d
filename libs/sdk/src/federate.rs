use std::time::Duration;

use crate::{Failure, Inbox, LogicalTime, Outbox};

/// A member of a federation.
///
/// Runs repeat exactly if what it sends depends only on its briefing and its inboxes: no clock, no
/// hash order, and no randomness but from [`Briefing::seed`](crate::Briefing::seed).
pub trait Federate {
    /// How far ahead of its granted time it stamps what it sends. Must be positive. The longer it
    /// is, the less the others wait for this federate.
    fn lookahead(&self) -> Duration;

    /// The first step, at time zero. What it subscribes to here, it gets from the very start.
    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure>;

    /// A later step, at the time granted. After the step in which [`Inbox::stop_reason`] is set the
    /// federate resigns whatever it returns, and what it sent in that step is dropped.
    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure>;
}

impl<F: Federate + ?Sized> Federate for &mut F {
    fn lookahead(&self) -> Duration {
        (**self).lookahead()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        (**self).start(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        (**self).step(inbox, outbox)
    }
}

/// When a federate wants its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// At this time, with every message up to it.
    AdvanceTo(LogicalTime),
    /// At the time of its next message, or at this time if none comes before it.
    MessageUntil(LogicalTime),
    /// Never: it leaves, and its objects are deleted.
    Resign,
}
