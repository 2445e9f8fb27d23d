use std::ops::{Add, Mul, Sub};

use sandtable_proto::bml::Location;

/// The equatorial radius of WGS 84.
const A: f64 = 6_378_137.0;
/// The polar radius of WGS 84.
const B: f64 = A * (1.0 - 1.0 / 298.257_223_563);
/// The square of the first eccentricity.
const E2: f64 = 1.0 - (B * B) / (A * A);

/// A point on the WGS 84 ellipsoid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatLon {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
}

impl LatLon {
    /// Whether it has a latitude from pole to pole, and any finite longitude.
    pub fn is_on_earth(self) -> bool {
        self.lat.abs() <= 90.0 && self.lon.is_finite()
    }

    /// The same point in Earth-centred axes.
    pub fn to_geocentric(self) -> Geocentric {
        let (sin_lat, cos_lat) = libm::sincos(self.lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon.to_radians());
        let n = A / (1.0 - E2 * sin_lat * sin_lat).sqrt();
        Geocentric([n * cos_lat * cos_lon, n * cos_lat * sin_lon, n * (1.0 - E2) * sin_lat])
    }

    /// The distance over the ground, on a sphere of the Earth's mean radius: good to 0.6%.
    pub fn distance(self, other: Self) -> f64 {
        const MEAN_RADIUS: f64 = (2.0 * A + B) / 3.0;
        let (from, to) = (self.to_geocentric().up(), other.to_geocentric().up());
        MEAN_RADIUS * libm::atan2(from.cross(to).length(), from.dot(to))
    }
}

impl From<Location> for LatLon {
    fn from(location: Location) -> Self {
        Self { lat: location.latitude, lon: location.longitude }
    }
}

impl From<LatLon> for Location {
    fn from(point: LatLon) -> Self {
        Self { latitude: point.lat, longitude: point.lon }
    }
}

/// A point or a direction in the Earth-centred, Earth-fixed axes of WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Geocentric(pub [f64; 3]);

impl Geocentric {
    /// The point of the ellipsoid below, by Bowring's formula.
    pub fn to_lat_lon(self) -> LatLon {
        let [x, y, z] = self.0;
        let p = (x * x + y * y).sqrt();
        let (sin, cos) = libm::sincos(libm::atan2(z * A, p * B));
        let lat =
            libm::atan2(z + E2 / (1.0 - E2) * B * sin * sin * sin, p - E2 * A * cos * cos * cos);
        LatLon { lat: lat.to_degrees(), lon: libm::atan2(y, x).to_degrees() }
    }

    /// The point of the ellipsoid below, in these axes.
    pub fn at_sea_level(self) -> Self {
        self.to_lat_lon().to_geocentric()
    }

    /// The unit vector that points straight up from this point of the ellipsoid.
    pub fn up(self) -> Self {
        let [x, y, z] = self.0;
        Self([x, y, z / (1.0 - E2)]).unit()
    }

    /// The Euler angles psi, theta and phi, as the RPR FOM defines them, of a body that stands
    /// level at this point and faces `forward`.
    pub fn orientation(self, forward: Self) -> [f64; 3] {
        let down = self.up() * -1.0;
        let right = down.cross(forward).unit();
        let [x, y, z] = right.cross(down).0;
        [libm::atan2(y, x), -libm::asin(z.clamp(-1.0, 1.0)), libm::atan2(right.0[2], down.0[2])]
    }

    /// The distance from the centre of the Earth, or the length of a direction.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// In axes that make the ellipsoid the unit sphere.
    pub(crate) fn normalised(self) -> Self {
        let [x, y, z] = self.0;
        Self([x / A, y / A, z / B])
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    fn unit(self) -> Self {
        self * (1.0 / self.length())
    }
}

impl Add for Geocentric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Geocentric {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis] - other.0[axis]))
    }
}

impl Mul<f64> for Geocentric {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|value| value * factor))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_known_point_converts_both_ways() {
        let point = LatLon { lat: 45.0, lon: 45.0 }.to_geocentric();
        assert!(
            (point - Geocentric([3_194_419.145, 3_194_419.145, 4_487_348.409])).length() < 1e-2
        );
        let back = (point + point.up() * 2000.0).to_lat_lon();
        assert!((back.lat - 45.0).abs() < 1e-9 && (back.lon - 45.0).abs() < 1e-9);
    }

    #[test]
    fn facing_east_on_the_equator_is_a_quarter_turn_and_a_quarter_roll() {
        let angles = LatLon::default().to_geocentric().orientation(Geocentric([0.0, 1.0, 0.0]));
        for (angle, expected) in angles.into_iter().zip([FRAC_PI_2, 0.0, -FRAC_PI_2]) {
            assert!((angle - expected).abs() < 1e-12, "{angles:?}");
        }
    }

    #[test]
    fn distance_crosses_the_date_line() {
        let distance = LatLon { lat: 0.0, lon: 179.5 }.distance(LatLon { lat: 0.0, lon: -179.5 });
        assert!((distance - 111_195.0).abs() < 1.0, "{distance}");
    }
}
