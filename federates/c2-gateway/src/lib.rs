//! The C2 gateway: hands each side its part of the scenario and the orders, reports back,
//! ends the run, and sums it up.
//!
//! `exchange` is the core, which does no I/O. [`Gateway`] is its edge, which writes the reports, and
//! [`live`] is where C2 systems connect.

mod annex;
mod dossier;
mod exchange;
mod forces;
mod herald;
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
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

pub use crate::annex::{
    Annex, EXERCISE_FILE, EXERCISE_VERSION, EnemyEntry, FragmentEntry, OverrideEntry,
};
pub use crate::dossier::Dossier;
use crate::exchange::{Addressee, Exchange};
pub use crate::herald::Herald;
pub use crate::outcome::{Outcome, SETTLED, SideOutcome, Status, TaskOutcome, UnitOutcome, Wear};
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
    herald: Option<Herald>,
    repeats_until: Option<LogicalTime>,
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
            let is_a_report =
                |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"000001-");
            if briefing.repeats_until().is_none()
                && fs::read_dir(folder)?.flatten().any(is_a_report)
            {
                return Err(format!(
                    "{} holds the reports of another run; name another folder",
                    folder.display()
                )
                .into());
            }
        }
        let exchange = Arc::new(Mutex::new(Exchange::new(briefing)?));
        let (folder, repeats_until) = (reports.map(PathBuf::from), briefing.repeats_until());
        Ok(Self { exchange, herald: None, repeats_until, folder, written: 0 })
    }

    /// Has it send its reports to a hub's clients too.
    pub fn with_herald(self, mut herald: Herald) -> Self {
        herald.begin(&self.exchange, self.repeats_until);
        Self { herald: Some(herald), ..self }
    }

    /// How tasks, sides and units stood at the last step.
    pub fn outcome(&self) -> Outcome {
        lock(&self.exchange).outcome()
    }

    /// Writes them, and says whether any is new. When the federation is played again, the folder may have them.
    fn file(&mut self, bulletins: &[Bulletin], sides: &[Addressee]) -> Result<bool, Failure> {
        let Some(folder) = &self.folder else { return Ok(true) };
        let mut is_new = false;
        for Bulletin { side, topic, reports } in bulletins {
            let title = format!("{}-{}", side.map_or(NO_SIDE, |it| &sides[it].key), topic.name());
            for document in report::write(reports, sides[side.unwrap_or(0)].dialect) {
                self.written += 1;
                let path = folder.join(format!("{:06}-{title}.xml", self.written));
                let written = match self.repeats_until {
                    None => fs::File::create_new(&path)
                        .and_then(|mut it| it.write_all(document.as_bytes())),
                    Some(_) if fs::read(&path).is_ok_and(|it| it == document.as_bytes()) => {
                        continue;
                    }
                    Some(_) => fs::write(&path, document),
                };
                written.map_err(|error| Diagnostic::io("write", &path, &error).message)?;
                is_new = true;
            }
        }
        Ok(is_new)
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
        let next = exchange.step(inbox, outbox)?;
        let (bulletins, documents) = (exchange.take_bulletins(), exchange.take_documents());
        let has_readers = self.folder.is_some() || self.herald.is_some();
        let sides = (has_readers && !bulletins.is_empty()).then(|| exchange.addressees());
        drop(exchange);
        let is_new = sides.as_ref().map(|sides| self.file(&bulletins, sides)).transpose()?;
        if let Some(herald) = &mut self.herald {
            if herald.count(inbox.time()) {
                documents.into_iter().for_each(|text| herald.hub.hear(text));
                let sides = sides.filter(|_| is_new == Some(true));
                sides.iter().for_each(|sides| herald.hub.publish(&bulletins, sides));
            }
            if let Next::AdvanceTo(time) = next {
                herald.show_if_caught_up(&self.exchange, time);
            }
        }
        Ok(next)
    }

    fn parting_note(&self) -> Vec<u8> {
        serde_json::to_vec(&self.outcome()).unwrap_or_default()
    }
}
