//! One file's worth of terrain.

use std::path::Path;

use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_terrain::Terrain;

use crate::Bounds;
use crate::bounds::extent_in_words;
use crate::features::Features;
use crate::raster::Raster;

/// The heights, the features or the prepared grid of one file.
#[derive(Debug)]
pub struct Layer {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Heights(Raster),
    Features(Features),
    Grid(Terrain),
}

impl Layer {
    pub(crate) fn new(name: impl Into<String>, content: Content) -> Self {
        Self { name: name.into(), content }
    }

    /// Reads a file of any of the formats, told by its content.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        crate::formats::read(path)
    }

    /// The latitudes and longitudes that it spans, in words.
    pub(crate) fn extent(&self) -> String {
        match &self.content {
            Content::Heights(raster) => extent_in_words(raster.frame.outline()),
            Content::Features(features) => extent_in_words(features.points()),
            Content::Grid(terrain) => extent_in_words(outline(terrain)),
        }
    }
}

fn outline(terrain: &Terrain) -> impl Iterator<Item = LatLon> {
    let (plane, sides) = (terrain.plane(), Bounds::of(terrain.layout()).sides());
    sides.into_iter().flatten().map(move |point| plane.to_lat_lon(point))
}
