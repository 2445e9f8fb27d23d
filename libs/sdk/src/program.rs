//! What Sandtable's own federates share as programs. Not part of the SDK's promise.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::{Briefing, Dial, Error, Failure, Federate};

/// Names the broker where no flag does.
pub const BROKER_VARIABLE: &str = "SANDTABLE_BROKER";

/// Where a federate joins, and as whom.
#[derive(Debug, clap::Args)]
pub struct Seat {
    /// The broker's address; if that has credentials, name this federate's in SANDTABLE_CREDENTIALS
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
        build: impl FnMut(&Briefing) -> Result<F, Failure>,
        finish: impl FnOnce(F) -> Result<(), Failure>,
    ) -> ExitCode {
        let broker = Dial::from_environment(&self.broker).on_wait(log).open();
        match broker.and_then(|mut broker| broker.attend(&self.name, build)) {
            Ok(federate) => conclude(finish(federate)),
            Err(error) => conclude(Err(error.into())),
        }
    }
}

/// Says why a federate has not run to its end, if it has not. Not being needed is no failure.
pub fn conclude(result: Result<(), Failure>) -> ExitCode {
    match result {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Unneeded(_))) => {
            log(&error.to_string())
        }
        Err(error) => {
            log(&format!("error: {error}"));
            return ExitCode::FAILURE;
        }
        Ok(()) => {}
    }
    ExitCode::SUCCESS
}

/// Writes a line to standard error.
pub fn log(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
