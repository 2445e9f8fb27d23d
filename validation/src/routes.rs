//! Planned routes against Dijkstra's search of the full grid.

use std::sync::Arc;

use pathfinding::directed::dijkstra::dijkstra_reach;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_geo::{LatLon, Route, Vec2};
use sandtable_gis::{Place, prepare, synthetic};
use sandtable_terrain::{Ground, Journey, Layout, Mobility, Planner, Terrain};

use crate::corpus;
use crate::section::{Outcome, Section, verdict};

const TARGET_PERCENT: f64 = 2.0;
const STARTS: usize = 4;
const GOALS_PER_START: usize = 100;
/// The distances to goals are spread evenly over the logarithms of this range.
const DISTANCES_M: [f64; 2] = [200.0, 25_000.0];
/// A route is timed by its speed at points this far apart.
const TIMING_STEP_M: f64 = 0.1;
const TICKS_PER_SECOND: f64 = 1e6;

const TRACKED: Mobility =
    Mobility { road: 14.0, open: 8.0, forest: 3.0, swamp: 1.5, buildings: 4.0, max_slope: 0.6 };
const WHEELED: Mobility =
    Mobility { road: 20.0, open: 5.0, forest: 1.0, swamp: 0.0, buildings: 4.0, max_slope: 0.3 };

const ANDORRA: [&str; 4] = [
    "hgt/N42E001.hgt",
    "vector/andorra_roads.geojson",
    "vector/andorra_water.geojson",
    "vector/andorra_landcover.geojson",
];
const ANDORRA_CORNERS: [LatLon; 2] =
    [LatLon { lat: 42.43, lon: 1.41 }, LatLon { lat: 42.66, lon: 1.79 }];

const METHOD: &str = "## Routes

The oracle is Dijkstra's search from the `pathfinding` crate, over every cell and its eight neighbours,
with the planner's own speeds. Each row has four random starts, two of them on roads, and from each 100
random goals 0.2 to 25 km away that the oracle reaches. A planned route is timed by its speed at every
10 cm. The figures are its time over the oracle's. They can be negative, since a route's legs run at
any angle and the oracle's in eight directions. Every goal drawn that the oracle cannot reach must be refused.

| Terrain | Vehicle | Routes | Mean | Worst | Target | Refused | Wrongly found or refused | |
|---|---|---|---|---|---|---|---|---|
";

pub fn section() -> Outcome<Section> {
    let corners = ANDORRA_CORNERS.map(|at| Place { what: "a corner of Andorra".into(), at });
    let terrains = [
        ("Generated", prepare(&synthetic::layers(), &[])?.terrain),
        ("Andorra", corpus::terrain(&ANDORRA, &corners)?),
    ];
    let (mut markdown, mut are_met) = (METHOD.to_owned(), true);
    for (name, terrain) in terrains {
        let (cell_m, terrain) = (terrain.layout().cell_m, Arc::new(terrain));
        for (vehicle, mobility) in [("Tracked", TRACKED), ("Wheeled", WHEELED)] {
            let Tally { excesses, refused, wrong } = compare(&terrain, &mobility);
            let (count, worst) =
                (excesses.len(), excesses.iter().copied().fold(f64::MIN, f64::max));
            let mean = excesses.iter().sum::<f64>() / count as f64;
            let is_met = count > 0 && worst <= TARGET_PERCENT && wrong == 0;
            markdown += &format!(
                "| {name}, {cell_m} m | {vehicle} | {count} | {mean:+.2}% | {worst:+.2}% | \
                 +{TARGET_PERCENT}% | {refused} | {wrong} | {} |\n",
                verdict(is_met)
            );
            are_met &= is_met;
        }
    }
    Ok(Section { markdown, is_met: are_met })
}

#[derive(Default)]
struct Tally {
    /// For each route, the percentage by which it takes longer than the oracle's.
    excesses: Vec<f64>,
    /// Goals that neither reaches.
    refused: usize,
    /// Goals that only one reaches.
    wrong: usize,
}

fn compare(terrain: &Arc<Terrain>, mobility: &Mobility) -> Tally {
    /// A start that is walled in may have few goals to offer.
    const MOST_DRAWS: usize = 100 * GOALS_PER_START;
    let (layout, mut planner) = (terrain.layout(), Planner::new(terrain.clone()));
    let speeds: Vec<f64> = (0..layout.cells())
        .map(|cell| planner.speed_at(mobility, layout.centre_of(cell)))
        .collect();
    let (mut dice, mut tally) = (ChaCha8Rng::seed_from_u64(1), Tally::default());
    for index in 0..STARTS {
        let start = draw_start(terrain, &mut planner, mobility, index % 2 == 0, &mut dice);
        let best_seconds = quickest_from(layout, &speeds, start);
        let enough = tally.excesses.len() + GOALS_PER_START;
        for _ in 0..MOST_DRAWS {
            let goal = draw_goal(layout, start, &mut dice).filter(|&goal| speeds[goal] > 0.0);
            let Some(goal) = goal.filter(|_| tally.excesses.len() < enough) else { continue };
            let (from, to) = (layout.centre_of(start), layout.centre_of(goal));
            let journey = Journey { from, to, leeway_m: 0.0, enemies: &[], caution: 0.0 };
            match (planner.plan(mobility, &journey), best_seconds[goal]) {
                (Ok(route), Some(best)) => {
                    tally.excesses.push(100.0 * (seconds(&planner, mobility, &route) / best - 1.0));
                }
                (Err(_), None) => tally.refused += 1,
                _ => tally.wrong += 1,
            }
        }
    }
    tally
}

fn draw_start(
    terrain: &Terrain,
    planner: &mut Planner,
    mobility: &Mobility,
    is_on_road: bool,
    dice: &mut ChaCha8Rng,
) -> usize {
    loop {
        let cell = dice.next_u32() as usize % terrain.layout().cells();
        let point = terrain.layout().centre_of(cell);
        if (terrain.ground_at(point) == Some(Ground::Road)) == is_on_road
            && planner.footing(mobility, point) == Some(point)
        {
            return cell;
        }
    }
}

/// Gives nothing if the draw falls off the terrain.
fn draw_goal(layout: &Layout, start: usize, dice: &mut ChaCha8Rng) -> Option<usize> {
    let [turn, reach] = [(); 2].map(|()| f64::from(dice.next_u32()) / f64::from(u32::MAX));
    let distance = DISTANCES_M[0] * libm::pow(DISTANCES_M[1] / DISTANCES_M[0], reach);
    let direction = Vec2::from_heading_degrees(360.0 * turn);
    layout.cell_at(layout.centre_of(start) + direction * distance)
}

/// The least seconds to each cell that can be reached. A step runs from middle to middle, half in
/// each cell, and a diagonal one needs both the cells that it passes between.
fn quickest_from(layout: &Layout, speeds: &[f64], start: usize) -> Vec<Option<f64>> {
    let (columns, rows) = (layout.columns as i32, layout.rows as i32);
    let cell = move |x: i32, y: i32| {
        let is_on = (0..columns).contains(&x) && (0..rows).contains(&y);
        is_on.then_some(y * columns + x).filter(|&cell| speeds[cell as usize] > 0.0)
    };
    let steps = |&from: &i32| {
        let (x, y) = (from % columns, from / columns);
        let offsets = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        offsets.into_iter().filter_map(move |(east, north)| {
            let to = cell(x + east, y).and(cell(x, y + north)).and(cell(x + east, y + north))?;
            let half_m = 0.5 * layout.cell_m * f64::from(east * east + north * north).sqrt();
            let seconds = half_m / speeds[from as usize] + half_m / speeds[to as usize];
            Some((to, (seconds * TICKS_PER_SECOND).round() as u64))
        })
    };
    let mut seconds = vec![None; speeds.len()];
    for reached in dijkstra_reach(&(start as i32), steps) {
        seconds[reached.node as usize] = Some(reached.total_cost as f64 / TICKS_PER_SECOND);
    }
    seconds
}

/// Infinite if the route touches ground that cannot be driven on.
fn seconds(planner: &Planner, mobility: &Mobility, route: &Route) -> f64 {
    let steps = (route.length() / TIMING_STEP_M).ceil();
    let step_m = route.length() / steps;
    let points = (0..steps as u32).map(|step| route.point_at((f64::from(step) + 0.5) * step_m));
    points.map(|point| step_m / planner.speed_at(mobility, point)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_over_hills_and_woods_are_as_quick_as_the_oracles() {
        let layout = Layout { origin: LatLon::default(), cell_m: 10.0, columns: 150, rows: 120 };
        let points = (0..layout.cells()).map(|cell| layout.centre_of(cell));
        let (heights, ground): (Vec<f32>, _) = points
            .map(|point| {
                let wave = libm::sin(point.x / 90.0) * libm::cos(point.y / 60.0 + point.x / 200.0);
                let ground = match wave {
                    _ if point.y == 105.0 => Ground::Road,
                    ..-0.8 => Ground::Water,
                    0.3..0.7 => Ground::Forest,
                    _ => Ground::Open,
                };
                (25.0 * wave as f32, ground)
            })
            .unzip();
        let terrain = Arc::new(Terrain::new(layout, &heights, ground));
        for mobility in [TRACKED, WHEELED] {
            let Tally { excesses, wrong, .. } = compare(&terrain, &mobility);
            assert_eq!((excesses.len(), wrong), (STARTS * GOALS_PER_START, 0));
            assert!(excesses.iter().all(|excess| (-15.0..=TARGET_PERCENT).contains(excess)));
        }
    }
}
