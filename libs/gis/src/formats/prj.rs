//! The `.prj` file that gives an ESRI grid its coordinate system, as well-known text or `EPSG:n`.

use std::path::Path;

use sandtable_geo::UtmZone;
use sandtable_input::{Diagnostic, Source};

use super::{epsg, unknown_crs};
use crate::crs::Crs;

/// Reads the one beside a grid.
pub(super) fn read_beside(grid: &Path) -> Result<Crs, Diagnostic> {
    let paths = ["prj", "PRJ"].map(|extension| grid.with_extension(extension));
    let Some(path) = paths.iter().find(|path| path.is_file()) else {
        let (grid, prj) = (grid.display(), paths[0].display());
        let message =
            format!("the coordinate system of {grid} is unknown, since there is no {prj}");
        return Err(Diagnostic::error(message).help(
            "put it there; a line such as EPSG:4326 (degrees) or EPSG:32632 (UTM 32N) will do",
        ));
    };
    let source = Source::read(path)?;
    let text = source.text().trim();
    let name = text.split('"').nth(1).or(text.lines().next()).unwrap_or_default();
    parse(text).ok_or_else(|| unknown_crs(grid, &format!("{name:.80?}")))
}

fn parse(text: &str) -> Option<Crs> {
    // Dialects differ in case, and in what they put between the words of a name.
    let text = text.to_uppercase().replace(|c: char| c == '_' || c.is_whitespace(), "");
    if let Some(code) = text.strip_prefix("EPSG:") {
        return epsg::crs(code.parse().ok()?);
    }
    let is_like_wgs_84 = text.contains(",6378137") && text.contains("\"GREENWICH\"");
    if !is_like_wgs_84 || text.contains("FOOT") {
        None
    } else if text.contains("PROJCS[") || text.contains("PROJCRS[") {
        utm_zone(&text).map(Crs::Utm)
    } else {
        Some(Crs::Degrees)
    }
}

fn utm_zone(text: &str) -> Option<UtmZone> {
    let parameter = |names: &[&str]| -> Option<f64> {
        let (_, rest) = names.iter().find_map(|name| text.split_once(&format!("[\"{name}\",")))?;
        rest.split([',', ']']).next()?.parse().ok()
    };
    let zone = (parameter(&["CENTRALMERIDIAN", "LONGITUDEOFNATURALORIGIN"])? + 183.0) / 6.0;
    let false_northing = parameter(&["FALSENORTHING"])?;
    let is_utm = text.contains("[\"TRANSVERSEMERCATOR\"")
        && parameter(&["SCALEFACTOR", "SCALEFACTORATNATURALORIGIN"])? == 0.9996
        && parameter(&["LATITUDEOFORIGIN", "LATITUDEOFNATURALORIGIN"])? == 0.0
        && parameter(&["FALSEEASTING"])? == 500_000.0
        && [0.0, 10_000_000.0].contains(&false_northing)
        && zone.fract() == 0.0;
    UtmZone::new(zone as u8, false_northing == 0.0).filter(|_| is_utm)
}
