//! Dijkstra's search over the cells of a corridor.
//!
//! A step goes to any of eight neighbours and costs its length times the mean of the two paces. A
//! diagonal step needs both the cells that it passes between.

use std::f32::consts::FRAC_1_SQRT_2;

use sandtable_geo::Vec2;

use super::blocks::{CELLS, SIDE, bits};
use super::goal::Goal;
use super::line::{cell_of, centre_of};
use super::queue::Queue;
use super::regions::Map;
use super::threat::Threat;

/// Each diagonal lies between the straight step four places before it and the next one round.
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// For each cell of a block and each step: which of the 3 × 3 blocks it leads to, and which cell.
const NEIGHBOURS: [[(u8, u8); 8]; CELLS] = {
    let mut table = [[(0, 0); 8]; CELLS];
    let mut i = 0;
    while i < CELLS * 8 {
        let (bit, (east, north)) = (i / 8, STEPS[i % 8]);
        let x = ((bit % SIDE + SIDE) as i32 + east) as usize;
        let y = ((bit / SIDE + SIDE) as i32 + north) as usize;
        table[bit][i % 8] = ((y / SIDE * 3 + x / SIDE) as u8, (y % SIDE * SIDE + x % SIDE) as u8);
        i += 1;
    }
    table
};

#[derive(Clone, Copy)]
struct Node {
    pace: f32,
    cost: f32,
}

/// A block of the corridor.
#[derive(Clone, Copy, Default)]
struct Slot {
    block: usize,
    /// The first nodes of the 3 × 3 blocks around it. With a power of two, no index needs a check.
    around: [u32; 16],
    may_end: bool,
}

/// Only its memory outlasts a search. Slot 0 is impassable, and stands for all outside the corridor.
#[derive(Default)]
pub struct Search {
    slot_of_block: Vec<u32>,
    slots: Vec<Slot>,
    /// The cells of each slot in turn.
    nodes: Vec<Node>,
    /// For each node, the step that led to it, and [`SETTLED`].
    marks: Vec<u8>,
    queue: Queue,
}

const SETTLED: u8 = 0x80;

impl Search {
    /// The centres of the cells on the best way, from the start's own.
    pub fn path(
        &mut self,
        map: &mut Map,
        corridor: &[usize],
        start: Vec2,
        goal: &Goal,
        threat: &Threat,
    ) -> Option<Vec<Vec2>> {
        self.lay_out(map, corridor, threat);
        for block in goal.blocks(map) {
            self.slots[self.slot_of_block[block] as usize].may_end = true;
        }
        let (block, bit) = map.blocks.locate(cell_of(start));
        let first = self.slot_of_block[block] as usize * CELLS + bit;
        let last = self.best_end(map, first, goal)?;
        let previous = |&node: &usize| {
            let step = usize::from(self.marks[node] & !SETTLED);
            (node != first).then(|| self.neighbours(node)[step ^ 2])
        };
        let mut path: Vec<Vec2> = std::iter::successors(Some(last), previous)
            .map(|node| {
                centre_of(map.blocks.cells_of(self.slots[node / CELLS].block)(node % CELLS))
            })
            .collect();
        path.reverse();
        Some(path)
    }

    fn lay_out(&mut self, map: &mut Map, corridor: &[usize], threat: &Threat) {
        if self.slot_of_block.is_empty() {
            self.slot_of_block = vec![0; map.blocks.len()];
        }
        for slot in self.slots.drain(..) {
            self.slot_of_block[slot.block] = 0;
        }
        self.slots.push(Slot::default());
        self.nodes.clear();
        self.nodes.resize(CELLS, Node { pace: f32::INFINITY, cost: f32::INFINITY });
        let mut local = Threat::default();
        for &block in corridor {
            if self.slot_of_block[block] != 0 || map.regions_in(block).is_empty() {
                continue;
            }
            self.slot_of_block[block] = self.slots.len() as u32;
            self.slots.push(Slot { block, ..Slot::default() });
            let (cell, goings) = (map.blocks.cells_of(block), *map.blocks.goings(block));
            let middle = (centre_of(cell(0)) + centre_of(cell(CELLS - 1))) * 0.5;
            threat.narrow(middle, middle.distance(centre_of(cell(0))), &mut local);
            let first = self.nodes.len();
            let plain = |&going| Node { pace: map.pace(going), cost: f32::INFINITY };
            self.nodes.extend(goings.iter().map(plain));
            if !local.is_empty() {
                for (bit, node) in self.nodes[first..].iter_mut().enumerate() {
                    node.pace *= local.factor(centre_of(cell(bit)));
                }
            }
        }
        for slot in &mut self.slots[1..] {
            for (first, block) in slot.around.iter_mut().zip(map.blocks.around(slot.block)) {
                *first = self.slot_of_block[block] * CELLS as u32;
            }
        }
        self.marks.clear();
        self.marks.resize(self.nodes.len(), 0);
    }

    #[inline(always)]
    fn neighbours(&self, node: usize) -> [usize; 8] {
        let (around, mut nodes) = (&self.slots[node / CELLS].around, [0; 8]);
        for (next, &(block, bit)) in nodes.iter_mut().zip(&NEIGHBOURS[node % CELLS]) {
            *next = around[usize::from(block) % around.len()] as usize + usize::from(bit);
        }
        nodes
    }

    /// No step costs less than 1, so the queue's rough order is enough for an exact result.
    fn best_end(&mut self, map: &Map, first: usize, goal: &Goal) -> Option<usize> {
        self.queue.clear();
        self.nodes[first].cost = 0.0;
        self.queue.push(0.0, first);
        let (mut last, mut least) = (None, f32::INFINITY);
        while let Some(node) = self.queue.pop().filter(|_| self.queue.now() < least) {
            if self.marks[node] & SETTLED != 0 {
                continue;
            }
            self.marks[node] |= SETTLED;
            let slot = &self.slots[node / CELLS];
            if slot.may_end
                && let Some(short) = goal.shortfall(map.blocks.cells_of(slot.block)(node % CELLS))
            {
                // All of the last cell counts, or routes would end just inside a swamp.
                let cost = self.nodes[node].cost + 0.5 * self.nodes[node].pace + short;
                if cost < least {
                    (last, least) = (Some(node), cost);
                }
            }
            self.step_from(node);
        }
        last
    }

    /// Which steps gain is as good as random, so all eight are weighed before any branch is taken.
    #[inline(always)]
    fn step_from(&mut self, node: usize) {
        let (here, neighbours) = (self.nodes[node], self.neighbours(node));
        let (mut paces, mut known) = ([0.0; 8], [0.0; 8]);
        for step in 0..8 {
            Node { pace: paces[step], cost: known[step] } = self.nodes[neighbours[step]];
        }
        let (mut costs, mut gains) = ([0.0; 8], 0);
        for step in 0..8 {
            let half_length = if step < 4 { 0.5 } else { FRAC_1_SQRT_2 };
            costs[step] = here.cost + half_length * (here.pace + paces[step]);
            let is_open = step < 4 || paces[step - 4] + paces[(step + 1) % 4] < f32::INFINITY;
            gains |= u64::from((costs[step] < known[step]) & is_open) << step;
        }
        for step in bits(gains).map(|step| step % 8) {
            let next = neighbours[step];
            (self.nodes[next].cost, self.marks[next]) = (costs[step], step as u8);
            self.queue.push(costs[step], next);
        }
    }
}
