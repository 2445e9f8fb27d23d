//! One running federation: its core, with its files, sessions and clock.

mod joining;
mod outside;
mod recovery;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::federate_status::State as Shown;
use sandtable_proto::rti::federation_status::Result as Outcome;
use sandtable_proto::rti::{FederationStatus, Up};
use tonic::Status;

pub(super) use self::joining::Parting;
use self::recovery::Recovery;
use super::clock::Clock;
use super::downstream::Downstream;
use super::line::Line;
use super::stall::StallWatch;
use super::{Options, Steward};
use crate::{Archive, Core, Ending, FederateId, Marks, Notice, Output};

/// How often progress and stalls are looked for, and the recording is flushed.
const WATCH_PERIOD: Duration = Duration::from_millis(100);

pub(super) struct Execution {
    pub name: String,
    pub folder: Option<PathBuf>,
    state: Mutex<State>,
    /// Wakes [`Execution::supervise`] when the clock is set or the federation ends.
    changed: Condvar,
}

struct State {
    core: Core,
    clock: Clock,
    archive: Option<Archive>,
    lines: BTreeMap<FederateId, Line>,
    /// Set if the federation recovers.
    recovery: Option<Recovery>,
    steward: Option<Arc<dyn Steward>>,
    /// Worked out when they are first needed.
    marks: Option<Marks>,
    parting_notes: BTreeMap<String, Bytes>,
    /// Those who have been waited for too long.
    overdue: Vec<String>,
    /// Set once the federation has ended and its files are closed.
    ending: Option<Ending>,
}

impl Execution {
    /// A federation that recovers goes on with any run of its own in the folder.
    pub fn new(core: Core, folder: Option<PathBuf>, options: &Options) -> Result<Self, Diagnostic> {
        let name = core.federation().name.clone();
        let (archive, lines, marks, parting_notes, overdue, ending) = Default::default();
        let recovery = core.federation().rejoin.map(Recovery::new);
        let (clock, steward) = (options.clock, options.steward.clone());
        let mut state = State {
            core,
            clock,
            archive,
            lines,
            recovery,
            steward,
            marks,
            parting_notes,
            overdue,
            ending,
        };
        state.open(folder.as_deref())?;
        state.clock.tick(&mut state.core);
        Ok(Self { name, folder, state: Mutex::new(state), changed: Condvar::new() })
    }

    /// Takes any frame after the first.
    pub fn handle_frame(&self, id: FederateId, stream: &Arc<Downstream>, mut frame: Up) {
        self.change(|state| {
            let Some(line) = state.lines.get_mut(&id).filter(|line| line.is_on(stream)) else {
                return;
            };
            line.handle_frame(frame.number);
            if !frame.parting_note.is_empty() {
                state
                    .parting_notes
                    .insert(state.name_of(id), std::mem::take(&mut frame.parting_note));
            }
            state.core.handle_frame(id, frame);
        });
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
            state.mind_the_absent();
            self.settle(state);
            if let Some(ending) = &state.ending {
                return ending.clone();
            }
            if looked.elapsed() >= WATCH_PERIOD {
                looked = Instant::now();
                state.archive.iter_mut().for_each(|archive| archive.flush(&mut state.core));
                stalls.look(&state.status(), looked).inspect(Notice::publish);
                state.overdue = stalls.overdue().into();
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

    /// Makes a change, and then carries out all that the core asks for.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        self.settle(&mut state);
        result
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
            state.forward(id, output);
        }
        if let Some(ending) = ended {
            let farewell =
                if ending.failed { Status::aborted(&ending.reason) } else { Status::ok("") };
            state.end_lines(&farewell);
            state.ending = Some(ending.clone());
            Notice::Ended { federation: self.name.clone(), ending }.publish();
            self.changed.notify_one();
        }
    }
}

impl State {
    fn open(&mut self, folder: Option<&Path>) -> Result<(), Diagnostic> {
        match (folder, &self.recovery) {
            (Some(folder), Some(_)) if Archive::is_begun(folder) => self.take_up(folder)?,
            (Some(folder), _) => self.archive = Some(Archive::create(folder, &self.core)?),
            (None, Some(_)) => {
                return Err(Diagnostic::error("a federation that recovers needs a journal")
                    .help("give the broker a folder with --out"));
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn federation(&self) -> String {
        self.core.federation().name.clone()
    }

    fn name_of(&self, id: FederateId) -> String {
        self.core.catalogue().federates[id.index()].clone()
    }

    fn forward(&mut self, id: FederateId, output: Output) {
        let error = match (output, self.lines.get_mut(&id)) {
            (Output::Frame(frame), line) => return line.map_or((), |line| line.send(frame)),
            (Output::Resigned, Some(line)) if self.recovery.is_some() => {
                line.has_resigned = true;
                None
            }
            (Output::Resigned, _) => {
                self.lines.remove(&id).inspect(|line| line.end(&Status::ok("")));
                None
            }
            (Output::Evicted(error), _) => {
                self.lines.remove(&id).inspect(|line| line.end(&Status::invalid_argument(&error)));
                Some(error)
            }
        };
        Notice::Left { federation: self.federation(), federate: self.name_of(id), error }.publish();
    }

    fn end_lines(&mut self, status: &Status) {
        std::mem::take(&mut self.lines).values().for_each(|line| line.end(status));
    }

    fn status(&self) -> FederationStatus {
        let mut clock = self.clock.read(&self.core);
        let result = self.ending.clone().map(|Ending { time_us, digest, reason, failed }| {
            clock.time_us = time_us;
            Outcome { digest, reason, failed }
        });
        let catching_up = self.clock.awaiting().is_some() && result.is_none();
        let mut status =
            FederationStatus { clock: Some(clock), catching_up, result, ..self.core.status() };
        self.show_the_lost(&mut status);
        let working = status.federates.iter().filter(|it| it.state() == Shown::Working);
        status.stalled =
            working.map(|it| it.name.clone()).filter(|it| self.overdue.contains(it)).collect();
        status
    }

    fn close(&mut self, ending: Ending) -> Ending {
        let steward = self.steward.as_ref().filter(|_| !ending.failed);
        let conclude = || steward.map_or(Ok(()), |it| it.conclude(&ending, &self.parting_notes));
        match self.archive.take().map(|archive| archive.finish_with(&ending, conclude)) {
            Some(Err(error)) if !ending.failed => {
                Ending { reason: error.message, failed: true, ..ending }
            }
            _ => ending,
        }
    }
}
