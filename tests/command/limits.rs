//! Boundaries.

use super::*;

/// A lake that is quicker to pass on its west, which is beyond the boundary.
fn lake(x: f64, y: f64) -> Ground {
    if (x - 0.6).hypot(y) < 1.0 { Ground::Water } else { Ground::Open }
}

fn west_boundary() -> String {
    graphic("west", BOUNDARY, &[(-0.3, -4.9), (-0.3, 4.9)])
}

fn furthest_west(story: &Story) -> f64 {
    story.tracks().iter().map(|at| at.x).fold(f64::INFINITY, f64::min)
}

fn past_the_lake(more_tasks: &[String], graphics: &str) -> Story {
    let tasks = [&[task("T", "A", "MOVE", &[(0.1, 4.0)], graphics)], more_tasks].concat();
    Trial::new(&[unit("A", BLUE_PLATOON, "", (0.1, -4.0))], &tasks).on(lake, level).play()
}

#[test]
fn a_unit_takes_the_long_way_round_a_lake_to_keep_its_boundary() {
    assert!(furthest_west(&past_the_lake(&[], "")) < -0.35);
    for graphics in [using("west"), String::new()] {
        let story = past_the_lake(&[west_boundary()], &graphics);
        assert!(furthest_west(&story) > -0.3 && status(&story, "T") == "completed");
    }
}

#[test]
fn a_task_fails_if_there_is_no_way_between_its_boundaries() {
    let east = graphic("east", BOUNDARY, &[(1.4, -4.9), (1.4, 4.9)]);
    let story = past_the_lake(&[west_boundary(), east], &(using("west") + &using("east")));
    assert!(
        status(&story, "T") == "failed" && reason(&story, "T").ends_with("within the boundaries")
    );
}

#[test]
fn lanes_and_waypoints_are_moved_inside_a_boundary_that_the_task_names() {
    let tasks =
        [west_boundary(), task("T", "B", "SEIZE", &[(-1.0, 0.0), (0.0, 4.0)], &using("west"))];
    let story = Trial::new(&[unit("B", BLUE_BATTALION, "", (1.0, -4.0))], &tasks).play();
    assert!(furthest_west(&story) > -0.3, "{}", furthest_west(&story));
    assert_eq!(
        (status(&story, "T"), reason(&story, "T")),
        ("completed", "its route is moved inside its boundaries")
    );
}

#[test]
fn a_boundary_that_the_task_does_not_name_gives_way_to_its_route() {
    let tasks = [west_boundary(), task("T", "A", "MOVE", &[(-1.0, 0.0), (0.0, 4.0)], "")];
    let story = Trial::new(&[unit("A", BLUE_PLATOON, "", (1.0, -4.0))], &tasks).play();
    assert!(story.closest_to((-1.0, 0.0)) < 0.05);
}

#[test]
fn a_unit_follows_a_bend_in_its_boundary_on_flat_ground() {
    let bent = graphic(
        "bent",
        BOUNDARY,
        &[(-1.0, -1.0), (-1.0, 2.0), (1.0, 3.0), (-1.0, 4.0), (-1.0, 7.0)],
    );
    let tasks = [bent, task("T", "A", "MOVE", &[(0.0, 6.0)], &using("bent"))];
    let story = Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &tasks).play();
    assert!(story.tracks().iter().all(|at| at.x > 1.0 - 2.0 * (at.y - 3.0).abs()));
    assert_near(&story, "A", (0.0, 6.0));
}

#[test]
fn a_way_round_an_enemy_is_on_the_units_own_side() {
    let tasks = [west_boundary(), task("T", "A", "MOVE", &[(0.0, 4.5)], &using("west"))];
    let story = Trial::new(&[unit("A", BLUE_PLATOON, "", (0.0, -4.5))], &tasks)
        .enemy("known", (0.4, 0.0), "T72 = 3")
        .play();
    assert!(furthest_west(&story) > -0.3 && story.closest_to((0.4, 0.0)) > 1.4);
}
