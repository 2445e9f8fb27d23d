//! The search over regions, which picks the blocks that the fine search may use.
//!
//! Costs between regions are estimates. So the corridor holds the best way with a block to spare on
//! each side, and also the ways that seem only a little worse: the rougher the ground, the more of them.

use sandtable_geo::Vec2;

use super::goal::Goal;
use super::graph::{Key, Link};
use super::line::cell_of;
use super::map::Map;
use super::queue::Queue;
use super::threat::Threat;

/// A way that seems dearer than the best by up to this share may yet be better.
const DOUBT: f32 = 0.15;
/// The same, as a cost that short routes are allowed too.
const LEAST_DOUBT: f32 = 100.0;
/// The most regions on other ways, for each one on the best, where the ground is even.
const RIVALS_PER_REGION: f32 = 3.0;
/// Each step of roughness allows so many more.
const RIVALS_PER_ROUGHNESS: f32 = 6.0;
/// The best way counts as so many regions longer, since on a short one a wrong estimate counts for much.
const SPARE_REGIONS: usize = 100;
/// The least cost that is expected of a cell's length. No real way is all straight level road.
const HOPE: f32 = 1.1;
/// The flood from the goal takes one step for so many of the search.
const FLOOD_PERIOD: usize = 8;

/// What one search knows of a region.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Visit {
    from_start: f32,
    to_goal: f32,
    /// The factor on its costs.
    threat: f32,
    /// From its centre to the goal.
    distance: f32,
    /// Its region's pace times its width.
    weight: f32,
    /// That of its [`Key`].
    patch: u32,
    previous: u32,
    is_settled: bool,
    is_rival: bool,
    is_flooded: bool,
}

impl Visit {
    #[inline(always)]
    fn cost_to(&self, there: &Self, link: &Link) -> f32 {
        link.cost([self.weight, there.weight]) * 0.5 * (self.threat + there.threat)
    }
}

const UNVISITED: Visit = Visit {
    from_start: f32::INFINITY,
    to_goal: f32::INFINITY,
    threat: 0.0,
    distance: 0.0,
    weight: 0.0,
    patch: 0,
    previous: u32::MAX,
    is_settled: false,
    is_rival: false,
    is_flooded: false,
};

/// The best that the search from the start finds.
struct Way {
    /// The region to end in.
    last: usize,
    cost: f32,
    /// The mean over all the regions that the search has settled.
    roughness: f32,
}

/// Only its memory outlasts a search.
#[derive(Default)]
pub struct Search {
    /// By region. Only those of the open patches are of this search.
    visits: Vec<Visit>,
    /// The patches that it has come to.
    open: Vec<u32>,
    /// The same by patch.
    is_open: Vec<bool>,
    queue: Queue,
    /// The regions that are known to lead to the goal, of which `flooded` have been followed up.
    /// If they run out first, an island is told from the mainland without searching the mainland.
    flood: Vec<Key>,
    flooded: usize,
    has_met: bool,
}

impl Search {
    /// The blocks to search, some of them more than once, unless the goal cannot be reached.
    pub fn blocks(
        &mut self,
        map: &Map,
        start: Vec2,
        goal: &Goal,
        threat: &Threat,
    ) -> Option<Vec<usize>> {
        self.reset(map);
        let first = map.graph.region_at(cell_of(start))?;
        let Way { last, cost, roughness } = self.best_end(map, first, goal, threat)?;
        let previous = |&region: &usize| {
            Some(self.visits[region].previous as usize).filter(|_| region != first.number as usize)
        };
        let best: Vec<usize> = std::iter::successors(Some(last), previous).collect();
        let per_region = RIVALS_PER_REGION + RIVALS_PER_ROUGHNESS * roughness;
        let most = per_region * (best.len() + SPARE_REGIONS) as f32;
        let rivals = self.rivals(map, goal, cost, most as usize);
        let block = |region: usize| map.graph.region(self.key(region)).block as usize;
        let beside_best = best.into_iter().flat_map(|region| map.blocks.around(block(region)));
        Some(beside_best.chain(rivals.into_iter().map(block)).collect())
    }

    /// That of a region in an open patch.
    fn key(&self, region: usize) -> Key {
        Key { number: region as u32, patch: self.visits[region].patch }
    }

    fn reset(&mut self, map: &Map) {
        self.is_open.resize(map.blocks.patches(), false);
        self.open.drain(..).for_each(|patch| self.is_open[patch as usize] = false);
        self.flood.clear();
        (self.flooded, self.has_met) = (0, false);
    }

    /// What this search knows of a region, once its patch is open.
    #[inline(always)]
    fn visit(&mut self, map: &Map, key: Key, goal: &Goal, threat: &Threat) -> &mut Visit {
        if !self.is_open[key.patch as usize] {
            self.open(map, key.patch, goal, threat);
        }
        &mut self.visits[key.number as usize]
    }

    /// Makes all the regions of a patch ready. That is quicker than to ask of each link whether its end is.
    #[inline(never)]
    fn open(&mut self, map: &Map, patch: u32, goal: &Goal, threat: &Threat) {
        self.is_open[patch as usize] = true;
        self.open.push(patch);
        map.graph.prefetch(patch as usize);
        let (first, regions) = map.graph.regions_of(patch as usize);
        if self.visits.len() < first + regions.len() {
            self.visits.resize(first + regions.len(), UNVISITED);
        }
        for (visit, region) in self.visits[first..].iter_mut().zip(regions) {
            *visit = Visit {
                threat: threat.factor(region.centre()),
                distance: region.centre().distance(goal.place) as f32,
                weight: map.pace_through(region) * region.width,
                patch,
                ..UNVISITED
            };
        }
    }

    /// Those of the open patches.
    fn regions(&self, map: &Map) -> impl Iterator<Item = usize> {
        let patches = self.open.iter().map(|&patch| map.graph.regions_of(patch as usize));
        patches.flat_map(|(first, regions)| first..first + regions.len())
    }

    /// The cost of ending in a region, if a route may and so costs less than a limit in all.
    #[inline(always)]
    fn finish_from(&self, map: &Map, goal: &Goal, region: usize, limit: f32) -> Option<f32> {
        let Visit { from_start, distance, threat, .. } = self.visits[region];
        (from_start + goal.least_finish(distance) < limit).then_some(())?;
        let finish = goal.finish_from(map, map.graph.region(self.key(region)), threat)?;
        (from_start + finish < limit).then_some(finish)
    }

    /// All such regions with those costs, in an order that depends only on the ground.
    fn ends(&self, map: &Map, goal: &Goal, limit: f32) -> Vec<(usize, f32)> {
        let mut ends = Vec::new();
        self.regions(map).for_each(|region| {
            ends.extend(self.finish_from(map, goal, region, limit).map(|it| (region, it)))
        });
        ends.sort_unstable_by_key(|&(region, _)| {
            (map.graph.region(self.key(region)).block, region)
        });
        ends
    }

    /// A* from the start.
    fn best_end(&mut self, map: &Map, first: Key, goal: &Goal, threat: &Threat) -> Option<Way> {
        self.queue.clear();
        self.visit(map, first, goal, threat).from_start = 0.0;
        let mut springs = goal.blocks(map);
        self.queue.push(0.0, first.number as usize);
        let (mut best, mut settled, mut roughness) = ((0, f32::INFINITY), 0, 0.0);
        while let Some(region) = self.queue.pop().filter(|_| self.queue.now() < best.1) {
            let here = self.visits[region];
            if here.is_settled {
                continue;
            }
            self.visits[region].is_settled = true;
            if let Some(finish) = self.finish_from(map, goal, region, best.1) {
                (best, self.has_met) = ((region, here.from_start + finish), true);
            }
            self.has_met |= here.is_flooded;
            if settled % FLOOD_PERIOD == 0 && !self.has_met {
                self.feed_flood(map, (&mut springs, first), goal, threat)?;
                self.spread_flood(map, goal, threat);
            }
            settled += 1;
            roughness += map.graph.region(self.key(region)).roughness;
            for link in map.graph.links_of(self.key(region)) {
                let there = self.visit(map, link.to, goal, threat);
                let cost = here.from_start + here.cost_to(there, link);
                if cost < there.from_start && !there.is_settled {
                    (there.from_start, there.previous) = (cost, region as u32);
                    let in_all = cost + HOPE * there.distance;
                    self.queue.push(in_all, link.to.number as usize);
                }
            }
        }
        let (last, cost) = best;
        if cost.is_infinite() {
            let settled = self.regions(map).filter(|&region| self.visits[region].is_settled);
            map.graph.enclose(&Vec::from_iter(settled.map(|region| region as u32)));
        }
        cost.is_finite().then(|| Way { last, cost, roughness: roughness / settled as f32 })
    }

    /// Starts the flood anew from the next block with ends, but for those known to be out of reach.
    /// Gives nothing once it is certain that the goal is cut off.
    fn feed_flood(
        &mut self,
        map: &Map,
        (blocks, first): (&mut impl Iterator<Item = usize>, Key),
        goal: &Goal,
        threat: &Threat,
    ) -> Option<()> {
        while self.flooded == self.flood.len() {
            for region in map.graph.regions_in(blocks.next()?) {
                if !map.graph.parts(first, region) && goal.may_end_in(map, map.graph.region(region))
                {
                    self.visit(map, region, goal, threat);
                    self.wet(region);
                }
            }
        }
        Some(())
    }

    fn spread_flood(&mut self, map: &Map, goal: &Goal, threat: &Threat) {
        self.flooded += 1;
        for link in map.graph.links_of(self.flood[self.flooded - 1]) {
            self.visit(map, link.to, goal, threat);
            self.wet(link.to);
        }
    }

    fn wet(&mut self, region: Key) {
        let visit = &mut self.visits[region.number as usize];
        self.has_met |= visit.from_start.is_finite();
        if !std::mem::replace(&mut visit.is_flooded, true) {
            self.flood.push(region);
        }
    }

    /// Searches back from the goal. With the costs from the start known, regions come up in the
    /// order of the best way through each.
    fn rivals(&mut self, map: &Map, goal: &Goal, best: f32, most: usize) -> Vec<usize> {
        self.queue.clear();
        let doubt = DOUBT * best + LEAST_DOUBT;
        let offer = |queue: &mut Queue, visit: &Visit, region: usize| {
            let excess = visit.from_start + visit.to_goal - best;
            if excess < doubt {
                queue.push(excess, region);
            }
        };
        for (end, finish) in self.ends(map, goal, best + doubt) {
            self.visits[end].to_goal = finish;
            offer(&mut self.queue, &self.visits[end], end);
        }
        let mut rivals = Vec::new();
        while let Some(region) = self.queue.pop().filter(|_| rivals.len() < most) {
            let here = self.visits[region];
            if here.is_rival {
                continue;
            }
            self.visits[region].is_rival = true;
            rivals.push(region);
            for link in map.graph.links_of(self.key(region)) {
                if !self.is_open[link.to.patch as usize] {
                    continue;
                }
                let to = link.to.number as usize;
                let there = &mut self.visits[to];
                let cost = here.to_goal + here.cost_to(there, link);
                if cost < there.to_goal && there.from_start < f32::INFINITY {
                    there.to_goal = cost;
                    offer(&mut self.queue, there, to);
                }
            }
        }
        rivals
    }
}
