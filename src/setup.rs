//! The flags that `run` and `serve` share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_c2::Dialect;
use sandtable_exercise::{Overrides, RunFolder, parse_until};
use sandtable_input::Diagnostic;

use crate::backend::Choice;
use crate::terminal;

/// Where runs go that name no folder.
pub const RUNS_FOLDER: &str = "runs";

#[derive(clap::Args)]
pub struct Setup {
    /// The same files and seed always give the same run [default: the exercise's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the results to this folder [default: the next of runs/1, runs/2, ...]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of an earlier run in the --out folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Report each side's positions this often, such as 1m [default: the exercise's, or 5m, or 30s if live]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    position_reports: Option<Duration>,
    /// Write the reports in ibml09, light, c2sim or c2sim-2 [default: the exercise's, or that of each side's order]
    #[arg(long, value_name = "NAME")]
    report_dialect: Option<Dialect>,
    /// Use this FOM module in place of the built-in one; repeat it for several
    #[arg(long, value_name = "FILE")]
    fom: Vec<PathBuf>,
    /// Use this file of heights or map features in place of the exercise's; repeat it for several
    #[arg(long, value_name = "FILE")]
    terrain: Vec<PathBuf>,
    #[command(flatten)]
    cgf: Choice,
    /// Give each side a CGF of its own, with the same outcome
    #[arg(long)]
    cgf_per_side: bool,
}

impl Setup {
    pub fn overrides(&self, until: Option<Duration>) -> Overrides {
        Overrides {
            seed: self.seed,
            until,
            position_reports: self.position_reports,
            report_dialect: self.report_dialect,
            fom: self.fom.clone(),
            terrain: self.terrain.clone(),
            backend: self.cgf.backend(),
            cgf_per_side: self.cgf_per_side,
        }
    }

    pub fn claim_folder(&self) -> Result<RunFolder, Diagnostic> {
        match &self.out {
            Some(path) => RunFolder::claim(path, self.force),
            None => RunFolder::next_in(Path::new(RUNS_FOLDER)),
        }
    }

    /// Says so if a program is to be started that the user did not name.
    pub fn warn_of(&self, cgf_command: Option<&str>) {
        if let Some(line) = cgf_command.filter(|_| self.cgf.backend().is_none()) {
            let message = format!("the exercise file has this program run as its CGF: {line}");
            terminal::complain(&[Diagnostic::warning(message)]);
        }
    }
}
