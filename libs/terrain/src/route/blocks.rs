//! The going of every cell, in blocks of 8 × 8 that are worked out when first asked for.
//!
//! A set of a block's cells is a `u64`, whose bits run row by row from the south-west.

use std::sync::Arc;

use sandtable_geo::Vec2;

use super::line::Cell;
use crate::Terrain;
use crate::mobility::Going;

/// The cells along a block's side.
pub const SIDE: usize = 8;
/// The cells in a block.
pub const CELLS: usize = SIDE * SIDE;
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

/// All mobilities share these. A ring of impassable blocks surrounds the terrain, so that every
/// block on it has eight neighbours.
pub struct Blocks {
    terrain: Arc<Terrain>,
    columns: usize,
    rows: usize,
    /// For each block, its place in `goings` plus one, or 0 while it is not known.
    index: Vec<u32>,
    goings: Vec<[Going; CELLS]>,
}

impl Blocks {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let layout = terrain.layout;
        let [columns, rows] = [layout.columns, layout.rows].map(|cells| cells.div_ceil(SIDE) + 2);
        Self { terrain, columns, rows, index: vec![0; columns * rows], goings: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// The block of a cell that is on or next to the grid, and its number in that block.
    pub fn locate(&self, (column, row): Cell) -> (usize, usize) {
        let [column, row] = [column, row].map(|index| (index + SIDE as i32) as usize);
        (row / SIDE * self.columns + column / SIDE, row % SIDE * SIDE + column % SIDE)
    }

    /// The cell with a given number in a block, for any number.
    pub fn cells_of(&self, block: usize) -> impl Fn(usize) -> Cell + use<> {
        let (block, columns) = (block as i32, self.columns as i32);
        let [west, south] = [block % columns, block / columns].map(|i| (i - 1) * SIDE as i32);
        move |bit| (west + (bit % SIDE) as i32, south + (bit / SIDE) as i32)
    }

    /// The 3 × 3 blocks around one on the terrain, row by row from the south-west.
    pub fn around(&self, block: usize) -> [usize; 9] {
        std::array::from_fn(|i| block + i / 3 * self.columns + i % 3 - self.columns - 1)
    }

    /// The blocks of the terrain that reach into the square around a place.
    pub fn within(&self, place: Vec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let range = |middle: f64, count: usize| {
            let index = |cells: f64| (cells / SIDE as f64 + 1.0) as usize;
            index(middle - reach).max(1)..=index(middle + reach).min(count - 2)
        };
        let (columns, across) = (self.columns, range(place.x, self.columns));
        range(place.y, self.rows)
            .flat_map(move |row| across.clone().map(move |i| row * columns + i))
    }

    #[inline]
    pub fn goings(&mut self, block: usize) -> &[Going; CELLS] {
        if self.index[block] == 0 {
            self.survey(block);
        }
        &self.goings[self.index[block] as usize - 1]
    }

    fn survey(&mut self, block: usize) {
        let cell = self.cells_of(block);
        self.goings.push(std::array::from_fn(|bit| {
            let (column, row) = cell(bit);
            self.terrain.going(column as usize, row as usize)
        }));
        self.index[block] = self.goings.len() as u32;
    }
}
