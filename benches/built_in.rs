//! The speed and memory of the built-in exercise, alone and in batches: `cargo bench --bench built_in`.
//!
//! Every figure is of a whole command, with the terrain generated and all the files written.

use std::path::Path;

use self::figures::{Outcome, spread, verdict};
use self::meter::measure;

#[path = "exercises/figures.rs"]
mod figures;
#[path = "exercises/meter.rs"]
mod meter;

const SEEDS: usize = 7;
const TARGET_MEGABYTES: f64 = 200.0;
/// Each with its cores, its flags, and its target in multiples of real time.
const MODES: [(&str, usize, &[&str], f64); 3] = [
    ("Entity CGF, in one process on one core", 1, &["--in-process"], 20_000.0),
    ("Entity CGF, across processes", 2, &[], 4000.0),
    (
        "Aggregate CGF, in one process on one core",
        1,
        &["--in-process", "--cgf=aggregate"],
        100_000.0,
    ),
];
const BATCH_RUNS: usize = 40;
const BATCH_ROUNDS: usize = 7;
const TARGET_SCALING: f64 = 1.8;
/// A batch this much longer shows whether memory grows with the runs.
const LONGER: usize = 10;
/// Growth by less than this share counts as flat.
const FLAT: f64 = 0.1;

fn single_runs(folder: &Path) -> Outcome<()> {
    let mut readings = MODES.map(|_| Vec::new());
    for seed in 1..=SEEDS {
        for (readings, (_, cores, flags, _)) in readings.iter_mut().zip(MODES) {
            let run = ["run", "--out=run", &format!("--seed={seed}")];
            let reading = measure(folder, cores, &[&run, flags].concat())?;
            let summary: serde_json::Value =
                serde_json::from_slice(&std::fs::read(folder.join("run/summary.json"))?)?;
            let played = summary["sim_seconds"].as_f64().ok_or("the summary has no sim_seconds")?;
            std::fs::remove_dir_all(folder.join("run"))?;
            readings.push((played / reading.seconds, reading.megabytes));
        }
    }
    println!("One run, over seeds 1 to {SEEDS}, in multiples of real time:");
    for (readings, (mode, _, _, target)) in readings.iter().zip(MODES) {
        let [least, median, most] = spread(readings.iter().map(|reading| reading.0));
        let verdict = verdict(median >= target);
        println!("  {mode}: {median:.0} ({least:.0} to {most:.0}), target {target}: {verdict}");
    }
    let [.., peak] = spread(readings.iter().flatten().map(|reading| reading.1));
    let verdict = verdict(peak <= TARGET_MEGABYTES);
    println!("  The largest process: {peak:.0} MB, target {TARGET_MEGABYTES}: {verdict}");
    Ok(())
}

/// The multiple of real time of a batch that keeps every recording, and its memory.
fn batch(folder: &Path, cgf: &str, runs: usize, [jobs, cores]: [usize; 2]) -> Outcome<(f64, f64)> {
    let [runs, jobs] = [runs, jobs].map(|number| number.to_string());
    let flags = ["batch", "--keep", "--out=batch", "--cgf", cgf, "--runs", &runs, "--jobs", &jobs];
    let reading = measure(folder, cores, &flags)?;
    let mut table = csv::Reader::from_path(folder.join("batch/runs.csv"))?;
    let column = table.headers()?.iter().position(|name| name == "sim_seconds");
    let column = column.ok_or("runs.csv has no sim_seconds")?;
    let played = table.records().map(|row| Ok(row?[column].parse::<f64>()?));
    let played = played.sum::<Outcome<f64>>()?;
    std::fs::remove_dir_all(folder.join("batch"))?;
    Ok((played / reading.seconds, reading.megabytes))
}

/// What the machine's two cores allow: the sums for two batches of one job that run at once, and share nothing.
fn two_batches(cgf: &str) -> Outcome<(f64, f64)> {
    let play = || {
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        batch(folder.path(), cgf, BATCH_RUNS, [1, 2]).map_err(|error| error.to_string())
    };
    let (one, other) = std::thread::scope(|scope| {
        let other = scope.spawn(play);
        (play(), other.join())
    });
    let (one, other) = (one?, other.map_err(|_| "a batch's thread has panicked")??);
    Ok((one.0 + other.0, one.1 + other.1))
}

fn batches(folder: &Path, cgf: &str) -> Outcome<()> {
    let on = |cores| batch(folder, cgf, BATCH_RUNS, [cores; 2]);
    let round = |_| Ok([on(1)?, on(2)?, two_batches(cgf)?]);
    let rounds = (0..BATCH_ROUNDS).map(round).collect::<Outcome<Vec<_>>>()?;
    let [one, two] = [0, 1].map(|index| spread(rounds.iter().map(|round| round[index].0))[1]);
    let [least, scaling, most] = spread(rounds.iter().map(|[one, two, _]| two.0 / one.0));
    println!("A batch of {BATCH_RUNS} runs with the {cgf} CGF, median of {BATCH_ROUNDS}:");
    println!("  {one:.0} times real time on one core, and {two:.0} on two");
    println!(
        "  {scaling:.2}× ({least:.2} to {most:.2}), target {TARGET_SCALING}: {}",
        verdict(scaling >= TARGET_SCALING)
    );
    let [least, apart, most] = spread(rounds.iter().map(|[one, _, apart]| apart.0 / one.0));
    println!("  {apart:.2}× ({least:.2} to {most:.2}) for two separate batches at once");
    let [_, short, _] = spread(rounds.iter().map(|[_, two, _]| two.1));
    let (_, long) = batch(folder, cgf, BATCH_RUNS * LONGER, [2; 2])?;
    let verdict = verdict(long < short * (1.0 + FLAT));
    println!(
        "  {short:.0} MB, and {long:.0} MB for {LONGER} times the runs, target flat: {verdict}"
    );
    Ok(())
}

fn main() -> Outcome<()> {
    meter::serve()?;
    let folder = tempfile::tempdir()?;
    single_runs(folder.path())?;
    ["entity", "aggregate"].into_iter().try_for_each(|cgf| batches(folder.path(), cgf))
}
