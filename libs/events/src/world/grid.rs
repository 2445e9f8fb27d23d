//! Finds the nearest of many entities.

use super::Entity;
use super::place::{Point, distance};

/// Entities by row and column, in squares as wide as the range of a search.
pub(super) struct Grid {
    range: f64,
    entries: Vec<([i32; 2], usize, Point)>,
}

impl Grid {
    pub fn new(entities: &[Entity], range: f64) -> Self {
        let placed =
            entities.iter().enumerate().filter_map(|(index, it)| Some((index, it.point()?)));
        let mut entries = Vec::from_iter(placed.map(|(index, at)| (square(at, range), index, at)));
        entries.sort_unstable_by_key(|&(square, ..)| square);
        Self { range, entries }
    }

    /// The index of the nearest within range that `counts`. Of several as near, it is the first.
    pub fn nearest(&self, point: Point, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let [row, column] = square(point, self.range);
        let mut best = (self.range, usize::MAX);
        for row in row - 1..=row + 1 {
            let first = self.entries.partition_point(|entry| entry.0 < [row, column - 1]);
            for &(_, index, at) in
                self.entries[first..].iter().take_while(|it| it.0 <= [row, column + 1])
            {
                let candidate = (distance(point, at), index);
                if candidate < best && counts(index) {
                    best = candidate;
                }
            }
        }
        Some(best.1).filter(|&index| index != usize::MAX)
    }
}

fn square([x, y]: Point, range: f64) -> [i32; 2] {
    [y, x].map(|along| ((along / range).floor() as i32).clamp(i32::MIN + 1, i32::MAX - 1))
}
