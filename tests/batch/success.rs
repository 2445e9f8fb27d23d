//! What counts as success.

use serde_json::{Value, json};

use super::skirmish;
use crate::documents::{self, BLUE_PLATOON, RED_TRUCKS, after, task, unit};
use crate::harness::Desk;

/// A platoon drives 3 km north, which takes ten minutes, and then screens. Trucks stand 30 km away.
fn verdict(success: &str, until: &str) -> Value {
    let desk = Desk::new();
    let units = [unit("A", BLUE_PLATOON, "", (0.0, 0.0)), unit("R", RED_TRUCKS, "", (30.0, 0.0))];
    let tasks = [
        task("T1", "A", "MOVE", &[(0.0, 3.0)], ""),
        task("T2", "A", "SCREEN", &[(0.0, 5.0)], &after("T1", "End", "PT0S")),
        task("R1", "R", "DEFEND", &[(30.0, 0.0)], ""),
    ];
    documents::write(&desk, &units, &tasks);
    desk.write(
        "exercise.toml",
        &format!("version = 1\ndocuments = ['scenario.xml', 'order.xml']\n[success]\n{success}"),
    );
    let verdict = desk.run(&["exercise.toml", "--in-process", "--until", until])["verdict"].take();
    // A run's inputs say the same in other words.
    std::fs::rename(desk.path("out/inputs"), desk.path("again")).unwrap();
    assert_eq!(desk.run(&["again", "--in-process"])["verdict"], verdict);
    verdict
}

#[test]
fn with_no_objective_success_is_all_tasks_done_and_a_standing_one_kept_up() {
    assert_eq!(verdict("", "1h")["success"], true);
    assert_eq!(
        verdict("", "5m")["shortfalls"],
        json!(["task T1 was not done", "task T2 was not done"])
    );
    assert_eq!(verdict("by = '5m'", "1h")["shortfalls"][0], "task T1 was not done by 00:05:00");
}

#[test]
fn an_objective_must_be_held_by_its_time_and_is_timed_even_when_late() {
    let [timely, late] = ["15m", "5m"]
        .map(|by| verdict(&format!("[[success.objective]]\nname = 't1'\nby = '{by}'"), "1h"));
    assert_eq!(
        (&timely["success"], &late["shortfalls"]),
        (&json!(true), &json!(["t1 was not held by 00:05:00"]))
    );
    // It is within 400 m of the point after 2.6 km at 5 m/s.
    let taken_s = late["objectives"][0]["taken_s"].as_f64().unwrap();
    assert!((520.0..600.0).contains(&taken_s), "{taken_s}");
}

#[test]
fn a_defender_that_is_judged_holds_its_ground_from_the_start() {
    let verdict = verdict("side = 'red'\n[[success.objective]]\nname = 'R1'", "1h");
    assert_eq!(
        (&verdict["success"], &verdict["objectives"][0]["taken_s"]),
        (&json!(true), &json!(10.0))
    );
}

#[test]
fn a_run_that_loses_more_than_the_limit_fails_and_one_that_loses_just_that_does_not() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 8 --out b --set success.max_losses=2");
    for row in desk.rows("b") {
        assert_eq!(
            row["shortfalls"].contains("lost more than 2"),
            row["lost"].parse::<u32>().unwrap() > 2
        );
        assert_eq!(row["success"] == "1", row["shortfalls"].is_empty());
    }
}

#[test]
fn a_mistake_in_the_criteria_gets_its_line() {
    for (success, words) in [
        ("side = 'Green'", "no side \"Green\"\n  --> exercise.toml:5:8"),
        ("by = 'noon'", "not a duration"),
        (
            "[[success.objective]]\nname = 'T11'",
            "exercise.toml:6:8\nhelp: the closest name is \"T1\"",
        ),
        ("[[success.objective]]\nname = 'X'\nlat = 60", "no clear place"),
        ("[[success.objective]]\nname = 'X'\nlat = 10\nlon = 60", "not within 500 km"),
        ("[[success.objective]]\nname = 'T1'\nradius_m = nan", "`radius_m` is above 0"),
    ] {
        let desk = skirmish();
        desk.append("exercise.toml", &format!("[success]\n{success}"));
        desk.assert_refused("run exercise.toml", words);
    }
}

#[test]
fn a_verdict_says_so_if_the_time_limit_comes_before_the_deadline() {
    assert_eq!(verdict("by = '1h'", "5m")["early"], true);
    assert_eq!(verdict("by = '5m'", "5m")["early"], false);
    assert_eq!(verdict("by = '10h'", "9h")["early"], false, "it ends by itself");
    let printed = skirmish().succeed("batch exercise.toml --runs 1 --until 5m --set success.by=1h");
    assert!(printed.contains("the time limit has it judged at 00:05:00"), "{printed}");
}

#[test]
fn the_objective_of_a_refused_task_is_never_held_and_the_other_tasks_are_played() {
    let desk = skirmish();
    let tasks = [
        task("T1", "Nobody", "SEIZE", &[(0.0, 1.0)], ""),
        task("T2", "A", "MOVE", &[(0.0, -4.0)], ""),
    ];
    desk.write("order.xml", &documents::wrap("OrderBody", &tasks));
    desk.append(
        "exercise.toml",
        "[[success.objective]]\nname = 'T1'\n[[success.objective]]\nname = 'T2'",
    );
    desk.assert_refused(
        "run exercise.toml --out out",
        "has the objective \"T1\", so it is never held",
    );
    assert_eq!(desk.summary()["verdict"]["shortfalls"], json!(["T1 was not held"]));
}
