use std::collections::BTreeSet;

use crate::{Proposition, Snapshot};

/// Keeps an agent up to date with no more than what has changed. It may look as seldom as it likes, and misses no event.
#[derive(Debug, Default)]
pub struct Percepts {
    /// What the agent has been told.
    told: BTreeSet<Proposition>,
    /// What holds, and the events since it was last told.
    present: BTreeSet<Proposition>,
}

/// From one look to the next.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// Those that have come to hold, and the events.
    pub added: Vec<Proposition>,
    /// Those that no longer do, and the events of the last look.
    pub removed: Vec<Proposition>,
}

impl Percepts {
    /// Takes each snapshot in turn.
    pub fn see(&mut self, snapshot: &Snapshot) {
        self.present.retain(|proposition| proposition.began.is_some());
        self.present.extend(snapshot.propositions());
    }

    /// What has changed since the last call.
    pub fn changes(&mut self) -> Changes {
        let added = self.present.difference(&self.told).cloned().collect();
        let removed = self.told.difference(&self.present).cloned().collect();
        self.told = self.present.clone();
        self.present.retain(|proposition| proposition.began.is_none());
        Changes { added, removed }
    }
}
