use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sandtable_c2::Plan;
use sandtable_c2_gateway::Outcome;
use sandtable_fom::{Fom, Module};
use sandtable_input::{Diagnostic, Severity};
use sandtable_mas::tables::Tables;
use sandtable_planner::SharedLog;
use sandtable_proto::LogicalTime;

use crate::branch::Lineage;
use crate::inputs::Inputs;
use crate::success::Criteria;
use crate::terrain::{Grid, Store};
use crate::{Overrides, review, terrain};

/// An exercise that has been read and checked, and is ready to run.
#[derive(Clone)]
pub struct Exercise {
    pub(crate) inputs: Inputs,
    pub(crate) plan: Plan,
    pub(crate) tables: Arc<Tables>,
    pub(crate) criteria: Criteria,
    /// Set for a branch that has been made of a run.
    pub(crate) lineage: Option<Lineage>,
    /// The terrain, as the CGF gets it.
    pub(crate) grid: Option<Grid>,
    /// Set if the planner listens to the judged side.
    pub(crate) planner: Option<SharedLog>,
}

impl Exercise {
    /// Reads an exercise file or its folder, documents, or both; with no paths, the built-in exercise.
    /// A fault in one task does not stop that: see [`Exercise::diagnostics`].
    pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        Self::load_from(paths, overrides, &mut Store::default())
    }

    /// An error that only the settings bring is laid to them, and not to a line of a file that lacks it.
    pub(crate) fn load_from(
        paths: &[PathBuf],
        overrides: &Overrides,
        store: &mut Store,
    ) -> Result<Self, Vec<Diagnostic>> {
        overrides.check().map_err(|error| vec![error])?;
        let errors = match Self::read(paths, overrides, store) {
            Err(errors) if !overrides.settings.is_empty() => errors,
            result => return result,
        };
        let plain = Overrides { settings: Vec::new(), ..overrides.clone() };
        let own = Self::read(paths, &plain, store).err().unwrap_or_default();
        let settings =
            Vec::from_iter(overrides.settings.iter().map(ToString::to_string)).join(", ");
        let blame = |error: Diagnostic| match own.iter().find(|it| it.message == error.message) {
            Some(own) => own.clone(),
            None => Diagnostic {
                message: format!("with {settings}: {}", error.message),
                place: error.place.filter(|place| !place.file().ends_with(".toml")),
                ..error
            },
        };
        Err(errors.into_iter().map(blame).collect())
    }

    fn read(
        paths: &[PathBuf],
        overrides: &Overrides,
        store: &mut Store,
    ) -> Result<Self, Vec<Diagnostic>> {
        if let Some(fork) = &overrides.fork {
            return fork.load(paths, overrides, store);
        }
        let mut inputs = Inputs::read(paths, overrides, store)?;
        let warning = inputs.adopt_plan(overrides)?;
        let mut exercise = Self::prepare(inputs, store)?;
        exercise.plan.diagnostics.extend(warning);
        Ok(exercise)
    }

    pub(crate) fn prepare(mut inputs: Inputs, store: &mut Store) -> Result<Self, Vec<Diagnostic>> {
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
        let criteria = Criteria::new(&inputs.success, &inputs.file, &plan, &tables);
        let criteria = criteria.map_err(|error| vec![error])?;
        plan.diagnostics.extend(criteria.warnings());
        let grid = terrain::grid(&layers, &mut plan, store).map_err(|error| vec![error])?;
        Ok(Self {
            inputs,
            plan,
            tables: tables.into(),
            criteria,
            lineage: None,
            grid,
            planner: None,
        })
    }

    /// All that is to be said of a plan of it that has later orders too.
    pub(crate) fn remarks_on(&self, plan: &Plan) -> Vec<Diagnostic> {
        let off_the_terrain = self.grid.iter().flat_map(|grid| grid.review(plan));
        [plan.diagnostics.clone(), review::tasks(plan, &self.tables), off_the_terrain.collect()]
            .concat()
    }

    /// The index of the side of each of a run's tasks. One for an unknown unit goes by the rest of its order.
    pub(crate) fn sides_of_tasks(&self, outcome: &Outcome) -> Vec<Option<usize>> {
        let side = |name: &String| outcome.sides.iter().position(|side| side.name == *name);
        let mut sides = BTreeMap::from_iter(self.plan.tasks.iter().map(|it| (&it.unit, it.side)));
        sides.extend(outcome.units.iter().map(|unit| (&unit.id, side(&unit.side))));
        outcome.tasks.iter().map(|task| *sides.get(&task.unit)?).collect()
    }

    /// What success is, in words.
    pub fn goal(&self) -> String {
        let goal = self.criteria.describe(&self.plan);
        match self.criteria.is_due_after(self.until()) {
            true => format!(
                "{goal}; but the time limit has it judged at {}",
                LogicalTime::ZERO + self.until()
            ),
            false => goal,
        }
    }

    /// When it leaves a recorded run, if it is a branch.
    pub(crate) fn branched_at(&self) -> Option<Duration> {
        self.inputs.past.as_ref().map(|past| past.at)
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
    inputs.rulebook()?;
    let scenarios = plan.sides.iter().map(|side| &side.scenario);
    sandtable_mas::muster(scenarios, tables).map_err(Diagnostic::error)?;
    let modules = inputs.fom.iter().map(|file| Module::parse(file.source.name(), &file.bytes));
    Fom::merge(&modules.collect::<Result<Vec<_>, _>>()?)?;
    Ok(())
}
