//! DTED (MIL-PRF-89020): three headers, then a record for each column of posts, from the south.

use std::ops::Range;
use std::path::Path;

use sandtable_geo::Vec2;
use sandtable_input::Diagnostic;

use super::corrupt;
use crate::crs::Crs;
use crate::raster::{Frame, Raster, height_or_void};

const LABEL_BYTES: usize = 80;
/// The user header label, the data set identification and the accuracy description.
const HEADER_BYTES: usize = LABEL_BYTES + 648 + 2700;
const SENTINEL: u8 = 0xaa;
/// The sentinel, and the numbers of the block, the column and the first row.
const RECORD_HEAD_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 4;
const TENTHS_OF_SECONDS_PER_DEGREE: f64 = 36_000.0;

/// Where the user header label is. Files copied from tape have other labels before it.
pub(super) fn start(bytes: &[u8]) -> Option<usize> {
    let is_of_tape = |label: &&[u8]| label.starts_with(b"VOL") || label.starts_with(b"HDR");
    let start = bytes.chunks_exact(LABEL_BYTES).take_while(is_of_tape).count() * LABEL_BYTES;
    bytes[start..].starts_with(b"UHL").then_some(start)
}

pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Raster, Diagnostic> {
    let parts = start(bytes).and_then(|start| bytes[start..].split_at_checked(HEADER_BYTES));
    let (header, records) = parts.ok_or_else(|| corrupt(path, "it ends within its headers"))?;
    let frame = frame(header).ok_or_else(|| corrupt(path, "its user header label is garbled"))?;
    let Frame { columns, rows, .. } = frame;
    let record_bytes = RECORD_HEAD_BYTES + 2 * rows + CHECKSUM_BYTES;
    if records.len() < columns * record_bytes {
        let whole = records.len() / record_bytes;
        return Err(corrupt(path, format!("it has {whole} of its {columns} columns")));
    }
    let mut heights = vec![f32::NAN; columns * rows];
    for (column, record) in records.chunks_exact(record_bytes).take(columns).enumerate() {
        let (summed, checksum) = record.split_at(record_bytes - CHECKSUM_BYTES);
        let sum: u32 = summed.iter().copied().map(u32::from).sum();
        if summed[0] != SENTINEL || sum.to_be_bytes() != checksum {
            return Err(corrupt(path, format!("the checksum of column {column} is wrong")));
        }
        for (row, &post) in summed[RECORD_HEAD_BYTES..].as_chunks().0.iter().enumerate() {
            heights[row * columns + column] = height(post);
        }
    }
    Ok(Raster { frame, samples: Box::new(heights) })
}

/// The top bit is the sign, and the rest the magnitude.
fn height(post: [u8; 2]) -> f32 {
    let bits = i16::from_be_bytes(post);
    height_or_void(if bits < 0 { -(bits & i16::MAX) } else { bits }.into())
}

fn frame(label: &[u8]) -> Option<Frame> {
    let number = |at: Range<usize>| str::from_utf8(&label[at]).ok()?.trim().parse::<u16>().ok();
    // As DDDMMSSH.
    let angle = |at: usize, hemispheres: &[u8; 2]| {
        let sign = [1.0, -1.0][hemispheres.iter().position(|letter| *letter == label[at + 7])?];
        let part = |from, to| number(at + from..at + to).map(f64::from);
        Some(sign * (part(0, 3)? + part(3, 5)? / 60.0 + part(5, 7)? / 3600.0))
    };
    let first_post = Vec2::new(angle(4, b"EW")?, angle(12, b"NS")?);
    let step = Vec2::new(number(20..24)?.into(), number(24..28)?.into())
        * TENTHS_OF_SECONDS_PER_DEGREE.recip();
    let (columns, rows) = (number(47..51)?.into(), number(51..55)?.into());
    Some(Frame { crs: Crs::Degrees, corner: first_post - step * 0.5, step, columns, rows })
}
