//! `sandtable conformance` passes the CGFs that keep the contract, and says what is wrong with others.

use std::path::Path;

use serde_json::Value;

use crate::harness::{Desk, find, list, number, project, text};

fn examine(arguments: &[&str]) -> Value {
    let output = Desk::new().call(&[&["conformance", "--json"], arguments].concat());
    let verdict: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    assert_eq!(output.code, Some(if verdict["passed"] == true { 0 } else { 1 }));
    verdict
}

fn names_where<'a>(verdict: &'a Value, key: &str, holds: fn(&Value) -> bool) -> Vec<&'a str> {
    let entries = list(verdict, key).iter().filter(|entry| holds(entry));
    entries.map(|entry| text(entry, "name")).collect()
}

/// Returns the optional parts that work.
#[track_caller]
fn assert_passes(arguments: &[&str]) -> Vec<String> {
    let verdict = examine(arguments);
    assert_eq!(verdict["passed"], true, "{verdict:#}");
    let parts = names_where(&verdict, "optional", |part| part["works"] == true);
    parts.into_iter().map(String::from).collect()
}

/// These checks and no others fail, and the first says this of what came.
#[track_caller]
fn assert_fails(arguments: &[&str], checks: &[&str], came: &str) {
    let verdict = examine(arguments);
    let failed = names_where(&verdict, "checks", |check| check["result"] == "fail");
    assert_eq!(failed, checks, "{verdict:#}");
    let said = text(find(&verdict, "checks", checks[0]), "came");
    assert!(said.contains(came), "{said}");
}

fn wrong_cgf(fault: &str) -> String {
    let path = Path::new(env!("CARGO_BIN_EXE_sandtable")).with_file_name("examples/wrong-cgf");
    assert!(path.exists(), "`cargo test` builds the example only if it is given no `--test`");
    format!("--cgf-command='{}' {fault}", path.display())
}

#[test]
fn the_entity_cgf_passes_with_every_optional_part() {
    let output = Desk::new().call(&["conformance"]);
    assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
    assert!(output.stdout.contains("\npass  repeats "), "{}", output.stdout);
    assert!(output.stdout.contains("sharing a battle"), "{}", output.stdout);
    assert!(!output.stdout.contains("not found"), "{}", output.stdout);
}

#[test]
fn the_aggregate_cgf_passes() {
    let parts = assert_passes(&["--cgf", "aggregate"]);
    assert!(parts.contains(&"terrain".into()), "{parts:?}");
}

#[test]
fn the_wrong_cgf_passes_without_its_fault() {
    let parts = assert_passes(&[&wrong_cgf("none")]);
    assert!(!parts.contains(&"sharing a battle".into()), "it shows no vehicles: {parts:?}");
}

#[test]
fn a_cgf_that_depends_on_its_process_id_does_not_repeat() {
    assert_fails(&[&wrong_cgf("unrepeatable")], &["repeats"], "they part with an update of");
}

#[test]
fn a_report_to_the_other_side_is_a_leak() {
    assert_fails(&[&wrong_cgf("tells-the-enemy")], &["audiences"], "went to units/2, not units/1");
}

#[test]
fn an_aggregate_for_everyone_is_a_leak() {
    assert_fails(&[&wrong_cgf("tells-everyone")], &["audiences"], "went to everyone");
}

#[test]
fn a_quarter_over_the_ordered_speed_is_too_fast() {
    assert_fails(&[&wrong_cgf("too-fast")], &["speed"], "was ordered 5 m/s, and went");
}

#[test]
fn jumping_from_rest_to_rest_defeats_dead_reckoning() {
    // The checks that rest on its positions may fail as well.
    let verdict = examine(&[&wrong_cgf("teleports")]);
    let came = text(find(&verdict, "checks", "dead-reckoning"), "came");
    assert!(came.contains("from its reckoned place"), "{came}");
}

#[test]
fn returning_fire_under_hold_breaks_the_rules_of_engagement() {
    assert_fails(
        &[&wrong_cgf("fires-under-hold")],
        &["hold-fire"],
        "\"provokers\" came under fire",
    );
}

#[test]
fn neutrals_must_be_left_alone() {
    assert_fails(&[&wrong_cgf("fires-on-neutrals")], &["contacts", "neutrals"], "no enemy was");
}

#[test]
fn a_replaced_task_must_end() {
    let came = "task 1 of \"waiters\" never ended";
    assert_fails(&[&wrong_cgf("never-aborts")], &["task-endings", "wait", "refusals"], came);
}

#[test]
fn a_cgf_that_breaks_down_is_told_how() {
    for (fault, check, came) in [
        ("looks-far-ahead", "timing", "its lookahead is 2s"),
        ("exits-early", "stays", "exit status: 0"),
        ("resigns", "stays", "it resigned before the stop"),
        ("crashes", "stays", "the gearbox fell out"),
        ("fails-at-exit", "exits", "out of paper"),
    ] {
        assert_fails(&[&wrong_cgf(fault)], &[check], came);
    }
}

#[test]
fn a_cgf_that_hangs_runs_out_of_patience() {
    assert_fails(&[&wrong_cgf("hangs"), "--patience=3s"], &["stays"], "after 3s");
}

#[test]
fn a_program_that_is_no_cgf_does_not_join() {
    assert_fails(&["--cgf-command=./absent"], &["joins"], "cannot start");
    assert_fails(&["--cgf-command=true"], &["joins"], "before it had joined");
}

#[cfg(target_os = "linux")]
mod leftovers {
    use std::fs;
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use crate::harness::{Desk, Process, await_condition};

    /// It never joins, and has a child of its own.
    const LOITERER: &str =
        "--cgf-command=sh -c 'tail -f /dev/null & echo $$ $! >new; mv new pids; wait'";

    fn await_deaths(pids: &str) {
        let is_dead = |pid| {
            fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z "))
        };
        await_condition("the end of every process", || pids.split_whitespace().all(is_dead));
    }

    #[test]
    fn a_program_that_never_joins_is_ended_with_its_children() {
        let desk = Desk::new();
        let output = desk.call(&["conformance", LOITERER, "--patience=2s"]);
        assert_eq!(output.code, Some(1));
        assert!(output.stdout.starts_with("FAIL  joins"), "{}", output.stdout);
        assert!(output.stdout.contains("it had not joined after 2s"), "{}", output.stdout);
        await_deaths(&desk.read("pids"));
    }

    #[test]
    fn ctrl_c_ends_the_broker_and_the_candidate() {
        let desk = Desk::new();
        let mut command = desk.command();
        command.args(["conformance", LOITERER, "--patience=1h"]).stderr(Stdio::null());
        let mut examination = Process(command.spawn().unwrap());
        await_condition("the candidate's start", || desk.path("pids").exists());
        let id = examination.0.id();
        let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        assert_eq!(children.split_whitespace().count(), 2);
        kill(Pid::from_raw(id.cast_signed()), Signal::SIGINT).unwrap();
        assert_eq!(examination.0.wait().unwrap().code(), Some(1));
        await_deaths(&(desk.read("pids") + &children));
    }
}

fn python_cgf() -> String {
    format!("--cgf-command=python3 '{}'", project("docs/examples/cgf/main.py").display())
}

#[test]
#[ignore = "needs Python with libs/python"]
fn the_python_example_passes_with_no_optional_part() {
    assert_eq!(assert_passes(&[&python_cgf()]), [""; 0]);
}

#[test]
#[ignore = "needs Python with libs/python"]
fn the_python_example_plays_the_built_in_exercise_the_same_way_twice() {
    let [first, second] = [(); 2].map(|()| Desk::new().run(&[&python_cgf()]));
    assert_eq!(text(&first, "digest"), text(&second, "digest"));
    for task in ["B1", "B3", "B7", "B8", "B9"] {
        assert_eq!(find(&first, "tasks", task)["status"], "completed", "{task} in {first:#}");
    }
    let [blue, red] = ["Blue", "Red"].map(|side| number(find(&first, "sides", side), "lost"));
    assert!(0.0 < blue && blue < red, "Blue lost {blue}, and Red {red}");
}
