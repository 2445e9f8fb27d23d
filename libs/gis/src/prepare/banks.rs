//! Keeps each road on its own bank, where it would share cells with water that it does not cross.
//!
//! The road gives way rather than the water, since a river often has a road on either side.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use sandtable_geo::Vec2;
use sandtable_terrain::{Ground, Layout};

use super::trace::{self, Cell, Leg};

/// How far a road may be moved, and how far round it may go to stay dry.
const REACH_CELLS: i64 = 2;
/// In dry cells. It is more than any way round within reach.
const WET_CELL_COST: u32 = 1_000;

/// The lines of rivers and the outlines of lakes, by the number of each cell that they pass through.
pub(super) type Shores = BTreeMap<usize, Vec<Leg>>;

/// The water, before any road is drawn.
pub(super) struct Banks<'a> {
    pub layout: &'a Layout,
    pub cells: &'a [Ground],
    pub shores: &'a Shores,
}

impl Banks<'_> {
    /// The cells of a road's leg, joined edge to edge. Legs that share an end share a cell.
    ///
    /// They take in water only where the leg changes bank, is out in the water, has no dry cell
    /// within reach, or `spans_water`.
    pub fn road(&self, leg: Leg, spans_water: bool) -> Vec<Cell> {
        let end = |point| self.ashore(trace::cell_of(point), point);
        let stops = trace::along(leg)
            .map(|(cell, point)| if spans_water { cell } else { self.ashore(cell, point) });
        let mut road = vec![end(leg.0)];
        for stop in stops.chain([end(leg.1)]) {
            let last = road[road.len() - 1];
            match (stop.0 - last.0).abs() + (stop.1 - last.1).abs() {
                0 => {}
                1 => road.push(stop),
                _ => road.extend(self.driest_way(last, stop)),
            }
        }
        road
    }

    fn ground(&self, cell: Cell) -> Option<Ground> {
        trace::index(self.layout, cell).map(|index| self.cells[index])
    }

    /// The nearest dry cell on the same bank as a point of `cell`, or else `cell` itself.
    fn ashore(&self, cell: Cell, point: Vec2) -> Cell {
        if self.ground(cell) != Some(Ground::Water) {
            return cell;
        }
        let around = |middle: i64| middle - REACH_CELLS..=middle + REACH_CELLS;
        let centre = |(column, row): Cell| Vec2::new(column as f64 + 0.5, row as f64 + 0.5);
        (around(cell.0).flat_map(|column| around(cell.1).map(move |row| (column, row))))
            .filter(|&near| self.ground(near).is_some_and(|ground| ground != Ground::Water))
            .filter(|&near| !self.meets_shore((point, centre(near))))
            .min_by(|&a, &b| point.distance(centre(a)).total_cmp(&point.distance(centre(b))))
            .unwrap_or(cell)
    }

    fn meets_shore(&self, leg: Leg) -> bool {
        let cells = trace::along(leg).filter_map(|(cell, _)| trace::index(self.layout, cell));
        let mut shores = cells.filter_map(|cell| self.shores.get(&cell)).flatten();
        shores.any(|&shore| straddles(leg, shore) && straddles(shore, leg))
    }

    /// The cells after `from`, up to and with `to`, of the shortest way with the least water.
    fn driest_way(&self, from: Cell, to: Cell) -> Vec<Cell> {
        let is_between = |at: i64, a: i64, b: i64| {
            (a.min(b) - REACH_CELLS..=a.max(b) + REACH_CELLS).contains(&at)
        };
        // The search goes backwards, so that each cell learns the one after it.
        let mut after = BTreeMap::from([(to, to)]);
        let mut queue = BinaryHeap::from([Reverse((0, to))]);
        while let Some(Reverse((cost, cell @ (x, y)))) = queue.pop().filter(|next| next.0.1 != from)
        {
            for near in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                let is_near = is_between(near.0, from.0, to.0) && is_between(near.1, from.1, to.1);
                if is_near && !after.contains_key(&near) {
                    let is_wet = self.ground(near) == Some(Ground::Water);
                    after.insert(near, cell);
                    queue.push(Reverse((cost + if is_wet { WET_CELL_COST } else { 1 }, near)));
                }
            }
        }
        std::iter::successors(Some(after[&from]), |cell| (*cell != to).then(|| after[cell]))
            .collect()
    }
}

/// Whether the first leg reaches the endless line through the second, and does not lie along it.
fn straddles((a, b): Leg, (from, to): Leg) -> bool {
    let [a, b] = [a, b].map(|end| (to - from).cross(end - from));
    a * b <= 0.0 && a != b
}
