//! Bad input gets an error that names its place and cause.

use crate::harness::{Desk, find, list};

fn alta() -> Desk {
    let desk = Desk::new();
    desk.call(&["init", "."]);
    desk
}

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &[&str], expected: &[&str]) {
    let output = desk.call(&[&["run"], arguments].concat());
    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""), "{output:#?}");
    assert!(expected.iter().all(|words| output.stderr.contains(words)), "{}", output.stderr);
    assert!(!desk.path("runs").exists());
}

#[test]
fn every_missing_file_is_named() {
    assert_refused(&Desk::new(), &["a.xml", "b.xml"], &["cannot read a.xml", "cannot read b.xml"]);
}

#[test]
fn a_mistake_in_any_file_is_placed() {
    for (file, from, to, cause) in [
        ("exercise.toml", "\"red-order.xml\"", "\"lost.xml\"", "cannot read lost.xml"),
        ("exercise.toml", "seed = 1", "sead = 1", "unknown field `sead`"),
        ("exercise.toml", "\"24h\"", "\"24\"", "not a duration"),
        ("exercise.toml", "version = 1", "version = 2", "version 2 of this format is unknown"),
        ("scenario.xml", "</Name>", "</Nome>", "</Nome> closes nothing"),
        ("scenario.xml", "<Latitude>69.", "<Latitude>96.", "beyond ±90 degrees"),
        ("equipment.toml", "open = 40", "open = -4", "expected a number above 0"),
        ("organisation.toml", "[\"T-72\"]", "[\"T-27\"]", "the closest name is \"T-72\""),
        ("doctrine.toml", "\"at-will\"", "\"freely\"", "unknown variant `freely`"),
    ] {
        let desk = alta();
        let line = desk.edit(file, from, to);
        assert_refused(&desk, &["exercise.toml"], &[cause, &format!("--> {file}:{line}:")]);
    }
}

#[test]
fn an_order_needs_a_scenario_and_other_xml_is_neither() {
    let desk = alta();
    assert_refused(&desk, &["blue-order.xml"], &["none of the documents is a scenario"]);
    desk.write("page.xml", "\n<html/>");
    assert_refused(
        &desk,
        &["scenario.xml", "page.xml"],
        &["holds no scenario or order", "page.xml:2:1"],
    );
}

#[test]
fn an_unknown_taskee_is_an_error_and_the_other_tasks_are_played() {
    let desk = alta();
    let line = desk.edit("blue-order.xml", ">B Coy<", ">B Coy/2<");
    let output = desk.call(&["run", "exercise.toml", "--out", "out", "--in-process"]);
    let expected = format!(
        "error: task B3 is for unit \"B Coy/2\", which the scenario does not have\n  --> blue-order.xml:{line}:"
    );
    assert!(
        output.stderr.contains(&expected) && output.stderr.contains("closest name is \"B Coy\""),
        "{output:#?}"
    );
    assert_eq!(output.code, Some(1));
    let summary = desk.summary();
    assert_eq!(
        ["B3", "B1"].map(|task| find(&summary, "tasks", task)["status"].clone()),
        ["refused", "completed"]
    );
}

#[test]
fn an_order_with_nothing_but_errors_is_not_run() {
    let desk = alta();
    desk.write("order.xml", &desk.read("red-order.xml").replace("<UnitID>", "<UnitID>other "));
    assert_refused(
        &desk,
        &["scenario.xml", "order.xml"],
        &["task R1 is for unit", "task R5 is for unit"],
    );
}

#[test]
fn bad_usage_exits_with_two() {
    for arguments in [["--until", "soon"], ["--seed", "-1"], ["--speed", "0"]] {
        assert_eq!(Desk::new().call(&[&["run"], &arguments[..]].concat()).code, Some(2));
    }
}

#[test]
fn what_is_ignored_in_an_order_is_warned_of_at_its_place() {
    for (from, to, warning) in [
        ("GroundTask", "Groundtask", "this order has no task"),
        ("StartWhen", "StartWen", "<StartWen> in a task is ignored"),
        ("SEIZE", "SIEZE", "no mission for the verb SIEZE"),
        (">B10<", ">B2<", "with the id of another"),
        ("20260915051000", "20260915041000", "dated before the start of the scenario"),
    ] {
        let desk = alta();
        desk.write("blue-order.xml", &desk.read("blue-order.xml").replace(from, to));
        let summary = desk.run(&["exercise.toml", "--in-process", "--until", "10s"]);
        let is_it = |found: &&str| found.contains(warning) && found.contains("(blue-order.xml:");
        let warnings = list(&summary, "warnings").iter().filter_map(|found| found.as_str());
        assert_eq!(warnings.filter(is_it).count(), 1, "{:#}", summary["warnings"]);
    }
}
