//! Whether the broker's memory stays flat over a long run with data flowing.

use sandtable_sdk::Failure;

use crate::job::{Job, MIN_WARM_UP_STEPS, Workload};
use crate::system::System;
use crate::verdict;

const FEDERATES: usize = 3;
const OBJECTS: u64 = 10;
/// The run is shown in this many equal parts. In the first, buffers may still grow.
const PARTS: usize = 10;
/// Over a million steps, this catches a leak of little more than a byte in each.
const TARGET_GROWTH_MEGABYTES: f64 = 1.0;

pub fn report(steps: u64) -> Result<(), Failure> {
    println!("memory: {steps} steps, {FEDERATES} federates, {OBJECTS} objects updated in each");
    let workload = Workload::LockStep { federates: FEDERATES, objects: OBJECTS };
    let job = Job { warm_up_steps: MIN_WARM_UP_STEPS, ..Job::new(workload, steps) };
    let mut samples = Vec::new();
    System::Sandtable.start(job)?.finish_watching(|broker| {
        samples.extend(broker.resident_megabytes()?);
        Ok(())
    })?;
    if samples.len() < PARTS {
        return Err("the run was too short to sample; raise --memory-steps".into());
    }
    let boundary = |part| part * samples.len() / PARTS;
    let peaks: Vec<_> =
        (0..PARTS).map(|part| peak(&samples[boundary(part)..boundary(part + 1)])).collect();
    let shown: Vec<_> = peaks.iter().map(|peak| format!("{peak:.1}")).collect();
    println!("  The broker's peak resident MB in each tenth of the run: {}", shown.join(" "));
    let growth = peak(&peaks) - peaks[0];
    println!(
        "  It grows {growth:.2} MB after the first, target ≤ {TARGET_GROWTH_MEGABYTES} MB: {}\n",
        verdict(growth <= TARGET_GROWTH_MEGABYTES)
    );
    Ok(())
}

fn peak(megabytes: &[f64]) -> f64 {
    megabytes.iter().copied().fold(0.0, f64::max)
}
