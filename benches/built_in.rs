//! The speed and memory of the built-in exercise: `cargo bench --bench built_in`.
//!
//! Each run is the whole `sandtable run` command, from launch to exit, with all its files written.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

const RUNS: usize = 7;
const TARGET_SPEED: f64 = 2000.0;
const TARGET_MEGABYTES: f64 = 200.0;

/// The unit that the system gives peak memory in.
const MAX_RSS_BYTES: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

/// Simulated seconds for each real one.
fn speed(seed: usize, flags: &[&str]) -> Result<f64, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    command.args(["run", "--seed", &seed.to_string(), "--out"]).arg(folder.path()).args(flags);
    let started = Instant::now();
    let output = command.output()?;
    let wall_seconds = started.elapsed().as_secs_f64();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let summary: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("summary.json"))?)?;
    Ok(summary["sim_seconds"].as_f64().ok_or("the summary has no sim_seconds")? / wall_seconds)
}

fn main() -> Result<(), Box<dyn Error>> {
    let modes = [("across processes", &[][..]), ("in one process", &["--in-process"])];
    let mut speeds = [const { Vec::new() }; 2];
    for seed in 1..=RUNS {
        for (speeds, (_, flags)) in speeds.iter_mut().zip(modes) {
            speeds.push(speed(seed, flags)?);
        }
    }
    println!("The built-in exercise, seeds 1 to {RUNS}, in multiples of real time:");
    for (speeds, (mode, _)) in speeds.iter_mut().zip(modes) {
        speeds.sort_by(f64::total_cmp);
        println!(
            "  {mode:17} median {:6.0}, from {:.0} to {:.0}",
            speeds[RUNS / 2],
            speeds[0],
            speeds[RUNS - 1]
        );
    }
    // This is the largest peak of any descendant that has been waited for, which is all of them.
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * MAX_RSS_BYTES / 1e6;
    println!("Peak memory of the largest process: {megabytes:.0} MB");
    let verdict = |met| if met { "met" } else { "MISSED" };
    println!(
        "Target of {TARGET_SPEED}× across processes: {}",
        verdict(speeds[0][RUNS / 2] >= TARGET_SPEED)
    );
    println!(
        "Target of {TARGET_MEGABYTES} MB for any process: {}",
        verdict(megabytes <= TARGET_MEGABYTES)
    );
    Ok(())
}
