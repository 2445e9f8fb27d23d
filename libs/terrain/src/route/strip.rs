//! The cells of a corridor, laid out so that a search finds each one's neighbours in three short runs of memory.
//!
//! The blocks stand side by side in *slots*, as one strip that is a block high. Those that adjoin from west to east
//! do so here too, and an impassable slot parts those that do not. Slot 0 stands for all outside the corridor.

use std::hint::select_unpredictable;

use super::blocks::{CELLS, SIDE};
use super::goal::Goal;
use super::line::Cell;
use super::regions::Map;
use super::threat::Threat;

/// Cells to spare before the first and after the last, so that four can be read from the one west of any.
const PADDING: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Slot {
    block: usize,
    /// Its first cell.
    corner: Cell,
    /// The slots of the blocks to its south and north.
    beyond: [u32; 2],
    /// No route that ends in it pays less for stopping short.
    pub least_shortfall: f32,
}

/// A *node* numbers the strip's cells column by column, and an *index* row by row.
#[derive(Default)]
pub struct Strip {
    slot_of_block: Vec<u32>,
    slots: Vec<Slot>,
    /// By index, the cost of a cell's length.
    pub paces: Vec<f32>,
}

impl Strip {
    pub fn lay_out(&mut self, map: &mut Map, mut blocks: Vec<usize>, goal: &Goal, threat: &Threat) {
        if self.slot_of_block.is_empty() {
            self.slot_of_block = vec![0; map.blocks.len()];
        }
        for slot in self.slots.drain(..) {
            self.slot_of_block[slot.block] = 0;
        }
        blocks.sort_unstable();
        blocks.dedup();
        blocks.retain(|&block| !map.regions_in(block).is_empty());
        for run in blocks.chunk_by(|west, east| west + 1 == *east) {
            self.slots.push(Slot::default());
            for &block in run {
                self.slot_of_block[block] = self.slots.len() as u32;
                let corner = map.blocks.cells_of(block)(0);
                let least_shortfall = goal.least_shortfall(corner);
                self.slots.push(Slot { block, corner, beyond: [0; 2], least_shortfall });
            }
        }
        self.slots.push(Slot::default());
        self.paces.clear();
        self.paces.resize(self.nodes() + 2 * PADDING, f32::INFINITY);
        let mut local = Threat::default();
        for block in blocks {
            self.fill(map, block, threat, &mut local);
        }
    }

    fn fill(&mut self, map: &mut Map, block: usize, threat: &Threat, local: &mut Threat) {
        let (slot, [_, south, .., north, _]) =
            (self.slot_of_block[block] as usize, map.blocks.around(block));
        self.slots[slot].beyond = [south, north].map(|block| self.slot_of_block[block]);
        let (goings, factors) =
            (*map.blocks.goings(block), threat.factors(self.slots[slot].corner, local));
        for row in 0..SIDE {
            let first = self.index(slot * CELLS + row);
            for (pace, bit) in self.paces[first..][..SIDE].iter_mut().zip(row * SIDE..) {
                *pace = map.pace(goings[bit]) * factors[bit];
            }
        }
    }

    /// How many there are.
    pub fn nodes(&self) -> usize {
        self.slots.len() * CELLS
    }

    pub fn node_at(&self, map: &Map, cell: Cell) -> usize {
        let (block, bit) = map.blocks.locate(cell);
        self.slot_of_block[block] as usize * CELLS + bit % SIDE * SIDE + bit / SIDE
    }

    pub fn slot(&self, node: usize) -> &Slot {
        &self.slots[node / CELLS]
    }

    pub fn cell(&self, node: usize) -> Cell {
        let ((west, south), bit) = (self.slot(node).corner, node % CELLS);
        (west + (bit / SIDE) as i32, south + (bit % SIDE) as i32)
    }

    #[inline(always)]
    pub fn index(&self, node: usize) -> usize {
        node % SIDE * (self.slots.len() * SIDE) + node / SIDE + PADDING
    }

    /// The node to the south of one, itself, and that to its north. The next to the east is [`SIDE`] more.
    #[inline(always)]
    pub fn column(&self, node: usize) -> [usize; 3] {
        let [south, north] = self.slot(node).beyond.map(|it| it as usize * CELLS + node % CELLS);
        [
            select_unpredictable(node.is_multiple_of(SIDE), south + SIDE, node) - 1,
            node,
            select_unpredictable(node % SIDE == SIDE - 1, north.wrapping_sub(SIDE - 1), node + 1),
        ]
    }
}
