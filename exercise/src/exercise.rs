use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_c2::{OrderedTask, Plan};
use sandtable_c2_gateway::Settings;
use sandtable_fom::{Fom, Module, SANDTABLE_MODULE};
use sandtable_input::{Diagnostic, Severity};
use sandtable_mas::tables::{DOCTRINE_FILE, ORGANISATION_FILE, Tables};

use crate::exercise_file::{EXERCISE_FILE, ExerciseFile, period};
use crate::files::{InputFile, Origin};

/// The tables, in the order that [`Exercise::tables`] holds them.
pub(crate) const TABLE_FILES: [&str; 3] =
    [sandtable_equipment::FILE, ORGANISATION_FILE, DOCTRINE_FILE];

const DEFAULT_SEED: u64 = 1;
const DEFAULT_SETTINGS: Settings =
    Settings { until: Duration::from_hours(24), position_reports: Duration::from_mins(5) };

/// What the command line says, which outranks the exercise file.
#[derive(Default)]
pub struct Overrides {
    /// The seed.
    pub seed: Option<u64>,
    /// How long the run may last.
    pub until: Option<Duration>,
    /// FOM modules in place of the exercise's.
    pub fom: Vec<PathBuf>,
}

/// An exercise that has been read and checked, and is ready to run.
pub struct Exercise {
    pub(crate) inputs: Inputs,
    pub(crate) plan: Plan,
}

pub(crate) struct Inputs {
    pub name: Option<String>,
    pub seed: u64,
    pub settings: Settings,
    pub documents: Vec<InputFile>,
    pub tables: [InputFile; 3],
    pub fom: Vec<InputFile>,
}

impl Exercise {
    /// Reads an exercise file or its folder, documents, or both; with no paths, the built-in exercise.
    /// A fault in one task does not stop that: see [`Exercise::diagnostics`].
    pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let mut inputs = Inputs::gather(paths)?;
        inputs.apply(overrides).map_err(|error| vec![error])?;
        let sources: Vec<_> = inputs.documents.iter().map(|file| file.source.clone()).collect();
        let mut plan = Plan::read(&sources)?;
        inputs.check(&mut plan).map_err(|error| vec![error])?;
        let has_errors =
            plan.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if has_errors && plan.tasks.iter().all(|task| task.refusal.is_some()) {
            return Err(plan.diagnostics);
        }
        if plan.tasks.iter().all(|task| task.refusal.is_some()) {
            plan.diagnostics
                .push(Diagnostic::warning("there is no task to play, so nothing will move"));
        }
        plan.diagnostics.push(Diagnostic::warning(
            "the exercise has no terrain, so the ground is flat and open",
        ));
        Ok(Self { inputs, plan })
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

    /// How long a run may last.
    pub fn until(&self) -> Duration {
        self.inputs.settings.until
    }
}

impl Inputs {
    fn gather(paths: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        if paths.is_empty() {
            let built_in = InputFile::built_in(EXERCISE_FILE)
                .and_then(|file| Self::listed_in(&file, &Origin::BuiltIn));
            return built_in.map_err(|error| vec![error]);
        }
        let (mut exercises, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            let path = if path.is_dir() { path.join(EXERCISE_FILE) } else { path.clone() };
            match InputFile::read(&path) {
                Ok(file) if is_exercise_file(&path, &file) => {
                    exercises.push((file, Origin::Beside(path)))
                }
                Ok(file) => documents.push(file),
                Err(error) => errors.push(error),
            }
        }
        let inputs = match &exercises[..] {
            _ if !errors.is_empty() => return Err(errors),
            [] => Self::defaults(),
            [(file, origin)] => Self::listed_in(file, origin),
            [_, (second, _), ..] => {
                Err(Diagnostic::error("this is a second exercise file").at(second.source.place(0)))
            }
        };
        let mut inputs = inputs.map_err(|error| vec![error])?;
        inputs.documents.append(&mut documents);
        Ok(inputs)
    }

    fn defaults() -> Result<Self, Diagnostic> {
        let [equipment, organisation, doctrine] = TABLE_FILES.map(InputFile::built_in);
        Ok(Self {
            name: None,
            seed: DEFAULT_SEED,
            settings: DEFAULT_SETTINGS,
            documents: Vec::new(),
            tables: [equipment?, organisation?, doctrine?],
            fom: vec![InputFile::new(Path::new("sandtable-fom.xml"), SANDTABLE_MODULE.into())?],
        })
    }

    fn listed_in(
        InputFile { source, .. }: &InputFile,
        origin: &Origin,
    ) -> Result<Self, Diagnostic> {
        let file = ExerciseFile::parse(source)?;
        let read_all = |names: &[_]| {
            names.iter().map(|name| origin.read(source, name)).collect::<Result<Vec<_>, _>>()
        };
        let mut inputs =
            Self { name: file.name, documents: read_all(&file.documents)?, ..Self::defaults()? };
        inputs.seed = file.seed.unwrap_or(inputs.seed);
        let Settings { until, position_reports } = &mut inputs.settings;
        *until = period(source, file.until.as_ref())?.unwrap_or(*until);
        *position_reports =
            period(source, file.position_reports.as_ref())?.unwrap_or(*position_reports);
        for (table, name) in
            inputs.tables.iter_mut().zip([file.equipment, file.organisation, file.doctrine])
        {
            if let Some(name) = name {
                *table = origin.read(source, &name)?;
            }
        }
        if !file.fom.is_empty() {
            inputs.fom = read_all(&file.fom)?;
        }
        Ok(inputs)
    }

    fn apply(&mut self, overrides: &Overrides) -> Result<(), Diagnostic> {
        self.seed = overrides.seed.unwrap_or(self.seed);
        self.settings.until = overrides.until.unwrap_or(self.settings.until);
        if !overrides.fom.is_empty() {
            self.fom =
                overrides.fom.iter().map(|path| InputFile::read(path)).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// Reads here what the federates will read, so that an error names the user's own file.
    fn check(&self, plan: &mut Plan) -> Result<(), Diagnostic> {
        let [equipment, organisation, doctrine] = &self.tables;
        let tables = Tables::parse(&equipment.source, &organisation.source, &doctrine.source)?;
        plan.diagnostics.extend(unknown_verbs(&plan.tasks, &tables));
        let scenarios = plan.sides.iter().map(|side| &side.scenario);
        sandtable_mas::count_vehicles(scenarios, &tables).map_err(Diagnostic::error)?;
        let modules = self.fom.iter().map(|file| Module::parse(file.source.name(), &file.bytes));
        Fom::merge(&modules.collect::<Result<Vec<_>, _>>()?)?;
        Ok(())
    }
}

/// A warning for each verb whose tasks the MAS will refuse.
fn unknown_verbs(tasks: &[OrderedTask], tables: &Tables) -> Vec<Diagnostic> {
    let mut known: BTreeSet<String> = tables.verbs().map(str::to_uppercase).collect();
    let warn = |task: &OrderedTask| {
        Diagnostic::warning(format!(
            "doctrine has no mission for the verb {}, so its tasks are refused",
            task.verb
        ))
        .at(task.place.clone())
        .help("list it under a mission in doctrine.toml")
        .suggest(&task.verb, tables.verbs())
    };
    tasks
        .iter()
        .filter(|task| task.refusal.is_none() && known.insert(task.verb.to_uppercase()))
        .map(warn)
        .collect()
}

/// What is neither XML nor plainly an exercise file goes to the XML reader, for its error.
fn is_exercise_file(path: &Path, file: &InputFile) -> bool {
    let text = file.source.text().trim_start();
    let named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    !text.starts_with('<')
        && (named_so || text.lines().any(|line| line.trim_start().starts_with("documents")))
}
