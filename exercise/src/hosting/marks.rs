//! What a member's own copy of an exercise is compared with the host's by.

use sandtable_broker::{Marks, mark_of};
use sandtable_c2_gateway::EXERCISE_FILE;
use sandtable_input::Diagnostic;

use crate::Exercise;

/// The keys of an exercise file that are the host's to choose.
const CHOICES: [&str; 11] = [
    "analyst",
    "seed",
    "until",
    "position_reports",
    "report_dialect",
    "cgf",
    "cgf_command",
    "cgf_folder",
    "cgf_per_side",
    "rejoin",
    "when_lost",
];
/// A longer value is not shown in a refusal.
const MAX_SHOWN: usize = 120;

/// Another release may compute otherwise, so every member has this mark.
pub(super) fn release() -> Marks {
    [("the release".into(), env!("CARGO_PKG_VERSION").into())].into()
}

impl Exercise {
    pub(super) fn marks(&self) -> Result<Marks, Diagnostic> {
        let (mut files, mut marks) = (self.files()?, release());
        let table =
            toml::from_slice::<toml::Table>(&files.remove(EXERCISE_FILE).unwrap_or_default());
        let table = table.map_err(|error| Diagnostic::error(error.to_string()))?;
        for (key, value) in table.into_iter().filter(|(key, _)| !CHOICES.contains(&key.as_str())) {
            let value = value.to_string();
            let mark = if value.len() > MAX_SHOWN { mark_of(value.as_bytes()) } else { value };
            marks.insert(format!("`{key}` in {EXERCISE_FILE}"), mark);
        }
        marks.extend(files.into_iter().map(|(name, contents)| (name, mark_of(&contents))));
        Ok(marks)
    }
}
