//! Universal Transverse Mercator on WGS 84, by Krüger's series: good to a millimetre in a zone.

use std::fmt;

use crate::LatLon;

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
/// The third flattening.
const N: f64 = 1.0 / (2.0 * 298.257_223_563 - 1.0);
const N2: f64 = N * N;
const N3: f64 = N2 * N;
const CENTRAL_SCALE: f64 = 0.9996;
/// Metres of northing for each radian of rectifying latitude.
const RADIUS: f64 = CENTRAL_SCALE * EQUATORIAL_RADIUS / (1.0 + N) * (1.0 + N2 / 4.0);
const FALSE_EASTING: f64 = 500_000.0;
const SOUTHERN_FALSE_NORTHING: f64 = 10_000_000.0;

const TO_GRID: [f64; 3] = [
    N / 2.0 - 2.0 * N2 / 3.0 + 5.0 * N3 / 16.0,
    13.0 * N2 / 48.0 - 3.0 * N3 / 5.0,
    61.0 * N3 / 240.0,
];
const FROM_GRID: [f64; 3] =
    [-N / 2.0 + 2.0 * N2 / 3.0 - 37.0 * N3 / 96.0, -N2 / 48.0 - N3 / 15.0, -17.0 * N3 / 480.0];
const FROM_CONFORMAL: [f64; 3] =
    [2.0 * N - 2.0 * N2 / 3.0 - 2.0 * N3, 7.0 * N2 / 3.0 - 8.0 * N3 / 5.0, 56.0 * N3 / 15.0];

/// A UTM zone and hemisphere. Shows as `UTM 32N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UtmZone {
    number: u8,
    is_north: bool,
}

impl UtmZone {
    /// The zone, if its number is from 1 to 60.
    pub fn new(number: u8, is_north: bool) -> Option<Self> {
        (1..=60).contains(&number).then_some(Self { number, is_north })
    }

    /// The easting and northing of a point, which may be well outside the zone.
    pub fn project(self, point: LatLon) -> [f64; 2] {
        let eccentricity = 2.0 * N.sqrt() / (1.0 + N);
        let sin_lat = libm::sin(point.lat.to_radians());
        let tan_conformal =
            libm::sinh(libm::atanh(sin_lat) - eccentricity * libm::atanh(eccentricity * sin_lat));
        let (sin_lon, cos_lon) = libm::sincos((point.lon - self.central_meridian()).to_radians());
        let north = libm::atan2(tan_conformal, cos_lon);
        let east = libm::atanh(sin_lon / libm::hypot(1.0, tan_conformal));
        let [east, north] = add_series(TO_GRID, east, north);
        [FALSE_EASTING + RADIUS * east, self.false_northing() + RADIUS * north]
    }

    /// The point at an easting and northing.
    pub fn to_lat_lon(self, [easting, northing]: [f64; 2]) -> LatLon {
        let (east, north) = (easting - FALSE_EASTING, northing - self.false_northing());
        let [east, north] = add_series(FROM_GRID, east / RADIUS, north / RADIUS);
        let conformal = libm::asin(libm::sin(north) / libm::cosh(east));
        let [_, lat] = add_series(FROM_CONFORMAL, 0.0, conformal);
        let from_meridian = libm::atan2(libm::sinh(east), libm::cos(north)).to_degrees();
        let lon = libm::remainder(self.central_meridian() + from_meridian, 360.0);
        LatLon { lat: lat.to_degrees(), lon }
    }

    fn central_meridian(self) -> f64 {
        f64::from(self.number) * 6.0 - 183.0
    }

    fn false_northing(self) -> f64 {
        if self.is_north { 0.0 } else { SOUTHERN_FALSE_NORTHING }
    }
}

impl fmt::Display for UtmZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UTM {}{}", self.number, if self.is_north { 'N' } else { 'S' })
    }
}

/// Adds the sines of even multiples of the complex angle `north + i east` to it.
fn add_series(coefficients: [f64; 3], east: f64, north: f64) -> [f64; 2] {
    coefficients.into_iter().zip([2.0, 4.0, 6.0]).fold([east, north], |[x, y], (size, multiple)| {
        let (sin, cos) = libm::sincos(multiple * north);
        [x + size * cos * libm::sinh(multiple * east), y + size * sin * libm::cosh(multiple * east)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_central_meridian_has_the_length_of_the_meridian_arc() {
        const ARC_TO_45_DEGREES: f64 = 4_984_944.378;
        for (lat, origin) in [(45.0_f64, 0.0), (-45.0, 1e7)] {
            let [x, y] = UtmZone::new(32, lat > 0.0).unwrap().project(LatLon { lat, lon: 9.0 });
            let expected = origin + 0.9996 * ARC_TO_45_DEGREES.copysign(lat);
            assert!(x == 500_000.0 && (y - expected).abs() < 2e-3, "{x} {y}");
        }
    }

    #[test]
    fn points_come_back_where_they_were_even_across_the_date_line() {
        for (number, lat, lon) in [(33, 70.5, 30.0), (19, -33.4, -70.6), (60, -16.8, -179.9)] {
            let (zone, point) = (UtmZone::new(number, lat > 0.0).unwrap(), LatLon { lat, lon });
            let back = zone.to_lat_lon(zone.project(point));
            assert!(back.distance(point) < 5e-3 && (back.lon - lon).abs() < 1e-6, "{back:?}");
        }
    }

    #[test]
    fn there_are_sixty_zones() {
        assert_eq!((UtmZone::new(0, true), UtmZone::new(61, true)), (None, None));
    }
}
