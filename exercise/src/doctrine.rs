//! A doctrine file by itself.

use std::path::Path;

use sandtable_input::{Diagnostic, Source, toml_file};
use sandtable_mas::tables::Tables;

use crate::files::InputFile;
use crate::inputs::TABLE_FILES;

/// The top-level keys that tell a doctrine from an exercise file.
const KEYS: [&str; 9] = [
    "never_assault",
    "transitions",
    "movement",
    "caution",
    "planning",
    "combat",
    "delay",
    "force_values",
    "missions",
];

/// Reads and checks a doctrine file, or the built-in one. The other tables are those that lie beside it
/// under their usual names, or else the built-in ones.
pub fn read_doctrine(path: Option<&Path>) -> Result<Tables, Diagnostic> {
    let [equipment, organisation, doctrine] = TABLE_FILES;
    let beside =
        |name| match path.map(|path| path.with_file_name(name)).filter(|path| path.is_file()) {
            Some(path) => InputFile::read(&path),
            None => InputFile::built_in(name),
        };
    let doctrine = path.map_or_else(|| InputFile::built_in(doctrine), InputFile::read)?;
    Tables::parse(&beside(equipment)?.source, &beside(organisation)?.source, &doctrine.source)
}

pub(crate) fn is_doctrine(source: &Source) -> bool {
    let text = Some(source.text()).filter(|text| text.len() <= toml_file::MAX_BYTES);
    let table = text.and_then(|text| text.parse::<toml::Table>().ok()).unwrap_or_default();
    !table.contains_key("documents") && KEYS.iter().any(|&key| table.contains_key(key))
}
