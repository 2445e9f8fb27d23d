//! Rectangles on a plane, and how their like on the Earth are put in words.

use sandtable_geo::{LatLon, Vec2};
use sandtable_terrain::Layout;

/// A rectangle along the axes. It is empty if a low side is beyond the high one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub low: Vec2,
    /// The corner with the greatest.
    pub high: Vec2,
}

impl Bounds {
    /// The least that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let far = Vec2::new(f64::INFINITY, f64::INFINITY);
        let empty = Self { low: far, high: far * -1.0 };
        points.into_iter().fold(empty, |all, point| all.union(Self { low: point, high: point }))
    }

    /// What a terrain's cells cover of its plane.
    pub fn of(layout: &Layout) -> Self {
        let high = Vec2::new(layout.columns as f64, layout.rows as f64) * (layout.cell_m / 2.0);
        Self { low: high * -1.0, high }
    }

    /// The least that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { low: least(self.low, other.low), high: greatest(self.high, other.high) }
    }

    /// What both hold.
    pub fn intersection(self, other: Self) -> Self {
        Self { low: greatest(self.low, other.low), high: least(self.high, other.high) }
    }

    /// Wider by a margin on every side.
    pub fn grown(self, margin: f64) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        !(self.low.x <= self.high.x && self.low.y <= self.high.y)
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(self, point: Vec2) -> bool {
        (self.low.x..=self.high.x).contains(&point.x)
            && (self.low.y..=self.high.y).contains(&point.y)
    }

    /// The width and the height.
    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        (self.low + self.high) * 0.5
    }

    /// Points along the sides of low x, high x, low y and high y: enough to follow a side that a
    /// projection bends.
    pub(crate) fn sides(self) -> [Vec<Vec2>; 4] {
        const PARTS: u32 = 32;
        let Self { low, high } = self;
        let (upper_left, lower_right) = (Vec2::new(low.x, high.y), Vec2::new(high.x, low.y));
        [(low, upper_left), (lower_right, high), (low, lower_right), (upper_left, high)].map(
            |(from, to)| {
                let at = |part| from + (to - from) * (f64::from(part) / f64::from(PARTS));
                (0..=PARTS).map(at).collect()
            },
        )
    }
}

fn least(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.min(b.x), a.y.min(b.y))
}

fn greatest(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.max(b.x), a.y.max(b.y))
}

/// Says which latitudes and longitudes the points span.
pub(crate) fn extent_in_words(points: impl IntoIterator<Item = LatLon>) -> String {
    let Bounds { low, high } = Bounds::around(points.into_iter().map(|p| Vec2::new(p.lon, p.lat)));
    format!("latitude {:.4} to {:.4}, longitude {:.4} to {:.4}", low.y, high.y, low.x, high.x)
}
