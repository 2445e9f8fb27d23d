//! Where a route may end, and what it costs to stop short.

use std::num::NonZeroU8;

use sandtable_geo::Vec2;

use super::Journey;
use super::blocks::SIDE;
use super::line::{Cell, MARGIN, cell_of, centre_of};
use super::map::Map;
use super::regions::Region;
use super::threat::Threat;
use crate::{Layout, Mobility};

/// A metre short of the goal costs as much as so many metres of level open ground.
const SHORTFALL_PRICE: f64 = 6.0;

pub struct Goal {
    pub place: Vec2,
    /// None if it is off the terrain.
    cell: Option<Cell>,
    leeway: f64,
    /// The cost of each cell's length short of the goal.
    price: f64,
}

impl Goal {
    pub fn new(layout: &Layout, mobility: &Mobility, journey: &Journey, threat: &Threat) -> Self {
        let place = layout.to_cells(journey.to);
        let open_pace = if mobility.open > 0.0 { mobility.fastest() / mobility.open } else { 1.0 };
        Self {
            place,
            cell: layout.cell_at(journey.to).map(|_| cell_of(place)),
            leeway: journey.leeway_m.max(0.0) / layout.cell_m,
            // With the threat in the price, an enemy at the goal is no reason to stop short.
            price: SHORTFALL_PRICE * open_pace * f64::from(threat.factor(place)),
        }
    }

    /// The cost of ending in a cell, if a route may.
    #[inline]
    pub fn shortfall(&self, cell: Cell) -> Option<f32> {
        if Some(cell) == self.cell {
            return Some(0.0);
        }
        let distance = centre_of(cell).distance(self.place);
        (distance <= self.leeway).then_some((distance * self.price) as f32)
    }

    /// No more than the shortfall of any cell in the block that begins with this one.
    pub fn least_shortfall(&self, corner: Cell) -> f32 {
        // From the block's outline, so that the goal's own cell counts as no distance.
        let outside = |at: f64, first: i32| {
            (f64::from(first) - at).max(at - f64::from(first + SIDE as i32)).max(0.0)
        };
        let distance =
            Vec2::new(outside(self.place.x, corner.0), outside(self.place.y, corner.1)).length();
        if distance <= self.leeway { (distance * self.price) as f32 } else { f32::INFINITY }
    }

    /// The blocks that a route might end in.
    pub fn blocks(&self, map: &Map) -> impl Iterator<Item = usize> {
        map.blocks.within(self.place, self.leeway)
    }

    /// The cost of ending in a region, from its centre, if a route may. `threat` is the factor on its costs.
    pub fn finish_from(&self, map: &Map, region: &Region, threat: f32) -> Option<f32> {
        let cell = self.nearest(map, region)?;
        let length = centre_of(cell).distance(region.centre()) as f32;
        Some(self.shortfall(cell)? + length * map.pace_through(region) * threat)
    }

    /// A lower bound on [`Self::finish_from`] for regions whose centres are so far away. It is infinite if a route may
    /// end in none.
    #[inline(always)]
    pub fn least_finish(&self, distance: f32) -> f32 {
        let short = f64::from(distance) - (2 * SIDE) as f64;
        if short <= self.leeway { (short * self.price) as f32 } else { f32::INFINITY }
    }

    /// Whether a route may end in a region.
    pub fn may_end_in(&self, map: &Map, region: &Region) -> bool {
        self.nearest(map, region).and_then(|cell| self.shortfall(cell)).is_some()
    }

    /// The cell of a region that is nearest to the goal.
    fn nearest(&self, map: &Map, &Region { cells, block, .. }: &Region) -> Option<Cell> {
        let (west, south) = map.blocks.cells_of(block as usize)(0);
        let (column, row) = cell_of(self.place - Vec2::new(west.into(), south.into()));
        let [column, row] = [column, row].map(|it| it.clamp(0, SIDE as i32 - 1));
        // As a rule it has the nearest of all the block's cells, which may be the goal's own.
        if cells >> (row * SIDE as i32 + column) & 1 == 1 {
            return Some((west + column, south + row));
        }
        let goal = self.place - centre_of((west, south));
        let westward = u8::MAX >> (SIDE - 1 - (goal.x as usize).min(SIDE - 1));
        let (mut nearest, mut least) = (None, f64::INFINITY);
        for (row, set) in (0..).zip(cells.to_le_bytes()) {
            let last_west = (set & westward).checked_ilog2();
            let first_east = NonZeroU8::new(set & !westward).map(NonZeroU8::trailing_zeros);
            for column in last_west.into_iter().chain(first_east) {
                let offset = Vec2::new(column.into(), row.into()) - goal;
                if offset.dot(offset) < least {
                    (nearest, least) =
                        (Some((west + column as i32, south + row)), offset.dot(offset));
                }
            }
        }
        nearest
    }

    /// The very end of a route whose last cell has this centre, if that is the goal's own.
    pub fn arrival(&self, map: &Map, centre: Vec2) -> Option<Vec2> {
        self.cell.filter(|&cell| cell == cell_of(centre))?;
        // Rounding could put a vehicle that stops on the very brink over it.
        const ROUNDING: f64 = 1e-6;
        let is_safe = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].iter().all(|&(x, y)| {
            let near = self.place + Vec2::new(x, y) * ROUNDING;
            let going = map.going(cell_of(near));
            near.x.min(near.y) >= 0.0 && map.pace(going).is_finite()
        });
        Some(if is_safe { self.place } else { self.place + (centre - self.place) * MARGIN })
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::super::blocks::{Blocks, bits};
    use super::super::graph::Graph;
    use super::super::regions::Grip;
    use super::*;
    use crate::{Ground, Terrain};

    #[test]
    fn no_end_is_cheaper_than_the_bounds_by_which_searches_pass_it_over() {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let layout = Layout { origin: Default::default(), cell_m: 10.0, columns: 45, rows: 45 };
        // Mostly open, so that some regions are wide and others single cells.
        let kind = |roll: u32| Ground::ALL.get(roll as usize % 12).copied().unwrap_or(Ground::Open);
        let ground = (0..layout.cells()).map(|_| kind(dice.next_u32())).collect();
        let terrain = Terrain::new(layout, &vec![0.0; layout.cells()], ground);
        let mobility = Mobility {
            road: 9.0,
            open: 9.0,
            forest: 2.0,
            swamp: 0.3,
            buildings: 1.0,
            max_slope: 1.0,
        };
        let graph = Graph::new(Blocks::new(terrain.into()), Grip::of(&mobility));
        let (map, mut ends) = (Map::new(&graph, &mobility), 0);
        for leeway_m in [0.0, 4.0, 30.0, 150.0, f64::INFINITY].repeat(20) {
            let [x, y] = [(); 2].map(|()| f64::from(dice.next_u32() % 500) - 250.0);
            let journey = Journey { leeway_m, ..Journey::between(Vec2::ZERO, Vec2::new(x, y)) };
            let goal = Goal::new(&layout, &mobility, &journey, &Threat::new(&layout, &journey));
            let blocks = map.blocks.within(Vec2::ZERO, f64::INFINITY);
            for region in blocks.flat_map(|it| graph.regions_in(it)).map(|key| graph.region(key)) {
                let cells = map.blocks.cells_of(region.block as usize);
                let shortfalls = bits(region.cells).filter_map(|bit| goal.shortfall(cells(bit)));
                let least = shortfalls.min_by(f32::total_cmp);
                let finish = goal.finish_from(&map, region, 1.0);
                assert_eq!(finish.is_some(), least.is_some(), "{journey:?}");
                let Some((least, finish)) = least.zip(finish) else { continue };
                assert!(goal.least_shortfall(cells(0)) <= least, "{journey:?}");
                let distance = region.centre().distance(goal.place) as f32;
                assert!(goal.least_finish(distance) <= finish, "{journey:?}");
                ends += 1;
            }
        }
        assert!(ends > 1000);
    }
}
