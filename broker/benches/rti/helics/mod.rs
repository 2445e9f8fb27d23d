//! HELICS, driven from C, with the settings that proved fastest for each workload.

mod install;
mod ports;

use std::process::Command;

use sandtable_sdk::Failure;

use crate::job::{Job, Workload};
use crate::process::Process;
use crate::run::Run;

const NETWORK: &str = "--local_interface=127.0.0.1 --reuse_address --loglevel=error";
/// From this many federates, one coordinator in the broker beats each asking all the others.
const GLOBAL_TIME_FEDERATES: usize = 8;

#[derive(Clone, Copy)]
pub enum Packing {
    ValuePerObject,
    OneValue,
}

pub fn start(job: Job, packing: Packing) -> Result<Run, Failure> {
    let program = install::program()?;
    let (federates, objects) = (job.workload.federates(), job.workload.objects());
    let core_type = if objects > 0 { "zmq" } else { "tcp" };
    let timing = if federates >= GLOBAL_TIME_FEDERATES { "--globaltime" } else { "" };
    let command = |role: &str, options: String| {
        let mut command = Command::new(program);
        // HELICS would take addresses and ports from the environment.
        command.env_clear().args([role, core_type, &format!("{NETWORK} {options}")]);
        command
    };

    let port = ports::free_pair()?;
    let options = format!("--port={port} --federates={federates} {timing}");
    let broker = Process::start("the broker", &mut command("broker", options))?;
    let line = broker.first_line()?;
    if line != "listening" {
        return Err(format!("the broker did not start: {line}").into());
    }

    let role = if job.workload == Workload::RoundTrip { "round-trip" } else { "lock-step" };
    let values = match packing {
        Packing::ValuePerObject => objects,
        Packing::OneValue => objects.min(1),
    };
    Run::start(job, broker, |index| {
        let own_port = ports::free_pair()?;
        let ports = format!("--brokerport={port} --localport={own_port}");
        let mut command = command(role, format!("--broker_address=127.0.0.1 {ports}"));
        let delay_us = job.delay_of(index).as_micros() as u64;
        let numbers = [index as u64, job.warm_up_steps, job.all_steps(), delay_us, objects, values];
        command.args(numbers.map(|number| number.to_string()));
        Ok(command)
    })
}
