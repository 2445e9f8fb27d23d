//! Heights as a file has them: in its own cells and its own coordinate system.

use std::borrow::Cow;
use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};

use sandtable_geo::{LatLon, Vec2};
use sandtable_input::Diagnostic;

use crate::Bounds;
use crate::crs::Crs;

/// No ground is deeper or higher, so a value outside is a void that the file does not declare.
const EARTHLY_M: RangeInclusive<f64> = -11_500.0..=9_000.0;
/// The usual mark of a void, and the only one that could be a depth.
const USUAL_VOID: f64 = -9_999.0;

/// A height in metres, or NaN for a void.
pub(crate) fn height_or_void(metres: f64) -> f32 {
    if EARTHLY_M.contains(&metres) && metres != USUAL_VOID { metres as f32 } else { f32::NAN }
}

/// Where a file's cells are. A place among them is in cells from the outer corner of the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub crs: Crs,
    pub corner: Vec2,
    /// From one column, and one row, to the next. Rows usually go south, so y is negative.
    pub step: Vec2,
    pub columns: usize,
    pub rows: usize,
}

impl Frame {
    /// Whether it can lie on the Earth, with cells enough to interpolate between.
    pub fn is_possible(&self) -> bool {
        let Bounds { low, high } = self.bounds();
        self.columns.min(self.rows) >= 2
            && [low, high].iter().all(|&corner| self.crs.admits(self.coordinates(corner)))
            && self.cell_m().x > 1e-3
            && self.cell_m().y > 1e-3
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { low: Vec2::ZERO, high: Vec2::new(self.columns as f64, self.rows as f64) }
    }

    pub fn to_cells(self, point: LatLon) -> Vec2 {
        let mut point = self.crs.project(point);
        if self.crs == Crs::Degrees {
            // A file may count from 0 to 360, or go on past the date line.
            let middle = self.coordinates(self.bounds().centre()).x;
            point.x -= 360.0 * ((point.x - middle) / 360.0).round();
        }
        Vec2::new((point.x - self.corner.x) / self.step.x, (point.y - self.corner.y) / self.step.y)
    }

    pub fn to_lat_lon(self, place: Vec2) -> LatLon {
        self.crs.to_lat_lon(self.coordinates(place))
    }

    pub fn covers(&self, point: LatLon) -> bool {
        self.bounds().contains(self.to_cells(point))
    }

    pub fn centre(&self) -> LatLon {
        self.to_lat_lon(self.bounds().centre())
    }

    pub fn outline(&self) -> Vec<LatLon> {
        self.bounds().sides().concat().into_iter().map(|place| self.to_lat_lon(place)).collect()
    }

    /// The width and height on the ground of the middle cell.
    pub fn cell_m(&self) -> Vec2 {
        let middle = self.bounds().centre();
        let length = |step: Vec2| self.centre().distance(self.to_lat_lon(middle + step));
        Vec2::new(length(Vec2::new(1.0, 0.0)), length(Vec2::new(0.0, 1.0)))
    }

    fn coordinates(&self, place: Vec2) -> Vec2 {
        self.corner + Vec2::new(place.x * self.step.x, place.y * self.step.y)
    }
}

/// Evenly spaced columns, or rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub first: usize,
    pub count: usize,
    pub stride: usize,
}

impl Span {
    pub fn adjacent(first: usize, count: usize) -> Self {
        Self { first, count, stride: 1 }
    }

    /// Some of them, by their places in it.
    pub fn part(self, places: Range<usize>) -> Self {
        Self { first: self.first + places.start * self.stride, count: places.len(), ..self }
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |n| self.first + n * self.stride)
    }
}

/// The part of a file that is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub columns: Span,
    pub rows: Span,
}

impl Window {
    pub fn cell(column: usize, row: usize) -> Self {
        Self { columns: Span::adjacent(column, 1), rows: Span::adjacent(row, 1) }
    }

    /// A place among a frame's cells as a place among its own samples, the first being at zero.
    pub fn locate(self, place: Vec2) -> Vec2 {
        let along = |place: f64, span: Span| (place - 0.5 - span.first as f64) / span.stride as f64;
        Vec2::new(along(place.x, self.columns), along(place.y, self.rows))
    }
}

/// The values of a file, which a large one decodes only when they are asked for.
pub(crate) trait Samples: Debug + Send + Sync {
    /// Metres, or NaN in voids, row by row.
    fn read(&self, frame: &Frame, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic>;

    /// Whether they are worked out as they are read. Those have no voids, and are best read a few rows at a time.
    fn are_computed(&self) -> bool {
        false
    }
}

impl Samples for Vec<f32> {
    fn read(&self, frame: &Frame, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic> {
        if window.columns.count * window.rows.count == self.len() {
            return Ok(Cow::Borrowed(self));
        }
        let row = |row| window.columns.indices().map(move |at| self[row * frame.columns + at]);
        Ok(window.rows.indices().flat_map(row).collect())
    }
}

#[derive(Debug)]
pub(crate) struct Raster {
    pub frame: Frame,
    pub samples: Box<dyn Samples>,
}

impl Raster {
    pub fn read(&self, window: Window) -> Result<Cow<'_, [f32]>, Diagnostic> {
        self.samples.read(&self.frame, window)
    }
}
