//! The systems that are compared.

use sandtable_sdk::Failure;

use crate::helics::{self, Packing};
use crate::job::{Job, Workload};
use crate::run::Run;
use crate::{sandtable, tcp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum System {
    Sandtable,
    /// HELICS with one value for each object
    Helics,
    /// HELICS with all objects in one value
    HelicsPacked,
    /// The bare TCP hub
    Tcp,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sandtable => "Sandtable",
            Self::Helics => "HELICS",
            Self::HelicsPacked => "HELICS, packed",
            Self::Tcp => "bare TCP",
        }
    }

    pub fn suits(self, workload: Workload) -> bool {
        self != Self::HelicsPacked || workload.objects() > 0
    }

    pub fn start(self, job: Job) -> Result<Run, Failure> {
        match self {
            Self::Sandtable => sandtable::start(job),
            Self::Helics => helics::start(job, Packing::ValuePerObject),
            Self::HelicsPacked => helics::start(job, Packing::OneValue),
            Self::Tcp => tcp::start(job),
        }
    }

    /// Runs a job, and returns the seconds that a timed step took for each federate.
    pub fn run(self, job: Job) -> Result<Vec<f64>, Failure> {
        let step_seconds = self.start(job).and_then(Run::finish);
        step_seconds.map_err(|error| format!("{}, {:?}: {error}", self.name(), job.workload).into())
    }
}
