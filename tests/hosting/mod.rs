//! `sandtable host` and `sandtable join`, as processes on loopback.

mod access;
mod instructor;
mod joining;
mod live;
mod recovery;
mod switch;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use sandtable_recording::Recording;
use sandtable_sdk::Dial;

pub use self::instructor::Instructor;
use self::switch::Switch;
use crate::harness::{Desk, Output, Process, await_condition};

pub const FEDERATES: [&str; 5] = ["gateway", "mas-1", "cgf-1", "mas-2", "cgf-2"];

/// An exercise that is held into `held`, with its credentials in `keys`. Each part logs to `PART.log`.
pub struct Venue {
    pub desk: Desk,
    switch: Switch,
    is_secure: bool,
    /// Those of `host`.
    flags: Vec<String>,
    processes: BTreeMap<String, Process>,
}

impl Venue {
    /// Nothing is started.
    pub fn new(is_secure: bool, flags: &str) -> Self {
        let (desk, flags) = (Desk::new(), flags.split_whitespace().map(String::from).collect());
        assert_eq!(desk.call(&["credentials", "make", "keys"]).code, Some(0));
        Self { desk, switch: Switch::new(), is_secure, flags, processes: BTreeMap::new() }
    }

    /// The federates come before their broker.
    pub fn start_all(&mut self) {
        FEDERATES.into_iter().chain(["broker"]).for_each(|part| self.start(part));
        self.await_steadiness();
    }

    pub fn start(&mut self, part: &str) {
        self.launch(part, self.command(part));
    }

    fn command(&self, part: &str) -> Command {
        let mut command = self.desk.command();
        match part {
            "broker" => command.args(["host", "--out", "held", "--stay"]).args(&self.flags),
            _ => command.args(["join", "--broker", &self.switch.address]),
        };
        match part {
            "gateway" => command.args(["--listen", "127.0.0.1:0", "--reports", "held/reports"]),
            _ => &mut command,
        };
        match (self.is_secure, part) {
            (true, _) => command.args(["--credentials", &format!("keys/{part}")]),
            (false, "broker") => &mut command,
            (false, _) => command.args(["--name", part]),
        };
        command
    }

    pub fn launch(&mut self, part: &str, mut command: Command) {
        let log = File::create(self.desk.path(&format!("{part}.log"))).unwrap();
        let child = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
        self.processes.insert(part.into(), Process(child));
        if part == "broker" {
            self.switch.lead_to(&self.address_of(part));
        }
    }

    pub fn kill(&mut self, part: &str) {
        if part == "broker" {
            self.switch.lead_to("");
        }
        self.processes.remove(part).unwrap();
    }

    /// Its status and its log.
    fn await_exit(&mut self, part: &str) -> (Option<i32>, String) {
        let Process(child) = self.processes.get_mut(part).unwrap();
        await_condition("an exit", || child.try_wait().unwrap().is_some());
        (child.wait().unwrap().code(), self.log(part))
    }

    fn log(&self, part: &str) -> String {
        self.desk.read(&format!("{part}.log"))
    }

    fn await_log(&self, part: &str, words: &str) {
        await_condition(words, || self.log(part).contains(words));
    }

    /// Where a server listens.
    pub fn address_of(&self, part: &str) -> String {
        let listening = if part == "broker" { "listening on " } else { "://" };
        let find = || {
            let log = self.log(part);
            assert!(!log.contains("error:"), "{log}");
            let (address, _) = log.split_once(listening)?.1.split_once(['/', '\n'])?;
            Some(address.to_owned())
        };
        await_condition("an address", || find().is_some());
        find().unwrap()
    }

    pub fn broker(&self) -> &str {
        &self.switch.address
    }

    fn dial_as(&self, part: &str) -> Dial {
        let keys = self.is_secure.then(|| self.desk.path(&format!("keys/{part}")));
        keys.into_iter().fold(Dial::new(&self.address_of("broker")), Dial::credentials)
    }

    /// Calls `sandtable` with a part's credentials.
    pub fn call_as(&self, part: &str, line: &str) -> Output {
        let keys = format!("--credentials=keys/{part}");
        self.desk.call(&Vec::from_iter(line.split(' ').chain(self.is_secure.then_some(&*keys))))
    }
}

impl Instructor for Venue {
    fn dial(&self) -> Option<Dial> {
        Some(self.dial_as("instructor"))
    }
}

impl Drop for Venue {
    fn drop(&mut self) {
        for part in self.processes.keys().filter(|_| std::thread::panicking()) {
            let log = self.log(part);
            let last = Vec::from_iter(log.lines().rev().take(20));
            last.iter().rev().for_each(|line| eprintln!("{part}: {line}"));
        }
    }
}

/// Holds a run's results to those in `out`, whose federation has no analyst either: no message or report is lost, and none is there twice.
#[track_caller]
pub fn assert_same_results(desk: &Desk, run: &str) {
    let summary: serde_json::Value =
        serde_json::from_str(&desk.read(&format!("{run}/summary.json"))).unwrap();
    for key in ["digest", "tasks", "sides", "units", "verdict"] {
        assert_eq!(summary[key], desk.summary()[key]);
    }
    let analysed = desk.call(&["analyse", "out", "--json"]).stdout;
    let findings =
        analysed.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(summary["findings"], findings.collect::<serde_json::Value>());
    let [held, played] = [run, "out"].map(|run| {
        let recording = Recording::open(&desk.path(run).join("recording.mcap")).unwrap();
        assert!(recording.is_finished());
        let steps = recording.steps().unwrap().map(Result::unwrap);
        let reports = fs::read_dir(desk.path(run).join("reports")).unwrap().map(Result::unwrap);
        let reports = reports.map(|it| (it.file_name(), fs::read(it.path()).unwrap()));
        (Vec::from_iter(steps.flat_map(|step| step.batches)), BTreeMap::from_iter(reports))
    });
    assert!(!held.0.is_empty() && held.0 == played.0, "the recordings differ");
    assert!(!held.1.is_empty() && held.1 == played.1, "the reports differ");
}
