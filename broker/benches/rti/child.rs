//! The parts that this executable plays as a child of itself.

use std::process::Command;
use std::{env, io, thread};

use sandtable_sdk::Failure;
use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::meter::Meter;
use crate::{sandtable, tcp};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Child {
    SandtableFederate { job: Job, index: usize, address: String },
    TcpFederate { job: Job, index: usize, address: String },
    TcpHub { job: Job },
}

impl Child {
    pub fn command(&self) -> Result<Command, Failure> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("--child").arg(serde_json::to_string(self)?);
        Ok(command)
    }

    pub fn parse(argument: &str) -> serde_json::Result<Self> {
        serde_json::from_str(argument)
    }

    pub fn run(self) -> Result<(), Failure> {
        // A pipe closes however its owner dies, so a killed benchmark leaves nothing running.
        thread::spawn(|| {
            let _ = io::stdin().lines().next();
            std::process::exit(1);
        });
        match self {
            Self::SandtableFederate { job, index, address } => {
                sandtable::federate(Meter::new(job, index), &address)
            }
            Self::TcpFederate { job, index, address } => {
                tcp::federate(Meter::new(job, index), &address)
            }
            Self::TcpHub { job } => tcp::hub(job),
        }
    }
}
