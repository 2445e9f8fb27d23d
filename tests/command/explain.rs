//! `sandtable explain`.

use super::*;

fn story() -> Story {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TRUCKS, "", (0.0, 3.0))];
    let tasks =
        [task("T1", "A", "MOVE", &[(0.0, 5.0)], ""), task("T2", "A", "SECURE", &[(0.0, 12.0)], "")];
    Trial::new(&units, &tasks).aggregate().play()
}

fn explain(story: &Story, arguments: &[&str]) -> Output {
    story.desk.call(&[&["explain", "out"], arguments].concat())
}

#[test]
fn every_decision_has_its_agent_rule_facts_and_task() {
    let story = story();
    for decision in &story.decisions {
        assert!(
            ["unit", "name", "from", "to", "rule", "facts"]
                .iter()
                .all(|key| !text(decision, key).is_empty()),
            "{decision}"
        );
    }
    let tasks = Vec::from_iter(story.of("A.2").map(|it| it["task"].as_str()));
    assert!(tasks.starts_with(&[Some("T1")]) && tasks.ends_with(&[Some("T2"), None]));
}

#[test]
fn a_unit_is_told_in_plain_words_with_its_subordinates_reactions() {
    let told = explain(&story(), &["--unit", "a"]).stdout;
    assert!(
        told.starts_with(
            "A\n\n00:00:04 Wait to Move: task T1, MOVE, is ordered [new mission; task T1]\n"
        ),
        "{told}"
    );
    assert!(
        told.contains("/A) Move to Hasty Attack: 3 Truck (0) at ")
            && told.contains(" m, own force 200 [weaker enemy in the way; task T1]"),
        "{told}"
    );
    assert!(!told.contains("ordered by A"), "{told}");
}

#[test]
fn a_time_gives_what_the_unit_was_doing_then_and_what_led_to_it() {
    let story = story();
    let told = explain(&story, &["--unit", "A", "--at", "45m"]).stdout;
    assert!(told.starts_with("A at 00:45:00: in Move Cautiously since 00:"), "{told}");
    assert!(
        told.contains(", for task T2\nWhy: it is 3000 m from the objective\nNext: Clear, Occupy\n"),
        "{told}"
    );
    assert!(!told.contains("task T1]") && !told.contains("to Clear"), "{told}");
    for spelling in ["00:45:00", "0:45"] {
        assert_eq!(explain(&story, &["--unit", "A", "--at", spelling]).stdout, told);
    }
    assert!(
        explain(&story, &["--unit", "A", "--at", "9h"])
            .stdout
            .starts_with("A when the run ended at ")
    );
}

#[test]
fn a_wrong_unit_folder_or_time_is_named() {
    let story = story();
    let output = explain(&story, &["--unit", "1/B"]);
    assert!(
        output.code == Some(1)
            && output.stderr.contains("no unit \"1/B\"\nhelp: the closest name is \"1/A\""),
        "{output:?}"
    );
    assert_eq!(explain(&story, &["--unit", "A", "--at", "noon"]).code, Some(2));
    let output = story.desk.call(&["explain", "."]);
    assert!(output.code == Some(1) && output.stderr.contains("recording.mcap"), "{output:?}");
}

#[test]
fn a_recording_that_was_cut_short_is_told_as_far_as_it_goes() {
    let story = story();
    let (path, whole) = (story.desk.path("out/recording.mcap"), explain(&story, &["--all"]).stdout);
    let bytes = std::fs::read(&path).unwrap();
    let told = [5, 6, 7].map(|tenths| {
        std::fs::write(&path, &bytes[..bytes.len() * tenths / 10]).unwrap();
        explain(&story, &["--all"]).stdout
    });
    assert!(told.iter().all(|part| whole.starts_with(part)));
    assert!(told.iter().any(|part| !part.is_empty() && part.len() < whole.len()));
}
