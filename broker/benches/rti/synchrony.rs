//! The proof that federates wait for each other. Ones that did not would look very fast.

use std::time::Duration;

use sandtable_sdk::Failure;

use crate::job::{Job, Workload};
use crate::system::System;

/// How long the slow federate sleeps in each step: well over what any system takes for one.
pub const DELAY: Duration = Duration::from_millis(20);
const STEPS: u64 = 20;
/// How far a federate may be ahead of the slow one.
const SLACK_STEPS: u64 = 2;
/// More would slow some systems so much that the delay could not be told from the work.
const MAX_OBJECTS: u64 = 10;

/// Slows one federate, and fails unless that slows them all. Returns the step of the fastest.
pub fn prove(system: System, federates: usize, objects: u64) -> Result<Duration, Failure> {
    let workload = Workload::LockStep { federates, objects: objects.min(MAX_OBJECTS) };
    let step_seconds = system.run(Job { delay: DELAY, ..Job::new(workload, STEPS) })?;
    let fastest = Duration::from_secs_f64(step_seconds.into_iter().fold(f64::INFINITY, f64::min));
    if fastest < DELAY.mul_f64((STEPS - SLACK_STEPS) as f64 / STEPS as f64) {
        let found = format!("one slept {DELAY:?} in each step, yet another took {fastest:.1?}");
        return Err(format!("{}'s federates do not synchronise: {found}", system.name()).into());
    }
    Ok(fastest)
}
