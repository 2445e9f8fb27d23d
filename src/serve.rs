//! `sandtable serve` and `sandtable demo`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_c2_gateway::live::Endpoint;
use sandtable_exercise::{Event, Lobby, Service, Showing, parse_until};
use sandtable_input::Diagnostic;
use sandtable_viewer::{Options, await_interrupt};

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

#[derive(clap::Args)]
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
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    viewing: Options,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let lobby = Lobby::load(&self.files, &self.flags.setup.overrides(self.flags.until))?;
        self.flags.serve(lobby, self.view, false).map_err(|error| vec![error])
    }
}

impl Demo {
    pub fn run(mut self) -> Result<(), Vec<Diagnostic>> {
        let lobby = Lobby::demo(&self.flags.setup.overrides(self.flags.until))?;
        self.flags.speed.get_or_insert(WATCHING_SPEED);
        self.flags.serve(lobby, true, !self.flags.paused).map_err(|error| vec![error])
    }
}

impl Flags {
    fn serve(
        &self,
        lobby: Lobby,
        has_viewer: bool,
        starts_at_once: bool,
    ) -> Result<(), Diagnostic> {
        let (interrupt, program) = (catch_interrupts()?, this_program()?);
        let endpoint = Endpoint::open(self.listen)?;
        let mut showing = has_viewer.then(|| Showing::open(&self.viewing, &lobby)).transpose()?;
        let folder = self.setup.claim_folder()?;
        terminal::complain(lobby.diagnostics());
        self.setup.warn_of(lobby.cgf_command());
        showing.iter().for_each(|it| terminal::print(&it.viewer().announce(&self.viewing)));
        let (address, path) = (endpoint.address(), folder.path().display());
        let tell = |event: Event| match event {
            Event::Listening { state } => {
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
            Service { program, speed, is_held, starts_at_once, interrupt: &interrupt, tell: &tell };
        let outcome = service.run(lobby, endpoint, showing.as_mut(), &folder);
        let viewer = showing.map(Showing::into_viewer);
        match outcome.map_err(|error| show_failure(error, viewer.as_ref(), &interrupt))? {
            Some(summary) => {
                terminal::print(&result::describe(&summary, folder.path()));
                viewer.iter().for_each(|_| await_interrupt(&interrupt));
            }
            None => terminal::print("The exercise was stopped before it started.\n"),
        }
        Ok(())
    }
}
