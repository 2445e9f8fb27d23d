//! A live exercise before its start: its lobby, what it will start with, and its journal.

use sandtable_c2_gateway::live::Receipt;
use sandtable_input::Diagnostic;
use sandtable_recording::journal::{Entry, Hex, Journal};

use super::Lobby;
use super::remarks::failure;
use super::stage::Crew;
use crate::RunFolder;
use crate::files::InputFile;

pub(super) struct Waiting {
    pub lobby: Lobby,
    /// What a reset goes back to.
    pub first: Lobby,
    pub crew: Crew,
    pub is_held: bool,
    /// Made when the first document is accepted.
    pub journal: Option<Journal>,
}

impl Waiting {
    pub fn state(&self) -> &'static str {
        match (&self.lobby.plan, self.is_held) {
            (None, _) => "waiting for a scenario with units",
            (Some(_), true) => "waiting for StartScenario",
            (Some(_), false) => "waiting for an order or StartScenario",
        }
    }

    pub fn journal(&mut self, file: &InputFile, folder: &RunFolder) -> Result<(), Receipt> {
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
