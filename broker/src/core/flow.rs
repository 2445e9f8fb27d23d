//! Holds a sender back while a subscriber has too much of its messages still to take.
//!
//! A hold always begins at a federate that is free to act: one that has the turn, or has chosen to
//! stay at its time. So holds cannot deadlock a federation by themselves.

use std::collections::BTreeMap;

use super::Core;
use super::federate::{Federate, RequestKind, State};

/// What one federate may have sent that is not yet committed. Holding it back is no remedy here,
/// since messages stamped far ahead are committed only if it goes on.
pub(super) const MAX_PENDING_BYTES: usize = 1 << 30;

impl Core {
    pub(super) fn is_full(&self, federate: &Federate) -> bool {
        federate.stay.queue.bytes() > self.federation.queue_limit() && !federate.stay.watcher
    }

    /// Each federate that is to get no turn for now, with a subscriber that it waits for.
    pub(super) fn held_back(&self) -> BTreeMap<u32, u32> {
        let is_free = |federate: &Federate| match federate.stay.state {
            // One that regulates may be waiting for the very sender that it would hold. It need not
            // hold any: while it stays at its time, its queue gets nothing beyond its lookahead.
            State::Waiting(request) => {
                request.kind == RequestKind::Receive
                    && federate.stay.lookahead.is_none()
                    && !federate.stay.queue.has_unordered()
            }
            _ => true,
        };
        // After the stop nothing is delivered any more, and everyone is owed a last step.
        let holds = |f: &Federate| self.stop.is_none() && self.is_full(f) && is_free(f);
        let roots = self.federates().filter(|(_, federate)| holds(federate));
        let mut subscribers: Vec<u32> = roots.map(|(handle, _)| handle).collect();
        let (roots, mut held) = (subscribers.clone(), BTreeMap::new());
        while let Some(subscriber) = subscribers.pop() {
            for batch in self.federates[subscriber as usize].stay.queue.batches() {
                let Some(sender) = self.federates.get(batch.sender as usize) else { continue };
                if !held.contains_key(&batch.sender) && batch.sender != subscriber {
                    held.insert(batch.sender, subscriber);
                    if self.is_full(sender) && !roots.contains(&batch.sender) {
                        subscribers.push(batch.sender);
                    }
                }
            }
        }
        held
    }
}
