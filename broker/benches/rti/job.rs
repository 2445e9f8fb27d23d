//! What a federation is asked to do, in terms that every system shares.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The index of the federate that updates the objects, or begins each round trip.
pub const SENDER: usize = 0;

/// The warm-up is this many times shorter than what is timed.
const WARM_UP_DIVISOR: u64 = 5;
/// Objects are discovered in the first step, which is therefore unlike the others.
pub const MIN_WARM_UP_STEPS: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workload {
    /// All advance together. In each step the sender updates every object, for all the others.
    LockStep { federates: usize, objects: u64 },
    /// In each step the sender sends a message, and another federate sends it back.
    RoundTrip,
}

impl Workload {
    pub fn federates(self) -> usize {
        match self {
            Self::LockStep { federates, .. } => federates,
            Self::RoundTrip => 2,
        }
    }

    pub fn objects(self) -> u64 {
        match self {
            Self::LockStep { objects, .. } => objects,
            Self::RoundTrip => 0,
        }
    }

    /// How many values a federate must get in each step.
    pub fn deliveries_to(self, index: usize) -> u64 {
        match self {
            Self::LockStep { .. } if index == SENDER => 0,
            Self::LockStep { objects, .. } => objects,
            Self::RoundTrip => 1,
        }
    }

    /// How many values are delivered in each step, to all federates together.
    pub fn deliveries(self) -> u64 {
        (0..self.federates()).map(|index| self.deliveries_to(index)).sum()
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Job {
    pub workload: Workload,
    pub warm_up_steps: u64,
    pub timed_steps: u64,
    /// How long the last federate sleeps in each step.
    pub delay: Duration,
}

impl Job {
    pub fn new(workload: Workload, timed_steps: u64) -> Self {
        let warm_up_steps = (timed_steps / WARM_UP_DIVISOR).max(MIN_WARM_UP_STEPS);
        Self { workload, warm_up_steps, timed_steps, delay: Duration::ZERO }
    }

    pub fn all_steps(self) -> u64 {
        self.warm_up_steps + self.timed_steps
    }

    pub fn delay_of(self, index: usize) -> Duration {
        if index + 1 == self.workload.federates() { self.delay } else { Duration::ZERO }
    }
}
