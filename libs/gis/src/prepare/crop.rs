//! Chooses the rectangle that the terrain covers.

use sandtable_geo::{Geocentric, LatLon, Plane, Vec2};
use sandtable_input::Diagnostic;
use sandtable_terrain::Layout;

use crate::Bounds;
use crate::bounds::extent_in_words;
use crate::raster::Frame;

/// The room for detours is half the extent of the places, within these limits.
const LEAST_MARGIN_M: f64 = 5_000.0;
const GREATEST_MARGIN_M: f64 = 25_000.0;
/// A grid of so many cells is cheap to make and to plan on, so the margin is widened to fill it.
const CHEAP_CELLS: usize = 6_000_000;
const WIDENING_STEP_M: f64 = 500.0;
/// What is kept round a place near a crooked edge of the data, so that its vehicles fit.
const ELBOW_ROOM_M: f64 = 500.0;
/// The corners of a play area 500 km across are nearer than this to any point in it.
const GREATEST_REACH_M: f64 = 750_000.0;
/// Moving the plane to the rectangle's middle turns it a little, which moves the middle.
const CENTRING_ROUNDS: usize = 3;

/// A rectangle with its middle at the origin of its plane.
pub(super) struct Crop {
    origin: LatLon,
    bounds: Bounds,
    /// Of the points that must be on the grid.
    points: Bounds,
}

impl Crop {
    /// The points and a margin, as far as the frames reach. Either may be empty, and is then no limit.
    pub fn choose(frames: &[Frame], points: &[LatLon]) -> Result<Self, Diagnostic> {
        let outlines: Vec<_> = frames.iter().flat_map(Frame::outline).collect();
        let kept = if points.is_empty() { &outlines } else { points };
        if kept.is_empty() {
            return Err(Diagnostic::error("the terrain files hold nothing that is understood")
                .help("`sandtable check` says what is in them"));
        }
        let sum = kept.iter().fold(Geocentric::default(), |sum, at| sum + at.to_geocentric());
        let origin = (sum * (kept.len() as f64).recip()).to_lat_lon();
        if !kept.iter().all(|at| at.distance(origin) <= GREATEST_REACH_M) {
            let extent = extent_in_words(kept.iter().copied());
            return Err(Diagnostic::error(format!("the terrain would be too wide: {extent}"))
                .help("keep to an area about 500 km across"));
        }
        Ok(Self::centred(origin, frames, points, LEAST_MARGIN_M))
    }

    /// All of the frames, if that is cheap and has room for the points. The grid is then the same
    /// wherever they are, so that moving one side's unit does not shift the ground under the other.
    pub fn whole(frames: &[Frame], points: &[LatLon], cell_m: f64) -> Option<Self> {
        let whole = Self::choose(frames, &[]).ok()?;
        let (layout, plane) = (whole.layout(cell_m, usize::MAX), Plane::at(whole.origin));
        let Bounds { low, high } =
            Bounds::around(points.iter().map(|&at| plane.project(at))).grown(ELBOW_ROOM_M);
        let has_room = layout.cell_at(low).and(layout.cell_at(high)).is_some();
        (layout.cells() <= CHEAP_CELLS && has_room).then_some(whole)
    }

    /// With the widest margin that is cheap in cells of that size, and never a narrower one than it
    /// has. A detour to a bridge or a pass may be far longer than the move itself.
    pub fn widened(self, frames: &[Frame], points: &[LatLon], cell_m: f64) -> Self {
        let steps = ((GREATEST_MARGIN_M - LEAST_MARGIN_M) / WIDENING_STEP_M) as u32;
        let margins = (1..=steps).map(|step| LEAST_MARGIN_M + f64::from(step) * WIDENING_STEP_M);
        let margins: Vec<_> = margins.collect();
        let with = |margin_m| Self::centred(self.origin, frames, points, margin_m);
        let is_cheap = |crop: Self| crop.layout(cell_m, usize::MAX).cells() <= CHEAP_CELLS;
        let cheap = &margins[..margins.partition_point(|&margin_m| is_cheap(with(margin_m)))];
        // A crop that gains nothing keeps its origin, and so its very cells.
        let gains = |wider: &Self| (wider.bounds.size() - self.bounds.size()).length() > cell_m;
        cheap.last().map(|&margin_m| with(margin_m)).filter(gains).unwrap_or(self)
    }

    fn centred(origin: LatLon, frames: &[Frame], points: &[LatLon], least_margin_m: f64) -> Self {
        let mut crop = Self::at(origin, frames, points, least_margin_m);
        for _ in 0..CENTRING_ROUNDS {
            let middle = Plane::at(crop.origin).to_lat_lon(crop.bounds.centre());
            crop = Self::at(middle, frames, points, least_margin_m);
        }
        crop
    }

    fn at(origin: LatLon, frames: &[Frame], points: &[LatLon], least_margin_m: f64) -> Self {
        let plane = Plane::at(origin);
        let points = Bounds::around(points.iter().map(|&at| plane.project(at)));
        let margin = points.size().x.max(points.size().y) / 2.0;
        let wanted = (!points.is_empty())
            .then(|| points.grown(margin.clamp(least_margin_m, GREATEST_MARGIN_M)));
        let (mut inner, mut outer) = (Bounds::around([]), Bounds::around([]));
        for frame in frames {
            let part = wanted.map_or(Some(frame.bounds()), |wanted| part_of(frame, origin, wanted));
            if let Some((inside, outside)) = part.map(|part| on_plane(frame, part, &plane)) {
                (inner, outer) = (inner.union(inside), outer.union(outside));
            }
        }
        let data = inner.union(points.grown(ELBOW_ROOM_M).intersection(outer));
        let bounds = match wanted {
            Some(wanted) if frames.is_empty() => wanted,
            Some(wanted) => wanted.intersection(data).union(points),
            None => inner,
        };
        Self { origin, bounds, points }
    }

    pub fn touches(&self, frame: &Frame) -> bool {
        part_of(frame, self.origin, self.bounds).is_some()
    }

    /// With cells of that size, or the least whole number of metres that gives few enough.
    pub fn layout(&self, cell_m: f64, max_cells: usize) -> Layout {
        let (size, Bounds { low, high }) = (self.bounds.size(), self.points);
        let with = |cell_m: f64| {
            let count = |length: f64, farthest: f64| {
                ((length / cell_m) as usize).max((2.0 * farthest / cell_m) as usize + 2)
            };
            let (columns, rows) =
                (count(size.x, high.x.max(-low.x)), count(size.y, high.y.max(-low.y)));
            Layout { origin: self.origin, cell_m, columns, rows }
        };
        let mut layout = with(cell_m);
        while layout.cells() > max_cells {
            layout = with(layout.cell_m + 1.0);
        }
        layout
    }
}

/// The frame's cells under a rectangle of the plane at `origin`, and a few more, if there are any.
pub(super) fn part_of(frame: &Frame, origin: LatLon, bounds: Bounds) -> Option<Bounds> {
    const SPARE_CELLS: f64 = 2.0;
    // Projections fold over far from home, so distant frames are ruled out on the globe.
    let centre = frame.centre();
    let radius = frame.outline().iter().map(|at| at.distance(centre)).fold(0.0, f64::max);
    if centre.distance(origin) > radius + bounds.low.length() + bounds.high.length() {
        return None;
    }
    let plane = Plane::at(origin);
    let outline = bounds.sides().concat().into_iter();
    let cells = Bounds::around(outline.map(|point| frame.to_cells(plane.to_lat_lon(point))));
    Some(cells.grown(SPARE_CELLS).intersection(frame.bounds())).filter(|part| !part.is_empty())
}

/// A rectangle inside the middles of some cells, and one around the cells.
fn on_plane(frame: &Frame, cells: Bounds, plane: &Plane) -> (Bounds, Bounds) {
    let project = |side: Vec<Vec2>| {
        Bounds::around(side.into_iter().map(|place| plane.project(frame.to_lat_lon(place))))
    };
    let outer = project(cells.sides().concat());
    let [left, right, top, bottom] = cells.grown(-0.5).sides().map(project);
    // Columns and rows may run either way.
    let inner = Bounds {
        low: Vec2::new(left.high.x.min(right.high.x), top.high.y.min(bottom.high.y)),
        high: Vec2::new(left.low.x.max(right.low.x), top.low.y.max(bottom.low.y)),
    };
    (if inner.is_empty() { outer } else { inner }, outer)
}

/// Whether a point is on the side of the Earth that a plane shows without folding.
pub(super) fn is_in_view(origin: LatLon, point: LatLon) -> bool {
    const HORIZON_M: f64 = 5_000_000.0;
    origin.distance(point) < HORIZON_M
}

/// The cell that a point of the Earth is in, unless it is off the grid.
pub(crate) fn cell_at(layout: &Layout, point: LatLon) -> Option<usize> {
    let cell = layout.cell_at(Plane::at(layout.origin).project(point));
    cell.filter(|_| is_in_view(layout.origin, point))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_grow_no_more_than_they_must_to_be_few_enough() {
        let crop = Crop::choose(&[], &[LatLon { lat: 60.0, lon: 10.0 }]).unwrap();
        assert_eq!(crop.layout(10.0, 1_000_000).cell_m, 10.0);
        assert_eq!(crop.layout(10.0, 200_000).cell_m, 23.0);
    }

    #[test]
    fn the_margin_widens_while_the_cells_are_cheap_and_never_narrows() {
        let points = [LatLon { lat: 60.0, lon: 10.0 }];
        let side_km = |cell_m| {
            let crop = Crop::choose(&[], &points).unwrap().widened(&[], &points, cell_m);
            (crop.bounds.size().x / 1000.0).round()
        };
        assert_eq!([1.0, 10.0, 90.0].map(side_km), [10.0, 24.0, 50.0]);
    }
}
