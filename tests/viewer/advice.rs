//! The planner in a live exercise.

use serde_json::{Value, json};

use super::Shown;
use super::browser::Browser;
use crate::harness::{Desk, list, text};
use crate::plan::hill;

/// The scouts are about to attack tanks.
fn serve(speed: &str) -> (Desk, Shown) {
    let desk = hill("Scouts", "Tanks", (0.0, 4.0));
    let shown = Shown::start(&desk, &["serve", ".", "--view", "--planner=8", "--speed", speed]);
    shown.instructor.act(json!({ "act": "start" }));
    (desk, shown)
}

fn is_proposal(moment: &Value) -> bool {
    moment["status"]["advice"]["stage"] == "proposal"
}

#[test]
fn after_a_setback_it_proposes_an_order_that_only_its_side_sees_and_the_run_repeats_without_it() {
    let (desk, mut shown) = serve("1000");
    let Shown { instructor, blue, red, .. } = &shown;
    let has_failed =
        |task: &Value| list(task, "reports").last().is_some_and(|it| it[1] == "failed");
    blue.until("the failure", |_| list(&blue.get("board"), "tasks").iter().any(has_failed));
    instructor.act(json!({ "act": "pause" }));
    let unasked = blue.until("a proposal", is_proposal)["status"]["advice"].take();
    assert_ne!(unasked["reason"], "As asked");
    assert_eq!(red.get("moment")["status"]["advice"], Value::Null);
    assert_eq!(
        red.post("planner", json!({ "act": "accept", "number": unasked["number"] }))["is_done"],
        false
    );

    blue.post("planner", json!({ "act": "ask" }));
    let is_new = |it: &Value| is_proposal(it) && it["status"]["advice"]["reason"] == "As asked";
    let advice = blue.until("another", is_new)["status"]["advice"].take();
    assert_eq!(advice["changes"], json!(["Take, SEIZE: Tanks in place of Scouts"]));
    let accept = |advice: &Value| {
        blue.post("planner", json!({ "act": "accept", "number": advice["number"] }))
    };
    assert_eq!(
        [&unasked, &advice, &advice].map(|it| accept(it)["is_done"] == true),
        [false, true, false]
    );
    instructor.act(json!({ "act": "resume" }));
    let is_done = |task: &Value| {
        task["unit"] == "Tanks"
            && task["id"] == "Take"
            && list(task, "reports").last().is_some_and(|it| it[1] == "completed")
    };
    blue.until("the new assault", |_| list(&blue.get("board"), "tasks").iter().any(is_done));
    instructor.act(json!({ "act": "stop" }));
    let digest = shown.digest();
    assert_eq!(
        text(&desk.run(&["--from", "live", "--at", "1m", "--in-process"]), "digest"),
        digest
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_trainee_asks_for_a_plan_and_accepts_it() {
    let (desk, shown) = serve("5");
    let browser = Browser::start([1280, 800], &desk.path(""));
    browser.open(&shown.blue.0);
    browser.until("state.status.head > 12");
    browser.click("#ask-planner");
    browser.until("text('#advice').includes('Tanks in place of Scouts')");
    browser.click("#accept");
    browser.until("document.getElementById('advice').hidden && state.board.tasks.length > 2");
    browser.assert_console_is_clean();
}
