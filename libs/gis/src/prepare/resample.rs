//! Carries heights from a file's cells to the terrain's.

use std::borrow::Cow;
use std::ops::Range;

use sandtable_geo::{Plane, Vec2};
use sandtable_input::Diagnostic;
use sandtable_terrain::Layout;

use super::cells::Cells;
use super::sampler::{LATTICE_CELLS, Sampler};
use super::{crop, voids};
use crate::Bounds;
use crate::raster::{Frame, Raster, Span, Window};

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
        let sampler = Sampler::new(&raster.frame, window, first_row, &samples);
        for row in first..layout.rows.min(first + LATTICE_CELLS) {
            has_voids |= sampler.sample_row([south, north], row - first, &mut line);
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

/// Where the lattice's cells are among the window's samples, by row and column.
fn lattice(frame: &Frame, layout: &Layout, window: Window) -> Vec<Vec<Vec2>> {
    let (plane, first) = (Plane::at(layout.origin), layout.centre_of(0));
    let node = |column: usize, row: usize| {
        let offset = Vec2::new(column as f64, row as f64) * (LATTICE_CELLS as f64 * layout.cell_m);
        window.locate(frame.to_cells(plane.to_lat_lon(first + offset)))
    };
    let nodes = |cells: usize| 0..=cells.div_ceil(LATTICE_CELLS);
    nodes(layout.rows).map(|row| nodes(layout.columns).map(|n| node(n, row)).collect()).collect()
}
