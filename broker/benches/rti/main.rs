//! The RTI beside HELICS and a bare TCP hub: `cargo bench -p sandtable-broker --bench rti`.
//!
//! Every broker and federate is an unpinned process on 127.0.0.1. Federates time themselves after a
//! warm-up, and check each delivery byte for byte. A missed target is printed, and is no failure.
//!
//! It needs `cc` and `ps`. HELICS comes from the folder that `HELICS_INSTALL` names, or else pip
//! installs it under cargo's target folder. Add `-- --help` for the ways to run less.

mod child;
mod comparison;
mod helics;
mod job;
mod measure;
mod memory;
mod meter;
mod process;
mod run;
mod sandtable;
mod scale;
mod synchrony;
mod system;
mod tcp;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use sandtable_sdk::Failure;

use crate::child::Child;
use crate::comparison::COMPARISONS;
use crate::system::System;

/// Measures the RTI beside HELICS and a bare TCP hub.
#[derive(Debug, Parser)]
struct Arguments {
    /// Run the workloads whose names contain one of these: lock-step-4, lock-step-8, updates,
    /// round-trip, scale, memory
    workloads: Vec<String>,
    /// Measure these systems only
    #[arg(long, value_name = "SYSTEMS", value_delimiter = ',')]
    only: Vec<System>,
    /// Take the median of this many runs
    #[arg(long, value_name = "N", default_value = "7")]
    runs: NonZeroUsize,
    /// Watch the broker's memory over this many steps
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    memory_steps: u64,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
    #[arg(long, hide = true, value_parser = Child::parse)]
    child: Option<Child>,
}

impl Arguments {
    fn wants(&self, workload: &str) -> bool {
        self.workloads.is_empty() || self.workloads.iter().any(|part| workload.contains(part))
    }

    fn run(self) -> Result<(), Failure> {
        if let Some(child) = self.child {
            return child.run();
        }
        let mut systems = System::value_variants().to_vec();
        systems.retain(|system| self.only.is_empty() || self.only.contains(system));
        let comparisons: Vec<_> = COMPARISONS.iter().filter(|c| self.wants(c.name)).collect();
        let [scale, memory] = ["scale", "memory"]
            .map(|workload| self.wants(workload) && systems.contains(&System::Sandtable));
        if comparisons.is_empty() && !scale && !memory {
            return Err("these filters leave nothing to run; --help lists the names".into());
        }
        if cfg!(debug_assertions) {
            println!("This is a debug build, so the numbers mean little.\n");
        }
        for comparison in comparisons {
            comparison.report(&systems, self.runs.get())?;
        }
        if scale {
            scale::report(self.runs.get())?;
        }
        if memory {
            memory::report(self.memory_steps)?;
        }
        Ok(())
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn main() -> ExitCode {
    match Arguments::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
