//! Finds the platoons near a point without looking at them all.

use sandtable_geo::Vec2;

type Square = (i64, i64);

/// Indices, by the square of ground that each is in.
pub(super) struct Neighbours {
    side_m: f64,
    /// In the order of their squares.
    points: Vec<(Square, usize)>,
}

impl Neighbours {
    pub fn new(radius_m: f64, points: impl Iterator<Item = (usize, Vec2)>) -> Self {
        let mut points = Vec::from_iter(points.map(|(index, at)| (square(at, radius_m), index)));
        points.sort_unstable();
        Self { side_m: radius_m, points }
    }

    /// All that are within the radius of a point, and some that are further.
    pub fn around(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let (x, y) = square(point, self.side_m);
        let strip = move |x| {
            let rest = &self.points[self.points.partition_point(|it| it.0 < (x, y - 1))..];
            rest.iter().take_while(move |it| it.0 <= (x, y + 1))
        };
        (x - 1..x + 2).flat_map(strip).map(|&(_, index)| index)
    }
}

fn square(point: Vec2, side_m: f64) -> Square {
    ((point.x / side_m).floor() as i64, (point.y / side_m).floor() as i64)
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
