//! `sandtable serve` and `sandtable demo`.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_c2_gateway::live::Endpoint;
use sandtable_exercise::{Adviser, Event, Launch, Lobby, Mode, Service, Showing, parse_until};
use sandtable_input::Diagnostic;
use sandtable_viewer::{Options, await_interrupt};

use crate::branches::{Branches, Starter};
use crate::plan::Memory;
use crate::run::{WATCHING_SPEED, catch_interrupts, show_failure, this_program};
use crate::setup::Setup;
use crate::{result, send, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to begin with: an exercise.toml or its folder, terrain, scenarios or orders [default: nothing]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Serve the viewer too, in which units can be placed and orders drawn
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct Demo {
    #[command(flatten)]
    flags: Flags,
}

#[derive(Default, clap::Args)]
struct Flags {
    /// The loopback address for C2 systems [default: 127.0.0.1:8642, or a free port if that is in use]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Run at this multiple of real time [default: 1, or 60 for the demo]
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Wait for StartScenario or the viewer's Start, and do not start with the first order that is sent
    #[arg(long)]
    paused: bool,
    /// Stop after this much simulated time, such as 90m [default: when told to]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    /// Have the planner propose orders for the judged side in the viewer, from searches of N evaluations [default: 100]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    planner: Option<NonZeroU32>,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    viewing: Options,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let lobby = Lobby::load(&self.files, &self.flags.setup.overrides(self.flags.until))?;
        self.flags.hold(lobby, self.view, false).map_err(|error| vec![error])
    }
}

impl Demo {
    pub fn run(mut self) -> Result<(), Vec<Diagnostic>> {
        let lobby = Lobby::demo(&self.flags.setup.overrides(self.flags.until))?;
        self.flags.speed.get_or_insert(WATCHING_SPEED);
        self.flags.hold(lobby, true, !self.flags.paused).map_err(|error| vec![error])
    }
}

/// Holds a paused branch of a run, with a viewer whose link `ready` is told.
pub fn hold_branch(
    run: &Path,
    at: Duration,
    starter: &Starter,
    ready: &dyn Fn(String),
) -> Result<(), Diagnostic> {
    let viewing =
        Options { backdrop: starter.backdrop.clone(), no_browser: true, ..Options::default() };
    let (setup, speed) = (Setup::of_branch(run, at), Some(WATCHING_SPEED));
    let flags = Flags { speed, paused: true, setup, viewing, ..Flags::default() };
    let lobby = Lobby::load(&[], &flags.setup.overrides(None)).map_err(|mut all| all.remove(0))?;
    // A click must not start a program that somebody else's files name.
    if let Some(line) = lobby.cgf_command() {
        let help = format!(
            "if you trust it: sandtable serve --view --from {} --at {}s",
            run.display(),
            at.as_secs()
        );
        return Err(Diagnostic::error(format!(
            "a branch would start this program as its CGF: {line}"
        ))
        .help(help));
    }
    flags.serve(lobby, Some((starter, ready)), false, &starter.interrupt)
}

impl Flags {
    fn hold(&self, lobby: Lobby, has_viewer: bool, starts_at_once: bool) -> Result<(), Diagnostic> {
        let interrupt = catch_interrupts()?;
        let branches = Branches::new(&self.viewing, &interrupt);
        let starter = branches.starter();
        self.serve(lobby, has_viewer.then_some((&starter, &|_| ())), starts_at_once, &interrupt)
    }

    /// A viewer comes with what starts its branches, and with what is told its link when all is ready.
    fn serve(
        &self,
        lobby: Lobby,
        view: Option<(&Starter, &dyn Fn(String))>,
        starts_at_once: bool,
        interrupt: &AtomicBool,
    ) -> Result<(), Diagnostic> {
        if self.planner.is_some() && view.is_none() {
            return Err(Diagnostic::error("the planner proposes its orders in the viewer")
                .help("add --view"));
        }
        let adviser =
            self.planner.map(|evaluations| Adviser::new(self.memory.brief(evaluations.get())));
        let program = this_program()?;
        terminal::complain(lobby.diagnostics());
        self.setup.changes.warn_of(lobby.cgf_command());
        if let Some(branch) = lobby.branch() {
            Launch::quiet(Mode::fastest_for(branch, &program, &Default::default()), interrupt)
                .prove(branch)?;
        }
        let endpoint = Endpoint::open(self.listen, None)?;
        let mut showing = view.map(|_| Showing::open(&self.viewing, &lobby)).transpose()?;
        let folder = self.setup.claim_folder()?;
        let link = showing.as_ref().map(|it| it.viewer().link());
        if let Some((showing, (starter, _))) = showing.as_ref().zip(view) {
            showing.viewer().offer_branches(starter.clone());
            adviser.iter().for_each(|adviser| showing.viewer().offer_advice(adviser.clone()));
            terminal::print(&showing.viewer().announce(&self.viewing));
        }
        let (address, path) = (endpoint.address(), folder.path().display());
        let tell = |event: Event| match event {
            Event::Listening { state } => {
                view.zip(link.clone()).into_iter().for_each(|((_, ready), link)| ready(link));
                let state = if starts_at_once { String::new() } else { format!(", {state}") };
                terminal::print(&format!(
                    "Listening for C2 systems on ws://{address}/ and http://{address}/{state}.\n\
                     Send documents with `sandtable send FILE`. Ctrl-C stops it. Results go to {path}.\n"
                ))
            }
            Event::Answered { name, receipt } => terminal::log(&send::describe(name, receipt)),
            Event::Stalled(cause) => {
                terminal::complain(&[Diagnostic::warning(format!("the run is stalled: {cause}"))])
            }
        };
        let (speed, is_held) = (self.speed.unwrap_or(1.0), self.paused);
        let service =
            Service { program, speed, is_held, starts_at_once, adviser, interrupt, tell: &tell };
        let outcome = service.run(lobby, endpoint, showing.as_mut(), &folder);
        let viewer = showing.map(Showing::into_viewer);
        match outcome.map_err(|error| show_failure(error, viewer.as_ref(), interrupt))? {
            Some(summary) => {
                terminal::print(&result::describe(&summary, folder.path()));
                viewer.iter().for_each(|_| await_interrupt(interrupt));
            }
            None => terminal::print("The exercise was stopped before it started.\n"),
        }
        Ok(())
    }
}
