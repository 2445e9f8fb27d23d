//! Tells the formats apart, and has a reader for each.

mod ascii;
mod backdrop;
mod dted;
mod epsg;
mod geojson;
mod geokeys;
mod geotiff;
mod hgt;
mod prj;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sandtable_input::{Diagnostic, Source};
use sandtable_terrain::{MAGIC, Terrain};

pub use self::backdrop::Backdrop;
use crate::Layer;
use crate::layer::Content;

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 4096;
/// For the formats that are read whole.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// A file so named is terrain even if it is broken, so that its error speaks of terrain.
const EXTENSIONS: [&str; 9] = ["tif", "tiff", "hgt", "dt0", "dt1", "dt2", "asc", "geojson", "grid"];

#[derive(Clone, Copy)]
enum Format {
    GeoTiff,
    Hgt,
    Dted,
    Ascii,
    GeoJson,
    Grid,
}

/// Whether a file is meant as terrain, going by its first bytes and its name.
pub fn is_terrain(path: &Path) -> bool {
    // Looking into a pipe would use up the start of a document.
    path.is_file()
        && (EXTENSIONS.iter().any(|extension| has_extension(path, extension))
            || sniff(path).is_ok_and(|format| format.is_some()))
}

pub(crate) fn read(path: &Path) -> Result<Layer, Diagnostic> {
    let name = path.display().to_string();
    let format = sniff(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let format = format.ok_or_else(|| {
        Diagnostic::error(format!("{name} is not in a terrain format that is known"))
            .help("give GeoTIFF, SRTM .hgt, DTED, ESRI ASCII or GeoJSON, and unpack archives first")
    })?;
    let (dialect, content) = match format {
        Format::GeoTiff => ("GeoTIFF", Content::Heights(geotiff::open(path)?)),
        Format::Hgt => ("SRTM", Content::Heights(hgt::open(path)?)),
        Format::Dted => ("DTED", Content::Heights(dted::parse(path, &read_whole(path)?)?)),
        Format::Ascii => ("ESRI ASCII", Content::Heights(ascii::parse(path, &read_text(path)?)?)),
        Format::GeoJson => ("GeoJSON", Content::Features(geojson::parse(&read_text(path)?)?)),
        Format::Grid => {
            let terrain = Terrain::from_bytes(&read_whole(path)?);
            let refuse =
                |cause| Diagnostic::io("read", path, &cause).help("copy it again from its run");
            ("Sandtable grid", Content::Grid(terrain.map_err(refuse)?))
        }
    };
    if matches!(&content, Content::Heights(raster) if !raster.frame.is_possible()) {
        return Err(misplaced(path));
    }
    Ok(Layer { name, dialect, content })
}

fn sniff(path: &Path) -> io::Result<Option<Format>> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    let starts = |starts: &[&[u8]]| starts.iter().any(|start| head.starts_with(start));
    // Dropping all but printable ASCII sees through byte order marks and UTF-16.
    let is_plain = |byte: &&u8| byte.is_ascii_graphic();
    let text: String = head.iter().filter(is_plain).map(|&byte| char::from(byte)).collect();
    let text = text.to_ascii_lowercase();
    let is_geojson = || ["\"feature", "\"coordinates\""].iter().any(|word| text.contains(word));
    Ok(if starts(&[b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"]) {
        Some(Format::GeoTiff)
    } else if starts(&[MAGIC]) {
        Some(Format::Grid)
    } else if dted::start(&head).is_some() {
        Some(Format::Dted)
    } else if has_extension(path, "hgt") && !starts(&[b"PK\x03\x04", b"\x1f\x8b\x08"]) {
        Some(Format::Hgt)
    } else if text.contains("ncols") && ascii::KEYS.iter().any(|key| text.starts_with(key)) {
        Some(Format::Ascii)
    } else if text.starts_with('{') && is_geojson() || has_extension(path, "geojson") {
        Some(Format::GeoJson)
    } else {
        has_extension(path, "asc").then_some(Format::Ascii)
    })
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        let message = format!("{} is larger than {} GiB", path.display(), MAX_FILE_BYTES >> 30);
        return Err(Diagnostic::error(message).help("cut it down with gdal_translate or ogr2ogr"));
    }
    fs::read(path).map_err(|error| Diagnostic::io("read", path, &error))
}

fn read_text(path: &Path) -> Result<Source, Diagnostic> {
    Source::decode(path.display().to_string(), &read_whole(path)?)
}

/// The offset of a part of a source's text.
fn offset_in(source: &Source, part: &str) -> usize {
    part.as_ptr().addr() - source.text().as_ptr().addr()
}

fn corrupt(path: &Path, cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("{} is cut or corrupt: {cause}", path.display()))
        .help("download or export it again")
}

fn misplaced(path: &Path) -> Diagnostic {
    let cause = "does not describe at least 2 × 2 cells on the Earth, in its coordinate system";
    Diagnostic::error(format!("{} {cause}", path.display()))
        .help("see with gdalinfo that its size, corner, cell size and coordinate system agree")
}

fn unknown_crs(path: &Path, name: &str) -> Diagnostic {
    let file = path.display();
    let message = format!("{file} is in an unknown coordinate system, {name}");
    Diagnostic::error(message + "; only degrees and UTM on WGS 84 are known")
        .help(format!("convert it: gdalwarp -t_srs EPSG:4326 -r bilinear \"{file}\" converted.tif"))
}
