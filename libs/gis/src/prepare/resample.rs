//! Carries heights from a file's cells to the terrain's.

use std::borrow::Cow;
use std::ops::Range;

use sandtable_geo::{Plane, Vec2};
use sandtable_input::Diagnostic;
use sandtable_processor::vectorised;
use sandtable_terrain::{Ground, Layout};

use super::{crop, voids};
use crate::Bounds;
use crate::raster::{Frame, Raster, Span, Window};

/// Coordinates are converted exactly for every so many cells, and are as good as linear between.
const LATTICE_CELLS: usize = 32;
/// The cells that one vector instruction takes.
const LANES: usize = 8;

/// The terrain's cells so far. They are added a row at a time, while that is in the processor's cache.
pub(super) struct Cells {
    /// NaN where there is none yet.
    pub heights: Vec<f32>,
    /// Open where a raster covers it, and otherwise water.
    pub ground: Vec<Ground>,
    /// Whether one raster has given them all a height.
    pub is_whole: bool,
}

impl Cells {
    pub fn with_capacity(count: usize) -> Self {
        let (heights, ground) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { heights, ground, is_whole: false }
    }

    pub fn extend_to(&mut self, count: usize) {
        self.heights.resize(count, f32::NAN);
        self.ground.resize(count, Ground::Water);
    }

    /// Takes what it lacks of some cells, from one on.
    fn add(&mut self, first: usize, other: &Self) {
        if first == self.heights.len() {
            self.heights.extend(&other.heights);
            return self.ground.extend(&other.ground);
        }
        for (own, &height) in self.heights[first..].iter_mut().zip(&other.heights) {
            *own = if own.is_nan() { height } else { *own };
        }
        for (own, &ground) in self.ground[first..].iter_mut().zip(&other.ground) {
            *own = if *own == Ground::Water { ground } else { *own };
        }
    }
}

/// Gives heights to the cells that have none yet, and opens the ground that the raster covers.
/// Returns the number of voids among the raster's cells that were read.
pub(super) fn resample(
    raster: &Raster,
    layout: &Layout,
    cells: &mut Cells,
) -> Result<usize, Diagnostic> {
    let Some(window) = window(&raster.frame, layout) else { return Ok(0) };
    let whole = (!raster.samples.are_computed()).then(|| raster.read(window)).transpose()?;
    let lattice = lattice(&raster.frame, layout, window);
    let (mut line, mut has_voids) = (Cells::with_capacity(layout.columns), false);
    line.extend_to(layout.columns);
    for (first, [south, north]) in (0..).step_by(LATTICE_CELLS).zip(lattice.array_windows()) {
        let (first_row, samples) = match &whole {
            Some(samples) => (0, Cow::Borrowed(&samples[..])),
            None => {
                let rows = rows_round(south.iter().chain(north).copied(), window);
                (rows.start, raster.read(Window { rows: window.rows.part(rows), ..window })?)
            }
        };
        let patch = Patch::new(&raster.frame, window, first_row, &samples);
        for row in first..layout.rows.min(first + LATTICE_CELLS) {
            has_voids |= patch.sample_row([south, north], row - first, &mut line);
            cells.add(row * layout.columns, &line);
        }
    }
    cells.is_whole |= !has_voids;
    Ok(whole.map_or(0, |samples| voids::count(&samples)))
}

/// The rows of a window that are needed for all that lies among some places, with one to spare for rounding.
fn rows_round(places: impl Iterator<Item = Vec2>, window: Window) -> Range<usize> {
    let Bounds { low, high } = Bounds::around(places);
    let row = |place: f64| (place as usize).min(window.rows.count);
    row(low.y - 1.0)..row(high.y + 3.0)
}

/// A file much finer than the terrain is thinned as it is read, which bounds the memory it takes.
fn window(frame: &Frame, layout: &Layout) -> Option<Window> {
    let Bounds { low, high } = crop::part_of(frame, layout.origin, Bounds::of(layout))?;
    let span = |low: f64, high: f64, all: usize, cell_m: f64| {
        let first = (low as usize).min(all - 2);
        let last = (high as usize).clamp(first + 1, all - 1);
        let stride = ((layout.cell_m / cell_m) as usize).clamp(1, last - first);
        Span { first, count: (last - first) / stride + 1, stride }
    };
    Some(Window {
        columns: span(low.x, high.x, frame.columns, frame.cell_m().x),
        rows: span(low.y, high.y, frame.rows, frame.cell_m().y),
    })
}

/// A place among a frame's cells as a place among a window's samples, the first being at zero.
fn in_window(place: Vec2, window: Window) -> Vec2 {
    let along = |place: f64, span: Span| (place - 0.5 - span.first as f64) / span.stride as f64;
    Vec2::new(along(place.x, window.columns), along(place.y, window.rows))
}

/// Where the lattice's cells are among the window's samples, by row and column.
fn lattice(frame: &Frame, layout: &Layout, window: Window) -> Vec<Vec<Vec2>> {
    let (plane, first) = (Plane::at(layout.origin), layout.centre_of(0));
    let node = |column: usize, row: usize| {
        let offset = Vec2::new(column as f64, row as f64) * (LATTICE_CELLS as f64 * layout.cell_m);
        in_window(frame.to_cells(plane.to_lat_lon(first + offset)), window)
    };
    let nodes = |cells: usize| 0..=cells.div_ceil(LATTICE_CELLS);
    nodes(layout.rows).map(|row| nodes(layout.columns).map(|n| node(n, row)).collect()).collect()
}

/// The samples of a window, from one of its rows on.
struct Patch<'a> {
    samples: &'a [f32],
    first_row: usize,
    columns: usize,
    /// The place of the last sample.
    last: Vec2,
    /// The frame, which reaches half a cell past its outer samples.
    covered: Bounds,
}

impl<'a> Patch<'a> {
    fn new(frame: &Frame, window: Window, first_row: usize, samples: &'a [f32]) -> Self {
        let Bounds { low, high } = frame.bounds();
        Self {
            samples,
            first_row,
            columns: window.columns.count,
            last: Vec2::new(window.columns.count as f64 - 1.0, window.rows.count as f64 - 1.0),
            covered: Bounds { low: in_window(low, window), high: in_window(high, window) },
        }
    }

    /// Fills one of the rows of cells between two rows of the lattice. Returns whether that has voids.
    fn sample_row(&self, [south, north]: [&[Vec2]; 2], row: usize, cells: &mut Cells) -> bool {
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
            self.sample(line.from(group * LANES), heights);
        }
        for (cell, height) in (groups.len() * LANES..).zip(rest) {
            self.sample(line.from(cell), std::array::from_mut(height));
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
            let round = &self.samples_from(line.from(cell))[..self.columns + 2];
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
        (line.from(N - 1).sample() == [column + N - 1, row]).then_some(())?;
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

    /// The rest of it, from one of its places on.
    #[inline(always)]
    fn from(self, place: usize) -> Self {
        let along = |axis: usize| self.start[axis] + self.step[axis] * place as i64;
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
