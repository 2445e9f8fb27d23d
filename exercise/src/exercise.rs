use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_c2::Plan;
use sandtable_fom::{Fom, Module};
use sandtable_input::{Diagnostic, Severity};
use sandtable_mas::tables::Tables;

use crate::inputs::Inputs;
use crate::terrain::Grid;
use crate::{Overrides, review, terrain};

/// An exercise that has been read and checked, and is ready to run.
pub struct Exercise {
    pub(crate) inputs: Inputs,
    pub(crate) plan: Plan,
    pub(crate) tables: Tables,
    /// The terrain, as the CGF gets it.
    pub(crate) grid: Option<Grid>,
}

impl Exercise {
    /// Reads an exercise file or its folder, documents, or both; with no paths, the built-in exercise.
    /// A fault in one task does not stop that: see [`Exercise::diagnostics`].
    pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        Self::prepare(Inputs::read(paths, overrides)?)
    }

    pub(crate) fn prepare(mut inputs: Inputs) -> Result<Self, Vec<Diagnostic>> {
        let tables = inputs.parse_tables().map_err(|error| vec![error])?;
        let mut plan = inputs.dossier().plan(tables.equipment())?;
        check(&inputs, &tables, &mut plan).map_err(|error| vec![error])?;
        let has_errors =
            plan.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if has_errors && plan.tasks.iter().all(|task| task.refusal.is_some()) {
            return Err(plan.diagnostics);
        }
        if !inputs.settings.is_live && plan.tasks.iter().all(|task| task.refusal.is_some()) {
            plan.diagnostics
                .push(Diagnostic::warning("there is no task to play, so nothing will move"));
        }
        let layers = std::mem::take(&mut inputs.terrain);
        let grid = terrain::grid(&layers, &mut plan).map_err(|error| vec![error])?;
        Ok(Self { inputs, plan, tables, grid })
    }

    /// The command line of its CGF, if that is an outside program.
    pub fn cgf_command(&self) -> Option<&str> {
        self.inputs.cgf_command()
    }

    /// What was assumed or ignored, and an error for each task that the order got wrong.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.plan.diagnostics
    }

    /// Its name or, if it has none, that of its first document.
    pub fn name(&self) -> String {
        let first = self
            .inputs
            .documents
            .first()
            .and_then(|file| Path::new(file.source.name()).file_name());
        self.inputs
            .name
            .clone()
            .unwrap_or_else(|| first.unwrap_or_default().to_string_lossy().into())
    }

    /// Picks another run of the same exercise.
    pub fn set_seed(&mut self, seed: u64) {
        self.inputs.seed = seed;
    }

    /// How long a run may last.
    pub fn until(&self) -> Duration {
        self.inputs.settings.until
    }
}

/// Reads here what the federates will read, so that an error names the user's own file.
fn check(inputs: &Inputs, tables: &Tables, plan: &mut Plan) -> Result<(), Diagnostic> {
    plan.diagnostics.extend(review::tasks(plan, tables));
    let until = inputs.settings.until;
    if plan.sides.iter().flat_map(|side| &side.fragments).any(|(issued, _)| issued.after >= until) {
        let message = "a fragmentary order is due after the time limit, and will not be issued";
        plan.diagnostics.push(Diagnostic::warning(message));
    }
    let scenarios = plan.sides.iter().map(|side| &side.scenario);
    sandtable_mas::muster(scenarios, tables).map_err(Diagnostic::error)?;
    let modules = inputs.fom.iter().map(|file| Module::parse(file.source.name(), &file.bytes));
    Fom::merge(&modules.collect::<Result<Vec<_>, _>>()?)?;
    Ok(())
}
