//! Finds the nearest of many entities.

use super::Entity;
use super::place::{Point, distance};

/// To look at so many is quicker than to sort them into squares.
const FEW: usize = 32;

/// Entities by square, where the squares are as wide as the range of a search. The plane is wrapped round a table of
/// squares, so those that are far apart may share an entry.
pub(super) struct Grid {
    range: f64,
    /// The squares along the table's side: a power of two, or none if there are few entities.
    side: usize,
    /// Where each square's entities begin, row by row, and where the last end.
    starts: Vec<u32>,
    entries: Vec<(usize, Point)>,
}

impl Grid {
    /// Of those with these indices.
    pub fn new(entities: &[Entity], indices: impl IntoIterator<Item = usize>, range: f64) -> Self {
        let indices = indices.into_iter();
        let mut placed = Vec::with_capacity(indices.size_hint().0);
        placed.extend(indices.filter_map(|it| Some((it, entities[it].point()?))));
        if placed.len() <= FEW {
            return Self { range, side: 0, starts: Vec::new(), entries: placed };
        }
        let side = (2 * placed.len().isqrt()).max(4).next_power_of_two();
        let mut grid =
            Self { range, side, starts: vec![0; side * side + 1], entries: placed.clone() };
        let squares = Vec::from_iter(placed.iter().map(|&(_, point)| {
            let [column, row] = grid.square(point);
            row * side + column
        }));
        squares.iter().for_each(|&square| grid.starts[square] += 1);
        grid.starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        for (square, entry) in squares.into_iter().zip(placed) {
            grid.starts[square] -= 1;
            grid.entries[grid.starts[square] as usize] = entry;
        }
        grid
    }

    /// The distance and the index of the nearest within range that `counts`. Of several as near, it is the first.
    pub fn nearest(&self, point: Point, counts: impl Fn(usize) -> bool) -> Option<(f64, usize)> {
        // It has room for rounding, and spares a root for all that are out of range.
        let reach = self.range * self.range * (1.0 + 8.0 * f64::EPSILON);
        let mut best = (self.range, usize::MAX);
        let mut search = |entries: &[(usize, Point)]| {
            for &(index, at @ [x, y]) in entries {
                let [east, north] = [x - point[0], y - point[1]];
                if east * east + north * north <= reach {
                    let candidate = (distance(point, at), index);
                    best = if candidate < best && counts(index) { candidate } else { best };
                }
            }
        };
        match self.side {
            0 => search(&self.entries),
            _ => self.each_round(point, search),
        }
        Some(best).filter(|&(_, index)| index != usize::MAX)
    }

    /// Visits the entries of the 3 × 3 squares round a point.
    fn each_round(&self, point: Point, mut visit: impl FnMut(&[(usize, Point)])) {
        let ([column, row], side) = (self.square(point), self.side);
        let west = (column + side - 1) & (side - 1);
        for row in row + side - 1..row + side + 2 {
            let starts = &self.starts[(row & (side - 1)) * side..];
            let entries = |first: usize, end: usize| {
                &self.entries[starts[first] as usize..starts[end] as usize]
            };
            visit(entries(west, side.min(west + 3)));
            if west + 3 > side {
                visit(entries(0, west + 3 - side));
            }
        }
    }

    /// Its column and row in the table.
    fn square(&self, [x, y]: Point) -> [usize; 2] {
        /// A cast is far quicker than `floor`, and does the same above zero.
        const SHIFT: f64 = 1e9;
        let along = |place: f64| (place / self.range + SHIFT) as u32 as usize & (self.side - 1);
        [along(x), along(y)]
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::BUILT_IN;
    use super::*;
    use crate::event::Kind;

    #[test]
    fn it_finds_what_a_look_at_all_does_on_a_field_far_wider_than_its_table() {
        let attributes = BUILT_IN.map(Arc::from).into();
        let kind = Arc::new(Kind { index: 0, name: "thing".into(), attributes });
        let point = |i: usize| [(i * i * 7 % 1009) as f64 - 500.0, (i * 13 % 53) as f64 - 20.0];
        let entities = Vec::from_iter((0..200).map(|i| {
            let mut entity = Entity::new("".into(), &kind, 0);
            entity.position = Some([point(i)[0], point(i)[1], 0.0]);
            entity
        }));
        for (count, least_found) in [(FEW, FEW), (200, 300)] {
            let grid = Grid::new(&entities, 0..count, 9.0);
            let found = (0..1000).filter(|&own| {
                let all = (0..count)
                    .filter(|&it| it != own)
                    .map(|it| (distance(point(own), point(it)), it));
                let nearest = all.filter(|it| it.0 <= 9.0).reduce(|a, b| if b < a { b } else { a });
                assert_eq!(grid.nearest(point(own), |it| it != own), nearest);
                nearest.is_some()
            });
            assert!(found.count() > least_found);
        }
    }
}
