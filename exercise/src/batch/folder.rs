//! The folder of a batch, which holds the results of one set of inputs and no other.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sandtable_input::Diagnostic;

use super::Batch;
use super::findings::Findings;
use super::ledger::{LEDGER_FILE, Ledger};
use super::manifest::{MANIFEST_FILE, Manifest};
use super::table::{self, TABLE_FILE};
use crate::run_folder::REPORT_FILE;
use crate::terrain::Store;
use crate::{Exercise, Overrides, report};

const CASES_FOLDER: &str = "cases";
const KEPT_FOLDER: &str = "kept";
/// All that a batch puts in its folder besides the ledger. The manifest is the first to go.
const CONTENTS: [&str; 5] = [MANIFEST_FILE, TABLE_FILE, REPORT_FILE, CASES_FOLDER, KEPT_FOLDER];

/// A batch's folder, which no other process can take while this is held.
pub struct BatchFolder {
    path: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) ledger: Ledger,
}

impl BatchFolder {
    /// Takes a folder that holds no results, or those of the same inputs. With `replace` it may hold any batch,
    /// and that is removed.
    pub fn claim(path: &Path, batch: &Batch, replace: bool) -> Result<Self, Diagnostic> {
        let files = |case: usize| batch.exercises[case].files();
        Self::claim_for(path, &batch.manifest, replace, &files)
    }

    /// Takes the first of `parent/1`, `parent/2` and so on that is of the same inputs, or else a new one.
    pub fn find_in(parent: &Path, batch: &Batch) -> Result<Self, Diagnostic> {
        let wanted = &batch.manifest;
        let is_same = |held: Manifest| {
            held.difference(wanted).is_none()
                && held.shard == wanted.shard
                && held.runs <= wanted.runs
        };
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let numbers =
            Vec::from_iter(entries.filter_map(|it| it.file_name().to_str()?.parse::<u32>().ok()));
        let path = |number: u64| parent.join(number.to_string());
        if let Some(&number) =
            numbers.iter().filter(|&&it| Manifest::read(&path(it.into())).is_ok_and(is_same)).min()
        {
            return Self::claim(&path(number.into()), batch, false);
        }
        Self::claim(&crate::run_folder::make_next(parent)?, batch, false)
    }

    /// `files` gives those of the case with an index.
    pub(super) fn claim_for(
        path: &Path,
        wanted: &Manifest,
        replace: bool,
        files: &dyn Fn(usize) -> Result<BTreeMap<String, bytes::Bytes>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        // The ledger is made first, so without that these names are somebody's own.
        let foreign = CONTENTS.iter().map(|name| path.join(name)).find(|entry| entry.exists());
        let is_ours = [LEDGER_FILE, MANIFEST_FILE].iter().any(|name| path.join(name).exists());
        if let Some(found) = foreign.filter(|_| !is_ours) {
            return Err(Diagnostic::error(format!("{} exists already", found.display()))
                .help("name another folder"));
        }
        fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))?;
        let mut folder =
            Self { path: path.into(), manifest: wanted.clone(), ledger: Ledger::lock(path)? };
        let has_rows = fs::metadata(path.join(LEDGER_FILE)).is_ok_and(|it| it.len() > 0);
        if !replace && (has_rows || path.join(MANIFEST_FILE).exists()) {
            folder.take_up(&Manifest::read(path)?)?;
        } else {
            folder.clear()?;
        }
        folder.write_cases(files)?;
        wanted.write(path)?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `runs.csv` and `report.html` of the runs that it holds, and returns what those say.
    pub fn conclude(&self) -> Result<Findings, Diagnostic> {
        let mut store = Store::default();
        self.write_results(|case| {
            let paths = [case_folder(&self.path, case)];
            Exercise::load_from(&paths, &Overrides::default(), &mut store)
                .map_err(|mut errors| errors.remove(0))
        })
    }

    /// The same, and quicker given the batch that it was claimed for, whose terrain need not be read again.
    pub fn conclude_with(&self, batch: &Batch) -> Result<Findings, Diagnostic> {
        match self.manifest.difference(&batch.manifest) {
            None => self.write_results(|case| Ok(batch.exercises[case - 1].clone())),
            Some(_) => self.conclude(),
        }
    }

    /// `exercise` gives that of the case with a number.
    fn write_results(
        &self,
        mut exercise: impl FnMut(usize) -> Result<Exercise, Diagnostic>,
    ) -> Result<Findings, Diagnostic> {
        let findings = Findings::new(self)?;
        table::write(
            &self.path.join(TABLE_FILE),
            &self.manifest,
            &findings.measures,
            &self.ledger,
        )?;
        let maps = findings.plans.iter().map(|plan| exercise(plan.cases[0]));
        let maps = maps.collect::<Result<Vec<_>, _>>()?;
        let path = self.path.join(REPORT_FILE);
        fs::write(&path, report::of_batch(&findings, &maps))
            .map_err(|it| Diagnostic::io("write", &path, &it))?;
        Ok(findings)
    }

    pub(super) fn kept_folder(&self) -> PathBuf {
        self.path.join(KEPT_FOLDER)
    }

    fn take_up(&mut self, held: &Manifest) -> Result<(), Diagnostic> {
        let refuse = |what: String| {
            Err(Diagnostic::error(format!("{} holds {what}", self.path.display()))
                .help("name another folder, or add --force to replace that batch"))
        };
        if let Some(difference) = held.difference(&self.manifest) {
            return refuse(format!("a batch of other inputs: {difference}"));
        } else if held.shard != self.manifest.shard {
            return refuse(held.shard.map_or("the whole batch".into(), |it| format!("shard {it}")));
        }
        self.ledger.scan(held)?;
        match self.ledger.runs().all(|((_, seed), _)| self.manifest.has_seed(seed)) {
            true => Ok(()),
            false => refuse(format!("a batch of {} runs, some of which would be lost", held.runs)),
        }
    }

    fn clear(&mut self) -> Result<(), Diagnostic> {
        self.ledger.clear()?;
        crate::run_folder::remove_all(&self.path, &CONTENTS)
    }

    /// Each is an exercise that `sandtable run` plays. Cases with the same terrain share its file.
    fn write_cases(
        &self,
        files: &dyn Fn(usize) -> Result<BTreeMap<String, bytes::Bytes>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        crate::run_folder::remove_all(&self.path, &[CASES_FOLDER])?;
        let mut grids = BTreeMap::<_, PathBuf>::new();
        for (index, case) in self.manifest.cases.iter().enumerate() {
            let folder = case_folder(&self.path, index + 1);
            fs::create_dir_all(&folder)
                .map_err(|error| Diagnostic::io("create", &folder, &error))?;
            for (name, bytes) in files(index)? {
                let path = folder.join(&name);
                let first = (name == sandtable_terrain::FILE)
                    .then(|| grids.entry(case.files.get(&name)).or_insert(path.clone()));
                if first.is_none_or(|first| *first == path || fs::hard_link(first, &path).is_err())
                {
                    fs::write(&path, bytes)
                        .map_err(|error| Diagnostic::io("write", &path, &error))?;
                }
            }
        }
        Ok(())
    }
}

/// That of the case with a number.
pub(super) fn case_folder(batch: &Path, case: usize) -> PathBuf {
    batch.join(CASES_FOLDER).join(case.to_string())
}
