//! Whether Sandtable's cost is linear in deliveries, up to 64 federates and 100,000 objects.

use sandtable_sdk::Failure;

use crate::job::Workload;
use crate::system::System;
use crate::{measure, verdict};

/// Federates and objects, smallest first.
const SIZES: [(usize, u64); 7] =
    [(4, 1_000), (4, 10_000), (4, 100_000), (16, 10_000), (64, 1_000), (64, 10_000), (64, 100_000)];
/// The large federations take seconds to start.
const MAX_RUNS: usize = 3;
/// Linear cost still grows somewhat, once a step's data no longer fits the processor's caches.
const TARGET_GROWTH: f64 = 2.0;

pub fn report(runs: usize) -> Result<(), Failure> {
    let runs = runs.min(MAX_RUNS);
    println!("scale: one federate updates every object, for all the others (median of {runs})");
    let cases = SIZES
        .map(|(federates, objects)| (System::Sandtable, Workload::LockStep { federates, objects }));
    let rates = measure::interleaved(&cases, runs)?;
    println!("  federates  objects  deliveries/step   ms/step  ns/delivery");
    let mut costs = Vec::new();
    for ((_, workload), rate) in cases.into_iter().zip(rates) {
        let (federates, objects) = (workload.federates(), workload.objects());
        let (deliveries, step_ms) = (workload.deliveries(), 1e3 / rate.median);
        let cost_ns = step_ms * 1e6 / deliveries as f64;
        println!("  {federates:9} {objects:8} {deliveries:16} {step_ms:9.2} {cost_ns:12.1}");
        costs.push(cost_ns);
    }
    let growth = costs.iter().copied().fold(0.0, f64::max) / costs[0];
    println!(
        "  The highest cost is {growth:.2}× the first, target ≤ {TARGET_GROWTH}×: {}\n",
        verdict(growth <= TARGET_GROWTH)
    );
    Ok(())
}
