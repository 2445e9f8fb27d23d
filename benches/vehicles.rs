//! How the cost grows with the number of vehicles: `cargo bench --bench vehicles`.
//!
//! A company attacks another in each square of a rolling, wooded landscape, and a larger exercise has
//! more squares. Each run is the whole `sandtable run --in-process` command.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

#[path = "exercises/squares.rs"]
mod squares;

const RUNS: usize = 7;
/// The squares along the sides of the two exercises.
const SIZES: [(usize, usize); 2] = [(2, 5), (10, 10)];
const TARGET_RATIO: f64 = 13.0;

/// The seconds that a run took, with the number of vehicles and of those lost.
fn run(folder: &Path, cgf: &str) -> Result<(f64, [u64; 2]), Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    command.current_dir(folder).arg("run").args(squares::FILES).args(["--cgf", cgf]);
    let started = Instant::now();
    let output = command.args(["--in-process", "--until=20m", "--out=out", "--force"]).output()?;
    let seconds = started.elapsed().as_secs_f64();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let summary: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("out/summary.json"))?)?;
    let sides = summary["sides"].as_array().ok_or("the summary has no sides")?;
    Ok((
        seconds,
        ["vehicles", "lost"].map(|key| sides.iter().filter_map(|side| side[key].as_u64()).sum()),
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    folders.iter().zip(SIZES).try_for_each(|(folder, size)| squares::write(folder.path(), size))?;
    for cgf in ["entity", "aggregate"] {
        println!("Twenty minutes of battle with the {cgf} CGF, median of {RUNS}:");
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..RUNS {
            for (runs, folder) in runs.iter_mut().zip(&folders) {
                runs.push(run(folder.path(), cgf)?);
            }
        }
        let [small, large] = runs.map(|mut runs| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (seconds, [vehicles, lost]) = runs[RUNS / 2];
            println!("  {vehicles:5} vehicles, {lost:4} lost: {seconds:.3} s");
            seconds
        });
        let (ratio, verdict) =
            (large / small, if large / small <= TARGET_RATIO { "met" } else { "MISSED" });
        println!("  {ratio:.1}× the time, target ≤ {TARGET_RATIO}×: {verdict}");
    }
    Ok(())
}
