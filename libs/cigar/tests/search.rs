//! The algorithm and its case base, on a problem whose answer is known.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use sandtable_cigar::{Case, CaseBase, Choice, Encoding, Problem, Search, Settings, Source};

/// A point for each asset that has its wanted target. It fails once it has been asked `limit` times.
struct Lock {
    wanted: Vec<usize>,
    calls: AtomicUsize,
    limit: usize,
}

impl Problem for Lock {
    type Plan = Vec<usize>;
    type Error = &'static str;

    fn name(&self) -> String {
        format!("lock ø {:?}", self.wanted)
    }

    fn encoding(&self) -> Encoding {
        Encoding { assets: self.wanted.len(), targets: 4 }
    }

    fn express(&self, choice: &Choice) -> Vec<usize> {
        choice.targets.clone()
    }

    fn fitness(&self, plan: &Vec<usize>) -> Result<f64, &'static str> {
        let right = plan.iter().zip(&self.wanted).filter(|(a, b)| a == b).count();
        (self.calls.fetch_add(1, Ordering::Relaxed) < self.limit)
            .then_some(right as f64)
            .ok_or("stop")
    }
}

fn lock(assets: usize) -> Lock {
    Lock { wanted: (0..assets).map(|it| it % 4).collect(), calls: 0.into(), limit: usize::MAX }
}

fn budget(evaluations: usize) -> Settings {
    Settings { population: 20, evaluations, ..Settings::default() }
}

fn solve<'a>(problem: &'a Lock, settings: Settings, cases: &[Case]) -> Search<'a, Lock> {
    let mut search = Search::new(problem, settings, cases);
    search.finish().unwrap();
    search
}

fn some_cases() -> Vec<Case> {
    solve(&lock(12), budget(200), &[]).take_cases()
}

#[test]
fn it_solves_what_random_search_does_not_and_evaluates_each_plan_once() {
    let (problem, other) = (lock(16), lock(16));
    assert_eq!(solve(&problem, budget(1111), &[]).ranked()[0].plan, problem.wanted);
    assert_eq!(problem.calls.into_inner(), 1111);
    assert!(
        solve(&other, Settings { is_random: true, ..budget(1111) }, &[]).ranked()[0].fitness < 13.0
    );
}

#[test]
fn it_ends_when_there_is_no_new_plan() {
    assert_eq!(solve(&lock(2), budget(1000), &[]).evaluated().len(), 16);
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_threads() {
    let cases = some_cases();
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Vec::from_iter(solve(&lock(12), Settings { seed, ..budget(300) }, &cases).evaluated())
        })
    };
    assert_eq!(run(1, 1), run(5, 1));
    assert_ne!(run(1, 1), run(1, 2));
}

#[test]
fn each_new_best_is_a_case_with_its_parents() {
    let cases = some_cases();
    assert!(cases.len() > 3 && cases.is_sorted_by(|a, b| a.fitness < b.fitness));
    assert!(cases[0].parents.is_empty() && !cases.last().unwrap().parents.is_empty());
    assert!(
        cases.iter().all(|case| case.problem == lock(12).name() && case.source == Source::Search)
    );
}

#[test]
fn cases_that_fit_are_injected_and_others_change_nothing() {
    let (problem, mut similar) = (lock(16), lock(16));
    similar.wanted[0] = 3;
    let cases = solve(&similar, budget(1111), &[]).take_cases();
    let best = |cases: &[Case]| solve(&problem, budget(300), cases).ranked()[0].fitness;
    assert!(best(&cases) > best(&[]), "{} {}", best(&cases), best(&[]));
    let unfit = solve(&problem, budget(300), &some_cases());
    assert_eq!((unfit.injected(), unfit.ranked()[0].fitness), (0, best(&[])));
}

#[test]
fn inflation_keeps_a_persons_worse_plan_on_top() {
    let problem = lock(4);
    let case =
        [Case::of_person(&problem, &Choice { targets: vec![0, 1, 2, 0], caution: 9 }).unwrap()];
    let top = |inflation| {
        solve(&problem, Settings { inflation, ..budget(250) }, &case).ranked()[0].clone()
    };
    assert_eq!(top(0.0).plan, [0, 1, 2, 3]);
    let inflated =
        solve(&problem, Settings { inflation: 1.0, ..budget(21) }, &case).ranked()[0].clone();
    assert_eq!((inflated.plan, inflated.fitness, inflated.inflated), (vec![0, 1, 2, 0], 3.0, 6.0));
    // Its best descendant has two bits of sixteen from elsewhere.
    assert_eq!(top(1.0).inflated, 4.0 * (1.0 + 14.0 / 16.0));
}

#[test]
fn an_error_keeps_what_was_evaluated() {
    let problem = Lock { limit: 30, ..lock(12) };
    let mut search = Search::new(&problem, budget(100), &[]);
    assert_eq!((search.finish(), search.ranked().len()), (Err("stop"), 30));
}

#[test]
fn a_case_base_that_is_cut_at_any_byte_keeps_its_whole_cases_and_takes_more() {
    let (folder, cases) = (tempfile::tempdir().unwrap(), &some_cases()[..2]);
    let path = folder.path().join("new/cases.jsonl");
    assert_eq!(CaseBase::open(&path).unwrap().add(cases).unwrap(), 2);
    let whole = fs::read(&path).unwrap();
    for length in 0..=whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let lines = whole.iter().take(length + 1).filter(|&&byte| byte == b'\n').count();
        let mut base = CaseBase::open(&path).unwrap();
        assert_eq!(base.cases(), &cases[..lines.saturating_sub(1)], "{length}");
        base.add(cases).unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole, "{length}");
    }
}

#[test]
fn two_writers_lose_nothing() {
    let (folder, cases) = (tempfile::tempdir().unwrap(), some_cases());
    let path = folder.path().join("cases.jsonl");
    let mut writers = [(); 2].map(|()| CaseBase::open(&path).unwrap());
    for (index, case) in cases.chunks(1).enumerate() {
        writers[index % 2].add(case).unwrap();
    }
    assert_eq!(CaseBase::open(&path).unwrap().cases(), cases);
}

#[test]
fn a_file_that_is_no_sound_case_base_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x");
    for (text, wanted) in [
        ("<order/>", "x is not a case base"),
        ("{\"case_base\":2}\n", "x is a case base of version 2, and this release reads version 1"),
        (
            "{\"case_base\":1}\n\n{\"genome\":\"012\"}\n",
            "x:3: this is not a case: a genome is zeros and ones, and has no '2'",
        ),
    ] {
        fs::write(&path, text).unwrap();
        let error = CaseBase::open(&path).unwrap_err().to_string();
        assert!(error.ends_with(wanted), "{error}");
    }
}

#[test]
fn version_1_opens() {
    let base =
        CaseBase::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/version-1.jsonl"))
            .unwrap();
    let [found, taught] = base.cases() else { panic!("{base:?}") };
    assert_eq!((found.fitness, found.parents.len(), taught.source), (71.5, 2, Source::Person));
    assert_eq!(
        taught.encoding.decode(&taught.genome),
        Choice { targets: vec![2, 0, 1], caution: 170 }
    );
}
