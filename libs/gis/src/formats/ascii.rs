//! ESRI ASCII grids: keys with values, then the heights from the north-west.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::Path;
use std::str::SplitWhitespace;

use sandtable_geo::Vec2;
use sandtable_input::{Diagnostic, Source};

use super::{offset_in, prj};
use crate::crs::Crs;
use crate::raster::{Frame, Raster, height_or_void};

pub(super) const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(super) fn parse(path: &Path, source: &Source) -> Result<Raster, Diagnostic> {
    // DOS programs end a file with control-Z.
    let mut words = source.text().trim_end_matches('\x1a').split_whitespace().peekable();
    let header = Header::parse(source, &mut words)?;
    let (columns, rows) = (header.count("ncols")?, header.count("nrows")?);
    let void = header.values.get("nodata_value").map(|&void| void as f32);
    let mut heights = Vec::new();
    for word in words {
        let value = number(source, word)?;
        heights.push(if Some(value as f32) == void { f32::NAN } else { height_or_void(value) });
    }
    if Some(heights.len()) != columns.checked_mul(rows) {
        let cause = format!("it has {} heights for {columns} × {rows} cells", heights.len());
        return Err(super::corrupt(path, cause));
    }
    let frame = header.frame(prj::read_beside(path)?, columns, rows)?;
    Ok(Raster { frame, samples: Box::new(heights) })
}

/// Programs write a decimal comma where that is the custom.
fn number(source: &Source, word: &str) -> Result<f64, Diagnostic> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).map_err(|_| {
        Diagnostic::error(format!(
            "{:?} is not a number",
            word.chars().take(40).collect::<String>()
        ))
        .at(source.place(offset_in(source, word)))
        .help("an ESRI ASCII grid has only its header and numbers, with spaces between them")
    })
}

struct Header<'a> {
    source: &'a Source,
    values: BTreeMap<&'static str, f64>,
}

impl<'a> Header<'a> {
    fn parse(
        source: &'a Source,
        words: &mut Peekable<SplitWhitespace>,
    ) -> Result<Self, Diagnostic> {
        let is_key =
            |word: &&str| word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_err();
        let mut values = BTreeMap::new();
        while let Some(word) = words.next_if(is_key) {
            let refuse = |cause: &str| {
                Diagnostic::error(format!("{word:?} {cause} the header of an ESRI ASCII grid"))
                    .at(source.place(offset_in(source, word)))
                    .help(format!("give each of the keys at most once: {}", KEYS.join(", ")))
            };
            let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word));
            let key = key.ok_or_else(|| refuse("has no place in"))?;
            let value = number(source, words.next().ok_or_else(|| refuse("has no value in"))?)?;
            if values.insert(key, value).is_some() {
                return Err(refuse("is repeated in"));
            }
        }
        Ok(Self { source, values })
    }

    fn frame(&self, crs: Crs, columns: usize, rows: usize) -> Result<Frame, Diagnostic> {
        let (width, height) =
            (self.positive(&["cellsize", "dx"])?, self.positive(&["cellsize", "dy"])?);
        let edge = |corner: &str, centre: &str, size: f64| {
            let from_centre = || self.values.get(centre).map(|centre| centre - size / 2.0);
            self.values.get(corner).copied().or_else(from_centre).ok_or_else(|| self.lacks(corner))
        };
        let west = edge("xllcorner", "xllcenter", width)?;
        let north = edge("yllcorner", "yllcenter", height)? + rows as f64 * height;
        Ok(Frame {
            crs,
            corner: Vec2::new(west, north),
            step: Vec2::new(width, -height),
            columns,
            rows,
        })
    }

    fn count(&self, key: &str) -> Result<usize, Diagnostic> {
        let value = self.positive(&[key])?;
        if value.fract() == 0.0 { Ok(value as usize) } else { Err(self.lacks(key)) }
    }

    fn positive(&self, keys: &[&str]) -> Result<f64, Diagnostic> {
        let value = keys.iter().find_map(|&key| self.values.get(key).copied());
        value.filter(|&value| value > 0.0).ok_or_else(|| self.lacks(keys[0]))
    }

    fn lacks(&self, key: &str) -> Diagnostic {
        Diagnostic::error(format!("the grid's header has no usable {key}"))
            .at(self.source.place(0))
            .help("an ESRI ASCII grid starts with ncols, nrows, xllcorner, yllcorner and cellsize")
    }
}
