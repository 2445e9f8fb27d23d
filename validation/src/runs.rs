//! Plays an exercise over many seeds, on every core.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::thread;

use sandtable_exercise::{
    Backend, Chronicle, Exercise, Launch, Mode, Overrides, OwnCgf, RunFolder, Summary,
};
use sandtable_input::Diagnostic;

use crate::section::Outcome;

pub struct Run {
    pub summary: Summary,
    pub chronicle: Chronicle,
}

/// In the order of the seeds. With no paths it is the built-in exercise.
pub fn play(paths: &[PathBuf], cgf: OwnCgf, seeds: RangeInclusive<u64>) -> Outcome<Vec<Run>> {
    let seeds = Vec::from_iter(seeds);
    let share = seeds.len().div_ceil(thread::available_parallelism()?.get());
    let shares = thread::scope(|scope| {
        let jobs = Vec::from_iter(
            seeds.chunks(share).map(|seeds| scope.spawn(move || play_each(paths, cgf, seeds))),
        );
        jobs.into_iter()
            .map(|job| job.join().unwrap_or(Err("a run panicked".into())))
            .collect::<Result<Vec<_>, _>>()
    });
    Ok(shares?.into_iter().flatten().collect())
}

fn play_each(paths: &[PathBuf], cgf: OwnCgf, seeds: &[u64]) -> Result<Vec<Run>, String> {
    let interrupt = AtomicBool::new(false);
    let launch = Launch::quiet(Mode::InProcess(Default::default()), &interrupt);
    let overrides = Overrides { backend: Some(Backend::Own(cgf)), ..Overrides::default() };
    let mut exercise = Exercise::load(paths, &overrides)
        .map_err(|errors| Vec::from_iter(errors.iter().map(Diagnostic::brief)).join("; "))?;
    let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
    let mut run = |seed| -> Result<Run, Diagnostic> {
        exercise.set_seed(seed);
        let summary = launch.run(&exercise, &RunFolder::claim(scratch.path(), true)?)?;
        Ok(Run { summary, chronicle: Chronicle::read(scratch.path())? })
    };
    let explain = |seed, error: Diagnostic| {
        format!("the {} CGF with seed {seed}: {}", cgf.name(), error.brief())
    };
    seeds.iter().map(|&seed| run(seed).map_err(|error| explain(seed, error))).collect()
}
