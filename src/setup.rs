//! The flags that `run`, `serve`, `batch` and `plan` share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_c2::Dialect;
use sandtable_exercise::{Fork, Overrides, RunFolder, Setting, parse_until};
use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;

use crate::backend::Choice;
use crate::terminal;

/// Where runs go that name no folder.
pub const RUNS_FOLDER: &str = "runs";

/// Of one run.
#[derive(Default, clap::Args)]
pub struct Setup {
    /// The same files and seed always give the same run [default: the exercise's, or 1]
    ///
    /// With --from it is the seed of what comes after --at.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the results to this folder [default: the next of runs/1, runs/2, ...]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of an earlier run in the --out folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Give the judged side this order in place of its own: a file, or a plan that the exercise names
    #[arg(long, value_name = "ORDER")]
    plan: Option<String>,
    #[command(flatten)]
    pub changes: Changes,
}

/// To the exercise.
#[derive(Default, clap::Args)]
pub struct Changes {
    /// Branch from the run in this folder: repeat it up to --at, and then give it the orders in FILE
    #[arg(long, value_name = "DIR", requires = "at")]
    from: Option<PathBuf>,
    /// When to branch, such as 45m or 01:12:40
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "from")]
    at: Option<Duration>,
    /// Change a setting, such as visibility_m=800, side.Red.strength=1.5 or doctrine.combat.standoff_m=400
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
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
    /// Have the analyst apply this file of rules, besides its own [default: the exercise's]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Play without the analyst, with the same outcome
    #[arg(long, conflicts_with = "rules")]
    no_analyst: bool,
}

impl Setup {
    /// That of a branch with no other flag.
    pub fn of_branch(run: &Path, at: Duration) -> Self {
        let changes = Changes { from: Some(run.into()), at: Some(at), ..Changes::default() };
        Self { changes, ..Self::default() }
    }

    pub fn overrides(&self, until: Option<Duration>) -> Overrides {
        Overrides { seed: self.seed, until, plan: self.plan.clone(), ..self.changes.overrides() }
    }

    pub fn claim_folder(&self) -> Result<RunFolder, Diagnostic> {
        match &self.out {
            Some(path) => RunFolder::claim(path, self.force),
            None => RunFolder::next_in(Path::new(RUNS_FOLDER)),
        }
    }
}

impl Changes {
    pub fn overrides(&self) -> Overrides {
        let fork =
            |(run, at): (PathBuf, Duration)| Fork { run, at: Duration::from_secs(at.as_secs()) };
        Overrides {
            position_reports: self.position_reports,
            report_dialect: self.report_dialect,
            fom: self.fom.clone(),
            terrain: self.terrain.clone(),
            backend: self.cgf.backend(),
            cgf_per_side: self.cgf_per_side,
            rules: self.rules.clone(),
            no_analyst: self.no_analyst,
            settings: self.settings.clone(),
            fork: self.from.clone().zip(self.at).map(fork),
            ..Overrides::default()
        }
    }

    /// Those that bear on a battle, as a command line has them. A branch is at so many seconds.
    pub fn as_words(&self, at_s: Option<u64>) -> Vec<String> {
        let path = |path: &PathBuf| path.display().to_string();
        let from = self.from.iter().map(|run| ("--from", path(run)));
        let at = at_s.map(|at| ("--at", format!("{at}s")));
        let settings = self.settings.iter().map(|setting| ("--set", setting.to_string()));
        let terrain = self.terrain.iter().map(|file| ("--terrain", path(file)));
        from.chain(at)
            .chain(settings)
            .chain(terrain)
            .flat_map(|(flag, value)| [flag.into(), value])
            .collect()
    }

    /// Says so if a program is to be started that the user did not name.
    pub fn warn_of(&self, cgf_command: Option<&str>) {
        if let Some(line) = cgf_command.filter(|_| self.cgf.backend().is_none()) {
            let message = format!("the exercise file has this program run as its CGF: {line}");
            terminal::complain(&[Diagnostic::warning(message)]);
        }
    }
}

/// Reads a time since the start.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let since_start = parse_duration(text).or_else(|_| parse_duration(&format!("{text}:00")));
    since_start.map_err(|_| "give the time since the start, as in 72m or 01:12:40".into())
}
