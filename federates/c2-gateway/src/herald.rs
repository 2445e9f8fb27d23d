//! Tells a hub's clients of each step once, however often the federation is played.

use std::sync::{Arc, Mutex};

use sandtable_sdk::LogicalTime;

use crate::exchange::Exchange;
use crate::live::Hub;
use crate::lock;

/// Clones share what has been told, so one outlasts any number of gateways.
#[derive(Clone)]
pub struct Herald {
    pub(crate) hub: Hub,
    told: Arc<Mutex<Option<Told>>>,
    /// Those of the gateway that has this clone.
    steps: u64,
    is_attached: bool,
}

#[derive(Clone, Copy)]
struct Told {
    /// By the gateways of this process.
    steps: u64,
    /// By those of an earlier one.
    until: Option<LogicalTime>,
}

impl Herald {
    /// One that has told nothing so far.
    pub fn new(hub: Hub) -> Self {
        Self { hub, told: Arc::default(), steps: 0, is_attached: false }
    }

    pub(crate) fn begin(
        &mut self,
        exchange: &Arc<Mutex<Exchange>>,
        repeats_until: Option<LogicalTime>,
    ) {
        // A broker that repeats nothing has begun another run.
        lock(&self.told).take_if(|_| repeats_until.is_none());
        lock(&self.told).get_or_insert(Told { steps: 0, until: repeats_until });
        self.show_if_caught_up(exchange, LogicalTime::ZERO);
    }

    /// Counts a step, and says whether it is news.
    pub(crate) fn count(&mut self, time: LogicalTime) -> bool {
        self.steps += 1;
        lock(&self.told).as_mut().is_none_or(|told| {
            let is_news = self.steps > told.steps && Some(time) > told.until;
            told.steps = told.steps.max(self.steps);
            is_news
        })
    }

    /// Newcomers get no picture of the past: an exchange is shown to them only once its next step is news.
    pub(crate) fn show_if_caught_up(&mut self, exchange: &Arc<Mutex<Exchange>>, next: LogicalTime) {
        let told = *lock(&self.told);
        if !self.is_attached
            && told.is_none_or(|it| self.steps >= it.steps && Some(next) > it.until)
        {
            self.is_attached = true;
            self.hub.attach(exchange.clone(), self.steps > 0);
        }
    }
}
