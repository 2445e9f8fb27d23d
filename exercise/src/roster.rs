//! Who takes part in an exercise's federation, and what each may read and hear.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use sandtable_analysis::RULES_FILE;
use sandtable_battlespace::{Surroundings, audience};
use sandtable_broker::patience_text;
use sandtable_c2_gateway::{Annex, EXERCISE_FILE, EXERCISE_VERSION};
use sandtable_input::Diagnostic;
use sandtable_proto::rti;
use sandtable_recording::journal;
use sandtable_sdk::{Federation, RosterEntry};

use crate::branch::{PAST_FILE, Past};
use crate::exercise_file::ExerciseFile;
use crate::inputs::TABLE_FILES;
use crate::{Backend, Exercise, terrain};

pub(crate) const GATEWAY: &str = "c2-gateway";
/// What the name of each MAS begins with.
pub(crate) const MAS: &str = "mas-";
pub(crate) const ANALYST: &str = "analyst";
pub(crate) const PLANNER: &str = "planner";
const CGF: &str = "cgf";

impl Exercise {
    /// The name of each side's MAS.
    pub(crate) fn mas_names(&self) -> impl Iterator<Item = String> {
        self.plan.sides.iter().map(|side| format!("{MAS}{}", side.key))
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
        let all_documents = || inputs.documents.iter().chain(&inputs.fragments);
        for file in all_documents().chain(&inputs.fom) {
            names.push(file.copy_name(&names));
        }
        let (documents, modules) = names.split_at(all_documents().count());
        let mut federation = Federation::new()
            .seed(self.first_seed())
            .file(EXERCISE_FILE, self.to_toml(documents, modules)?);
        let names = documents.iter().map(String::as_str).chain(TABLE_FILES);
        for (name, file) in names.zip(all_documents().chain(&inputs.tables)) {
            federation = federation.file(name, file.bytes.clone());
        }
        for (name, file) in modules.iter().zip(&inputs.fom) {
            federation = federation.module(name, file.bytes.clone());
        }
        if let Some(past) = &inputs.past {
            federation =
                federation.file(PAST_FILE, journal::to_bytes(self.first_seed(), &past.entries));
        }
        if let Some(rules) = &inputs.rules {
            federation = federation.file(RULES_FILE, rules.bytes.clone());
        }
        if let Some(grid) = &self.grid {
            federation = federation.file(sandtable_terrain::FILE, grid.bytes.clone());
        }
        Ok(self.roster(documents).into_iter().fold(federation, Federation::federate))
    }

    /// Those of its federation, by name.
    pub(crate) fn files(&self) -> Result<BTreeMap<String, Bytes>, Diagnostic> {
        Ok(rti::Federation::from(self.federation()?).files)
    }

    /// The one that the federates are told. A branch may go on with another.
    pub(crate) fn first_seed(&self) -> u64 {
        self.inputs.past.as_ref().and_then(|past| past.seed).unwrap_or(self.inputs.seed)
    }

    /// Only the gateway gets the documents, and only a CGF and the analyst get `audience::TRUTH`.
    fn roster(&self, documents: &[String]) -> Vec<RosterEntry> {
        let gateway = RosterEntry::new(GATEWAY).file(sandtable_equipment::FILE).file(EXERCISE_FILE);
        let gateway = gateway.audience(audience::DOCUMENTS);
        let mut gateway =
            self.inputs.settings.add_to(documents.iter().fold(gateway, RosterEntry::file));
        let mut roster = Vec::new();
        for (side, name) in self.plan.sides.iter().zip(self.mas_names()) {
            let [c2, bml, units] = [audience::c2, audience::bml, audience::units]
                .map(|label| label(side.scenario.force));
            gateway = gateway.audience(&c2).audience(&units);
            let files = TABLE_FILES.into_iter().chain(self.terrain_file());
            // The middle of all the units would tell of the enemy.
            let centre = side
                .scenario
                .units
                .iter()
                .find_map(|unit| unit.location)
                .unwrap_or_default()
                .into();
            let surroundings = Surroundings { centre, visibility_m: self.inputs.visibility_m };
            let mas = surroundings.add_to(files.fold(RosterEntry::new(name), RosterEntry::file));
            roster.push(mas.audience(c2).audience(bml).audience(units));
        }
        // The outcome would not be the same without any one of them.
        let all = [gateway].into_iter().chain(self.cgfs()).chain(roster).chain(self.analyst());
        all.map(RosterEntry::essential).chain(self.planners_entry()).collect()
    }

    /// It hears what the judged side's MAS does, and no more.
    fn planners_entry(&self) -> Option<RosterEntry> {
        let force =
            self.planner.as_ref().map(|_| self.plan.sides[self.criteria.side].scenario.force)?;
        let labels = [audience::c2, audience::bml, audience::units].map(|label| label(force));
        Some(labels.into_iter().fold(RosterEntry::new(PLANNER).optional(), RosterEntry::audience))
    }

    /// It is optional for those who start the parts by hand. A launcher has time wait for it.
    fn analyst(&self) -> Option<RosterEntry> {
        let labels = [audience::c2, audience::bml, audience::units, audience::decisions];
        let of_sides =
            self.plan.sides.iter().flat_map(|side| labels.map(|label| label(side.scenario.force)));
        let entry = of_sides.fold(
            RosterEntry::new(ANALYST).optional().audience(audience::TRUTH),
            RosterEntry::audience,
        );
        let files = self.inputs.rules.iter().map(|_| RULES_FILE);
        self.inputs.has_analyst.then(|| files.fold(entry, RosterEntry::file))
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
            let files = [sandtable_equipment::FILE].into_iter().chain(self.terrain_file());
            surroundings.add_to(files.fold(entry, RosterEntry::file))
        })
    }

    fn terrain_file(&self) -> Option<&'static str> {
        self.grid.as_ref().map(|_| sandtable_terrain::FILE)
    }

    /// The last of the documents are those of the fragmentary orders.
    fn to_toml(&self, documents: &[String], modules: &[String]) -> Result<String, Diagnostic> {
        let (documents, fragments) = documents.split_at(self.inputs.documents.len());
        let Annex { known_enemy, suspected_enemy, mut fragmentary_order, r#override } =
            self.inputs.annex.clone();
        let names = fragmentary_order.iter_mut().filter_map(|entry| entry.order.as_mut());
        names.zip(fragments).for_each(|(name, copy)| name.get_mut().clone_from(copy));
        let seconds = |period: Duration| Some(format!("{}s", period.as_secs()));
        let [equipment, organisation, doctrine] = TABLE_FILES.map(|name| Some(name.to_owned()));
        let (cgf, cgf_command, cgf_folder) = match &self.inputs.backend {
            Backend::Own(own) => (Some(own.name().into()), None, None),
            Backend::Outside(program) => {
                (None, Some(program.line.clone()), Some(program.folder.display().to_string()))
            }
        };
        let file = ExerciseFile::<String> {
            version: EXERCISE_VERSION,
            name: Some(self.name()),
            seed: Some(self.inputs.seed),
            until: seconds(self.inputs.settings.until),
            documents: documents.into(),
            position_reports: seconds(self.inputs.settings.position_reports),
            report_dialect: self.inputs.settings.report_dialect.map(|dialect| dialect.key().into()),
            equipment,
            organisation,
            doctrine,
            fom: modules.into(),
            terrain: self.terrain_file().into_iter().map(String::from).collect(),
            visibility_m: Some(self.inputs.visibility_m),
            cgf,
            cgf_command,
            cgf_folder,
            cgf_per_side: self.inputs.cgf_per_side,
            analyst: (!self.inputs.has_analyst).then_some(false),
            rules: self.inputs.rules.as_ref().map(|_| RULES_FILE.into()),
            rejoin: self.inputs.rejoin.map(patience_text),
            when_lost: self.inputs.when_lost,
            known_enemy,
            suspected_enemy,
            fragmentary_order,
            r#override,
            plans: Default::default(),
            success: self.criteria.to_entry(&self.plan),
            branch: self.inputs.past.as_ref().map(Past::to_entry),
        };
        toml::to_string(&file)
            .map_err(|error| Diagnostic::error(format!("cannot write the exercise: {error}")))
    }
}
