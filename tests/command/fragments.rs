//! Fragmentary orders.

use super::*;
use crate::harness::list;

/// A goes 9 km north, which takes half an hour. Then it goes east, and B follows.
fn trial() -> Trial {
    let tasks = [
        task("north", "A", "MOVE", &[(0.0, 9.0)], ""),
        task("east", "A", "MOVE", &[(2.0, 2.0)], ""),
        task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("north", "End", "PT0S")),
    ];
    Trial::new(
        &[unit("A", BLUE_COMPANY, "", HOME), unit("B", BLUE_PLATOON, "", (1.0, 0.0))],
        &tasks,
    )
}

#[test]
fn a_task_is_added_at_the_set_time_even_if_all_was_over() {
    let story =
        trial().fragment("3h 5s", &[task("new", "B", "MOVE", &[(5.0, 5.0)], "")], &[]).play();
    assert_eq!((time(&story, "new", "start_s"), status(&story, "new")), (10_805.0, "completed"));
    assert_near(&story, "B", (5.0, 5.0));
}

#[test]
fn a_task_is_replaced_by_one_that_has_its_id_or_names_it() {
    let amends = "<TaskFunctionalRelation><FunctionalAssociationWithTask>north</FunctionalAssociationWithTask>\
                  <TaskFunctionalAssociationCode>IMO</TaskFunctionalAssociationCode></TaskFunctionalRelation>";
    for (id, more) in [("NORTH", ""), ("west", amends)] {
        let story =
            trial().fragment("10m", &[task(id, "A", "MOVE", &[(-3.0, 3.0)], more)], &[]).play();
        let [old, east, follow, new] = list(&story, "tasks") else { panic!() };
        assert!(old["cancelled"] == true && old["reason"] == "replaced by a fragmentary order");
        assert_eq!([&old["end_s"], &new["start_s"]], [600.0; 2]);
        assert_eq!(
            [&east["start_s"], &follow["start_s"]],
            [&new["end_s"]; 2],
            "it takes the old one's place"
        );
        assert!(story.closest_to((-3.0, 3.0)) < 0.1 && story.closest_to((0.0, 9.0)) > 5.0);
    }
}

#[test]
fn a_cancelled_task_stops_its_unit_and_lets_those_that_wait_go_ahead() {
    let by_order = [task("north", "A", "CANCEL", &[], ""), task("east", "", "cancel", &[], "")];
    for trial in
        [trial().fragment("10m", &[], &["north", "east"]), trial().fragment("10m", &by_order, &[])]
    {
        let story = trial.play();
        assert_eq!(
            ["north", "east", "follow"].map(|id| status(&story, id)),
            ["failed", "not_started", "completed"]
        );
        assert_eq!(
            [reason(&story, "north"), reason(&story, "east")],
            ["cancelled by a fragmentary order"; 2]
        );
        assert_eq!(time(&story, "follow", "start_s"), 600.0);
        assert_about(place_at_end(&story, "A").y, 3.0, 0.05);
    }
}

#[test]
fn nothing_differs_before_a_fragmentary_order_is_issued() {
    let so_far = |story: &Story| {
        Vec::from_iter(story.decisions.iter().filter(|it| number(it, "time_s") < 2400.0).cloned())
    };
    let changed =
        trial().fragment("40m", &[task("new", "A", "MOVE", &[(0.0, 9.0)], "")], &["east"]).play();
    assert_eq!(so_far(&changed), so_far(&trial().play()));
}

#[test]
fn a_runs_inputs_repeat_its_fragmentary_orders_and_intelligence() {
    let trial = trial().enemy("known", (1.0, 5.0), "T72 = 1");
    let story =
        trial.fragment("10m", &[task("new", "B", "MOVE", &[(5.0, 5.0)], "")], &["east"]).play();
    assert_eq!(story.desk.run(&["out/inputs"])["digest"], story["digest"]);
}

#[test]
fn a_fault_in_a_fragmentary_order_is_named_at_its_place() {
    let cycle = [task("north", "A", "MOVE", &[(1.0, 1.0)], &after("follow", "End", "PT0S"))];
    for (trial, expected) in [
        (
            trial().fragment("10m", &[], &["nort"]),
            "task nort cannot be cancelled: no task with that id stands from an earlier order\n  --> exercise.toml:5:11\nhelp: the closest name is \"north\"",
        ),
        (trial().fragment("soon", &[], &["north"]), "\"soon\" is not a duration"),
        (
            trial().fragment("10m", &[], &[]),
            "this fragmentary order says nothing\n  --> exercise.toml:4:6",
        ),
        (
            trial().fragment("10m", &cycle, &[]),
            "north waits for follow, which waits for north\n  --> frago 10m.xml:2:",
        ),
    ] {
        let output = trial.call();
        assert!(output.code == Some(1) && output.stderr.contains(expected), "{output:#?}");
    }
}

#[test]
fn those_that_wait_for_a_cancelled_task_go_ahead_when_it_would_have_started() {
    let last = task("last", "B", "MOVE", &[(1.0, 2.0)], &after("east", "End", "PT0S"));
    let story = trial().fragment("1m", &[last], &[]).fragment("5m", &[], &["east"]).play();
    assert!(time(&story, "last", "start_s") >= time(&story, "north", "end_s"));
    assert_eq!(
        story.facts("A", "fragmentary order"),
        "task east is cancelled by a fragmentary order"
    );
}

#[test]
fn a_replacement_follows_at_once_and_one_that_is_refused_replaces_nothing() {
    let replaced =
        |verb| trial().fragment("10m", &[task("north", "A", verb, &[(0.0, 8.0)], "")], &[]).play();
    assert!(
        replaced("MOVE").of("A").all(|it| it["to"] != "Defend" || number(it, "time_s") > 1800.0)
    );
    assert_eq!(status(&replaced("DANCE"), "north"), "completed");
}

#[test]
fn a_report_line_that_was_crossed_before_the_order_came_counts() {
    let tasks = [across("RL", 1.0), task("lead", "A", "MOVE", &[(0.0, 9.0)], &using("RL"))];
    let follow = task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("RL", "Start", "PT0S"));
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("B", BLUE_PLATOON, "", (1.0, 0.0))];
    assert_eq!(
        time(
            &Trial::new(&units, &tasks).fragment("15m", &[follow], &[]).play(),
            "follow",
            "start_s"
        ),
        900.0
    );
}
