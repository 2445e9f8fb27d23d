//! `batch.json`: what a batch's results are results of.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use sandtable_c2_gateway::EXERCISE_FILE;
use sandtable_input::Diagnostic;
use sandtable_terrain::{FILE as GRID_FILE, Terrain};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::folder::case_folder;
use crate::{Exercise, Setting};

pub(super) const MANIFEST_FILE: &str = "batch.json";
const FORMAT_VERSION: u32 = 1;
/// The starts of the built-in exercise's digests with each CGF. They tell builds of one release apart whose models
/// differ, and a test keeps them true. The last number is raised for a change of results that those do not show.
const MODELS: &str = "843049d9-773cfeeb-1";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    /// Of Sandtable. Another may play the same files otherwise.
    release: String,
    #[serde(default)]
    models: String,
    pub name: String,
    pub first_seed: u64,
    pub runs: u64,
    pub shard: Option<Shard>,
    /// When its runs leave a recorded one, if they do.
    pub branched_s: Option<u64>,
    pub cases: Vec<CaseEntry>,
}

/// One plan with one value of each swept setting.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CaseEntry {
    pub plan: String,
    /// Each key, and its value.
    pub settings: Vec<(String, String)>,
    /// The side that is judged, and what success is in words.
    pub side: String,
    pub goal: String,
    /// Whether no objective is required, so that each plan is judged by its own tasks.
    pub by_tasks: bool,
    pub objectives: Vec<String>,
    /// The hash of the value of each key of its exercise file.
    keys: BTreeMap<String, String>,
    /// The hash of each of its exercise's files.
    pub files: BTreeMap<String, String>,
    /// The fingerprint of its terrain, which another build may pack into another file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    terrain: Option<String>,
}

/// One of several parts of a batch, which share its seeds out between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From one.
    pub(super) number: u64,
    pub(super) of: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        match numbers {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("give I/N with I from 1 to N, as in 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl CaseEntry {
    pub fn new(plan: &str, swept: &[Setting], exercise: &Exercise) -> Result<Self, Diagnostic> {
        let (files, hash) = (exercise.files()?, |bytes: &[u8]| in_hex(xxh3_128(bytes)));
        let table =
            files.get(EXERCISE_FILE).and_then(|it| toml::from_slice::<toml::Table>(it).ok());
        let keys = table.into_iter().flatten();
        Ok(Self {
            plan: plan.into(),
            settings: swept.iter().map(|it| (it.key.clone(), it.value.clone())).collect(),
            side: exercise.plan.sides[exercise.criteria.side].name.clone(),
            goal: exercise.goal(),
            objectives: exercise.criteria.objectives.iter().map(|it| it.name.clone()).collect(),
            by_tasks: exercise.criteria.required().next().is_none(),
            keys: keys.map(|(key, value)| (key, hash(value.to_string().as_bytes()))).collect(),
            files: files.into_iter().map(|(name, bytes)| (name, hash(&bytes))).collect(),
            terrain: exercise.grid.as_ref().map(|grid| in_hex(grid.fingerprint())),
        })
    }

    /// Such as `visibility_m=500, cgf=entity`.
    pub fn setting(&self) -> String {
        Vec::from_iter(self.settings.iter().map(|(key, value)| format!("{key}={value}"))).join(", ")
    }

    /// The first file in which another differs, or the key if that is the exercise file.
    fn difference(&self, other: &Self) -> Option<String> {
        let is_on_the_same_terrain = self.terrain.is_some() && self.terrain == other.terrain;
        let first = |own: &BTreeMap<String, String>, theirs: &BTreeMap<String, String>| {
            let changed = (own.keys().chain(theirs.keys()))
                .filter(|&it| own.get(it) != theirs.get(it))
                .filter(|&it| !(it == GRID_FILE && is_on_the_same_terrain));
            // The exercise file names the others, so it is the one to blame only if none of those differs.
            changed.min_by_key(|name| *name == EXERCISE_FILE).cloned()
        };
        let file = first(&self.files, &other.files)?;
        let key = first(&self.keys, &other.keys).filter(|_| file == EXERCISE_FILE);
        let what = key.map(|key| format!("`{key}` of ")).unwrap_or_default();
        Some(format!("{what}{file} differs in the case {:?}", self.label()))
    }

    pub fn label(&self) -> String {
        if self.settings.is_empty() {
            self.plan.clone()
        } else {
            format!("{}, {}", self.plan, self.setting())
        }
    }
}

impl Manifest {
    pub fn new(
        first: &Exercise,
        runs: u64,
        shard: Option<Shard>,
        cases: Vec<CaseEntry>,
    ) -> Result<Self, Diagnostic> {
        let (release, first_seed) = (env!("CARGO_PKG_VERSION").into(), first.inputs.seed);
        if first_seed.checked_add(runs).is_none() {
            return Err(Diagnostic::error(format!(
                "there are not {runs} seeds from {first_seed} on"
            )));
        }
        Ok(Self {
            version: FORMAT_VERSION,
            release,
            models: MODELS.into(),
            name: first.name(),
            first_seed,
            runs,
            shard,
            branched_s: first.branched_at().map(|at| at.as_secs()),
            cases,
        })
    }

    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = folder.join(MANIFEST_FILE);
        let read = || -> Result<Self, Box<dyn std::error::Error>> {
            let bytes = fs::read(&path)?;
            let manifest: Self = match serde_json::from_slice::<Versioned>(&bytes)?.version {
                1..=FORMAT_VERSION => serde_json::from_slice(&bytes)?,
                other => Err(format!("its format, version {other}, is unknown"))?,
            };
            manifest
                .is_sound()
                .then_some(manifest)
                .ok_or("its cases, seeds or shard make no sense".into())
        };
        let mut manifest = read().map_err(|error| Diagnostic::io("read", &path, &error))?;
        manifest.add_fingerprints(folder);
        Ok(manifest)
    }

    /// Those that the file lacks are taken from the cases' grids, as far as those can be read.
    fn add_fingerprints(&mut self, folder: &Path) {
        let mut known = BTreeMap::new();
        for (case, number) in self.cases.iter_mut().zip(1..).filter(|it| it.0.terrain.is_none()) {
            let Some(hash) = case.files.get(GRID_FILE) else { continue };
            let read = || {
                let file = fs::read(case_folder(folder, number).join(GRID_FILE)).ok();
                let file = file.filter(|file| in_hex(xxh3_128(file)) == *hash)?;
                Some(in_hex(Terrain::from_bytes(&file).ok()?.fingerprint()))
            };
            case.terrain = known.entry(hash.clone()).or_insert_with(read).clone();
        }
    }

    fn is_sound(&self) -> bool {
        let keys = self.cases.first().map(|case| case.settings.len());
        keys.is_some_and(|keys| self.cases.iter().all(|case| case.settings.len() == keys))
            && self.runs > 0
            && self.first_seed.checked_add(self.runs).is_some()
            && self.shard.is_none_or(|Shard { number, of }| (1..=of).contains(&number))
    }

    /// A kill leaves the old file or the new, and never half of one.
    pub fn write(&self, folder: &Path) -> Result<(), Diagnostic> {
        let (path, draft) =
            (folder.join(MANIFEST_FILE), folder.join(MANIFEST_FILE).with_extension("draft"));
        let write = || {
            fs::write(&draft, serde_json::to_string_pretty(self)? + "\n")?;
            fs::rename(&draft, &path)
        };
        write().map_err(|error| Diagnostic::io("write", &path, &error))
    }

    /// Those of its shard.
    pub fn seeds(&self) -> impl Iterator<Item = u64> + Clone + use<> {
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        (self.first_seed..self.first_seed + self.runs)
            .skip(number as usize - 1)
            .step_by(of as usize)
    }

    pub fn has_seed(&self, seed: u64) -> bool {
        let is_own = |index: u64| self.shard.is_none_or(|it| index % it.of == it.number - 1);
        seed.checked_sub(self.first_seed).is_some_and(|index| index < self.runs && is_own(index))
    }

    /// The first thing in which another's inputs differ, whatever its shard and its number of runs.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let labels = |it: &Self| Vec::from_iter(it.cases.iter().map(CaseEntry::label));
        if self.release != other.release {
            Some(format!("it was played by release {}, and not {}", self.release, other.release))
        } else if self.models != other.models {
            Some("it was played by a build of Sandtable with other models".into())
        } else if self.first_seed != other.first_seed {
            Some(format!("its seeds begin at {}, and not at {}", self.first_seed, other.first_seed))
        } else if labels(self) != labels(other) {
            let [own, theirs] = [self, other].map(|it| sandtable_input::list_briefly(&labels(it)));
            Some(format!("its cases are {own}, and not {theirs}"))
        } else {
            self.cases.iter().zip(&other.cases).find_map(|(own, theirs)| own.difference(theirs))
        }
    }
}

fn in_hex(hash: u128) -> String {
    format!("{hash:032x}")
}
