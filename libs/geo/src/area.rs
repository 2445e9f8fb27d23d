use crate::{Route, Vec2};

/// A polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    outline: Route,
    centre: Vec2,
    radius: f64,
}

impl Area {
    /// The polygon with these corners, if there are at least three.
    pub fn new(corners: &[Vec2]) -> Option<Self> {
        let centre = Vec2::centre(corners.iter().copied()).filter(|_| corners.len() >= 3)?;
        Some(Self::within(Route::new(corners[corners.len() - 1], corners.iter().copied()), centre))
    }

    /// A regular polygon that stands for a circle.
    pub fn around(centre: Vec2, radius: f64) -> Self {
        let corner =
            |hour: i32| centre + Vec2::from_heading_degrees(f64::from(hour % 12 * 30)) * radius;
        Self::within(Route::new(corner(0), (1..=12).map(corner)), centre)
    }

    fn within(outline: Route, centre: Vec2) -> Self {
        let radius =
            outline.points().iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
        Self { outline, centre, radius }
    }

    /// The corners.
    pub fn corners(&self) -> &[Vec2] {
        &self.outline.points()[1..]
    }

    /// The mean of the corners.
    pub fn centre(&self) -> Vec2 {
        self.centre
    }

    /// The distance from the centre to the farthest corner.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether a point is inside it, or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        const ROUNDING_M: f64 = 1e-6;
        point.distance(self.centre) <= self.radius + ROUNDING_M && self.distance(point) == 0.0
    }

    /// How far a point is from the area: zero inside it.
    pub fn distance(&self, point: Vec2) -> f64 {
        let crosses_eastward_ray = |edge: &&[Vec2]| {
            let (a, b) = (edge[0], edge[1]);
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        if self.outline.points().windows(2).filter(crosses_eastward_ray).count() % 2 == 1 {
            return 0.0;
        }
        self.outline.distance(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_is_zero_inside_and_to_the_edge_outside() {
        let corners =
            [(0.0, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 10.0)].map(|(x, y)| Vec2::new(x, y));
        let area = Area::new(&corners).unwrap();
        assert_eq!(area.distance(Vec2::new(9.0, 1.0)), 0.0);
        assert_eq!(area.distance(Vec2::new(-3.0, 5.0)), 3.0);
        assert!(area.contains(Vec2::new(9.0, 1.0)) && area.contains(corners[2]));
        assert!(!area.contains(Vec2::new(-1.0, 5.0)) && !area.contains(Vec2::new(50.0, 5.0)));
        assert_eq!(Area::new(&corners[..2]), None);
    }
}
