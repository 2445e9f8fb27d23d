//! A landscape in outline. Its points are kilometres east and north of its centre.

use sandtable_geo::{LatLon, Vec2};

use super::noise::ease;
use crate::Bounds;

pub(super) struct Sketch {
    pub centre: LatLon,
    /// Kilometres from west to east, and from south to north.
    pub size: Vec2,
    /// Picks the detail that the sketch leaves open.
    pub seed: u32,
    /// The height of the lowland and of the lake's surface, in metres.
    pub lowland_m: f64,
    /// Each with its height over the lowland, in metres.
    pub hills: &'static [(Patch, f64)],
    pub lake: Patch,
    pub bogs: &'static [Patch],
    /// Even ground with few trees.
    pub heaths: &'static [Patch],
    /// Each bends through its points. Roads that share a point meet there.
    pub roads: &'static [&'static [(f64, f64)]],
    pub hamlets: &'static [(f64, f64)],
}

/// What is within a radius of a line.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    from: Vec2,
    to: Vec2,
    radius: f64,
}

pub(super) const fn patch(from: (f64, f64), to: (f64, f64), radius: f64) -> Patch {
    Patch { from: Vec2::new(from.0, from.1), to: Vec2::new(to.0, to.1), radius }
}

impl Patch {
    /// The distance from the line, in radii.
    #[inline(always)]
    pub fn radii(&self, point: Vec2) -> f64 {
        let (along, offset) = (self.to - self.from, point - self.from);
        let nearest = along * (offset.dot(along) / along.dot(along)).clamp(0.0, 1.0);
        offset.distance(nearest) / self.radius
    }

    /// 1 on the line, falling smoothly to 0 at the radius.
    #[inline(always)]
    pub fn weight(&self, point: Vec2) -> f64 {
        ease(1.0 - self.radii(point))
    }

    /// Whether it may have any weight within some bounds.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        !Bounds::around([self.from, self.to]).grown(self.radius).intersection(bounds).is_empty()
    }
}
