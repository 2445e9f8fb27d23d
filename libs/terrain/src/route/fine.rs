//! The search over the cells of a corridor.
//!
//! It is Dijkstra's, but for whole blocks: the one with the cheapest news [spreads](Costs::spread) it over its cells,
//! and offers its neighbours what they can be reached for. A block is taken up again whenever it gains by an offer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_1_SQRT_2;

use sandtable_geo::Vec2;

use super::blocks::{CELLS, SIDE};
use super::goal::Goal;
use super::line::{Cell, cell_of, centre_of};
use super::map::Map;
use super::row::Row;
use super::threat::Threat;
use super::tile::{Costs, LEAST_GAIN, Paces, Steps};

/// The tile of all the blocks outside the corridor, which is impassable.
const OUTSIDE: usize = 0;
/// Among the 3 × 3 blocks around one, those before and after it in each view.
const BESIDE: [[usize; 2]; 2] = [[1, 7], [3, 5]];
/// A block's corner cells: the south-western, the south-eastern, the north-western and the north-eastern.
const CORNERS: [usize; 4] = [0, SIDE - 1, CELLS - SIDE, CELLS - 1];
/// The straight steps, and then the diagonal between each of those and the next.
const NEIGHBOURS: [Cell; 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A block of the corridor.
#[derive(Clone, Copy)]
struct Tile {
    block: usize,
    /// The least cost that it has taken and not yet spread, and the view in which that came.
    news: (f32, usize),
}

/// Only its memory outlasts a search.
#[derive(Default)]
pub struct Search {
    tile_of_block: Vec<u32>,
    tiles: Vec<Tile>,
    /// By tile.
    paces: Vec<Paces>,
    costs: Vec<Costs>,
    /// The tiles with news, by the bits of its cost.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Search {
    /// The centres of the cells on the best way, from the start's own.
    pub fn path(
        &mut self,
        map: &Map,
        corridor: Vec<usize>,
        start: Vec2,
        goal: &Goal,
        threat: &Threat,
    ) -> Option<Vec<Vec2>> {
        self.lay_out(map, corridor, threat);
        let (first, bit) = self.locate(map, cell_of(start));
        self.costs[first].set(bit, 0.0);
        self.notify(first, 0.0, 0);
        while let Some(Reverse(entry)) = self.queue.pop() {
            let tile = entry as u32 as usize;
            if self.tiles[tile].news.0.to_bits() == (entry >> u32::BITS) as u32 {
                self.visit(map, tile);
            }
        }
        let last = self.best_end(map, goal)?;
        self.way_back(map, last, cell_of(start))
    }

    fn lay_out(&mut self, map: &Map, corridor: Vec<usize>, threat: &Threat) {
        if self.tile_of_block.is_empty() {
            self.tile_of_block = vec![0; map.blocks.len()];
        }
        for tile in self.tiles.drain(..) {
            self.tile_of_block[tile.block] = OUTSIDE as u32;
        }
        let tile = |block| Tile { block, news: (f32::INFINITY, 0) };
        self.tiles.push(tile(0));
        self.paces.clear();
        self.paces.push(Paces::IMPASSABLE);
        for block in corridor {
            if self.tile_of_block[block] != OUTSIDE as u32
                || map.graph.regions_in(block).next().is_none()
            {
                continue;
            }
            self.tile_of_block[block] = self.tiles.len() as u32;
            self.tiles.push(tile(block));
            let mut rows = threat.factors(map.blocks.cells_of(block)(0));
            let goings = map.blocks.goings(block);
            for (row, goings) in rows.iter_mut().zip(goings.as_chunks::<SIDE>().0) {
                *row = *row * Row::from_fn(|column| map.pace(goings[column]));
            }
            self.paces.push(Paces::new(rows));
        }
        self.costs.clear();
        self.costs.resize(self.tiles.len(), Costs::UNREACHED);
    }

    /// The tile of a cell that is on or next to the grid, and its number there.
    fn locate(&self, map: &Map, cell: Cell) -> (usize, usize) {
        let (block, bit) = map.blocks.locate(cell);
        (self.tile_of_block[block] as usize, bit)
    }

    #[inline]
    fn notify(&mut self, tile: usize, cost: f32, view: usize) {
        let news = &mut self.tiles[tile].news;
        if cost < news.0 {
            *news = (cost, view);
            self.queue.push(Reverse(u64::from(cost.to_bits()) << u32::BITS | tile as u64));
        }
    }

    fn visit(&mut self, map: &Map, tile: usize) {
        let Self { tile_of_block, tiles, paces, costs, .. } = self;
        let around = map.blocks.around(tiles[tile].block).map(|it| tile_of_block[it] as usize);
        let beside = |view: usize| BESIDE[view].map(|it| &paces[around[it]]);
        let steps = Steps::new(&paces[tile], [beside(0), beside(1)]);
        let (_, view) = std::mem::replace(&mut tiles[tile].news, (f32::INFINITY, 0));
        costs[tile].spread(&steps, view);
        for (view, is_upward) in [(0, false), (0, true), (1, false), (1, true)] {
            let offer = self.costs[tile].offer(&steps, view, is_upward);
            let next = around[BESIDE[view][usize::from(is_upward)]];
            let gain = self.costs[next].take(offer, view, is_upward);
            self.notify(next, gain, view);
        }
        (0..CORNERS.len()).for_each(|corner| self.step_past(corner, &around));
    }

    /// Takes the diagonal step out of a corner of the middle one of 3 × 3 tiles.
    #[inline(always)]
    fn step_past(&mut self, corner: usize, around: &[usize; 9]) {
        // Of the tile that it leads to. A corner's number has 1 for the east and 2 for the north, so `^` mirrors it.
        let (row, column) = (corner / 2 * 6, corner % 2 * 2);
        let pace = |tile: usize, corner: usize| self.paces[around[tile]].at(CORNERS[corner]);
        let (next, bit) = (around[row + column], CORNERS[corner ^ 3]);
        let cost = self.costs[around[4]].at(CORNERS[corner])
            + FRAC_1_SQRT_2 * (pace(4, corner) + pace(row + column, corner ^ 3));
        if cost + LEAST_GAIN < self.costs[next].at(bit)
            && (pace(row + 1, corner ^ 2) + pace(3 + column, corner ^ 1)).is_finite()
        {
            self.costs[next].set(bit, cost);
            self.notify(next, cost, 0);
        }
    }

    fn best_end(&self, map: &Map, goal: &Goal) -> Option<Cell> {
        let cells = |tile: usize| map.blocks.cells_of(self.tiles[tile].block);
        let hope = |tile: usize| {
            let short = Some(goal.least_shortfall(cells(tile)(0))).filter(|it| it.is_finite())?;
            Some((short + self.costs[tile].least(), tile))
        };
        let mut hopes = Vec::from_iter((OUTSIDE + 1..self.tiles.len()).filter_map(hope));
        hopes.sort_unstable_by_key(|&(cost, tile)| (cost.to_bits(), tile));
        let mut best = (None, f32::INFINITY);
        for (hope, tile) in hopes {
            if hope >= best.1 {
                break;
            }
            for (bit, cell) in (0..CELLS).map(cells(tile)).enumerate() {
                // All of the last cell counts, or routes would end just inside a swamp.
                let cost = self.costs[tile].at(bit) + 0.5 * self.paces[tile].at(bit);
                if let Some(short) = goal.shortfall(cell).filter(|short| cost + short < best.1) {
                    best = (Some(cell), cost + short);
                }
            }
        }
        best.0
    }

    /// Each cell is left for the neighbour that it is best reached from. Where costs are so high that a step is lost in
    /// rounding, that can be a dead end. So cells are struck off as they are used, and it backs out of those.
    fn way_back(&mut self, map: &Map, last: Cell, first: Cell) -> Option<Vec<Vec2>> {
        let mut way = vec![(last, self.strike_off(map, last))];
        while let Some(&(cell, cost)) = way.last().filter(|(cell, _)| *cell != first) {
            match self.best_before(map, cell, cost) {
                Some(before) => way.push((before, self.strike_off(map, before))),
                None => _ = way.pop(),
            }
        }
        (!way.is_empty()).then(|| way.iter().rev().map(|&(cell, _)| centre_of(cell)).collect())
    }

    /// Returns its cost.
    fn strike_off(&mut self, map: &Map, cell: Cell) -> f32 {
        let (tile, bit) = self.locate(map, cell);
        let cost = self.costs[tile].at(bit);
        self.costs[tile].set(bit, f32::INFINITY);
        cost
    }

    fn best_before(&self, map: &Map, (column, row): Cell, cost: f32) -> Option<Cell> {
        let (own, bit) = self.locate(map, (column, row));
        let (own, mut paces, mut best) = (self.paces[own].at(bit), [0.0; 8], (None, f32::INFINITY));
        for (i, (east, north)) in NEIGHBOURS.into_iter().enumerate() {
            let cell = (column + east, row + north);
            let (tile, bit) = self.locate(map, cell);
            paces[i] = self.paces[tile].at(bit);
            let (half_length, between) =
                if i < 4 { (0.5, 0.0) } else { (FRAC_1_SQRT_2, paces[i - 4] + paces[(i + 1) % 4]) };
            let there = self.costs[tile].at(bit);
            let offer = there + half_length * (own + paces[i]);
            if offer < best.1 && there <= cost && between.is_finite() {
                best = (Some(cell), offer);
            }
        }
        best.0
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::super::blocks::Blocks;
    use super::super::graph::Graph;
    use super::super::regions::Grip;
    use super::*;
    use crate::{Ground, Journey, Layout, Mobility, Terrain};

    const WIDTH: i32 = 37;

    /// The costs of the way that a search of all of some random ground finds from corner to corner, and of the best.
    fn found_and_best(seed: u64, mobility: Mobility) -> Option<[f64; 2]> {
        let (side, mut dice) = (WIDTH as usize, ChaCha8Rng::seed_from_u64(seed));
        let layout = Layout { origin: Default::default(), cell_m: 10.0, columns: side, rows: side };
        let mut ground =
            Vec::from_iter((0..side * side).map(|_| Ground::ALL[dice.next_u32() as usize % 6]));
        (ground[0], ground[side * side - 1]) = (Ground::Swamp, Ground::Open);
        let terrain = Terrain::new(layout, &vec![0.0; side * side], ground);
        let journey = Journey::between(layout.centre_of(0), layout.centre_of(side * side - 1));
        let threat = Threat::new(&layout, &journey);
        let goal = Goal::new(&layout, &mobility, &journey, &threat);
        let graph = Graph::new(Blocks::new(terrain.into()), Grip::of(&mobility));
        let map = Map::new(&graph, &mobility);
        let all = Vec::from_iter(map.blocks.within(Vec2::ZERO, WIDTH.into()));
        let way = Search::default().path(&map, all, centre_of((0, 0)), &goal, &threat);

        let step = |a: Cell, b: Cell| {
            let [own, other, left, right] = [a, b, (a.0, b.1), (b.0, a.1)].map(|cell| {
                let going = map.going(cell);
                f64::from(map.pace(going))
            });
            let length = centre_of(a).distance(centre_of(b));
            let is_possible = length < 1.5 && (left + right).is_finite();
            if is_possible { length * (own + other) / 2.0 } else { f64::INFINITY }
        };
        let (mut costs, mut open) = (
            std::collections::HashMap::from([((0, 0), 0.0)]),
            std::collections::VecDeque::from([(0, 0)]),
        );
        while let Some(cell) = open.pop_front() {
            for next in NEIGHBOURS.map(|(east, north)| (cell.0 + east, cell.1 + north)) {
                let cost = costs[&cell] + step(cell, next);
                if cost < *costs.get(&next).unwrap_or(&f64::INFINITY) {
                    costs.insert(next, cost);
                    open.push_back(next);
                }
            }
        }
        let best = costs.get(&(WIDTH - 1, WIDTH - 1));
        assert_eq!(way.is_some(), best.is_some(), "seed {seed}");
        Some([way?.array_windows().map(|&[a, b]| step(cell_of(a), cell_of(b))).sum(), *best?])
    }

    #[test]
    fn the_way_is_as_good_as_the_best_chain_of_cells() {
        let mobility = Mobility {
            road: 9.0,
            open: 5.0,
            forest: 2.0,
            swamp: 0.3,
            buildings: 1.0,
            max_slope: 1.0,
        };
        let all = Vec::from_iter((0..60).filter_map(|seed| found_and_best(seed, mobility)));
        assert!(all.len() > 40);
        assert!(all.iter().all(|[found, best]| (found - best).abs() < 0.1), "{all:?}");
    }
}
