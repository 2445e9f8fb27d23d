//! `sandtable batch` and `sandtable merge`.

mod progress;
mod result;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_exercise::batch::{
    self, Batch, BatchFolder, Crew, Findings, PlanChoice, Request, Shard,
};
use sandtable_exercise::{Overrides, Sweep, parse_until};
use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;

use self::progress::Progress;
pub use self::result::means;
use crate::run::{catch_interrupts, fail_on_errors, this_program};
use crate::setup::Changes;
use crate::terminal;

/// Where batches go that name no folder.
const BATCHES_FOLDER: &str = "batches";
const MAX_RUNS: i64 = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// An exercise.toml or its folder, or scenarios and orders in any order; with --from, new orders [default: the
    /// built-in exercise]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Play this many seeds of each plan and setting
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u32).range(1..=MAX_RUNS))]
    runs: u32,
    /// Give the judged side this order; repeat it to compare plans. A name alone is a plan of the exercise, or
    /// `base` for its own order
    #[arg(long = "plan", value_name = "NAME=ORDER")]
    plans: Vec<PlanChoice>,
    /// Play each of these values, such as visibility_m=500,2000 or side.Red.strength=1,1.5,2; repeat it for all
    /// combinations
    #[arg(long = "sweep", value_name = "KEY=VALUES")]
    sweeps: Vec<Sweep>,
    /// The first seed [default: the exercise's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop each run after this much simulated time, such as 90m [default: the exercise's, or 24h]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    /// Play this many runs at a time [default: one for each core]
    #[arg(long, value_name = "J")]
    jobs: Option<NonZeroU32>,
    /// Play only the Ith of N parts of the seeds, for `sandtable merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the results to this folder, or go on with those there [default: the one of batches/1, batches/2, ...
    /// with the same inputs, or else the next]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the batch in the --out folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Play the runs that have failed again
    #[arg(long)]
    retry: bool,
    /// Keep the folder of each run, with its recording
    #[arg(long)]
    keep: bool,
    /// Fail a run with an outside CGF once its time has stood still for this long
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = parse_duration)]
    patience: Duration,
    #[command(flatten)]
    changes: Changes,
}

#[derive(clap::Args)]
pub struct Merge {
    /// The folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Write the whole batch to this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the batch in the --out folder
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let batch = Batch::load(&Request {
            paths: self.files.clone(),
            overrides: Overrides { seed: self.seed, until: self.until, ..self.changes.overrides() },
            plans: self.plans.clone(),
            sweeps: self.sweeps.clone(),
            runs: self.runs.into(),
            shard: self.shard,
        })?;
        self.play(&batch).map_err(|error| vec![error])
    }

    fn play(&self, batch: &Batch) -> Result<(), Diagnostic> {
        let (interrupt, diagnostics) = (catch_interrupts()?, batch.diagnostics());
        terminal::complain(&diagnostics);
        self.changes.warn_of(batch.exercises().iter().find_map(|exercise| exercise.cgf_command()));
        let jobs = self.jobs.and_then(|jobs| NonZeroUsize::try_from(jobs).ok());
        let crew = Crew {
            jobs: jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN),
            program: this_program()?,
            patience: self.patience,
            keeps_runs: self.keep,
            retries: self.retry,
            interrupt: &interrupt,
        };
        crew.prove(batch)?;
        let mut folder = match &self.out {
            Some(path) => BatchFolder::claim(path, batch, self.force)?,
            None => BatchFolder::find_in(Path::new(BATCHES_FOLDER), batch)?,
        };
        let mut progress = Progress::new(folder.path());
        let tally =
            crew.play(batch, &mut folder, &mut |tally, failure| progress.show(tally, failure))?;
        let speed = progress.finish();
        let findings = folder.conclude_with(batch)?;
        terminal::print(&result::describe(&findings, speed, folder.path()));
        match tally.all - tally.found - tally.played {
            0 => fail_on_failures(&findings).and_then(|()| fail_on_errors(&diagnostics)),
            left => {
                let command = if self.force {
                    "the same command without --force"
                } else {
                    "the same command"
                };
                Err(Diagnostic::error(format!(
                    "the batch was interrupted, with {left} of its runs to go"
                ))
                .help(format!("{command} plays only those")))
            }
        }
    }
}

impl Merge {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let folder = batch::merge(&self.shards, &self.out, self.force)?;
        let findings = folder.conclude().map_err(|error| vec![error])?;
        terminal::print(&result::describe(&findings, None, folder.path()));
        fail_on_failures(&findings).map_err(|error| vec![error])
    }
}

fn fail_on_failures(findings: &Findings) -> Result<(), Diagnostic> {
    match findings.failures.is_empty() {
        true => Ok(()),
        false => Err(Diagnostic::error("some runs failed, and are left out of the figures").help(
            "runs.csv has the cause of each; `sandtable batch` with --retry plays them again",
        )),
    }
}
