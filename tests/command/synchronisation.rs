//! When tasks start and end.

use super::*;

fn platoons() -> [String; 3] {
    [("A", 0.0), ("B", 1.0), ("C", 2.0)].map(|(id, x)| unit(id, BLUE_PLATOON, "", (x, 0.0)))
}

#[test]
fn a_task_starts_when_the_unit_that_has_the_report_line_crosses_it() {
    let tasks = [
        across("RL", 3.0),
        task("early", "C", "MOVE", &[(2.0, 6.0)], ""),
        task("lead", "A", "MOVE", &[(0.0, 6.0)], &(using("RL") + &after("", "Start", "PT10M"))),
        task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("RL", "Start", "PT1M")),
    ];
    let story = Trial::new(&platoons(), &tasks).play();
    assert_about(time(&story, "follow", "start_s"), 600.0 + 600.0 + 60.0, 20.0);
    assert!(time(&story, "follow", "start_s") < time(&story, "lead", "end_s"));
}

#[test]
fn a_report_line_that_no_task_has_is_for_any_unit_to_cross() {
    let follow = task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("RL", "Start", "PT0S"));
    let story = Trial::new(
        &platoons(),
        &[across("RL", 3.0), task("go", "C", "MOVE", &[(2.0, 6.0)], ""), follow.clone()],
    )
    .play();
    assert_eq!(story.facts("B", "Move"), "task follow, MOVE, starts, as C has crossed RL");
    let story = Trial::new(&platoons(), &[across("RL", 3.0), follow]).play();
    assert_eq!(
        (status(&story, "follow"), reason(&story, "follow")),
        ("not_started", "it waits for a unit to cross RL")
    );
}

#[test]
fn a_task_does_not_wait_for_a_report_line_that_can_no_longer_be_crossed() {
    for (verb, seconds) in [("MOVE", 400.0), ("DEFEND", 800.0)] {
        let tasks = [
            across("RL", 3.0),
            task("lead", "A", verb, &[(0.0, 2.0)], &using("RL")),
            task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("RL", "Start", "PT0S")),
        ];
        assert_about(
            time(&Trial::new(&platoons(), &tasks).play(), "follow", "start_s"),
            seconds,
            20.0,
        );
    }
}

#[test]
fn a_cycle_is_an_error_that_names_it_and_the_other_tasks_are_played() {
    let waits = |id, unit, other, event| {
        task(id, unit, "MOVE", &[(0.0, 1.0)], &after(other, event, "PT0S"))
    };
    let tasks = [
        waits("hen", "A", "egg", "End"),
        waits("egg", "B", "nest", "Start"),
        waits("nest", "A", "hen", "End"),
        waits("cook", "C", "egg", "End"),
    ];
    let trial = Trial::new(&platoons(), &tasks);
    let output = trial.call();
    let expected = "error: the start conditions form a cycle: hen waits for egg, which waits for nest, which waits for hen\n  --> order.xml:2:";
    assert!(output.code == Some(1) && output.stderr.contains(expected), "{output:#?}");
    let summary = trial.desk.summary();
    assert_eq!(
        ["hen", "egg", "nest", "cook"].map(|id| status(&summary, id)),
        ["refused", "refused", "refused", "completed"]
    );
    assert!(
        trial.desk.call(&["check", "scenario.xml", "order.xml"]).stdout.contains("form a cycle")
    );
}

#[test]
fn a_dangling_condition_is_a_warning_and_the_task_starts() {
    let story = Trial::new(
        &platoons(),
        &[task("T", "A", "MOVE", &[(0.0, 1.0)], &after("ghost", "End", "PT0S"))],
    )
    .play();
    assert!(
        story["warnings"].to_string().contains("ignored: \\\"ghost\\\"")
            && status(&story, "T") == "completed"
    );
}

#[test]
fn an_order_dated_before_its_scenario_is_shifted_to_the_start() {
    let dated = |id, unit, time| {
        task(
            id,
            unit,
            "MOVE",
            &[(0.0, 1.0)],
            &format!("<StartTime><DateTime>2001-01-01T{time}Z</DateTime></StartTime>"),
        )
    };
    let setting =
        "<ScenarioSetting><DateTime>2026-01-01T06:00:00Z</DateTime></ScenarioSetting>".to_owned();
    let story = Trial::new(
        &[&platoons()[..], &[setting]].concat(),
        &[dated("first", "A", "12:00:00"), dated("second", "B", "12:20:00")],
    )
    .play();
    assert!(story["warnings"].to_string().contains("is shifted to the start"));
    assert!(time(&story, "first", "start_s") < 5.0 && time(&story, "second", "start_s") == 1200.0);
}

#[test]
fn a_standing_task_ends_on_time_and_another_overruns_and_is_late() {
    let by = |time| format!("<EndTime><DateTime>0000-00-00T{time}Z</DateTime></EndTime>");
    let tasks = [
        task("stand", "A", "DEFEND", &[(0.0, 1.0)], &by("01:00:00")),
        task("far", "B", "DEFEND", &[(1.0, 9.0)], &by("00:10:00")),
        task("slow", "C", "MOVE", &[(2.0, 6.0)], &by("00:10:00")),
        task("quick", "C", "MOVE", &[(2.0, 7.0)], "<Duration>PT10M</Duration>"),
    ];
    let story = Trial::new(&platoons(), &tasks).play();
    assert_eq!([time(&story, "stand", "end_s"), time(&story, "far", "end_s")], [3600.0, 600.0]);
    assert_eq!(reason(&story, "far"), "its time ran out before the unit was in position");
    assert_about(place_at_end(&story, "B").y, 3.0, 0.1);
    assert!(
        status(&story, "slow") == "completed"
            && reason(&story, "slow").starts_with("late by 00:10:")
    );
    let late =
        ["stand", "far", "slow", "quick"].map(|id| find(&story, "tasks", id)["late"] == true);
    assert_eq!(late, [false, false, true, false]);
}

#[test]
fn support_by_fire_completes_once_in_position_if_the_assault_waits_for_it() {
    let tasks = [
        square("obj", (1.0, 6.0)),
        task("support", "A", "SUPPRT", &[], &using("obj")),
        task("assault", "B", "SEIZE", &[], &(using("obj") + &after("support", "End", "PT0S"))),
    ];
    let story = Trial::new(&platoons(), &tasks).play();
    let in_position =
        number(story.of("A").find(|it| it["from"] == "Take Position").unwrap(), "time_s");
    assert_about(time(&story, "assault", "start_s"), in_position, 2.0);
    assert_eq!([status(&story, "support"), status(&story, "assault")], ["completed"; 2]);
}
