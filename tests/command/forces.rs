//! What is made of a scenario's units: overrides, crowds, and units that never assault.

use super::*;
use crate::harness::list;

const GUNS: &str = "SFGPUCF----D---";

fn vehicles(story: &Story, unit: &str) -> f64 {
    number(find(story, "units", unit), "vehicles")
}

#[test]
fn strength_is_overridden_for_a_side_or_a_unit_and_the_inner_one_counts() {
    let units = [
        unit("B", BLUE_BATTALION, "", HOME),
        unit("1", BLUE_COMPANY, "B", HOME),
        unit("2", BLUE_COMPANY, "B", (2.0, 0.0)),
    ];
    let story = Trial::new(&units, &[])
        .overriding("side = 'blue', strength = 2")
        .overriding("unit = '2', strength = 0.6")
        .play();
    assert_eq!(["1", "2", "B"].map(|id| vehicles(&story, id)), [24.0, 7.0, 31.0]);
}

#[test]
fn overridden_rules_outrank_the_orders_and_hold_with_no_order() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_PLATOON, "", (0.0, 3.0))];
    let trial = || {
        Trial::new(&units, &[task("T", "A", "ATTACK", &[(0.0, 3.0)], &rules("ROEHold"))])
            .overriding("side = 'red', rules = 'hold'")
    };
    let held = trial().play();
    assert!(held["warnings"].to_string().contains("an attack is ordered under hold-fire"));
    assert!(list(&held, "sides").iter().all(|side| side["rounds_used"] == serde_json::json!({})));
    let freed = trial().overriding("unit = 'A', rules = 'at-will'").play();
    assert!(
        status(&freed, "T") == "completed" && !freed["warnings"].to_string().contains("hold-fire")
    );
}

#[test]
fn a_unit_that_is_probably_counted_twice_is_warned_of_until_it_has_its_superior() {
    let units = [unit("B", BLUE_BATTALION, "", HOME), unit("1/B", BLUE_COMPANY, "", (3.0, 0.0))];
    let twice = Trial::new(&units, &[]).play();
    assert!(
        twice["warnings"].to_string().contains("probably counted twice")
            && number(&twice["sides"][0], "vehicles") == 48.0
    );
    let once = Trial::new(&units, &[]).overriding("unit = '1/B', superior = 'B'").play();
    assert!(
        !once["warnings"].to_string().contains("twice")
            && number(&once["sides"][0], "vehicles") == 12.0
    );
    assert_eq!(once.desk.run(&["out/inputs"])["digest"], once["digest"]);
}

#[test]
fn a_fault_in_an_override_is_named_at_its_place() {
    for (entry, expected) in [
        (
            "unit = 'Q', strength = 1",
            "this override names unit \"Q\", which the scenario does not have",
        ),
        ("unit = 'A', superior = 'Q'", "this override names unit \"Q\""),
        ("side = 'green', strength = 1", "the scenario has no side \"green\""),
        ("unit = 'A', strength = 75", "a strength is from 0 to 10"),
        ("unit = 'A'", "this override changes nothing"),
        ("strength = 1", "either a `unit` or a `side`"),
        ("unit = 'A', rules = 'free'", "unknown variant `free`"),
    ] {
        let output = Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &[]).overriding(entry).call();
        assert!(
            output.code == Some(1)
                && output.stderr.contains(expected)
                && output.stderr.contains("exercise.toml:"),
            "{output:#?}"
        );
    }
}

#[test]
fn units_that_share_a_point_are_spread_out_round_it() {
    let story = Trial::new(
        &Vec::from_iter((0..12).map(|id| unit(&format!("C{id}"), BLUE_COMPANY, "", HOME))),
        &[],
    )
    .play();
    let platoons = Vec::from_iter(
        list(&story, "units").iter().filter(|unit| unit["vehicles"] == 4).map(place),
    );
    assert!(
        platoons.iter().all(|one| platoons
            .iter()
            .filter(|other| one.distance(**other) < 0.24)
            .count()
            == 1)
    );
    assert!(platoons.len() == 36 && Vec2::centre(platoons).unwrap().length() < 0.01);
    assert!(story["warnings"].to_string().contains("units that share a point are spread out"));
}

#[test]
fn artillery_never_assaults_by_its_own_order_or_its_superiors() {
    let units = [
        unit("A", BLUE_COMPANY, "", HOME),
        unit("rifles", BLUE_PLATOON, "A", HOME),
        unit("guns", GUNS, "A", (1.0, 0.0)),
    ];
    let story = Trial::new(
        &units,
        &[
            task("T", "A", "SEIZE", &[(0.0, 5.0)], ""),
            task("own", "guns", "ATTACK", &[(1.0, 5.0)], ""),
        ],
    )
    .play();
    assert_eq!(
        (status(&story, "T"), reason(&story, "T")),
        ("completed", "without guns (it never assaults)")
    );
    assert!(status(&story, "own") == "failed" && reason(&story, "own").contains("never assaults"));
    assert_near(&story, "guns", (1.0, 0.0));
    assert_near(
        &Trial::new(&units, &[task("T", "guns", "OCCUPY", &[(1.0, 2.0)], "")]).play(),
        "guns",
        (1.0, 2.0),
    );
}

#[test]
fn an_assault_fails_if_only_units_that_never_assault_are_left() {
    let units = [
        unit("A", BLUE_COMPANY, "", HOME),
        unit("rifles", BLUE_PLATOON, "A", HOME),
        unit("guns", GUNS, "A", (0.0, -3.0)),
        unit("R", RED_TANK_COMPANY, "", (0.0, 0.6)),
    ];
    let tasks = [task("T", "A", "ATTACK", &[(5.0, 0.0)], &after("", "Start", "PT30M"))];
    let story = Trial::new(&units, &tasks).aggregate().play();
    assert_eq!((lost(&story, "rifles"), status(&story, "T")), (4.0, "failed"));
}
