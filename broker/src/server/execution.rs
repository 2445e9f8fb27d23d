//! One running federation: its core, with its files, streams and clock.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::clock_request::Command;
use sandtable_proto::rti::{self, FederationStatus, Up};
use tonic::Status;

use super::Options;
use super::clock::Clock;
use super::downstream::Downstream;
use super::stall::StallWatch;
use crate::{Archive, Core, Ending, FederateId, Notice, Output};

/// How often progress and stalls are looked for, and the recording is flushed.
const WATCH_PERIOD: Duration = Duration::from_millis(100);

pub(super) struct Execution {
    pub name: String,
    state: Mutex<State>,
    /// Wakes [`Execution::supervise`] when the clock is set or the federation ends.
    changed: Condvar,
}

struct State {
    core: Core,
    clock: Clock,
    archive: Option<Archive>,
    streams: BTreeMap<FederateId, Arc<Downstream>>,
    /// Set once the federation has ended and its files are closed.
    ending: Option<Ending>,
}

impl Execution {
    pub fn new(mut core: Core, archive: Option<Archive>, mut clock: Clock) -> Self {
        clock.tick(&mut core);
        let name = core.federation().name.clone();
        let state = State { core, clock, archive, streams: BTreeMap::new(), ending: None };
        Self { name, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Calls the core, and then carries out all that it asks for.
    pub fn with_core<T>(&self, call: impl FnOnce(&mut Core) -> T) -> T {
        let mut state = self.lock();
        let result = call(&mut state.core);
        self.settle(&mut state);
        result
    }

    pub fn join(&self, first: &Up, downstream: Arc<Downstream>) -> Result<FederateId, String> {
        let mut state = self.lock();
        let id = state.core.handle_join(first)?;
        state.streams.insert(id, downstream);
        let federate = state.core.catalogue().federates[id.index()].clone();
        Notice::Joined { federation: self.name.clone(), federate }.publish();
        self.settle(&mut state);
        Ok(id)
    }

    pub fn set_clock(&self, command: Command) -> Result<rti::Clock, String> {
        let state = &mut *self.lock();
        let outcome = state.clock.command(command, &mut state.core);
        self.settle(state);
        self.changed.notify_one();
        outcome.map(|()| state.clock.read(&state.core))
    }

    pub fn status(&self) -> FederationStatus {
        self.lock().status()
    }

    pub fn ending(&self) -> Option<Ending> {
        self.lock().ending.clone()
    }

    /// Drives the clock and tells of progress and stalls, until the federation has ended.
    pub fn supervise(&self, options: &Options) -> Ending {
        let mut stalls = StallWatch::new(options.stall_after);
        let (mut looked, mut reported) = (Instant::now(), LogicalTime::ZERO);
        let mut guard = self.lock();
        loop {
            let state = &mut *guard;
            let wait = state.clock.tick(&mut state.core).unwrap_or(WATCH_PERIOD);
            self.settle(state);
            if let Some(ending) = &state.ending {
                return ending.clone();
            }
            if looked.elapsed() >= WATCH_PERIOD {
                looked = Instant::now();
                state.archive.iter_mut().for_each(|archive| archive.flush(&mut state.core));
                stalls.look(&state.status(), looked).inspect(Notice::publish);
                if stalls.is_stalled() {
                    state.core.handle_impatience();
                    self.settle(state);
                }
                if options.reports_progress && state.core.now() > reported {
                    reported = state.core.now();
                    let (federation, time_us) = (self.name.clone(), reported.as_micros());
                    Notice::Progress { federation, time_us }.publish();
                }
            }
            guard =
                self.changed.wait_timeout(guard, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn settle(&self, state: &mut State) {
        match &mut state.archive {
            Some(archive) => archive.drain(&mut state.core),
            None => while state.core.poll_record().is_some() {},
        }
        // The files are closed before the last federate learns that it may go.
        let ended = state.core.ending().filter(|_| state.ending.is_none()).cloned();
        let ended = ended.map(|ending| state.close(ending));
        while let Some((id, output)) = state.core.poll_output() {
            self.forward(state, id, output);
        }
        if let Some(ending) = ended {
            for stream in std::mem::take(&mut state.streams).into_values() {
                stream.end(&Status::aborted(&ending.reason));
            }
            state.ending = Some(ending.clone());
            Notice::Ended { federation: self.name.clone(), ending }.publish();
            self.changed.notify_one();
        }
    }

    fn forward(&self, state: &mut State, id: FederateId, output: Output) {
        let error = match output {
            Output::Frame(frame) => {
                return state.streams.get(&id).into_iter().for_each(|stream| stream.send(&frame));
            }
            Output::Resigned => None,
            Output::Evicted(error) => Some(error),
        };
        if let Some(stream) = state.streams.remove(&id) {
            stream.end(&error.as_ref().map_or(Status::ok(""), Status::invalid_argument));
        }
        let federate = state.core.catalogue().federates[id.index()].clone();
        Notice::Left { federation: self.name.clone(), federate, error }.publish();
    }
}

impl State {
    fn status(&self) -> FederationStatus {
        FederationStatus { clock: Some(self.clock.read(&self.core)), ..self.core.status() }
    }

    fn close(&mut self, ending: Ending) -> Ending {
        match self.archive.take().map(|archive| archive.finish(&ending)) {
            Some(Err(error)) if !ending.failed => {
                Ending { reason: error.message, failed: true, ..ending }
            }
            _ => ending,
        }
    }
}
