//! Gathers an exercise's files and settings, from its file and from the command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sandtable_analysis::Rulebook;
use sandtable_broker::parse_patience;
use sandtable_c2_gateway::{
    Annex, Dossier, EXERCISE_FILE, EXERCISE_VERSION, FragmentEntry, Settings,
};
use sandtable_fom::SANDTABLE_MODULE;
use sandtable_gis::{Layer, is_terrain};
use sandtable_input::toml_file::{Spanned, error_at};
use sandtable_input::{Diagnostic, Source};
use sandtable_mas::tables::{DOCTRINE_FILE, ORGANISATION_FILE, Tables};

use crate::branch::Past;
use crate::exercise_file::{ExerciseFile, YEAR, period};
use crate::files::{InputFile, Origin};
use crate::hosting::WhenLost;
use crate::success::SuccessEntry;
use crate::terrain::Store;
use crate::{Backend, Overrides, OwnCgf, Setting, setting};

/// The tables, in the order that [`Inputs::tables`] holds them.
pub(crate) const TABLE_FILES: [&str; 3] =
    [sandtable_equipment::FILE, ORGANISATION_FILE, DOCTRINE_FILE];

const DEFAULT_SEED: u64 = 1;
pub(crate) const DEFAULT_SETTINGS: Settings = Settings {
    until: Duration::from_hours(24),
    position_reports: Duration::from_mins(5),
    report_dialect: None,
    is_live: false,
    earliest_end: None,
};
/// Someone is watching a live exercise, and is the one to stop it.
const LIVE_SETTINGS: Settings = Settings {
    until: YEAR,
    position_reports: Duration::from_secs(30),
    is_live: true,
    ..DEFAULT_SETTINGS
};
const DEFAULT_VISIBILITY_M: f64 = 20_000.0;

#[derive(Clone)]
pub(crate) struct Inputs {
    pub name: Option<String>,
    pub seed: u64,
    pub settings: Settings,
    pub documents: Vec<InputFile>,
    /// The exercise file, which is empty if there is none, and the gateway's part of it.
    pub file: Source,
    pub annex: Annex,
    /// The documents that the annex names.
    pub fragments: Vec<InputFile>,
    pub tables: [InputFile; 3],
    pub fom: Vec<InputFile>,
    /// Let go of once the grid has been made of them.
    pub terrain: Arc<[Layer]>,
    pub visibility_m: f64,
    pub backend: Backend,
    pub cgf_per_side: bool,
    pub has_analyst: bool,
    /// The analyst's, besides those that are shipped.
    pub rules: Option<InputFile>,
    /// Across hosts: how long a lost federate is waited for, and what happens then.
    pub rejoin: Option<Duration>,
    pub when_lost: Option<WhenLost>,
    pub success: SuccessEntry,
    /// Other orders for the judged side, by name.
    pub plans: BTreeMap<String, InputFile>,
    pub past: Option<Past>,
}

impl Inputs {
    /// Terrain files among the paths count as those of the overrides do.
    pub fn read(
        paths: &[PathBuf],
        overrides: &Overrides,
        store: &mut Store,
    ) -> Result<Self, Vec<Diagnostic>> {
        Self::read_with(paths, overrides, DEFAULT_SETTINGS, store)
    }

    /// The same for a live exercise. That may begin with no document, and only the overrides limit its time.
    pub fn read_live(paths: &[PathBuf], overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let mut inputs = Self::read_with(paths, overrides, LIVE_SETTINGS, &mut Store::default())?;
        inputs.make_live(overrides.until);
        Ok(inputs)
    }

    /// Adds a fragmentary order, as the exercise file could have.
    pub fn schedule(&mut self, after: Duration, order: InputFile) {
        self.annex.fragmentary_order.push(FragmentEntry::new(after, order.source.name()));
        self.fragments.push(order);
    }

    /// Makes it a branch.
    pub fn set_past(&mut self, past: Past) {
        (self.settings.is_live, self.settings.earliest_end) =
            (past.was_live, Some(past.earliest_end));
        self.past = Some(past);
    }

    /// Has it go on until it is stopped.
    pub fn make_live(&mut self, until: Option<Duration>) {
        (self.settings.is_live, self.settings.earliest_end) = (true, None);
        self.settings.until = until.unwrap_or(LIVE_SETTINGS.until);
    }

    pub fn parse_tables(&self) -> Result<Tables, Diagnostic> {
        let [equipment, organisation, doctrine] = self.tables.each_ref().map(|file| &file.source);
        Tables::parse(equipment, organisation, doctrine)
    }

    pub fn rulebook(&self) -> Result<Rulebook, Diagnostic> {
        self.rules.iter().try_fold(Rulebook::shipped(), |all, file| all.and(&file.source))
    }

    pub fn cgf_command(&self) -> Option<&str> {
        match &self.backend {
            Backend::Own(_) => None,
            Backend::Outside(program) => Some(&program.line),
        }
    }

    /// The built-in exercise, live.
    pub fn read_demo(overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let inputs = Self::read(&[], overrides, &mut Store::default())?;
        Ok(Self { settings: Settings { is_live: true, ..inputs.settings }, ..inputs })
    }

    pub fn dossier(&self) -> Dossier {
        let [documents, scheduled] = [&self.documents, &self.fragments]
            .map(|files| Vec::from_iter(files.iter().map(|file| file.source.clone())));
        let (file, annex) = (self.file.clone(), self.annex.clone());
        Dossier { file, annex, documents, scheduled, live: Vec::new() }
    }

    fn read_with(
        paths: &[PathBuf],
        overrides: &Overrides,
        usual: Settings,
        store: &mut Store,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut terrain, paths): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| is_terrain(path));
        terrain.extend(&overrides.terrain);
        let mut inputs = Self::gather(
            &paths,
            &overrides.settings,
            terrain.is_empty().then_some(&mut *store),
            usual,
        )?;
        if !terrain.is_empty() {
            let read = || terrain.iter().map(|path| Layer::read(path)).collect();
            let paths = terrain.iter().map(|&path| path.clone()).collect();
            inputs.terrain = store.layers(paths, read).map_err(|error| vec![error])?;
        }
        inputs.apply(overrides).map_err(|error| vec![error])?;
        Ok(inputs)
    }

    /// With no store, the exercise's own terrain is not read.
    fn gather(
        paths: &[&PathBuf],
        settings: &[Setting],
        store: Option<&mut Store>,
        usual: Settings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let defaults = Self::defaults(usual).map_err(|error| vec![error])?;
        if paths.is_empty() && !usual.is_live {
            let built_in = InputFile::built_in(EXERCISE_FILE)
                .and_then(|file| defaults.amended_by(&file, &Origin::BuiltIn, settings, store));
            return built_in.map_err(|error| vec![error]);
        }
        let (mut exercises, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for &path in paths {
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
            [] if settings.is_empty() => Ok(defaults),
            [] => {
                let blank = format!("version = {EXERCISE_VERSION}\ndocuments = []\n");
                let file = InputFile::of_text(&Source::new(EXERCISE_FILE, blank));
                defaults.amended_by(&file, &Origin::Beside(EXERCISE_FILE.into()), settings, store)
            }
            [(file, origin)] => defaults.amended_by(file, origin, settings, store),
            [_, (second, _), ..] => {
                Err(Diagnostic::error("this is a second exercise file").at(second.source.place(0)))
            }
        };
        let mut inputs = inputs.map_err(|error| vec![error])?;
        inputs.documents.append(&mut documents);
        Ok(inputs)
    }

    fn defaults(settings: Settings) -> Result<Self, Diagnostic> {
        let [equipment, organisation, doctrine] = TABLE_FILES.map(InputFile::built_in);
        Ok(Self {
            name: None,
            seed: DEFAULT_SEED,
            settings,
            documents: Vec::new(),
            file: Source::new(EXERCISE_FILE, ""),
            annex: Annex::default(),
            fragments: Vec::new(),
            tables: [equipment?, organisation?, doctrine?],
            fom: vec![InputFile::new(Path::new("sandtable-fom.xml"), SANDTABLE_MODULE.into())?],
            terrain: Arc::default(),
            visibility_m: DEFAULT_VISIBILITY_M,
            backend: Backend::Own(OwnCgf::default()),
            cgf_per_side: false,
            has_analyst: true,
            rules: None,
            rejoin: None,
            when_lost: None,
            success: SuccessEntry::default(),
            plans: BTreeMap::new(),
            past: None,
        })
    }

    fn amended_by(
        self,
        file: &InputFile,
        origin: &Origin,
        settings: &[Setting],
        store: Option<&mut Store>,
    ) -> Result<Self, Diagnostic> {
        let source = &setting::edit_exercise(file, settings)?.source;
        let file = ExerciseFile::parse(source)?;
        let read_all = |names: &[_]| {
            names.iter().map(|name| origin.read(source, name)).collect::<Result<Vec<_>, _>>()
        };
        let patience = |text: &Spanned<String>| {
            parse_patience(text.get_ref()).map_err(|cause| error_at(source, text, cause))
        };
        let mut inputs = Self {
            backend: file.backend(source, origin.folder())?.unwrap_or(self.backend),
            cgf_per_side: file.cgf_per_side,
            has_analyst: file.analyst.unwrap_or(true),
            rules: file.rules.as_ref().map(|name| origin.read(source, name)).transpose()?,
            rejoin: file.rejoin.as_ref().map(patience).transpose()?,
            when_lost: file.when_lost,
            name: file.name,
            seed: file.seed.unwrap_or(self.seed),
            documents: read_all(&file.documents)?,
            visibility_m: file.visibility_m.unwrap_or(self.visibility_m),
            file: source.clone(),
            success: file.success,
            annex: Annex {
                known_enemy: file.known_enemy,
                suspected_enemy: file.suspected_enemy,
                fragmentary_order: file.fragmentary_order,
                r#override: file.r#override,
            },
            ..self
        };
        inputs.fragments = read_all(&Vec::from_iter(inputs.annex.order_names().cloned()))?;
        if let Some(store) = store {
            inputs.terrain = origin.terrain(source, &file.terrain, store)?;
        }
        for (name, order) in &file.plans {
            inputs.plans.insert(name.clone(), origin.read(source, order)?);
        }
        if let Some(branch) = &file.branch {
            inputs.set_past(branch.read(source, origin)?);
        }
        let Settings { until, position_reports, report_dialect, .. } = &mut inputs.settings;
        if let Some(text) = &file.report_dialect {
            *report_dialect = Some(
                text.get_ref().parse().map_err(|cause: String| error_at(source, text, cause))?,
            );
        }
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
}

/// What is neither XML nor plainly an exercise file goes to the XML reader, for its error.
fn is_exercise_file(path: &Path, file: &InputFile) -> bool {
    let text = file.source.text().trim_start();
    let named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    !text.starts_with('<')
        && (named_so || text.lines().any(|line| line.trim_start().starts_with("documents")))
}
