//! Who takes part in an exercise's federation, and what each may read and hear.

use std::time::Duration;

use sandtable_battlespace::{Surroundings, audience};
use sandtable_input::Diagnostic;
use sandtable_sdk::{Federation, RosterEntry};

use crate::exercise_file::{EXERCISE_FILE, ExerciseFile, FORMAT_VERSION};
use crate::inputs::TABLE_FILES;
use crate::{Backend, Exercise, terrain};

pub(crate) const GATEWAY: &str = "c2-gateway";
const CGF: &str = "cgf";

impl Exercise {
    /// The name of each side's MAS.
    pub(crate) fn mas_names(&self) -> impl Iterator<Item = String> {
        self.plan.sides.iter().map(|side| format!("mas-{}", side.key))
    }

    /// The name of the one CGF, or of each side's.
    pub(crate) fn cgf_names(&self) -> Vec<String> {
        match self.inputs.cgf_per_side {
            true => self.plan.sides.iter().map(|side| format!("{CGF}-{}", side.key)).collect(),
            false => vec![CGF.into()],
        }
    }

    /// The federation, whose files are a whole exercise with the command line's overrides written in.
    pub(crate) fn federation(&self) -> Result<Federation, Diagnostic> {
        let inputs = &self.inputs;
        let mut names = Vec::new();
        for file in inputs.documents.iter().chain(&inputs.fom) {
            names.push(file.copy_name(&names));
        }
        let (documents, modules) = names.split_at(inputs.documents.len());
        let mut federation = Federation::new()
            .seed(inputs.seed)
            .file(EXERCISE_FILE, self.to_toml(documents, modules)?);
        let names = documents.iter().map(String::as_str).chain(TABLE_FILES);
        for (name, file) in names.zip(inputs.documents.iter().chain(&inputs.tables)) {
            federation = federation.file(name, file.bytes.clone());
        }
        for (name, file) in modules.iter().zip(&inputs.fom) {
            federation = federation.module(name, file.bytes.clone());
        }
        if let Some(grid) = &self.grid {
            federation = federation.file(sandtable_terrain::FILE, grid.clone());
        }
        Ok(self.roster(documents).into_iter().fold(federation, Federation::federate))
    }

    /// Only the gateway gets the documents, and only a CGF gets `audience::TRUTH`.
    fn roster(&self, documents: &[String]) -> Vec<RosterEntry> {
        let with_equipment = |name| RosterEntry::new(name).file(sandtable_equipment::FILE);
        let mut gateway = self
            .inputs
            .settings
            .add_to(documents.iter().fold(with_equipment(GATEWAY), RosterEntry::file));
        let mut roster = Vec::new();
        for (side, name) in self.plan.sides.iter().zip(self.mas_names()) {
            let [c2, bml, units] = [audience::c2, audience::bml, audience::units]
                .map(|label| label(side.scenario.force));
            gateway = gateway.audience(&c2).audience(&units);
            let mas = TABLE_FILES.into_iter().fold(RosterEntry::new(name), RosterEntry::file);
            roster.push(mas.audience(c2).audience(bml).audience(units));
        }
        // The outcome would not be the same without any one of them.
        [gateway].into_iter().chain(self.cgfs()).chain(roster).map(RosterEntry::essential).collect()
    }

    fn cgfs(&self) -> impl Iterator<Item = RosterEntry> {
        let centre = terrain::centre(&self.plan);
        let surroundings = Surroundings { centre, visibility_m: self.inputs.visibility_m };
        self.cgf_names().into_iter().enumerate().map(move |(index, name)| {
            let sides = if self.inputs.cgf_per_side {
                &self.plan.sides[index..=index]
            } else {
                &self.plan.sides
            };
            let nets = sides.iter().map(|side| audience::bml(side.scenario.force));
            let entry =
                nets.fold(RosterEntry::new(name).audience(audience::TRUTH), RosterEntry::audience);
            let terrain = self.grid.as_ref().map(|_| sandtable_terrain::FILE);
            let files = [sandtable_equipment::FILE].into_iter().chain(terrain);
            surroundings.add_to(files.fold(entry, RosterEntry::file))
        })
    }

    fn to_toml(&self, documents: &[String], modules: &[String]) -> Result<String, Diagnostic> {
        let seconds = |period: Duration| Some(format!("{}s", period.as_secs()));
        let [equipment, organisation, doctrine] = TABLE_FILES.map(|name| Some(name.to_owned()));
        let (cgf, cgf_command, cgf_folder) = match &self.inputs.backend {
            Backend::Own(own) => (Some(own.name().into()), None, None),
            Backend::Outside(program) => {
                (None, Some(program.line.clone()), Some(program.folder.display().to_string()))
            }
        };
        let file = ExerciseFile::<String> {
            version: FORMAT_VERSION,
            name: Some(self.name()),
            seed: Some(self.inputs.seed),
            until: seconds(self.inputs.settings.until),
            documents: documents.into(),
            position_reports: seconds(self.inputs.settings.position_reports),
            equipment,
            organisation,
            doctrine,
            fom: modules.into(),
            terrain: self.grid.iter().map(|_| sandtable_terrain::FILE.into()).collect(),
            visibility_m: Some(self.inputs.visibility_m),
            cgf,
            cgf_command,
            cgf_folder,
            cgf_per_side: self.inputs.cgf_per_side,
        };
        toml::to_string(&file)
            .map_err(|error| Diagnostic::error(format!("cannot write the exercise: {error}")))
    }
}
