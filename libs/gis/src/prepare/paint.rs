//! Draws lines and areas into the terrain's cells.

use sandtable_geo::{Plane, Vec2};
use sandtable_terrain::{Ground, Layout};

use super::crop::is_in_view;
use crate::Bounds;
use crate::features::{Features, Geometry, Shape};

/// Each is drawn over those before it. Roads come last, which is what makes bridges.
const ORDER: [Ground; 5] =
    [Ground::Forest, Ground::Swamp, Ground::Buildings, Ground::Water, Ground::Road];

/// Draws all the layers, and returns how many shapes of each were on the grid. The water that is
/// there already stands for unknown ground, and stays.
pub(super) fn paint(layout: &Layout, layers: &[&Features], ground: &mut [Ground]) -> Vec<usize> {
    let mut canvas =
        Canvas { layout, plane: Plane::at(layout.origin), cells: vec![Ground::Open; ground.len()] };
    let mut counts = vec![0; layers.len()];
    for kind in ORDER {
        for (features, count) in layers.iter().zip(&mut counts) {
            let shapes = features.shapes.iter().filter(|shape| shape.ground == kind);
            *count += shapes.filter(|shape| canvas.draw(shape)).count();
        }
    }
    for (ground, painted) in ground.iter_mut().zip(canvas.cells) {
        *ground = if *ground == Ground::Water { Ground::Water } else { painted };
    }
    counts
}

/// Its points are in cells, from the south-west corner.
struct Canvas<'a> {
    layout: &'a Layout,
    plane: Plane,
    cells: Vec<Ground>,
}

impl Canvas<'_> {
    /// Returns whether the shape reaches the grid.
    fn draw(&mut self, &Shape { ground, ref geometry }: &Shape) -> bool {
        let paths = geometry.paths();
        let first = paths.iter().find_map(|path| path.first());
        if !first.is_some_and(|&point| is_in_view(self.layout.origin, point)) {
            return false;
        }
        let to_cells = |&point| self.layout.to_cells(self.plane.project(point));
        let paths: Vec<Vec<_>> =
            paths.iter().map(|path| path.iter().map(to_cells).collect()).collect();
        let bounds = Bounds::around(paths.iter().flatten().copied());
        if !self.touches(bounds) {
            return false;
        }
        match geometry {
            Geometry::Line(_) => {
                paths[0].windows(2).for_each(|leg| self.line(leg[0], leg[1], ground))
            }
            // A river narrower than a cell must still be unbroken.
            Geometry::Area(_) if ground == Ground::Water => {
                self.fill(&paths, ground);
                edges(&paths).for_each(|(from, to)| self.line(from, to, ground));
            }
            // Most houses are smaller than a cell, and could miss the middle of every one.
            _ if bounds.size().x.max(bounds.size().y) < 2.0 => {
                self.line(bounds.centre(), bounds.centre(), ground);
            }
            _ => self.fill(&paths, ground),
        }
        true
    }

    fn touches(&self, bounds: Bounds) -> bool {
        let high = Vec2::new(self.layout.columns as f64, self.layout.rows as f64);
        !bounds.intersection(Bounds { low: Vec2::ZERO, high }).is_empty()
    }

    /// Marks every cell that the line passes through, so each shares an edge with the next.
    fn line(&mut self, from: Vec2, to: Vec2, ground: Ground) {
        if !self.touches(Bounds::around([from, to])) {
            return;
        }
        let cell = |point: Vec2| (point.x.floor() as i64, point.y.floor() as i64);
        let ((mut column, mut row), last, along) = (cell(from), cell(to), to - from);
        // How far along the line it leaves a cell, on one axis.
        let exit = |cell: i64, from: f64, along: f64| {
            ((cell + i64::from(along > 0.0)) as f64 - from) / along
        };
        loop {
            self.mark(column, row, ground);
            if (column, row) == last {
                return;
            }
            let is_sideways = exit(column, from.x, along.x) < exit(row, from.y, along.y);
            if row == last.1 || (column != last.0 && is_sideways) {
                column += (last.0 - column).signum();
            } else {
                row += (last.1 - row).signum();
            }
        }
    }

    fn mark(&mut self, column: i64, row: i64, ground: Ground) {
        let Layout { columns, rows, .. } = *self.layout;
        if (0..columns as i64).contains(&column) && (0..rows as i64).contains(&row) {
            self.cells[row as usize * columns + column as usize] = ground;
        }
    }

    /// Marks the cells whose middles are inside an odd number of the rings.
    fn fill(&mut self, rings: &[Vec<Vec2>], ground: Ground) {
        let Layout { columns, rows, .. } = *self.layout;
        let first_past = |place: f64, count: usize| ((place + 0.5) as usize).min(count);
        let mut crossings = Vec::new();
        for (a, b) in edges(rings) {
            for row in first_past(a.y.min(b.y), rows)..first_past(a.y.max(b.y), rows) {
                let x = a.x + (row as f64 + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x);
                crossings.push((row, first_past(x, columns)));
            }
        }
        crossings.sort_unstable();
        for &[(row, west), (_, east)] in crossings.as_chunks().0 {
            self.cells[row * columns..][west..east].fill(ground);
        }
    }
}

/// A ring is closed whether or not it repeats its first point.
fn edges(rings: &[Vec<Vec2>]) -> impl Iterator<Item = (Vec2, Vec2)> {
    rings.iter().flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)))
}
