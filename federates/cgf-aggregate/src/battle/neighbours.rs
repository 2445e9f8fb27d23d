//! Finds the platoons near a point without looking at them all.

use sandtable_geo::Vec2;

/// Indices, with the strip of ground from west to east that each is in, and its place.
pub(super) struct Neighbours {
    width_m: f64,
    /// By strip, and then from the west.
    points: Vec<(i64, Vec2, usize)>,
}

impl Neighbours {
    /// Searches are quickest for a radius of about the strips' width.
    pub fn new(width_m: f64, points: impl Iterator<Item = (usize, Vec2)>) -> Self {
        let mut points =
            Vec::from_iter(points.map(|(index, at)| (strip(at.y, width_m), at, index)));
        points.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
        Self { width_m, points }
    }

    /// In order, those within a radius of a point.
    pub fn within(&self, radius_m: f64, point: Vec2) -> Vec<usize> {
        let [south, north] = [-radius_m, radius_m].map(|it| strip(point.y + it, self.width_m));
        let (west, east, mut found) = (point.x - radius_m, point.x + radius_m, Vec::new());
        for strip in south..=north {
            let first = self.points.partition_point(|&(its, at, _)| (its, at.x) < (strip, west));
            let rest = self.points[first..].iter();
            for &(_, at, index) in rest.take_while(|(its, at, _)| *its == strip && at.x <= east) {
                found.extend((at.distance(point) <= radius_m).then_some(index));
            }
        }
        found.sort_unstable();
        found
    }
}

/// A cast rounds towards zero, so strip 0 is twice as wide as the others. That is quicker than `floor`, and does no harm.
fn strip(north_m: f64, width_m: f64) -> i64 {
    (north_m / width_m) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_a_look_at_all_does() {
        let line = || (-10..10).map(|step| f64::from(step) * 700.0);
        let points = Vec::from_iter(line().flat_map(|x| line().map(move |y| Vec2::new(x, y))));
        let neighbours = Neighbours::new(2000.0, points.iter().copied().enumerate());
        for (&point, radius_m) in points.iter().zip([0.0, 700.0, 2000.0].into_iter().cycle()) {
            let near = (0..points.len()).filter(|&it| points[it].distance(point) <= radius_m);
            assert_eq!(neighbours.within(radius_m, point), Vec::from_iter(near));
        }
    }
}
