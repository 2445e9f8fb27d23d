use std::ops::{Add, Mul, Sub};

/// A point or a displacement on a [`Plane`](crate::Plane), in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Towards the east.
    pub x: f64,
    /// Towards the north.
    pub y: f64,
}

impl Vec2 {
    /// No displacement.
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// The direction of heading zero.
    pub const NORTH: Self = Self::new(0.0, 1.0);

    /// From metres east and north.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector of a heading, clockwise from north.
    pub fn from_heading_degrees(heading: f64) -> Self {
        let (x, y) = libm::sincos(heading.to_radians());
        Self { x, y }
    }

    /// The heading, clockwise from north.
    pub fn heading_degrees(self) -> f64 {
        libm::atan2(self.x, self.y).to_degrees()
    }

    /// The mean of some points, if there are any.
    pub fn centre(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let (sum, count) = points.into_iter().fold((Self::ZERO, 0), |(s, n), p| (s + p, n + 1));
        (count > 0).then(|| sum * (1.0 / f64::from(count)))
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points to the left of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The distance to another point.
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The unit vector, unless this is too short to have a direction.
    pub fn direction(self) -> Option<Self> {
        const MILLIMETRE: f64 = 1e-3;
        let length = self.length();
        (length > MILLIMETRE).then(|| self * (1.0 / length))
    }

    /// Turned a quarter clockwise.
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
