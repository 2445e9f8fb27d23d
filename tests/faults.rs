//! A run that is cut off says why, leaves no process behind and keeps a readable recording.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sandtable_recording::Recording;

use crate::harness::{Desk, Process, await_condition};

struct Run {
    desk: Desk,
    launcher: Process,
    /// By the last of their arguments that names them.
    children: BTreeMap<&'static str, Pid>,
}

impl Run {
    /// A paced run with more than ten steps written to its recording.
    fn underway(arguments: &[&str]) -> Self {
        let desk = Desk::new();
        let mut command = desk.command();
        command.args(["run", "--out", "out", "--speed", "1000"]).args(arguments);
        let launcher =
            Process(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        await_condition("the first steps", || {
            let flushed = || {
                Recording::open(&desk.path("out/recording.mcap"))
                    .ok()?
                    .steps()
                    .ok()?
                    .nth(10)?
                    .ok()
                    .map(drop)
            };
            flushed().is_some()
        });
        let id = launcher.0.id();
        let identify = |pid: &str| {
            let arguments = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap();
            let names = ["broker", "c2-gateway", "mas-blue", "mas-red", "cgf", "analyst"];
            let name = names
                .into_iter()
                .find(|name| arguments.split('\0').any(|argument| argument == *name));
            (name.unwrap(), Pid::from_raw(pid.parse().unwrap()))
        };
        let pids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let children = pids.filter(|pid| stat(pid).is_some_and(|(_, parent)| parent == id));
        Self { children: children.map(|pid| identify(&pid)).collect(), desk, launcher }
    }

    fn signal_launcher(&self, signal: Signal) {
        kill(Pid::from_raw(self.launcher.0.id() as i32), signal).unwrap();
    }

    fn is_any_child_alive(&self) -> bool {
        self.children
            .values()
            .any(|pid| stat(&pid.to_string()).is_some_and(|(state, _)| state != "Z"))
    }

    #[track_caller]
    fn assert_fails_with(mut self, cause: &str) {
        await_condition("the end of the run", || self.launcher.0.try_wait().unwrap().is_some());
        let mut stderr = String::new();
        self.launcher.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!(self.launcher.0.wait().unwrap().code(), Some(1));
        assert!(stderr.contains(cause), "{stderr}");
        assert!(!self.is_any_child_alive());
        self.assert_recording_is_whole();
    }

    fn assert_recording_is_whole(&self) {
        let recording = Recording::open(&self.desk.path("out/recording.mcap")).unwrap();
        assert!(recording.is_finished());
        assert!(recording.steps().unwrap().map(Result::unwrap).count() > 10);
        assert!(!self.desk.path("out/summary.json").exists());
    }
}

/// The state and the parent of a process.
fn stat(pid: &str) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

#[test]
fn ctrl_c_ends_a_run_in_either_mode() {
    for (arguments, processes) in [(&[][..], 6), (&["--in-process"], 0)] {
        let run = Run::underway(arguments);
        assert_eq!(run.children.len(), processes);
        run.signal_launcher(Signal::SIGINT);
        run.assert_fails_with("the run did not finish: it was interrupted");
    }
}

#[test]
fn whichever_child_dies_is_named() {
    for name in ["broker", "c2-gateway", "mas-blue", "cgf", "analyst"] {
        let run = Run::underway(&[]);
        let pid = run.children[name];
        kill(pid, Signal::SIGKILL).unwrap();
        run.assert_fails_with(&format!("{name} (process {pid}) was killed by signal 9"));
    }
}

#[test]
fn ctrl_c_ends_a_run_whose_broker_is_frozen() {
    let run = Run::underway(&[]);
    kill(run.children["broker"], Signal::SIGSTOP).unwrap();
    run.signal_launcher(Signal::SIGINT);
    run.assert_fails_with("it was interrupted");
}

#[test]
fn a_federate_that_is_stopped_as_in_a_debugger_is_named_and_waited_for() {
    let mut run = Run::underway(&[]);
    kill(run.children["cgf"], Signal::SIGSTOP).unwrap();
    let mut stderr = BufReader::new(run.launcher.0.stderr.take().unwrap()).lines();
    let warning = stderr.find(|line| line.as_ref().unwrap().contains("for cgf (working at"));
    assert!(warning.unwrap().unwrap().starts_with("warning: "));
    let status = run.desk.call(&["status", "--run", "out"]).stdout;
    assert!(status.contains("for cgf (working at"), "{status}");

    assert_eq!(run.desk.call(&["clock", "speed", "max", "--run", "out"]).code, Some(0));
    kill(run.children["cgf"], Signal::SIGCONT).unwrap();
    assert!(run.launcher.0.wait().unwrap().success());
    assert_eq!(run.desk.summary()["digest"], Desk::new().run(&["--in-process"])["digest"]);
}

#[test]
fn the_children_leave_when_the_launcher_is_killed() {
    let run = Run::underway(&[]);
    run.signal_launcher(Signal::SIGKILL);
    await_condition("the end of every child", || !run.is_any_child_alive());
    run.assert_recording_is_whole();
}
