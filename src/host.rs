//! `sandtable host`.

use std::path::PathBuf;
use std::time::Duration;

use sandtable_broker::program::Serving;
use sandtable_exercise::hosting::{Host, Tidings};
use sandtable_exercise::{Event, Overrides, parse_until};
use sandtable_input::Diagnostic;

use crate::setup::Changes;
use crate::{result, send, terminal};

// A branch cannot be hosted. Its flags still parse, so that the error can say so.
#[derive(clap::Args)]
#[command(mut_arg("from", |it| it.hide(true)), mut_arg("at", |it| it.hide(true)))]
pub struct Arguments {
    /// An exercise.toml or its folder, or scenarios and orders in any order [default: the built-in exercise]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the results to this folder; if the exercise has begun there, go on with it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take orders while it runs, at real time unless --speed is given, and go on until it is stopped
    #[arg(long)]
    live: bool,
    /// The same files and seed always give the same run [default: the exercise's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this much simulated time, such as 90m [default: the exercise's, or if live when told to]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    /// Give the judged side this order in place of its own: a file, or a plan that the exercise names
    #[arg(long, value_name = "ORDER")]
    plan: Option<String>,
    #[command(flatten)]
    serving: Serving,
    #[command(flatten)]
    changes: Changes,
}

impl Arguments {
    pub fn run(mut self) -> Result<(), Vec<Diagnostic>> {
        let (seed, until, plan) = (self.seed, self.until, self.plan);
        let overrides = Overrides { seed, until, plan, ..self.changes.overrides() };
        let host = Host::load(&self.files, &overrides, self.live)?;
        terminal::complain(host.exercise().diagnostics());
        self.serving.speed = self.serving.speed.or(self.live.then_some(1.0));
        host.hold(&self.serving, &self.out, tell).map_err(|error| vec![error])
    }
}

/// Standard output has the broker's JSON lines.
fn tell(tidings: Tidings) {
    match tidings {
        Tidings::Live(Event::Answered { name, receipt }) => {
            terminal::log(&send::describe(name, receipt))
        }
        Tidings::Live(_) => {}
        Tidings::Parts(parts) => {
            let each = parts.iter().map(|(part, federate)| format!("{part} is {federate}"));
            terminal::log(&format!("Parts: {}\n", Vec::from_iter(each).join(", ")))
        }
        Tidings::Ended(summary, folder) => terminal::log(&result::describe(summary, folder.path())),
    }
}
