//! One run of a job: a broker and its federates, from their start to their checked reports.

use std::process::Command;
use std::time::{Duration, Instant};

use sandtable_sdk::Failure;

use crate::job::Job;
use crate::meter::Report;
use crate::process::Process;

const POLL_PERIOD: Duration = Duration::from_millis(250);
/// A run has hung if it takes this long, and [`PATIENCE_PER_STEP`] more for each step.
const PATIENCE: Duration = Duration::from_secs(120);
const PATIENCE_PER_STEP: Duration = Duration::from_millis(1);

pub struct Run {
    job: Job,
    broker: Process,
    federates: Vec<Process>,
}

impl Run {
    /// Starts the federates of a broker that already listens, with a command for each index.
    pub fn start(
        job: Job,
        broker: Process,
        command: impl Fn(usize) -> Result<Command, Failure>,
    ) -> Result<Self, Failure> {
        let federates = (0..job.workload.federates())
            .map(|index| Process::start(&format!("federate {index}"), &mut command(index)?))
            .collect::<Result<_, _>>()?;
        Ok(Self { job, broker, federates })
    }

    /// Waits for the end, and returns the seconds that a timed step took for each federate.
    pub fn finish(self) -> Result<Vec<f64>, Failure> {
        self.finish_watching(|_| Ok(()))
    }

    /// Like [`Run::finish`], and shows `watch` the broker at regular times meanwhile.
    pub fn finish_watching(
        mut self,
        mut watch: impl FnMut(&Process) -> Result<(), Failure>,
    ) -> Result<Vec<f64>, Failure> {
        let patience = PATIENCE + PATIENCE_PER_STEP.mul_f64(self.job.all_steps() as f64);
        let started = Instant::now();
        let mut step_seconds = Vec::new();
        while let Some(federate) = self.federates.get(step_seconds.len()) {
            if let Some(line) = federate.line(POLL_PERIOD)? {
                step_seconds.push(self.read_report(step_seconds.len(), &line)?);
            } else if started.elapsed() > patience {
                return Err(format!("the run has not ended after {patience:.0?}").into());
            } else {
                self.processes().try_for_each(Process::check)?;
                watch(&self.broker)?;
            }
        }
        Ok(step_seconds)
    }

    fn read_report(&self, index: usize, line: &str) -> Result<f64, Failure> {
        let Report { seconds, deliveries } = serde_json::from_str(line)
            .map_err(|_| format!("federate {index} printed {line:?} in place of its report"))?;
        let due = self.job.workload.deliveries_to(index) * self.job.all_steps();
        if deliveries != due {
            return Err(format!("federate {index} got {deliveries} values, not {due}").into());
        }
        Ok(seconds / self.job.timed_steps as f64)
    }

    fn processes(&mut self) -> impl Iterator<Item = &mut Process> {
        std::iter::once(&mut self.broker).chain(&mut self.federates)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.processes().for_each(Process::kill);
    }
}
