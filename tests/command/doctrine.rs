//! Doctrine as a file.

use super::*;
use crate::harness::project;

fn past_trucks() -> Trial {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TRUCKS, "", (0.3, 4.0))];
    Trial::new(&units, &[task("T", "A", "MOVE", &[(0.0, 8.0)], "")]).aggregate()
}

#[test]
fn the_context_map_decides_what_a_unit_does() {
    assert_eq!(past_trucks().play().contexts("A"), "Move, Hasty Attack, Move, Wait");
    assert_eq!(past_trucks().doctrine("transitions = []").play().contexts("A"), "Move, Wait");
    let timid =
        "transitions = [{ when = 'weaker enemy in the way', then = 'fail', to = 'Withdraw' }]";
    let story = past_trucks().doctrine(timid).play();
    assert_eq!(
        (story.contexts("A").as_str(), status(&story, "T")),
        ("Move, Withdraw, Wait", "failed")
    );
}

#[test]
fn a_context_map_with_no_way_out_of_regroup_still_ends() {
    let map = "transitions = [{ from = ['Move'], when = 'weaker enemy in the way', then = 'interrupt', to = 'Regroup' }]";
    let story = past_trucks().doctrine(map).play();
    assert_eq!(
        (story.contexts("A").as_str(), status(&story, "T")),
        ("Move, Regroup, Move, Wait", "completed")
    );
}

#[test]
fn a_doctrine_can_add_a_mission_and_give_it_a_verb() {
    let raid = "[missions.raid]\nplan = ['Move', 'Attack', 'Clear', 'Withdraw']\nverbs = ['RAID']\nrules = 'at-will'";
    let trial = Trial::new(
        &[unit("A", BLUE_PLATOON, "", HOME)],
        &[task("T", "A", "RAID", &[(0.0, 4.0)], "")],
    );
    let story = trial.doctrine(raid).enemy("known", (0.0, 5.5), "BTR80 = 1").play();
    assert_eq!(story.contexts("A"), "Move, Attack, Clear, Withdraw, Wait");
    assert_near(&story, "A", (0.0, 2.5));
}

#[test]
fn a_fault_in_a_doctrine_is_named_at_its_line_by_each_command() {
    let desk = Desk::new();
    desk.call(&["init", "."]);
    let line = desk.edit("doctrine.toml", "to = \"Regroup\"", "to = \"Regrop\"");
    for command in [["run", "."], ["check", "doctrine.toml"], ["doctrine", "doctrine.toml"]] {
        let output = desk.call(&command);
        let told = output.stdout + &output.stderr;
        let is_named = told.contains(&format!("doctrine.toml:{line}:"))
            && told.contains("the closest name is \"Regroup\"");
        assert!(output.code == Some(1) && is_named, "{told}");
    }
}

#[test]
fn the_manuals_context_map_is_that_of_the_built_in_doctrine() {
    let desk = Desk::new();
    assert_eq!(desk.call(&["doctrine", "--draw", "map.svg"]).code, Some(0));
    let is_current =
        desk.read("map.svg") == std::fs::read_to_string(project("docs/context-map.svg")).unwrap();
    assert!(is_current, "run: sandtable doctrine --draw docs/context-map.svg");
}
