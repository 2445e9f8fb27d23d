//! Dijkstra's search over the cells of a corridor.
//!
//! A step goes to any of eight neighbours and costs its length times the mean of the two paces. A
//! diagonal step needs both the cells that it passes between.

use std::f32::consts::FRAC_1_SQRT_2;

use sandtable_geo::Vec2;
use wide::f32x4;

use super::blocks::bits;
use super::goal::Goal;
use super::line::{cell_of, centre_of};
use super::queue::Queue;
use super::regions::Map;
use super::strip::Strip;
use super::threat::Threat;

/// Where each step leads among the 3 × 3 cells, as a row and a column. The opposite of a step is `step ^ 2`.
const STEPS: [(usize, usize); 8] = [(1, 2), (2, 1), (1, 0), (0, 1), (2, 2), (2, 0), (0, 0), (0, 2)];
/// By row and column. The fourth column only fills a vector.
const HALF_LENGTHS: [[f32; 4]; 3] = {
    let outer = [FRAC_1_SQRT_2, 0.5, FRAC_1_SQRT_2, 0.0];
    [outer, [0.5, 0.0, 0.5, 0.0], outer]
};
/// For each row and each set of its columns, the set of the steps that lead there.
const STEPS_TO: [[u8; 16]; 3] = {
    let (mut table, mut i) = ([[0; 16]; 3], 0);
    while i < 16 * STEPS.len() {
        let (columns, step) = (i % 16, i / 16);
        table[STEPS[step].0][columns] |= (columns as u8 >> STEPS[step].1 & 1) << step;
        i += 1;
    }
    table
};
const SETTLED: u8 = 0x80;

/// Only its memory outlasts a search.
#[derive(Default)]
pub struct Search {
    strip: Strip,
    /// By node, the cost of the best way so far.
    costs: Vec<f32>,
    /// By node, the step that led to it, and [`SETTLED`].
    marks: Vec<u8>,
    queue: Queue,
    /// The nodes that are being settled. Each has its offers, and the set of those steps that seem to gain.
    wave: Vec<u32>,
    offers: Vec<Offers>,
    gains: Vec<u8>,
}

/// The cost of a step from one node to each cell around it.
#[derive(Clone, Copy, Default)]
struct Offers {
    column: [usize; 3],
    costs: [[f32; 4]; 3],
}

fn neighbour(column: &[usize; 3], step: usize) -> usize {
    column[STEPS[step].0] + STEPS[step].1 - 1
}

impl Search {
    /// The centres of the cells on the best way, from the start's own.
    pub fn path(
        &mut self,
        map: &mut Map,
        corridor: Vec<usize>,
        start: Vec2,
        goal: &Goal,
        threat: &Threat,
    ) -> Option<Vec<Vec2>> {
        self.strip.lay_out(map, corridor, goal, threat);
        let first = self.strip.node_at(map, cell_of(start));
        let last = self.best_end(first, goal)?;
        let previous = |&node: &usize| {
            let step = usize::from(self.marks[node] & !SETTLED);
            (node != first).then(|| neighbour(&self.strip.column(node), step ^ 2))
        };
        let chain = std::iter::successors(Some(last), previous);
        let mut path = Vec::from_iter(chain.map(|node| centre_of(self.strip.cell(node))));
        path.reverse();
        Some(path)
    }

    /// No step costs less than 1, so nodes whose costs have the same whole part cannot improve each other, and are
    /// settled as one wave. Which steps gain is as good as random, so that is worked out without branches.
    fn best_end(&mut self, first: usize, goal: &Goal) -> Option<usize> {
        self.begin_at(first);
        let mut best = (None, f32::INFINITY);
        loop {
            self.queue.pop_all(&mut self.wave);
            if self.wave.is_empty() || self.queue.now() >= best.1 {
                return best.0;
            }
            self.settle_wave();
            self.weigh_steps(goal, &mut best);
            self.take_steps();
        }
    }

    fn begin_at(&mut self, first: usize) {
        self.marks.clear();
        self.marks.resize(self.strip.paces.len(), 0);
        self.costs.clear();
        self.costs.resize(self.strip.paces.len(), f32::INFINITY);
        self.costs[first] = 0.0;
        self.queue.clear();
        self.queue.push(0.0, first);
    }

    /// Drops the nodes that have been settled before.
    fn settle_wave(&mut self) {
        let (wave, marks, mut count) = (&mut self.wave[..], &mut self.marks[..], 0);
        for place in 0..wave.len() {
            let mark = &mut marks[wave[place] as usize];
            wave[count] = wave[place];
            count += usize::from(*mark & SETTLED == 0);
            *mark |= SETTLED;
        }
        self.wave.truncate(count);
    }

    /// `best` is the node to end in so far, with the whole cost of that.
    fn weigh_steps(&mut self, goal: &Goal, best: &mut (Option<usize>, f32)) {
        let Self { strip, wave, offers, gains, .. } = self;
        gains.clear();
        gains.resize(wave.len().next_multiple_of(8), 0);
        offers.resize(offers.len().max(gains.len()), Offers::default());
        let (paces, costs) = (&strip.paces[..], &self.costs[..strip.paces.len()]);
        for ((&node, offers), gains) in wave.iter().zip(offers).zip(gains) {
            let node = node as usize;
            offers.column = strip.column(node);
            let read = |all: &[f32], row: usize| {
                let west = offers.column[row] - 1;
                let four = &all[west..west + 4];
                [four[0], four[1], four[2], four[3]]
            };
            let paces = [read(paces, 0), read(paces, 1), read(paces, 2)];
            let known = [read(costs, 0), read(costs, 1), read(costs, 2)];
            let (pace, cost) = (paces[1][1], known[1][1]);
            let mut steps = 0;
            for row in 0..3 {
                let offer =
                    f32x4::from(HALF_LENGTHS[row]) * (f32x4::from(paces[row]) + pace) + cost;
                let between = f32x4::from(paces[1]) + paces[row][1];
                let is_gain = offer.simd_lt(f32x4::from(known[row]))
                    & between.simd_lt(f32x4::splat(f32::INFINITY));
                steps |= STEPS_TO[row][is_gain.to_bitmask() as usize % 16];
                offers.costs[row] = offer.to_array();
            }
            *gains = steps;
            // All of the last cell counts, or routes would end just inside a swamp.
            let cost = cost + 0.5 * pace;
            if cost + strip.links[node].least_shortfall < best.1
                && let Some(short) = goal.shortfall(strip.cell(node))
                && cost + short < best.1
            {
                *best = (Some(node), cost + short);
            }
        }
    }

    fn take_steps(&mut self) {
        let (costs, marks) = (&mut self.costs[..self.marks.len()], &mut self.marks[..]);
        for (offers, &gains) in self.offers.as_chunks::<8>().0.iter().zip(self.gains.as_chunks().0)
        {
            for bit in bits(u64::from_le_bytes(gains)) {
                let (offers, step) = (&offers[bit / 8], bit % 8);
                let (next, (row, column)) = (neighbour(&offers.column, step), STEPS[step]);
                let (cost, known) = (offers.costs[row][column], &mut costs[next]);
                // An earlier node of the wave may have done better.
                if cost < *known {
                    (*known, marks[next]) = (cost, step as u8);
                    self.queue.push(cost, next);
                }
            }
        }
    }
}
