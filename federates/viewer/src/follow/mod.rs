//! Reads a recording into the history as it grows, and the clock from its broker.

mod remote;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Weak;
use std::time::Duration;
use std::{fs, thread};

use sandtable_analysis::Rulebook;
use sandtable_broker::absence;
use sandtable_broker::program::ADDRESS_FILE;
use sandtable_input::Diagnostic;
use sandtable_recording::{Part, RECORDING_FILE, Tail};
use sandtable_sdk::{Clock, Dial, LogicalTime};
use serde::Serialize;

use crate::history::{History, Scribe};
use crate::{Shared, lock};

/// A little longer than the broker leaves its recording unflushed.
const PERIOD: Duration = Duration::from_millis(120);
/// So many steps are taken in at a time, with pages served in between.
const STEPS_AT_ONCE: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Setup,
    Running,
    Paused,
    Ended,
    /// The recording stops without an end.
    CutShort,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub phase: Phase,
    /// The latest time that can be shown, in seconds.
    pub head: f64,
    /// Unset for as fast as possible.
    pub speed: Option<f64>,
}

pub(crate) struct Follower {
    folder: PathBuf,
    recording: PathBuf,
    shared: Weak<Shared>,
    tail: Option<Tail>,
    inputs: BTreeMap<String, Vec<u8>>,
    scribe: Option<Scribe>,
    /// Takes the place of what is shown once it has a side, so that a preview never gives way to nothing.
    pending: Option<History>,
    has_ended: bool,
}

type Failure = Box<dyn Error + Send + Sync>;

impl Follower {
    pub fn new(path: &Path, shared: Weak<Shared>) -> Self {
        let recording = if path.is_file() { path.into() } else { path.join(RECORDING_FILE) };
        let (tail, inputs, scribe, pending) = Default::default();
        Self {
            folder: path.into(),
            recording,
            shared,
            tail,
            inputs,
            scribe,
            pending,
            has_ended: false,
        }
    }

    /// Reads what there is, and goes on by itself if the run is under way.
    pub fn catch_up(mut self) -> Result<(), Diagnostic> {
        let Some(shared) = self.shared.upgrade() else { return Ok(()) };
        let is_under_way = self.clock(&shared).is_some();
        let result = self.read(&shared);
        if self.scribe.is_none() {
            let error = result.err().unwrap_or("it ends before anything has happened".into());
            return Err(Diagnostic::io("read", &self.recording, &error)
                .help("give the folder of a run, such as runs/1"));
        }
        match is_under_way && result.is_ok() {
            true => self.spawn(),
            false => self.finish(&shared),
        }
        Ok(())
    }

    pub fn spawn(mut self) {
        thread::spawn(move || {
            let mut last = None;
            while let Some(shared) = self.shared.upgrade() {
                let clock = self.clock(&shared);
                let is_damaged = self.recording.exists() && self.read(&shared).is_err();
                if is_damaged || self.has_ended || (clock.is_none() && last.is_some()) {
                    return self.finish(&shared);
                }
                clock.inspect(|&clock| show_clock(&shared, clock, last));
                last = clock;
                drop(shared);
                thread::sleep(PERIOD);
            }
        });
    }

    fn clock(&self, shared: &Shared) -> Option<Clock> {
        let mut broker = lock(&shared.broker);
        if broker.is_none() {
            let address = fs::read_to_string(self.folder.join(ADDRESS_FILE)).ok()?;
            *broker = Dial::new(address.trim()).open().ok();
        }
        let status = broker.as_mut()?.status().ok()?.into_iter().next()?;
        *lock(&shared.hindrance) = absence(&status).filter(|_| status.started);
        status.clock
    }

    fn finish(&mut self, shared: &Shared) {
        *lock(&shared.broker) = None;
        *lock(&shared.hindrance) = None;
        self.show_the_end(shared, self.has_ended);
    }

    fn show_the_end(&mut self, shared: &Shared, is_whole: bool) {
        self.pending.take().into_iter().for_each(|history| *shared.write() = history);
        let (head, phase) =
            (shared.read().end, if is_whole { Phase::Ended } else { Phase::CutShort });
        *lock(&shared.progress) = Progress { phase, head, speed: None };
    }

    /// As far as it has been written.
    fn read(&mut self, shared: &Shared) -> Result<(), Failure> {
        let mut tail = self.tail.take().map_or_else(|| Tail::open(&self.recording), Ok)?;
        let mut parts = Vec::new();
        let result = loop {
            match tail.poll() {
                Ok(Some(Part::End)) => {
                    self.has_ended = true;
                    parts.push(Part::End);
                }
                Ok(Some(part)) => parts.push(part),
                other => break other.map(drop),
            }
            if self.has_ended {
                break Ok(());
            } else if parts.len() == STEPS_AT_ONCE {
                self.take(std::mem::take(&mut parts), shared)?;
            }
        };
        self.tail = Some(tail);
        self.take(parts, shared)?;
        Ok(result?)
    }

    fn take(&mut self, parts: Vec<Part>, shared: &Shared) -> Result<(), Failure> {
        let mut shown = shared.write();
        for part in parts {
            match (part, &mut self.scribe) {
                (Part::Input(name, contents), _) => drop(self.inputs.insert(name, contents)),
                (Part::Catalogue(catalogue), _) => {
                    let rulebook = Rulebook::of_inputs(&self.inputs).map_err(|it| it.brief())?;
                    let history = History::of_inputs(std::mem::take(&mut self.inputs), &shown)?;
                    self.scribe =
                        Some(Scribe::new(catalogue, history.has_analyst.then_some(rulebook)));
                    self.pending = Some(history);
                }
                (Part::Step(step), Some(scribe)) => {
                    scribe.take(&step, self.pending.as_mut().unwrap_or(&mut shown))?;
                }
                (Part::End, Some(scribe)) => {
                    scribe.finish(self.pending.as_mut().unwrap_or(&mut shown))
                }
                _ => {}
            }
            if let Some(history) =
                self.pending.take_if(|it| !it.sides.is_empty() || shown.theatre.is_blank())
            {
                *shown = history;
            }
        }
        Ok(())
    }
}

/// What the clock showed a period ago has been flushed, and so read.
fn show_clock(shared: &Shared, Clock { paused, speed, .. }: Clock, last: Option<Clock>) {
    let head = last.map_or(0.0, |it| LogicalTime::from_micros(it.time_us).as_secs_f64());
    let phase = if paused { Phase::Paused } else { Phase::Running };
    *lock(&shared.progress) = Progress { phase, head, speed };
}
