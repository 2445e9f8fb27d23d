//! Turns a chain of cells into a few straight legs.

use sandtable_geo::Vec2;

use super::corridor::Corridor;
use super::line::{self, Cell, cell_of, centre_of};
use super::map::Map;
use super::threat::Threat;

/// A chain follows a road, and does not just cross it, if it has so many cells of it in a row.
const ROAD_RUN: usize = 5;
/// A slanting step on a road passes the corner of the verge so many cells away, along their edges.
const VERGE: f64 = 0.25;
/// A corner is kept only if it saves the time of so many cells' length.
const CORNER_WORTH: f64 = 0.25;
/// How many corners past the last good one a longer leg is tried to.
const TRIES: usize = 3;
const ROAD_TRIES: usize = 16;
/// Tries are a corner further apart for every so many that a leg has, which keeps the work from growing with the square.
const STRIDE_GROWTH: usize = 32;
/// Sums of the same costs in another order differ by less than this share.
const ROUNDING: f64 = 1e-9;

/// A corner, with the leg that leads to it.
#[derive(Clone, Copy)]
struct Corner {
    place: Vec2,
    cost: f64,
    /// The cost of the part of the chain that the leg stands for, which it never exceeds.
    chain_cost: f64,
    /// Whether the leg follows a road, and so may not leave it.
    is_road: bool,
    /// Whether it could not be cut, and its neighbours have not changed since.
    is_needed: bool,
}

/// Some legs in a row.
#[derive(Clone, Copy)]
struct Stretch {
    /// The last corner, with the costs of them all.
    end: Corner,
    legs: usize,
    /// Whether only some follow a road.
    is_mixed: bool,
}

impl Stretch {
    fn of(end: Corner) -> Self {
        Self { end, legs: 1, is_mixed: false }
    }

    fn then(self, next: Corner) -> Self {
        let Corner { cost, chain_cost, is_road, .. } = self.end;
        let end =
            Corner { cost: cost + next.cost, chain_cost: chain_cost + next.chain_cost, ..next };
        Self { end, legs: self.legs + 1, is_mixed: self.is_mixed || is_road != next.is_road }
    }
}

/// The places worth turning at on the way along a chain, with its first and its last.
pub fn corners(map: &Map, corridor: &Corridor, threat: &Threat, places: &[Vec2]) -> Vec<Vec2> {
    let legs = Legs { map, corridor, threat };
    let chain = legs.along_roads(places);
    let mut corners = legs.straight_runs(&chain);
    while legs.cut_corners(&mut corners) {}
    legs.cut_runs(&corners)
}

struct Legs<'a> {
    map: &'a Map<'a>,
    corridor: &'a Corridor,
    threat: &'a Threat,
}

impl Legs<'_> {
    fn is_road(&self, place: Vec2) -> bool {
        let going = self.map.going(cell_of(place));
        going.is_road() && self.map.pace(going).is_finite()
    }

    /// The chain, with whether each place follows a road. A slanting road is a staircase of cells,
    /// so the line runs through the edges between them and not through their centres.
    fn along_roads(&self, places: &[Vec2]) -> Vec<(Vec2, bool)> {
        let marked: Vec<_> = places.iter().map(|&place| (place, self.is_road(place))).collect();
        let mut chain = Vec::with_capacity(places.len());
        for run in marked.chunk_by(|a, b| a.1 == b.1) {
            if !run[0].1 || run.len() < ROAD_RUN {
                chain.extend(run.iter().map(|&(place, _)| (place, false)));
                continue;
            }
            chain.push(run[0]);
            for step in run.windows(2) {
                let [a, b] = [step[0].0, step[1].0].map(|place| centre_of(cell_of(place)));
                let sides = [Vec2::new(a.x, b.y), Vec2::new(b.x, a.y)];
                if a.x == b.x || a.y == b.y {
                    chain.extend((a != b).then_some(((a + b) * 0.5, true)));
                } else if let Some(side) = sides.into_iter().find(|&side| self.is_road(side)) {
                    // From the corner, along the edges by which the step enters and leaves the cell at its side.
                    let (corner, edges) = ((a + b) * 0.5, [side - b, side - a]);
                    chain.extend(edges.map(|edge| (corner + edge * VERGE, true)));
                } else {
                    chain.extend([(a, true), (b, true)]);
                }
            }
            chain.push(run[run.len() - 1]);
        }
        chain.dedup();
        chain
    }

    fn straight_runs(&self, chain: &[(Vec2, bool)]) -> Vec<Corner> {
        let (places, is_road): (Vec<Vec2>, Vec<bool>) = chain.iter().copied().unzip();
        let leg = |to: usize| (places[to] - places[to - 1], is_road[to - 1] && is_road[to]);
        let corner = |place, cost, is_road| Corner {
            place,
            cost,
            chain_cost: cost,
            is_road,
            is_needed: false,
        };
        let mut corners = vec![corner(places[0], 0.0, false)];
        for to in (1..places.len()).filter(|&to| to + 1 == places.len() || leg(to) != leg(to + 1)) {
            let cost = self.cost(corners[corners.len() - 1].place, places[to], false, f64::MAX);
            corners.push(corner(places[to], cost.unwrap_or(f64::MAX), leg(to).1));
        }
        corners
    }

    /// Tries to cut each corner, but never two in a row, so that legs grow evenly and the work
    /// stays near n log n. Says whether any went.
    fn cut_corners(&self, corners: &mut Vec<Corner>) -> bool {
        let (count, mut kept, mut next) = (corners.len(), 1, 1);
        while next < count {
            let mut corner = corners[next];
            next += 1;
            if next < count && !corner.is_needed && !corner.is_road {
                corner.is_needed = true;
                let both = Stretch::of(corner).then(corners[next]);
                if let Some(merged) = self.merge(corners[kept - 1].place, both) {
                    corners[kept - 1].is_needed = false;
                    corner = merged;
                    next += 1;
                }
            }
            corners[kept] = corner;
            kept += 1;
        }
        corners.truncate(kept);
        kept < count
    }

    /// Makes each leg in turn as long as it can be. This cuts corners that could not go alone, and
    /// is the only thing that works on roads, which few straight lines stay within.
    fn cut_runs(&self, corners: &[Corner]) -> Vec<Vec2> {
        let (mut places, mut last) = (vec![corners[0].place], 0);
        while last + 1 < corners.len() {
            last += self.reach(corners[last].place, &corners[last + 1..]);
            places.push(corners[last].place);
        }
        places
    }

    /// How many of the legs ahead of a place one can stand for. It tries ever more, until too many tries in a row fail.
    fn reach(&self, from: Vec2, ahead: &[Corner]) -> usize {
        let patience = if ahead[0].is_road { ROAD_TRIES } else { TRIES };
        let (mut taken, mut all, mut tries) =
            (1, Stretch::of(ahead[0]), Vec::with_capacity(patience));
        loop {
            let (failed, extra) = (tries.len(), taken / STRIDE_GROWTH);
            while tries.len() < patience && all.legs < ahead.len() && !all.is_mixed {
                let stride = ahead[all.legs..].iter().copied().take(1 + extra);
                all = stride.fold(all, Stretch::then);
                tries.push(all);
                if all.legs / STRIDE_GROWTH > extra {
                    break;
                }
            }
            if tries.len() == failed {
                return taken;
            }
            // The longest goes first, since its success spares all the others.
            if let Some(last) =
                (failed..tries.len()).rfind(|&it| self.merge(from, tries[it]).is_some())
            {
                taken = tries[last].legs;
                tries.drain(..=last);
            }
        }
    }

    /// One leg in place of several, if it is as good.
    fn merge(&self, from: Vec2, stretch: Stretch) -> Option<Corner> {
        let Stretch { end, legs, is_mixed } = stretch;
        // Rounding would decide which side of a line between cells the vehicle is on.
        let is_on_line = |from: f64, to: f64| from == to && from.fract() == 0.0;
        let is_ambiguous = is_on_line(from.x, end.place.x) || is_on_line(from.y, end.place.y);
        if (end.is_road && is_ambiguous) || is_mixed {
            return None;
        }
        let worth = CORNER_WORTH * (legs - 1) as f64 * end.cost / from.distance(end.place);
        let limit = (end.cost + worth).min(end.chain_cost) * (1.0 + ROUNDING);
        let cost = self.cost(from, end.place, end.is_road, limit)?;
        Some(Corner { cost, is_needed: false, ..end })
    }

    /// The cost of a straight leg, if it is clear and within the limit.
    fn cost(&self, from: Vec2, to: Vec2, keeps_to_road: bool, limit: f64) -> Option<f64> {
        match keeps_to_road {
            true => self.cost_over(from, to, limit, |cell| self.map.going(cell).is_road()),
            false => self.cost_over(from, to, limit, |_| true),
        }
    }

    /// The same for one that may only graze the cells that are not allowed.
    #[inline(always)]
    fn cost_over(
        &self,
        from: Vec2,
        to: Vec2,
        limit: f64,
        is_allowed: impl Fn(Cell) -> bool,
    ) -> Option<f64> {
        let (length, mut cost) = (from.distance(to), 0.0);
        let is_clear = line::walk(
            from,
            to,
            #[inline(always)]
            |cell, share| {
                let pace = self.corridor.pace(self.map, self.threat, cell);
                cost += f64::from(pace) * share * length;
                pace < f32::INFINITY && cost <= limit && (share <= ROUNDING || is_allowed(cell))
            },
        );
        is_clear.then_some(cost)
    }
}
