//! One run of a trial: a broker, the candidate's processes, and the examiner on a thread.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use sandtable_broker::{Ending, Notice};
use sandtable_exercise::Process;
use sandtable_sdk::{Dial, Error, LogicalTime};

use crate::examiner::{Examiner, Notes, Pace, STOP_REASON};
use crate::script::Script;
use crate::transcript::Transcript;
use crate::trials::Trial;
use crate::verdict::{Finding, Outcome, in_trial};
use crate::{Examination, roster};

/// How often the processes and the interrupt are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(2);
/// How long the broker and a failing candidate each get to tell their side, once the other has.
const GRACE: Duration = Duration::from_millis(500);
/// The candidate's patience may be too short for the broker's own start.
const BROKER_PATIENCE: Duration = Duration::from_secs(30);

/// What a candidate must get through before a transcript can be judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Joins,
    Timing,
    Stays,
    Exits,
}

/// Why a sitting gave no transcript.
pub(crate) enum Halt {
    /// The candidate broke down, in this way.
    Breach(Stage, String),
    /// Something else went wrong.
    Trouble(String),
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Joins, Self::Timing, Self::Stays, Self::Exits];

    pub fn finding(self, outcome: Outcome) -> Finding {
        let (name, expected) = match self {
            Self::Joins => ("joins", "it starts, and joins under the name that it is given"),
            Self::Timing => ("timing", "it is managed, with a lookahead of one second"),
            Self::Stays => ("stays", "it plays on until it is stopped"),
            Self::Exits => ("exits", "it exits with status 0 after its last step"),
        };
        Finding { name, expected, outcome }
    }
}

enum Event {
    Broker(Notice),
    Examiner(Result<Notes, Error>),
}

/// Dropping it kills the candidate and the broker, which also ends the examiner's thread.
struct Sitting<'a> {
    examination: &'a Examination<'a>,
    events: Receiver<Event>,
    candidates: Vec<Process>,
    broker: Process,
    joined: usize,
    time: LogicalTime,
    ending: Option<Ending>,
    notes: Option<Result<Notes, Error>>,
}

impl Examination<'_> {
    pub(crate) fn sit(&self, trial: &Trial, pace: Pace) -> Result<Transcript, Halt> {
        let script = (trial.script)();
        let (sender, events) = mpsc::channel();
        let mut sitting = Sitting::new(self, sender.clone(), events).map_err(Halt::Trouble)?;
        let played = sitting.start(&script, pace, sender).and_then(|()| sitting.watch());
        match played {
            Ok((notes, digest)) => Ok(Transcript::new(trial.name, script, notes.heard, digest)),
            Err(Halt::Breach(stage, came)) => {
                Err(Halt::Breach(stage, in_trial(trial.name, &came) + &sitting.last_words()))
            }
            Err(trouble) => Err(trouble),
        }
    }
}

impl<'a> Sitting<'a> {
    fn new(
        examination: &'a Examination,
        sender: Sender<Event>,
        events: Receiver<Event>,
    ) -> Result<Self, String> {
        let mut command = Command::new(examination.sandtable);
        command.args(["broker", "--supervised", "--log=off"]).stdout(Stdio::piped());
        let mut broker = Process::spawn(&mut command)?;
        let lines = BufReader::new(broker.take_stdout().ok_or("the broker has no output")?).lines();
        let notices = lines.map_while(Result::ok).filter_map(|l| serde_json::from_str(&l).ok());
        thread::spawn(move || notices.map(Event::Broker).try_for_each(|event| sender.send(event)));
        let (candidates, time) = (Vec::new(), LogicalTime::ZERO);
        Ok(Self {
            examination,
            events,
            candidates,
            broker,
            joined: 0,
            time,
            ending: None,
            notes: None,
        })
    }

    fn start(&mut self, script: &Script, pace: Pace, sender: Sender<Event>) -> Result<(), Halt> {
        let Ok(Event::Broker(Notice::Listening { address })) =
            self.events.recv_timeout(BROKER_PATIENCE)
        else {
            let words = self.broker.last_words();
            return Err(Halt::Trouble(format!("the broker did not start: {words}")));
        };
        let address = address.to_string();
        let trouble = |error: Error| Halt::Trouble(format!("cannot set a trial up: {error}"));
        let mut connection = Dial::new(&address).open().map_err(trouble)?;
        connection.create(roster::federation(script)).map_err(trouble)?;
        for (name, _) in roster::seats(script) {
            let mut command = self.examination.candidate.command(self.examination.sandtable);
            command.args(["--broker", &address, "--name", name]).stdout(Stdio::null());
            let process = Process::spawn(&mut command);
            self.candidates.push(process.map_err(|came| Halt::Breach(Stage::Joins, came))?);
        }
        let script = script.clone();
        thread::spawn(move || sender.send(Event::Examiner(Examiner::run(&address, script, pace))));
        Ok(())
    }

    /// Returns the examiner's notes and the digest, once all have ended as they should.
    fn watch(&mut self) -> Result<(Notes, String), Halt> {
        let (started, mut first_end) = (Instant::now(), None);
        loop {
            if let Ok(event) = self.events.recv_timeout(WATCH_PERIOD) {
                self.handle(event);
            }
            if self.examination.interrupt.load(Ordering::Relaxed) {
                return Err(Halt::Trouble("it was interrupted".into()));
            }
            if let Some(status) = self.broker.status() {
                let words = self.broker.last_words();
                return Err(Halt::Trouble(format!("the broker ended with {status}: {words}")));
            }
            let exited = self.candidates.iter_mut().filter_map(Process::status).count();
            let is_over = self.ending.is_some() && self.notes.is_some();
            let is_stopped = self.ending.as_ref().is_some_and(|ending| !ending.failed);
            let is_failing = !is_stopped && (exited > 0 || is_over);
            let grace_is_up =
                is_failing && first_end.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if (is_over && exited == self.candidates.len())
                || grace_is_up
                || started.elapsed() > self.examination.patience
            {
                return self.conclude();
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Broker(Notice::Joined { federate, .. }) if federate != roster::EXAMINER => {
                self.joined += 1;
            }
            Event::Broker(Notice::Progress { time_us, .. }) => {
                self.time = LogicalTime::from_micros(time_us);
            }
            Event::Broker(Notice::Ended { ending, .. }) => self.ending = Some(ending),
            Event::Broker(_) => {}
            Event::Examiner(notes) => self.notes = Some(notes),
        }
    }

    /// One failure brings on the later ones, so the earliest stage is blamed.
    fn conclude(&mut self) -> Result<(Notes, String), Halt> {
        let patience = self.examination.patience;
        let statuses: Vec<_> = self.candidates.iter_mut().map(Process::status).collect();
        let exit = statuses.iter().flatten().min_by_key(|status| status.success());
        let mut notes = self.notes.take().and_then(Result::ok);
        let seen = notes.as_mut().and_then(|notes| notes.breach.take());
        let (stage, came) = match (seen, self.ending.take(), notes, exit) {
            (Some(breach), ..) => breach,
            (.., Some(exit)) if self.joined < statuses.len() => {
                (Stage::Joins, format!("it ended with {exit} before it had joined"))
            }
            _ if self.joined < statuses.len() => {
                (Stage::Joins, format!("it had not joined after {patience:?}"))
            }
            (_, Some(ending), _, exit) if ending.failed || ending.reason != STOP_REASON => {
                let (time, reason) = (LogicalTime::from_micros(ending.time_us), ending.reason);
                let exit = exit.map(|exit| format!("; it ended with {exit}")).unwrap_or_default();
                (Stage::Stays, format!("the federation ended at {time}: {reason}{exit}"))
            }
            (_, None, _, Some(exit)) => (Stage::Stays, format!("it ended early, with {exit}")),
            (_, None, ..) | (_, _, None, _) => {
                let time = self.time;
                (
                    Stage::Stays,
                    format!("it had only got to {time} after {patience:?} (see --patience)"),
                )
            }
            (.., Some(exit)) if !exit.success() => (Stage::Exits, format!("it ended with {exit}")),
            _ if statuses.contains(&None) => {
                (Stage::Exits, format!("it had left, but was still running after {patience:?}"))
            }
            (_, Some(ending), Some(notes), _) => return Ok((notes, ending.digest)),
        };
        Err(Halt::Breach(stage, came))
    }

    fn last_words(&mut self) -> String {
        let words = self.candidates.iter_mut().map(Process::last_words).find(|w| !w.is_empty());
        words.map(|words| format!("\nIts standard error ends:\n{words}")).unwrap_or_default()
    }
}
