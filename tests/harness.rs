use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use sandtable_broker::{Ending, Notice};
use serde_json::Value;
use tempfile::TempDir;

pub fn sandtable() -> Command {
    Command::new(env!("CARGO_BIN_EXE_sandtable"))
}

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the corpus of real documents, which is not part of the project.
pub fn corpus(path: &str) -> String {
    let root =
        std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS names the corpus's folder");
    Path::new(&root).join(path).canonicalize().unwrap().display().to_string()
}

/// Only keeps a broken build from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn await_condition(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "{what} never happened");
        std::thread::yield_now();
    }
}

/// What a command prints, which must succeed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An empty working folder.
pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first occurrence of some text, and returns its line.
    pub fn edit(&self, name: &str, from: &str, to: &str) -> usize {
        let text = self.read(name);
        self.write(name, &text.replacen(from, to, 1));
        text[..text.find(from).unwrap()].matches('\n').count() + 1
    }

    pub fn command(&self) -> Command {
        let mut command = sandtable();
        command.current_dir(self.0.path());
        command
    }

    pub fn call(&self, arguments: &[&str]) -> Output {
        let output = self.command().args(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code(), stdout, stderr }
    }

    /// Runs into the folder `out`, which must succeed, and returns the summary.
    pub fn run(&self, arguments: &[&str]) -> Value {
        let output = self.call(&[&["run", "--out", "out", "--force"], arguments].concat());
        assert_eq!(output.code, Some(0), "{output:#?}");
        self.summary()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.read("out/summary.json")).unwrap()
    }
}

/// The entries of a list in a summary.
pub fn list<'a>(summary: &'a Value, key: &str) -> &'a [Value] {
    summary[key].as_array().unwrap()
}

/// The entry of a list that has an id or a name.
pub fn find<'a>(summary: &'a Value, key: &str, id: &str) -> &'a Value {
    let found = list(summary, key).iter().find(|entry| entry["id"] == id || entry["name"] == id);
    found.unwrap_or_else(|| panic!("no {id} in {:#}", summary[key]))
}

pub fn number(entry: &Value, key: &str) -> f64 {
    entry[key].as_f64().unwrap_or_else(|| panic!("no {key} in {entry:#}"))
}

pub fn text<'a>(entry: &'a Value, key: &str) -> &'a str {
    entry[key].as_str().unwrap_or_else(|| panic!("no {key} in {entry:#}"))
}

/// A process that is killed if the test fails before it has ended.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A broker that is started by hand. It logs to `broker.log` on its desk.
pub struct Broker {
    pub address: String,
    notices: Lines<BufReader<ChildStdout>>,
    _process: Process,
}

impl Broker {
    /// The digest of a run of Blue and Red, played again from its journal with each part started by hand.
    pub fn replay(desk: &Desk, run: &str, cgf: &str) -> String {
        let (file, journal) =
            (format!("{run}/inputs/federation.toml"), format!("{run}/journal.jsonl"));
        let mut broker = Self::start(desk, &[&file, "--replay", &journal]);
        let parts = [
            "c2-gateway c2-gateway --reports again",
            "mas mas-blue",
            "mas mas-red",
            &format!("{cgf} cgf"),
        ];
        let _processes = parts.map(|part| {
            let (words, mut command) = (Vec::from_iter(part.split(' ')), desk.command());
            command.args([words[0], "--broker", &broker.address, "--name"]).args(&words[1..]);
            Process(command.stdout(Stdio::null()).spawn().unwrap())
        });
        broker.await_ending().digest
    }

    pub fn start(desk: &Desk, arguments: &[impl AsRef<OsStr>]) -> Self {
        let mut command = desk.command();
        command.arg("broker").args(arguments).stdout(Stdio::piped());
        let log = fs::File::create(desk.path("broker.log")).unwrap();
        let mut child = command.stderr(log).spawn().unwrap();
        let notices = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut broker = Self { address: String::new(), notices, _process: Process(child) };
        broker.address = broker.await_notice(|notice| match notice {
            Notice::Listening { address } => Some(address.to_string()),
            _ => None,
        });
        broker
    }

    pub fn await_notice<T>(&mut self, pick: impl Fn(Notice) -> Option<T>) -> T {
        self.notices.find_map(|line| pick(serde_json::from_str(&line.unwrap()).unwrap())).unwrap()
    }

    pub fn await_ending(&mut self) -> Ending {
        self.await_notice(|notice| match notice {
            Notice::Ended { ending, .. } => Some(ending),
            _ => None,
        })
    }
}
