//! Draws lines and areas into the terrain's cells.

use sandtable_geo::{Plane, Vec2};
use sandtable_terrain::{Ground, Layout};

use super::banks::{Banks, Shores};
use super::crop::is_in_view;
use super::trace::{self, Leg};
use crate::Bounds;
use crate::features::{Features, Geometry, Shape};

/// Each is drawn over those before it. Roads come last, since they must know where the water is.
const ORDER: [Ground; 5] =
    [Ground::Forest, Ground::Swamp, Ground::Buildings, Ground::Water, Ground::Road];

/// Draws all the layers, and returns how many shapes of each were on the grid. The ground must be
/// open but for water, which stands for unknown ground and stays.
pub(super) fn paint(layout: &Layout, layers: &[&Features], ground: &mut [Ground]) -> Vec<usize> {
    let has_gaps = ground.iter().fold(false, |found, &it| found | (it == Ground::Water));
    let before = if has_gaps { ground.to_vec() } else { Vec::new() };
    ground[..before.len()].fill(Ground::Open);
    let (plane, shores) = (Plane::at(layout.origin), Shores::new());
    let mut canvas = Canvas { layout, plane, cells: ground, shores, roads: Vec::new() };
    let mut counts = vec![0; layers.len()];
    for kind in ORDER {
        for (features, count) in layers.iter().zip(&mut counts) {
            let shapes = features.shapes.iter().filter(|shape| shape.ground == kind);
            *count += shapes.filter(|shape| canvas.draw(shape)).count();
        }
    }
    for cell in canvas.roads {
        canvas.cells[cell] = Ground::Road;
    }
    for (ground, before) in ground.iter_mut().zip(before) {
        *ground = if before == Ground::Water { Ground::Water } else { *ground };
    }
    counts
}

/// Its points are in cells, from the south-west corner.
struct Canvas<'a> {
    layout: &'a Layout,
    plane: Plane,
    cells: &'a mut [Ground],
    shores: Shores,
    /// Kept out of `cells` until the end, so that no road takes another's bridge for dry land.
    roads: Vec<usize>,
}

impl Canvas<'_> {
    /// Returns whether the shape reaches the grid.
    fn draw(&mut self, shape: &Shape) -> bool {
        let paths = shape.geometry.paths();
        let first = paths.iter().find_map(|path| path.first());
        if !first.is_some_and(|&point| is_in_view(self.layout.origin, point)) {
            return false;
        }
        let to_cells = |&point| self.layout.to_cells(self.plane.project(point));
        let paths: Vec<Vec<_>> =
            paths.iter().map(|path| path.iter().map(to_cells).collect()).collect();
        let bounds = Bounds::around(paths.iter().flatten().copied());
        if !trace::touches(self.layout, bounds) {
            return false;
        }
        match shape.geometry {
            Geometry::Line(_) => {
                paths[0].windows(2).for_each(|leg| self.line((leg[0], leg[1]), shape))
            }
            // A river or a road narrower than a cell must still be unbroken.
            Geometry::Area(_) if matches!(shape.ground, Ground::Water | Ground::Road) => {
                self.fill(&paths, shape);
                trace::edges(&paths).for_each(|leg| self.line(leg, shape));
            }
            // Most houses are smaller than a cell, and could miss the middle of every one.
            _ if bounds.size().x.max(bounds.size().y) < 2.0 => {
                self.line((bounds.centre(), bounds.centre()), shape);
            }
            _ => self.fill(&paths, shape),
        }
        true
    }

    fn line(&mut self, leg: Leg, shape: &Shape) {
        let layout = self.layout;
        if !trace::touches(layout, Bounds::around([leg.0, leg.1])) {
            return;
        }
        if shape.ground == Ground::Road {
            let banks = Banks { layout, cells: self.cells, shores: &self.shores };
            let road = banks.road(leg, shape.spans_water);
            self.roads.extend(road.into_iter().filter_map(|cell| trace::index(layout, cell)));
            return;
        }
        for cell in trace::along(leg).filter_map(|(cell, _)| trace::index(layout, cell)) {
            self.cells[cell] = shape.ground;
            if shape.ground == Ground::Water {
                self.shores.entry(cell).or_default().push(leg);
            }
        }
    }

    fn fill(&mut self, rings: &[Vec<Vec2>], shape: &Shape) {
        for run in trace::inside(self.layout, rings) {
            if shape.ground == Ground::Road {
                // A quay may cover the middle of a cell that the river passes through.
                let is_free = |cell: &usize| shape.spans_water || !self.shores.contains_key(cell);
                self.roads.extend(run.filter(is_free));
            } else {
                self.cells[run].fill(shape.ground);
            }
        }
    }
}
