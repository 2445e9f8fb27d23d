//! Carries heights from a file's cells to the terrain's.

use std::borrow::Cow;
use std::ops::Range;

use sandtable_geo::{Plane, Vec2};
use sandtable_input::Diagnostic;
use sandtable_terrain::{Ground, Layout};

use super::{crop, voids};
use crate::Bounds;
use crate::raster::{Frame, Raster, Span, Window};

/// Coordinates are converted exactly for every so many cells, and are as good as linear between.
const LATTICE_CELLS: usize = 32;

/// The terrain's cells so far. They are added a few rows at a time, while those are in the processor's cache.
pub(super) struct Cells {
    /// NaN where there is none yet.
    pub heights: Vec<f32>,
    /// Open where a raster covers it, and otherwise water.
    pub ground: Vec<Ground>,
}

impl Cells {
    pub fn for_layout(layout: &Layout) -> Self {
        let cells = layout.cells();
        Self { heights: Vec::with_capacity(cells), ground: Vec::with_capacity(cells) }
    }

    pub fn extend_to(&mut self, count: usize) {
        self.heights.resize(count.max(self.heights.len()), f32::NAN);
        self.ground.resize(self.heights.len(), Ground::Water);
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
    let (lattice, band_cells) =
        (lattice(&raster.frame, layout, window), LATTICE_CELLS * layout.columns);
    for (first, [south, north]) in (0..).step_by(band_cells).zip(lattice.array_windows()) {
        let (first_row, samples) = match &whole {
            Some(samples) => (0, Cow::Borrowed(&samples[..])),
            None => {
                let rows = rows_round(south.iter().chain(north).copied(), window);
                (rows.start, raster.read(Window { rows: window.rows.part(rows), ..window })?)
            }
        };
        let band = first..layout.cells().min(first + band_cells);
        cells.extend_to(band.end);
        let (heights, ground) = (&mut cells.heights[band.clone()], &mut cells.ground[band]);
        let patch = Patch::new(&raster.frame, window, first_row, &samples);
        patch.sample_band([south, north], layout.columns, heights, ground);
    }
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

    /// Takes the cells between two rows of the lattice.
    fn sample_band(
        &self,
        [south, north]: [&[Vec2]; 2],
        columns: usize,
        heights: &mut [f32],
        ground: &mut [Ground],
    ) {
        let share = (LATTICE_CELLS as f64).recip();
        let rows = heights.chunks_mut(columns).zip(ground.chunks_mut(columns));
        for (row, (heights, ground)) in rows.enumerate() {
            let node = |n: usize| south[n] + (north[n] - south[n]) * (row as f64 * share);
            let runs = heights.chunks_mut(LATTICE_CELLS).zip(ground.chunks_mut(LATTICE_CELLS));
            for (n, (heights, ground)) in runs.enumerate() {
                self.sample_run(node(n), (node(n + 1) - node(n)) * share, heights, ground);
            }
        }
    }

    /// Past the outer samples the height is left void, so that filling joins two tiles smoothly.
    fn sample_run(&self, start: Vec2, step: Vec2, heights: &mut [f32], ground: &mut [Ground]) {
        if self.surrounds(start) && self.surrounds(start + step * heights.len() as f64) {
            ground.fill(Ground::Open);
            return self.interpolate(start, step, heights);
        }
        for (n, (height, ground)) in heights.iter_mut().zip(ground).enumerate() {
            let place = start + step * n as f64;
            if self.covered.contains(place) {
                *ground = Ground::Open;
            }
            if self.surrounds(place) {
                self.interpolate(place, Vec2::ZERO, std::slice::from_mut(height));
            }
        }
    }

    /// Whether there are samples on all sides, with room for the rounding in `interpolate`.
    fn surrounds(&self, place: Vec2) -> bool {
        Bounds { low: Vec2::ZERO, high: self.last }.grown(-1e-6).contains(place)
    }

    /// In fixed point, where splitting a place into a sample and a share costs next to nothing. It takes at most one
    /// run of the lattice.
    fn interpolate(&self, start: Vec2, step: Vec2, heights: &mut [f32]) {
        const ONE: f64 = (1_u64 << 32) as f64;
        let [x, y, step_x, step_y] = [start.x, start.y, step.x, step.y].map(|n| (n * ONE) as i64);
        let sample = |cell: usize| {
            let [column, row] =
                [x + step_x * cell as i64, y + step_y * cell as i64].map(|it| (it >> 32) as usize);
            [column, row - self.first_row]
        };
        let corners = self.corners(sample, heights.len());
        let (mut across, mut down) = (x as u32, y as u32);
        for (cell, height) in (0..LATTICE_CELLS).zip(heights) {
            let share = |fixed: u32| fixed as f32 / ONE as f32;
            let along = |at: usize| {
                corners[at][cell] + (corners[at + 1][cell] - corners[at][cell]) * share(across)
            };
            let new = along(0) + (along(2) - along(0)) * share(down);
            *height = if height.is_nan() { new } else { *height };
            (across, down) = (across.wrapping_add(step_x as u32), down.wrapping_add(step_y as u32));
        }
    }

    /// The four samples round each of some cells in a line, given the column and the row of the first. They are
    /// gathered so that the arithmetic can be done for several cells at once.
    fn corners(
        &self,
        first: impl Fn(usize) -> [usize; 2],
        count: usize,
    ) -> [[f32; LATTICE_CELLS]; 4] {
        let mut corners = [[0.0; LATTICE_CELLS]; 4];
        let (offsets, [column, row]) = ([0, 1, self.columns, self.columns + 1], first(0));
        // As a rule the terrain is as fine as the file, and so has a cell for each sample of a row.
        if count == LATTICE_CELLS && first(count - 1) == [column + count - 1, row] {
            let samples = &self.samples[row * self.columns + column..];
            for (corner, offset) in corners.iter_mut().zip(offsets) {
                corner.copy_from_slice(&samples[offset..][..LATTICE_CELLS]);
            }
            return corners;
        }
        for cell in 0..count.min(LATTICE_CELLS) {
            let [column, row] = first(cell);
            let samples = &self.samples[row * self.columns + column..][..self.columns + 2];
            corners.iter_mut().zip(offsets).for_each(|(corner, at)| corner[cell] = samples[at]);
        }
        corners
    }
}
