//! What Sandtable's own federates share as programs. Not part of the SDK's promise.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::{Briefing, Connection, Failure, Federate};

/// Where a federate joins, and as whom.
#[derive(Debug, clap::Args)]
pub struct Seat {
    /// The broker's address
    #[arg(long, value_name = "HOST:PORT")]
    broker: String,
    /// This federate's name on the roster
    #[arg(long)]
    name: String,
}

impl Seat {
    /// Runs a federate to its end, and then hands it to `finish`.
    pub fn run<F: Federate>(
        &self,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
        finish: impl FnOnce(F) -> Result<(), Failure>,
    ) -> ExitCode {
        let federate =
            Connection::open(&self.broker).and_then(|mut broker| broker.run(&self.name, build));
        match federate.map_err(Failure::from).and_then(finish) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(io::stderr(), "error: {error}");
                ExitCode::FAILURE
            }
        }
    }
}
