//! `sandtable run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_exercise::{Exercise, Launch, Mode, parse_until};
use sandtable_input::{Diagnostic, Severity};
use sandtable_viewer::{Options, Viewer, await_interrupt};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::branches::Branches;
use crate::progress::Progress;
use crate::setup::Setup;
use crate::{result, terminal};

/// A multiple of real time at which a battle can be followed.
pub const WATCHING_SPEED: f64 = 60.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// An exercise.toml or its folder, or scenarios and orders in any order; with --from, new orders [default: the built-in exercise]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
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
    /// Watch it in a browser, at 60 times real time unless --speed is given
    #[arg(long, conflicts_with = "in_process")]
    view: bool,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    viewing: Options,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let exercise = Exercise::load(&self.files, &self.setup.overrides(self.until))?;
        self.play(&exercise).map_err(|error| vec![error])
    }

    fn play(&self, exercise: &Exercise) -> Result<(), Diagnostic> {
        let (interrupt, mode) = (catch_interrupts()?, self.mode()?);
        let diagnostics = exercise.diagnostics();
        terminal::complain(diagnostics);
        self.setup.changes.warn_of(exercise.cgf_command());
        Launch::quiet(mode.clone(), &interrupt).prove(exercise)?;
        let branches = Branches::new(&self.viewing, &interrupt);
        let viewer = self.view.then(|| Viewer::open(&self.viewing, None)).transpose()?;
        let folder = self.setup.claim_folder()?;
        if let Some(viewer) = &viewer {
            viewer.offer_branches(branches.starter());
            viewer.follow(folder.path());
            terminal::print(&viewer.announce(&self.viewing));
        }

        let progress = Progress::new(exercise.until());
        let launch = Launch {
            mode,
            speed: self.speed.or(self.view.then_some(WATCHING_SPEED)),
            paused: self.paused,
            patience: None,
            stalled: &|cause| {
                progress.interject(Diagnostic::warning(format!("the run is stalled: {cause}")))
            },
            interrupt: &interrupt,
            progress: &|time| progress.show(time),
        };
        let summary = launch.run(exercise, &folder);
        drop(progress);
        let summary = summary.map_err(|error| show_failure(error, viewer.as_ref(), &interrupt))?;

        let later_warnings = summary.outcome.warnings.iter().skip(diagnostics.len());
        terminal::complain(&later_warnings.map(Diagnostic::warning).collect::<Vec<_>>());
        terminal::print(&result::describe(&summary, folder.path()));
        viewer.iter().for_each(|_| await_interrupt(&interrupt));
        fail_on_errors(diagnostics)
    }

    fn mode(&self) -> Result<Mode, Diagnostic> {
        if self.in_process {
            return Ok(Mode::InProcess(Default::default()));
        }
        this_program().map(Mode::Processes).map_err(|error| error.help("add --in-process"))
    }
}

pub fn fail_on_errors(diagnostics: &[Diagnostic]) -> Result<(), Diagnostic> {
    match diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        true => Err(Diagnostic::error(
            "the order has errors, named above; it was played without those tasks",
        )),
        false => Ok(()),
    }
}

/// A viewer outlives a failed run, and shows it as far as it went. Returns what is left to say at the exit.
pub fn show_failure(
    error: Diagnostic,
    viewer: Option<&Viewer>,
    interrupt: &AtomicBool,
) -> Diagnostic {
    if viewer.is_none() || interrupt.load(Ordering::Relaxed) {
        return error;
    }
    terminal::complain(&[error]);
    await_interrupt(interrupt);
    Diagnostic::error("the run did not finish")
}

pub fn this_program() -> Result<PathBuf, Diagnostic> {
    std::env::current_exe().map_err(|error| {
        Diagnostic::error(format!("cannot find this program, to start its parts: {error}"))
    })
}

pub fn catch_interrupts() -> Result<Arc<AtomicBool>, Diagnostic> {
    let interrupt = Arc::new(AtomicBool::new(false));
    // Under nohup there is no terminal, and a hang-up must stay ignored.
    let hang_up = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register(signal, interrupt.clone())
            .map_err(|error| Diagnostic::error(format!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(interrupt)
}
