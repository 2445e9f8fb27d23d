//! What a batch is to play.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sandtable_input::Diagnostic;

use super::manifest::{CaseEntry, Manifest, Shard};
use crate::terrain::Store;
use crate::{Atlases, Exercise, OWN_PLAN, Overrides, Setting, Sweep};

/// Each is held in memory, and has a folder.
const MAX_CASES: usize = 1000;
const MAX_NAME_LENGTH: usize = 40;

/// `NAME=ORDER`, or the name of one of the exercise's plans, or an order's file.
#[derive(Clone, Debug)]
pub struct PlanChoice {
    name: String,
    order: String,
}

impl FromStr for PlanChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let stem = || Path::new(text).file_stem().unwrap_or_default().to_str().unwrap_or(text);
        let (name, order) = match text.split_once('=') {
            Some(both) => both,
            None => (if Path::new(text).is_file() { stem() } else { text }, text),
        };
        match name.trim() {
            name if name.is_empty() || order.is_empty() => {
                Err("give NAME=ORDER, as in west=west.xml".into())
            }
            name if text.contains('=') && name.chars().count() > MAX_NAME_LENGTH => {
                Err(format!("a plan's name has at most {MAX_NAME_LENGTH} characters"))
            }
            name => Ok(Self { name: name.into(), order: order.into() }),
        }
    }
}

/// What the command line asks for.
pub struct Request {
    /// As for [`Exercise::load`].
    pub paths: Vec<PathBuf>,
    /// The same. The seed is the first.
    pub overrides: Overrides,
    /// With none, the exercise's own order is played.
    pub plans: Vec<PlanChoice>,
    /// Every combination of their values is played.
    pub sweeps: Vec<Sweep>,
    /// How many seeds.
    pub runs: u64,
    /// The part of them to play here.
    pub shard: Option<Shard>,
}

/// A request with all its exercises read and checked.
pub struct Batch {
    pub(super) manifest: Manifest,
    /// One for each of the manifest's cases.
    pub(super) exercises: Vec<Exercise>,
    /// For all its runs, in every job.
    pub(super) atlases: Atlases,
}

impl Batch {
    /// Terrain is read and prepared once for all the cases that share it.
    pub fn load(request: &Request) -> Result<Self, Vec<Diagnostic>> {
        request.check().map_err(|error| vec![error])?;
        let own = [PlanChoice { name: OWN_PLAN.into(), order: OWN_PLAN.into() }];
        let plans = if request.plans.is_empty() { &own[..] } else { &request.plans };
        // The futures of a branch each need a seed of their own.
        let seed = request.overrides.seed.or(request.overrides.fork.as_ref().map(|_| 1));
        let (mut store, mut cases, mut exercises) = (Store::default(), Vec::new(), Vec::new());
        for plan in plans {
            for swept in combinations(&request.sweeps) {
                let settings = [&request.overrides.settings[..], &swept].concat();
                let order = Some(plan.order.clone());
                let overrides =
                    Overrides { seed, settings, plan: order, ..request.overrides.clone() };
                let exercise = Exercise::load_from(&request.paths, &overrides, &mut store)?;
                cases.push(CaseEntry::new(&plan.name, &swept, &exercise).map_err(|it| vec![it])?);
                exercises.push(exercise);
            }
        }
        let manifest = Manifest::new(&exercises[0], request.runs, request.shard, cases);
        Ok(Self {
            manifest: manifest.map_err(|error| vec![error])?,
            exercises,
            atlases: Atlases::default(),
        })
    }

    /// One with a plan for each of some exercises, which all have the same first seed.
    pub(crate) fn of(
        plans: &[&str],
        exercises: Vec<Exercise>,
        runs: u64,
    ) -> Result<Self, Diagnostic> {
        let cases = plans.iter().zip(&exercises).map(|(plan, it)| CaseEntry::new(plan, &[], it));
        let manifest = Manifest::new(&exercises[0], runs, None, cases.collect::<Result<_, _>>()?)?;
        Ok(Self { manifest, exercises, atlases: Atlases::default() })
    }

    /// What was assumed or ignored in any case, and an error for each task that is at fault.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let (mut said, all) =
            (BTreeSet::new(), self.exercises.iter().flat_map(Exercise::diagnostics));
        all.filter(|diagnostic| said.insert(diagnostic.brief())).cloned().collect()
    }

    /// An exercise for each case.
    pub fn exercises(&self) -> &[Exercise] {
        &self.exercises
    }
}

impl Request {
    fn check(&self) -> Result<(), Diagnostic> {
        let mut names = BTreeSet::new();
        if let Some(twin) = self.plans.iter().find(|plan| !names.insert(&plan.name)) {
            return Err(Diagnostic::error(format!("two plans are called {:?}", twin.name))
                .help("name each, as in --plan a=first.xml --plan b=second.xml"));
        }
        if self.sweeps.iter().any(|Sweep(settings)| settings[0].is_for("seed")) {
            return Err(Diagnostic::error("the seed cannot be swept")
                .help("--seed and --runs choose the seeds"));
        }
        let counts = self.sweeps.iter().map(|Sweep(settings)| settings.len());
        match counts.fold(self.plans.len().max(1), usize::saturating_mul) {
            count if count > MAX_CASES => Err(Diagnostic::error(format!(
                "the plans and the swept values make {count} cases, and a batch has at most {MAX_CASES}"
            ))),
            _ => Ok(()),
        }
    }
}

/// The last sweep changes fastest.
fn combinations(sweeps: &[Sweep]) -> Vec<Vec<Setting>> {
    sweeps.iter().fold(vec![Vec::new()], |so_far, Sweep(settings)| {
        let longer = |start: Vec<Setting>| {
            settings.iter().map(move |it| [&start[..], std::slice::from_ref(it)].concat())
        };
        so_far.into_iter().flat_map(longer).collect()
    })
}
