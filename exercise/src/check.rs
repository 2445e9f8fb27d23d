//! Says what each file is, what was understood and ignored, and what is wrong, without running it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sandtable_c2::{Kind, Outline, Plan};
use sandtable_fom::{Fom, Module};
use sandtable_gis::{Layer, Survey, is_terrain};
use sandtable_input::xml::Tree;
use sandtable_input::{Diagnostic, Severity, Source};
use sandtable_mas::tables::Tables;
use serde_json::{Map, json};

use crate::doctrine::{is_doctrine, read_doctrine};
use crate::exercise_file::ExerciseFile;
use crate::files::InputFile;
use crate::{Exercise, Overrides, listing, review};

const FOM: &str = "fom";
const EXERCISE: &str = "exercise";
const DOCTRINE: &str = "doctrine";
const TERRAIN: &str = "terrain";
const RULES: &str = "rules";

/// What was found in one file.
#[derive(Default)]
pub struct Finding {
    /// Its path, as the user gave it.
    pub file: String,
    /// `fom`, `scenario`, `order`, `report`, `command`, `terrain`, `doctrine`, `rules` or `exercise`, if that could be told.
    pub kind: Option<&'static str>,
    /// The standard or edition that it is written in.
    pub dialect: Option<String>,
    /// How much of each thing it declares by itself.
    pub counts: Vec<(&'static str, usize)>,
    /// What else there is to say of it, a line each.
    pub details: Vec<String>,
    /// Its warnings and errors.
    pub diagnostics: Vec<Diagnostic>,
}

impl Finding {
    /// Its warnings or its errors.
    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity)
    }

    /// One line of JSON.
    pub fn to_json(&self) -> String {
        let lines = |severity| self.of(severity).map(Diagnostic::line).collect::<Vec<_>>();
        let counts = self.counts.iter().map(|&(name, count)| (name.into(), count.into()));
        let object = json!({
            "file": self.file,
            "kind": self.kind,
            "dialect": self.dialect,
            "warnings": lines(Severity::Warning),
            "errors": lines(Severity::Error),
            "counts": counts.collect::<Map<_, _>>(),
            "details": self.details,
        });
        object.to_string()
    }
}

/// What is checked again together with others of its kind, by the index of its finding.
#[derive(Default)]
struct Together {
    modules: Vec<(usize, Module)>,
    documents: Vec<(usize, Source)>,
    /// Whether a scenario is among the files, but could not be read.
    lacks_a_scenario: bool,
}

/// One finding for each path. The FOM modules among them are also merged, and the scenarios and
/// orders linked, as a run would.
pub fn files(paths: &[PathBuf]) -> Vec<Finding> {
    let mut together = Together::default();
    let mut findings = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let mut finding = Finding { file: path.display().to_string(), ..Finding::default() };
        if let Err(error) = read(path, index, &mut finding, &mut together) {
            finding.diagnostics.push(error);
        }
        findings.push(finding);
    }
    let (indices, modules): (Vec<_>, Vec<_>) = together.modules.into_iter().unzip();
    share_out(Fom::review(&modules), &indices, &mut findings);
    if !together.lacks_a_scenario {
        link(together.documents, &mut findings);
    }
    findings
}

fn read(
    path: &Path,
    index: usize,
    finding: &mut Finding,
    together: &mut Together,
) -> Result<(), Diagnostic> {
    if is_terrain(path) {
        return read_terrain(path, finding);
    }
    let file = if path.is_dir() { None } else { Some(InputFile::read(path)?) };
    if let Some(file) = file.as_ref().filter(|_| path.extension().is_some_and(|it| it == RULES)) {
        finding.kind = Some(RULES);
        return sandtable_analysis::Rulebook::shipped().and(&file.source).map(drop);
    }
    if file.as_ref().is_some_and(|file| is_doctrine(&file.source)) {
        finding.kind = Some(DOCTRINE);
        return read_doctrine(Some(path)).map(drop);
    }
    match file.filter(|file| !is_exercise_file(path, &file.source)) {
        None => {
            finding.kind = Some(EXERCISE);
            match Exercise::load(&[path.into()], &Overrides::default()) {
                Err(errors) => finding.diagnostics = errors,
                Ok(Exercise { plan, tables, .. }) => {
                    let (forces, warnings) = forces(&plan, &tables)?;
                    let tasks = listing::tasks(&plan, &tables).into_iter();
                    finding.details = forces
                        .into_iter()
                        .chain(tasks.map(|(task, line)| format!("{}, {line}", task.place.file())))
                        .collect();
                    finding.diagnostics = [plan.diagnostics, warnings].concat();
                }
            }
        }
        Some(file) if is_object_model(&file.source) => {
            finding.kind = Some(FOM);
            let module = Module::parse(file.source.name(), &file.bytes)?;
            finding.dialect = Some(module.edition().to_string());
            finding.counts = counts(&module);
            together.modules.push((index, module));
        }
        Some(InputFile { source, .. }) => {
            let Outline { identity, counts, diagnostics, is_sound, reports, command, .. } =
                Outline::read(&source);
            finding.details.extend(command.map(|command| command.name().into()));
            (finding.kind, finding.dialect) =
                identity.map(|(kind, dialect)| (kind.name(), dialect.name().into())).unzip();
            finding.counts = ["units", "equipment", "tasks"]
                .into_iter()
                .zip(counts.into_iter().flatten())
                .collect();
            finding.details.extend((reports > 0).then(|| format!("reports read: {reports}")));
            finding.diagnostics = diagnostics;
            match identity {
                Some((Kind::Scenario | Kind::Order, _)) if is_sound => {
                    together.documents.push((index, source))
                }
                Some((Kind::Scenario, _)) => together.lacks_a_scenario = true,
                _ => {}
            }
        }
    }
    Ok(())
}

fn read_terrain(path: &Path, finding: &mut Finding) -> Result<(), Diagnostic> {
    finding.kind = Some(TERRAIN);
    let layer = Layer::read(path)?;
    finding.dialect = Some(layer.dialect().into());
    let Survey { counts, details, warnings } = layer.survey()?;
    (finding.counts, finding.details, finding.diagnostics) = (counts, details, warnings);
    Ok(())
}

fn is_exercise_file(path: &Path, source: &Source) -> bool {
    let named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    !source.text().trim_start().starts_with('<')
        && (named_so || ExerciseFile::parse(source).is_ok())
}

/// A FOM that is not well-formed is still a FOM.
fn is_object_model(source: &Source) -> bool {
    source.text().contains("objectModel")
        && match Tree::parse(source) {
            Ok(tree) => tree.root().name() == "objectModel",
            Err(_) => source.text().contains("<objectModel"),
        }
}

fn counts(module: &Module) -> Vec<(&'static str, usize)> {
    let counts = module.counts();
    vec![
        ("object_classes", counts.object_classes),
        ("attributes", counts.attributes),
        ("interaction_classes", counts.interaction_classes),
        ("parameters", counts.parameters),
        ("data_types", counts.data_types),
    ]
}

/// The lines of the order of battle, and the warnings of what was assumed in filling it out.
fn forces(plan: &Plan, tables: &Tables) -> Result<(Vec<String>, Vec<Diagnostic>), Diagnostic> {
    let scenarios = plan.sides.iter().map(|side| &side.scenario);
    let musters = sandtable_mas::muster(scenarios, tables).map_err(Diagnostic::error)?;
    let warnings = plan.sides.iter().zip(&musters).flat_map(|(side, muster)| {
        muster
            .warnings
            .iter()
            .map(|warning| Diagnostic::warning(format!("{}: {warning}", side.name)))
    });
    Ok((listing::order_of_battle(plan, &musters), warnings.collect()))
}

fn link(documents: Vec<(usize, Source)>, findings: &mut [Finding]) {
    let (mut indices, sources): (Vec<_>, Vec<_>) = documents.into_iter().unzip();
    let is_scenario = |index: usize| findings[index].kind == Some(Kind::Scenario.name());
    indices.sort_by_key(|&index| !is_scenario(index));
    let Some(&scenario) = indices.first().filter(|&&index| is_scenario(index)) else {
        let unlinked = Diagnostic::warning("without a scenario, the order's tasks are not checked")
            .help("give the scenario too");
        return indices
            .iter()
            .for_each(|&index| findings[index].diagnostics.push(unlinked.clone()));
    };
    let mut describe = || -> Result<_, Vec<Diagnostic>> {
        let (plan, tables) =
            (Plan::read(&sources)?, read_doctrine(None).map_err(|error| vec![error])?);
        let (lines, warnings) = forces(&plan, &tables).map_err(|error| vec![error])?;
        findings[scenario].details = lines;
        for (task, line) in listing::tasks(&plan, &tables) {
            let owner = indices.iter().find(|&&index| findings[index].file == task.place.file());
            findings[*owner.unwrap_or(&scenario)].details.push(line);
        }
        Ok([plan.diagnostics.clone(), review::tasks(&plan, &tables), warnings].concat())
    };
    let diagnostics = describe().unwrap_or_else(|errors| errors);
    share_out(diagnostics, &indices, findings);
}

/// Gives each diagnostic to the file that it is placed in, or else to the first of `indices`,
/// unless that file has it already.
fn share_out(diagnostics: Vec<Diagnostic>, indices: &[usize], findings: &mut [Finding]) {
    let earlier = indices.iter().flat_map(|&index| &findings[index].diagnostics);
    let mut seen: BTreeSet<_> = earlier.map(Diagnostic::brief).collect();
    for diagnostic in diagnostics.into_iter().filter(|diagnostic| seen.insert(diagnostic.brief())) {
        let file = diagnostic.place.as_ref().map(|place| place.file());
        let owner = indices.iter().find(|&&index| Some(&findings[index].file[..]) == file);
        if let Some(&index) = owner.or(indices.first()) {
            findings[index].diagnostics.push(diagnostic);
        }
    }
}
