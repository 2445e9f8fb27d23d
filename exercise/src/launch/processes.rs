use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sandtable_analysis::Finding;
use sandtable_broker::{Ending, Notice, Record};
use sandtable_c2_gateway::live::Hub;
use sandtable_c2_gateway::{Gateway, Herald, Outcome};
use sandtable_input::Diagnostic;
use sandtable_planner::Listener;
use sandtable_recording::{Part, Tail, journal};
use sandtable_sdk::{Dial, LogicalTime};

use super::catching_up::CatchingUp;
use super::child::{Child, discard, read_json, read_json_lines};
use super::{Launch, Mode, Results, Witness};
use crate::roster::{ANALYST, GATEWAY, PLANNER};
use crate::{Exercise, RunFolder};

/// Among a branch's inputs: all that its broker is to repeat.
const SCRIPT_FILE: &str = "replay.jsonl";
/// How often the children and the interrupt are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(10);
/// How long the children get to leave a failed run before they are killed.
const GRACE: Duration = Duration::from_secs(2);

pub(super) fn run(
    launch: &Launch,
    exercise: &Exercise,
    program: &Path,
    folder: &RunFolder,
    witness: Witness,
) -> Result<Results, String> {
    let mut supervisor = Supervisor::start(launch, exercise, program, folder)?;
    supervisor.watch();
    let result = supervisor.verdict()?;
    read_back(folder, witness).map(|()| result)
}

/// The broker has written its records, and they are read a step at a time.
pub(super) fn read_back(folder: &RunFolder, witness: Witness) -> Result<(), String> {
    let unreadable = |error: io::Error| Diagnostic::io("read back", folder.path(), &error).message;
    let (mut tail, mut catalogue) =
        (Tail::open(&folder.recording()).map_err(unreadable)?, Default::default());
    while let Some(part) = tail.poll().map_err(unreadable)? {
        match part {
            Part::Input(..) => {}
            Part::Catalogue(found) => catalogue = found,
            Part::Step(step) => witness(&catalogue, &Record::Step(step))?,
            Part::End => break,
        }
    }
    let entries = journal::read(&folder.journal()).map_err(unreadable)?;
    entries.into_iter().try_for_each(|entry| witness(&catalogue, &Record::Journal(entry)))
}

struct Supervisor<'a> {
    launch: &'a Launch<'a>,
    exercise: &'a Exercise,
    program: &'a Path,
    folder: &'a RunFolder,
    /// The broker comes first.
    children: Vec<Child>,
    notices: Receiver<Notice>,
    /// Yields what the gateway ends with.
    outcome: Option<JoinHandle<Result<Outcome, String>>>,
    findings: Option<JoinHandle<Result<Vec<Finding>, String>>>,
    joined: Vec<String>,
    ending: Option<Ending>,
    catching_up: Option<CatchingUp>,
    /// The time that the run has reached, and since when it has been there.
    reached: (LogicalTime, Instant),
    /// When and why the run was cut off.
    cut_off: Option<(Instant, String)>,
}

impl<'a> Supervisor<'a> {
    fn start(
        launch: &'a Launch,
        exercise: &'a Exercise,
        program: &'a Path,
        folder: &'a RunFolder,
    ) -> Result<Self, String> {
        let mut command = Command::new(program);
        command
            .args(["broker", "--supervised", "--await-all", "--log=off"])
            .args((launch.paused || held_past(launch, exercise).is_some()).then_some("--paused"))
            .args(launch.speed.map(|speed| format!("--speed={speed}")));
        if let Some(past) = &exercise.inputs.past {
            let (path, script) =
                (folder.inputs().join(SCRIPT_FILE), past.script(exercise.inputs.seed));
            std::fs::write(&path, journal::to_bytes(exercise.first_seed(), &script))
                .map_err(|error| Diagnostic::io("write", &path, &error).message)?;
            command.arg(option("replay", &path));
        }
        command.arg(option("out", folder.path())).arg("--").arg(folder.federation_file());
        let mut broker = Child::spawn("broker", &mut command)?;
        let lines =
            BufReader::new(broker.process.take_stdout().ok_or("the broker has no output")?).lines();
        let (sender, notices) = mpsc::channel();
        let mut parsed =
            lines.map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok());
        thread::spawn(move || parsed.try_for_each(|notice| sender.send(notice)));
        let children = vec![broker];
        Ok(Self {
            launch,
            exercise,
            program,
            folder,
            children,
            notices,
            outcome: None,
            findings: None,
            joined: Vec::new(),
            ending: None,
            catching_up: None,
            reached: (LogicalTime::ZERO, Instant::now()),
            cut_off: None,
        })
    }

    /// Returns once every child has exited, or has had its time to.
    fn watch(&mut self) {
        loop {
            let broker_is_silent = match self.notices.recv_timeout(WATCH_PERIOD) {
                Ok(notice) => {
                    self.handle(notice);
                    false
                }
                Err(reason) => {
                    self.miss_absentees();
                    reason == RecvTimeoutError::Disconnected
                }
            };
            self.mind_the_clock();
            let running = self.children.iter_mut().map(Child::poll).filter(Option::is_none).count();
            if let Some(reason) =
                self.launch.interruption().or_else(|| self.children.iter().find_map(Child::failure))
            {
                self.cut_off(reason);
            }
            let overdue = self.cut_off.as_ref().is_some_and(|(since, _)| since.elapsed() > GRACE);
            match (broker_is_silent, running) {
                _ if overdue => return,
                (true, 0) => return,
                (true, _) => thread::sleep(WATCH_PERIOD),
                (false, _) => {}
            }
        }
    }

    fn mind_the_clock(&mut self) {
        if let Some(mut past) = self.catching_up.take_if(CatchingUp::is_done) {
            self.announce(past.address);
            if let Some(Err(error)) = (!self.launch.paused).then(|| past.resume()) {
                self.cut_off(error.to_string());
            }
        }
        let (time, since) = self.reached;
        if let Some(patience) = self.launch.patience.filter(|&it| since.elapsed() > it) {
            self.cut_off(format!(
                "its time stood still at {time} for {} s",
                patience.as_secs_f64()
            ));
        }
    }

    fn announce(&self, address: SocketAddr) {
        if let Mode::Live { broker, .. } = &self.launch.mode {
            let _ = broker.send(address);
        }
    }

    /// A program that is no federate at all may well exit with success. Call this only when there is no
    /// notice left to read.
    fn miss_absentees(&mut self) {
        let is_absent =
            |child: &&Child| child.has_succeeded() && !self.joined.contains(&child.name);
        if let Some(child) = self.children[1..].iter().find(is_absent) {
            self.cut_off(format!("{} ended without joining the federation", child.name));
        }
    }

    fn handle(&mut self, notice: Notice) {
        match notice {
            Notice::Joined { federate, .. } => self.joined.push(federate),
            Notice::Listening { address } => {
                if let Err(reason) = self.start_federates(address) {
                    self.cut_off(reason);
                }
            }
            Notice::Progress { time_us, .. } => {
                let time = LogicalTime::from_micros(time_us);
                if time > self.reached.0 {
                    self.reached = (time, Instant::now());
                }
                (self.launch.progress)(time)
            }
            Notice::Stalled { cause, .. } => (self.launch.stalled)(&cause),
            Notice::Ended { ending, .. } => self.ending = Some(ending),
            _ => {}
        }
    }

    fn start_federates(&mut self, address: SocketAddr) -> Result<(), String> {
        let command = |subcommand: &str, name: &str| {
            let mut command = Command::new(self.program);
            command.args([subcommand, "--broker", &address.to_string(), "--name", name]);
            command
        };
        match held_past(self.launch, self.exercise) {
            Some(at) => {
                self.catching_up =
                    Some(CatchingUp::start(address, at).map_err(|it| it.to_string())?)
            }
            None => self.announce(address),
        }
        if let Mode::Live { hub, .. } = &self.launch.mode {
            let (hub, reports) = (hub.clone(), self.folder.reports());
            self.outcome = Some(thread::spawn(move || be_the_gateway(address, hub, &reports)));
        } else {
            let reports = option("reports", &self.folder.reports());
            let mut gateway = Child::spawn(GATEWAY, command("c2-gateway", GATEWAY).arg(reports))?;
            self.outcome = gateway.process.take_stdout().map(read_json);
            self.children.push(gateway);
        }
        for name in self.exercise.mas_names() {
            self.children.push(Child::spawn(&name, &mut command("mas", &name))?);
        }
        for name in self.exercise.cgf_names() {
            let mut command = self.exercise.inputs.backend.command(self.program);
            command.args(["--broker", &address.to_string(), "--name", &name]);
            let mut cgf = Child::spawn(&name, &mut command)?;
            cgf.process.take_stdout().into_iter().for_each(discard);
            self.children.push(cgf);
        }
        if self.exercise.inputs.has_analyst {
            let mut analyst = Child::spawn(ANALYST, &mut command("analyst", ANALYST))?;
            self.findings = analyst.process.take_stdout().map(read_json_lines);
            self.children.push(analyst);
        }
        if let Some(log) = self.exercise.planner.clone() {
            let mut broker = Dial::new(&address.to_string()).open().map_err(|it| it.to_string())?;
            thread::spawn(move || {
                broker.run(PLANNER, |briefing| Listener::new(briefing, log)).is_ok()
            });
        }
        Ok(())
    }

    /// Has the broker fail the federation, which closes the recording and sends the federates home.
    fn cut_off(&mut self, reason: String) {
        if self.cut_off.is_none() {
            if let Some(stdin) = self.children[0].process.stdin() {
                // If the broker is gone, the federates leave for that reason instead.
                let _ = writeln!(stdin, "{}", reason.replace('\n', " "));
            }
            self.cut_off = Some((Instant::now(), reason));
        }
    }

    /// One failure makes all the others fail, so the cause is sought from the most direct evidence down.
    fn verdict(self) -> Result<Results, String> {
        let crash =
            self.children.iter().filter(|child| child.has_crashed()).find_map(Child::failure);
        let brokers_view =
            self.ending.as_ref().filter(|ending| ending.failed).map(|ending| ending.reason.clone());
        let first_sign = self.cut_off.map(|(_, reason)| reason);
        let all_succeeded = self.ending.is_some() && self.children.iter().all(Child::has_succeeded);
        match crash.or(brokers_view).or(first_sign.filter(|_| !all_succeeded)) {
            Some(cause) => Err(cause),
            None => {
                let outcome = self.outcome.and_then(|gateway| gateway.join().ok());
                let outcome = (outcome.unwrap_or(Err("it did not run to its end".into())))
                    .map_err(|error| format!("the gateway gave no outcome: {error}"))?;
                let findings = self.findings.and_then(|analyst| analyst.join().ok()).transpose();
                let findings = findings
                    .map_err(|error| format!("the analyst's findings cannot be read: {error}"))?;
                let ending = self.ending.ok_or("the broker left without a word")?;
                Ok(Results { ending, outcome, findings: findings.unwrap_or_default() })
            }
        }
    }
}

/// How far a branch is to go before its clock is paced or paused, if it is to be.
fn held_past(launch: &Launch, exercise: &Exercise) -> Option<Duration> {
    exercise
        .inputs
        .past
        .as_ref()
        .filter(|_| launch.paused || launch.speed.is_some())
        .map(|it| it.at)
}

fn be_the_gateway(broker: SocketAddr, hub: Hub, reports: &Path) -> Result<Outcome, String> {
    let build =
        |briefing: &_| Ok(Gateway::new(briefing, Some(reports))?.with_herald(Herald::new(hub)));
    let gateway = Dial::new(&broker.to_string()).open().and_then(|mut it| it.run(GATEWAY, build));
    gateway.map(|gateway| gateway.outcome()).map_err(|error| error.to_string())
}

/// As one argument, so that a path that begins with a hyphen is not taken for an option.
fn option(name: &str, path: &Path) -> std::ffi::OsString {
    let mut option = std::ffi::OsString::from(format!("--{name}="));
    option.push(path);
    option
}
