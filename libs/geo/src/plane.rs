use crate::{Geocentric, LatLon, Vec2};

/// The plane that touches the Earth at an origin, on which the models do their geometry.
///
/// Points are projected straight onto it. Lengths come out 0.01% short 100 km from the origin, and
/// 0.3% short at 500 km.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    origin: Geocentric,
    east: Geocentric,
    north: Geocentric,
    up: Geocentric,
}

impl Plane {
    /// The plane whose zero is at `origin`.
    pub fn at(origin: impl Into<LatLon>) -> Self {
        let origin = origin.into();
        let (sin_lon, cos_lon) = libm::sincos(origin.lon.to_radians());
        let east = Geocentric([-sin_lon, cos_lon, 0.0]);
        let origin = origin.to_geocentric();
        let up = origin.up();
        Self { origin, east, north: up.cross(east), up }
    }

    /// Where a point of the Earth lies on the plane.
    pub fn project(&self, point: impl Into<LatLon>) -> Vec2 {
        self.project_geocentric(point.into().to_geocentric())
    }

    /// Where a point in Earth-centred axes lies on the plane.
    pub fn project_geocentric(&self, point: Geocentric) -> Vec2 {
        self.project_direction(point - self.origin)
    }

    /// What a displacement or a velocity in Earth-centred axes comes to on the plane.
    pub fn project_direction(&self, direction: Geocentric) -> Vec2 {
        Vec2::new(direction.dot(self.east), direction.dot(self.north))
    }

    /// The point of the ellipsoid that lies at `point` on the plane.
    pub fn to_geocentric(&self, point: Vec2) -> Geocentric {
        let above = self.origin + self.east * point.x + self.north * point.y;
        // The nearer root of |above + up * height| = 1, in axes that make the Earth a unit sphere.
        let (p, u) = (above.normalised(), self.up.normalised());
        let (a, half_b, c) = (u.dot(u), p.dot(u), p.dot(p) - 1.0);
        above + self.up * (-c / (half_b + (half_b * half_b - a * c).max(0.0).sqrt()))
    }

    /// The latitude and longitude of `point`.
    pub fn to_lat_lon(&self, point: Vec2) -> LatLon {
        self.to_geocentric(point).to_lat_lon()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_come_back_where_they_were_anywhere_on_earth() {
        for (lat, lon) in [(69.9, 23.3), (-34.0, -58.0), (0.0, 180.0), (90.0, 0.0)] {
            let plane = Plane::at(LatLon { lat, lon });
            let point = Vec2::new(400_000.0, -250_000.0);
            assert!(plane.project(plane.to_lat_lon(point)).distance(point) < 1e-6);
        }
    }

    #[test]
    fn a_minute_of_latitude_is_a_sea_mile_to_the_north() {
        let plane = Plane::at(LatLon { lat: 45.0, lon: 10.0 });
        let point = plane.project(LatLon { lat: 45.0 + 1.0 / 60.0, lon: 10.0 });
        assert!(point.distance(Vec2::new(0.0, 1852.2)) < 0.1, "{point:?}");
    }
}
