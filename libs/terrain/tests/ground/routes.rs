use std::sync::Arc;

use sandtable_geo::{Route, Sector, Vec2};
use sandtable_terrain::{Ground, Journey, Mobility, NoWay, Planner, Terrain, plan_on_flat};

use crate::maps::{Dice, TANK, at, journey, level, open_but, terrain};

fn planner(terrain: Terrain) -> Planner {
    Planner::new(Arc::new(terrain))
}

fn distance(route: &Route, point: Vec2) -> f64 {
    route.point_at(route.nearest(point)).distance(point)
}

fn each_metre(route: &Route) -> impl Iterator<Item = Vec2> {
    (0..route.length() as u32).map(|metre| route.point_at(f64::from(metre) + 0.37))
}

#[test]
fn slope_slows_and_then_stops_all_but_roads() {
    let speeds = |slope: f64| {
        let hill = planner(terrain(20, 20, |p| (slope * p.x, open_but(Ground::Road, p.y > 0.0))));
        [-50.0, 50.0, 150.0]
            .map(|y| (hill.terrain().speed_at(&TANK, at(95.0, y)) * 100.0).round() / 100.0)
    };
    assert_eq!(speeds(0.0), [8.0, 12.0, 0.0]);
    assert_eq!(speeds(0.5), [1.85, 8.0, 0.0]);
    assert_eq!(speeds(1.0), [0.0, 6.0, 0.0]);
}

#[test]
fn two_vehicles_together_do_what_both_can() {
    let truck = Mobility { road: 20.0, swamp: 0.0, max_slope: 0.3, ..TANK };
    assert_eq!(TANK.with(truck), Mobility { road: 12.0, ..truck });
}

#[test]
fn on_uniform_ground_a_route_is_one_leg() {
    let mut dice = Dice::new(1);
    for ground in [Ground::Open, Ground::Road, Ground::Forest] {
        let planner = planner(level(|_| ground));
        for reach in [5.0, 30.0, 999.0].repeat(15) {
            let [from, to] =
                [(); 2].map(|()| at(dice.between(-reach, reach), dice.between(-reach, reach)));
            let route = planner.plan(&TANK, &Journey { leeway_m: 100.0, ..journey(from, to) });
            assert_eq!(route.unwrap().points(), [from, to]);
        }
    }
}

#[test]
fn vehicles_that_can_drive_on_the_same_ground_still_go_each_by_its_own_speeds() {
    let wood = planner(level(|p| open_but(Ground::Forest, p.length() < 400.0)));
    let crossing = journey(at(-800.0, 0.0), at(800.0, 0.0));
    let on_foot = Mobility { forest: TANK.open, ..TANK };
    let berth = |mobility| distance(&wood.plan(mobility, &crossing).unwrap(), Vec2::ZERO);
    assert_eq!([&TANK, &on_foot, &TANK].map(|it| berth(it) > 380.0), [true, false, true]);
}

#[test]
fn a_thin_river_is_crossed_only_by_its_bridge() {
    // Its cells touch only at their corners.
    let river = |p: Vec2| open_but(Ground::Water, p.x == p.y);
    let crossing = journey(at(-100.0, 100.0), at(100.0, -100.0));
    let unbridged = planner(level(river));
    assert_eq!(unbridged.plan(&TANK, &crossing), Err(NoWay::CutOff));
    assert!(!unbridged.terrain().is_clear(&TANK, crossing.from, crossing.to));
    let bridge = at(805.0, 805.0);
    let bridged = planner(level(|p| if p == bridge { Ground::Road } else { river(p) }));
    let route = bridged.plan(&TANK, &crossing).unwrap();
    assert!(distance(&route, bridge) < 7.0 && route.points().len() <= 5, "{route:?}");
}

#[test]
fn a_winding_road_is_followed_through_a_gorge_and_over_a_plain() {
    let middle = |x: f64| 150.0 * (x / 200.0).sin();
    let is_road = |p: Vec2| {
        let [west, east] = [p.x - 5.0, p.x + 5.0].map(|x| (middle(x) / 10.0).floor());
        (west.min(east)..=west.max(east)).contains(&(p.y / 10.0).floor())
    };
    for (slope, open) in [(0.9, 8.0), (0.0, 4.0)] {
        let land =
            Arc::new(terrain(200, 60, |p| (slope * p.y, open_but(Ground::Road, is_road(p)))));
        let [from, to] = [-995.0, 995.0].map(|x| at(x, middle(x)));
        let planner = Planner::new(land.clone());
        let route = planner.plan(&Mobility { open, ..TANK }, &journey(from, to)).unwrap();
        assert!(each_metre(&route).all(|point| land.ground_at(point) == Some(Ground::Road)));
        assert!(route.length() / route.points().len() as f64 > 40.0, "{route:?}");
    }
}

#[test]
fn a_goal_that_cannot_be_reached_says_why() {
    let planner = planner(terrain(200, 200, |p| match p.distance(at(500.0, 0.0)) {
        100.0..200.0 => (0.0, Ground::Water),
        _ => ((p.y - 800.0).max(0.0), open_but(Ground::Swamp, p.y < -800.0)),
    }));
    let truck = Mobility { swamp: 0.0, ..TANK };
    let reason = |from, to| planner.plan(&truck, &journey(from, to)).unwrap_err().to_string();
    assert_eq!(reason(Vec2::ZERO, at(350.0, 0.0)), "it is in water");
    assert_eq!(reason(Vec2::ZERO, at(500.0, 0.0)), "water or steep ground cuts it off");
    assert_eq!(reason(Vec2::ZERO, at(0.0, 900.0)), "it is too steep");
    assert_eq!(reason(Vec2::ZERO, at(0.0, -900.0)), "it is in swamp");
    assert_eq!(reason(Vec2::ZERO, at(-1e9, 0.0)), "it is off the terrain");
    assert_eq!(reason(at(350.0, 0.0), Vec2::ZERO), "the unit cannot move from where it stands");
}

#[test]
fn leeway_is_used_only_where_the_rest_is_impassable_or_very_slow() {
    let short_by = |ground, leeway_m| {
        let planner = planner(level(|p| open_but(ground, p.x > 0.0)));
        let journey = Journey { leeway_m, ..journey(at(-500.0, 5.0), at(95.0, 5.0)) };
        planner.plan(&TANK, &journey).map(|route| route.end().distance(journey.to))
    };
    assert_eq!(short_by(Ground::Forest, 150.0), Ok(0.0));
    assert_eq!(short_by(Ground::Swamp, 150.0), Ok(100.0));
    assert_eq!(short_by(Ground::Swamp, 50.0), Ok(50.0));
    assert_eq!(short_by(Ground::Water, f64::INFINITY), Ok(100.0));
    assert_eq!(short_by(Ground::Water, 50.0), Err(NoWay::Impassable(Ground::Water)));
}

#[test]
fn footing_passes_over_a_pocket_but_not_an_island() {
    let (rock, island) = (at(-300.0, 5.0), at(400.0, 5.0));
    let is_land = |p: Vec2| p.distance(rock) < 30.0 || p.distance(island) < 100.0;
    let planner = planner(level(|p| open_but(Ground::Water, !is_land(p))));
    assert_eq!(planner.footing(&TANK, island), Some(island));
    assert_eq!(planner.footing(&TANK, rock), Some(at(305.0, 5.0)));
    assert_eq!(planner.footing(&TANK, at(2000.0, 5.0)), Some(at(495.0, 5.0)));
    assert_eq!(planner.footing(&TANK, at(9000.0, 5.0)), None);
}

#[test]
fn the_berth_widens_with_caution_with_or_without_terrain() {
    let planner = planner(terrain(900, 600, |_| (0.0, Ground::Open)));
    let company: Vec<Vec2> = (0..100).map(|i| at(f64::from(i % 10), f64::from(i / 10))).collect();
    for caution in [0.0, 0.1, 0.3, 0.6, 1.0] {
        let passing = journey(at(-4000.0, 0.0), at(4000.0, 0.0));
        let journey = Journey { enemies: &company, caution, ..passing };
        for route in [planner.plan(&TANK, &journey).unwrap(), plan_on_flat(&journey)] {
            let berth = distance(&route, Vec2::ZERO);
            assert!((2200.0 * caution..=2800.0 * caution).contains(&berth), "{caution}: {berth}");
            assert_eq!((route.points()[0], route.end()), (journey.from, journey.to));
            assert!(route.points().len() < 25, "{route:?}");
        }
    }
}

#[test]
fn caution_never_keeps_a_route_from_its_goal() {
    let planner = planner(level(|p| open_but(Ground::Water, p.y.abs() > 20.0)));
    let (from, to) = (at(-900.0, 0.0), at(900.0, 0.0));
    let journey =
        Journey { leeway_m: 200.0, enemies: &[Vec2::ZERO, to], caution: 1.0, ..journey(from, to) };
    assert_eq!(planner.plan(&TANK, &journey).unwrap().end(), to);
    assert_eq!(plan_on_flat(&journey).end(), to);
}

#[test]
fn a_way_is_found_even_after_ground_so_dear_that_later_steps_are_lost_in_rounding() {
    let planner = planner(level(|p| open_but(Ground::Swamp, p.x < 0.0)));
    let sector = &Sector::right_of([Route::new(at(0.0, -2000.0), [at(0.0, 2000.0)])]);
    let (from, to) = (at(-900.0, 0.0), at(900.0, 0.0));
    let route =
        planner.plan(&Mobility { swamp: 1e-6, ..TANK }, &Journey { sector, ..journey(from, to) });
    let route = route.unwrap();
    assert_eq!(route.end(), to);
    assert!(route.length() < 1.1 * from.distance(to), "{}", route.length());
}
