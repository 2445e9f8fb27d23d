//! The C2 gateway: hands each side its part of the scenario and the orders, reports back,
//! ends the run, and sums it up.
//!
//! `exchange` is the core, which does no I/O. [`Gateway`] is its edge, which writes the reports, and
//! [`live`] is where C2 systems connect.

mod annex;
mod dossier;
mod exchange;
mod forces;
pub mod live;
mod outcome;
mod reporter;
mod settings;
mod tasks;
mod umpire;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sandtable_c2::report;
use sandtable_input::Diagnostic;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, Next, Outbox, Timing};

pub use crate::annex::{
    Annex, EXERCISE_FILE, EXERCISE_VERSION, EnemyEntry, FragmentEntry, OverrideEntry,
};
pub use crate::dossier::Dossier;
use crate::exchange::Exchange;
use crate::live::Hub;
pub use crate::outcome::{Outcome, SideOutcome, Status, TaskOutcome, UnitOutcome, Wear};
use crate::reporter::Bulletin;
pub use crate::settings::Settings;

/// What a file of task reports is called when no side has the taskee.
const NO_SIDE: &str = "order";

/// Joins an exercise as its C2 gateway, and prints the outcome as JSON at the end.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
    /// Write the reports into this folder
    #[arg(long, value_name = "DIR")]
    reports: PathBuf,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        let print = |gateway: Gateway| {
            Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&gateway.outcome())?)?)
        };
        self.seat.run(|briefing| Gateway::new(briefing, Some(&self.reports)), print)
    }
}

/// The gateway federate.
pub struct Gateway {
    /// A hub looks into it, for the picture that a newcomer gets.
    exchange: Arc<Mutex<Exchange>>,
    hub: Option<Hub>,
    folder: Option<PathBuf>,
    written: u64,
}

impl Gateway {
    /// Reads the documents in the briefing, which must also hold the equipment table and the
    /// [`Settings`], and may hold the exercise file for its [`Annex`]. With no folder for the
    /// reports, it writes none.
    pub fn new(briefing: &Briefing, reports: Option<&Path>) -> Result<Self, Failure> {
        if let Some(folder) = reports {
            fs::create_dir_all(folder)
                .map_err(|error| Diagnostic::io("create", folder, &error).message)?;
        }
        let exchange = Arc::new(Mutex::new(Exchange::new(briefing)?));
        Ok(Self { exchange, hub: None, folder: reports.map(PathBuf::from), written: 0 })
    }

    /// Has it send its reports to a hub's clients too.
    pub fn with_hub(self, hub: Hub) -> Self {
        hub.attach(self.exchange.clone());
        Self { hub: Some(hub), ..self }
    }

    /// How tasks, sides and units stood at the last step.
    pub fn outcome(&self) -> Outcome {
        lock(&self.exchange).outcome()
    }

    fn file(&mut self, title: &str, document: &str) -> Result<(), Failure> {
        let Some(folder) = &self.folder else { return Ok(()) };
        self.written += 1;
        let path = folder.join(format!("{:06}-{title}.xml", self.written));
        let write = || fs::File::create_new(&path)?.write_all(document.as_bytes());
        Ok(write().map_err(|error: io::Error| Diagnostic::io("write", &path, &error).message)?)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Federate for Gateway {
    fn timing(&self) -> Timing {
        lock(&self.exchange).timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        lock(&self.exchange).start(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let mut exchange = lock(&self.exchange);
        let (next, bulletins) = (exchange.step(inbox, outbox)?, exchange.take_bulletins());
        if bulletins.is_empty() || (self.folder.is_none() && self.hub.is_none()) {
            return Ok(next);
        }
        let sides = exchange.addressees();
        drop(exchange);
        for Bulletin { side, topic, reports } in &bulletins {
            let title = format!("{}-{}", side.map_or(NO_SIDE, |it| &sides[it].key), topic.name());
            let documents = report::write(reports, sides[side.unwrap_or(0)].dialect);
            documents.iter().try_for_each(|document| self.file(&title, document))?;
        }
        self.hub.iter().for_each(|hub| hub.publish(&bulletins, &sides));
        Ok(next)
    }
}
