//! What comes of each document that is sent to a live exercise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::mpsc::Sender;

use sandtable_c2::{Command, Kind, Outline};
use sandtable_c2_gateway::live::{Bytes, ClientId, Hub, Receipt, Verdict};
use sandtable_input::Diagnostic;
use sandtable_recording::journal::{Entry, Hex, Journal};
use sandtable_sdk::LogicalTime;

use super::stage::{Crew, Stage};
use super::{Lobby, Service};
use crate::files::InputFile;
use crate::{RunFolder, Summary};

/// A sender's name for a document is cut to so many characters.
const MAX_NAME_LENGTH: usize = 100;

type Answer = Result<Receipt, Receipt>;

pub(super) struct Session<'a> {
    service: &'a Service<'a>,
    hub: Hub,
    folder: &'a RunFolder,
    stalls: Sender<String>,
    phase: Phase,
    /// By fingerprint, the name of each document that has been accepted.
    accepted: BTreeMap<u128, String>,
    names: BTreeSet<String>,
    is_stopped: bool,
}

enum Phase {
    Waiting(Box<Waiting>),
    Running(Box<Stage>),
}

struct Waiting {
    lobby: Lobby,
    /// What a reset goes back to.
    first: Lobby,
    speed: f64,
    is_held: bool,
    /// Made when the first document is accepted.
    journal: Option<Journal>,
}

impl<'a> Session<'a> {
    pub fn new(
        service: &'a Service,
        lobby: Lobby,
        hub: Hub,
        folder: &'a RunFolder,
        stalls: Sender<String>,
    ) -> Self {
        let (speed, is_held, first) = (service.speed, service.is_held, lobby.clone());
        let waiting = Waiting { lobby: lobby.clone(), first, speed, is_held, journal: None };
        let (phase, (accepted, names)) = (Phase::Waiting(waiting.into()), Default::default());
        let mut session =
            Self { service, hub, folder, stalls, phase, accepted, names, is_stopped: false };
        session.begin_with(&lobby);
        session.announce();
        session
    }

    /// Returns what messages call the document, and its receipt.
    pub fn take(
        &mut self,
        name: Option<&str>,
        bytes: Bytes,
        sender: Option<ClientId>,
    ) -> (String, Receipt) {
        let name = self.free_name(name);
        let file = match InputFile::new(Path::new(&name), bytes.to_vec()) {
            Ok(file) => file,
            Err(error) => return (name, refusal("it cannot be read", &[error])),
        };
        let outline = Outline::read(&file.source);
        if let Some(earlier) = outline.fingerprint.and_then(|it| self.accepted.get(&it)) {
            let message = format!("it was accepted before, as {earlier}, and does not act again");
            return (name, Receipt::new(Verdict::Duplicate, message));
        }
        // The others get an order before any report that comes of it.
        let is_scenario = matches!(outline.identity, Some((Kind::Scenario, _)));
        if outline.is_well_formed && !is_scenario {
            self.hub.relay(bytes.clone(), sender);
        }
        let receipt = self.judge(file, &outline).unwrap_or_else(|refusal| refusal);
        if receipt.status == Verdict::Accepted {
            self.accepted.extend(outline.fingerprint.map(|it| (it, name.clone())));
            self.names.insert(name.clone());
        }
        match (is_scenario, receipt.status) {
            (true, Verdict::Accepted) => self.hub.share_scenario(bytes, sender),
            (true, _) if outline.is_well_formed => self.hub.relay(bytes, sender),
            _ => {}
        }
        self.announce();
        (name, receipt)
    }

    /// Stops it as a command would, or else cuts it off.
    pub fn stop(&mut self) {
        if !self.is_stopped {
            self.take(Some("interrupt"), Command::Stop.to_xml().into(), None);
        }
        if !std::mem::replace(&mut self.is_stopped, true) {
            self.cut_off();
        }
    }

    pub fn cut_off(&self) {
        if let Phase::Running(stage) = &self.phase {
            stage.cut_off();
        }
    }

    pub fn is_over(&self) -> bool {
        match &self.phase {
            Phase::Waiting(_) => self.is_stopped,
            Phase::Running(stage) => stage.is_over(),
        }
    }

    pub fn finish(self) -> Result<Option<Summary>, Diagnostic> {
        match self.phase {
            Phase::Waiting(_) => Ok(None),
            Phase::Running(stage) => stage.finish(self.folder).map(Some),
        }
    }

    /// Takes the exercise's own files as if they had been sent.
    fn begin_with(&mut self, lobby: &Lobby) {
        self.hub.forget_scenarios();
        self.accepted.clear();
        for file in &lobby.inputs.documents {
            let (outline, name) = (Outline::read(&file.source), file.source.name());
            if let Some((Kind::Scenario, _)) = outline.identity {
                self.hub.keep_scenario(file.bytes.clone().into());
            }
            self.accepted.extend(outline.fingerprint.map(|it| (it, name.into())));
            self.names.insert(name.into());
        }
    }

    /// Messages tell documents apart by their names.
    fn free_name(&self, wanted: Option<&str>) -> String {
        let wanted = wanted.map(str::trim).filter(|name| !name.is_empty()).unwrap_or("document");
        let wanted = String::from_iter(wanted.chars().take(MAX_NAME_LENGTH));
        let numbered = (2..).map(|number| format!("{wanted} ({number})"));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names.find(|name| !self.names.contains(name)).unwrap_or_default()
    }

    fn announce(&self) {
        self.hub.set_state(match &self.phase {
            _ if self.is_stopped => "stopping",
            Phase::Running(_) => "started",
            Phase::Waiting(waiting) => waiting.state(),
        });
    }

    fn judge(&mut self, file: InputFile, outline: &Outline) -> Answer {
        let kind = outline.identity.map(|(kind, _)| kind).filter(|_| outline.is_sound);
        let kind = kind.ok_or_else(|| refusal("it cannot be read", &outline.diagnostics))?;
        match (kind, &outline.command, &mut self.phase) {
            (Kind::Report, ..) => Ok(passed_on("a report").with(&outline.diagnostics)),
            (Kind::Command, Some(Command::Other(name)), _) => Ok(passed_on(name)),
            _ if self.is_stopped => Err(refusal("the exercise has been stopped", &[])),
            (Kind::Command, Some(command), _) => self.obey(command, &file),
            (Kind::Scenario, _, Phase::Waiting(waiting)) => {
                let (lobby, said) = (waiting.lobby.with_scenario(file.clone(), outline))
                    .map_err(|all| refusal("it does not make a sound scenario", &all))?;
                waiting.journal(&file, self.folder)?;
                waiting.lobby = lobby;
                Ok(acceptance(LogicalTime::ZERO, waiting.state()).with(&said))
            }
            (Kind::Scenario, ..) => Err(refusal(
                "the exercise has started, so its scenario is fixed; send every part of it before",
                &[],
            )),
            (_, _, Phase::Waiting(waiting)) if !waiting.lobby.has_forces => {
                Err(refusal("there is no scenario with units on the map; send that first", &[]))
            }
            (_, _, Phase::Waiting(waiting)) => {
                let (lobby, said) = waiting.lobby.with_order(file.clone()).map_err(unplayable)?;
                waiting.journal(&file, self.folder)?;
                waiting.lobby = lobby;
                if waiting.is_held {
                    return Ok(acceptance(LogicalTime::ZERO, waiting.state()).with(&said));
                }
                self.start()?.resume().map_err(failure)?;
                Ok(acceptance(LogicalTime::ZERO, "the exercise has started").with(&said))
            }
            (_, _, Phase::Running(stage)) => {
                let (time, said) = stage.take_order(&file.source).map_err(unplayable)?;
                Ok(acceptance(time, "it is issued as a fragmentary order").with(&said))
            }
        }
    }

    fn obey(&mut self, command: &Command, file: &InputFile) -> Answer {
        let time = match (command, &mut self.phase) {
            (Command::Reset, Phase::Running(_)) => {
                return Err(refusal("an exercise that has started cannot be reset; stop it", &[]));
            }
            (Command::Start | Command::Resume, _) | (_, Phase::Running(_)) => {
                self.start()?.obey(command, &file.source).map_err(failure)?
            }
            (_, Phase::Waiting(waiting)) => {
                if *command != Command::Stop || waiting.journal.is_some() {
                    waiting.journal(file, self.folder)?;
                }
                match command {
                    Command::Pause => waiting.is_held = true,
                    Command::Speed(speed) => waiting.speed = *speed,
                    Command::Reset => {
                        let first = waiting.first.clone();
                        waiting.lobby = first.clone();
                        self.begin_with(&first);
                    }
                    _ => {}
                }
                LogicalTime::ZERO
            }
        };
        self.is_stopped |= *command == Command::Stop;
        Ok(acceptance(time, &format!("{} is obeyed", command.name())))
    }

    /// Makes the federation, unless there is one.
    fn start(&mut self) -> Result<&mut Stage, Receipt> {
        if let Phase::Waiting(waiting) = &self.phase {
            let exercise = (waiting.lobby.exercise())
                .map_err(|errors| refusal("the exercise cannot start", &errors))?;
            let crew = Crew {
                program: self.service.program.clone(),
                speed: waiting.speed,
                hub: self.hub.clone(),
                stalls: self.stalls.clone(),
            };
            self.phase = Phase::Running(Stage::open(exercise, crew, self.folder).into());
        }
        match &mut self.phase {
            Phase::Running(stage) => Ok(stage),
            Phase::Waiting(_) => Err(refusal("the exercise has not started", &[])),
        }
    }
}

impl Waiting {
    fn state(&self) -> &'static str {
        match (self.lobby.has_forces, self.is_held) {
            (false, _) => "waiting for a scenario with units",
            (true, true) => "waiting for StartScenario",
            (true, false) => "waiting for an order or StartScenario",
        }
    }

    fn journal(&mut self, file: &InputFile, folder: &RunFolder) -> Result<(), Receipt> {
        let (name, path) = (file.source.name().into(), folder.journal());
        let append = || {
            let journal = match &mut self.journal {
                Some(journal) => journal,
                none => none.insert(Journal::create(&path, self.lobby.inputs.seed)?),
            };
            journal.append(&Entry::Prelude { name, contents: Hex(file.bytes.clone()) })
        };
        append().map_err(|error| failure(Diagnostic::io("write", &path, &error)))
    }
}

fn acceptance(time: LogicalTime, message: &str) -> Receipt {
    Receipt { time_s: Some(time.as_secs_f64()), ..Receipt::new(Verdict::Accepted, message) }
}

fn passed_on(what: &str) -> Receipt {
    let message = format!("{what} has no part in the simulation, and is only passed on");
    Receipt::new(Verdict::Ignored, message)
}

fn refusal(message: &str, diagnostics: &[Diagnostic]) -> Receipt {
    Receipt::new(Verdict::Refused, message).with(diagnostics)
}

fn failure(error: Diagnostic) -> Receipt {
    refusal("it could not be taken in", &[error])
}

fn unplayable(diagnostics: Vec<Diagnostic>) -> Receipt {
    refusal("none of its tasks can be played", &diagnostics)
}
