//! The grid file: a [`Terrain`] as it is handed to CGFs and kept with a run.
//!
//! Numbers are little-endian. The file is `SANDGRID`, the version as a `u32`, and one zlib stream,
//! whose checksum so covers all the rest:
//!
//! - the columns and the rows, as `u32`;
//! - the origin's latitude and longitude, the side of a cell, the lowest height and the step
//!   between levels, as `f64`;
//! - for each row from the south, three runs of a byte for each column: the low bytes of the
//!   residuals, their high bytes, and the numbers of the kinds of [`Ground`].
//!
//! A cell's level is `west + south - south_west + residual - 128` modulo 65,536, where the levels
//! off the grid are zero.

mod huffman;
mod zlib;

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;
use sandtable_geo::LatLon;
use sandtable_processor::vectorised;
use xxhash_rust::xxh3::Xxh3;

use self::zlib::{Census, Encoder};
use crate::survey::Survey;
use crate::{Ground, Layout, MAX_CELLS, Terrain};

/// What the grid file is called among a run's inputs.
pub const FILE: &str = "terrain.grid";
/// What a grid file starts with.
pub const MAGIC: &[u8] = b"SANDGRID";

const VERSION: u32 = 1;
/// Keeps the high byte of a small residual zero, whatever its sign.
const BIAS: u16 = 128;
/// The stream's code is fitted to about so many rows.
const SAMPLE_ROWS: usize = 64;

impl Terrain {
    /// The contents of a grid file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Layout { columns, rows, .. } = self.layout;
        let (mut census, mut runs) = (Census::new(), vec![0; 3 * columns]);
        for row in (1..rows).step_by(rows.div_ceil(SAMPLE_ROWS)) {
            census.count(self.runs_of(row, &mut runs));
        }
        let mut stream = Encoder::new([MAGIC, &VERSION.to_le_bytes()].concat(), &census);
        self.write(|bytes| stream.write(bytes));
        stream.finish()
    }

    /// The XXH3 hash of what the stream of its grid file holds, and so the same however that is packed.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        self.write(|bytes| hasher.update(bytes));
        hasher.digest128()
    }

    /// Reads the contents of a grid file. The error is a cause, without the file's name.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (version, stream) = (bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
            .ok_or("it is not a terrain grid")?;
        match u32::from_le_bytes(*version) {
            VERSION => Self::read(&mut ZlibDecoder::new(stream))
                .map_err(|error| format!("the terrain grid is cut or corrupt ({error})")),
            other => Err(format!("the terrain grid has version {other}; only {VERSION} is known")),
        }
    }

    fn write(&self, mut take: impl FnMut(&[u8])) {
        let Layout { origin, cell_m, columns, rows } = self.layout;
        take([columns as u32, rows as u32].map(u32::to_le_bytes).as_flattened());
        let reals = [origin.lat, origin.lon, cell_m, self.lowest_m, self.step_m];
        take(reals.map(f64::to_le_bytes).as_flattened());
        let mut runs = vec![0; 3 * columns];
        (0..rows).for_each(|row| take(self.runs_of(row, &mut runs)));
    }

    /// Fills `runs` with the three of a row.
    fn runs_of<'a>(&self, row: usize, runs: &'a mut [u8]) -> &'a [u8] {
        let columns = self.layout.columns;
        let cells = |row: usize| row * columns..(row + 1) * columns;
        let zeros = vec![0; if row == 0 { columns } else { 0 }];
        let south = row.checked_sub(1).map_or(&zeros[..], |row| &self.levels[cells(row)]);
        let (low, rest) = runs.split_at_mut(columns);
        let (high, kinds) = rest.split_at_mut(columns);
        let (levels, ground) = (&self.levels[cells(row)], &self.ground[cells(row)]);
        let rise = |(level, south): (&u16, &u16)| level.wrapping_sub(*south);
        [low[0], high[0]] = levels[0].wrapping_sub(south[0]).wrapping_add(BIAS).to_le_bytes();
        vectorised(
            #[inline(always)]
            || {
                let rises = |from| levels[from..].iter().zip(&south[from..]).map(rise);
                let bytes = low[1..].iter_mut().zip(&mut high[1..]);
                for ((low, high), (rise, west)) in bytes.zip(rises(1).zip(rises(0))) {
                    [*low, *high] = rise.wrapping_sub(west).wrapping_add(BIAS).to_le_bytes();
                }
                kinds.iter_mut().zip(ground).for_each(|(kind, &it)| *kind = it as u8);
            },
        );
        runs
    }

    /// Memory is touched only for what the stream really holds, so a false header cannot take much.
    fn read(stream: &mut impl Read) -> io::Result<Self> {
        let (layout, lowest_m, step_m) = read_header(stream)?;
        let (mut levels, mut ground) =
            (Vec::with_capacity(layout.cells()), Vec::with_capacity(layout.cells()));
        let (mut row, mut runs) = (vec![0_u16; layout.columns], vec![0; 3 * layout.columns]);
        for _ in 0..layout.rows {
            stream.read_exact(&mut runs)?;
            let (low, rest) = runs.split_at(layout.columns);
            let (high, kinds) = rest.split_at(layout.columns);
            let mut rise = 0_u16;
            for (level, (&low, &high)) in row.iter_mut().zip(low.iter().zip(high)) {
                rise = rise.wrapping_add(u16::from_le_bytes([low, high])).wrapping_sub(BIAS);
                *level = level.wrapping_add(rise);
            }
            levels.extend_from_slice(&row);
            if usize::from(kinds.iter().copied().fold(0, u8::max)) >= Ground::ALL.len() {
                return Err(io::Error::other("an unknown kind of ground"));
            }
            ground.extend(kinds.iter().map(|&kind| ground_of(kind)));
        }
        // Reading on to the end is what tests the checksum.
        if stream.read(&mut [0])? != 0 {
            return Err(io::Error::other("more cells than its header says"));
        }
        let (skyline, survey) = (Default::default(), Survey::new(&layout));
        Ok(Self { layout, levels, lowest_m, step_m, ground, skyline, survey })
    }
}

/// Unlike a look into [`Ground::ALL`], it vectorises.
fn ground_of(number: u8) -> Ground {
    match number {
        0 => Ground::Open,
        1 => Ground::Road,
        2 => Ground::Forest,
        3 => Ground::Swamp,
        4 => Ground::Buildings,
        _ => Ground::Water,
    }
}

/// The layout, the lowest height and the step between levels.
fn read_header(stream: &mut impl Read) -> io::Result<(Layout, f64, f64)> {
    let (mut counts, mut reals) = ([[0; 4]; 2], [[0; 8]; 5]);
    stream.read_exact(counts.as_flattened_mut())?;
    stream.read_exact(reals.as_flattened_mut())?;
    let [columns, rows] = counts.map(|bytes| u32::from_le_bytes(bytes) as usize);
    let reals = reals.map(f64::from_le_bytes);
    let [lat, lon, cell_m, lowest_m, step_m] = reals;
    let is_possible = columns.min(rows) >= 2
        && columns.saturating_mul(rows) <= MAX_CELLS
        && reals.iter().all(|real| real.is_finite())
        && lat.abs() <= 90.0
        && cell_m > 0.0
        && step_m > 0.0;
    let layout = Layout { origin: LatLon { lat, lon }, cell_m, columns, rows };
    is_possible
        .then_some((layout, lowest_m, step_m))
        .ok_or(io::Error::other("an impossible header"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Terrain {
        let origin = LatLon { lat: 60.5, lon: -7.25 };
        let layout = Layout { origin, cell_m: 10.0, columns: 3, rows: 2 };
        Terrain::new(layout, &[-5.0, 0.0, 3000.0, 12.5, 11.0, -4.0], Ground::ALL.into())
    }

    #[test]
    fn a_terrain_comes_back_as_it_was() {
        assert_eq!(Terrain::from_bytes(&sample().to_bytes()), Ok(sample()));
    }

    #[test]
    fn a_file_of_version_1_is_still_read() {
        assert_eq!(
            Terrain::from_bytes(include_bytes!("../../samples/version-1.grid")),
            Ok(sample())
        );
    }

    #[test]
    fn the_fingerprint_is_of_what_the_stream_holds() {
        let (file, mut held) = (include_bytes!("../../samples/version-1.grid"), Vec::new());
        ZlibDecoder::new(&file[MAGIC.len() + 4..]).read_to_end(&mut held).unwrap();
        assert_eq!(sample().fingerprint(), xxhash_rust::xxh3::xxh3_128(&held));
    }

    /// A broker knows its inputs by their bytes, and would refuse to take up an exercise that another build began.
    #[test]
    fn a_terrain_is_written_alike_by_every_build() {
        let layout = Layout { columns: 300, rows: 70, ..sample().layout };
        let heights = Vec::from_iter((0..layout.cells()).map(|it| (it * it % 89) as f32 / 9.0));
        let ground = (0..layout.cells()).map(|cell| Ground::ALL[cell / 47 % 6]).collect();
        let mut checksum = flate2::Crc::new();
        checksum.update(&Terrain::new(layout, &heights, ground).to_bytes());
        assert_eq!((checksum.amount(), checksum.sum()), (17_548, 1_261_167_882));
    }

    #[test]
    fn a_cut_file_is_refused() {
        let bytes = sample().to_bytes();
        for length in 0..bytes.len() {
            assert!(Terrain::from_bytes(&bytes[..length]).is_err(), "{length} bytes");
        }
    }

    #[test]
    fn a_changed_byte_never_gives_another_terrain() {
        for index in 0..sample().to_bytes().len() {
            let mut bytes = sample().to_bytes();
            bytes[index] ^= 0x11;
            assert!(!Terrain::from_bytes(&bytes).is_ok_and(|read| read != sample()), "{index}");
        }
    }

    #[test]
    fn a_later_version_is_named() {
        assert!(Terrain::from_bytes(b"SANDGRID\x02\0\0\0").unwrap_err().contains("version 2"));
    }
}
