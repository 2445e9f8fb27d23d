//! The search on the fast model, and the finals on the detailed one.

use std::collections::HashMap;
use std::time::Instant;

use rayon::prelude::*;
use sandtable_cigar::{Case, Choice, Encoding, Problem, Search, Settings};
use sandtable_proto::c2;

use crate::{Course, Courses};

/// How many courses meet the officer's in the finals, and how many of those may share out the jobs alike.
const FINALISTS: usize = 5;
const ALIKE: usize = 2;

/// What each thing is worth in a score.
const SUCCESS: f64 = 100.0;
const ALL_AIMS: f64 = 50.0;
const ALL_TASKS: f64 = 10.0;
const ALL_OWN_VEHICLES: f64 = -200.0;
const ALL_ENEMY_VEHICLES: f64 = 1.0;
const AN_HOUR: f64 = -4.0;
/// So that nothing is changed for no gain.
const A_CHANGE: f64 = -0.2;

/// Plays orders against the enemy as the side believes it to be.
pub trait Wargame: Sync {
    /// Why a run came to nothing.
    type Error: Send;

    /// The same tasks, model and seed must give the same bout.
    fn play(&self, tasks: &[c2::Task], model: Model, seed: u64) -> Result<Bout, Self::Error>;
}

/// How finely a wargame is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    /// With no chance in it, so that one seed stands for all.
    Fast,
    /// Vehicle by vehicle.
    Detailed,
}

/// How one run went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bout {
    /// Whether the side did all that the exercise asks.
    pub success: bool,
    /// The share of its objectives that it held in time or, with none, of its tasks that it did.
    pub aims: f64,
    /// The share of its tasks that it did or kept up.
    pub tasks: f64,
    /// How many vehicles it lost, and had.
    pub own: [u32; 2],
    /// The same of its enemies.
    pub enemy: [u32; 2],
    /// Until it had taken its objectives, or else to the end.
    pub hours: f64,
}

impl Bout {
    fn score(&self, course: &Course) -> f64 {
        let share = |[lost, all]: [u32; 2]| f64::from(lost) / f64::from(all.max(1));
        let gains =
            SUCCESS * f64::from(self.success) + ALL_AIMS * self.aims + ALL_TASKS * self.tasks;
        let losses = ALL_OWN_VEHICLES * share(self.own) + ALL_ENEMY_VEHICLES * share(self.enemy);
        gains + losses + AN_HOUR * self.hours + A_CHANGE * course.size() as f64
    }
}

/// A course that has been played on the detailed model.
pub struct Finalist {
    /// What it is.
    pub course: Course,
    /// That of its routes.
    pub route_coefficient: f64,
    /// On the fast model. The officer's has none if the time ran out first.
    pub fast_score: Option<f64>,
    /// The mean on the detailed one.
    pub score: f64,
    /// The share of those runs that succeeded.
    pub success: f64,
    /// How many vehicles it lost in one, on average.
    pub lost: f64,
}

/// What has come of a search.
pub struct Found {
    /// The order as it is.
    pub officers: Finalist,
    /// The best first. There is none if nothing can be changed.
    pub finalists: Vec<Finalist>,
    /// The score of each distinct course that was played on the fast model, in turn.
    pub scores: Vec<f64>,
    /// How many cases were injected.
    pub injected: usize,
    /// Whether the time ran out before the budget.
    pub is_cut_short: bool,
}

/// The courses of a situation, as a problem for the algorithm.
pub struct Searcher<'a, W> {
    /// What the problem is called in a case base.
    pub name: String,
    /// What to choose from.
    pub courses: &'a Courses<'a>,
    /// What plays them.
    pub wargame: &'a W,
    /// No course is begun on the fast model after this.
    pub deadline: Option<Instant>,
}

impl<W: Wargame> Problem for Searcher<'_, W> {
    type Plan = Course;
    /// There is no cause if the time is up.
    type Error = Option<W::Error>;

    fn name(&self) -> String {
        self.name.clone()
    }

    fn encoding(&self) -> Encoding {
        self.courses.encoding()
    }

    fn express(&self, choice: &Choice) -> Course {
        self.courses.express(choice)
    }

    fn fitness(&self, course: &Course) -> Result<f64, Self::Error> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(None);
        }
        Ok(self.wargame.play(&self.courses.to_play(course), Model::Fast, 1)?.score(course))
    }
}

impl<W: Wargame> Searcher<'_, W> {
    /// The most runs that the finals take, for each seed.
    pub const RUNS_PER_SEED: usize = FINALISTS + 1;

    /// Searches from the officer's order, and holds the finals on some seeds. `keep` is given each new best.
    pub fn find(
        &self,
        (settings, cases): (Settings, &[Case]),
        seeds: &[u64],
        mut keep: impl FnMut(&[Case]) -> Result<(), W::Error>,
    ) -> Result<Found, W::Error> {
        let settings = Settings { starts: vec![self.courses.officers_choice()], ..settings };
        let (mut search, mut is_cut_short) = (Search::new(self, settings, cases), false);
        while !search.is_over() && !is_cut_short {
            let outcome = search.step();
            keep(&search.take_cases())?;
            is_cut_short = outcome.is_err();
            outcome.err().flatten().map_or(Ok(()), Err)?;
        }
        let (ranked, mut alike) = (search.ranked(), HashMap::<_, usize>::new());
        let others = ranked.iter().filter(|it| !it.plan.is_unchanged()).filter(|it| {
            *alike.entry(&it.plan.taskees).and_modify(|count| *count += 1).or_insert(1) <= ALIKE
        });
        let mut finalists = Vec::new();
        for it in others.take(FINALISTS) {
            let finalist = self.try_out(&it.plan, Some(it.fitness), seeds)?;
            let route_coefficient = it.choice.route_coefficient();
            finalists.push((
                finalist.score + it.inflated - it.fitness,
                Finalist { route_coefficient, ..finalist },
            ));
        }
        finalists.sort_by(|a, b| b.0.total_cmp(&a.0));
        let fast_score = ranked.iter().find(|it| it.plan.is_unchanged()).map(|it| it.fitness);
        Ok(Found {
            officers: self.try_out(&Course::default(), fast_score, seeds)?,
            finalists: finalists.into_iter().map(|it| it.1).collect(),
            scores: search.evaluated().collect(),
            injected: search.injected(),
            is_cut_short,
        })
    }

    fn try_out(
        &self,
        course: &Course,
        fast_score: Option<f64>,
        seeds: &[u64],
    ) -> Result<Finalist, W::Error> {
        let tasks = self.courses.to_play(course);
        let bouts = seeds
            .par_iter()
            .with_max_len(1)
            .map(|&seed| self.wargame.play(&tasks, Model::Detailed, seed));
        let bouts = bouts.collect::<Result<Vec<_>, _>>()?;
        let mean =
            |of: &dyn Fn(&Bout) -> f64| bouts.iter().map(of).sum::<f64>() / bouts.len() as f64;
        Ok(Finalist {
            course: course.clone(),
            route_coefficient: 0.0,
            fast_score,
            score: mean(&|bout| bout.score(course)),
            success: mean(&|bout| bout.success.into()),
            lost: mean(&|bout| bout.own[0].into()),
        })
    }
}
