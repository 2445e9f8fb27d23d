use task_status::Cause::{CannotMove, NoWay, NotUnderstood, Unspecified};
use task_status::State::{Aborted, Completed, Failed};

use super::*;

fn lake(point: Vec2) -> Ground {
    if point.length() < 500.0 { Ground::Water } else { Ground::Open }
}

#[test]
fn a_platoon_passes_each_point_at_the_ordered_speed_and_halts_at_the_last() {
    let mut field = Field::flat();
    field.create("blue", &["Leopard 2"; 4], (0.0, 0.0));
    field.drive("blue", 1, 5.0, &[(0.0, 500.0), (498.0, 500.0)]);
    field.play(100);
    assert!(field.platoon("blue").motion.position.distance(Vec2::new(0.0, 500.0)) < 0.01);
    field.play(200);
    assert_eq!(field.endings(), [(200, 1, Completed, Unspecified)]);
    let motion = field.platoon("blue").motion;
    assert!(motion.position.distance(Vec2::new(498.0, 500.0)) < 0.01);
    assert_eq!(motion.velocity, Vec2::ZERO);
}

#[test]
fn the_slowest_type_on_that_ground_sets_the_pace() {
    let mut field = Field::with_ground(|_| Ground::Forest);
    field.create("blue", &["CV90", "BTR-80"], (0.0, 0.0));
    field.drive("blue", 1, 20.0, &[(0.0, 1000.0)]);
    field.play(1);
    assert!((field.platoon("blue").motion.velocity.length() * 3.6 - 8.0).abs() < 1e-9);
}

#[test]
fn a_platoon_is_created_ashore_and_drives_round_a_lake() {
    let mut field = Field::with_ground(lake);
    field.create("blue", &["CV90"], (0.0, -400.0));
    field.drive("blue", 1, 10.0, &[(0.0, 1000.0)]);
    for _ in 0..300 {
        assert!(field.platoon("blue").motion.position.length() > 480.0);
        field.play(1);
    }
    assert!(matches!(field.endings()[..], [(_, 1, Completed, _)]));
}

#[test]
fn a_goal_in_a_lake_fails_the_task() {
    let mut field = Field::with_ground(lake);
    field.create("blue", &["CV90"], (0.0, -1000.0));
    field.drive("blue", 1, 10.0, &[(0.0, 0.0)]);
    field.play(10);
    assert_eq!(field.endings(), [(1, 1, Failed, NoWay)]);
}

#[test]
fn a_wait_aborts_the_drive_halts_and_completes_on_time() {
    let mut field = Field::flat();
    field.create("blue", &["CV90"], (0.0, 0.0));
    field.drive("blue", 1, 5.0, &[(0.0, 1000.0)]);
    field.play(10);
    field.wait("blue", 2, 95);
    field.play(200);
    assert_eq!(field.endings(), [(11, 1, Aborted, Unspecified), (105, 2, Completed, Unspecified)]);
    assert!((field.platoon("blue").motion.position.y - 50.0).abs() < 0.01);
}

#[test]
fn a_platoon_stops_where_its_fuel_runs_out() {
    let table = sandtable_equipment::BUILT_IN.replace("litres = 600", "litres = 9");
    let mut field = Field::new(&table, None);
    field.create("blue", &["CV90"; 2], (0.0, 0.0));
    field.drive("blue", 1, 7.0, &[(0.0, 9000.0)]);
    field.play(2000);
    assert!(matches!(field.endings()[..], [(_, 1, Failed, CannotMove)]));
    // 1.5 litres a kilometre on a road, and half as much again on open ground.
    assert!((field.platoon("blue").motion.position.y - 4000.0).abs() < 0.01);
    let assessment = field.assessment("blue");
    assert!(
        (assessment.fuel_used_litres - 18.0).abs() < 1e-6 && assessment.fuel_left_litres < 1e-6
    );
}

#[test]
fn a_task_that_is_not_played_or_makes_no_sense_fails_as_not_understood() {
    let mut field = Field::flat();
    field.create("blue", &["CV90"], (0.0, 0.0));
    let good = field.route("blue", 1, 5.0, &[(0.0, 100.0)]);
    let off_the_earth = vec![bml::Location { latitude: f64::NAN, longitude: 0.0 }];
    for order in [
        bml::MoveAlongRoute { named_route: "red carpet".into(), ..good.clone() },
        bml::MoveAlongRoute { halt_at: "line".into(), ..good.clone() },
        bml::MoveAlongRoute { speed_metres_per_second: 0.0, ..good.clone() },
        bml::MoveAlongRoute { route: off_the_earth, ..good.clone() },
        bml::MoveAlongRoute { aggregate: "nobody".into(), ..good.clone() },
    ] {
        field.order(BLUE, Body::MoveAlongRoute(order));
    }
    field.order(RED, Body::MoveAlongRoute(good));
    let form = bml::MoveIntoFormation { aggregate: "blue".into(), task: 1, ..Default::default() };
    field.order(BLUE, Body::MoveIntoFormation(form));
    field.play(60);
    assert_eq!(field.endings(), [(1, 1, Failed, NotUnderstood); 7]);
}
