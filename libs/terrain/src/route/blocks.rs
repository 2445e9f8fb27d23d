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
/// So many blocks of a row are worked out together, since their heights lie together in memory.
const STRIP: usize = 8;
/// The index of all the blocks in the outer ring.
const OFF_TERRAIN: u32 = 1;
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

/// The cells whose going is one of the `count` from `first` on.
#[inline]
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
        Self {
            terrain,
            columns,
            rows,
            index: vec![0; columns * rows],
            goings: vec![[Going::NONE; CELLS]],
        }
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

    /// Works out the whole strip that a block is in.
    #[inline(never)]
    fn survey(&mut self, block: usize) {
        let (column, row) = self.cells_of(block)(0);
        let (column, row) = (column as usize, row as usize);
        if column >= self.terrain.layout.columns || row >= self.terrain.layout.rows {
            self.index[block] = OFF_TERRAIN;
            return;
        }
        let (west, first) = (column - column % (STRIP * SIDE), block - column / SIDE % STRIP);
        let rows: [[Going; STRIP * SIDE]; SIDE] =
            std::array::from_fn(|i| self.terrain.goings(west, row + i));
        for i in 0..STRIP.min(self.columns - 2 - west / SIDE) {
            let mut goings = [Going::NONE; CELLS];
            for (part, row) in goings.chunks_exact_mut(SIDE).zip(&rows) {
                part.copy_from_slice(&row[i * SIDE..][..SIDE]);
            }
            self.goings.push(goings);
            self.index[first + i] = self.goings.len() as u32;
        }
    }
}
