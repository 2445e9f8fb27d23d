use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sandtable_broker::FEDERATION_FILE;
use sandtable_broker::program::ADDRESS_FILE;
use sandtable_c2_gateway::live;
use sandtable_input::Diagnostic;
use sandtable_recording::{JOURNAL_FILE, RECORDING_FILE};

const SUMMARY_FILE: &str = "summary.json";
pub(crate) const REPORT_FILE: &str = "report.html";
const REPORTS_FOLDER: &str = "reports";
pub(crate) const INPUTS_FOLDER: &str = "inputs";
/// Everything that a run puts in its folder.
const CONTENTS: [&str; 8] = [
    ADDRESS_FILE,
    live::ADDRESS_FILE,
    SUMMARY_FILE,
    REPORT_FILE,
    RECORDING_FILE,
    JOURNAL_FILE,
    REPORTS_FOLDER,
    INPUTS_FOLDER,
];

/// The folder that one run writes to, and that no other run can then take.
#[derive(Clone)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// Takes a folder that holds no results or, if `replace` is set, removes those of an earlier run.
    pub fn claim(path: &Path, replace: bool) -> Result<Self, Diagnostic> {
        let folder = Self(path.into());
        if let Some(found) =
            CONTENTS.iter().map(|name| path.join(name)).find(|entry| entry.exists())
        {
            let error = Diagnostic::error(format!("{} exists already", found.display()));
            // Without the mark of a run, a folder named `reports` or `inputs` is somebody's own.
            match (folder.federation_file().exists() || folder.journal().exists(), replace) {
                (true, true) => remove_all(path, &CONTENTS)?,
                (true, false) => {
                    return Err(
                        error.help("name another folder, or add --force to replace that run")
                    );
                }
                (false, _) => return Err(error.help("name another folder")),
            }
        }
        fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))?;
        fs::create_dir(folder.inputs())
            .map_err(|error| Diagnostic::io("create", &folder.inputs(), &error))?;
        Ok(folder)
    }

    /// Takes a folder for a run that may have begun there already. `save` puts the inputs in a folder, which
    /// then is the run's whole or not at all.
    pub(crate) fn claim_or_resume(
        path: &Path,
        save: impl FnOnce(&Path) -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let folder = Self(path.into());
        if !folder.federation_file().exists() {
            let (inputs, draft) = (folder.inputs(), folder.inputs().with_extension("unfinished"));
            let _ = fs::remove_dir(&inputs);
            Self::claim(path, false).and_then(|_| save(&draft))?;
            fs::rename(draft, &inputs)
                .map_err(|error| Diagnostic::io("create", &inputs, &error))?;
        }
        Ok(folder)
    }

    /// Takes the first of `parent/1`, `parent/2` and so on that does not exist.
    pub fn next_in(parent: &Path) -> Result<Self, Diagnostic> {
        Self::claim(&make_next(parent)?, false)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn inputs(&self) -> PathBuf {
        self.0.join(INPUTS_FOLDER)
    }

    pub(crate) fn federation_file(&self) -> PathBuf {
        self.inputs().join(FEDERATION_FILE)
    }

    pub(crate) fn reports(&self) -> PathBuf {
        self.0.join(REPORTS_FOLDER)
    }

    pub(crate) fn recording(&self) -> PathBuf {
        self.0.join(RECORDING_FILE)
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.0.join(JOURNAL_FILE)
    }

    /// Removes what was made for a run that never began, as far as nothing has been put in it.
    pub(crate) fn release(&self) {
        let _ = fs::remove_dir(self.inputs()).and_then(|()| fs::remove_dir(&self.0));
    }

    pub(crate) fn summary(&self) -> PathBuf {
        self.0.join(SUMMARY_FILE)
    }

    pub(crate) fn report(&self) -> PathBuf {
        self.0.join(REPORT_FILE)
    }
}

/// Makes the first of `parent/1`, `parent/2` and so on that does not exist.
pub(crate) fn make_next(parent: &Path) -> Result<PathBuf, Diagnostic> {
    fs::create_dir_all(parent).map_err(|error| Diagnostic::io("create", parent, &error))?;
    let mut number = 1_u64;
    loop {
        let path = parent.join(number.to_string());
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Diagnostic::io("create", &path, &error)),
        }
    }
}

/// Removes those of some files and folders that a folder has.
pub(crate) fn remove_all(folder: &Path, names: &[&str]) -> Result<(), Diagnostic> {
    for path in names.iter().map(|name| folder.join(name)).filter(|path| path.exists()) {
        let removed =
            if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removed.map_err(|error| Diagnostic::io("remove", &path, &error))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_force_leaves_a_folder_that_no_run_made() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("reports")).unwrap();
        assert!(RunFolder::claim(folder.path(), true).is_err());
        assert!(folder.path().join("reports").exists());
    }

    #[test]
    fn each_run_gets_the_next_number() {
        let parent = tempfile::tempdir().unwrap();
        let paths = [(); 2].map(|()| RunFolder::next_in(parent.path()).unwrap().0);
        assert_eq!(paths, ["1", "2"].map(|number| parent.path().join(number)));
    }
}
