//! The algorithm. Parents and offspring compete together, and the best distinct plans survive.

use std::collections::{HashMap, HashSet};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::case::id_of;
use crate::{Case, Choice, Encoding, Genome, Injection, Problem, Source};

/// The share of offspring that have two parents.
const CROSSOVER: f64 = 0.9;
/// The share of the population that each injection replaces.
const INJECTED: f64 = 0.1;
/// After so many generations that have bred no new plan, the offspring are random. After as many more, it ends.
const BARREN: usize = 20;

/// How to search. The same settings and cases give the same result on any number of threads.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Of all its chance.
    pub seed: u64,
    /// How many individuals survive each generation, and how many are bred.
    pub population: usize,
    /// It ends once so many distinct plans have been evaluated, or when it finds no more.
    pub evaluations: usize,
    /// How cases are chosen.
    pub injection: Injection,
    /// They are injected after the first generation, and then once in so many.
    pub injection_period: usize,
    /// The share that is added to the fitness of an individual whose bits all come from cases. One with half its
    /// bits from them gets half of that.
    pub inflation: f64,
    /// Choices that the first generation is to have.
    pub starts: Vec<Choice>,
    /// Whether to draw all others at random, and inject nothing. That is a baseline to compare with.
    pub is_random: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 1,
            population: 50,
            evaluations: 2500,
            injection: Injection::default(),
            injection_period: 4,
            inflation: 0.0,
            starts: Vec::new(),
            is_random: false,
        }
    }
}

/// A bit string that has been evaluated.
#[derive(Clone, Debug)]
pub struct Individual<Plan> {
    /// What its bits stand for.
    pub choice: Choice,
    /// What that comes to.
    pub plan: Plan,
    /// The problem's own measure.
    pub fitness: f64,
    /// The same with any inflation. Selection goes by this.
    pub inflated: f64,
    offspring: Offspring,
}

/// A bit string, and where it came from.
#[derive(Clone, Debug)]
struct Offspring {
    genome: Genome,
    /// For each bit, whether it has come down from a case unchanged.
    injected: Vec<bool>,
    parents: Vec<String>,
}

/// How a search stands after a generation. Fitness is not inflated here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// How many distinct plans have been evaluated so far.
    pub evaluations: usize,
    /// The least fitness in the population.
    pub worst: f64,
    /// Its mean.
    pub mean: f64,
    /// The greatest that has been found.
    pub best: f64,
}

/// One run of the algorithm.
pub struct Search<'a, P: Problem> {
    problem: &'a P,
    name: String,
    encoding: Encoding,
    settings: Settings,
    dice: ChaCha8Rng,
    /// Those that are yet to be injected.
    cases: Vec<Case>,
    injected: usize,
    /// For each distinct plan in the order of its evaluation, the individual with the most inflation.
    known: Vec<Individual<P::Plan>>,
    by_plan: HashMap<P::Plan, usize>,
    /// The best first.
    population: Vec<Individual<P::Plan>>,
    history: Vec<Generation>,
    barren: usize,
    best: f64,
    new_cases: Vec<Case>,
}

impl<'a, P: Problem> Search<'a, P> {
    /// Cases that do not [fit](Case::fits) the problem are left out. A person's case for this very problem is
    /// injected first, however far it is.
    pub fn new(problem: &'a P, settings: Settings, cases: &[Case]) -> Self {
        let encoding = problem.encoding();
        let fitting = cases.iter().filter(|case| case.fits(encoding) && !settings.is_random);
        Self {
            problem,
            name: problem.name(),
            encoding,
            dice: ChaCha8Rng::seed_from_u64(settings.seed),
            cases: fitting.cloned().collect(),
            settings: Settings { population: settings.population.max(2), ..settings },
            injected: 0,
            known: Vec::new(),
            by_plan: HashMap::new(),
            population: Vec::new(),
            history: Vec::new(),
            barren: 0,
            best: f64::NEG_INFINITY,
            new_cases: Vec::new(),
        }
    }

    /// Whether the budget is spent, or no new plan is to be found.
    pub fn is_over(&self) -> bool {
        self.known.len() >= self.settings.evaluations || self.barren >= 2 * BARREN
    }

    /// Steps until it is over.
    pub fn finish(&mut self) -> Result<(), P::Error> {
        while !self.is_over() {
            self.step()?;
        }
        Ok(())
    }

    /// Breeds one generation. After an error it still has all that was evaluated.
    pub fn step(&mut self) -> Result<(), P::Error> {
        let before = self.known.len();
        let outcome = self.evolve();
        self.barren = if self.known.len() > before { 0 } else { self.barren + 1 };
        let all = || self.population.iter().map(|it| it.fitness);
        self.history.extend(all().reduce(f64::min).map(|worst| Generation {
            evaluations: self.known.len(),
            worst,
            mean: all().sum::<f64>() / self.population.len() as f64,
            best: self.best,
        }));
        outcome
    }

    /// An individual for each plan that has been evaluated, by inflated fitness with the best first.
    pub fn ranked(&self) -> Vec<&Individual<P::Plan>> {
        let mut all = Vec::from_iter(&self.known);
        all.sort_by(|a, b| b.inflated.total_cmp(&a.inflated));
        all
    }

    /// The fitness of each distinct plan, in the order of their evaluation.
    pub fn evaluated(&self) -> impl ExactSizeIterator<Item = f64> {
        self.known.iter().map(|individual| individual.fitness)
    }

    /// An entry for each generation so far.
    pub fn history(&self) -> &[Generation] {
        &self.history
    }

    /// How many cases have been injected.
    pub fn injected(&self) -> usize {
        self.injected
    }

    /// A case for each individual that was the best so far, since the last call.
    pub fn take_cases(&mut self) -> Vec<Case> {
        std::mem::take(&mut self.new_cases)
    }

    fn evolve(&mut self) -> Result<(), P::Error> {
        let starts = std::mem::take(&mut self.settings.starts);
        let mut brood =
            Vec::from_iter(starts.iter().map(|it| Offspring::of(self.encoding.encode(it))));
        let is_random =
            self.settings.is_random || self.population.is_empty() || self.barren >= BARREN;
        while brood.len() < self.settings.population {
            brood.push(if is_random { self.draw() } else { self.breed() });
        }
        self.admit(brood, false)?;
        if self.history.len().is_multiple_of(self.settings.injection_period.max(1)) {
            let cases = self.choose_cases();
            self.injected += self.admit(cases, true)?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Offspring {
        Offspring::of(Genome((0..self.encoding.bits()).map(|_| self.dice.random()).collect()))
    }

    /// Tournaments of two, uniform crossover, and one mutation on average.
    fn breed(&mut self) -> Offspring {
        let (dice, count, bits) = (&mut self.dice, self.population.len(), self.encoding.bits());
        let winners =
            [(); 2].map(|()| dice.random_range(0..count).min(dice.random_range(0..count)));
        let winners = &winners[..if dice.random_bool(CROSSOVER) { 2 } else { 1 }];
        let parents =
            Vec::from_iter(winners.iter().map(|&index| &self.population[index].offspring));
        let inherit = |bit: usize| {
            let parent = parents[dice.random_range(0..parents.len())];
            let mutates = dice.random_range(0..bits) == 0;
            (parent.genome.0[bit] != mutates, parent.injected[bit] && !mutates)
        };
        let (genome, injected) = (0..bits).map(inherit).unzip();
        let parents = parents.iter().map(|parent| id_of(&self.name, &parent.genome)).collect();
        Offspring { genome: Genome(genome), injected, parents }
    }

    fn choose_cases(&mut self) -> Vec<Offspring> {
        let Some((best, worst)) = self.population.first().zip(self.population.last()) else {
            return Vec::new();
        };
        let is_meant = |case: &mut Case| case.source == Source::Person && case.problem == self.name;
        let mut chosen = Vec::from_iter(self.cases.extract_if(.., is_meant));
        let ends = [&best.offspring.genome, &worst.offspring.genome];
        while (chosen.len() as f64) < self.settings.population as f64 * INJECTED
            && let Some(case) = self.settings.injection.take(&mut self.cases, ends, &mut self.dice)
        {
            self.cases.retain(|other| other.genome != case.genome);
            chosen.push(case);
        }
        let injected = vec![true; self.encoding.bits()];
        let offspring = |Case { genome, id, .. }| Offspring {
            genome,
            injected: injected.clone(),
            parents: vec![id],
        };
        chosen.into_iter().map(offspring).collect()
    }

    /// Returns how many the budget had room for. They take the places of the worst, or else compete for them.
    fn admit(&mut self, brood: Vec<Offspring>, replaces_worst: bool) -> Result<usize, P::Error> {
        let (problem, encoding) = (self.problem, self.encoding);
        let plans: Vec<_> =
            brood.par_iter().map(|it| problem.express(&encoding.decode(&it.genome))).collect();
        let mut seen = HashSet::new();
        let new =
            plans.iter().filter(|plan| !self.by_plan.contains_key(plan) && seen.insert(*plan));
        let new =
            Vec::from_iter(new.take(self.settings.evaluations.saturating_sub(self.known.len())));
        let results: Vec<_> =
            new.par_iter().with_max_len(1).map(|plan| problem.fitness(plan)).collect();
        let (mut fresh, mut outcome) = (HashMap::new(), Ok(()));
        for (plan, result) in new.into_iter().zip(results) {
            outcome = outcome.and(result.map(|fitness| fresh.extend([(plan, fitness)])));
        }
        let mut newcomers = Vec::new();
        for (offspring, plan) in brood.into_iter().zip(&plans) {
            let cached = self.by_plan.get(plan).map(|&index| self.known[index].fitness);
            let fitness = cached.or(fresh.get(plan).copied());
            newcomers.extend(fitness.map(|fitness| self.remember(offspring, plan, fitness)));
        }
        let (count, size) = (newcomers.len(), self.settings.population);
        if replaces_worst {
            self.population.truncate(size.saturating_sub(count).max(1));
        }
        self.population.append(&mut newcomers);
        self.population.sort_by(|a, b| b.inflated.total_cmp(&a.inflated));
        let mut survivors = HashSet::new();
        self.population.retain(|it| survivors.insert(self.by_plan.get(&it.plan)));
        self.population.truncate(size);
        outcome.map(|()| count)
    }

    fn remember(
        &mut self,
        offspring: Offspring,
        plan: &P::Plan,
        fitness: f64,
    ) -> Individual<P::Plan> {
        let Offspring { genome, injected, parents } = &offspring;
        if fitness > self.best {
            self.best = fitness;
            self.new_cases.push(Case {
                id: id_of(&self.name, genome),
                problem: self.name.clone(),
                encoding: self.encoding,
                genome: genome.clone(),
                fitness,
                parents: parents.clone(),
                source: Source::Search,
            });
        }
        let share = injected.iter().filter(|&&bit| bit).count() as f64 / injected.len() as f64;
        let inflated = fitness + fitness.abs() * self.settings.inflation * share;
        let choice = self.encoding.decode(genome);
        let individual = Individual { choice, plan: plan.clone(), fitness, inflated, offspring };
        let index = *self.by_plan.entry(plan.clone()).or_insert(self.known.len());
        match self.known.get_mut(index) {
            None => self.known.push(individual.clone()),
            Some(known) if inflated > known.inflated => *known = individual.clone(),
            Some(_) => {}
        }
        individual
    }
}

impl Offspring {
    fn of(genome: Genome) -> Self {
        Self { injected: vec![false; genome.0.len()], genome, parents: Vec::new() }
    }
}
