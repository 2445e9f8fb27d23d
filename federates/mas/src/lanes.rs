//! How a route or a line is shared out among platoons, and how far along it a unit has come.

use std::rc::Rc;

use sandtable_geo::{Route, Vec2};

use crate::tables::Doctrine;

/// A unit on its route is sought on this many metres beyond where it last was, so that a route that
/// doubles back is not cut short.
const STRIDE: f64 = 300.0;
/// Of two places on a route that are this nearly as close to a unit, it is at the earlier.
const TIE: f64 = 50.0;

/// A route, and how far along it a unit has come.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    route: Route,
    travelled: f64,
    /// The leg that it is on. Most rounds need no more of the route.
    leg: Leg,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    start: Vec2,
    direction: Vec2,
    places: [f64; 2],
    is_last: bool,
}

impl Leg {
    /// What is left of the leg that a place is on.
    fn after(route: &Route, place: f64) -> Self {
        let end = route.places().iter().copied().find(|&end| end > place).unwrap_or(place);
        Self {
            start: route.point_at(place),
            direction: route.direction_at(place).unwrap_or_default(),
            places: [place, end],
            is_last: end >= route.length(),
        }
    }
}

impl Course {
    pub fn new(route: Route) -> Self {
        Self { leg: Leg::after(&route, 0.0), route, travelled: 0.0 }
    }

    /// Moves on to the place that is nearest to the unit. The further off it is, the further ahead that may be.
    pub fn follow(&mut self, position: Vec2) {
        let Leg { start, direction, places: [first, last], is_last } = self.leg;
        let offset = position - (start + direction * (self.travelled - first));
        let reach = STRIDE + 2.0 * offset.length();
        if is_last || self.travelled + reach <= last {
            self.travelled = last.min(self.travelled + offset.dot(direction).max(0.0));
            return;
        }
        let ahead =
            self.route.section(self.travelled, self.route.length().min(self.travelled + reach));
        self.travelled +=
            ahead.first_within(ahead.distance(position) + TIE, position).unwrap_or(0.0);
        self.leg = Leg::after(&self.route, self.travelled);
    }

    /// What is left. That is at least the last metre, which gives lanes their direction.
    pub fn rest(&self) -> Route {
        let end = self.route.length();
        self.route.section(self.travelled.min(end - 1.0).max(0.0), end)
    }
}

/// What was ordered, beside the lane that a unit is given. The CGF falls back on it where the ground is bad.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    /// The ordered waypoints, and the goal.
    pub points: Rc<[Vec2]>,
    /// At most how many metres from them the lane runs.
    pub offset: f64,
    /// How many metres more than doctrine's leeway it may miss them by.
    pub leeway: f64,
    /// Whether the lane ends short of the goal, where as near as the ground allows will do.
    pub is_stage: bool,
}

impl Axis {
    /// For a move that no order names.
    pub fn improvised() -> Self {
        Self { is_stage: true, ..Self::default() }
    }

    pub fn share(&self, share: Share, doctrine: &Doctrine) -> Self {
        Self { offset: self.offset + share.offset(doctrine).abs(), ..self.clone() }
    }

    /// The ordered point that a point of the lane lies beside, or else that point itself.
    pub fn ordered(&self, point: Vec2) -> Vec2 {
        // At a corner a lane is up to twice as far out.
        let near =
            self.points.iter().copied().filter(|own| own.distance(point) <= 2.0 * self.offset);
        near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }
}

/// Which of the lanes of a mission or context fall to one unit. There is a lane for each platoon,
/// counted from the left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    before: usize,
    own: usize,
    total: usize,
}

impl Share {
    pub const WHOLE: Self = Self { before: 0, own: 1, total: 1 };

    /// The shares of units with these numbers of platoons, from the left.
    pub fn all(platoons: &[usize]) -> impl Iterator<Item = Self> {
        let total = platoons.iter().sum();
        platoons.iter().scan(0, move |next, &own| {
            *next += own;
            Some(Self { before: *next - own, own, total })
        })
    }

    /// How many metres to the right of the whole its middle is.
    pub fn offset(self, doctrine: &Doctrine) -> f64 {
        let lanes_right = self.before as f64 + (self.own as f64 - self.total as f64) / 2.0;
        lanes_right * doctrine.movement.lane_m
    }

    pub fn of_route(self, route: &Route, doctrine: &Doctrine) -> Route {
        route.lane(self.offset(doctrine))
    }

    /// Keeps to the waypoints, which as a rule lie on a road, and takes its lane only at the last.
    pub fn of_march(self, route: &Route, doctrine: &Doctrine) -> Route {
        let (lane, points) = (self.of_route(route, doctrine), route.points());
        let between = points.iter().copied().take(points.len() - 1).skip(1);
        Route::new(lane.points()[0], between.chain([lane.end()]))
    }

    /// A line that is only a point is shared as a route is.
    pub fn of_line(self, line: &Route, doctrine: &Doctrine) -> Route {
        let place = |lanes: usize| line.length() * lanes as f64 / self.total.max(1) as f64;
        match line.points() {
            [_] => self.of_route(line, doctrine),
            _ => line.section(place(self.before), place(self.before + self.own)),
        }
    }
}

/// How far to the right a unit stands, for those that go along a route. Lanes go out in this order, so
/// that no paths cross.
pub(crate) fn rank_across(route: &Route, position: Vec2) -> f64 {
    position.dot(route.direction_at(0.0).unwrap_or(Vec2::NORTH).right())
}

/// The same, for those that spread out along a line.
pub(crate) fn rank_along(line: &Route, position: Vec2) -> f64 {
    if line.length() > 0.0 { line.nearest(position) } else { rank_across(line, position) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rest_after(route: &[(f64, f64)], places: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let points = Vec::from_iter(route.iter().map(|&(x, y)| Vec2::new(x, y)));
        let mut course = Course::new(Route::through(&points).unwrap());
        places.iter().for_each(|&(x, y)| course.follow(Vec2::new(x, y)));
        course.rest().points().iter().map(|point| (point.x.round(), point.y.round())).collect()
    }

    #[test]
    fn the_rest_of_a_route_begins_at_the_point_nearest_to_the_unit() {
        let route = [(0.0, 0.0), (0.0, 1000.0), (1000.0, 1000.0), (1000.0, 2000.0)];
        assert_eq!(rest_after(&route, &[(400.0, 1200.0)]), [(400.0, 1000.0), route[2], route[3]]);
    }

    #[test]
    fn a_route_that_doubles_back_is_followed_out_and_home() {
        let route = [(0.0, 0.0), (0.0, 2000.0), (0.0, 0.0)];
        assert_eq!(rest_after(&route, &[(1500.0, 1000.0)]), [(0.0, 1000.0), route[1], route[2]]);
        assert_eq!(rest_after(&route, &[(0.0, 1800.0), (0.0, 1400.0)]), [(0.0, 1400.0), route[2]]);
    }
}
