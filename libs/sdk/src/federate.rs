use crate::{Failure, Inbox, LogicalTime, Outbox, Timing};

/// A member of a federation.
///
/// Runs repeat exactly if every federate regulates and is constrained, and what each sends depends
/// only on its briefing and its timestamped messages: no clock, no hash order, and no randomness but
/// from [`Briefing::seed`](crate::Briefing::seed).
pub trait Federate {
    /// Its part in time management as it joins. [`Outbox::set_timing`] changes that later.
    fn timing(&self) -> Timing;

    /// The first step, at [`Outbox::now`]: time zero, or the federation's time for a late joiner. What
    /// it subscribes to here, it gets from that very time.
    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure>;

    /// A later step, at the time granted. After the step in which [`Inbox::stop_reason`] is set the
    /// federate resigns whatever it returns, and what it sent in that step is dropped.
    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure>;

    /// Takes messages in receive order and news of synchronisation points that come while the
    /// federate waits for a grant. What it sends from here is in receive order too.
    ///
    /// Unless this is implemented, they are kept for the next step.
    fn receive(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<(), Failure> {
        let _ = outbox;
        inbox.keep_for_next_step();
        Ok(())
    }

    /// What it hands the program that holds the broker, as it resigns.
    #[doc(hidden)]
    fn parting_note(&self) -> Vec<u8> {
        Vec::new()
    }
}

macro_rules! forward {
    ($pointer:ty) => {
        impl<F: Federate + ?Sized> Federate for $pointer {
            fn timing(&self) -> Timing {
                (**self).timing()
            }

            fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
                (**self).start(outbox)
            }

            fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
                (**self).step(inbox, outbox)
            }

            fn receive(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<(), Failure> {
                (**self).receive(inbox, outbox)
            }

            fn parting_note(&self) -> Vec<u8> {
                (**self).parting_note()
            }
        }
    };
}

forward!(&mut F);
forward!(Box<F>);

/// When a federate wants its next step.
///
/// [`LogicalTime::NEVER`] may be asked for. Nobody then waits for this federate, and that time comes
/// only as the federation's last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// At this time, with every message up to it.
    AdvanceTo(LogicalTime),
    /// At the time of its next timestamped message, or at this time if none comes before it.
    MessageUntil(LogicalTime),
    /// Like `AdvanceTo`, but more messages for that same time may follow. With zero lookahead, the
    /// federate may itself still send for that time.
    AdvanceToAvailable(LogicalTime),
    /// Like `MessageUntil`, with the same difference.
    MessageUntilAvailable(LogicalTime),
    /// At the time that it has, once a message in receive order or news of a synchronisation point
    /// has come.
    Receive,
    /// Never: it leaves, and its objects are deleted.
    Resign,
}
