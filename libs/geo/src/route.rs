use crate::Vec2;

/// A turn of more than 120° is a hairpin.
const HAIRPIN_COSINE: f64 = -0.5;

/// A line through one or more points. A place on it is a distance along it.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// No two neighbours coincide.
    points: Vec<Vec2>,
    /// The distance along the route of each point.
    distances: Vec<f64>,
    /// That of each leg.
    directions: Vec<Vec2>,
}

impl Route {
    /// The route from `start` through `points`.
    pub fn new(start: Vec2, points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter();
        let room = 1 + points.size_hint().0;
        let mut route = Self {
            points: Vec::with_capacity(room),
            distances: Vec::with_capacity(room),
            directions: Vec::with_capacity(room - 1),
        };
        route.points.push(start);
        route.distances.push(0.0);
        for point in points {
            if let Some(direction) = (point - route.end()).direction() {
                route.directions.push(direction);
                route.distances.push(route.length() + route.end().distance(point));
                route.points.push(point);
            }
        }
        route
    }

    /// The route through `points`, if there are any.
    pub fn through(points: &[Vec2]) -> Option<Self> {
        points.split_first().map(|(start, rest)| Self::new(*start, rest.iter().copied()))
    }

    /// The points, the start included.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The place of each point.
    pub fn places(&self) -> &[f64] {
        &self.distances
    }

    /// The last point.
    pub fn end(&self) -> Vec2 {
        self.points[self.points.len() - 1]
    }

    /// The length from start to end.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The leg that a place lies on, or the first or last leg for a place beyond the ends.
    fn leg_at(&self, distance: f64) -> usize {
        let passed = self.distances.partition_point(|&start| start <= distance);
        passed.min(self.points.len() - 1).saturating_sub(1)
    }

    fn leg_direction(&self, leg: usize) -> Option<Vec2> {
        self.directions.get(leg).copied()
    }

    /// The direction of travel at a place. A route of one point has none.
    pub fn direction_at(&self, distance: f64) -> Option<Vec2> {
        self.leg_direction(self.leg_at(distance))
    }

    /// The point at a place. Beyond either end the route goes straight on.
    pub fn point_at(&self, distance: f64) -> Vec2 {
        let leg = self.leg_at(distance);
        self.points[leg]
            + self.leg_direction(leg).unwrap_or_default() * (distance - self.distances[leg])
    }

    /// The part between two places.
    pub fn section(&self, from: f64, to: f64) -> Self {
        let first = self.distances.partition_point(|&place| place <= from);
        let count = self.distances[first..].partition_point(|&place| place < to);
        let between = self.points[first..][..count].iter().copied();
        Self::new(self.point_at(from), between.chain([self.point_at(to)]))
    }

    /// The same route, joined from `start` in place of its own first point.
    pub fn joined_from(&self, start: Vec2) -> Self {
        Self::new(start, self.points.iter().skip(1).copied().chain([self.end()]))
    }

    /// Each leg: its place, start, direction and length.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (f64, Vec2, Vec2, f64)> {
        let legs = self.distances.array_windows().zip(&self.points).zip(&self.directions);
        legs.map(|((&[from, to], &start), &direction)| (from, start, direction, to - from))
    }

    /// For each leg, the place on it that is nearest to a point, and how far that is from the point.
    pub(crate) fn nearest_by_leg(&self, point: Vec2) -> impl Iterator<Item = (f64, f64)> {
        self.legs().map(move |(place, start, direction, length)| {
            let along = (point - start).dot(direction).clamp(0.0, length);
            (place + along, (start + direction * along).distance(point))
        })
    }

    /// The place nearest to a point. Of several equally near, the first.
    pub fn nearest(&self, point: Vec2) -> f64 {
        self.nearest_by_leg(point)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0.0, |(place, _)| place)
    }

    /// The nearest place on the first leg that comes within a distance of a point.
    pub fn first_within(&self, distance: f64, point: Vec2) -> Option<f64> {
        self.nearest_by_leg(point).find(|&(_, gap)| gap <= distance).map(|(place, _)| place)
    }

    /// How far a point is from the route.
    pub fn distance(&self, point: Vec2) -> f64 {
        self.point_at(self.nearest(point)).distance(point)
    }

    /// How far a point is to the right of the route, or to its left if negative. Beyond either end the
    /// route goes straight on.
    pub fn offset(&self, point: Vec2) -> f64 {
        const STEP: f64 = 0.01;
        let place = self.nearest(point);
        let away = point - self.point_at(place);
        // At a corner, both legs have a say.
        let right = (self.point_at(place + STEP) - self.point_at(place - STEP)).right();
        match right.direction() {
            Some(right) if place <= 0.0 || place >= self.length() => away.dot(right),
            _ => away.length().copysign(away.dot(right)),
        }
    }

    /// The same line, from its end to its start.
    pub fn reversed(&self) -> Self {
        Self::new(self.end(), self.points.iter().rev().copied())
    }

    /// The first place that is within `radius` of a point.
    pub fn entry(&self, centre: Vec2, radius: f64) -> Option<f64> {
        if self.points[0].distance(centre) <= radius {
            return Some(0.0);
        }
        self.legs().find_map(|(place, start, direction, length)| {
            let (along, across) =
                ((centre - start).dot(direction), (centre - start).cross(direction));
            let entry = along - (radius * radius - across * across).sqrt();
            (0.0..=length).contains(&entry).then_some(place + entry)
        })
    }

    /// The route with as few of its points as keep it within `tolerance` of itself.
    pub fn simplified(&self, tolerance: f64) -> Self {
        let (mut kept, mut pending) = (vec![0], vec![self.points.len() - 1]);
        while let Some(&to) = pending.last() {
            let from = kept[kept.len() - 1];
            let chord = Self::new(self.points[from], [self.points[to]]);
            let strays = (from + 1..to).map(|index| (chord.distance(self.points[index]), index));
            match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((distance, index)) if distance > tolerance => pending.push(index),
                _ => kept.extend(pending.pop()),
            }
        }
        Self::new(self.points[0], kept.into_iter().map(|index| self.points[index]))
    }

    /// The first place where the route crosses a line.
    pub fn crossing(&self, line: &Self) -> Option<f64> {
        self.legs().find_map(|(place, start, direction, length)| {
            line.legs()
                .filter_map(|(_, line_start, line_direction, line_length)| {
                    let (offset, sine) = (line_start - start, direction.cross(line_direction));
                    let along = offset.cross(line_direction) / sine;
                    let across = offset.cross(direction) / sine;
                    ((0.0..=length).contains(&along) && (0.0..=line_length).contains(&across))
                        .then_some(place + along)
                })
                .min_by(f64::total_cmp)
        })
    }

    /// The parallel route that starts that far to the right, or to the left if negative.
    ///
    /// At a hairpin, lanes turn about where they are and do not wheel, so the right one becomes the
    /// left one and no two cross.
    pub fn lane(&self, mut offset: f64) -> Self {
        let mut shifted = |index: usize| {
            let before = index.checked_sub(1).and_then(|leg| self.leg_direction(leg));
            let after = self.leg_direction(index).or(before).unwrap_or(Vec2::NORTH);
            let mut before = before.unwrap_or(after);
            if before.dot(after) < HAIRPIN_COSINE {
                (before, offset) = (before * -1.0, -offset);
            }
            self.points[index] + (before + after).right() * (offset / (1.0 + before.dot(after)))
        };
        Self::new(shifted(0), (1..self.points.len()).map(shifted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(points: &[(f64, f64)]) -> Route {
        Route::through(&points.iter().map(|&(x, y)| Vec2::new(x, y)).collect::<Vec<_>>()).unwrap()
    }

    fn north_then_east() -> Route {
        route(&[(0.0, 0.0), (0.0, 100.0), (0.0, 100.0), (100.0, 100.0)])
    }

    #[test]
    fn a_route_goes_straight_on_beyond_its_ends() {
        assert_eq!(north_then_east().point_at(-10.0), Vec2::new(0.0, -10.0));
        assert_eq!(north_then_east().point_at(210.0), Vec2::new(110.0, 100.0));
        assert_eq!(route(&[(1.0, 2.0)]).point_at(50.0), Vec2::new(1.0, 2.0));
    }

    #[test]
    fn a_section_keeps_the_corners_inside_it() {
        let expected = route(&[(0.0, 50.0), (0.0, 100.0), (20.0, 100.0)]);
        assert_eq!(north_then_east().section(50.0, 120.0), expected);
        assert_eq!(north_then_east().section(120.0, 50.0).points().len(), 2);
        assert_eq!(north_then_east().section(-5.0, 1e4).length(), 1e4 + 5.0);
    }

    #[test]
    fn crossings_and_nearest_points_are_places_on_the_route() {
        let path = north_then_east();
        assert_eq!(path.crossing(&route(&[(40.0, 0.0), (40.0, 200.0)])), Some(140.0));
        assert_eq!(path.crossing(&route(&[(40.0, 0.0), (40.0, 90.0)])), None);
        assert_eq!(path.nearest(Vec2::new(70.0, 80.0)), 170.0);
    }

    #[test]
    fn a_circle_is_entered_even_between_two_points_outside_it() {
        let path = north_then_east();
        assert_eq!(path.entry(Vec2::new(3.0, 50.0), 5.0), Some(46.0));
        assert_eq!(path.entry(Vec2::new(3.0, 0.0), 5.0), Some(0.0));
        assert_eq!(path.entry(Vec2::new(50.0, 50.0), 5.0), None);
    }

    #[test]
    fn an_offset_has_its_side_at_a_corner_and_beyond_the_ends() {
        let offset = |x, y| north_then_east().offset(Vec2::new(x, y)).round();
        assert_eq!(
            [offset(7.0, 20.0), offset(-3.0, 104.0), offset(500.0, 102.0)],
            [7.0, -5.0, -2.0]
        );
    }

    #[test]
    fn simplifying_keeps_the_corners_that_matter() {
        let path = route(&[(0.0, 0.0), (2.0, 50.0), (0.0, 100.0), (50.0, 99.0), (100.0, 100.0)]);
        assert_eq!(path.simplified(5.0), north_then_east());
    }

    #[test]
    fn a_lane_keeps_its_distance_round_a_corner() {
        let expected = route(&[(10.0, 0.0), (10.0, 90.0), (100.0, 90.0)]);
        for (point, expected) in north_then_east().lane(10.0).points().iter().zip(expected.points())
        {
            assert!(point.distance(*expected) < 1e-9);
        }
    }

    #[test]
    fn a_lane_keeps_its_side_of_the_ground_at_a_hairpin() {
        let there_and_back = route(&[(0.0, 0.0), (0.0, 100.0), (0.0, 0.0)]);
        assert_eq!(there_and_back.lane(10.0), route(&[(10.0, 0.0), (10.0, 100.0), (10.0, 0.0)]));
    }
}
