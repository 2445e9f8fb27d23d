//! `sandtable run`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_exercise::{Exercise, Launch, Mode, Overrides, RunFolder, parse_until};
use sandtable_input::{Diagnostic, Severity};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::backend::Choice;
use crate::progress::Progress;
use crate::{result, terminal};

/// Where runs go that name no folder.
pub const RUNS_FOLDER: &str = "runs";

#[derive(clap::Args)]
pub struct Arguments {
    /// An exercise.toml or its folder, or scenarios and orders in any order [default: the built-in exercise]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The same files and seed always give the same run [default: the exercise's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the results to this folder [default: the next of runs/1, runs/2, ...]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of an earlier run in the --out folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Stop after this much simulated time, such as 90m [default: the exercise's, or 24h]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    /// Run at this multiple of real time
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Begin with the clock paused, until `sandtable clock` moves it
    #[arg(long, conflicts_with = "in_process")]
    paused: bool,
    /// Run the broker and the federates in one thread, with the same result
    #[arg(long, conflicts_with = "cgf_command")]
    in_process: bool,
    /// Use this FOM module in place of the built-in one; repeat it for several
    #[arg(long, value_name = "FILE")]
    fom: Vec<PathBuf>,
    /// Use this file of heights or map features in place of the exercise's; repeat it for several
    #[arg(long, value_name = "FILE")]
    terrain: Vec<PathBuf>,
    #[command(flatten)]
    cgf: Choice,
    /// Give each side a CGF of its own, with the same outcome
    #[arg(long)]
    cgf_per_side: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let overrides = Overrides {
            seed: self.seed,
            until: self.until,
            fom: self.fom.clone(),
            terrain: self.terrain.clone(),
            backend: self.cgf.backend(),
            cgf_per_side: self.cgf_per_side,
        };
        let exercise = Exercise::load(&self.files, &overrides)?;
        self.play(&exercise).map_err(|error| vec![error])
    }

    fn play(&self, exercise: &Exercise) -> Result<(), Diagnostic> {
        let interrupt = catch_interrupts()
            .map_err(|error| Diagnostic::error(format!("cannot catch Ctrl-C: {error}")))?;
        let mode = self.mode()?;
        let folder = match &self.out {
            Some(path) => RunFolder::claim(path, self.force)?,
            None => RunFolder::next_in(Path::new(RUNS_FOLDER))?,
        };
        let diagnostics = exercise.diagnostics();
        terminal::complain(diagnostics);
        if let Some(line) = exercise.cgf_command().filter(|_| self.cgf.backend().is_none()) {
            terminal::complain(&[Diagnostic::warning(format!(
                "the exercise file has this program run as its CGF: {line}"
            ))]);
        }

        let progress = Progress::new(exercise.until());
        let launch = Launch {
            mode,
            speed: self.speed,
            paused: self.paused,
            stalled: &|cause| {
                progress.interject(Diagnostic::warning(format!("the run is stalled: {cause}")))
            },
            interrupt: &interrupt,
            progress: &|time| progress.show(time),
        };
        let summary = launch.run(exercise, &folder);
        drop(progress);
        let summary = summary?;

        let later_warnings = summary.outcome.warnings.iter().skip(diagnostics.len());
        terminal::complain(&later_warnings.map(Diagnostic::warning).collect::<Vec<_>>());
        terminal::print(&result::describe(&summary, folder.path()));
        match diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            true => Err(Diagnostic::error(
                "the order has errors, named above; it was played without those tasks",
            )),
            false => Ok(()),
        }
    }

    fn mode(&self) -> Result<Mode, Diagnostic> {
        if self.in_process {
            return Ok(Mode::InProcess);
        }
        std::env::current_exe().map(Mode::Processes).map_err(|error| {
            Diagnostic::error(format!("cannot find this program, to start its parts: {error}"))
                .help("add --in-process")
        })
    }
}

pub fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let interrupt = Arc::new(AtomicBool::new(false));
    // Under nohup there is no terminal, and a hang-up must stay ignored.
    let hang_up = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register(signal, interrupt.clone())?;
    }
    Ok(interrupt)
}
