use sandtable_geo::Vec2;
use sandtable_terrain::{FAINTEST, Ground, haze};

use crate::maps::{Dice, at, level, open_but, terrain};

#[test]
fn a_ridge_hides_what_is_not_high_enough() {
    let ridge = terrain(200, 200, |p| ((20.0 - p.x.abs() / 5.0).max(0.0), Ground::Open));
    let clarity = |height_m| ridge.clarity(at(-500.0, -300.0), 2.0, at(500.0, 400.0), height_m);
    assert_eq!([clarity(2.0), clarity(34.0), clarity(39.0)], [0.0, 0.0, 1.0]);
}

#[test]
fn the_horizon_is_where_curvature_and_refraction_put_it() {
    // Two eyes 2 m up lose each other at 2 √(2 m × 2 R × 7/6) = 10.91 km.
    let sea = terrain(2, 1200, |_| (0.0, Ground::Water));
    let clarity = |half_m: f64| sea.clarity(at(0.0, -half_m), 2.0, at(0.0, half_m), 2.0);
    assert_eq!([clarity(5440.0), clarity(5470.0)], [1.0, 0.0]);
}

#[test]
fn forest_fades_with_depth_and_hides_at_a_hundred_metres() {
    let wood = level(|p| open_but(Ground::Forest, p.x > 0.0));
    let clarity = |depth_m| wood.clarity(at(-800.0, 0.0), 2.0, at(depth_m, 30.0), 2.0);
    assert_eq!([clarity(-1.0), clarity(101.0)], [1.0, 0.0]);
    for depth_m in [3.0, 25.0, 50.0, 99.0] {
        assert!((clarity(depth_m) - FAINTEST.powf(depth_m / 100.0)).abs() < 0.001);
    }
}

#[test]
fn rays_pass_over_tree_tops_and_roofs() {
    for (ground, top_m) in [(Ground::Forest, 12.0), (Ground::Buildings, 8.0)] {
        let belt = level(|p| open_but(ground, p.y.abs() < 100.0));
        let clarity = |height_m| belt.clarity(at(0.0, -500.0), height_m, at(90.0, 500.0), height_m);
        assert_eq!([clarity(top_m - 0.5), clarity(top_m + 0.5)], [0.0, 1.0]);
    }
}

#[test]
fn trees_count_on_the_slope_up_to_a_bare_neighbour() {
    // The ray runs 4 m off the middle of a row of trees, where the bank beside them has raised the ground by 4 m.
    let bank = terrain(200, 200, |p| match p.y {
        ..0.0 => (0.0, Ground::Open),
        ..10.0 => (0.0, open_but(Ground::Forest, p.x.abs() < 200.0)),
        _ => (10.0, Ground::Open),
    });
    let clarity = |height_m| bank.clarity(at(-500.0, 9.0), height_m, at(500.0, 9.0), height_m);
    assert_eq!([clarity(11.5), clarity(12.5)], [0.0, 1.0]);
}

#[test]
fn the_first_houses_dim_and_others_hide() {
    let street = level(|p| open_but(Ground::Buildings, (0.0..20.0).contains(&p.x)));
    let clarity = |x| street.clarity(at(-800.0, 0.0), 2.0, at(x, 0.0), 2.0);
    assert!((0.2..0.6).contains(&clarity(15.0)));
    assert_eq!(clarity(200.0), 0.0);
}

#[test]
fn haze_leaves_five_percent_at_the_visibility() {
    assert_eq!([haze(0.0, 3000.0), haze(900.0, f64::INFINITY), haze(1.0, 0.0)], [1.0, 1.0, 0.0]);
    assert!((haze(3000.0, 3000.0) - FAINTEST).abs() < 1e-12);
}

#[test]
fn a_point_sees_itself_and_nothing_hides_off_the_terrain() {
    let wood = level(|_| Ground::Forest);
    assert_eq!(wood.clarity(Vec2::ZERO, 2.0, Vec2::ZERO, 2.0), 1.0);
    assert_eq!(wood.clarity(at(-3000.0, 1500.0), 2.0, at(3000.0, 1200.0), 2.0), 1.0);
    assert_eq!(wood.clarity(at(-3000.0, 0.0), 2.0, at(-1200.0, 0.0), 2.0), 1.0);
}

#[test]
fn sight_is_symmetric_and_never_worse_from_higher_up() {
    let mut dimmed = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let terrain = dice.rough_terrain();
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| dice.point(terrain.layout()));
            let [a_m, b_m] = [(); 2].map(|()| dice.between(1.0, 15.0));
            let clarity = terrain.clarity(a, a_m, b, b_m);
            assert_eq!(clarity, terrain.clarity(b, b_m, a, a_m), "seed {seed}");
            assert!((clarity..=1.0).contains(&terrain.clarity(a, a_m + 3.0, b, b_m)));
            dimmed += usize::from(0.0 < clarity && clarity < 1.0);
        }
    }
    assert!(dimmed > 1000);
}
