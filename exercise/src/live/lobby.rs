//! The documents of a live exercise that has not started.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sandtable_c2::{Kind, Outline, Plan, id_key};
use sandtable_c2_gateway::Annex;
use sandtable_gis::covers;
use sandtable_input::Diagnostic;

use super::remarks::Remarks;
use crate::exercise_file::YEAR;
use crate::files::InputFile;
use crate::inputs::Inputs;
use crate::success::SuccessEntry;
use crate::terrain::Store;
use crate::{Exercise, Overrides, terrain};

/// An exercise that documents can still be added to.
#[derive(Clone)]
pub struct Lobby {
    pub(super) inputs: Inputs,
    /// Set once a scenario has put any unit on the map.
    pub(super) plan: Option<Plan>,
    /// How many orders have been sent that change earlier ones.
    amendments: u64,
    /// A branch takes no documents before its start, so it is whole from the first.
    branch: Option<Exercise>,
}

type Change = Result<(Lobby, Remarks), Remarks>;

impl Lobby {
    /// Begins with the files that [`Exercise::load`] would take, or with none.
    pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        match overrides {
            Overrides { fork: None, .. } => {
                Self::new(Inputs::read_live(paths, overrides)?, overrides)
            }
            _ => Self::of_branch(paths, overrides),
        }
    }

    fn of_branch(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let until = overrides.until.or(Some(YEAR));
        let mut exercise = Exercise::load(paths, &Overrides { until, ..overrides.clone() })?;
        exercise.inputs.make_live(until);
        let (inputs, plan) = (exercise.inputs.clone(), Some(exercise.plan.clone()));
        Ok(Self { inputs, plan, amendments: 0, branch: Some(exercise) })
    }

    /// The branch that it is, if it is one.
    pub fn branch(&self) -> Option<&Exercise> {
        self.branch.as_ref()
    }

    pub(super) fn is_branch(&self) -> bool {
        self.inputs.past.is_some()
    }

    /// Begins with the built-in exercise.
    pub fn demo(overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        match overrides {
            Overrides { fork: None, .. } => Self::new(Inputs::read_demo(overrides)?, overrides),
            _ => Self::of_branch(&[], overrides),
        }
    }

    fn new(mut inputs: Inputs, overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        overrides.check().and_then(|()| inputs.parse_tables()).map_err(|error| vec![error])?;
        let warning = inputs.adopt_plan(overrides)?;
        let outlines =
            Vec::from_iter(inputs.documents.iter().map(|file| Outline::read(&file.source)));
        let is_whole = outlines.iter().any(|it| !it.is_sound || has_an_order(it));
        let mut lobby = Self { inputs, plan: None, amendments: 0, branch: None };
        if is_whole || outlines.iter().any(|outline| outline.has_positions) {
            lobby.plan = Some(rehearse(lobby.inputs.clone(), is_whole)?.plan);
        }
        lobby.plan.iter_mut().for_each(|plan| plan.diagnostics.extend(warning.clone()));
        Ok(lobby)
    }

    /// What was assumed or ignored in the files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.plan.as_ref().map_or(&[], |plan| &plan.diagnostics)
    }

    /// The command line of its CGF, if that is an outside program.
    pub fn cgf_command(&self) -> Option<&str> {
        self.inputs.cgf_command()
    }

    /// It with one more scenario or order. An order must have a task that can be played.
    pub(super) fn with(&self, file: InputFile, outline: &Outline) -> Change {
        let (mut next, name) = (self.clone(), file.source.name().to_owned());
        let mut earlier =
            self.plan.iter().flat_map(|plan| &plan.tasks).map(|task| id_key(&task.id));
        let named = Vec::from_iter(outline.task_ids.iter().map(|id| id_key(id)));
        // Orders that are issued together cannot change each other, so such a one follows a second later.
        if outline.bodies.iter().all(|it| it.0 == Kind::Order)
            && earlier.any(|id| named.contains(&id))
        {
            next.amendments += 1;
            next.inputs.schedule(Duration::from_secs(next.amendments), file);
        } else {
            next.inputs.documents.push(file);
        }
        if self.plan.is_none() && !outline.has_positions {
            return Ok((next, outline.diagnostics.clone().into()));
        }
        let inputs = next.inputs.clone();
        self.judge(next, inputs, has_an_order(outline).then_some(&name))
    }

    /// It with a document in place of the one with that name, or without that one. This is done at every
    /// click in the viewer, so the terrain is only checked for covering the units.
    pub(super) fn with_draft(&self, name: &str, file: Option<InputFile>) -> Change {
        let (mut next, is_order) = (
            self.clone(),
            file.as_ref().is_some_and(|it| has_an_order(&Outline::read(&it.source))),
        );
        let documents = &mut next.inputs.documents;
        let place = documents.iter().position(|it| it.source.name() == name);
        documents.splice(place.map_or(documents.len()..documents.len(), |it| it..it + 1), file);
        if !documents.iter().any(|it| Outline::read(&it.source).has_positions) {
            return Ok((Self { plan: None, ..next }, Remarks::default()));
        }
        let inputs = Inputs { terrain: Arc::default(), ..next.inputs.clone() };
        let (next, mut remarks) = self.judge(next, inputs, is_order.then_some(name))?;
        let is_off = |place: &sandtable_gis::Place| !covers(&self.inputs.terrain, place.at);
        if let Some(place) = next.plan.iter().flat_map(terrain::units).find(is_off) {
            return Err(
                Diagnostic::error(format!("{} would be off the terrain", place.what)).into()
            );
        }
        remarks.diagnostics.retain(|it| it.place.is_some());
        if remarks.refused.is_empty() { Ok((next, remarks)) } else { Err(remarks) }
    }

    /// The exercise as it would start now.
    pub(crate) fn exercise(&self) -> Result<Exercise, Vec<Diagnostic>> {
        self.branch.clone().map_or_else(|| rehearse(self.inputs.clone(), true), Ok)
    }

    /// `order` is the name of the document that has come, if that has an order.
    fn judge(&self, next: Self, inputs: Inputs, order: Option<&str>) -> Change {
        let news = |all| Remarks::news(all, self.diagnostics());
        let Exercise { plan, tables, .. } =
            rehearse(inputs, order.is_some() || self.amendments > 0).map_err(news)?;
        let remarks = news(plan.diagnostics.clone());
        let remarks = match order {
            Some(name) => remarks.on_order(name, &plan, &tables)?,
            None => remarks,
        };
        Ok((Self { plan: Some(plan), ..next }, remarks))
    }
}

pub(super) fn has_an_order(outline: &Outline) -> bool {
    outline.bodies.iter().any(|&(kind, _)| kind == Kind::Order)
}

/// What the exercise file says of sides and units may be of those that are still to be sent, so it is left
/// out until the scenario is whole.
fn rehearse(mut inputs: Inputs, is_whole: bool) -> Result<Exercise, Vec<Diagnostic>> {
    if !is_whole {
        (inputs.annex, inputs.fragments) = (Annex::default(), Vec::new());
        inputs.success = SuccessEntry::default();
    }
    Exercise::prepare(inputs, &mut Store::default())
}
