//! The coordinate systems that heights may come in.

use std::fmt;

use sandtable_geo::{LatLon, UtmZone, Vec2};

/// On WGS 84, or on a datum within a few metres of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crs {
    /// x is the longitude and y the latitude.
    Degrees,
    Utm(UtmZone),
}

impl Crs {
    pub fn project(self, point: LatLon) -> Vec2 {
        let [x, y] = match self {
            Self::Degrees => [point.lon, point.lat],
            Self::Utm(zone) => zone.project(point),
        };
        Vec2::new(x, y)
    }

    pub fn to_lat_lon(self, Vec2 { x, y }: Vec2) -> LatLon {
        match self {
            Self::Degrees => LatLon { lat: y, lon: x },
            Self::Utm(zone) => zone.to_lat_lon([x, y]),
        }
    }

    /// Whether a point can be one of this system's. Some countries stretch one UTM zone over many.
    pub fn admits(self, Vec2 { x, y }: Vec2) -> bool {
        match self {
            Self::Degrees => x.abs() <= 361.0 && y.abs() <= 91.0,
            Self::Utm(_) => (-1.5e6..=2.5e6).contains(&x) && (-2e6..=12e6).contains(&y),
        }
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Degrees => f.write_str("degrees"),
            Self::Utm(zone) => zone.fmt(f),
        }
    }
}
