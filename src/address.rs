//! Finds the broker that `status` and `clock` talk to.

use std::fs;
use std::path::{Path, PathBuf};

use sandtable_access::CREDENTIALS_VARIABLE;
use sandtable_broker::program::ADDRESS_FILE;
use sandtable_c2_gateway::live::Standing;
use sandtable_input::Diagnostic;
use sandtable_sdk::program::BROKER_VARIABLE;
use sandtable_sdk::{Connection, Dial};

use crate::gateway::Gateway;
use crate::setup::RUNS_FOLDER;

#[derive(clap::Args)]
pub struct Address {
    /// The broker's address [default: that of the one run under way in runs/]
    #[arg(long, value_name = "HOST:PORT", env = BROKER_VARIABLE, global = true)]
    broker: Option<String>,
    /// For a broker that has credentials: your own
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE, global = true)]
    credentials: Option<PathBuf>,
    /// The output folder of a run or broker that is under way
    #[arg(long, value_name = "DIR", conflicts_with = "broker", global = true)]
    run: Option<PathBuf>,
    /// The federation, if the broker has several
    #[arg(long, value_name = "NAME", global = true)]
    federation: Option<String>,
}

impl Address {
    /// What a live exercise waits for, if it is the one that is meant and has no broker yet.
    pub fn lobby(&self) -> Option<Standing> {
        let gateway = match (&self.broker, &self.run) {
            (Some(_), _) => return None,
            (None, Some(folder)) => Gateway::of_run(folder).ok()?,
            (None, None) => <[_; 1]>::try_from(Gateway::in_runs()).ok().map(|[(_, only)]| only)?,
        };
        gateway.standing().ok().filter(|standing| !standing.has_started)
    }

    pub fn connect(&self) -> Result<Connection, Diagnostic> {
        let connection = match (&self.broker, &self.run) {
            (Some(address), _) => self.dial(address),
            (None, Some(folder)) => self.connect_to_run(folder),
            (None, None) => self.connect_to_only_run(),
        };
        let connection = connection.map_err(|error| match self.lobby() {
            Some(lobby) => Diagnostic::error(format!("the live exercise is still {}", lobby.state)),
            None => error,
        })?;
        Ok(connection.federation(self.federation.clone().unwrap_or_default()))
    }

    fn dial(&self, address: &str) -> Result<Connection, Diagnostic> {
        self.credentials.iter().fold(Dial::new(address), Dial::credentials).open().map_err(diagnose)
    }

    fn connect_to_run(&self, folder: &Path) -> Result<Connection, Diagnostic> {
        let address = fs::read_to_string(folder.join(ADDRESS_FILE)).map_err(|_| {
            Diagnostic::error(format!("no broker is running in {}", folder.display()))
                .help("a run has a broker until it ends, unless it is --in-process")
        })?;
        self.dial(address.trim())
    }

    fn connect_to_only_run(&self) -> Result<Connection, Diagnostic> {
        let folders =
            fs::read_dir(RUNS_FOLDER).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut running: Vec<_> = folders
            .filter_map(|folder| Some((self.connect_to_run(&folder).ok()?, folder)))
            .collect();
        if running.len() > 1 {
            let mut names: Vec<_> =
                running.iter().map(|(_, folder)| folder.display().to_string()).collect();
            names.sort();
            let error =
                Diagnostic::error(format!("several runs are under way: {}", names.join(", ")));
            return Err(error.help("name one with --run"));
        }
        running.pop().map(|(connection, _)| connection).ok_or_else(|| {
            Diagnostic::error(format!("no run is under way in {RUNS_FOLDER}/"))
                .help("name a run's folder with --run, or a broker with --broker")
        })
    }
}

pub fn diagnose(error: sandtable_sdk::Error) -> Diagnostic {
    Diagnostic::error(error.to_string())
}
