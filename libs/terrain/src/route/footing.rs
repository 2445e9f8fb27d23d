//! The nearest place that a vehicle can stand on and drive away from.

use sandtable_geo::Vec2;

use super::blocks::{SIDE, bits};
use super::graph::{Graph, Key};
use super::line::{cell_of, centre_of, to_point};
use crate::Layout;

/// Passable ground that is connected to less than this area is a pocket.
const POCKET_M2: f64 = 20_000.0;
/// On a tiny terrain, a pocket is less than this share of it.
const POCKET_SHARE: f64 = 0.25;
const REACH_M: f64 = 5000.0;

pub fn nearest(graph: &Graph, layout: &Layout, point: Vec2) -> Option<Vec2> {
    let place = layout.to_cells(point);
    let room = (POCKET_M2 / (layout.cell_m * layout.cell_m))
        .min(POCKET_SHARE * layout.cells() as f64) as u32;
    let own = layout.cell_at(point).and_then(|_| graph.region_at(cell_of(place)));
    if own.is_some_and(|region| has_room(graph, region, room)) {
        return Some(point);
    }
    let farthest = REACH_M / layout.cell_m;
    let wider = |&reach: &f64| (reach < farthest).then(|| (2.0 * reach).min(farthest));
    std::iter::successors(Some(farthest.min(SIDE as f64)), wider)
        .find_map(|reach| nearest_within(graph, place, reach, room))
        .map(|place| to_point(layout, place))
}

fn nearest_within(graph: &Graph, place: Vec2, reach: f64, room: u32) -> Option<Vec2> {
    let (mut nearest, mut least) = (None, reach);
    for block in graph.blocks.within(place, reach) {
        let cell = graph.blocks.cells_of(block);
        for region in graph.regions_in(block) {
            let centres = bits(graph.region(region).cells).map(|bit| centre_of(cell(bit)));
            let by_distance = centres.map(|centre| (centre.distance(place), centre));
            if let Some((distance, centre)) = by_distance.min_by(|a, b| a.0.total_cmp(&b.0))
                && distance < least
                && has_room(graph, region, room)
            {
                (nearest, least) = (Some(centre), distance);
            }
        }
    }
    nearest
}

/// Whether at least `room` cells can be reached from a region.
fn has_room(graph: &Graph, region: Key, room: u32) -> bool {
    let (mut found, mut followed, mut cells) = (vec![region], 0, 0);
    while let Some(&region) = found.get(followed) {
        cells += graph.region(region).cells.count_ones();
        if cells >= room {
            return true;
        }
        followed += 1;
        for link in graph.links_of(region) {
            if !found.contains(&link.to) {
                found.push(link.to);
            }
        }
    }
    false
}
