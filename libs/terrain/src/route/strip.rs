//! The cells of a corridor, laid out so that a search finds each one's neighbours in three short runs of memory.
//!
//! The blocks stand side by side in *slots*, as one strip that is a block high. Those that adjoin from west to east
//! do so here too, and an impassable slot parts those that do not.

use super::blocks::{CELLS, SIDE};
use super::goal::Goal;
use super::line::Cell;
use super::regions::Map;
use super::threat::Threat;

/// The cells of a block.
#[derive(Clone, Copy, Default)]
struct Slot {
    block: usize,
    /// The first of them.
    corner: Cell,
}

/// What a search needs of a node besides its pace.
#[derive(Clone, Copy)]
pub struct Links {
    /// The nodes to its south and north. Those to its west and east come just before and after it.
    pub south: u32,
    pub north: u32,
    /// No route that ends in it pays less for stopping short.
    pub least_shortfall: f32,
}

/// Its cells are *nodes*, numbered row by row. The first and the last slot are impassable.
#[derive(Default)]
pub struct Strip {
    /// 0 for those outside the corridor.
    slot_of_block: Vec<u32>,
    slots: Vec<Slot>,
    /// The cost of each node's length.
    pub paces: Vec<f32>,
    /// Only those of the corridor's nodes mean anything.
    pub links: Vec<Links>,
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
                self.slots.push(Slot { block, corner: map.blocks.cells_of(block)(0) });
            }
        }
        self.slots.push(Slot::default());
        let (nodes, mut local) = (self.slots.len() * CELLS, Threat::default());
        self.paces.clear();
        self.paces.resize(nodes, f32::INFINITY);
        let unlinked = Links { south: 0, north: 0, least_shortfall: 0.0 };
        self.links.resize(self.links.len().max(nodes), unlinked);
        for block in blocks {
            let corner = self.slots[self.slot_of_block[block] as usize].corner;
            self.fill(
                map,
                block,
                &threat.factors(corner, &mut local),
                goal.least_shortfall(corner),
            );
        }
    }

    fn fill(&mut self, map: &mut Map, block: usize, factors: &[f32; CELLS], least_shortfall: f32) {
        let ([_, below, .., above, _], goings) =
            (map.blocks.around(block), *map.blocks.goings(block));
        for row in 0..SIDE {
            let first = self.row_start(block, row);
            let south = row.checked_sub(1).map_or((below, SIDE - 1), |row| (block, row));
            let north = if row + 1 < SIDE { (block, row + 1) } else { (above, 0) };
            // Outside the corridor, it is led to where the strip's first row ends and the next begins.
            let [south, north] =
                [south, north].map(|(block, row)| match self.slot_of_block[block] {
                    0 => self.width() as u32 - SIDE as u32 / 2,
                    _ => self.row_start(block, row) as u32,
                });
            for (pace, bit) in self.paces[first..][..SIDE].iter_mut().zip(row * SIDE..) {
                *pace = map.pace(goings[bit]) * factors[bit];
            }
            for (links, east) in self.links[first..][..SIDE].iter_mut().zip(0..) {
                *links = Links { south: south + east, north: north + east, least_shortfall };
            }
        }
    }

    fn width(&self) -> usize {
        self.slots.len() * SIDE
    }

    fn row_start(&self, block: usize, row: usize) -> usize {
        row * self.width() + self.slot_of_block[block] as usize * SIDE
    }

    pub fn node_at(&self, map: &Map, cell: Cell) -> usize {
        let (block, bit) = map.blocks.locate(cell);
        self.row_start(block, bit / SIDE) + bit % SIDE
    }

    pub fn cell(&self, node: usize) -> Cell {
        let (node, width) = (node as u32, self.width() as u32);
        let (along, row) = ((node % width) as usize, node / width);
        let (west, south) = self.slots[along / SIDE].corner;
        (west + (along % SIDE) as i32, south + row as i32)
    }

    /// The node to the south of one, itself, and that to its north.
    #[inline(always)]
    pub fn column(&self, node: usize) -> [usize; 3] {
        let Links { south, north, .. } = self.links[node];
        [south as usize, node, north as usize]
    }
}
