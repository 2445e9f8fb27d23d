//! Small files, and short ways to ask about them.

use std::fs;
use std::path::{Path, PathBuf};

use sandtable_geo::LatLon;
use sandtable_gis::{Layer, Place, Prepared};
use sandtable_terrain::Ground;
use tempfile::TempDir;

/// From the warning that every terrain without water features gets.
pub const NO_WATER: &str = "no water features, so lakes and rivers are open ground";

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

pub fn at(lat: f64, lon: f64) -> LatLon {
    LatLon { lat, lon }
}

pub fn place(what: &str, lat: f64, lon: f64) -> Place {
    Place { what: what.into(), at: at(lat, lon) }
}

pub fn ground(prepared: &Prepared, lat: f64, lon: f64) -> Option<Ground> {
    prepared.terrain.ground_at(prepared.terrain.plane().project(at(lat, lon)))
}

pub fn height(prepared: &Prepared, lat: f64, lon: f64) -> f64 {
    prepared.terrain.height_at(prepared.terrain.plane().project(at(lat, lon)))
}

#[track_caller]
pub fn assert_warnings(prepared: &Prepared, parts: &[&str]) {
    let warnings = &prepared.warnings;
    let are_so = warnings.iter().zip(parts).all(|(warning, part)| warning.message.contains(part));
    assert!(are_so && warnings.len() == parts.len(), "{warnings:#?}");
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn layer(&self, name: &str, bytes: impl AsRef<[u8]>) -> Layer {
        Layer::read(&self.write(name, bytes)).unwrap()
    }

    pub fn error(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        Layer::read(&self.write(name, bytes)).unwrap_err().to_string()
    }

    /// An ESRI grid of a tenth of a degree each way, with heights by latitude and longitude.
    pub fn tile(&self, corner: LatLon, side: u32, height: impl Fn(f64, f64) -> f64) -> Layer {
        let (LatLon { lat, lon }, size) = (corner, 0.1 / f64::from(side));
        let mut text =
            format!("ncols {side} nrows {side} xllcorner {lon} yllcorner {lat} cellsize {size}");
        let middle = |edge: f64, index: u32| edge + (f64::from(index) + 0.5) * size;
        for row in (0..side).rev() {
            text.extend(
                (0..side).map(|n| format!(" {}", height(middle(lat, row), middle(lon, n)))),
            );
        }
        self.write("tile.prj", "EPSG:4326");
        self.layer("tile.asc", text)
    }
}

/// A DTED cell at 34° S, 71° W: two columns 0.25° apart, of three posts 0.125° apart.
pub fn dted(columns: [[u16; 3]; 2]) -> Vec<u8> {
    let label = "UHL10710000W0340000S90004500NA  U              000200030";
    let mut file = format!("{label:<3428}").into_bytes();
    for (posts, column) in columns.iter().zip(0..) {
        let mut record = vec![0xaa, 0, 0, column, 0, column, 0, 0];
        record.extend(posts.iter().flat_map(|post| post.to_be_bytes()));
        let sum: u32 = record.iter().copied().map(u32::from).sum();
        file.extend(record.into_iter().chain(sum.to_be_bytes()));
    }
    file
}
