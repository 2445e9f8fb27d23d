//! Has the planner search for a better order for the judged side.
//!
//! The true exercise gives only that side's [`Situation`]. All runs are of the exercise that the side `believed`,
//! which is made of that alone.

mod believed;
mod cases;
mod folder;
mod handbook;
mod original;
mod proposal;
mod referee;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use sandtable_battlespace::FRAME;
use sandtable_c2::{Side, restate, short_id};
use sandtable_cigar::{Case, CaseBase, Injection, Settings};
use sandtable_gis::Layer;
use sandtable_input::{Diagnostic, list_briefly};
use sandtable_planner::{Course, Courses, Lesson, Searcher, SharedLog, Situation};
use sandtable_proto::{LogicalTime, c2};
use xxhash_rust::xxh3::xxh3_64;

use self::believed::Believed;
use self::cases::{open, unusable, usable};
pub use self::folder::PlanFolder;
use self::handbook::Book;
use self::original::Original;
pub use self::proposal::{Contender, Proposal, TaskChange};
use self::referee::Referee;
use crate::batch::STACK_BYTES;
use crate::terrain::Store;
use crate::{Atlases, Exercise, Launch, Mode, Overrides};

/// Each finalist is played on so many seeds.
pub(crate) const TRIALS: u64 = 12;
/// Runs are dear, so the population is small and has many generations.
const POPULATION: usize = 16;

/// How to search.
#[derive(Clone)]
pub struct Brief {
    /// How many distinct orders may be played on the aggregate CGF.
    pub evaluations: usize,
    /// No more of them are begun after this long.
    pub time_limit: Option<Duration>,
    /// How many runs at a time. It changes no result.
    pub jobs: NonZeroUsize,
    /// The file of the case base.
    pub cases: PathBuf,
    /// How cases are chosen from it.
    pub injection: Injection,
    /// As in [`Settings::inflation`].
    pub inflation: f64,
    /// Whether to search at random instead, with no case base.
    pub is_random: bool,
}

/// What is being done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// The search, on the aggregate CGF.
    Searching,
    /// The finals, on the entity CGF.
    Confirming,
    /// The winner and the officer's order are played on fresh seeds.
    Comparing,
}

/// Follows the work.
pub struct Watcher<'a> {
    /// Is told the step, how many of its runs are over, and how many it may take.
    pub progress: &'a (dyn Fn(Step, usize, usize) + Sync),
    /// Is told what is worth a warning.
    pub warn: &'a (dyn Fn(Diagnostic) + Sync),
    /// Once this is set, the work is given up.
    pub interrupt: &'a AtomicBool,
}

/// A side's situation, ready to be planned for.
pub struct Planning {
    situation: Situation,
    /// As in the true exercise, for the order that is written.
    side: Side,
    believed: Believed,
    /// Set before the start.
    original: Option<Original>,
    name: String,
    seed: u64,
    diagnostics: Vec<Diagnostic>,
}

type Errors = Vec<Diagnostic>;

impl Planning {
    /// Reads an exercise as [`Exercise::load`] does. A branch is played as far as it goes with its run, by `program`
    /// if it has an outside CGF.
    pub fn load(
        paths: &[PathBuf],
        overrides: &Overrides,
        program: &Path,
        interrupt: &AtomicBool,
    ) -> Result<Self, Errors> {
        let mut store = Store::default();
        let seed = overrides.seed;
        let exercise =
            Exercise::load_from(paths, &Overrides { seed: None, ..overrides.clone() }, &mut store)?;
        let side = &exercise.plan.sides[exercise.criteria.side];
        let situation = match exercise.branched_at() {
            None => Situation::at_the_start(&side.scenario, &side.order),
            Some(at) => recall(&exercise, at, program, interrupt).map_err(|error| vec![error])?,
        };
        let mut planning = Self::new(&exercise, situation, store.into_layers())?;
        planning.seed = seed.unwrap_or(planning.seed);
        planning.diagnostics.splice(0..0, exercise.diagnostics().iter().cloned());
        planning.diagnostics.extend(exercise.cgf_command().map(|line| {
            Diagnostic::warning(format!(
                "orders are tried on Sandtable's own CGFs, and not on {line}"
            ))
            .help("`sandtable batch` can compare the new order with the old on that")
        }));
        Ok(planning)
    }

    /// For the moment that a live exercise's log has reached.
    pub(crate) fn live(exercise: &Exercise, log: &SharedLog) -> Result<Self, Errors> {
        let situation = log.lock().situation(&Book(&exercise.tables));
        Self::new(exercise, situation.ok_or_else(|| vec![too_early()])?, Arc::default())
    }

    /// With no layers, the terrain is the exercise's.
    fn new(
        exercise: &Exercise,
        situation: Situation,
        layers: Arc<[Layer]>,
    ) -> Result<Self, Errors> {
        let side = exercise.plan.sides[exercise.criteria.side].clone();
        if !situation.tasks.iter().any(|it| it.is_open() || it.has_failed) {
            let error = Diagnostic::error(format!("{} has no task left to plan", side.name));
            return Err(vec![
                error.help("the planner shares out the tasks of an order, and makes up none"),
            ]);
        }
        let original = situation.time.is_zero().then(|| Original::of(exercise));
        let (believed, mut diagnostics) = Believed::new(exercise, &situation, layers)?;
        if situation.scenario.intelligence.is_empty() {
            let message = format!(
                "{} knows of no enemy and suspects none, so the plan is made against nobody",
                side.name
            );
            diagnostics.push(
                Diagnostic::warning(message)
                    .help("list `known_enemy` and `suspected_enemy` in the exercise file"),
            );
        }
        Ok(Self {
            situation,
            side,
            believed,
            original,
            name: exercise.name(),
            seed: exercise.inputs.seed,
            diagnostics,
        })
    }

    /// What was assumed or ignored, and an error for each task that the order got wrong.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Adds the judged side's order in an exercise to the case base, as a person's. Returns what to say of that.
    pub fn learn(
        &self,
        theirs: &Exercise,
        brief: &Brief,
        watcher: &Watcher,
    ) -> Result<String, Diagnostic> {
        let (book, router) = (self.believed.book(), self.believed.router()?);
        let courses = Courses::new(&self.situation, &book, &router);
        let Lesson { choice, matched, missing, has_other_routes } =
            courses.read_back(&theirs.plan.sides[theirs.criteria.side].order.tasks);
        let missing = Vec::from_iter(missing.iter().map(|task| short_id(&task.id)));
        if has_other_routes {
            let message = "the routes of the order to learn are not learnt, as no berth round the enemy gives them";
            (watcher.warn)(
                Diagnostic::warning(message)
                    .help("to search along those routes, begin with that order by --plan"),
            );
        }
        if matched == 0 {
            return Err(Diagnostic::error("the order to learn has no task in common with the exercise's own")
                .help("a task is the same if it has the same mission, and the same id or a goal within 2 km"));
        } else if !missing.is_empty() {
            let message = format!(
                "the order to learn has nothing like these tasks, which keep their units: {}",
                list_briefly(&missing)
            );
            (watcher.warn)(Diagnostic::warning(message));
        }
        let mut base = open(&brief.cases, watcher)?;
        let wargame = Referee::new(&self.believed, brief, watcher, 0);
        let case = Case::of_person(&self.searcher(&courses, &wargame, None), &choice);
        let case = case.map_err(|cause| cause.unwrap_or_else(interrupted))?;
        let is_new = base.add(std::slice::from_ref(&case)).map_err(unusable)? > 0;
        Ok(format!(
            "{} {} case {}, with the route coefficient {:.2} and a score of {:.1}.",
            brief.cases.display(),
            if is_new { "now has it as" } else { "had it already, as" },
            case.id,
            choice.route_coefficient(),
            case.fitness
        ))
    }

    /// Searches, and holds the finals.
    pub(crate) fn search(&self, brief: &Brief, watcher: &Watcher) -> Result<Searched, Diagnostic> {
        let (book, router) = (self.believed.book(), self.believed.router()?);
        let courses = Courses::new(&self.situation, &book, &router);
        let finals = Searcher::<Referee>::RUNS_PER_SEED * TRIALS as usize;
        let wargame = Referee::new(&self.believed, brief, watcher, finals);
        let deadline = brief.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let searcher = self.searcher(&courses, &wargame, deadline);
        let mut base = (!brief.is_random).then(|| open(&brief.cases, watcher)).transpose()?;
        let cases = usable(base.as_ref().map_or(&[], CaseBase::cases), &searcher, watcher);
        let settings = Settings {
            seed: self.seed,
            population: POPULATION,
            evaluations: brief.evaluations,
            injection: brief.injection,
            inflation: brief.inflation,
            is_random: brief.is_random,
            ..Settings::default()
        };
        let seeds = Vec::from_iter((0..TRIALS).map(|trial| self.seed.wrapping_add(trial)));
        let keep = |new: &[Case]| {
            base.as_mut().map_or(Ok(0), |base| base.add(new)).map(drop).map_err(unusable)
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(brief.jobs.get())
            .stack_size(STACK_BYTES)
            .build();
        let pool =
            pool.map_err(|error| Diagnostic::error(format!("cannot start a job: {error}")))?;
        let found = pool.install(|| searcher.find((settings, &cases), &seeds, keep))?;
        let winner = found.finalists.first().map(|it| it.course.clone()).unwrap_or_default();
        let draft = |course: &Course| {
            let tasks = courses.to_issue(course);
            let id = format!(
                "PLAN {:08X}",
                xxh3_64(format!("{tasks:?} {:?}", self.situation.time).as_bytes()) as u32
            );
            Draft {
                xml: restate::order(&id, &tasks, &self.side),
                issued: tasks,
                to_play: courses.to_play(course),
            }
        };
        Ok(Searched {
            proposal: Proposal::new(self, brief, &courses, &found),
            drafts: [&Course::default(), &winner].map(draft),
        })
    }

    fn searcher<'a>(
        &self,
        courses: &'a Courses,
        wargame: &'a Referee,
        deadline: Option<Instant>,
    ) -> Searcher<'a, Referee<'a>> {
        let name = format!(
            "{} {:016x}",
            self.name,
            xxh3_64(format!("{:?} {}", self.situation, self.believed.goal()).as_bytes())
        );
        Searcher { name, courses, wargame, deadline }
    }

    /// The tasks that an order replaces, each by its number and with whether it was still open.
    pub(crate) fn replaced_by(&self, draft: &Draft) -> Vec<(u32, bool)> {
        let replaced = self
            .situation
            .tasks
            .iter()
            .filter(|old| draft.issued.iter().any(|it| it.id == old.task.id));
        replaced.map(|old| (old.task.number, old.is_open())).collect()
    }
}

/// What has come of a search, before any comparison.
pub(crate) struct Searched {
    pub proposal: Proposal,
    /// The officer's order, and the winner.
    pub drafts: [Draft; 2],
}

/// A course as an order.
pub(crate) struct Draft {
    pub xml: String,
    issued: Vec<c2::Task>,
    /// In the believed exercise.
    to_play: Vec<c2::Task>,
}

/// The side's situation at a time of a run, which is played again with the planner listening.
fn recall(
    branch: &Exercise,
    at: Duration,
    program: &Path,
    interrupt: &AtomicBool,
) -> Result<Situation, Diagnostic> {
    let launch = Launch::quiet(Mode::fastest_for(branch, program, &Atlases::default()), interrupt);
    launch.prove(branch)?;
    let (mut past, log) = (branch.clone(), SharedLog::until(LogicalTime::ZERO + at));
    (past.planner, past.inputs.has_analyst) = (Some(log.clone()), false);
    past.inputs.settings.until = past.until().min(at + 2 * FRAME);
    launch.play(&past, None)?;
    log.lock().situation(&Book(&branch.tables)).ok_or_else(too_early)
}

fn too_early() -> Diagnostic {
    Diagnostic::error("the side has not set itself up by then")
        .help("plan from a later time, or from the start")
}

fn interrupted() -> Diagnostic {
    Diagnostic::error("the planning was interrupted")
}
