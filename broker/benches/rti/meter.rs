//! A federate's own bookkeeping: the values that it sends and expects, its count, and its clock.
//!
//! `helics/program.c` does the same in C.

use std::thread;
use std::time::{Duration, Instant};

use sandtable_sdk::Failure;
use serde::{Deserialize, Serialize};

use crate::job::{Job, SENDER, Workload};

pub const VALUE_BYTES: usize = 64;

/// The one line that a federate prints, when it is done.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// How long the timed steps took.
    pub seconds: f64,
    /// The values that it got, those of the warm-up included.
    pub deliveries: u64,
}

/// In each step a federate sends, waits, checks what it got, and calls [`Meter::end_step`].
pub struct Meter {
    job: Job,
    index: usize,
    step: u64,
    deliveries: u64,
    deliveries_in_step: u64,
    started: Instant,
    timed: Duration,
}

impl Meter {
    pub fn new(job: Job, index: usize) -> Self {
        let (started, timed) = (Instant::now(), Duration::ZERO);
        Self { job, index, step: 0, deliveries: 0, deliveries_in_step: 0, started, timed }
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn is_sender(&self) -> bool {
        self.index == SENDER
    }

    pub fn workload(&self) -> Workload {
        self.job.workload
    }

    pub fn is_done(&self) -> bool {
        self.step == self.job.all_steps()
    }

    /// An object's value in this step. No two are alike, so a late, lost or doubled one shows.
    pub fn value(&self, object: u64) -> [u8; VALUE_BYTES] {
        let mut value = [self.step as u8; VALUE_BYTES];
        value[..8].copy_from_slice(&self.step.to_le_bytes());
        value[8..16].copy_from_slice(&object.to_le_bytes());
        value
    }

    /// Counts a delivery, which must be the next one of this step.
    pub fn check(&mut self, value: &[u8]) -> Result<(), Failure> {
        if value != self.value(self.deliveries_in_step) {
            let Self { index, step, deliveries_in_step, .. } = self;
            let place = format!("delivery {deliveries_in_step} of step {step}");
            return Err(format!("federate {index} got a wrong value as {place}").into());
        }
        self.deliveries_in_step += 1;
        Ok(())
    }

    pub fn end_step(&mut self) {
        self.deliveries += std::mem::take(&mut self.deliveries_in_step);
        self.step += 1;
        if self.step == self.job.warm_up_steps {
            self.started = Instant::now();
        } else if self.is_done() {
            self.timed = self.started.elapsed();
        }
        let delay = self.job.delay_of(self.index);
        if !delay.is_zero() {
            thread::sleep(delay);
        }
    }

    pub fn print_report(&self) -> Result<(), Failure> {
        let report = Report { seconds: self.timed.as_secs_f64(), deliveries: self.deliveries };
        println!("{}", serde_json::to_string(&report)?);
        Ok(())
    }
}
