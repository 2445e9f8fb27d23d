//! Planning from the middle of a run.

use serde_json::Value;

use super::{HILL, hill, plan, taskee};
use crate::documents::{self, BLUE_PLATOON, task, unit};
use crate::harness::{Desk, find, list, number};

#[test]
fn a_failed_assault_is_given_to_another_unit_by_a_fragmentary_order() {
    let desk = hill("Scouts", "Tanks", HILL);
    let first = desk.run(&[".", "--in-process"]);
    let failed = find(&first, "tasks", "Take");
    assert_eq!(failed["status"], "failed");
    std::fs::rename(desk.path("out"), desk.path("first")).unwrap();
    let at = format!("{:.0}s", number(failed, "end_s") + 30.0);
    let plan = plan(&desk, &["--from", "first", "--at", &at]);
    assert_eq!((&plan["better"], &plan["enemies"][1]), (&true.into(), &0.into()), "{plan:#}");
    let branch = desk.run(&["--from", "first", "--at", &at, "plan/order.xml", "--in-process"]);
    assert_eq!((taskee(&branch, "Take"), list(&branch, "tasks").len()), ("Tanks", 3));
    assert_eq!(branch["verdict"]["success"], true);
}

#[test]
fn an_enemy_that_was_not_where_it_was_expected_is_dropped_and_an_unseen_one_stays_unknown() {
    let desk = hill("Scouts", "Tanks", (-30.0, 1.0));
    desk.edit("order.xml", "PT2M", "PT0S");
    desk.edit("order.xml", "SECURE", "DEFEND");
    let end_s = number(find(&desk.run(&[".", "--in-process"]), "tasks", "Take"), "end_s");
    let enemies = |at_s: f64| {
        plan(&desk, &["--from", "out", "--at", &format!("{at_s:.0}s")])["enemies"].to_string()
    };
    assert_eq!([30.0, end_s].map(enemies), ["[1,0]", "[0,0]"]);
}

#[test]
fn the_wargame_goes_on_from_where_the_units_are_and_no_change_disturbs_nothing() {
    let desk = Desk::new();
    let march = task("Go", "A", "MOVE", &[(0.0, 1.0), (0.0, 4.0), (3.0, 4.0), (3.0, 6.0)], "");
    documents::write(&desk, &[unit("A", BLUE_PLATOON, "", (0.0, 0.0))], &[march]);
    let end_s = |summary: &Value| number(&list(summary, "tasks")[0], "end_s");
    let whole_s = end_s(&desk.run(&["scenario.xml", "order.xml", "--in-process"]));
    assert_eq!(plan(&desk, &["--from", "out", "--at", "20m"])["changed"], false);
    assert!(!desk.path("plan/order.xml").exists());
    let rest_s = end_s(&desk.run(&["plan/comparison/cases/1", "--in-process"]));
    assert!((1200.0 + rest_s - whole_s).abs() < 60.0, "{rest_s} {whole_s}");
}
