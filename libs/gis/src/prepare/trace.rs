//! Finds the cells under lines and areas. Points are in cells, from the south-west corner.

use std::ops::Range;

use sandtable_geo::Vec2;
use sandtable_terrain::Layout;

use crate::Bounds;

/// A column and a row, which may be off the grid.
pub(super) type Cell = (i64, i64);
/// A straight piece of a line, from one point to the next.
pub(super) type Leg = (Vec2, Vec2);

pub(super) fn cell_of(point: Vec2) -> Cell {
    (point.x.floor() as i64, point.y.floor() as i64)
}

/// The cell's number, unless it is off the grid.
pub(super) fn index(layout: &Layout, (column, row): Cell) -> Option<usize> {
    let is_on =
        (0..layout.columns as i64).contains(&column) && (0..layout.rows as i64).contains(&row);
    is_on.then(|| row as usize * layout.columns + column as usize)
}

pub(super) fn touches(layout: &Layout, bounds: Bounds) -> bool {
    let high = Vec2::new(layout.columns as f64, layout.rows as f64);
    !bounds.intersection(Bounds { low: Vec2::ZERO, high }).is_empty()
}

/// Every cell that the leg passes through, so each shares an edge with the next, and the middle of
/// the leg's part in it.
pub(super) fn along((from, to): Leg) -> impl Iterator<Item = (Cell, Vec2)> {
    let (last, along) = (cell_of(to), to - from);
    // How far along the leg it leaves a cell, on one axis.
    let exit =
        |cell: i64, from: f64, along: f64| ((cell + i64::from(along > 0.0)) as f64 - from) / along;
    let (mut next, mut entered) = (Some(cell_of(from)), 0.0);
    std::iter::from_fn(move || {
        let (column, row) = next?;
        let (sideways, onwards) = (exit(column, from.x, along.x), exit(row, from.y, along.y));
        let left;
        (next, left) = if (column, row) == last {
            (None, 1.0)
        } else if row == last.1 || (column != last.0 && sideways < onwards) {
            (Some((column + (last.0 - column).signum(), row)), sideways)
        } else {
            (Some((column, row + (last.1 - row).signum())), onwards)
        };
        let middle = from + along * ((entered + left) / 2.0);
        entered = left;
        Some(((column, row), middle))
    })
}

/// The runs of cells whose middles are inside an odd number of the rings.
pub(super) fn inside(layout: &Layout, rings: &[Vec<Vec2>]) -> Vec<Range<usize>> {
    let Layout { columns, rows, .. } = *layout;
    let first_past = |place: f64, count: usize| ((place + 0.5) as usize).min(count);
    let mut crossings = Vec::new();
    for (a, b) in edges(rings) {
        for row in first_past(a.y.min(b.y), rows)..first_past(a.y.max(b.y), rows) {
            let x = a.x + (row as f64 + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x);
            crossings.push(row * columns + first_past(x, columns));
        }
    }
    crossings.sort_unstable();
    crossings.as_chunks().0.iter().map(|&[west, east]| west..east).collect()
}

/// A ring is closed whether or not it repeats its first point.
pub(super) fn edges(rings: &[Vec<Vec2>]) -> impl Iterator<Item = Leg> {
    rings.iter().flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)))
}
