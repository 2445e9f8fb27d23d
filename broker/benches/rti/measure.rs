//! From single runs to medians.

use sandtable_sdk::Failure;

use crate::job::{Job, Workload};
use crate::system::System;

/// About how long the timed part of a run lasts, however fast the system is.
const RUN_SECONDS: f64 = 0.8;
/// A trial that lasts this long tells well enough how many steps fill a run.
const TRIAL_SECONDS: f64 = 0.1;
const MIN_STEPS: u64 = 4;

/// Steps per second, over several runs.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub median: f64,
    pub lowest: f64,
    pub highest: f64,
}

impl Rate {
    fn of(mut rates: Vec<f64>) -> Self {
        rates.sort_by(f64::total_cmp);
        let last = rates.len() - 1;
        let median = rates[last / 2].midpoint(rates[last.div_ceil(2)]);
        Self { median, lowest: rates[0], highest: rates[last] }
    }
}

/// Measures each case `runs` times. They take turns, so that a busy spell costs them all alike.
pub fn interleaved(cases: &[(System, Workload)], runs: usize) -> Result<Vec<Rate>, Failure> {
    let jobs = cases.iter().map(|&(system, workload)| Ok((system, calibrate(system, workload)?)));
    let jobs = jobs.collect::<Result<Vec<_>, Failure>>()?;
    let mut rates = vec![Vec::new(); cases.len()];
    for _ in 0..runs {
        for (rates, &(system, job)) in rates.iter_mut().zip(&jobs) {
            rates.push(steps_per_second(system, job)?);
        }
    }
    Ok(rates.into_iter().map(Rate::of).collect())
}

/// Finds by ever longer trials how many steps fill a run.
fn calibrate(system: System, workload: Workload) -> Result<Job, Failure> {
    let mut steps = MIN_STEPS;
    loop {
        let rate = steps_per_second(system, Job::new(workload, steps))?;
        if steps as f64 >= rate * TRIAL_SECONDS {
            return Ok(Job::new(workload, MIN_STEPS.max((rate * RUN_SECONDS) as u64)));
        }
        steps = (2.0 * rate * TRIAL_SECONDS) as u64;
    }
}

/// The federates keep in step, so each times the same thing, and their mean is the best estimate.
fn steps_per_second(system: System, job: Job) -> Result<f64, Failure> {
    let step_seconds = system.run(job)?;
    Ok(step_seconds.len() as f64 / step_seconds.iter().sum::<f64>())
}
