//! Runs an exercise's federation, in this process or as processes of their own.

mod atlases;
mod catching_up;
mod child;
mod in_process;
mod process;
mod processes;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use sandtable_analysis::{Finding, Status};
use sandtable_broker::{Ending, Record};
use sandtable_c2_gateway::live::Hub;
use sandtable_c2_gateway::{Outcome, SETTLED};
use sandtable_input::Diagnostic;
use sandtable_proto::rti::Catalogue;
use sandtable_sdk::LogicalTime;

pub use self::atlases::Atlases;
pub use self::process::Process;
use crate::summary::FORMAT_VERSION;
use crate::trace::Trace;
use crate::{Analysed, Exercise, RunFolder, Summary, Verdict, report};

/// Where the broker and the federates run. The result is the same.
#[derive(Clone)]
pub enum Mode {
    /// All in the calling thread.
    InProcess(Atlases),
    /// Each as a subcommand of this `sandtable` program, joined by gRPC on loopback.
    Processes(PathBuf),
    /// The same but for the gateway, which is a thread here, next to its clients.
    Live {
        /// The `sandtable` program.
        program: PathBuf,
        /// Gets the reports.
        hub: Hub,
        /// Is sent the broker's address, once a branch has caught up with its run.
        broker: Sender<SocketAddr>,
    },
}

impl Mode {
    /// In this thread, unless the exercise has an outside CGF.
    pub fn fastest_for(exercise: &Exercise, program: &Path, atlases: &Atlases) -> Self {
        match exercise.cgf_command() {
            None => Self::InProcess(atlases.clone()),
            Some(_) => Self::Processes(program.into()),
        }
    }
}

/// How to run an exercise.
pub struct Launch<'a> {
    /// Where the parts run.
    pub mode: Mode,
    /// A multiple of real time, or `None` for as fast as possible. The past of a branch is never paced.
    pub speed: Option<f64>,
    /// Whether the clock begins paused. Only a broker in a process of its own can be told to resume.
    pub paused: bool,
    /// A run across processes fails if its time stands still for this long.
    pub patience: Option<Duration>,
    /// Once this is set, the run is cut off.
    pub interrupt: &'a AtomicBool,
    /// Is told the logical time now and then.
    pub progress: &'a dyn Fn(LogicalTime),
    /// Is told who waits for whom, when a federate has held the others up for some seconds.
    pub stalled: &'a dyn Fn(&str),
}

/// Is shown all that a run records, and may fail it with a cause.
pub(crate) type Witness<'a> = &'a mut dyn FnMut(&Catalogue, &Record) -> Result<(), String>;

/// What the broker, the gateway and the analyst have to say at the end.
pub(crate) struct Results {
    pub ending: Ending,
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
}

/// A run that has ended.
pub(crate) struct Played {
    pub summary: Summary,
    pub trace: Trace,
    /// Those of the summary's warnings that are the analyst's.
    pub limits: Vec<String>,
}

impl<'a> Launch<'a> {
    /// One that runs as fast as possible, and tells nobody how it goes.
    pub fn quiet(mode: Mode, interrupt: &'a AtomicBool) -> Self {
        Self {
            mode,
            speed: None,
            paused: false,
            patience: None,
            interrupt,
            progress: &|_| (),
            stalled: &|_| (),
        }
    }

    /// Runs an exercise and fills its folder. A run that fails leaves no summary, but keeps its
    /// recording and leaves no process behind.
    pub fn run(&self, exercise: &Exercise, folder: &RunFolder) -> Result<Summary, Diagnostic> {
        self.play(exercise, Some(folder))?.write(exercise, folder)
    }

    /// The same, and leaves the summary and the report to be written. With no folder nothing is kept.
    pub(crate) fn play(
        &self,
        exercise: &Exercise,
        folder: Option<&RunFolder>,
    ) -> Result<Played, Diagnostic> {
        let (started, mut trace) = (Instant::now(), Trace::of(exercise));
        let result = self.execute(exercise, folder, &mut tracing_into(&mut trace));
        let result = result.map_err(|cause| failure(&cause, folder))?;
        Ok(Played::new(exercise, result, trace, started))
    }

    pub(crate) fn execute(
        &self,
        exercise: &Exercise,
        folder: Option<&RunFolder>,
        witness: Witness,
    ) -> Result<Results, String> {
        let federation = exercise.federation().map_err(|error| error.message)?;
        let save = |folder: &RunFolder| federation.save(&folder.inputs()).map_err(|it| it.message);
        folder.map(save).transpose()?;
        match (&self.mode, folder) {
            (Mode::InProcess(atlases), _) => {
                in_process::run(self, exercise, (federation, atlases), folder, witness)
            }
            (Mode::Processes(program) | Mode::Live { program, .. }, Some(folder)) => {
                processes::run(self, exercise, program, folder, witness)
            }
            (_, None) => {
                let scratch = tempfile::tempdir()
                    .map_err(|it| format!("cannot make a temporary folder: {it}"))?;
                let folder = RunFolder::claim(scratch.path(), false).map_err(|it| it.message)?;
                self.execute(exercise, Some(&folder), witness)
            }
        }
    }

    /// The reason to cut the run off, if the user has asked for that.
    fn interruption(&self) -> Option<String> {
        self.interrupt.load(Ordering::Relaxed).then(|| "it was interrupted".into())
    }
}

fn tracing_into(trace: &mut Trace) -> impl FnMut(&Catalogue, &Record) -> Result<(), String> {
    |catalogue, record| match record {
        Record::Step(step) => trace.take(catalogue, step).map_err(|error| error.to_string()),
        Record::Journal(_) => Ok(()),
    }
}

impl Played {
    fn new(
        exercise: &Exercise,
        Results { ending, mut outcome, mut findings }: Results,
        mut trace: Trace,
        started: Instant,
    ) -> Self {
        outcome.warnings.splice(0..0, exercise.diagnostics().iter().map(Diagnostic::brief));
        let limits = Vec::from_iter(
            findings.extract_if(.., |it| it.status == Status::Warning).map(|it| it.text),
        );
        outcome.warnings.extend_from_slice(&limits);
        let end = LogicalTime::from_micros(ending.time_us);
        let summary = Summary {
            version: FORMAT_VERSION,
            name: exercise.name(),
            seed: exercise.inputs.seed,
            branched_s: exercise.branched_at().map(|at| at.as_secs()),
            digest: ending.digest,
            sim_seconds: end.as_secs_f64(),
            wall_seconds: started.elapsed().as_secs_f64(),
            verdict: Verdict::new(
                exercise,
                &outcome,
                trace.objectives(end),
                (ending.reason != SETTLED).then(|| end.since(LogicalTime::ZERO)),
            ),
            stop_reason: ending.reason,
            outcome,
            findings: exercise.inputs.has_analyst.then_some(findings),
        };
        Self { summary, trace, limits }
    }

    /// One whose broker has closed its recording in a folder.
    pub fn read(
        exercise: &Exercise,
        folder: &RunFolder,
        (ending, outcome): (Ending, Outcome),
        started: Instant,
    ) -> Result<Self, String> {
        let mut trace = Trace::of(exercise);
        processes::read_back(folder, &mut tracing_into(&mut trace))?;
        let analyse = || Analysed::read(folder.path(), None).map_err(|error| error.message);
        let findings = exercise.inputs.has_analyst.then(analyse).transpose()?.map(|it| it.findings);
        Ok(Self::new(
            exercise,
            Results { ending, outcome, findings: findings.unwrap_or_default() },
            trace,
            started,
        ))
    }

    /// The summary comes last, as the mark of a whole run.
    pub fn write(self, exercise: &Exercise, folder: &RunFolder) -> Result<Summary, Diagnostic> {
        let (page, path) = (report::of_run(exercise, &self.summary, &self.trace), folder.report());
        std::fs::write(&path, page).map_err(|error| Diagnostic::io("write", &path, &error))?;
        self.summary.write(&folder.summary())?;
        Ok(self.summary)
    }
}

fn failure(cause: &str, folder: Option<&RunFolder>) -> Diagnostic {
    let error = Diagnostic::error(format!("the run did not finish: {cause}"));
    let Some(path) = folder.map(RunFolder::recording) else { return error };
    match sandtable_recording::repair(&path) {
        Ok(()) => error.help(format!("what happened until then is in {}", path.display())),
        Err(_) if !path.exists() => error,
        Err(damage) => error.help(format!("{} could not be closed: {damage}", path.display())),
    }
}
