//! `sandtable plan`.

mod progress;

use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_cigar::Injection;
use sandtable_exercise::batch::Findings;
use sandtable_exercise::planning::{Brief, PlanFolder, Planning, Proposal, Watcher};
use sandtable_exercise::{Exercise, Overrides, parse_until};
use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;

use self::progress::Progress;
use crate::run::{catch_interrupts, fail_on_errors, this_program};
use crate::setup::Changes;
use crate::{batch, terminal};

/// Where plans go that name no folder.
const PLANS_FOLDER: &str = "plans";
const CASES_FILE: &str = "plans/cases.jsonl";
const USUAL_EVALUATIONS: u32 = 300;
const MAX_INFLATION: f64 = 100.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// An exercise.toml or its folder, or scenarios and orders in any order [default: the built-in exercise]
    #[arg(value_name = "FILE", conflicts_with = "from")]
    files: Vec<PathBuf>,
    /// Begin with this order in place of the judged side's own: a file, or a plan that the exercise names
    #[arg(long, value_name = "ORDER", conflicts_with = "from")]
    plan: Option<String>,
    /// Play at most this many distinct orders in the search [default: 300]
    #[arg(long, value_name = "N")]
    evaluations: Option<NonZeroU32>,
    /// End the search after this long, such as 90s; the finals and the comparison come on top
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Compare the result with the officer's order on this many fresh seeds
    #[arg(long, value_name = "N", default_value = "50", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The same files, cases and seed always give the same order [default: the exercise's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play this many runs at a time [default: one for each core]
    #[arg(long, value_name = "J")]
    jobs: Option<NonZeroU16>,
    /// Write the order and the report to this folder [default: the next of plans/1, plans/2, ...]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the plan in the --out folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Add this order to the case base as an officer's; with --out or --evaluations, then go on to plan
    #[arg(long, value_name = "ORDER", conflicts_with_all = ["from", "random"])]
    learn: Vec<String>,
    #[command(flatten)]
    memory: Memory,
    /// Try orders at random, with no case base, as a baseline
    #[arg(long)]
    random: bool,
    /// Stop each run after this much simulated time, such as 6h [default: the exercise's, or 24h]
    #[arg(long, value_name = "TIME", value_parser = parse_until)]
    until: Option<Duration>,
    #[command(flatten)]
    changes: Changes,
}

/// How the case base is used.
#[derive(Default, clap::Args)]
pub struct Memory {
    /// The planner's case base, which it learns from and adds to [default: plans/cases.jsonl]
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Which cases are injected: closest, furthest, probably-closest or probably-furthest [default: closest]
    #[arg(long, value_name = "HOW")]
    injection: Option<Injection>,
    /// Add this share to the score of an order that comes wholly from cases, such as 0.5 [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = parse_inflation)]
    inflation: Option<f64>,
}

impl Memory {
    pub fn brief(&self, evaluations: u32) -> Brief {
        Brief {
            evaluations: evaluations as usize,
            time_limit: None,
            jobs: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            cases: self.cases.clone().unwrap_or(CASES_FILE.into()),
            injection: self.injection.unwrap_or_default(),
            inflation: self.inflation.unwrap_or_default(),
            is_random: false,
        }
    }
}

fn parse_inflation(text: &str) -> Result<f64, String> {
    let share = text.parse().ok().filter(|share| (0.0..=MAX_INFLATION).contains(share));
    share.ok_or(format!("give a number from 0 to {MAX_INFLATION}"))
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let one = |error| vec![error];
        let (interrupt, program) = (catch_interrupts().map_err(one)?, this_program().map_err(one)?);
        let overrides = Overrides {
            seed: self.seed,
            until: self.until,
            plan: self.plan.clone(),
            ..self.changes.overrides()
        };
        let planning = Planning::load(&self.files, &overrides, &program, &interrupt)?;
        terminal::complain(planning.diagnostics());
        let usual = self.memory.brief(self.evaluations.map_or(USUAL_EVALUATIONS, NonZeroU32::get));
        let jobs = self.jobs.map_or(usual.jobs, NonZeroUsize::from);
        let brief = Brief { time_limit: self.time_limit, jobs, is_random: self.random, ..usual };
        let progress = Progress::new();
        let (show, warn) =
            (|step, done, all| progress.show(step, done, all), |it| progress.interject(it));
        let watcher = Watcher { progress: &show, warn: &warn, interrupt: &interrupt };
        for order in &self.learn {
            let theirs = Exercise::load(
                &self.files,
                &Overrides { plan: Some(order.clone()), ..overrides.clone() },
            )?;
            let is_new = |it: &&Diagnostic| {
                planning.diagnostics().iter().all(|old| old.brief() != it.brief())
            };
            theirs.diagnostics().iter().filter(is_new).cloned().for_each(warn);
            let quiet = Watcher { progress: &|_, _, _| (), ..watcher };
            terminal::print(&format!(
                "Learnt {order}: {}\n",
                planning.learn(&theirs, &brief, &quiet).map_err(one)?
            ));
        }
        if self.learn.is_empty() || self.out.is_some() || self.evaluations.is_some() {
            let folder = match &self.out {
                Some(path) => PlanFolder::claim(path, self.force),
                None => PlanFolder::next_in(Path::new(PLANS_FOLDER)),
            };
            let folder = folder.map_err(one)?;
            let (proposal, findings) =
                planning.run(&brief, self.runs.into(), &folder, &watcher).map_err(one)?;
            progress.finish();
            terminal::print(&self.describe(&proposal, &findings, &folder));
        }
        fail_on_errors(planning.diagnostics()).map_err(one)
    }

    fn describe(&self, proposal: &Proposal, findings: &Findings, folder: &PlanFolder) -> String {
        let mut notes = Vec::new();
        let winner = proposal.finalists.first().filter(|_| proposal.changed);
        for (index, change) in winner.iter().flat_map(|it| &it.changes).enumerate() {
            notes.push([if index == 0 { "Changes" } else { "" }.into(), change.sentence()]);
        }
        notes.push(["Search".into(), proposal.extent()]);
        notes.push(["Verdict".into(), proposal.verdict.clone()]);
        notes.push(["Results".into(), format!("{}", folder.path().display())]);
        notes.extend(
            proposal.changed.then(|| ["The truth".into(), self.batch_command(proposal, folder)]),
        );
        format!(
            "\n{}: a plan for {}\n{}\n\n{}{}\n",
            proposal.name,
            proposal.side,
            proposal.premise(),
            batch::means(findings),
            terminal::columns(&Vec::from_iter(notes.into_iter().map(Vec::from))).trim_end()
        )
    }

    /// What plays both orders against the true enemy.
    fn batch_command(&self, proposal: &Proposal, folder: &PlanFolder) -> String {
        let mut words = Vec::from_iter(self.files.iter().map(|path| path.display().to_string()));
        words.extend(self.changes.as_words(proposal.at_s));
        let officer = self.plan.as_deref().unwrap_or(sandtable_exercise::OWN_PLAN);
        for plan in [format!("officer={officer}"), format!("planner={}", folder.order().display())]
        {
            words.extend(["--plan".into(), plan]);
        }
        let is_plain =
            |word: &str| word.chars().all(|it| it.is_alphanumeric() || "-_=./".contains(it));
        let quote = |word: &String| {
            if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        format!("sandtable batch {}", Vec::from_iter(words.iter().map(quote)).join(" "))
    }
}
