//! The federate. It holds one side's audiences and sends nothing, so it changes no run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sandtable_battlespace::{Aggregates, Radio};
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::Log;

/// How often it notes where the platoons are.
const STRIDE: Duration = Duration::from_secs(5);

/// A log that one thread keeps and others read. Clones share it.
#[derive(Clone)]
pub struct SharedLog {
    log: Arc<Mutex<Log>>,
    until: LogicalTime,
}

impl SharedLog {
    /// An empty one, which takes nothing that comes after a time.
    pub fn until(until: LogicalTime) -> Self {
        Self { log: Arc::default(), until }
    }

    /// As it stands.
    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a log.
pub struct Listener {
    radio: Radio,
    aggregates: Aggregates,
    shared: SharedLog,
}

impl Listener {
    /// Its roster entry says whose nets it hears.
    pub fn new(briefing: &Briefing, shared: SharedLog) -> Result<Self, Failure> {
        Ok(Self { radio: Radio::new(briefing)?, aggregates: Aggregates::new(briefing)?, shared })
    }

    fn next(&self, now: LogicalTime) -> Next {
        let until = self.shared.until;
        Next::AdvanceTo(if now < until { until.min(now + STRIDE) } else { LogicalTime::NEVER })
    }
}

impl Federate for Listener {
    fn timing(&self) -> Timing {
        Timing::constrained()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.aggregates.subscribe(outbox);
        Ok(self.next(outbox.now()))
    }

    fn step(&mut self, inbox: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        if inbox.time() <= self.shared.until && inbox.stop_reason().is_none() {
            let mut log = self.shared.lock();
            for message in inbox.messages() {
                self.aggregates.reflect(&message)?;
                self.radio
                    .receive(&message)?
                    .into_iter()
                    .for_each(|it| log.hear(it, message.time()));
            }
            log.look(&self.aggregates, inbox.time());
        }
        Ok(self.next(inbox.time()))
    }
}
