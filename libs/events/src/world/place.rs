use std::sync::Arc;

use crate::Value;

pub(super) type Point = [f64; 2];

/// Something that stays where it is on the plane of `x` and `y`.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) name: Arc<str>,
    pub(crate) owner: Value,
    shape: Shape,
    points: Vec<Point>,
    /// The least and the greatest corner of a box that holds it.
    bounds: [Point; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Polygon,
    Line,
    /// With its radius, which for a mere point is zero.
    Circle(f64),
}

fn minus([x, y]: Point, [a, b]: Point) -> Point {
    [x - a, y - b]
}

fn cross([x, y]: Point, [a, b]: Point) -> f64 {
    x * b - y * a
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    let [x, y] = minus(to, from);
    (x * x + y * y).sqrt()
}

/// A point on the line counts as on its right.
fn is_left_of([from, to]: [Point; 2], point: Point) -> bool {
    cross(minus(to, from), minus(point, from)) > 0.0
}

impl Place {
    pub(crate) fn new(name: &str, shape: Shape, points: Vec<Point>) -> Self {
        let radius = if let Shape::Circle(radius) = shape { radius.abs() } else { 0.0 };
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let bounds = [
            [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min) - radius),
            [0, 1].map(|axis| along(axis).fold(f64::NEG_INFINITY, f64::max) + radius),
        ];
        Self { name: name.into(), owner: Value::None, shape, points, bounds }
    }

    /// A polygon.
    pub fn area(name: &str, corners: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(name, Shape::Polygon, corners.into_iter().collect())
    }

    /// With a radius of zero it is a landmark.
    pub fn circle(name: &str, centre: [f64; 2], radius: f64) -> Self {
        Self::new(name, Shape::Circle(radius), vec![centre])
    }

    /// Its left and its right are as seen from its first point, where `y` is to the left of `x`.
    pub fn line(name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(name, Shape::Line, points.into_iter().collect())
    }

    /// What the events of entering, leaving and crossing it have as `owner`.
    pub fn owned_by(self, owner: impl Into<Value>) -> Self {
        Self { owner: owner.into(), ..self }
    }

    /// The same, with each point in other coordinates.
    pub(crate) fn projected<E>(
        &self,
        to_plane: impl Fn(Point) -> Result<Point, E>,
    ) -> Result<Self, E> {
        let points = self.points.iter().copied().map(to_plane).collect::<Result<_, _>>()?;
        Ok(Self::new(&self.name, self.shape, points).owned_by(self.owner.clone()))
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let ends = self.points.last().zip(self.points.first());
        let closing = ends.filter(|_| self.shape != Shape::Line).map(|(&a, &b)| [a, b]);
        self.points.array_windows().copied().chain(closing)
    }

    pub(super) fn centre(&self) -> Point {
        let count = self.points.len() as f64;
        [0, 1].map(|axis| self.points.iter().map(|point| point[axis]).sum::<f64>() / count)
    }

    pub(super) fn size(&self) -> f64 {
        match self.shape {
            Shape::Circle(radius) => std::f64::consts::PI * radius * radius,
            _ => self.edges().map(|[a, b]| cross(a, b)).sum::<f64>().abs() / 2.0,
        }
    }

    /// A distance that none of it is nearer than. It is quick to tell, and zero or less for a point that it contains.
    pub(super) fn least_distance(&self, [x, y]: Point) -> f64 {
        let [[west, south], [east, north]] = self.bounds;
        let most = |a: f64, b: f64| if a > b { a } else { b };
        most(most(west - x, x - east), most(south - y, y - north))
    }

    #[inline]
    pub(super) fn contains(&self, point: Point) -> bool {
        let is_passed = |&[a, b]: &[Point; 2]| {
            (a[1] > point[1]) != (b[1] > point[1]) && is_left_of([a, b], point) == (b[1] > a[1])
        };
        match self.shape {
            _ if self.least_distance(point) > 0.0 => false,
            Shape::Polygon => self.edges().filter(is_passed).count() % 2 == 1,
            Shape::Line => false,
            Shape::Circle(radius) => distance(self.points[0], point) < radius,
        }
    }

    /// To its outline, from either side.
    pub(super) fn clearance(&self, point: Point) -> f64 {
        let to_edge = |[a, b]: [Point; 2]| {
            let ([x, y], [dx, dy]) = (minus(point, a), minus(b, a));
            let share =
                ((x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            distance([x, y], [dx * share, dy * share])
        };
        let nearest = self.edges().map(to_edge).fold(f64::INFINITY, f64::min);
        if let Shape::Circle(radius) = self.shape { (nearest - radius).abs() } else { nearest }
    }

    /// Which side of a line a move has taken something to, if it has gone over and not back.
    pub(super) fn crossing(&self, way: [Point; 2]) -> Option<&'static str> {
        let to_the_left = |edge: [Point; 2]| {
            let is_met = is_left_of(way, edge[0]) != is_left_of(way, edge[1]);
            let [from, to] = way.map(|point| i32::from(is_met && is_left_of(edge, point)));
            to - from
        };
        match self.edges().filter(|_| self.shape == Shape::Line).map(to_the_left).sum::<i32>() {
            0 => None,
            1.. => Some("left"),
            _ => Some("right"),
        }
    }
}
