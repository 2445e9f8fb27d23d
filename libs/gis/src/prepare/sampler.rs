//! Interpolates between the samples of a file, along rows of the terrain's cells.

use sandtable_geo::Vec2;
use sandtable_processor::vectorised;
use sandtable_terrain::Ground;

use super::cells::Cells;
use super::voids;
use crate::Bounds;
use crate::raster::{Frame, Window};

/// Coordinates are converted exactly for every so many cells, and are as good as linear between.
pub(super) const LATTICE_CELLS: usize = 32;
/// The cells that one vector instruction takes.
const LANES: usize = 8;

/// The samples of a window, from one of its rows on.
pub(super) struct Sampler<'a> {
    samples: &'a [f32],
    first_row: usize,
    columns: usize,
    /// The place of the last sample.
    last: Vec2,
    /// The frame, which reaches half a cell past its outer samples.
    covered: Bounds,
}

impl<'a> Sampler<'a> {
    pub fn new(frame: &Frame, window: Window, first_row: usize, samples: &'a [f32]) -> Self {
        let Bounds { low, high } = frame.bounds();
        Self {
            samples,
            first_row,
            columns: window.columns.count,
            last: Vec2::new(window.columns.count as f64 - 1.0, window.rows.count as f64 - 1.0),
            covered: Bounds { low: window.locate(low), high: window.locate(high) },
        }
    }

    /// Overwrites all of `cells` with one of the rows between two rows of the lattice. Returns whether that has voids.
    pub fn sample_row(&self, [south, north]: [&[Vec2]; 2], row: usize, cells: &mut Cells) -> bool {
        let (share, Cells { heights, ground, .. }) = ((LATTICE_CELLS as f64).recip(), cells);
        let node = |n: usize| south[n] + (north[n] - south[n]) * (row as f64 * share);
        ground.fill(Ground::Open);
        vectorised(
            #[inline(always)]
            || {
                let mut start = node(0);
                let runs = heights.chunks_mut(LATTICE_CELLS).zip(ground.chunks_mut(LATTICE_CELLS));
                for (n, (heights, ground)) in runs.enumerate() {
                    let end = node(n + 1);
                    self.sample_run(start, (end - start) * share, heights, ground);
                    start = end;
                }
                voids::any(heights)
            },
        )
    }

    #[inline(always)]
    fn sample_run(&self, start: Vec2, step: Vec2, heights: &mut [f32], ground: &mut [Ground]) {
        if !(self.surrounds(start) && self.surrounds(start + step * heights.len() as f64)) {
            return self.sample_edge(start, step, heights, ground);
        }
        let line = Line::new(start, step);
        if let Some(heights) = heights.as_mut_array::<LATTICE_CELLS>()
            && let Some(corners) = self.corners_in_a_row(line)
        {
            return line.interpolate(corners, heights);
        }
        let (groups, rest) = heights.as_chunks_mut::<LANES>();
        for (group, heights) in groups.iter_mut().enumerate() {
            self.sample(line.skip(group * LANES), heights);
        }
        for (cell, height) in (groups.len() * LANES..).zip(rest) {
            self.sample(line.skip(cell), std::array::from_mut(height));
        }
    }

    /// Past the outer samples the height is left void, so that filling joins two tiles smoothly.
    fn sample_edge(&self, start: Vec2, step: Vec2, heights: &mut [f32], ground: &mut [Ground]) {
        for (n, (height, ground)) in heights.iter_mut().zip(ground).enumerate() {
            let place = start + step * n as f64;
            *ground = if self.covered.contains(place) { Ground::Open } else { Ground::Water };
            *height = f32::NAN;
            if self.surrounds(place) {
                self.sample(Line::new(place, Vec2::ZERO), std::array::from_mut(height));
            }
        }
    }

    /// Whether there are samples on all sides, with room for the rounding of a [`Line`].
    #[inline(always)]
    fn surrounds(&self, place: Vec2) -> bool {
        Bounds { low: Vec2::ZERO, high: self.last }.grown(-1e-6).contains(place)
    }

    #[inline(always)]
    fn sample<const N: usize>(&self, line: Line, heights: &mut [f32; N]) {
        if let Some(corners) = self.corners_in_a_row(line) {
            return line.interpolate(corners, heights);
        }
        let mut corners = [[0.0; N]; 4];
        for cell in 0..N {
            let round = &self.samples_from(line.skip(cell))[..self.columns + 2];
            for (corner, offset) in corners.iter_mut().zip(self.offsets()) {
                corner[cell] = round[offset];
            }
        }
        line.interpolate(corners.each_ref(), heights);
    }

    /// The four samples round each of the first cells of a line, if those have one each of a row. As a rule they do,
    /// since the terrain is as fine as the file.
    #[inline(always)]
    fn corners_in_a_row<const N: usize>(&self, line: Line) -> Option<[&[f32; N]; 4]> {
        let [column, row] = line.sample();
        (line.skip(N - 1).sample() == [column + N - 1, row]).then_some(())?;
        let (samples, [a, b, c, d]) = (self.samples_from(line), self.offsets());
        let from = |offset: usize| samples.get(offset..)?.first_chunk();
        Some([from(a)?, from(b)?, from(c)?, from(d)?])
    }

    #[inline(always)]
    fn samples_from(&self, line: Line) -> &[f32] {
        let [column, row] = line.sample();
        &self.samples[(row - self.first_row) * self.columns + column..]
    }

    /// Those of the four samples round a place, from the first.
    #[inline(always)]
    fn offsets(&self) -> [usize; 4] {
        [0, 1, self.columns, self.columns + 1]
    }
}

/// Evenly spaced places among samples. They are in fixed point, where splitting one into a sample and a share costs
/// next to nothing.
#[derive(Clone, Copy)]
struct Line {
    start: [i64; 2],
    step: [i64; 2],
}

impl Line {
    const FRACTION_BITS: u32 = u32::BITS;
    const ONE: f64 = (1_u64 << Self::FRACTION_BITS) as f64;

    #[inline(always)]
    fn new(start: Vec2, step: Vec2) -> Self {
        let fixed = |Vec2 { x, y }| [(x * Self::ONE) as i64, (y * Self::ONE) as i64];
        Self { start: fixed(start), step: fixed(step) }
    }

    /// The rest of it, after so many places.
    #[inline(always)]
    fn skip(self, places: usize) -> Self {
        let along = |axis: usize| self.start[axis] + self.step[axis] * places as i64;
        Self { start: [along(0), along(1)], ..self }
    }

    /// The column and the row of the sample before its start.
    #[inline(always)]
    fn sample(self) -> [usize; 2] {
        self.start.map(|it| (it >> Self::FRACTION_BITS) as usize)
    }

    /// Gives heights to its first places, from the four samples round each.
    #[inline(always)]
    fn interpolate<const N: usize>(self, [a, b, c, d]: [&[f32; N]; 4], heights: &mut [f32; N]) {
        let [mut across, mut down] = self.start.map(|it| it as u32);
        let mut new = [0.0; N];
        for (cell, height) in new.iter_mut().enumerate() {
            let mix = |from: f32, to: f32, share: u32| {
                from + (to - from) * (share as f32 / Self::ONE as f32)
            };
            *height = mix(mix(a[cell], b[cell], across), mix(c[cell], d[cell], across), down);
            across = across.wrapping_add(self.step[0] as u32);
            down = down.wrapping_add(self.step[1] as u32);
        }
        *heights = new;
    }
}
