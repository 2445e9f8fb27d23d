//! The search over the cells of a corridor.
//!
//! It is Dijkstra's, but for whole blocks: the one with the cheapest news [spreads](Costs::spread) it over its cells,
//! and offers its neighbours what they can be reached for. A block is taken up again whenever it gains by an offer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_1_SQRT_2;

use sandtable_geo::Vec2;
use sandtable_processor::vectorised;

use super::blocks::{CELLS, SIDE};
use super::corridor::{Corridor, OUTSIDE};
use super::goal::Goal;
use super::line::{Cell, cell_of, centre_of};
use super::map::Map;
use super::tile::{Costs, LEAST_GAIN, Steps};

/// Among the 3 × 3 blocks around one, those before and after it in each view.
const BESIDE: [[usize; 2]; 2] = [[1, 7], [3, 5]];
/// A block's corner cells: the south-western, the south-eastern, the north-western and the north-eastern.
const CORNERS: [usize; 4] = [0, SIDE - 1, CELLS - SIDE, CELLS - 1];
/// The straight steps, and then the diagonal between each of those and the next.
const NEIGHBOURS: [Cell; 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The least cost that a tile has taken and not yet spread, and the view in which that came.
type News = (f32, u32);

const NO_NEWS: News = (f32::INFINITY, 0);

/// Only its memory outlasts a search.
#[derive(Default)]
pub struct Search {
    /// By tile.
    news: Vec<News>,
    costs: Vec<Costs>,
    /// Those of the tile that is being visited.
    steps: Steps,
    /// The tiles with news, by the bits of its cost.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Search {
    /// The centres of the cells on the best way, from the start's own.
    pub fn path(
        &mut self,
        map: &Map,
        corridor: &Corridor,
        start: Vec2,
        goal: &Goal,
    ) -> Option<Vec<Vec2>> {
        self.news.clear();
        self.news.resize(corridor.blocks.len(), NO_NEWS);
        self.costs.clear();
        self.costs.resize(corridor.blocks.len(), Costs::UNREACHED);
        let (first, bit) = corridor.locate(map, cell_of(start));
        self.costs[first].set(bit, 0.0);
        self.notify(first, (0.0, 0));
        vectorised(
            #[inline(always)]
            || {
                while let Some(Reverse(entry)) = self.queue.pop() {
                    let tile = entry as u32 as usize;
                    if self.news[tile].0.to_bits() == (entry >> u32::BITS) as u32 {
                        self.visit(map, corridor, tile);
                    }
                }
            },
        );
        let last = self.best_end(map, corridor, goal)?;
        self.way_back(map, corridor, [last, cell_of(start)])
    }

    #[inline(always)]
    fn notify(&mut self, tile: usize, news: News) {
        if news.0 < self.news[tile].0 {
            self.news[tile] = news;
            self.queue.push(Reverse(u64::from(news.0.to_bits()) << u32::BITS | tile as u64));
        }
    }

    #[inline(always)]
    fn visit(&mut self, map: &Map, corridor: &Corridor, tile: usize) {
        let mut around = map.blocks.around(corridor.blocks[tile]);
        around.iter_mut().for_each(|it| *it = corridor.tile_of(*it));
        let paces = |place: usize| &corridor.paces[around[place]];
        let beside = |view: usize| [paces(BESIDE[view][0]), paces(BESIDE[view][1])];
        self.steps.set(&corridor.paces[tile], [beside(0), beside(1)]);
        let (_, view) = std::mem::replace(&mut self.news[tile], NO_NEWS);
        self.costs[tile].spread(&self.steps, view as usize);
        self.cross(&around, 0, false);
        self.cross(&around, 0, true);
        self.cross(&around, 1, false);
        self.cross(&around, 1, true);
        self.step_past(corridor, &around, 0);
        self.step_past(corridor, &around, 1);
        self.step_past(corridor, &around, 2);
        self.step_past(corridor, &around, 3);
    }

    /// Takes the steps out of a side of the middle one of 3 × 3 tiles.
    #[inline(always)]
    fn cross(&mut self, around: &[usize; 9], view: usize, is_upward: bool) {
        let offer = self.costs[around[4]].offer(&self.steps, view, is_upward);
        let next = around[BESIDE[view][usize::from(is_upward)]];
        if let Some(gain) = self.costs[next].take(offer, view, is_upward) {
            self.notify(next, (gain, view as u32));
        }
    }

    /// Takes the diagonal step out of one of its corners.
    #[inline(always)]
    fn step_past(&mut self, corridor: &Corridor, around: &[usize; 9], corner: usize) {
        // Of the tile that it leads to. A corner's number has 1 for the east and 2 for the north, so `^` mirrors it.
        let (row, column) = (corner / 2 * 6, corner % 2 * 2);
        let pace = |tile: usize, corner: usize| corridor.paces[around[tile]].at(CORNERS[corner]);
        let (next, bit) = (around[row + column], CORNERS[corner ^ 3]);
        let cost = self.costs[around[4]].at(CORNERS[corner])
            + FRAC_1_SQRT_2 * (pace(4, corner) + pace(row + column, corner ^ 3));
        if cost + LEAST_GAIN < self.costs[next].at(bit)
            && pace(row + 1, corner ^ 2) + pace(3 + column, corner ^ 1) < f32::INFINITY
        {
            self.costs[next].set(bit, cost);
            self.notify(next, (cost, 0));
        }
    }

    fn best_end(&self, map: &Map, corridor: &Corridor, goal: &Goal) -> Option<Cell> {
        let cells = |tile: usize| map.blocks.cells_of(corridor.blocks[tile]);
        let hope = |tile: usize| {
            let short = Some(goal.least_shortfall(cells(tile)(0))).filter(|it| it.is_finite())?;
            Some((short + self.costs[tile].least(), tile))
        };
        let mut hopes = Vec::from_iter((OUTSIDE + 1..self.costs.len()).filter_map(hope));
        hopes.sort_unstable_by_key(|&(cost, tile)| (cost.to_bits(), tile));
        let mut best = (None, f32::INFINITY);
        for (hope, tile) in hopes {
            if hope >= best.1 {
                break;
            }
            for (bit, cell) in (0..CELLS).map(cells(tile)).enumerate() {
                // All of the last cell counts, or routes would end just inside a swamp.
                let cost = self.costs[tile].at(bit) + 0.5 * corridor.paces[tile].at(bit);
                if let Some(short) = goal.shortfall(cell).filter(|short| cost + short < best.1) {
                    best = (Some(cell), cost + short);
                }
            }
        }
        best.0
    }

    /// Each cell is left for the neighbour that it is best reached from. Where costs are so high that a step is lost in
    /// rounding, that can be a dead end. So cells are struck off as they are used, and it backs out of those.
    fn way_back(
        &mut self,
        map: &Map,
        corridor: &Corridor,
        [last, first]: [Cell; 2],
    ) -> Option<Vec<Vec2>> {
        let mut way = vec![(last, self.strike_off(corridor.locate(map, last)))];
        while let Some(&(cell, cost)) = way.last().filter(|(cell, _)| *cell != first) {
            match self.best_before(map, corridor, cell, cost) {
                Some(before) => way.push((before, self.strike_off(corridor.locate(map, before)))),
                None => _ = way.pop(),
            }
        }
        (!way.is_empty()).then(|| way.iter().rev().map(|&(cell, _)| centre_of(cell)).collect())
    }

    /// Returns the cell's cost.
    fn strike_off(&mut self, (tile, bit): (usize, usize)) -> f32 {
        let cost = self.costs[tile].at(bit);
        self.costs[tile].set(bit, f32::INFINITY);
        cost
    }

    fn best_before(
        &self,
        map: &Map,
        corridor: &Corridor,
        (column, row): Cell,
        cost: f32,
    ) -> Option<Cell> {
        let (own, bit) = corridor.locate(map, (column, row));
        let (own, mut paces, mut best) =
            (corridor.paces[own].at(bit), [0.0; 8], (None, f32::INFINITY));
        for (i, (east, north)) in NEIGHBOURS.into_iter().enumerate() {
            let cell = (column + east, row + north);
            let (tile, bit) = corridor.locate(map, cell);
            paces[i] = corridor.paces[tile].at(bit);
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
    use super::super::threat::Threat;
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
        let mut corridor = Corridor::default();
        corridor.lay_out(&map, all, &threat);
        let way = Search::default().path(&map, &corridor, centre_of((0, 0)), &goal);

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
