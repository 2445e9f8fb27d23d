//! Whether Sandtable's cost is linear in deliveries, up to 64 federates and 100,000 objects.

use sandtable_sdk::Failure;

use crate::job::Workload;
use crate::system::System;
use crate::{measure, verdict};

/// Federates and objects, smallest first.
const SIZES: [(usize, u64); 9] = [
    (8, 0),
    (64, 0),
    (4, 1_000),
    (4, 10_000),
    (4, 100_000),
    (16, 10_000),
    (64, 1_000),
    (64, 10_000),
    (64, 100_000),
];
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
    for ((federates, objects), rate) in SIZES.into_iter().zip(rates) {
        // With no data, what is delivered is a grant to each.
        let values = Workload::LockStep { federates, objects }.deliveries();
        let (deliveries, step_ms) = (values.max(federates as u64), 1e3 / rate.median);
        let cost_ns = step_ms * 1e6 / deliveries as f64;
        println!("  {federates:9} {objects:8} {deliveries:16} {step_ms:9.2} {cost_ns:12.1}");
        costs.push((federates, objects, cost_ns));
    }
    let growth = costs.iter().flat_map(|&(federates, objects, cost_ns)| {
        let smaller = costs.iter().filter(move |other| other.0 <= federates && other.1 <= objects);
        smaller.map(move |other| cost_ns / other.2)
    });
    let growth = growth.fold(0.0, f64::max);
    println!(
        "  A delivery costs at most {growth:.2}× that of any smaller size, target ≤ {TARGET_GROWTH}×: {}\n",
        verdict(growth <= TARGET_GROWTH)
    );
    Ok(())
}
