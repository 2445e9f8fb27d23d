//! The going of every cell, in blocks of 8 × 8. A patch of blocks is worked out when any thread first asks for it.

use std::sync::OnceLock;

use sandtable_geo::Vec2;
use sandtable_processor::{prefetch, vectorised};

use crate::mobility::{Going, SLOPE_STEP};
use crate::{Layout, Terrain};

/// The cells along a block's side.
pub const SIDE: usize = 8;
/// The cells in a block. They run row by row from the south-west.
pub const CELLS: usize = SIDE * SIDE;
/// The blocks along a patch's side.
pub const PATCH: usize = 4;
/// The blocks in a patch, which run the same way.
pub const PATCH_BLOCKS: usize = PATCH * PATCH;
/// The cells along a patch's side.
pub const PATCH_SIDE: usize = PATCH * SIDE;

type Patch = [[Going; CELLS]; PATCH_BLOCKS];

#[derive(Clone, Debug)]
pub struct Survey {
    patches: Box<[OnceLock<Box<Patch>>]>,
    patch_columns: usize,
}

/// It follows from the rest of the terrain.
impl PartialEq for Survey {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Survey {
    pub fn new(layout: &Layout) -> Self {
        let [columns, rows] = [layout.columns, layout.rows].map(|it| it.div_ceil(PATCH_SIDE));
        Self { patches: vec![OnceLock::new(); columns * rows].into(), patch_columns: columns }
    }
}

impl Terrain {
    /// Those of the block that a cell is in, which may be off the grid.
    #[inline]
    pub(crate) fn goings_around(&self, column: usize, row: usize) -> &[Going; CELLS] {
        if column >= self.layout.columns || row >= self.layout.rows {
            return &[Going::NONE; CELLS];
        }
        let Survey { patches, patch_columns } = &self.survey;
        let patch = patches[row / PATCH_SIDE * patch_columns + column / PATCH_SIDE]
            .get_or_init(|| self.patch_from(column - column % PATCH_SIDE, row - row % PATCH_SIDE));
        &patch[row / SIDE % PATCH * PATCH + column / SIDE % PATCH]
    }

    #[inline]
    pub(crate) fn going(&self, column: usize, row: usize) -> Going {
        self.goings_around(column, row)[row % SIDE * SIDE + column % SIDE]
    }

    fn patch_from(&self, west: usize, south: usize) -> Box<Patch> {
        self.prefetch_patch(west, south);
        let mut patch = Box::new([[Going::NONE; CELLS]; PATCH_BLOCKS]);
        vectorised(
            #[inline(always)]
            || {
                for row in 0..PATCH_SIDE {
                    let (cells, blocks) =
                        (self.measure_row(west, south + row), &mut patch[row / SIDE * PATCH..]);
                    for (block, part) in blocks.iter_mut().zip(cells.as_chunks().0) {
                        block.as_chunks_mut::<SIDE>().0[row % SIDE] = *part;
                    }
                }
            },
        );
        patch
    }

    /// A patch's rows lie far apart in memory.
    fn prefetch_patch(&self, west: usize, south: usize) {
        let Layout { columns, rows, .. } = self.layout;
        let east = (west + PATCH_SIDE).min(columns - 1);
        for row in south..rows.min(south + PATCH_SIDE + 1) {
            let cells = row * columns + west..=row * columns + east;
            prefetch(&self.levels[cells.clone()]);
            prefetch(&self.ground[cells]);
        }
    }

    /// The steps of slope that one level of difference across two cells makes.
    #[inline]
    fn slope_scale(&self) -> f32 {
        (self.step_m / (2.0 * self.layout.cell_m * SLOPE_STEP)) as f32
    }

    /// The slope is that between the cell's neighbours, or at an edge between it and its neighbour.
    fn measure(&self, column: usize, row: usize) -> Going {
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

    /// The same for the cells from one eastwards. Away from the edges it is many times faster than singly.
    #[inline(always)]
    fn measure_row(&self, column: usize, row: usize) -> [Going; PATCH_SIDE] {
        let (columns, rows) = (self.layout.columns, self.layout.rows);
        if column == 0 || row == 0 || column + PATCH_SIDE >= columns || row + 1 >= rows {
            return std::array::from_fn(|i| self.measure(column + i, row));
        }
        let (cell, scale) = (row * columns + column, self.slope_scale());
        let from = |start: usize| &self.levels[start..][..PATCH_SIDE];
        let [west, east, south, north] =
            [from(cell - 1), from(cell + 1), from(cell - columns), from(cell + columns)];
        let (ground, mut goings) = (&self.ground[cell..][..PATCH_SIDE], [Going::NONE; PATCH_SIDE]);
        let rise = |from: u16, to: u16| (i32::from(to) - i32::from(from)) as f32 * scale;
        for i in 0..PATCH_SIDE {
            let (east, north) = (rise(west[i], east[i]), rise(south[i], north[i]));
            goings[i] = Going::new(ground[i], east * east + north * north);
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
    use crate::Ground;

    #[test]
    fn the_survey_has_what_each_cell_measures_alone_even_at_the_edges() {
        for (columns, rows) in [(2, 2), (2, 5), (16, 3), (17, 4), (32, 64), (65, 33), (97, 5)] {
            let layout = Layout { origin: Default::default(), cell_m: 10.0, columns, rows };
            let heights: Vec<f32> =
                (0..layout.cells()).map(|i| (i * i % 97) as f32 / 5.0).collect();
            let ground = Ground::ALL.into_iter().cycle().take(layout.cells()).collect();
            let terrain = Terrain::new(layout, &heights, ground);
            for (column, row) in (0..=columns).flat_map(|x| (0..=rows).map(move |y| (x, y))) {
                assert_eq!(terrain.going(column, row), terrain.measure(column, row));
            }
        }
    }
}
