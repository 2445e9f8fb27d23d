//! The workloads that every system runs, their targets, and the table of results.

use sandtable_sdk::Failure;

use crate::job::Workload;
use crate::measure::{self, Rate};
use crate::system::System;
use crate::{synchrony, verdict};

pub struct Comparison {
    pub name: &'static str,
    title: &'static str,
    workload: Workload,
    against_helics: Target,
    against_tcp: Target,
}

pub const COMPARISONS: [Comparison; 4] = [
    Comparison {
        name: "lock-step-4",
        title: "4 federates, no data",
        workload: Workload::LockStep { federates: 4, objects: 0 },
        against_helics: Target::RateAtLeast(4.5),
        against_tcp: Target::RateAtLeast(0.65),
    },
    Comparison {
        name: "lock-step-8",
        title: "8 federates, no data",
        workload: Workload::LockStep { federates: 8, objects: 0 },
        against_helics: Target::RateAtLeast(6.0),
        against_tcp: Target::RateAtLeast(0.65),
    },
    Comparison {
        name: "updates",
        title: "1,000 objects of 64 bytes in each step, to 3 subscribers",
        workload: Workload::LockStep { federates: 4, objects: 1000 },
        against_helics: Target::RateAtLeast(40.0),
        against_tcp: Target::RateAtLeast(0.25),
    },
    Comparison {
        name: "round-trip",
        title: "one message of 64 bytes, there and back in each step",
        workload: Workload::RoundTrip,
        against_helics: Target::RateAtLeast(2.5),
        against_tcp: Target::TimeAtMost(1.3),
    },
];

/// A bound on Sandtable's result, as a multiple of another system's.
#[derive(Clone, Copy)]
enum Target {
    RateAtLeast(f64),
    TimeAtMost(f64),
}

impl Comparison {
    pub fn report(&self, systems: &[System], runs: usize) -> Result<(), Failure> {
        let systems = systems.iter().filter(|system| system.suits(self.workload));
        let cases: Vec<_> = systems.map(|&system| (system, self.workload)).collect();
        if cases.is_empty() {
            return Ok(());
        }
        println!("{}: {} (median of {runs})", self.name, self.title);
        if let Workload::LockStep { federates, objects } = self.workload {
            let mut steps = Vec::new();
            for &(system, _) in &cases {
                let step = synchrony::prove(system, federates, objects)?;
                steps.push(format!("{step:.1?} in {}", system.name()));
            }
            let delay = synchrony::DELAY;
            println!("  With one slowed by {delay:?}, the fastest takes {}.", steps.join("; "));
        }
        let rates = measure::interleaved(&cases, runs)?;
        let ours = cases.iter().position(|&(system, _)| system == System::Sandtable);
        println!(
            "  {:14} {:>8} {:>17} {:>9} {:>12}  Sandtable against it",
            "", "steps/s", "range", "µs/step", "deliveries/s"
        );
        for (&(system, _), &rate) in cases.iter().zip(&rates) {
            let ratio = ours.map(|ours| rates[ours].median / rate.median);
            self.print_row(system, rate, ratio);
        }
        println!();
        Ok(())
    }

    fn print_row(&self, system: System, rate: Rate, ratio: Option<f64>) {
        let judgement = match (system, ratio) {
            (System::Sandtable, _) | (_, None) => String::new(),
            (System::Helics, Some(ratio)) => self.against_helics.judge(ratio),
            (System::HelicsPacked, Some(ratio)) => format!("{ratio:6.2}× the rate"),
            (System::Tcp, Some(ratio)) => self.against_tcp.judge(ratio),
        };
        let row = format!(
            "  {:14} {:8.0} {:>17} {:9.1} {:12.0}  {judgement}",
            system.name(),
            rate.median,
            format!("{:.0} to {:.0}", rate.lowest, rate.highest),
            1e6 / rate.median,
            rate.median * self.workload.deliveries() as f64,
        );
        println!("{}", row.trim_end());
    }
}

impl Target {
    /// Takes Sandtable's rate divided by the other system's.
    fn judge(self, ratio: f64) -> String {
        match self {
            Self::RateAtLeast(least) => {
                format!("{ratio:6.2}× the rate, target ≥ {least}×: {}", verdict(ratio >= least))
            }
            Self::TimeAtMost(most) => {
                let ratio = ratio.recip();
                format!("{ratio:6.2}× the time, target ≤ {most}×: {}", verdict(ratio <= most))
            }
        }
    }
}
