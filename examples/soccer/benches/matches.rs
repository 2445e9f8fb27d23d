//! Times whole matches of eleven a side, from launch to exit.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

const TARGET: f64 = 200.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (minutes, seeds) in [("5", 20), ("45", 3)] {
        let (mut speeds, mut goals) = (Vec::new(), 0);
        for seed in 1..=seeds {
            let (mut command, started) =
                (Command::new(env!("CARGO_BIN_EXE_sandtable-soccer")), Instant::now());
            let output = command
                .args(["--json", "--minutes", minutes, "--seed", &seed.to_string()])
                .output()?;
            let result: Value = serde_json::from_slice(&output.stdout)?;
            speeds.push(
                result["seconds"].as_f64().ok_or("no length")? / started.elapsed().as_secs_f64(),
            );
            goals += [0, 1].iter().filter_map(|&side| result["goals"][side].as_u64()).sum::<u64>();
        }
        speeds.sort_by(f64::total_cmp);
        let (slowest, median) = (speeds[0], speeds[speeds.len() / 2]);
        let verdict = if slowest >= TARGET { "met" } else { "MISSED" };
        println!("{seeds} matches with halves of {minutes} minutes, and {goals} goals:");
        println!(
            "  {median:.0}× real time as the median, and {slowest:.0}× at the slowest; the target of {TARGET}× is {verdict}"
        );
    }
    Ok(())
}
