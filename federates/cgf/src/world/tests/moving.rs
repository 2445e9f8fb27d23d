use sandtable_proto::bml::task_status::Cause;

use super::*;
use crate::world::dice::Dice;

fn level(_: Vec2) -> f64 {
    0.0
}

fn lake(at: Vec2) -> Ground {
    if at.length() < 600.0 { Ground::Water } else { Ground::Open }
}

#[test]
fn a_column_follows_its_route_at_the_ordered_speed_and_ends_along_it() {
    let mut field = Field::flat();
    field.add("a", 4, "CV90", (0.0, 0.0));
    field.march("a", &[(0.0, 1000.0), (1000.0, 1000.0)], Formation::Column, 5.0);
    let (status, seconds) = field.finish(|_| {});
    assert_eq!((status.task, status.state()), (7, State::Completed));
    assert!((400..420).contains(&seconds), "{seconds}");
    assert_eq!(field.positions(), [(925, 1000), (975, 1000), (1025, 1000), (1075, 1000)]);
    field.play(12);
    assert!(field.world.is_idle());
}

#[test]
fn a_line_ends_abreast_even_after_turning_right_round() {
    let mut field = Field::flat();
    field.add("a", 3, "T-72", (0.0, 0.0));
    field.march("a", &[(500.0, 0.0), (-200.0, 0.0)], Formation::Line, 99.0);
    assert_eq!(field.finish(|_| {}).0.state(), State::Completed);
    assert_eq!(field.positions(), [(-200, -50), (-200, 0), (-200, 50)]);
}

#[test]
fn two_columns_are_thirty_metres_wide_and_a_hundred_long() {
    let mut field = Field::flat();
    field.add("a", 4, "CV90", (0.0, 0.0));
    field.march("a", &[(0.0, 1000.0)], Formation::TwoColumns, 5.0);
    field.finish(|_| {});
    assert_eq!(field.positions(), [(-15, 950), (-15, 1050), (15, 950), (15, 1050)]);
}

#[test]
fn nobody_doubles_back_at_the_start_of_a_route_or_outruns_the_vehicle() {
    let mut field = Field::flat();
    field.add("a", 4, "CV90", (0.0, 0.0));
    let formations = [Formation::Column, Formation::Line, Formation::TwoColumns, Formation::Column];
    for (leg, formation) in (1..).zip(formations) {
        field.march("a", &[(0.0, 500.0 * f64::from(leg))], formation, 99.0);
        field.finish(|world| {
            let mut velocities = world.vehicles.iter().map(|vehicle| vehicle.motion.velocity);
            assert!(velocities.all(|velocity| velocity.y > -1e-6 && velocity.length() < 11.2));
        });
    }
}

#[test]
fn the_leader_waits_for_those_that_a_swamp_holds_back() {
    let swamp = |at: Vec2| if at.y.abs() < 200.0 { Ground::Swamp } else { Ground::Open };
    let mut field = Field::on(terrain(level, swamp));
    field.add("a", 4, "Leopard 2", (0.0, -1000.0));
    field.march("a", &[(0.0, 1500.0)], Formation::Column, 10.0);
    let (_, seconds) = field.finish(|world| {
        let northings = || world.vehicles.iter().map(|vehicle| vehicle.motion.position.y);
        let length = northings().fold(f64::MIN, f64::max) - northings().fold(f64::MAX, f64::min);
        assert!(length < 150.0 + 110.0, "{length}");
    });
    assert!(seconds > 210 + 400 * 36 / 60, "{seconds}");
}

#[test]
fn no_vehicle_of_any_formation_drives_through_water() {
    let mut dice = Dice::new(1, "test", "places");
    let mut place = || (dice.uniform() * 5000.0 - 2500.0, dice.uniform() * 5000.0 - 2500.0);
    let ponds: Vec<Vec2> = (0..40).map(|_| place()).map(|(x, y)| Vec2::new(x, y)).collect();
    let marsh = terrain(level, |at| match ponds.iter().any(|pond| pond.distance(at) < 250.0) {
        true => Ground::Water,
        false => Ground::Open,
    });
    let mut field = Field::on(marsh.clone());
    field.add("a", 5, "CV90", (ponds[0].x, ponds[0].y));
    for formation in [Formation::Line, Formation::Column, Formation::TwoColumns].repeat(8) {
        let task = field.route("a", &[place(), place()], formation, 9.0);
        field.order(
            "a",
            Body::MoveAlongRoute(MoveAlongRoute {
                leeway_metres: 900.0,
                end_leeway_metres: 900.0,
                ..task
            }),
        );
        let (status, _) = field.finish(|world| {
            let ground =
                |vehicle: &Vehicle| marsh.as_ref().unwrap().ground_at(vehicle.motion.position);
            assert!(world.vehicles.iter().all(|vehicle| ground(vehicle) == Some(Ground::Open)));
        });
        assert_eq!(status.state(), State::Completed, "{status:?}");
        let centre = field.world.platoons[0].motion.position;
        assert!(
            field
                .world
                .vehicles
                .iter()
                .all(|vehicle| vehicle.motion.position.distance(centre) < 250.0)
        );
    }
}

#[test]
fn a_column_takes_a_road_that_a_line_leaves_alone() {
    let road = |at: Vec2| if (200.0..220.0).contains(&at.x) { Ground::Road } else { Ground::Open };
    for (formation, takes_it) in [(Formation::Column, true), (Formation::Line, false)] {
        let (mut field, mut east) = (Field::on(terrain(level, road)), 0.0_f64);
        field.add("a", 3, "CV90", (0.0, -2500.0));
        field.march("a", &[(0.0, 2500.0)], formation, 9.0);
        field.finish(|world| east = east.max(world.platoons[0].motion.position.x));
        assert_eq!(east > 190.0, takes_it, "{east}");
    }
}

#[test]
fn a_goal_in_a_lake_fails_with_the_reason_unless_the_leeway_reaches_the_shore() {
    let mut field = Field::on(terrain(level, lake));
    field.add("a", 1, "CV90", (0.0, -2000.0));
    let task = field.route("a", &[(0.0, 0.0)], Formation::Column, 9.0);
    field.order("a", Body::MoveAlongRoute(task.clone()));
    let (status, _) = field.finish(|_| {});
    assert_eq!(status.cause(), Cause::NoWay);
    assert_eq!(status.reason, "there is no way to 60.00000, 10.00000: it is in water");
    field.order("a", Body::MoveAlongRoute(MoveAlongRoute { end_leeway_metres: 700.0, ..task }));
    assert_eq!(field.finish(|_| {}).0.state(), State::Completed);
    assert!((-700..=-590).contains(&field.positions()[0].1));
}

#[test]
fn caution_widens_the_berth_given_to_a_known_enemy() {
    for terrain in [None, terrain(level, |_| Ground::Open)] {
        let berth = |caution| {
            let (mut field, mut berth) = (Field::on(terrain.clone()), f64::MAX);
            field.add("a", 1, "CV90", (100.0, -2900.0));
            let task = field.route("a", &[(100.0, 2900.0)], Formation::Column, 11.0);
            let known_enemies = vec![field.at((0.0, 0.0))];
            field.order(
                "a",
                Body::MoveAlongRoute(MoveAlongRoute { caution, known_enemies, ..task }),
            );
            field.finish(|world| berth = berth.min(world.platoons[0].motion.position.length()));
            berth
        };
        let [none, some, much] = [0.0, 0.3, 0.8].map(berth);
        assert!(none < 101.0 && 400.0 < some && some + 400.0 < much, "{none} {some} {much}");
    }
}

#[test]
fn a_platoon_halts_where_its_fuel_runs_out() {
    let mut field = Field::flat();
    field.add("a", 1, "Leopard 2", (0.0, 0.0));
    field.world.vehicles[0].fuel = 9.0;
    field.march("a", &[(0.0, 5000.0)], Formation::Column, 10.0);
    let (status, _) = field.finish(|_| {});
    assert_eq!(
        (status.cause(), status.reason.as_str()),
        (Cause::CannotMove, "it has run out of fuel")
    );
    // 300 litres for 100 km of road, and half as much again at two thirds of the speed.
    assert!((1985..=2000).contains(&field.positions()[0].1), "{:?}", field.positions());
    assert_eq!(field.assessment_of("a").fuel_left_litres, 0.0);
}

#[test]
fn infantry_walks_through_what_stops_a_truck_and_needs_no_fuel() {
    let swamp = |at: Vec2| if at.y.abs() < 100.0 { Ground::Swamp } else { Ground::Open };
    let cross = |kind| {
        let mut field = Field::on(terrain(level, swamp));
        field.add("a", 2, kind, (0.0, -300.0));
        field.march("a", &[(0.0, 300.0)], Formation::Line, 5.0);
        let (status, seconds) = field.finish(|_| {});
        (status.state(), seconds > 700, field.assessment_of("a").fuel_used_litres)
    };
    assert_eq!(cross("Infantry"), (State::Completed, true, 0.0));
    assert_eq!(cross("Truck"), (State::Failed, false, 0.0));
}

#[test]
fn what_is_shown_of_a_march_over_hills_is_never_far_from_the_truth_and_ends_on_it() {
    let mut field = Field::on(terrain(|at| 20.0 * (at.y / 150.0).sin(), |_| Ground::Open));
    field.add("a", 4, "CV90", (0.0, -1000.0));
    field.march("a", &[(0.0, 0.0), (900.0, 300.0), (-200.0, 1500.0)], Formation::Line, 8.0);
    let (mut last, mut count) = (BTreeMap::new(), 0);
    let (_, seconds) = field.finish(|world| {
        for (index, news) in &world.news {
            last.extend(news.spatial.map(|spatial| (*index, (world.now, spatial))));
            count += 1;
        }
        for (index, vehicle) in world.vehicles.iter().enumerate() {
            let ((then, spatial), landscape) = (last[&index], &world.landscape);
            let reckoned = spatial.location_after(world.now.since(then).as_secs_f64());
            assert!(landscape.point_below(reckoned).distance(vehicle.motion.position) < 5.1);
            let heights = [landscape.point_below(spatial.location), vehicle.motion.position]
                .map(|at| landscape.height_at(at));
            assert!((heights[0] - heights[1]).abs() < 5.1);
        }
    });
    assert!(last.values().all(|(_, spatial)| spatial.velocity == [0.0; 3]));
    assert!(count > 40 && count < 2 * seconds, "{count} in {seconds}");
}

#[test]
fn a_vehicle_that_has_waited_under_cover_for_its_formation_is_shown_in_the_open_as_it_moves_off() {
    let mut field = Field::flat();
    field.world.equipment.fire.time_to_conceal = Duration::from_secs(2);
    field.add("a", 4, "CV90", (0.0, 0.0));
    field.march("a", &[(0.0, 600.0)], Formation::Column, 1.0);
    let order = SetConcealedPosture { aggregate: "a".into(), concealed: true };
    field.order("a", Body::SetConcealedPosture(order));
    let mut breaks = 0;
    let mut were_concealed = [false; 4];
    field.finish(|world| {
        for (vehicle, was) in world.vehicles.iter().zip(&mut were_concealed) {
            let is = world.mirror.named(vehicle.name()).unwrap().is_concealed;
            assert!(!is || vehicle.motion.velocity == Vec2::ZERO);
            breaks += usize::from(std::mem::replace(was, is) && !is);
        }
    });
    assert!(breaks > 0);
}
