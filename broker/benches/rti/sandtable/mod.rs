//! Sandtable: the real broker program, and federates that use the public SDK only.

mod lock_step;
mod round_trip;

use std::fs;
use std::process::Command;

use sandtable_broker::Notice;
use sandtable_sdk::{Connection, Failure};

use self::lock_step::LockStep;
use self::round_trip::RoundTrip;
use crate::child::Child;
use crate::job::{Job, Workload};
use crate::meter::Meter;
use crate::process::Process;
use crate::run::Run;

pub fn start(job: Job) -> Result<Run, Failure> {
    // The broker has read these files by the time that it listens.
    let folder = tempfile::tempdir()?;
    let federation = folder.path().join("federation.toml");
    let roster: String = (0..job.workload.federates())
        .map(|index| format!("[[federate]]\nname = {:?}\nessential = true\n", name(index)))
        .collect();
    fs::write(&federation, format!("version = 1\nfom = [\"fom.xml\"]\n{roster}"))?;
    fs::write(folder.path().join("fom.xml"), include_str!("fom.xml"))?;

    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable-broker"));
    command.arg(federation).args(["--listen", "127.0.0.1:0", "--supervised", "--log=off"]);
    let broker = Process::start("the broker", &mut command)?;
    let Notice::Listening { address } = serde_json::from_str(&broker.first_line()?)? else {
        return Err("the broker did not begin by saying where it listens".into());
    };
    Run::start(job, broker, |index| {
        Child::SandtableFederate { job, index, address: address.to_string() }.command()
    })
}

pub fn federate(mut meter: Meter, address: &str) -> Result<(), Failure> {
    let mut connection = Connection::open(address)?;
    let name = name(meter.index());
    match meter.workload() {
        Workload::LockStep { .. } => {
            connection.run(&name, |briefing| LockStep::new(briefing, &mut meter))?;
        }
        Workload::RoundTrip => {
            connection.run(&name, |briefing| RoundTrip::new(briefing, &mut meter))?;
        }
    }
    meter.print_report()
}

fn name(index: usize) -> String {
    format!("federate-{index}")
}
