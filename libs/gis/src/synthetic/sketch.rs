//! A landscape in outline. Its points are kilometres east and north of its centre.

use sandtable_geo::{LatLon, Vec2};

use super::noise::ease;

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

/// The hills, bogs and heaths of a strip of a sketch.
pub(super) struct Band {
    pub hills: Vec<(Patch, f64)>,
    pub bogs: Vec<Patch>,
    pub heaths: Vec<Patch>,
}

impl Sketch {
    /// That of all which come within a distance of a line from west to east.
    pub fn band(&self, north: f64, distance: f64) -> Band {
        let is_near = |Patch { from, to, radius }: &Patch| {
            is_within(radius + distance, north, [from.y, to.y])
        };
        Band {
            hills: self.hills.iter().copied().filter(|(hill, _)| is_near(hill)).collect(),
            bogs: self.bogs.iter().copied().filter(is_near).collect(),
            heaths: self.heaths.iter().copied().filter(is_near).collect(),
        }
    }
}

/// Whether a number is less than a distance from the span between two others.
fn is_within(distance: f64, at: f64, [a, b]: [f64; 2]) -> bool {
    (2.0 * at - a - b).abs() < (b - a).abs() + 2.0 * distance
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
    pub fn radii(&self, point: Vec2) -> f64 {
        let (along, offset) = (self.to - self.from, point - self.from);
        let nearest = along * (offset.dot(along) / along.dot(along)).clamp(0.0, 1.0);
        offset.distance(nearest) / self.radius
    }

    /// 1 on the line, falling smoothly to 0 at the radius.
    #[inline]
    pub fn weight(&self, point: Vec2) -> f64 {
        let Self { from, to, radius } = *self;
        // Its band has left out most of those that are too far north or south.
        let may_reach = is_within(radius, point.x, [from.x, to.x]);
        if may_reach { ease(1.0 - self.radii(point)) } else { 0.0 }
    }
}
