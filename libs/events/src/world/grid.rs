//! Finds the nearest of many entities.

use super::Entity;
use super::place::{Point, distance};

/// Entities by square, where the squares are as wide as the range of a search.
pub(super) struct Grid {
    range: f64,
    /// By row and then by column, each with its index.
    entries: Vec<(i64, usize, Point)>,
    /// The least and the greatest square's column and row.
    bounds: [[i32; 2]; 2],
}

impl Grid {
    /// Of those with these indices.
    pub fn new(entities: &[Entity], indices: impl IntoIterator<Item = usize>, range: f64) -> Self {
        let mut grid = Self { range, entries: Vec::new(), bounds: [[i32::MAX; 2], [i32::MIN; 2]] };
        for (index, point) in indices.into_iter().filter_map(|it| Some((it, entities[it].point()?)))
        {
            let (square, [least, most]) = (grid.square(point), grid.bounds);
            grid.bounds = [
                [0, 1].map(|axis| least[axis].min(square[axis])),
                [0, 1].map(|axis| most[axis].max(square[axis])),
            ];
            grid.entries.push((rank(square), index, point));
        }
        grid.entries.sort_unstable_by_key(|&(rank, ..)| rank);
        grid
    }

    /// The distance and the index of the nearest within range that `counts`. Of several as near, it is the first.
    pub fn nearest(&self, point: Point, counts: impl Fn(usize) -> bool) -> Option<(f64, usize)> {
        let ([column, row], [least, most]) = (self.square(point), self.bounds);
        let (columns, mut best) =
            ([least[0].max(column - 1), most[0].min(column + 1)], (self.range, usize::MAX));
        let (rows, mut rest) = (least[1].max(row - 1)..=most[1].min(row + 1), &self.entries[..]);
        for [first, last] in rows
            .take_while(|_| columns[0] <= columns[1])
            .map(|row| columns.map(|it| rank([it, row])))
        {
            rest = &rest[rest.partition_point(|entry| entry.0 < first)..];
            for &(_, index, at) in rest.iter().take_while(|entry| entry.0 <= last) {
                let candidate = (distance(point, at), index);
                if candidate < best && counts(index) {
                    best = candidate;
                }
            }
        }
        Some(best).filter(|&(_, index)| index != usize::MAX)
    }

    fn square(&self, point: Point) -> [i32; 2] {
        /// A cast is far quicker than `floor`, and does the same above zero.
        const SHIFT: f64 = 1e9;
        point.map(|along| ((along / self.range + SHIFT) as i32).clamp(1, i32::MAX - 1))
    }
}

fn rank([column, row]: [i32; 2]) -> i64 {
    (i64::from(row) << 32) + i64::from(column)
}
