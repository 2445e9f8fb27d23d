//! How the cost grows with the number of vehicles, up to a division: `cargo bench --bench vehicles`.
//!
//! A company attacks another in each square of a rolling, wooded landscape, and a larger exercise has
//! more squares. Each run is the whole `sandtable run --in-process` command, on one core.

use std::path::Path;

use self::figures::{Outcome, spread, verdict};
use self::meter::{Reading, measure};

#[path = "exercises/crowding.rs"]
mod crowding;
#[path = "exercises/figures.rs"]
mod figures;
#[path = "exercises/meter.rs"]
mod meter;
#[path = "exercises/squares.rs"]
mod squares;

const RUNS: usize = 7;
const MINUTES: u32 = 20;
/// The squares along the sides of the two exercises that are compared.
const SIZES: [(usize, usize); 2] = [(2, 5), (10, 10)];
const SQUARE_M: f64 = 4000.0;
const TARGET_RATIO: f64 = 13.0;
const DIVISION: (usize, usize) = (16, 15);
/// Minutes, and a side of the squares that gives each vehicle about 25 enemies in range on average over them.
/// The shorter battle is all heavy fighting, and the longer one begins denser and is fought out.
const BATTLES: [(u32, f64); 2] = [(10, 2150.0), (20, 1450.0)];
const TARGET_SPEED: f64 = 200.0;
const TARGET_MEGABYTES: f64 = 1000.0;

fn run(folder: &Path, cgf: &str, minutes: u32) -> Outcome<Reading> {
    if folder.join("out").exists() {
        std::fs::remove_dir_all(folder.join("out"))?;
    }
    let until = format!("--until={minutes}m");
    let flags = ["run", "--in-process", "--out=out", &until, "--cgf", cgf];
    measure(folder, 1, &[&flags[..], &squares::FILES].concat())
}

/// Of the last run: its seconds of simulated time, and its vehicles in words.
fn summary(folder: &Path) -> Outcome<(f64, String)> {
    let summary: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("out/summary.json"))?)?;
    let sides = summary["sides"].as_array().ok_or("the summary has no sides")?;
    let [vehicles, lost]: [u64; 2] =
        ["vehicles", "lost"].map(|key| sides.iter().filter_map(|side| side[key].as_u64()).sum());
    let played = summary["sim_seconds"].as_f64().ok_or("the summary has no sim_seconds")?;
    Ok((played, format!("{vehicles:5} vehicles, {lost:4} lost")))
}

fn growth() -> Outcome<()> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    for (folder, size) in folders.iter().zip(SIZES) {
        squares::write(folder.path(), size, SQUARE_M)?;
    }
    for cgf in ["entity", "aggregate"] {
        println!("{MINUTES} minutes of battle with the {cgf} CGF, median of {RUNS}:");
        let round =
            |_| Ok([run(folders[0].path(), cgf, MINUTES)?, run(folders[1].path(), cgf, MINUTES)?]);
        let rounds = (0..RUNS).map(round).collect::<Outcome<Vec<_>>>()?;
        let medians = [0, 1].map(|size| spread(rounds.iter().map(|round| round[size].seconds))[1]);
        for (folder, seconds) in folders.iter().zip(medians) {
            println!("  {}: {seconds:.3} s", summary(folder.path())?.1);
        }
        let ratio = medians[1] / medians[0];
        println!(
            "  {ratio:.1}× the time, target {TARGET_RATIO}: {}",
            verdict(ratio <= TARGET_RATIO)
        );
    }
    Ok(())
}

fn division((minutes, square_m): (u32, f64)) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    squares::write(folder.path(), DIVISION, square_m)?;
    let readings =
        (0..RUNS).map(|_| run(folder.path(), "entity", minutes)).collect::<Outcome<Vec<_>>>()?;
    let (played, vehicles) = summary(folder.path())?;
    let in_range = crowding::by_minute(&folder.path().join("out"))?;
    let ([fewest, _, most], sum) = (spread(in_range.iter().copied()), in_range.iter().sum::<f64>());
    println!("A division for {:.0} minutes with the entity CGF, median of {RUNS}:", played / 60.0);
    println!("  {vehicles}");
    let mean = sum / in_range.len() as f64;
    println!("  {mean:.1} enemies in range of each ({fewest:.1} to {most:.1}, by the minute)");
    let [slowest, speed, fastest] = spread(readings.iter().map(|it| played / it.seconds));
    println!(
        "  {speed:.0} times real time ({slowest:.0} to {fastest:.0}), target {TARGET_SPEED}: {}",
        verdict(speed >= TARGET_SPEED)
    );
    let [.., peak] = spread(readings.iter().map(|reading| reading.megabytes));
    println!("  {peak:.0} MB, target {TARGET_MEGABYTES}: {}", verdict(peak <= TARGET_MEGABYTES));
    Ok(())
}

fn main() -> Outcome<()> {
    meter::serve()?;
    growth()?;
    BATTLES.into_iter().try_for_each(division)
}
