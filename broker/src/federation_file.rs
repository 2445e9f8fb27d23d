//! `federation.toml`: a [`Federation`] as a file, with its other files beside it.

use std::fs;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::Duration;

use sandtable_input::toml_file::{Spanned, error_at, parse_duration};
use sandtable_input::{Diagnostic, Source, read_bytes, toml_file};
use serde::{Deserialize, Serialize};

use crate::federation::DEFAULT_NAME;
use crate::{Federation, RosterEntry};

/// The name that [`Federation::save`] gives the file.
pub const FEDERATION_FILE: &str = "federation.toml";

const FORMAT_VERSION: u32 = 1;

const FOR_EVER: &str = "forever";

/// Reads how long to wait, such as `5m` or `forever`.
pub fn parse_patience(text: &str) -> Result<Duration, String> {
    match text {
        FOR_EVER => Ok(Duration::MAX),
        _ => parse_duration(text).map_err(|cause| format!("{cause}; or give {FOR_EVER:?}")),
    }
}

/// What [`parse_patience`] reads.
pub fn patience_text(patience: Duration) -> String {
    match patience {
        Duration::MAX => FOR_EVER.into(),
        _ => format!("{}s", patience.as_secs_f64()),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FederationFile {
    version: u32,
    name: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    open: bool,
    queue_bytes: Option<NonZeroU64>,
    rejoin: Option<Spanned<String>>,
    #[serde(default)]
    seed: u64,
    fom: Vec<String>,
    /// Inputs to record besides those that the FOM and the roster name.
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    federate: Vec<RosterEntry>,
}

#[doc(hidden)]
impl Federation {
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(path)?;
        let file: FederationFile = toml_file::parse(&source, FORMAT_VERSION)?;
        let patience = |text: Spanned<String>| {
            parse_patience(text.get_ref()).map_err(|cause| error_at(&source, &text, cause))
        };
        let mut federation = Self {
            name: file.name.unwrap_or_else(|| DEFAULT_NAME.into()),
            seed: file.seed,
            open: file.open,
            queue_bytes: file.queue_bytes.map_or(0, NonZeroU64::get),
            rejoin: file.rejoin.map(patience).transpose()?,
            ..Self::new()
        };
        let of_federates = file.federate.iter().flat_map(|entry| &entry.files);
        for name in file.fom.iter().chain(&file.files).chain(of_federates) {
            if !federation.files.contains_key(name) {
                federation = federation.file(name, read_bytes(&path.with_file_name(name))?);
            }
        }
        Ok(Self { modules: file.fom, roster: file.federate, ..federation })
    }

    /// Writes `federation.toml` and every file into a folder.
    pub fn save(&self, folder: &Path) -> Result<(), Diagnostic> {
        let is_named = |name: &String| {
            self.modules.contains(name)
                || self.roster.iter().any(|entry| entry.files.contains(name))
        };
        let file = FederationFile {
            version: FORMAT_VERSION,
            name: Some(self.name.clone()),
            open: self.open,
            queue_bytes: NonZeroU64::new(self.queue_bytes),
            rejoin: self.rejoin.map(|within| Spanned::new(0..0, patience_text(within))),
            seed: self.seed,
            fom: self.modules.clone(),
            files: self.files.keys().filter(|name| !is_named(name)).cloned().collect(),
            federate: self.roster.clone(),
        };
        let text =
            toml::to_string(&file).map_err(|error| Diagnostic::io("write", folder, &error))?;
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
        self.inputs().chain([(FEDERATION_FILE, text.as_bytes())]).try_for_each(
            |(name, contents)| {
                let path = folder.join(name);
                fs::write(&path, contents).map_err(|error| Diagnostic::io("write", &path, &error))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_federation_loads_as_it_was() {
        let entry = RosterEntry::new("a").audience("x").file("data").setting("k", "v");
        let saved = Federation::new().seed(u64::MAX).module("fom", "1").file("data", "2");
        let saved = saved.file("note", "3").federate(entry.optional().essential());
        let saved = saved.name("chess").open().queue_bytes(9).rejoin(Duration::MAX);
        let folder = tempfile::tempdir().unwrap();
        saved.save(folder.path()).unwrap();
        let loaded = Federation::load(&folder.path().join(FEDERATION_FILE)).unwrap();
        assert_eq!(loaded, saved);
    }
}
