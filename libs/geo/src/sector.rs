use crate::{Route, Vec2};

/// A place this far along a route from a crossing is past it.
const PAST: f64 = 0.1;

/// The ground to the right of each of some boundaries. Beyond its ends a boundary bounds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sector {
    boundaries: Vec<Route>,
}

impl Sector {
    /// A sector with no boundary.
    pub const EVERYWHERE: &Self = &Self { boundaries: Vec::new() };

    /// The ground to the right of these lines.
    pub fn right_of(boundaries: impl IntoIterator<Item = Route>) -> Self {
        Self { boundaries: boundaries.into_iter().filter(|line| line.length() > 0.0).collect() }
    }

    /// The lines, each with the sector on its right.
    #[inline]
    pub fn boundaries(&self) -> &[Route] {
        &self.boundaries
    }

    /// The same sector after a change of coordinates that mirrors nothing.
    pub fn transformed(&self, change: impl Fn(Vec2) -> Vec2) -> Self {
        let moved = |line: &Route| {
            Route::new(change(line.points()[0]), line.points().iter().copied().map(&change))
        };
        Self::right_of(self.boundaries.iter().map(moved))
    }

    /// Whether a point is inside, and at least `margin` from the boundaries.
    #[inline]
    pub fn contains(&self, point: Vec2, margin: f64) -> bool {
        self.boundaries.iter().all(|line| keeps(line, point, margin))
    }

    /// One that [contains](Self::contains) the same points within `radius` of a centre, with fewer boundaries to try.
    pub fn near(&self, centre: Vec2, radius: f64, margin: f64) -> Self {
        let may_bound = |line: &&Route| !keeps_all(line, centre, radius, margin);
        Self { boundaries: self.boundaries.iter().filter(may_bound).cloned().collect() }
    }

    /// Whether a route goes out over a boundary. One that starts outside may come in.
    pub fn is_left_by(&self, route: &Route) -> bool {
        self.boundaries.iter().any(|line| {
            let mut from = 0.0;
            while let Some(place) = route.section(from, route.length()).crossing(line) {
                from += place + PAST;
                if from >= route.length() {
                    return false;
                }
                if line.offset(route.point_at(from)) < 0.0 {
                    return true;
                }
            }
            false
        })
    }

    /// The point itself, or else the nearest that is `margin` inside.
    pub fn confine(&self, point: Vec2, margin: f64) -> Vec2 {
        self.boundaries.iter().fold(point, |point, line| match keeps(line, point, margin) {
            true => point,
            false => {
                let fence = parallel(line, margin);
                fence.point_at(fence.nearest(point))
            }
        })
    }

    /// A route from the same start through the confined points, led round where a boundary bulges.
    pub fn confine_route(&self, route: &Route, margin: f64) -> Route {
        let mut points = vec![route.points()[0]];
        for &to in &route.points()[1..] {
            let mut leg = Route::new(points[points.len() - 1], [self.confine(to, margin)]);
            for line in &self.boundaries {
                leg = lead_round(&leg, line, margin).unwrap_or(leg);
            }
            points.extend(leg.points());
        }
        Route::new(points[0], points)
    }
}

/// Follows a boundary from where a route first crosses it to where it last does, and cuts the corners. A
/// route that goes out for good, to a point beyond the boundary's end, is led round that end.
fn lead_round(route: &Route, line: &Route, margin: f64) -> Option<Route> {
    let fence = parallel(&line.section(-margin, line.length() + margin), margin);
    let (out, last) = (route.crossing(line)?, route.length() - route.reversed().crossing(line)?);
    let stays_out = line.offset(route.point_at(last + PAST)) < 0.0;
    if last - out < PAST && !stays_out {
        return None;
    }
    let (to, tip) = match (stays_out, line.nearest(route.end()) <= 0.0) {
        (false, _) => (fence.nearest(route.point_at(last)), None),
        (true, true) => (0.0, Some(line.point_at(-margin))),
        (true, false) => (fence.length(), Some(line.point_at(line.length() + margin))),
    };
    let from = fence.nearest(route.point_at(out));
    let round =
        if from <= to { fence.section(from, to) } else { fence.section(to, from).reversed() };
    let (before, after) = (route.section(0.0, out), route.section(last, route.length()));
    let after = tip.map_or(after.points()[1..].into(), |tip| vec![tip, route.end()]);
    let points = [&before.points()[..before.points().len() - 1], round.points(), &after].concat();
    let (verge, mut kept) = (parallel(line, margin / 2.0), vec![route.points()[0]]);
    for pair in points.windows(2) {
        let shortcut = Route::new(kept[kept.len() - 1], [pair[1]]);
        if shortcut.crossing(&verge).or(shortcut.crossing(line)).is_some() {
            kept.push(pair[0]);
        }
    }
    Some(Route::new(kept[0], kept.into_iter().chain([route.end()])))
}

/// The line that runs `margin` to the right of another. Unlike a lane it keeps its side at a sharp
/// corner, where it is squared off outside and cut short inside.
fn parallel(line: &Route, margin: f64) -> Route {
    const SHARPEST: f64 = 0.1;
    let mut points = Vec::new();
    for (&corner, &place) in line.points().iter().zip(line.places()) {
        let [before, after] =
            [place - PAST, place].map(|place| line.direction_at(place).unwrap_or_default());
        match before.dot(after) < 0.0 && before.cross(after) > 0.0 {
            true => points.extend([
                corner + (before.right() + before) * margin,
                corner + (after.right() - after) * margin,
            ]),
            false => points.push(
                corner
                    + (before + after).right() * (margin / (1.0 + before.dot(after)).max(SHARPEST)),
            ),
        }
    }
    Route::new(points[0], points)
}

fn keeps(line: &Route, point: Vec2, margin: f64) -> bool {
    let place = line.nearest(point);
    place <= 0.0 || place >= line.length() || line.offset(point) >= margin
}

/// Whether it is certain to keep every point within `radius` of a centre. A line that bends back has ground on its left
/// next to ground on its right, far from the line itself. So each leg counts that may be the nearest to any of the points.
fn keeps_all(line: &Route, centre: Vec2, radius: f64, margin: f64) -> bool {
    let distance = line.distance(centre);
    let mut legs = line.legs().zip(line.nearest_by_leg(centre));
    distance > radius + margin
        && legs.all(|((_, start, direction, _), (_, gap))| {
            gap > distance + 2.0 * radius || (centre - start).dot(direction.right()) > radius
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(points: &[(f64, f64)]) -> Route {
        Route::through(&points.iter().map(|&(x, y)| Vec2::new(x, y)).collect::<Vec<_>>()).unwrap()
    }

    /// East of a line that runs north, and bulges east in the middle.
    fn sector() -> Sector {
        Sector::right_of([route(&[
            (0.0, 0.0),
            (0.0, 400.0),
            (300.0, 500.0),
            (0.0, 600.0),
            (0.0, 1000.0),
        ])])
    }

    #[test]
    fn a_boundary_bounds_only_the_ground_beside_it() {
        let contains = |x, y| sector().contains(Vec2::new(x, y), 10.0);
        assert!(contains(20.0, 100.0) && contains(-50.0, -1.0) && contains(-50.0, 1001.0));
        assert!(!contains(5.0, 100.0) && !contains(-900.0, 100.0) && !contains(200.0, 500.0));
    }

    #[test]
    fn a_sector_near_a_point_contains_what_the_whole_does_even_by_a_hook_or_a_spiral() {
        let spiral = [
            (0.0, 0.0),
            (0.0, 900.0),
            (900.0, 900.0),
            (900.0, 200.0),
            (400.0, 200.0),
            (400.0, 600.0),
        ];
        let steps = || (-10..50).map(|step| f64::from(step) * 23.0);
        for line in [3, 4, 6].map(|count| route(&spiral[..count])) {
            let mut spared = 0;
            for sector in [line.reversed(), line].map(|line| Sector::right_of([line])) {
                for centre in steps().flat_map(|x| steps().map(move |y| Vec2::new(x, y))) {
                    let near = sector.near(centre, 50.0, 20.0);
                    spared += usize::from(near.boundaries().is_empty());
                    for heading in (0..8).map(|eighth| f64::from(eighth) * 45.0) {
                        let point = centre + Vec2::from_heading_degrees(heading) * 50.0;
                        assert_eq!(
                            near.contains(point, 20.0),
                            sector.contains(point, 20.0),
                            "{point:?}"
                        );
                    }
                }
            }
            assert!(spared > 500, "{spared}");
        }
    }

    #[test]
    fn coming_in_is_not_leaving() {
        assert!(!sector().is_left_by(&route(&[(-50.0, 100.0), (50.0, 100.0)])));
        assert!(sector().is_left_by(&route(&[(-50.0, 100.0), (50.0, 100.0), (-50.0, 200.0)])));
    }

    #[test]
    fn a_point_beyond_the_end_of_a_boundary_is_reached_round_that_end() {
        for goal in [(-400.0, 1100.0), (-400.0, -100.0)] {
            let straight = route(&[(400.0, 500.0), goal]);
            let confined = sector().confine_route(&straight, 20.0);
            assert!(sector().is_left_by(&straight) && !sector().is_left_by(&confined));
            assert_eq!(confined.end(), straight.end());
        }
    }

    #[test]
    fn a_route_is_led_round_a_bulge_and_ends_inside() {
        let straight = route(&[(50.0, 100.0), (-30.0, 900.0)]);
        let confined = sector().confine_route(&straight, 20.0);
        assert!(sector().is_left_by(&straight) && !sector().is_left_by(&confined));
        assert!(confined.end().distance(Vec2::new(20.0, 900.0)) < 1e-6);
    }
}
