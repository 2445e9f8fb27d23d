//! `sandtable serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_c2_gateway::live::Endpoint;
use sandtable_exercise::{Event, Lobby, Service, parse_until};
use sandtable_input::Diagnostic;

use crate::run::{catch_interrupts, this_program};
use crate::setup::Setup;
use crate::{result, send, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to begin with: an exercise.toml or its folder, terrain, scenarios or orders [default: nothing]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The loopback address to listen on [default: 127.0.0.1:8642, or a free port if that is in use]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Run at this multiple of real time
    #[arg(long, value_name = "X", value_parser = parse_speed, default_value = "1")]
    speed: f64,
    /// Wait for StartScenario, and do not start with the first order that is sent
    #[arg(long)]
    paused: bool,
    /// Stop after this much simulated time, such as 90m [default: when told to]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let lobby = Lobby::load(&self.files, &self.setup.overrides(self.until))?;
        self.serve(lobby).map_err(|error| vec![error])
    }

    fn serve(&self, lobby: Lobby) -> Result<(), Diagnostic> {
        let (interrupt, program) = (catch_interrupts()?, this_program()?);
        let endpoint = Endpoint::open(self.listen)?;
        let folder = self.setup.claim_folder()?;
        terminal::complain(lobby.diagnostics());
        self.setup.warn_of(lobby.cgf_command());
        let (address, path) = (endpoint.address(), folder.path().display());
        let tell = |event: Event| match event {
            Event::Listening { state } => terminal::print(&format!(
                "Listening on ws://{address}/ and http://{address}/, {state}.\n\
                 Send documents with `sandtable send FILE`. Ctrl-C stops it. Results go to {path}.\n"
            )),
            Event::Answered { name, receipt } => terminal::log(&send::describe(name, receipt)),
            Event::Stalled(cause) => {
                terminal::complain(&[Diagnostic::warning(format!("the run is stalled: {cause}"))])
            }
        };
        let (speed, is_held) = (self.speed, self.paused);
        let service = Service { program, speed, is_held, interrupt: &interrupt, tell: &tell };
        terminal::print(&match service.run(lobby, endpoint, &folder)? {
            Some(summary) => result::describe(&summary, folder.path()),
            None => "The exercise was stopped before it started.\n".into(),
        });
        Ok(())
    }
}
