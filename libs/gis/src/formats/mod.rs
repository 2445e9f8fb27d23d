//! Tells the formats apart.

use std::fs;
use std::path::Path;

use sandtable_input::Diagnostic;
use sandtable_terrain::{MAGIC, Terrain};

use crate::Layer;
use crate::layer::Content;

/// Whether a file is terrain.
pub fn is_terrain(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes.starts_with(MAGIC))
}

pub(crate) fn read(path: &Path) -> Result<Layer, Diagnostic> {
    let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let terrain =
        Terrain::from_bytes(&bytes).map_err(|cause| Diagnostic::io("read", path, &cause))?;
    Ok(Layer::new(path.display().to_string(), Content::Grid(terrain)))
}
