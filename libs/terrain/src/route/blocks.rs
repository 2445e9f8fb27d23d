//! Numbers the blocks and the patches of the terrain's survey.
//!
//! A set of a block's cells is a `u64`, whose bits run row by row from the south-west.

use std::sync::Arc;

use sandtable_geo::Vec2;

use super::line::Cell;
use crate::Terrain;
use crate::mobility::Going;
pub use crate::survey::{CELLS, SIDE};
use crate::survey::{PATCH, PATCH_BLOCKS, PATCH_SIDE};

/// The width of the ring round the terrain, in cells.
const RING: i32 = PATCH_SIDE as i32;
pub const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
pub const EAST_EDGE: u64 = WEST_EDGE << 7;

/// The numbers of the cells in a set.
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}

/// A set, with the cells of the block that share an edge with it.
pub fn spread(set: u64) -> u64 {
    set | set << SIDE | set >> SIDE | (set & !EAST_EDGE) << 1 | (set & !WEST_EDGE) >> 1
}

/// For each cell, all bits if it is in a set and otherwise none.
#[inline(always)]
pub fn masks_of(set: u64) -> [u8; CELLS] {
    /// Each byte has one bit, in order.
    const DIAGONAL: u64 = 0x8040_2010_0804_0201;
    let mut masks = [0; CELLS];
    for (masks, row) in masks.as_chunks_mut().0.iter_mut().zip(set.to_le_bytes()) {
        *masks = ((u64::from(row) * WEST_EDGE) & DIAGONAL).to_le_bytes();
    }
    masks.iter_mut().for_each(|mask| *mask = if *mask == 0 { 0 } else { u8::MAX });
    masks
}

/// The cells whose going is one of the `count` from `first` on.
#[inline(always)]
pub fn cells_with(goings: &[Going; CELLS], first: u8, count: u8) -> u64 {
    /// Multiplying by this moves the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; CELLS];
    for (flag, going) in flags.iter_mut().zip(goings) {
        *flag = u8::from(going.0.wrapping_sub(first) < count);
    }
    let rows = flags.as_chunks::<SIDE>().0.iter().rev();
    rows.fold(0, |set, &row| set << SIDE | u64::from_le_bytes(row).wrapping_mul(GATHER) >> 56)
}

/// A ring of impassable patches surrounds the terrain, so that every
/// block on it has eight neighbours.
pub struct Blocks {
    terrain: Arc<Terrain>,
    /// The blocks of the terrain, from west to east and from south to north.
    counts: [usize; 2],
    /// A block's number is its row shifted by this, and its column.
    shift: u32,
    patch_columns: usize,
    patch_rows: usize,
}

impl Blocks {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let counts = [terrain.layout.columns, terrain.layout.rows].map(|it| it.div_ceil(SIDE));
        let [patch_columns, patch_rows] = counts.map(|blocks| blocks.div_ceil(PATCH) + 2);
        Self {
            terrain,
            counts,
            shift: (patch_columns * PATCH).next_power_of_two().ilog2(),
            patch_columns,
            patch_rows,
        }
    }

    /// More than the number of any block.
    pub fn len(&self) -> usize {
        (self.patch_rows * PATCH) << self.shift
    }

    /// How many patches there are.
    pub fn patches(&self) -> usize {
        self.patch_columns * self.patch_rows
    }

    /// The block of a cell that is on or next to the grid, and its number in that block.
    #[inline]
    pub fn locate(&self, (column, row): Cell) -> (usize, usize) {
        let [column, row] = [(column + RING) as usize, (row + RING) as usize];
        (self.at(column / SIDE, row / SIDE), row % SIDE * SIDE + column % SIDE)
    }

    /// The cell with a given number in a block, for any number.
    #[inline]
    pub fn cells_of(&self, block: usize) -> impl Fn(usize) -> Cell + use<> {
        let (column, row) = self.place_of(block);
        let [west, south] = [(column * SIDE) as i32 - RING, (row * SIDE) as i32 - RING];
        move |bit| (west + (bit % SIDE) as i32, south + (bit / SIDE) as i32)
    }

    /// The 3 × 3 blocks around one on the terrain, row by row from the south-west.
    #[inline]
    pub fn around(&self, block: usize) -> [usize; 9] {
        let [south, north] = [block - self.at(0, 1), block + self.at(0, 1)];
        [south - 1, south, south + 1, block - 1, block, block + 1, north - 1, north, north + 1]
    }

    /// The blocks of the terrain that reach into the square around a place.
    pub fn within(&self, place: Vec2, reach: f64) -> impl Iterator<Item = usize> {
        let range = |middle: f64, count: usize| {
            let index =
                |cells: f64| ((cells / SIDE as f64 + 1.0) as usize).min(count + 1) + PATCH - 1;
            index(middle - reach).max(PATCH)..=index(middle + reach).min(count + PATCH - 1)
        };
        let across = range(place.x, self.counts[0]);
        range(place.y, self.counts[1])
            .flat_map(move |row| across.clone().map(move |column| self.at(column, row)))
    }

    /// The patch of a block, and its number there.
    #[inline]
    pub fn patch_of(&self, block: usize) -> (usize, usize) {
        let (column, row) = self.place_of(block);
        (row / PATCH * self.patch_columns + column / PATCH, row % PATCH * PATCH + column % PATCH)
    }

    /// In the order of their numbers there.
    pub fn in_patch(&self, patch: usize) -> [usize; PATCH_BLOCKS] {
        let first = self.at(patch % self.patch_columns, patch / self.patch_columns) * PATCH;
        std::array::from_fn(|i| first + self.at(i % PATCH, i / PATCH))
    }

    /// Those of a patch on the terrain, and one more on each side, by row and column.
    pub fn in_and_round_patch(&self, patch: usize) -> [[usize; PATCH + 2]; PATCH + 2] {
        let first = self.in_patch(patch)[0] - self.at(1, 1);
        std::array::from_fn(|row| std::array::from_fn(|column| first + self.at(column, row)))
    }

    #[inline]
    pub fn goings(&self, block: usize) -> &[Going; CELLS] {
        let (column, row) = self.cells_of(block)(0);
        self.terrain.goings_around(column as usize, row as usize)
    }

    #[inline]
    pub fn going(&self, (column, row): Cell) -> Going {
        self.terrain.going(column as usize, row as usize)
    }

    #[inline]
    fn at(&self, column: usize, row: usize) -> usize {
        row << self.shift | column
    }

    #[inline]
    fn place_of(&self, block: usize) -> (usize, usize) {
        (block & ((1 << self.shift) - 1), block >> self.shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_has_a_mask_for_just_its_cells() {
        for set in [0, u64::MAX, WEST_EDGE, 0x8e01_37f0_00ff_5a81] {
            let mut masks = [0; CELLS];
            bits(set).for_each(|bit| masks[bit] = u8::MAX);
            assert_eq!(masks_of(set), masks);
        }
    }
}
