//! What holds of every route, on terrain that is far more broken than any real one.

use std::sync::{Arc, Barrier};

use sandtable_geo::{Route, Vec2};
use sandtable_terrain::{Journey, Layout, Mobility, Planner};

use crate::maps::{Dice, TANK};

const MOBILITIES: [Mobility; 2] =
    [TANK, Mobility { road: 20.0, forest: 0.0, swamp: 0.001, max_slope: 0.3, ..TANK }];

/// Whether a plain flood over the cells gets within the leeway.
fn is_possible(planner: &Planner, layout: &Layout, mobility: &Mobility, journey: &Journey) -> bool {
    let (mut seen, mut open) = (vec![false; layout.cells()], vec![journey.from]);
    while let Some(point) = open.pop() {
        let Some(cell) = layout.cell_at(point).filter(|&cell| !seen[cell]) else { continue };
        seen[cell] = true;
        let centre = layout.centre_of(cell);
        if planner.terrain().speed_at(mobility, centre) == 0.0 {
            continue;
        }
        if layout.cell_at(journey.to) == Some(cell)
            || centre.distance(journey.to) <= journey.leeway_m
        {
            return true;
        }
        let steps = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
        open.extend(steps.map(|(x, y)| centre + Vec2::new(x, y) * layout.cell_m));
    }
    false
}

fn assert_drivable(planner: &Planner, mobility: &Mobility, journey: &Journey, route: &Route) {
    assert_eq!(route.points()[0], journey.from);
    assert!(route.end().distance(journey.to) <= journey.leeway_m + 0.05);
    for leg in route.points().windows(2) {
        assert!(planner.terrain().is_clear(mobility, leg[0], leg[1]), "{leg:?} of {journey:?}");
    }
    let places = (0..=1000).map(|i| route.length() * f64::from(i) / 1000.0);
    for point in places.map(|place| route.point_at(place)) {
        assert!(planner.terrain().speed_at(mobility, point) > 0.0, "{point:?} of {journey:?}");
    }
}

#[test]
fn a_drivable_route_is_found_exactly_when_there_is_one_whatever_came_before() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let terrain = Arc::new(dice.rough_terrain());
        let (layout, planner) = (terrain.layout(), Planner::new(terrain.clone()));
        for mobility in MOBILITIES.iter().cycle().take(40) {
            let [from, to, enemy] = [(); 3].map(|()| dice.point(layout));
            let [leeway_m, caution] = [80.0, 0.2].map(|most| dice.between(-most, most).max(0.0));
            let journey =
                Journey { leeway_m, enemies: &[enemy], caution, ..Journey::between(from, to) };
            let route = planner.plan(mobility, &journey);
            assert_eq!(
                route,
                Planner::new(terrain.clone()).plan(mobility, &journey),
                "seed {seed}"
            );
            assert_eq!(route.is_ok(), is_possible(&planner, layout, mobility, &journey), "{seed}");
            match route {
                Ok(route) => {
                    assert_drivable(&planner, mobility, &journey, &route);
                    found += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(found > 500 && refused > 500, "{found} found and {refused} refused");
}

#[test]
fn threads_that_share_a_planner_get_what_each_would_alone() {
    const THREADS: usize = 4;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let unstudied = dice.rough_terrain();
        let terrain = Arc::new(unstudied.clone());
        let journey = |mobility| {
            let [from, to] = [(); 2].map(|()| dice.point(terrain.layout()));
            let leeway_m = dice.between(-80.0, 80.0).max(0.0);
            (mobility, Journey { leeway_m, ..Journey::between(from, to) })
        };
        let journeys = Vec::from_iter(MOBILITIES.iter().cycle().take(10 * THREADS).map(journey));
        let (shared, start) = (Planner::new(terrain.clone()), Barrier::new(THREADS));
        let plan_all = |planner: &Planner, part: &[(&Mobility, Journey)]| {
            Vec::from_iter(part.iter().map(|(mobility, journey)| planner.plan(mobility, journey)))
        };
        let together = std::thread::scope(|scope| {
            let threads = Vec::from_iter(journeys.chunks(10).map(|part| {
                scope.spawn(|| {
                    start.wait();
                    plan_all(&shared, part)
                })
            }));
            Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
        });
        assert_eq!(together, plan_all(&Planner::new(unstudied.into()), &journeys), "seed {seed}");
    }
}

#[test]
fn a_footing_can_be_driven_on_and_is_its_own_footing() {
    let mut moved = 0;
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let terrain = Arc::new(dice.rough_terrain());
        let planner = Planner::new(terrain.clone());
        for mobility in MOBILITIES.iter().cycle().take(10) {
            let point = dice.point(terrain.layout());
            let Some(footing) = planner.footing(mobility, point) else { continue };
            assert!(planner.terrain().speed_at(mobility, footing) > 0.0, "seed {seed}");
            assert_eq!(planner.footing(mobility, footing), Some(footing), "seed {seed}");
            moved += usize::from(footing != point);
        }
    }
    assert!(moved > 100);
}
