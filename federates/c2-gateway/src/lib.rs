//! The C2 gateway: hands each side its part of the scenario and the orders, reports back in C-BML,
//! ends the run, and sums it up.
//!
//! `exchange` is the core, which does no I/O. [`Gateway`] is its edge, which writes the reports.

mod annex;
mod exchange;
mod forces;
mod outcome;
mod settings;
mod tasks;
mod umpire;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sandtable_input::Diagnostic;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, Next, Outbox, Timing};

pub use crate::annex::{
    Annex, EXERCISE_FILE, EXERCISE_VERSION, EnemyEntry, FragmentEntry, OverrideEntry,
};
use crate::exchange::Exchange;
pub use crate::outcome::{Outcome, SideOutcome, Status, TaskOutcome, UnitOutcome, Wear};
pub use crate::settings::Settings;

/// Joins an exercise as its C2 gateway, and prints the outcome as JSON at the end.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
    /// Write the C-BML reports into this folder
    #[arg(long, value_name = "DIR")]
    reports: PathBuf,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        let print = |gateway: Gateway| {
            Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&gateway.outcome())?)?)
        };
        self.seat.run(|briefing| Gateway::new(briefing, &self.reports), print)
    }
}

/// The gateway federate.
pub struct Gateway {
    exchange: Exchange,
    folder: PathBuf,
    written: u64,
}

impl Gateway {
    /// Reads the documents in the briefing, which must also hold the equipment table and the
    /// [`Settings`], and may hold the exercise file for its [`Annex`].
    pub fn new(briefing: &Briefing, reports: &Path) -> Result<Self, Failure> {
        fs::create_dir_all(reports)
            .map_err(|error| Diagnostic::io("create", reports, &error).message)?;
        Ok(Self { exchange: Exchange::new(briefing)?, folder: reports.into(), written: 0 })
    }

    /// How tasks, sides and units stood at the last step.
    pub fn outcome(&self) -> Outcome {
        self.exchange.outcome()
    }
}

impl Federate for Gateway {
    fn timing(&self) -> Timing {
        self.exchange.timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.exchange.start(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let next = self.exchange.step(inbox, outbox)?;
        for (title, reports) in self.exchange.take_documents() {
            self.written += 1;
            let path = self.folder.join(format!("{:06}-{title}.xml", self.written));
            let write = || {
                fs::File::create_new(&path)?.write_all(&sandtable_c2::report::to_ibml(&reports)?)
            };
            write().map_err(|error: io::Error| Diagnostic::io("write", &path, &error).message)?;
        }
        Ok(next)
    }
}
