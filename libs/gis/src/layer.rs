//! One file's worth of terrain.

use std::path::Path;

use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_terrain::Terrain;

use crate::bounds::extent_in_words;
use crate::features::Features;
use crate::prepare::cell_at;
use crate::raster::{Raster, Window};
use crate::{Bounds, formats};

/// The heights, the features or the prepared grid of one file.
#[derive(Debug)]
pub struct Layer {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) dialect: &'static str,
    pub(crate) content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Heights(Raster),
    Features(Features),
    Grid(Terrain),
}

impl Layer {
    /// Opens a file of any of the formats, told by its content. The heights of GeoTIFF and SRTM
    /// files are decoded as they are needed, so those must stay where they are.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        formats::read(path)
    }

    /// The name of its format.
    pub fn dialect(&self) -> &'static str {
        self.dialect
    }

    /// The height in metres of the layer's own cell at a point, or nothing in a void.
    pub fn probe(&self, point: LatLon) -> Result<Option<f32>, Diagnostic> {
        let (name, LatLon { lat, lon }) = (&self.name, point);
        let outside = || {
            Diagnostic::error(format!(
                "{lat}, {lon} is outside {name}, which covers {}",
                self.extent()
            ))
            .help("give the latitude first, with south and west negative")
        };
        match &self.content {
            Content::Heights(raster) if raster.frame.covers(point) => {
                let (frame, place) = (raster.frame, raster.frame.to_cells(point));
                let column = (place.x as usize).min(frame.columns - 1);
                let row = (place.y as usize).min(frame.rows - 1);
                Ok(Some(raster.read(Window::cell(column, row))?[0]).filter(|h| !h.is_nan()))
            }
            Content::Heights(_) => Err(outside()),
            Content::Grid(terrain) => {
                let cell = cell_at(terrain.layout(), point).ok_or_else(outside)?;
                Ok(Some(terrain.height_of(cell) as f32))
            }
            Content::Features(_) => {
                Err(Diagnostic::error(format!("{name} has features, not heights"))
                    .help("give a GeoTIFF, SRTM, DTED or ESRI ASCII file"))
            }
        }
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
