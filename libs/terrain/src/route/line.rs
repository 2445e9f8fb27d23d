//! The cells that a straight line touches.

use sandtable_geo::Vec2;

use crate::Layout;

/// A line that passes this near to a corner, in cells, touches all four cells there.
pub const MARGIN: f64 = 0.005;

/// A column and a row, which may be off the grid.
pub type Cell = (i32, i32);

/// The cell of a place that is not west or south of the grid.
pub fn cell_of(place: Vec2) -> Cell {
    (place.x as i32, place.y as i32)
}

pub fn centre_of((column, row): Cell) -> Vec2 {
    Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5)
}

/// The inverse of [`Layout::to_cells`].
pub fn to_point(layout: &Layout, place: Vec2) -> Vec2 {
    (place - Vec2::new(layout.columns as f64, layout.rows as f64) * 0.5) * layout.cell_m
}

/// Visits each cell between two places on the grid, with the share of the line that lies in it,
/// for as long as `visit` returns true. A cell that is only grazed has a share of 0.
#[inline(always)]
pub fn walk(from: Vec2, to: Vec2, mut visit: impl FnMut(Cell, f64) -> bool) -> bool {
    let (mut cell, last) = (cell_of(from), cell_of(to));
    let (mut x, mut y) = (Axis::new(from.x, to.x), Axis::new(from.y, to.y));
    let mut done = 0.0;
    while cell != last {
        let before = cell;
        let (at, aside) = if cell.1 == last.1 || (cell.0 != last.0 && x.next <= y.next) {
            let at = x.cross(&mut cell.0);
            (at, y.graze(at, cell.1).map(|side| (0, side)))
        } else {
            let at = y.cross(&mut cell.1);
            (at, x.graze(at, cell.0).map(|side| (side, 0)))
        };
        if !visit(before, at - std::mem::replace(&mut done, at)) {
            return false;
        }
        if let Some((east, north)) = aside {
            for (column, row) in [before, cell] {
                if !visit((column + east, row + north), 0.0) {
                    return false;
                }
            }
        }
    }
    visit(cell, 1.0 - done)
}

/// One coordinate of a line, whose own parameter runs from 0 to 1.
struct Axis {
    start: f64,
    change: f64,
    sign: i32,
    /// Where the line next crosses into another cell.
    next: f64,
    period: f64,
}

impl Axis {
    fn new(start: f64, end: f64) -> Self {
        let (change, inside) = (end - start, start - f64::from(start as i32));
        let (sign, ahead) = if change < 0.0 { (-1, inside) } else { (1, 1.0 - inside) };
        let period = change.abs().recip();
        Self { start, change, sign, next: ahead * period, period }
    }

    /// Goes on to the next cell, and returns where it enters that.
    fn cross(&mut self, index: &mut i32) -> f64 {
        *index += self.sign;
        let at = self.next;
        self.next += self.period;
        at
    }

    /// The side of the cell `index` that the line is within the margin of, if any.
    fn graze(&self, at: f64, index: i32) -> Option<i32> {
        let inside = self.start + self.change * at - f64::from(index);
        if inside < MARGIN { Some(-1) } else { (inside > 1.0 - MARGIN).then_some(1) }
    }
}
