//! The aggregate CGF in place of the entity one.

use crate::harness::{Desk, find, list, number, text};

#[test]
fn it_gives_one_digest_in_process_and_across_processes() {
    let desk = Desk::new();
    let mut expected = desk.run(&["--cgf", "aggregate", "--in-process"]);
    let summary = desk.run(&["--cgf", "aggregate"]);
    expected["wall_seconds"] = summary["wall_seconds"].clone();
    assert_eq!(summary, expected);
}

#[test]
fn blue_does_its_tasks_and_uses_fuel_and_rounds() {
    let summary = Desk::new().run(&["--cgf", "aggregate", "--in-process"]);
    for task in list(&summary, "tasks").iter().filter(|task| text(task, "id").starts_with('B')) {
        let expected = if task["verb"] == "SCREEN" { "ongoing" } else { "completed" };
        assert_eq!(task["status"], expected, "{task}");
    }
    let [blue, red] = ["Blue", "Red"].map(|side| find(&summary, "sides", side));
    assert!(number(red, "lost") > 0.0 && number(blue, "fuel_used_l") > 0.0);
    assert!(number(&blue["rounds_used"], "120 mm gun") > 0.0);
}

#[test]
fn it_cannot_be_one_for_each_side() {
    let output = Desk::new().call(&["run", "--cgf", "aggregate", "--cgf-per-side"]);
    assert_eq!(output.code, Some(1), "{output:#?}");
    assert!(output.stderr.contains("the aggregate CGF plays all sides"), "{output:#?}");
}

#[test]
fn a_runs_inputs_play_it_again_with_the_same_cgf() {
    let desk = Desk::new();
    let digest = |arguments: &[&str]| {
        desk.run(&[arguments, &["--until", "70m", "--in-process"]].concat())["digest"].clone()
    };
    let first = digest(&["--cgf", "aggregate"]);
    assert_eq!(digest(&["out/inputs"]), first);
    assert_ne!(digest(&["out/inputs", "--cgf", "entity"]), first);
}
