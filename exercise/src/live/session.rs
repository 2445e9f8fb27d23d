//! What comes of each document that is sent to a live exercise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use sandtable_c2::{Command, Kind, Outline};
use sandtable_c2_gateway::live::{Bytes, ClientId, Hub, Receipt, Verdict};
use sandtable_input::{Diagnostic, Source};
use sandtable_recording::journal::Entry;
use sandtable_sdk::{Connection, LogicalTime};

use super::lobby::has_an_order;
use super::remarks::{Remarks, acceptance, failure, passed_on, refusal};
use super::stage::{Crew, Stage};
use super::waiting::Waiting;
use super::{Lobby, Service};
use crate::branch::document_in;
use crate::files::InputFile;
use crate::inputs::Inputs;
use crate::{Exercise, RunFolder, Summary};

/// A sender's name for a document is cut to so many characters.
const MAX_NAME_LENGTH: usize = 100;

/// Where a document comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sent {
    /// Through the endpoint: by WebSocket, or else by HTTP.
    ByClient(Option<ClientId>),
    /// From the viewer, or the program itself. Such an order does not start the exercise.
    FromHere,
    /// From the viewer, with an instructor's new unit.
    AsReinforcement,
}

type Answer = Result<Receipt, Receipt>;

pub(crate) struct Session {
    hub: Hub,
    folder: RunFolder,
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

impl Session {
    pub(super) fn new(
        service: &Service,
        lobby: Lobby,
        hub: Hub,
        folder: &RunFolder,
        stalls: Sender<String>,
    ) -> Self {
        let crew = Crew {
            program: service.program.clone(),
            speed: service.speed,
            hub: hub.clone(),
            stalls,
            adviser: service.adviser.clone(),
        };
        let (is_held, first) = (service.is_held, lobby.clone());
        let waiting = Waiting { lobby: lobby.clone(), first, crew, is_held, journal: None };
        Self::of(Phase::Waiting(waiting.into()), hub, folder, &lobby.inputs)
    }

    /// For a federation that is running already, with what its journal has so far. It has no clients of its own.
    pub fn attend(
        exercise: &Arc<Exercise>,
        broker: Connection,
        journal: &[Entry],
        folder: &RunFolder,
    ) -> Self {
        let stage = Stage::attend(exercise.clone(), broker, journal);
        let mut session =
            Self::of(Phase::Running(stage.into()), Hub::default(), folder, &exercise.inputs);
        for document in journal.iter().filter_map(document_in) {
            session.remember(&Outline::read(&document), document.name());
        }
        session
    }

    fn of(phase: Phase, hub: Hub, folder: &RunFolder, inputs: &Inputs) -> Self {
        let (folder, (accepted, names)) = (folder.clone(), Default::default());
        let mut session = Self { hub, folder, phase, accepted, names, is_stopped: false };
        session.begin_with(inputs);
        session.announce();
        session
    }

    /// Returns what messages call the document, and its receipt.
    pub fn take(&mut self, name: Option<&str>, bytes: Bytes, from: Sent) -> (String, Receipt) {
        let name = self.free_name(name);
        let file = match InputFile::new(Path::new(&name), bytes.to_vec()) {
            Ok(file) => file,
            Err(error) => return (name, refusal("it cannot be read", error)),
        };
        let outline = Outline::read(&file.source);
        if let Some(receipt) = self.repetition(&outline) {
            return (name, receipt);
        }
        // The others get an order before any report that comes of it.
        let is_scenario = matches!(outline.identity, Some((Kind::Scenario, _)));
        let sender = if let Sent::ByClient(sender) = from { sender } else { None };
        if outline.is_well_formed && !is_scenario {
            self.hub.relay(bytes.clone(), sender);
        }
        let receipt = self.judge(file, &outline, from).unwrap_or_else(|refusal| refusal);
        if receipt.status == Verdict::Accepted {
            self.remember(&outline, &name);
        }
        match (is_scenario, receipt.status) {
            (true, Verdict::Accepted) => self.hub.share_scenario(bytes, sender),
            (true, _) if outline.is_well_formed => self.hub.relay(bytes, sender),
            _ => {}
        }
        self.announce();
        (name, receipt)
    }

    /// Before the start, takes a document in place of the one with that name, or drops that one.
    pub fn redraft(&mut self, name: &str, document: Option<String>) -> Answer {
        let Phase::Waiting(waiting) = &mut self.phase else {
            return Err(Receipt::new(Verdict::Refused, "the exercise has started; try that again"));
        };
        let file = InputFile::of_text(&Source::new(name, document.clone().unwrap_or_default()));
        let (lobby, remarks) =
            (waiting.lobby.with_draft(name, document.is_some().then(|| file.clone())))
                .map_err(|remarks| refusal("that cannot be played", remarks))?;
        waiting.journal(&file, &self.folder)?;
        waiting.lobby = lobby.clone();
        document.into_iter().for_each(|text| self.hub.relay(text.into(), None));
        self.begin_with(&lobby.inputs);
        self.announce();
        Ok(acceptance(LogicalTime::ZERO, "done", remarks))
    }

    /// The exercise as it stands, for saving.
    pub fn exercise(&self) -> Result<Exercise, Vec<Diagnostic>> {
        match &self.phase {
            Phase::Waiting(waiting) => waiting.lobby.exercise(),
            Phase::Running(stage) => stage.exercise(),
        }
    }

    pub fn lobby(&self) -> Option<&Lobby> {
        if let Phase::Waiting(waiting) = &self.phase { Some(&waiting.lobby) } else { None }
    }

    /// Plays a branch up to where it leaves its run. It then goes on, unless it is held.
    pub fn take_up_branch(&mut self) -> Result<(), Diagnostic> {
        let is_held = matches!(&self.phase, Phase::Waiting(waiting) if waiting.is_held);
        let stage = self.start().map_err(|refusal| Diagnostic::error(refusal.message))?;
        if !is_held && !stage.is_over() {
            stage.resume()?;
        }
        self.announce();
        Ok(())
    }

    /// Stops it as a command would, or else cuts it off.
    pub fn stop(&mut self) {
        if !self.is_stopped {
            self.take(Some("interrupt"), Command::Stop.to_xml().into(), Sent::FromHere);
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
            Phase::Running(stage) => stage.finish(&self.folder).map(Some),
        }
    }

    /// Takes the exercise's own files as if they had been sent.
    fn begin_with(&mut self, inputs: &Inputs) {
        self.hub.forget_scenarios();
        self.accepted.clear();
        for file in inputs.documents.iter().chain(&inputs.fragments) {
            let outline = Outline::read(&file.source);
            if let Some((Kind::Scenario, _)) = outline.identity {
                self.hub.keep_scenario(file.bytes.clone().into());
            }
            self.remember(&outline, file.source.name());
        }
    }

    fn remember(&mut self, outline: &Outline, name: &str) {
        let fingerprints = outline.bodies.iter().filter_map(|&(_, fingerprint)| fingerprint);
        self.accepted.extend(fingerprints.map(|it| (it, name.into())));
        self.names.insert(name.into());
    }

    /// The receipt for a document of which any part has been accepted before.
    fn repetition(&self, outline: &Outline) -> Option<Receipt> {
        let earlier = Vec::from_iter(
            outline.bodies.iter().filter_map(|(_, it)| self.accepted.get(it.as_ref()?)),
        );
        let name = earlier.first()?;
        Some(match earlier.len() == outline.bodies.len() {
            true => Receipt::new(
                Verdict::Duplicate,
                format!("it was accepted before, as {name}, and does not act again"),
            ),
            false => Receipt::new(
                Verdict::Refused,
                format!("a part of it was accepted before, in {name}; send the rest alone"),
            ),
        })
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

    fn judge(&mut self, file: InputFile, outline: &Outline, from: Sent) -> Answer {
        let refuse = |message| Err(Receipt::new(Verdict::Refused, message));
        let kind = outline.identity.map(|(kind, _)| kind).filter(|_| outline.is_sound);
        let kind = kind.ok_or_else(|| refusal("it cannot be read", outline.diagnostics.clone()))?;
        let unplayable = |remarks| match kind {
            Kind::Scenario => refusal("it does not make a sound exercise", remarks),
            _ => refusal("none of its tasks can be played", remarks),
        };
        match (kind, &outline.command, &mut self.phase) {
            (_, Some(_), _) if outline.bodies.len() > 1 => {
                refuse("a system command must be in a document of its own")
            }
            (Kind::Report, ..) => Ok(passed_on("a report").with(&outline.diagnostics)),
            (_, Some(Command::Other(name)), _) => Ok(passed_on(name)),
            _ if self.is_stopped => refuse("the exercise has been stopped"),
            (_, Some(command), _) => self.obey(command, &file),
            (Kind::Order, ..) if outline.task_ids.is_empty() => refuse("it has no task"),
            (_, _, Phase::Waiting(waiting)) => {
                if has_an_order(outline) && waiting.lobby.plan.is_none() && !outline.has_positions {
                    return refuse("there is no scenario with units on the map; send that first");
                }
                let (lobby, remarks) =
                    waiting.lobby.with(file.clone(), outline).map_err(unplayable)?;
                waiting.journal(&file, &self.folder)?;
                waiting.lobby = lobby;
                if waiting.is_held || !has_an_order(outline) || !matches!(from, Sent::ByClient(_)) {
                    return Ok(acceptance(LogicalTime::ZERO, waiting.state(), remarks));
                }
                self.start()?.resume().map_err(failure)?;
                Ok(acceptance(LogicalTime::ZERO, "the exercise has started", remarks))
            }
            (Kind::Scenario, _, Phase::Running(stage)) if from == Sent::AsReinforcement => {
                let time = stage.take_units(&file.source).map_err(unplayable)?;
                Ok(acceptance(time, "the unit joins the exercise", Remarks::default()))
            }
            (Kind::Scenario, ..) => refuse(
                "the exercise has started, so its scenario is fixed; send every part of it before",
            ),
            (_, _, Phase::Running(stage)) => {
                let (time, remarks) = stage.take_order(&file.source).map_err(unplayable)?;
                Ok(acceptance(time, "it is issued as a fragmentary order", remarks))
            }
        }
    }

    fn obey(&mut self, command: &Command, file: &InputFile) -> Answer {
        let time = match (command, &mut self.phase) {
            (Command::Reset, Phase::Running(_)) => {
                return Err(Receipt::new(
                    Verdict::Refused,
                    "an exercise that has started cannot be reset; stop it",
                ));
            }
            (Command::Start | Command::Resume, _) | (_, Phase::Running(_)) => {
                self.start()?.obey(command, &file.source).map_err(failure)?
            }
            (_, Phase::Waiting(waiting)) => {
                if *command != Command::Stop || waiting.journal.is_some() {
                    waiting.journal(file, &self.folder)?;
                }
                match command {
                    Command::Pause => waiting.is_held = true,
                    Command::Speed(speed) => waiting.crew.speed = *speed,
                    Command::Reset => {
                        let first = waiting.first.clone();
                        waiting.lobby = first.clone();
                        self.begin_with(&first.inputs);
                    }
                    _ => {}
                }
                LogicalTime::ZERO
            }
        };
        self.is_stopped |= *command == Command::Stop;
        Ok(acceptance(time, &format!("{} is obeyed", command.name()), Remarks::default()))
    }

    /// Makes the federation, unless there is one.
    fn start(&mut self) -> Result<&mut Stage, Receipt> {
        if let Phase::Waiting(waiting) = &self.phase {
            let exercise = (waiting.lobby.exercise())
                .map_err(|errors| refusal("the exercise cannot start", errors))?;
            let crew = waiting.crew.clone();
            self.phase = Phase::Running(Stage::open(exercise, crew, &self.folder).into());
        }
        match &mut self.phase {
            Phase::Running(stage) => Ok(stage),
            Phase::Waiting(_) => {
                Err(Receipt::new(Verdict::Refused, "the exercise has not started"))
            }
        }
    }
}
