//! What a side expects of its own tasks, and what it does when that fails.

use super::*;
use crate::harness::list;

const VIOLATED: &str = "an expectation is violated";

/// A seizes an objective, on which it knows of trucks. S is to support that, from a start so far to the south.
fn supported_from(y: f64) -> Story {
    let units = [
        unit("A", BLUE_COMPANY, "", HOME),
        unit("S", BLUE_PLATOON, "", (2.0, y)),
        unit("R", RED_TRUCKS, "", (0.0, 4.0)),
    ];
    let tasks = [
        square("obj", (0.0, 4.0)),
        task("assault", "A", "ATTACK", &[], &(using("obj") + &rules("ROEHold"))),
        task("support", "S", "SUPPRT", &[(2.0, 3.0)], &(using("obj") + &rules("ROEHold"))),
        inert("R"),
    ];
    Trial::new(&units, &tasks).aggregate().enemy("known", (0.0, 4.0), "Truck = 4").play()
}

fn verdicts<'a>(story: &'a Story, rule: &str) -> Vec<&'a str> {
    let own = list(story, "findings")
        .iter()
        .filter(|it| it["rule"] == rule && it["status"] != "activated");
    own.map(|it| text(it, "status")).collect()
}

#[test]
fn an_assault_whose_support_is_in_position_goes_straight_in() {
    let story = supported_from(2.0);
    assert!(story.of("A").all(|decision| decision["rule"] != VIOLATED));
    assert_eq!(verdicts(&story, "support_in_position"), ["fulfilled"]);
}

#[test]
fn an_assault_whose_support_is_late_is_planned_anew_and_waits_for_it() {
    let story = supported_from(-3.0);
    assert!(story.facts("A", VIOLATED).contains("S was to be in position"));
    assert!(story.contexts("A").contains("Attack, Wait, Attack"), "{}", story.contexts("A"));
    let goes_on = story.of("A").find(|it| it["from"] == "Wait" && it["to"] == "Attack").unwrap();
    assert_eq!(text(goes_on, "facts"), "S is in position");
    assert_eq!(verdicts(&story, "support_in_position"), ["violated"]);
}

#[test]
fn an_assault_waits_no_longer_than_its_patience() {
    let story = supported_from(-20.0);
    let goes_on = story.of("A").find(|it| it["from"] == "Wait" && it["to"] == "Attack").unwrap();
    assert_eq!(text(goes_on, "facts"), "S has not come");
    assert_about(number(goes_on, "time_s") - story.when("A", VIOLATED), 600.0, 5.0);
}

#[test]
fn a_unit_whose_time_is_up_plans_anew_and_hurries() {
    let play = |time: &str| {
        let tasks =
            [task("T", "A", "SEIZE", &[(0.0, 9.0)], &format!("<Duration>{time}</Duration>"))];
        Trial::new(&[unit("A", BLUE_COMPANY, "", HOME)], &tasks).aggregate().play()
    };
    let (late, timely) = (play("PT10M"), play("PT2H"));
    assert_about(late.when("A", VIOLATED), 600.0, 15.0);
    assert!(
        !late.contexts("A").contains("Cautiously") && timely.contexts("A").contains("Cautiously")
    );
    assert!(time(&late, "T", "end_s") < time(&timely, "T", "end_s") - 300.0);
    assert_eq!(
        [&late, &timely].map(|it| verdicts(it, "objective_in_time")),
        [["violated"], ["fulfilled"]]
    );
}
