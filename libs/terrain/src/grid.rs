//! Heights and kinds of ground, in square cells on a local plane.

use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_processor::{prefetch, vectorised};

use crate::skyline::Skyline;
use crate::survey::Survey;

/// A larger terrain must be coarsened.
pub const MAX_CELLS: usize = 100_000_000;
/// The finest step between two heights, in metres.
const FINEST_STEP: f64 = 0.05;

/// What covers a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Ground {
    /// Fields, heath and rock.
    #[default]
    Open,
    /// A road, with its bridges and tunnels.
    Road,
    /// Trees.
    Forest,
    /// Bog and marsh, and streams that can be forded.
    Swamp,
    /// Houses.
    Buildings,
    /// Lakes, rivers and the sea, which nothing crosses.
    Water,
}

impl Ground {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Open, Self::Road, Self::Forest, Self::Swamp, Self::Buildings, Self::Water];
}

/// Where the cells are. They are numbered row by row, from the south-west.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The middle of the grid, where its plane touches the Earth.
    pub origin: LatLon,
    /// The side of a cell, in metres.
    pub cell_m: f64,
    /// From west to east.
    pub columns: usize,
    /// From south to north.
    pub rows: usize,
}

impl Layout {
    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// A point in units of cells, from the grid's south-west corner.
    #[inline]
    pub fn to_cells(&self, point: Vec2) -> Vec2 {
        point * self.cell_m.recip()
            + Vec2::new((self.columns as i32).into(), (self.rows as i32).into()) * 0.5
    }

    /// The cell that a point is in, unless it is off the grid.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Option<usize> {
        let Vec2 { x, y } = self.to_cells(point);
        // Casts to and from `i32` are much the quicker, and `MAX_CELLS` fits in one.
        let is_on = |place: f64, count: usize| (0.0..f64::from(count as i32)).contains(&place);
        (is_on(x, self.columns) && is_on(y, self.rows))
            .then(|| y as i32 as usize * self.columns + x as i32 as usize)
    }

    /// The middle of a cell.
    pub fn centre_of(&self, cell: usize) -> Vec2 {
        let along =
            |index: usize, count: usize| (index as f64 + 0.5 - count as f64 / 2.0) * self.cell_m;
        Vec2::new(along(cell % self.columns, self.columns), along(cell / self.columns, self.rows))
    }
}

/// The ground of an exercise. Its points are on [`Terrain::plane`].
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub(crate) layout: Layout,
    /// A cell's height is `lowest_m + step_m * level`.
    pub(crate) levels: Vec<u16>,
    pub(crate) lowest_m: f64,
    pub(crate) step_m: f64,
    pub(crate) ground: Vec<Ground>,
    pub(crate) skyline: Skyline,
    pub(crate) survey: Survey,
}

impl Terrain {
    /// Takes a finite height in metres and a kind of ground for each of at least 2 × 2 cells.
    pub fn new(layout: Layout, heights: &[f32], ground: Vec<Ground>) -> Self {
        assert!(layout.columns.min(layout.rows) >= 2);
        assert!(heights.len() == layout.cells() && ground.len() == layout.cells());
        let (lowest, highest) = extremes(heights);
        let step_m = (f64::from(highest - lowest) / f64::from(u16::MAX)).max(FINEST_STEP);
        let per_step = step_m.recip() as f32;
        let mut levels = Vec::with_capacity(heights.len());
        let level = move |height: &f32| whole((height - lowest) * per_step + 0.5);
        vectorised(|| levels.extend(heights.iter().map(level)));
        Self {
            layout,
            levels,
            lowest_m: lowest.into(),
            step_m,
            ground,
            skyline: Skyline::default(),
            survey: Survey::new(&layout),
        }
    }

    /// Where the cells are.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The plane that the cells lie on.
    pub fn plane(&self) -> Plane {
        Plane::at(self.layout.origin)
    }

    /// The kind of ground at a point, unless it is off the terrain.
    pub fn ground_at(&self, point: Vec2) -> Option<Ground> {
        self.layout.cell_at(point).map(|cell| self.ground[cell])
    }

    /// The kind of ground in each cell.
    pub fn grounds(&self) -> &[Ground] {
        &self.ground
    }

    /// The height of a cell's middle, in metres.
    pub fn height_of(&self, cell: usize) -> f64 {
        self.lowest_m + self.step_m * f64::from(self.levels[cell])
    }

    /// Hints that the height at a point is about to be asked for.
    #[inline]
    pub fn prefetch_height(&self, point: Vec2) {
        if let Some(cell) = self.layout.cell_at(point - Vec2::new(0.5, 0.5) * self.layout.cell_m) {
            prefetch(&self.levels[cell]);
            self.levels.get(cell + self.layout.columns).inspect(|&level| prefetch(level));
        }
    }

    /// The height at a point, between the four nearest cells. Off the terrain it is that of the edge.
    pub fn height_at(&self, point: Vec2) -> f64 {
        let Layout { columns, rows, .. } = self.layout;
        let split = |place: f64, count: usize| {
            // Casts to and from `i32` are much the quicker.
            let place = (place - 0.5).clamp(0.0, f64::from(count as i32 - 1));
            let first = (place as i32).min(count as i32 - 2);
            (first as usize, place - f64::from(first))
        };
        let Vec2 { x, y } = self.layout.to_cells(point);
        let ((column, east), (row, north)) = (split(x, columns), split(y, rows));
        let along = |row: usize| {
            let west = row * columns + column;
            self.height_of(west) * (1.0 - east) + self.height_of(west + 1) * east
        };
        along(row) * (1.0 - north) + along(row + 1) * north
    }
}

/// The same as a cast of a number that is not negative, but it vectorises.
#[inline]
fn whole(number: f32) -> u16 {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = (1 << 23) as f32;
    let number = if number < u16::MAX.into() { number } else { u16::MAX.into() };
    let nearest = number + ROUNDER;
    (nearest.to_bits() - u32::from(nearest - ROUNDER > number)) as u16
}

fn extremes(heights: &[f32]) -> (f32, f32) {
    /// So many are followed at once, which lets it vectorise.
    const LANES: usize = 32;
    let (chunks, rest) = heights.as_chunks::<LANES>();
    let (lows, highs) = vectorised(
        #[inline(always)]
        || {
            let (mut lows, mut highs) = ([f32::MAX; LANES], [f32::MIN; LANES]);
            // Those that were written last may still be in the processor's cache.
            for chunk in chunks.iter().rev() {
                for (lane, &height) in chunk.iter().enumerate() {
                    lows[lane] = if lows[lane] < height { lows[lane] } else { height };
                    highs[lane] = if highs[lane] > height { highs[lane] } else { height };
                }
            }
            (lows, highs)
        },
    );
    let of = |lanes: [f32; LANES]| lanes.into_iter().chain(rest.iter().copied());
    (of(lows).fold(f32::MAX, f32::min), of(highs).fold(f32::MIN, f32::max))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_is_a_cast() {
        for number in (0..300_000).map(|i| i as f32 / 4.0) {
            for number in [number, number.next_up(), number.next_down().max(0.0)] {
                assert_eq!(whole(number), number as u16, "{number}");
            }
        }
    }
}
