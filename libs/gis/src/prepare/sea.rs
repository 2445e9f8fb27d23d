//! Finds the sea in the heights, for a terrain that is told of no water.

use std::ops::Range;

use sandtable_input::Diagnostic;
use sandtable_terrain::{Ground, Layout};

/// Low land in whole metres has level patches too, but small ones.
const LEAST_AREA_M2: f64 = 1e6;
/// In a coarse file, a few cells of that area may be equal by chance.
const LEAST_CELLS: usize = 25;

/// Turns the open ground of large level areas at or below 0 m into water, and says how much it was.
/// Heights that are level from end to end are a made-up plain, and have no sea.
pub(super) fn flood(layout: &Layout, heights: &[f32], ground: &mut [Ground]) -> Option<Diagnostic> {
    if heights.iter().all(|&height| height == heights[0]) {
        return None;
    }
    let least = LEAST_CELLS.max((LEAST_AREA_M2 / (layout.cell_m * layout.cell_m)) as usize);
    let mut unvisited: Vec<_> = (heights.iter().zip(&*ground))
        .map(|(&height, &ground)| height <= 0.0 && ground != Ground::Water)
        .collect();
    let mut flooded = 0;
    for start in 0..heights.len() {
        if !unvisited[start] {
            continue;
        }
        let area = level_area(start, layout.columns, heights, &mut unvisited);
        if area.iter().map(Range::len).sum::<usize>() < least {
            continue;
        }
        // A road there is a bridge or a causeway, and other features say that it is land.
        for cell in area.into_iter().flatten() {
            if ground[cell] == Ground::Open {
                ground[cell] = Ground::Water;
                flooded += 1;
            }
        }
    }
    (flooded > 0).then(|| warning(100.0 * f64::from(flooded) / heights.len() as f64))
}

fn warning(percent: f64) -> Diagnostic {
    let share = if percent < 1.0 { "under 1".into() } else { format!("{percent:.0}") };
    Diagnostic::warning(format!(
        "{share}% of the terrain is level at or below 0 m, and is taken to be sea"
    ))
    .help("if it is land, add a GeoJSON file of the real water")
}

/// Visits the cells of the same height that `start` is joined to, and returns them as runs in rows.
fn level_area(
    start: usize,
    columns: usize,
    heights: &[f32],
    unvisited: &mut [bool],
) -> Vec<Range<usize>> {
    let (mut runs, mut seeds) = (Vec::new(), vec![start]);
    let belongs = |cell: usize, unvisited: &[bool]| {
        unvisited.get(cell) == Some(&true) && heights[cell] == heights[start]
    };
    while let Some(seed) = seeds.pop() {
        if !unvisited[seed] {
            continue;
        }
        let (first, is_in) = (seed - seed % columns, |cell: &usize| belongs(*cell, unvisited));
        let west = seed - (first..seed).rev().take_while(is_in).count();
        let east = seed + (seed..first + columns).take_while(is_in).count();
        let south = west.saturating_sub(columns)..east.saturating_sub(columns);
        for beside in [south, west + columns..east + columns] {
            let begins_run = |cell: &usize| *cell == beside.start || !is_in(&(cell - 1));
            seeds.extend(beside.clone().filter(is_in).filter(begins_run));
        }
        unvisited[west..east].fill(false);
        runs.push(west..east);
    }
    runs
}
