//! The blocks that a route is looked for in, with the cost of crossing each of their cells.

use sandtable_processor::vectorised;

use super::blocks::SIDE;
use super::line::{Cell, centre_of};
use super::map::Map;
use super::row::Row;
use super::threat::Threat;
use super::tile::Paces;

/// The tile of all the blocks outside the corridor, which is impassable.
pub const OUTSIDE: usize = 0;

/// Its blocks are numbered, and known as tiles. Only its memory outlasts a search.
#[derive(Default)]
pub struct Corridor {
    tile_of_block: Vec<u32>,
    /// By tile.
    pub blocks: Vec<usize>,
    /// By tile, with the threat counted in. Any beyond the last tile are left from other searches.
    pub paces: Vec<Paces>,
}

impl Corridor {
    /// Some of the blocks may come more than once.
    pub fn lay_out(&mut self, map: &Map, blocks: Vec<usize>, threat: &Threat) {
        if self.tile_of_block.is_empty() {
            self.tile_of_block = vec![0; map.blocks.len()];
        }
        self.blocks.drain(..).for_each(|block| self.tile_of_block[block] = OUTSIDE as u32);
        self.blocks.push(0);
        for block in blocks {
            if self.tile_of(block) == OUTSIDE && map.graph.has_regions_in(block) {
                self.tile_of_block[block] = self.blocks.len() as u32;
                self.blocks.push(block);
            }
        }
        self.paces.resize(self.blocks.len().max(self.paces.len()), Paces::IMPASSABLE);
        vectorised(
            #[inline(always)]
            || {
                for (paces, &block) in self.paces.iter_mut().zip(&self.blocks).skip(OUTSIDE + 1) {
                    let goings = map.blocks.goings(block).as_chunks::<SIDE>().0;
                    for (row, goings) in paces.rows().iter_mut().zip(goings) {
                        *row = Row::from_fn(|column| map.pace(goings[column]));
                    }
                    threat.weigh(map.blocks.cells_of(block)(0), paces.rows());
                    paces.copy_to_columns();
                }
            },
        );
    }

    #[inline(always)]
    pub fn tile_of(&self, block: usize) -> usize {
        self.tile_of_block[block] as usize
    }

    /// The tile of a cell that is on or next to the grid, and its number there.
    #[inline(always)]
    pub fn locate(&self, map: &Map, cell: Cell) -> (usize, usize) {
        let (block, bit) = map.blocks.locate(cell);
        (self.tile_of(block), bit)
    }

    /// The cost of the length of any such cell, whether or not it is in the corridor.
    #[inline(always)]
    pub fn pace(&self, map: &Map, threat: &Threat, cell: Cell) -> f32 {
        match self.locate(map, cell) {
            (OUTSIDE, _) => pace_alone(map, threat, cell),
            (tile, bit) => self.paces[tile].at(bit),
        }
    }
}

#[cold]
fn pace_alone(map: &Map, threat: &Threat, cell: Cell) -> f32 {
    map.pace(map.going(cell)) * threat.factor(centre_of(cell))
}
