//! How fast a vehicle goes on each kind of ground and slope.

use sandtable_geo::Vec2;

use crate::{Ground, Terrain};

/// Slopes are rounded to this, so that a cell's ground and slope fit in one byte.
const SLOPE_STEP: f64 = 0.025;
/// The number of slopes told apart. The last stands for all that are steeper.
pub(crate) const SLOPES: u8 = 51;
/// Off the roads, this slope takes as much power as the ground itself does, and so halves the speed.
const HALVING_SLOPE: f64 = 0.15;

/// What a vehicle can drive on. Speeds are in m/s on the level, and 0 means that it cannot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mobility {
    /// On roads and bridges.
    pub road: f64,
    /// Across open country.
    pub open: f64,
    /// Among trees.
    pub forest: f64,
    /// Through swamp and fords.
    pub swamp: f64,
    /// Among houses.
    pub buildings: f64,
    /// The steepest ground off the roads, as rise over run.
    pub max_slope: f64,
}

impl Mobility {
    /// What both can do.
    pub fn with(self, other: Self) -> Self {
        Self {
            road: self.road.min(other.road),
            open: self.open.min(other.open),
            forest: self.forest.min(other.forest),
            swamp: self.swamp.min(other.swamp),
            buildings: self.buildings.min(other.buildings),
            max_slope: self.max_slope.min(other.max_slope),
        }
    }

    pub(crate) fn fastest(&self) -> f64 {
        [self.road, self.open, self.forest, self.swamp, self.buildings]
            .into_iter()
            .fold(0.0, f64::max)
    }

    /// In m/s.
    #[inline]
    pub(crate) fn speed(&self, going: Going) -> f64 {
        // A road is cut into its hillside, whose slope says only how much it winds and climbs.
        let halving_slope = if going.ground() == Ground::Road { 1.0 } else { HALVING_SLOPE };
        self.level_speed(going) / (1.0 + going.slope() / halving_slope)
    }

    /// What its speed would be with no slope, or 0 if it cannot drive there.
    #[inline]
    pub(crate) fn level_speed(&self, going: Going) -> f64 {
        let speed = match going.ground() {
            Ground::Road => return self.road,
            Ground::Open => self.open,
            Ground::Forest => self.forest,
            Ground::Swamp => self.swamp,
            Ground::Buildings => self.buildings,
            Ground::Water => 0.0,
        };
        const ROUNDING: f64 = 1e-9;
        if going.slope() <= self.max_slope + ROUNDING { speed } else { 0.0 }
    }
}

/// A cell's ground and slope: all that any vehicle's speed depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Going(pub u8);

impl Going {
    /// Water, and whatever is off the terrain.
    pub const NONE: Self = Self(u8::MAX);

    /// From the square of the slope, in steps.
    #[inline(always)]
    fn new(ground: Ground, steps_squared: f32) -> Self {
        // Adding 2²³ leaves the nearest whole number in the low bits. Unlike a cast, it vectorises.
        let steps = steps_squared.sqrt();
        let steps = if steps < f32::from(SLOPES - 1) { steps } else { f32::from(SLOPES - 1) };
        let slope = (steps + 8_388_608.0).to_bits() as u8;
        Self((ground as u8 * SLOPES).saturating_add(slope))
    }

    pub fn ground(self) -> Ground {
        Ground::ALL[usize::from(self.0 / SLOPES)]
    }

    fn slope(self) -> f64 {
        f64::from(self.0 % SLOPES) * SLOPE_STEP
    }
}

impl Terrain {
    /// The steps of slope that one level of difference across two cells makes.
    #[inline]
    fn slope_scale(&self) -> f32 {
        (self.step_m / (2.0 * self.layout.cell_m * SLOPE_STEP)) as f32
    }

    /// The slope is that between the cell's neighbours, or at an edge between it and its neighbour.
    #[inline]
    pub(crate) fn going(&self, column: usize, row: usize) -> Going {
        let (columns, rows) = (self.layout.columns, self.layout.rows);
        if column >= columns || row >= rows {
            return Going::NONE;
        }
        let (cell, scale) = (row * columns + column, self.slope_scale());
        let rise = |index: usize, count: usize, stride: usize| {
            let level = |cell: usize| i32::from(self.levels[cell]);
            let rise = match index {
                0 => 2 * (level(cell + stride) - level(cell)),
                _ if index + 1 == count => 2 * (level(cell) - level(cell - stride)),
                _ => level(cell + stride) - level(cell - stride),
            };
            rise as f32 * scale
        };
        let (east, north) = (rise(column, columns, 1), rise(row, rows, columns));
        Going::new(self.ground[cell], east * east + north * north)
    }

    /// The [`Self::going`] of the cells from one eastwards, many times faster than singly.
    pub(crate) fn goings<const N: usize>(&self, column: usize, row: usize) -> [Going; N] {
        let (columns, rows) = (self.layout.columns, self.layout.rows);
        let mut goings = [Going::NONE; N];
        if column >= columns || row >= rows {
            return goings;
        }
        let end = N.min(columns - column);
        let is_inner_row = 0 < row && row + 1 < rows;
        let first = usize::from(column == 0);
        let count = if is_inner_row { N.min(columns - 1 - column) - first } else { 0 };
        if count > 0 {
            let (cell, scale) = (row * columns + column + first, self.slope_scale());
            let [west, east, south, north] = [cell - 1, cell + 1, cell - columns, cell + columns]
                .map(|start| &self.levels[start..][..count]);
            let (ground, goings) = (&self.ground[cell..][..count], &mut goings[first..][..count]);
            let rise = |from: u16, to: u16| (i32::from(to) - i32::from(from)) as f32 * scale;
            for i in 0..count {
                let (east, north) = (rise(west[i], east[i]), rise(south[i], north[i]));
                goings[i] = Going::new(ground[i], east * east + north * north);
            }
        }
        for i in (0..first).chain(first + count..end) {
            goings[i] = self.going(column + i, row);
        }
        goings
    }

    /// The going at a point.
    pub(crate) fn going_at(&self, point: Vec2) -> Going {
        let place = self.layout.to_cells(point);
        let is_on = place.x >= 0.0 && place.y >= 0.0;
        if is_on {
            self.going(place.x as u32 as usize, place.y as u32 as usize)
        } else {
            Going::NONE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;

    #[test]
    fn a_row_of_goings_is_the_same_as_each_alone_even_at_the_edges() {
        for (columns, rows) in [(2, 2), (2, 5), (16, 3), (17, 4), (41, 6)] {
            let layout = Layout { origin: Default::default(), cell_m: 10.0, columns, rows };
            let heights: Vec<f32> =
                (0..layout.cells()).map(|i| (i * i % 97) as f32 / 5.0).collect();
            let ground = Ground::ALL.into_iter().cycle().take(layout.cells()).collect();
            let terrain = Terrain::new(layout, &heights, ground);
            for (column, row) in (0..=columns).flat_map(|x| (0..=rows).map(move |y| (x, y))) {
                let singly: [Going; 16] = std::array::from_fn(|i| terrain.going(column + i, row));
                assert_eq!(terrain.goings(column, row), singly);
            }
        }
    }
}
