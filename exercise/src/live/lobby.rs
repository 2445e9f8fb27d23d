//! The documents of a live exercise that has not started.

use std::path::PathBuf;

use sandtable_c2::{Kind, Outline};
use sandtable_c2_gateway::Annex;
use sandtable_input::Diagnostic;

use super::stage::{acts, news};
use crate::files::InputFile;
use crate::inputs::Inputs;
use crate::{Exercise, Overrides};

/// An exercise that documents can still be added to.
#[derive(Clone)]
pub struct Lobby {
    pub(super) inputs: Inputs,
    /// Whether a scenario has put any unit on the map.
    pub(super) has_forces: bool,
    /// What has been said of the documents so far.
    diagnostics: Vec<Diagnostic>,
}

impl Lobby {
    /// Begins with the files that [`Exercise::load`] would take, or with none.
    pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let inputs = Inputs::read_live(paths, overrides)?;
        inputs.parse_tables().map_err(|error| vec![error])?;
        let outlines = inputs.documents.iter().map(|file| Outline::read(&file.source));
        let outlines = Vec::from_iter(outlines);
        let has_forces = outlines.iter().any(|outline| outline.has_positions);
        let is_whole =
            outlines.iter().any(|it| !it.is_sound || matches!(it.identity, Some((Kind::Order, _))));
        let mut lobby = Self { inputs, has_forces, diagnostics: Vec::new() };
        if has_forces || is_whole {
            lobby.diagnostics = lobby.rehearse(is_whole)?.plan.diagnostics;
        }
        Ok(lobby)
    }

    /// What was assumed or ignored in the files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The command line of its CGF, if that is an outside program.
    pub fn cgf_command(&self) -> Option<&str> {
        self.inputs.cgf_command()
    }

    /// It with one more scenario, and what there is to say of that.
    pub(super) fn with_scenario(
        &self,
        file: InputFile,
        outline: &Outline,
    ) -> Result<(Self, Vec<Diagnostic>), Vec<Diagnostic>> {
        let mut next = self.clone();
        next.inputs.documents.push(file);
        next.has_forces |= outline.has_positions;
        if !next.has_forces {
            return Ok((next, outline.diagnostics.clone()));
        }
        next.diagnostics = next.rehearse(false).map_err(|all| self.news(all))?.plan.diagnostics;
        let said = self.news(next.diagnostics.clone());
        Ok((next, said))
    }

    /// The same for an order, which must have a task that can be played.
    pub(super) fn with_order(
        &self,
        file: InputFile,
    ) -> Result<(Self, Vec<Diagnostic>), Vec<Diagnostic>> {
        let (mut next, name) = (self.clone(), file.source.name().to_owned());
        next.inputs.documents.push(file);
        let Exercise { plan, tables, .. } = next.rehearse(true).map_err(|all| self.news(all))?;
        let tasks = plan.sides.iter().flat_map(|side| &side.order.tasks);
        let mut own = tasks.filter(|task| plan.tasks[task.number as usize].place.file() == name);
        let is_playable = own.any(|task| acts(task, &tables));
        next.diagnostics = plan.diagnostics;
        let said = self.news(next.diagnostics.clone());
        if is_playable { Ok((next, said)) } else { Err(said) }
    }

    /// The exercise as it would start now.
    pub(super) fn exercise(&self) -> Result<Exercise, Vec<Diagnostic>> {
        self.rehearse(true)
    }

    /// What the exercise file says of sides and units may be of those that are still to be sent, so it is
    /// left out until the scenario is whole.
    fn rehearse(&self, is_whole: bool) -> Result<Exercise, Vec<Diagnostic>> {
        let mut inputs = self.inputs.clone();
        if !is_whole {
            (inputs.annex, inputs.fragments) = (Annex::default(), Vec::new());
        }
        Exercise::prepare(inputs)
    }

    fn news(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        news(diagnostics, &self.diagnostics)
    }
}
