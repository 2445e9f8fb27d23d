//! Positions on the Earth, a local plane, and routes and areas on it.
//!
//! Lengths are metres and angles are radians unless a name says otherwise. All maths goes through
//! `libm`, so every machine computes the same bits.

mod area;
mod earth;
mod plane;
mod route;
mod sector;
mod utm;
mod vector;

pub use area::Area;
pub use earth::{Geocentric, LatLon};
pub use plane::Plane;
pub use route::Route;
pub use sector::Sector;
pub use utm::UtmZone;
pub use vector::Vec2;
