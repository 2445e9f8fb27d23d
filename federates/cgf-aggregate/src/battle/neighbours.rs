//! Finds the platoons near a point without looking at them all.

use std::collections::BTreeMap;

use sandtable_geo::Vec2;

/// Indices, by the square of ground that each is in.
pub(super) struct Neighbours {
    side_m: f64,
    squares: BTreeMap<(i64, i64), Vec<usize>>,
}

impl Neighbours {
    pub fn new(radius_m: f64, points: impl Iterator<Item = (usize, Vec2)>) -> Self {
        let mut neighbours = Self { side_m: radius_m, squares: BTreeMap::new() };
        for (index, point) in points {
            neighbours.squares.entry(neighbours.square(point)).or_default().push(index);
        }
        neighbours
    }

    /// All that are within the radius of a point, and some that are further.
    pub fn around(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let (x, y) = self.square(point);
        let squares =
            (x - 1..=x + 1).flat_map(move |x| self.squares.range((x, y - 1)..=(x, y + 1)));
        squares.flat_map(|(_, indices)| indices).copied()
    }

    fn square(&self, point: Vec2) -> (i64, i64) {
        ((point.x / self.side_m).floor() as i64, (point.y / self.side_m).floor() as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_all_that_are_near_and_no_more_on_a_wider_field() {
        let found = |half_width: i32| {
            let line = move || (-half_width..half_width).map(|step| f64::from(step) * 700.0);
            let points: Vec<_> =
                line().flat_map(|x| line().map(move |y| Vec2::new(x, y))).collect();
            let neighbours = Neighbours::new(2000.0, points.iter().copied().enumerate());
            let found: Vec<_> = neighbours.around(Vec2::ZERO).map(|index| points[index]).collect();
            assert!(points.iter().all(|point| point.length() > 2000.0 || found.contains(point)));
            found.len()
        };
        assert_eq!(found(10), found(40));
    }
}
