//! Says what a layer holds.

use std::cmp::Reverse;

use sandtable_input::Diagnostic;
use sandtable_terrain::{Ground, Layout};

use crate::Layer;
use crate::features::Features;
use crate::layer::Content;
use crate::raster::{Frame, Raster, Span, Window};

/// About how many heights are in memory at once.
const BAND_CELLS: usize = 1 << 24;
/// How many of the ignored tags are named.
const TAGS_LISTED: usize = 8;
const COUNTED: [(&str, Ground); 5] = [
    ("roads", Ground::Road),
    ("waters", Ground::Water),
    ("forests", Ground::Forest),
    ("swamps", Ground::Swamp),
    ("buildings", Ground::Buildings),
];

/// What was understood of a layer, and what was ignored.
#[derive(Debug, Default)]
pub struct Survey {
    /// Its columns, rows and voids, or its features of each kind.
    pub counts: Vec<(&'static str, usize)>,
    /// Its extent and the like, a line each.
    pub details: Vec<String>,
    /// What makes it of less use than it seems.
    pub warnings: Vec<Diagnostic>,
}

impl Layer {
    /// Goes through all of the layer, and so finds damage anywhere in it.
    pub fn survey(&self) -> Result<Survey, Diagnostic> {
        let mut survey = match &self.content {
            Content::Heights(raster) => heights(&self.name, raster)?,
            Content::Features(found) if found.shapes.is_empty() => {
                return Ok(Survey { warnings: vec![self.nothing_understood()], ..features(found) });
            }
            Content::Features(found) => features(found),
            Content::Grid(terrain) => {
                let Layout { columns, rows, cell_m, .. } = *terrain.layout();
                let counts = vec![("columns", columns), ("rows", rows), ("voids", 0)];
                Survey {
                    counts,
                    details: vec![format!("cells of {cell_m} m")],
                    warnings: Vec::new(),
                }
            }
        };
        survey.details.insert(0, self.extent());
        Ok(survey)
    }

    pub(crate) fn nothing_understood(&self) -> Diagnostic {
        Diagnostic::warning(format!(
            "{} has no roads, water, forest, swamp or buildings",
            self.name
        ))
        .help("features need OpenStreetMap tags, such as highway=track or natural=water")
    }
}

fn heights(name: &str, raster: &Raster) -> Result<Survey, Diagnostic> {
    let Frame { columns, rows, crs, .. } = raster.frame;
    let (mut voids, mut lowest, mut highest) = (0, f32::MAX, f32::MIN);
    let band_rows = BAND_CELLS.div_ceil(columns);
    for first in (0..rows).step_by(band_rows) {
        let rows = Span::adjacent(first, band_rows.min(rows - first));
        for &height in raster.read(Window { columns: Span::adjacent(0, columns), rows })?.iter() {
            voids += usize::from(height.is_nan());
            (lowest, highest) = (lowest.min(height), highest.max(height));
        }
    }
    let cell = raster.frame.cell_m();
    let mut survey = Survey {
        counts: vec![("columns", columns), ("rows", rows), ("voids", voids)],
        details: vec![format!("in {crs}, with cells of about {:.0} × {:.0} m", cell.x, cell.y)],
        warnings: Vec::new(),
    };
    if voids == columns * rows {
        let warning = Diagnostic::warning(format!("{name} has only voids"));
        survey.warnings.push(warning.help("see that its heights are in metres"));
    } else {
        survey.details.push(format!("heights from {lowest:.0} to {highest:.0} m"));
    }
    Ok(survey)
}

fn features(features: &Features) -> Survey {
    let mut counts =
        COUNTED.map(|(name, kind)| (name, features.understood[kind as usize])).to_vec();
    counts.push(("ignored_features", features.ignored.values().sum()));
    let mut ignored: Vec<_> = features.ignored.iter().collect();
    ignored.sort_by_key(|(_, count)| Reverse(**count));
    let mut list: Vec<_> = ignored.iter().map(|(tag, count)| format!("{count} {tag}")).collect();
    if list.len() > TAGS_LISTED {
        list.splice(TAGS_LISTED.., ["and others".into()]);
    }
    let details = (!list.is_empty()).then(|| format!("ignored: {}", list.join(", ")));
    Survey { counts, details: details.into_iter().collect(), warnings: Vec::new() }
}
