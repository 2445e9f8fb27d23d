//! The built-in exercise, and the built-in tables that any exercise falls back on.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use sandtable_c2_gateway::EXERCISE_FILE;
use sandtable_input::Diagnostic;
use sandtable_mas::tables;

const FILES: [(&str, &str); 8] = [
    (EXERCISE_FILE, include_str!("../alta/exercise.toml")),
    ("scenario.xml", include_str!("../alta/scenario.xml")),
    ("blue-order.xml", include_str!("../alta/blue-order.xml")),
    ("blue-order-west.xml", include_str!("../alta/blue-order-west.xml")),
    ("red-order.xml", include_str!("../alta/red-order.xml")),
    (sandtable_equipment::FILE, sandtable_equipment::BUILT_IN),
    (tables::ORGANISATION_FILE, tables::BUILT_IN_ORGANISATION),
    (tables::DOCTRINE_FILE, tables::BUILT_IN_DOCTRINE),
];

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let found = FILES.iter().find(|(name, _)| Path::new(name) == path);
    found
        .map(|(_, text)| text.as_bytes().into())
        .ok_or_else(|| Diagnostic::io("read", path, &"it is not built in"))
}

/// Writes the built-in exercise into a folder, and returns the paths of its files, `exercise.toml`
/// first. If any of them exists, nothing is written.
pub fn write_built_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let texts = FILES.into_iter().map(|(name, text)| (name, text.into()));
    let files: Vec<(_, Vec<u8>)> = texts.chain(sandtable_gis::synthetic::files()).collect();
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        return Err(Diagnostic::error(format!("{} exists already", taken.display()))
            .help("name another folder"));
    }
    fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
    for (path, (_, bytes)) in paths.iter().zip(files) {
        let written = File::create_new(path).and_then(|mut file| file.write_all(&bytes));
        written.map_err(|error| Diagnostic::io("write", path, &error))?;
    }
    Ok(paths)
}
