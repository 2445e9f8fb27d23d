//! SRTM tiles: a square degree of big-endian heights, placed by nothing but the file's name.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use sandtable_geo::Vec2;
use sandtable_input::Diagnostic;

use super::corrupt;
use crate::crs::Crs;
use crate::raster::{Frame, Raster, Samples, Window, height_or_void};

/// Posts along a side, at three arc seconds and at one.
const SIDES: [usize; 2] = [1201, 3601];
const POST_BYTES: usize = 2;

pub(super) fn open(path: &Path) -> Result<Raster, Diagnostic> {
    let south_west = corner(&path.file_name().unwrap_or_default().to_string_lossy());
    let south_west = south_west.ok_or_else(|| {
        Diagnostic::error(format!("the name of {} does not say where the tile is", path.display()))
            .help("name it for its south-west corner, as in N42E001.hgt")
    })?;
    let length = fs::metadata(path).map_err(|error| Diagnostic::io("read", path, &error))?.len();
    let side = SIDES.into_iter().find(|side| (side * side * POST_BYTES) as u64 == length);
    let side = side.ok_or_else(|| {
        corrupt(path, format!("{length} bytes are neither 1201 × 1201 heights nor 3601 × 3601"))
    })?;
    let step = Vec2::new(1.0, -1.0) * ((side - 1) as f64).recip();
    let corner = south_west + Vec2::NORTH - step * 0.5;
    let frame = Frame { crs: Crs::Degrees, corner, step, columns: side, rows: side };
    Ok(Raster { frame, samples: Box::new(Tile(path.into())) })
}

/// Finds the likes of `N42E001` in a name, as longitude and latitude.
fn corner(name: &str) -> Option<Vec2> {
    let signed = |text: &[u8], letters: &[u8; 2]| {
        let sign = [1.0, -1.0][letters.iter().position(|letter| *letter == text[0])?];
        Some(sign * f64::from(str::from_utf8(&text[1..]).ok()?.parse::<u8>().ok()?))
    };
    let mut parts = name.as_bytes().windows("N42E001".len()).map(<[u8]>::to_ascii_uppercase);
    parts.find_map(|part| Some(Vec2::new(signed(&part[3..], b"EW")?, signed(&part[..3], b"NS")?)))
}

#[derive(Debug)]
struct Tile(PathBuf);

impl Samples for Tile {
    fn read(&self, frame: &Frame, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic> {
        let read = || -> io::Result<_> {
            let mut file = File::open(&self.0)?;
            let (mut posts, mut heights) = (vec![[0; POST_BYTES]; frame.columns], Vec::new());
            for row in window.rows.indices() {
                file.seek(SeekFrom::Start((row * frame.columns * POST_BYTES) as u64))?;
                file.read_exact(posts.as_flattened_mut())?;
                let height =
                    |column: usize| height_or_void(i16::from_be_bytes(posts[column]).into());
                heights.extend(window.columns.indices().map(height));
            }
            Ok(Cow::Owned(heights))
        };
        read().map_err(|error| Diagnostic::io("read", &self.0, &error))
    }
}
