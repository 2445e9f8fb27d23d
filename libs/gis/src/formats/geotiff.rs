//! GeoTIFF, decoded a strip or a tile at a time, and only where it is wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use sandtable_input::Diagnostic;
use tiff::decoder::{ChunkType, Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

use super::corrupt;
use super::geokeys::{GeoTags, Units};
use crate::raster::{Frame, Raster, Samples, Span, Window};

/// The most cells in a strip or a tile, each of which is decoded whole.
const MAX_CHUNK_CELLS: u64 = 1 << 26;

type FileDecoder = Decoder<BufReader<File>>;

#[derive(Debug)]
struct GeoTiff {
    path: PathBuf,
    units: Units,
    /// For each chunk, whether the file leaves it out, as it may one of nothing but voids.
    is_absent: Vec<bool>,
}

pub(super) fn open(path: &Path) -> Result<Raster, Diagnostic> {
    let explain = |error| explain(path, error);
    let mut decoder = decoder(path).map_err(explain)?;
    if !matches!(decoder.colortype(), Ok(ColorType::Gray(8 | 16 | 32 | 64))) {
        return Err(Diagnostic::error(format!(
            "{} is not a single band of heights",
            path.display()
        ))
        .help("give an elevation model, not a picture; gdal_translate -b 1 takes out a band"));
    }
    let (columns, rows) = decoder.dimensions().map_err(explain)?;
    let (chunk_columns, chunk_rows) = decoder.chunk_dimensions();
    if u64::from(chunk_columns) * u64::from(chunk_rows.min(rows)) > MAX_CHUNK_CELLS {
        return Err(explain(TiffError::LimitsExceeded));
    }
    let chunks = chunks(&mut decoder).map_err(explain)?;
    let length = decoder.inner().get_ref().metadata().map_err(|e| explain(e.into()))?.len();
    if chunks.iter().any(|&(offset, bytes)| offset.saturating_add(bytes) > length) {
        return Err(corrupt(path, format!("its heights go on past its end, at {length} bytes")));
    }
    let tags = GeoTags::read(&mut decoder).map_err(explain)?;
    let frame = tags.frame(path, columns as usize, rows as usize)?;
    let is_absent = chunks.iter().map(|&chunk| chunk == (0, 0)).collect();
    let samples = Box::new(GeoTiff { path: path.into(), units: tags.units(), is_absent });
    let raster = Raster { frame, samples };
    // A size or an encoding that is false shows in the first chunk, before it is relied on.
    raster.read(Window::cell(0, 0))?;
    Ok(raster)
}

fn decoder(path: &Path) -> TiffResult<FileDecoder> {
    Decoder::new(BufReader::new(File::open(path)?))
}

/// The offset and the length of each strip or tile.
fn chunks(decoder: &mut FileDecoder) -> TiffResult<Vec<(u64, u64)>> {
    let (offsets, lengths) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    Ok(decoder
        .get_tag_u64_vec(offsets)?
        .into_iter()
        .zip(decoder.get_tag_u64_vec(lengths)?)
        .collect())
}

fn explain(path: &Path, error: TiffError) -> Diagnostic {
    match error {
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => {
            Diagnostic::io("read", path, &error)
                .help("rewrite it: gdal_translate -co TILED=YES -co COMPRESS=DEFLATE IN OUT")
        }
        _ => corrupt(path, error),
    }
}

impl Samples for GeoTiff {
    fn read(&self, frame: &Frame, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic> {
        self.decode(frame, window).map(Cow::Owned).map_err(|error| explain(&self.path, error))
    }
}

impl GeoTiff {
    fn decode(&self, frame: &Frame, window: Window) -> TiffResult<Vec<f32>> {
        let mut decoder = decoder(&self.path)?;
        let (width, height) = decoder.chunk_dimensions();
        let (width, height) = (width as usize, height as usize);
        let columns_by_chunk = by_chunk(window.columns, width);
        let mut heights = Vec::new();
        for (chunk_row, rows) in by_chunk(window.rows, height) {
            heights.resize(heights.len() + rows.len() * window.columns.count, f32::NAN);
            for (chunk_column, columns) in &columns_by_chunk {
                let index = chunk_row * frame.columns.div_ceil(width) + chunk_column;
                if self.is_absent.get(index) == Some(&true) {
                    continue;
                }
                let chunk = decoder.read_chunk(index as u32)?;
                let decoded_width = decoder.chunk_data_dimensions(index as u32).0 as usize;
                for (window_row, row) in &rows {
                    for (window_column, column) in columns {
                        heights[window_row * window.columns.count + window_column] =
                            self.units.height(sample(&chunk, row * decoded_width + column));
                    }
                }
            }
        }
        Ok(heights)
    }
}

/// The chunks that a span meets, each with where its part is in the span and in the chunk.
fn by_chunk(span: Span, size: usize) -> Vec<(usize, Vec<(usize, usize)>)> {
    let places: Vec<_> = span.indices().enumerate().collect();
    let parts = places.chunk_by(|a, b| a.1 / size == b.1 / size);
    parts
        .map(|part| (part[0].1 / size, part.iter().map(|&(n, at)| (n, at % size)).collect()))
        .collect()
}

fn sample(chunk: &DecodingResult, index: usize) -> f64 {
    match chunk {
        DecodingResult::U8(samples) => samples[index].into(),
        DecodingResult::U16(samples) => samples[index].into(),
        DecodingResult::U32(samples) => samples[index].into(),
        DecodingResult::U64(samples) => samples[index] as f64,
        DecodingResult::I8(samples) => samples[index].into(),
        DecodingResult::I16(samples) => samples[index].into(),
        DecodingResult::I32(samples) => samples[index].into(),
        DecodingResult::I64(samples) => samples[index] as f64,
        DecodingResult::F16(samples) => samples[index].into(),
        DecodingResult::F32(samples) => samples[index].into(),
        DecodingResult::F64(samples) => samples[index],
    }
}
