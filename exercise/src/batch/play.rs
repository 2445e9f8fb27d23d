//! Plays the runs that a batch's folder lacks, on several threads.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use sandtable_input::Diagnostic;

use super::row::{Fate, Figures, Row};
use super::{Batch, BatchFolder};
use crate::{Backend, Exercise, Launch, Mode, RunFolder};

/// How to play a batch. None of it changes a result.
pub struct Crew<'a> {
    /// How many runs at a time.
    pub jobs: NonZeroUsize,
    /// The `sandtable` program, for the runs that have an outside CGF.
    pub program: PathBuf,
    /// Such a run fails if its time stands still for this long.
    pub patience: Duration,
    /// Whether each run leaves a folder, as `sandtable run` does.
    pub keeps_runs: bool,
    /// Whether runs that have failed count as missing.
    pub retries: bool,
    /// Once this is set, the runs under way are given up.
    pub interrupt: &'a AtomicBool,
}

/// How far a batch has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The runs that it is to have.
    pub all: u64,
    /// Those that the folder held already.
    pub found: u64,
    /// Those that have been played now.
    pub played: u64,
    /// Those of them that failed.
    pub failed: u64,
}

impl Crew<'_> {
    /// Checks what would fail every run of a case: that its CGF is there, and that a branch repeats its run.
    pub fn prove(&self, batch: &Batch) -> Result<(), Diagnostic> {
        for exercise in &batch.exercises {
            if let Backend::Outside(program) = &exercise.inputs.backend {
                program.require()?;
            }
        }
        let cases = &batch.manifest.cases;
        // Plans differ only in what comes after.
        let mut of_one_plan =
            cases.iter().zip(&batch.exercises).filter(|it| it.0.plan == cases[0].plan);
        of_one_plan.try_for_each(|(_, exercise)| self.launch(exercise, batch).prove(exercise))
    }

    /// `progress` is told at the start and after each run, with the cause if that failed.
    pub fn play(
        &self,
        batch: &Batch,
        folder: &mut BatchFolder,
        progress: &mut dyn FnMut(Tally, Option<String>),
    ) -> Result<Tally, Diagnostic> {
        let held = folder.ledger.runs().filter(|&(_, has_failed)| !(has_failed && self.retries));
        let (held, cases) = (BTreeSet::from_iter(held.map(|(key, _)| key)), batch.exercises.len());
        let all = (batch.manifest.seeds().count() * cases) as u64;
        let mut tally = Tally { all, found: held.len() as u64, ..Tally::default() };
        progress(tally, None);
        // Seed by seed, so that a batch which is cut short has whole pairs.
        let missing =
            batch.manifest.seeds().flat_map(|seed| (1..=cases).map(move |case| (case, seed)));
        let missing = Mutex::new(missing.filter(|key| !held.contains(key)));
        let next = || missing.lock().unwrap_or_else(PoisonError::into_inner).next();
        let (jobs, kept) =
            (self.jobs.get().min((all - tally.found) as usize), folder.kept_folder());
        thread::scope(|scope| {
            let (sender, rows) = mpsc::sync_channel(jobs);
            for _ in 0..jobs {
                let (sender, next, kept) = (sender.clone(), &next, &kept);
                let work = move || {
                    let mut rows =
                        std::iter::from_fn(next).map_while(|key| self.run(batch, key, kept));
                    rows.try_for_each(|row| sender.send(row).ok())
                };
                let started =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                started
                    .map_err(|error| Diagnostic::error(format!("cannot start a job: {error}")))?;
            }
            drop(sender);
            for row in rows {
                folder.ledger.append(&row)?;
                let label = batch.manifest.cases[row.case - 1].label();
                let failure = match row.fate {
                    Fate::Failed(cause) => Some(format!("{label}, seed {}: {cause}", row.seed)),
                    Fate::Done(_) => None,
                };
                (tally.played, tally.failed) =
                    (tally.played + 1, tally.failed + u64::from(failure.is_some()));
                progress(tally, failure);
            }
            Ok(tally)
        })
    }

    /// There is no row for a run that the interrupt has cut off.
    fn run(&self, batch: &Batch, (case, seed): (usize, u64), kept: &Path) -> Option<Row> {
        let is_interrupted = || self.interrupt.load(Ordering::Relaxed);
        let mut exercise = Some(&batch.exercises[case - 1]).filter(|_| !is_interrupted())?.clone();
        exercise.set_seed(seed);
        let play = || {
            let claim = || RunFolder::claim(&kept.join(format!("{case}-{seed}")), true);
            let folder = self.keeps_runs.then(claim).transpose()?;
            let played = self.launch(&exercise, batch).play(&exercise, folder.as_ref())?;
            let figures = Figures::new(&exercise, &played);
            folder.map(|folder| played.write(&exercise, &folder)).transpose()?;
            Ok::<_, Diagnostic>(figures)
        };
        let fate = match catch_unwind(AssertUnwindSafe(play)) {
            Ok(Ok(figures)) => Fate::Done(figures),
            _ if is_interrupted() => return None,
            Ok(Err(error)) => Fate::Failed(without_process_ids(&error.message)),
            Err(_) => Fate::Failed("Sandtable has a fault, and panicked".into()),
        };
        Some(Row { case, seed, fate })
    }

    fn launch(&self, exercise: &Exercise, batch: &Batch) -> Launch<'_> {
        let mode = Mode::fastest_for(exercise, &self.program, &batch.atlases);
        Launch { patience: Some(self.patience), ..Launch::quiet(mode, self.interrupt) }
    }
}

/// As much as the main thread has, on which `sandtable run` plays.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// So that runs which fail alike have one cause.
fn without_process_ids(cause: &str) -> String {
    let mut parts = cause.split(" (process ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once(')') {
        Some((id, rest)) if id.parse::<u32>().is_ok() => text + rest,
        _ => text + " (process " + part,
    })
}
