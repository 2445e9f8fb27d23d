//! Smooth heights between the nodes of a lattice. They are worked out whenever they are read, and so take little memory.

use std::borrow::Cow;

use sandtable_input::Diagnostic;
use sandtable_processor::vectorised;

use crate::raster::{Frame, Samples, Span, Window};

/// Heights are rounded to this, which is finer than a terrain keeps them and compresses well.
const STEPS_PER_METRE: f32 = 32.0;

/// Row by row from the north, as in a file.
#[derive(Debug)]
pub(super) struct Heights {
    /// For each row of nodes, a height for each column of cells.
    wide: Vec<Vec<f32>>,
}

impl Heights {
    pub const CELLS_PER_NODE: usize = 8;

    /// From those of the nodes, from the south. They reach a node further on each side than the cells.
    pub fn new(nodes: &[f32], columns: usize) -> Self {
        let weights: [_; Self::CELLS_PER_NODE] = std::array::from_fn(weights_of);
        let widen = |row: &[f32]| -> Vec<f32> {
            let cells = row.array_windows().map(|&four| weights.map(|w| blend(four, w)));
            Vec::from_iter(cells).into_flattened()
        };
        Self { wide: nodes.chunks(columns).rev().map(widen).collect() }
    }

    pub fn whole(&self) -> Window {
        let rows = (self.wide.len() - 3) * Self::CELLS_PER_NODE;
        Window { columns: Span::adjacent(0, self.wide[0].len()), rows: Span::adjacent(0, rows) }
    }

    pub fn within(&self, Window { columns, rows }: Window) -> Vec<f32> {
        /// The sum with this has no room for finer steps.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32 / STEPS_PER_METRE;
        let mut cells = Vec::with_capacity(columns.count * rows.count);
        for row in rows.indices() {
            let (nodes, w) = (&self.wide[row / Self::CELLS_PER_NODE..], weights_of(row));
            let [a, b, c, d] = std::array::from_fn(|node| &nodes[node][columns.first..]);
            let fours = a.iter().zip(b).zip(c).zip(d);
            let all =
                fours.map(move |(((&a, &b), &c), &d)| blend([a, b, c, d], w) + ROUNDER - ROUNDER);
            match columns.stride {
                1 => vectorised(|| cells.extend(all.take(columns.count))),
                stride => cells.extend(all.step_by(stride).take(columns.count)),
            }
        }
        cells
    }
}

impl Samples for Heights {
    fn read(&self, _: &Frame, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic> {
        Ok(self.within(window).into())
    }

    fn are_computed(&self) -> bool {
        true
    }
}

/// The weights of four evenly spaced points in a Catmull-Rom spline between the middle two.
pub(super) fn spline(share: f64) -> [f64; 4] {
    let (t, rest) = (share, 1.0 - share);
    let inner = |t: f64| 1.0 + t * t * (1.5 * t - 2.5);
    [-0.5 * t * rest * rest, inner(t), inner(rest), -0.5 * rest * t * t]
}

/// Those of the four nodes round a row, or a column, of cells.
fn weights_of(cell: usize) -> [f32; 4] {
    let place = (cell % Heights::CELLS_PER_NODE) as f64 + 0.5;
    spline(place / Heights::CELLS_PER_NODE as f64).map(|weight| weight as f32)
}

fn blend([a, b, c, d]: [f32; 4], w: [f32; 4]) -> f32 {
    a * w[0] + b * w[1] + c * w[2] + d * w[3]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_has_the_same_heights_as_the_whole() {
        let heights = Heights::new(&Vec::from_iter((0..42).map(|i| (i * i % 17) as f32)), 7);
        let all = heights.within(heights.whole());
        assert_eq!(all.len(), 32 * 24);
        for stride in [1, 3] {
            let [columns, rows] = [5, 2].map(|first| Span { first, count: 7, stride });
            let cells =
                rows.indices().flat_map(|row| columns.indices().map(move |it| row * 32 + it));
            assert_eq!(
                heights.within(Window { columns, rows }),
                Vec::from_iter(cells.map(|it| all[it]))
            );
        }
    }
}
