//! Runs an exercise's federation, in this process or as processes of their own.

mod child;
mod in_process;
mod process;
mod processes;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Instant;

use sandtable_c2_gateway::live::Hub;
use sandtable_input::Diagnostic;
use sandtable_sdk::LogicalTime;

pub use self::process::Process;
use crate::summary::FORMAT_VERSION;
use crate::{Exercise, RunFolder, Summary};

/// Where the broker and the federates run. The result is the same.
pub enum Mode {
    /// All in the calling thread.
    InProcess,
    /// Each as a subcommand of this `sandtable` program, joined by gRPC on loopback.
    Processes(PathBuf),
    /// The same but for the gateway, which is a thread here, next to its clients.
    Live {
        /// The `sandtable` program.
        program: PathBuf,
        /// Gets the reports.
        hub: Hub,
        /// Is sent the broker's address.
        broker: Sender<SocketAddr>,
    },
}

/// How to run an exercise.
pub struct Launch<'a> {
    /// Where the parts run.
    pub mode: Mode,
    /// A multiple of real time, or `None` for as fast as possible.
    pub speed: Option<f64>,
    /// Whether the clock begins paused. Only a broker in a process of its own can be told to resume.
    pub paused: bool,
    /// Once this is set, the run is cut off.
    pub interrupt: &'a AtomicBool,
    /// Is told the logical time now and then.
    pub progress: &'a dyn Fn(LogicalTime),
    /// Is told who waits for whom, when a federate has held the others up for some seconds.
    pub stalled: &'a dyn Fn(&str),
}

impl Launch<'_> {
    /// Runs an exercise and fills its folder. A run that fails leaves no summary, but keeps its
    /// recording and leaves no process behind.
    pub fn run(&self, exercise: &Exercise, folder: &RunFolder) -> Result<Summary, Diagnostic> {
        let summary = self.play(exercise, folder)?;
        summary.write(&folder.summary())?;
        Ok(summary)
    }

    /// The same, and leaves the summary to be written.
    pub(crate) fn play(
        &self,
        exercise: &Exercise,
        folder: &RunFolder,
    ) -> Result<Summary, Diagnostic> {
        let started = Instant::now();
        let federation = exercise.federation()?;
        federation.save(&folder.inputs())?;
        let result = match &self.mode {
            Mode::InProcess => in_process::run(self, exercise, federation, folder),
            Mode::Processes(program) | Mode::Live { program, .. } => {
                processes::run(self, exercise, program, folder)
            }
        };
        let (ending, mut outcome) = result.map_err(|cause| failure(&cause, folder))?;
        outcome.warnings.splice(0..0, exercise.diagnostics().iter().map(Diagnostic::brief));
        Ok(Summary {
            version: FORMAT_VERSION,
            name: exercise.name(),
            seed: exercise.inputs.seed,
            digest: ending.digest,
            sim_seconds: LogicalTime::from_micros(ending.time_us).as_secs_f64(),
            wall_seconds: started.elapsed().as_secs_f64(),
            stop_reason: ending.reason,
            outcome,
        })
    }

    /// The reason to cut the run off, if the user has asked for that.
    fn interruption(&self) -> Option<String> {
        self.interrupt.load(Ordering::Relaxed).then(|| "it was interrupted".into())
    }
}

fn failure(cause: &str, folder: &RunFolder) -> Diagnostic {
    let (error, path) =
        (Diagnostic::error(format!("the run did not finish: {cause}")), folder.recording());
    match sandtable_recording::repair(&path) {
        Ok(()) => error.help(format!("what happened until then is in {}", path.display())),
        Err(_) if !path.exists() => error,
        Err(damage) => error.help(format!("{} could not be closed: {damage}", path.display())),
    }
}
