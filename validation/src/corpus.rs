//! Real terrain from the test corpus.

use std::path::PathBuf;

use sandtable_gis::{Layer, Place, prepare};
use sandtable_terrain::Terrain;

use crate::section::Outcome;

/// Where a file of the corpus's `terrain` folder is.
pub fn path(name: &str) -> Outcome<PathBuf> {
    let root = std::env::var_os("SANDTABLE_CORPUS")
        .ok_or("the test corpus is missing: set SANDTABLE_CORPUS to its folder")?;
    let path = PathBuf::from(root).join("terrain").join(name);
    if !path.is_file() {
        return Err(format!("the corpus in SANDTABLE_CORPUS lacks {}", path.display()).into());
    }
    Ok(path)
}

/// The terrain that an exercise with these files and places would get.
pub fn terrain(names: &[&str], places: &[Place]) -> Outcome<Terrain> {
    let read = |name: &&str| Ok(Layer::read(&path(name)?)?);
    let layers = names.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    Ok(prepare(&layers, places)?.terrain)
}
