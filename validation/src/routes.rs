//! Planned routes against Dijkstra's search of the full grid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pathfinding::directed::dijkstra::dijkstra_partial;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_geo::{LatLon, Route, Vec2};
use sandtable_gis::{Place, prepare, synthetic};
use sandtable_terrain::{Ground, Journey, Layout, Mobility, Planner, Terrain};

use crate::corpus;
use crate::section::{Outcome, Section, verdict};

const TARGET_PERCENT: f64 = 2.0;
/// So many starts have goals up to so many metres away. The oracle takes seconds to go far.
const STARTS: [(usize, f64); 2] = [(10, 25_000.0), (10, 3000.0)];
const GOALS_PER_START: usize = 50;
const NEAREST_GOAL_M: f64 = 200.0;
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
with the route planner's speeds. Each row has 20 random starts, half of them on roads. Ten have 50 random
goals each up to 25 km away, and the others 50 each up to 3 km away. A planned route is timed by its speed
at every 10 cm. The figures are its time over the oracle's. They can be negative, since a route's legs
run at any angle and the oracle's in eight directions. Goals that a flood over the cells does not reach
are drawn again, and must be refused. There is no leeway and no caution, which trade time for other things.

| Terrain | Vehicle | Routes | Mean | Worst | Target for the worst | Routes over it | Refused | Wrongly found or refused | |
|---|---|---|---|---|---|---|---|---|---|
";

pub fn section() -> Outcome<Section> {
    let terrains =
        [("Generated", prepare(&synthetic::layers(), &[])?.terrain), ("Andorra", andorra()?)];
    let (mut markdown, mut are_met) = (METHOD.to_owned(), true);
    for (name, terrain) in terrains {
        let (cell_m, terrain) = (terrain.layout().cell_m, Arc::new(terrain));
        for (vehicle, mobility) in [("Tracked", TRACKED), ("Wheeled", WHEELED)] {
            let Tally { excesses, refused, wrong } = compare(&terrain, &mobility);
            let (count, worst) =
                (excesses.len(), excesses.iter().copied().fold(f64::MIN, f64::max));
            let mean = excesses.iter().sum::<f64>() / count as f64;
            let over = excesses.iter().filter(|&&excess| excess > TARGET_PERCENT).count();
            let is_met = count > 0 && over == 0 && wrong == 0;
            markdown += &format!(
                "| {name}, {cell_m} m | {vehicle} | {count} | {mean:+.2}% | {worst:+.2}% | \
                 +{TARGET_PERCENT}% | {over} | {refused} | {wrong} | {} |\n",
                verdict(is_met)
            );
            are_met &= is_met;
        }
    }
    Ok(Section { markdown, is_met: are_met })
}

fn andorra() -> Outcome<Terrain> {
    let corners = ANDORRA_CORNERS.map(|at| Place { what: "a corner of Andorra".into(), at });
    corpus::terrain(&ANDORRA, &corners)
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
    let (layout, planner) = (terrain.layout(), Planner::new(terrain.clone()));
    let centres = (0..layout.cells()).map(|cell| layout.centre_of(cell));
    let grid = Grid {
        layout,
        speeds: centres.map(|at| planner.terrain().speed_at(mobility, at)).collect(),
    };
    let (mut dice, mut tally) = (ChaCha8Rng::seed_from_u64(1), Tally::default());
    let reaches = STARTS.into_iter().flat_map(|(count, reach_m)| vec![reach_m; count]);
    for (index, reach_m) in reaches.enumerate() {
        let start = draw_start(terrain, &planner, mobility, index % 2 == 0, &mut dice);
        let goals = draw_goals(&grid, start, reach_m, &mut dice);
        let best_seconds = grid.quickest(start, &goals);
        for (goal, _) in goals {
            let (from, to) = (layout.centre_of(start), layout.centre_of(goal));
            let journey = Journey::between(from, to);
            match (planner.plan(mobility, &journey), best_seconds.get(&goal)) {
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
    planner: &Planner,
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

/// Cells that can be driven on, each with whether it can be reached.
fn draw_goals(
    grid: &Grid,
    start: usize,
    reach_m: f64,
    dice: &mut ChaCha8Rng,
) -> Vec<(usize, bool)> {
    /// A start that is walled in may have few goals to offer.
    const MOST_DRAWS: usize = 20 * GOALS_PER_START;
    let (is_reachable, mut goals, mut reachable) = (grid.flood(start), Vec::new(), 0);
    for _ in 0..MOST_DRAWS {
        let [turn, share] = [(); 2].map(|()| f64::from(dice.next_u32()) / f64::from(u32::MAX));
        let distance_m = NEAREST_GOAL_M + share * (reach_m - NEAREST_GOAL_M);
        let offset = Vec2::from_heading_degrees(360.0 * turn) * distance_m;
        if let Some(goal) = grid.layout.cell_at(grid.layout.centre_of(start) + offset)
            && grid.speeds[goal] > 0.0
            && reachable < GOALS_PER_START
        {
            goals.push((goal, is_reachable[goal]));
            reachable += usize::from(is_reachable[goal]);
        }
    }
    goals
}

/// The full grid, as the oracle sees it.
struct Grid<'a> {
    layout: &'a Layout,
    speeds: Vec<f64>,
}

impl Grid<'_> {
    /// Each neighbour, with the ticks to it. A step runs from middle to middle, half in each cell,
    /// and a diagonal one needs both the cells that it passes between.
    fn steps(&self, from: usize) -> impl Iterator<Item = (usize, u64)> {
        let Layout { columns, rows, cell_m, .. } = *self.layout;
        let (x, y) = (from % columns, from / columns);
        let cell = move |east: isize, north: isize| {
            let (x, y) = (x.wrapping_add_signed(east), y.wrapping_add_signed(north));
            (x < columns && y < rows).then(|| y * columns + x).filter(|&at| self.speeds[at] > 0.0)
        };
        let offsets = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        offsets.into_iter().filter_map(move |(east, north)| {
            let to = cell(east, 0).and(cell(0, north)).and(cell(east, north))?;
            let half_m = 0.5 * cell_m * ((east * east + north * north) as f64).sqrt();
            let seconds = half_m / self.speeds[from] + half_m / self.speeds[to];
            Some((to, (seconds * TICKS_PER_SECOND + 0.5) as u64))
        })
    }

    /// Whether each cell can be reached.
    fn flood(&self, start: usize) -> Vec<bool> {
        let Layout { columns, .. } = *self.layout;
        let (mut is_reached, mut open) = (vec![false; self.speeds.len()], vec![start]);
        while let Some(cell) = open.pop() {
            if self.speeds.get(cell).is_some_and(|&speed| speed > 0.0) && !is_reached[cell] {
                is_reached[cell] = true;
                open.extend([cell.wrapping_sub(columns), cell + columns]);
                open.extend((cell % columns > 0).then(|| cell - 1));
                open.extend((cell % columns + 1 < columns).then_some(cell + 1));
            }
        }
        is_reached
    }

    /// The least seconds to each of the goals that can be reached.
    fn quickest(&self, start: usize, goals: &[(usize, bool)]) -> BTreeMap<usize, f64> {
        let mut wanted: BTreeSet<u32> =
            goals.iter().filter(|goal| goal.1).map(|goal| goal.0 as u32).collect();
        let steps = |&cell: &u32| self.steps(cell as usize).map(|(to, ticks)| (to as u32, ticks));
        let (reached, _) = dijkstra_partial(&(start as u32), steps, |cell| {
            wanted.remove(cell);
            wanted.is_empty()
        });
        let seconds = |goal: usize| Some(reached.get(&(goal as u32))?.1 as f64 / TICKS_PER_SECOND);
        goals.iter().filter_map(|&(goal, _)| Some((goal, seconds(goal)?))).collect()
    }
}

/// Infinite if the route touches ground that cannot be driven on.
fn seconds(planner: &Planner, mobility: &Mobility, route: &Route) -> f64 {
    let steps = (route.length() / TIMING_STEP_M).ceil();
    let step_m = route.length() / steps;
    // Off the middle of each step, or a diagonal leg's samples would hit the very corners of cells.
    let points = (0..steps as u32).map(|step| route.point_at((f64::from(step) + 0.47) * step_m));
    points.map(|point| step_m / planner.terrain().speed_at(mobility, point)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From where, to where, and the oracle's seconds.
    type Case = ((f64, f64), (f64, f64), f64);

    #[track_caller]
    fn assert_quick(terrain: Terrain, mobility: &Mobility, cases: &[Case]) {
        let planner = Planner::new(terrain.into());
        for &(from, to, oracle_seconds) in cases {
            let [from, to] = [from, to].map(|(x, y)| Vec2::new(x, y));
            let route = planner.plan(mobility, &Journey::between(from, to)).unwrap();
            let excess = 100.0 * (seconds(&planner, mobility, &route) / oracle_seconds - 1.0);
            assert!((-15.0..=TARGET_PERCENT).contains(&excess), "{excess}% to {to:?}");
        }
    }

    #[test]
    fn a_short_route_is_as_quick_as_the_oracles_where_many_ways_seem_better() {
        let terrain = prepare(&synthetic::layers(), &[]).unwrap().terrain;
        assert_quick(terrain, &WHEELED, &[((10285.0, -10515.0), (8925.0, -12855.0), 681.5)]);
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn routes_along_ridges_and_round_hairpins_are_as_quick_as_the_oracles() {
        let cases = [
            ((9620.0, -770.0), (17760.0, 22070.0), 5989.2),
            ((9620.0, -770.0), (17040.0, 20470.0), 5496.4),
            ((-16480.0, -25510.0), (-22460.0, -13450.0), 3398.5),
            ((-8320.0, -9310.0), (-8460.0, -9550.0), 31.5),
        ];
        assert_quick(andorra().unwrap(), &TRACKED, &cases);
    }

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
            assert!(excesses.len() > 300 && wrong == 0);
            assert!(excesses.iter().all(|excess| (-15.0..=TARGET_PERCENT).contains(excess)));
        }
    }
}
