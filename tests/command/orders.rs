//! What units do when given small orders, as the summary tells it.

use super::*;
use crate::harness::list;

#[test]
fn a_bare_company_moves_at_march_speed_and_ends_with_a_lane_for_each_platoon() {
    let summary = play(
        &[unit("A", BLUE_COMPANY, "", HOME)],
        &[task("T", "A", "MOVE", &[(0.0, 6.0), (3.0, 6.0)], "")],
    );
    assert_eq!(status(&summary, "T"), "completed");
    assert!(
        (1800.0..1850.0).contains(&time(&summary, "T", "end_s")),
        "the way is 9 km, at 18 km/h"
    );
    for (platoon, y) in [("A.1", 6.25), ("A.2", 6.0), ("A.3", 5.75)] {
        assert_near(&summary, platoon, (3.0, y));
    }
}

#[test]
fn a_battalion_hands_each_company_its_share() {
    let summary = play(
        &[unit("B", BLUE_BATTALION, "", HOME)],
        &[task("T", "B", "SECURE", &[(0.0, 5.0)], "")],
    );
    assert_eq!((status(&summary, "T"), list(&summary, "units").len()), ("completed", 13));
    for (unit, x) in [("B", 0.0), ("B.1", -0.75), ("B.3.3", 1.0)] {
        assert_near(&summary, unit, (x, 5.0));
    }
}

#[test]
fn every_start_condition_must_hold() {
    let units = ["A", "B", "C", "D"].map(|id| unit(id, BLUE_PLATOON, "", HOME));
    let ends = "<ActionTemporalRelationship><ActionTemporalAssociationCode>STREND</ActionTemporalAssociationCode>\
                <TemporalAssociationWithAction>first</TemporalAssociationWithAction></ActionTemporalRelationship>";
    let summary = play(
        &units,
        &[
            task("first", "A", "MOVE", &[(0.0, 3.0)], &after("", "Start", "PT10M")),
            task("with", "B", "MOVE", &[(1.0, 3.0)], &after("first", "Start", "PT1M")),
            task("then", "C", "MOVE", &[(2.0, 3.0)], &after("first", "End", "PT5M")),
            task("both", "D", "MOVE", &[(3.0, 3.0)], &(after("first", "Start", "PT10S") + ends)),
        ],
    );
    let end = time(&summary, "first", "end_s");
    let starts = ["first", "with", "then", "both"].map(|task| time(&summary, task, "start_s"));
    assert_eq!(starts, [600.0, 660.0, end + 300.0, end]);
}

#[test]
fn one_units_tasks_queue_in_document_order() {
    let tasks =
        [task("out", "A", "MOVE", &[(0.0, 2.0)], ""), task("back", "A", "MOVE", &[HOME], "")];
    let summary = play(&[unit("A", BLUE_PLATOON, "", HOME)], &tasks);
    assert_eq!(time(&summary, "back", "start_s"), time(&summary, "out", "end_s"));
    assert_near(&summary, "A", HOME);
}

#[test]
fn a_screen_spreads_along_its_line_and_is_ongoing() {
    let summary = play(
        &[unit("A", BLUE_COMPANY, "", HOME)],
        &[task("T", "A", "SCREEN", &[(3.0, 2.0), (-3.0, 2.0)], "")],
    );
    assert_eq!(status(&summary, "T"), "ongoing");
    for (platoon, x) in [("A.1", -2.0), ("A.2", 0.0), ("A.3", 2.0)] {
        assert_near(&summary, platoon, (x, 2.0));
    }
}

#[test]
fn a_screen_ends_at_its_duration_or_when_another_task_waits_for_it() {
    let summary = play(
        &["A", "B"].map(|id| unit(id, BLUE_PLATOON, "", HOME)),
        &[
            task("timed", "A", "SCREEN", &[(0.0, 1.0)], "<Duration>PT1H</Duration>"),
            task("brief", "B", "SCREEN", &[(1.0, 0.0)], ""),
            task("next", "B", "MOVE", &[HOME], &after("brief", "End", "PT0S")),
        ],
    );
    assert_eq!(time(&summary, "timed", "end_s") - time(&summary, "timed", "start_s"), 3600.0);
    assert_eq!((status(&summary, "brief"), status(&summary, "next")), ("completed", "completed"));
}

#[test]
fn seize_destroys_the_enemy_on_the_objective_and_occupies_it() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TRUCKS, "", (0.2, 6.0))];
    let summary = play(&units, &[task("T", "A", "SEIZE", &[(0.0, 6.0)], "")]);
    assert_eq!((status(&summary, "T"), lost(&summary, "R")), ("completed", 3.0));
    assert_near(&summary, "A", (0.0, 6.0));
}

#[test]
fn an_attack_on_a_far_stronger_enemy_fails_with_the_losses() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TANK_COMPANY, "", (0.3, 4.0))];
    let attacking = play(&units, &[task("T", "A", "ATTACK", &[(0.3, 4.0)], "")]);
    assert_eq!(status(&attacking, "T"), "failed");
    assert!(reason(&attacking, "T").contains(" of 4 vehicles") && lost(&attacking, "A") >= 3.0);
    assert_near(&attacking, "R.3", (0.55, 4.0));
}

#[test]
fn an_attack_under_hold_fire_fails_and_says_why() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TRUCKS, "", (0.0, 3.0))];
    let summary = play(&units, &[task("T", "A", "ATTACK", &[(0.0, 3.0)], &rules("ROEHold"))]);
    assert_eq!((status(&summary, "T"), lost(&summary, "R")), ("failed", 0.0));
    assert!(reason(&summary, "T").contains("rules of engagement"));
}

#[test]
fn a_units_own_task_outranks_its_superiors() {
    let units = [
        unit("A", BLUE_COMPANY, "", HOME),
        unit("1", BLUE_PLATOON, "A", HOME),
        unit("2", BLUE_PLATOON, "A", HOME),
    ];
    let summary = play(
        &units,
        &[
            task("all", "A", "MOVE", &[(0.0, 5.0)], ""),
            task("own", "1", "MOVE", &[(-9.0, 0.0)], &after("all", "Start", "PT2M")),
        ],
    );
    assert_eq!((status(&summary, "all"), status(&summary, "own")), ("completed", "completed"));
    assert_near(&summary, "1", (-9.0, 0.0));
    assert_near(&summary, "2", (0.125, 5.0));
}

#[test]
fn a_task_that_cannot_be_played_is_refused_alone() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("Hawk", "SFAPMFQ--------", "", HOME)];
    let summary = play(
        &units,
        &[
            task("fly", "Hawk", "MOVE", &[(0.0, 1.0)], ""),
            task("cook", "A", "CATER", &[(0.0, 1.0)], ""),
            task("far", "A", "MOVE", &[(0.0, 900.0)], ""),
            task("go", "A", "BYPASS", &[(0.0, 1.0)], &after("cook", "End", "PT0S")),
        ],
    );
    for (task, expected, words) in [
        ("fly", "refused", "aircraft"),
        ("cook", "refused", "no mission for the verb CATER"),
        ("far", "refused", "km from A"),
        ("go", "completed", "played as move"),
    ] {
        assert!(
            status(&summary, task) == expected && reason(&summary, task).contains(words),
            "{summary:#}"
        );
    }
}

#[test]
fn a_scenario_longer_than_a_radio_signal_arrives_whole() {
    let units: Vec<_> = (0..300)
        .map(|i| unit(&format!("Tropp nr. {i} fra Bodø"), BLUE_PLATOON, "", HOME))
        .collect();
    let summary = play(&units, &[task("T", "Tropp nr. 299 fra Bodø", "MOVE", &[(0.0, 0.5)], "")]);
    assert_eq!(
        (status(&summary, "T"), number(&summary["sides"][0], "vehicles")),
        ("completed", 1200.0)
    );
}

#[test]
fn a_hasty_attack_on_the_way_out_does_not_skip_to_the_way_back() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_PLATOON, "", (0.6, 2.0))];
    let summary = play(
        &units,
        &[task("T", "A", "MOVE", &[(0.0, 8.0), HOME], ""), task("wait", "R", "RETAIN", &[], "")],
    );
    assert_eq!((status(&summary, "T"), status(&summary, "wait")), ("completed", "failed"));
    assert!(time(&summary, "T", "end_s") > 3200.0, "16 km at 18 km/h");
}

#[test]
fn the_run_waits_for_a_fight_between_units_that_stand_still() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TRUCKS, "", (0.0, 1.2))];
    assert_eq!(lost(&play(&units, &[task("T", "A", "RETAIN", &[], "")]), "R"), 3.0);
}

#[test]
fn an_attack_where_the_unit_stands_looks_before_it_completes() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TRUCKS, "", (0.0, 0.2))];
    let summary = play(
        &units,
        &[task("T", "A", "ATTACK", &[], ""), task("next", "A", "MOVE", &[(0.0, -9.0)], "")],
    );
    assert_eq!((status(&summary, "T"), lost(&summary, "R")), ("completed", 3.0));
}

#[test]
fn a_subordinate_rejoins_its_superior_after_a_task_of_its_own() {
    let units = [
        unit("B", BLUE_BATTALION, "", HOME),
        unit("1", BLUE_COMPANY, "B", HOME),
        unit("2", BLUE_PLATOON, "B", HOME),
    ];
    let summary = play(
        &units,
        &[task("all", "B", "MOVE", &[(0.0, 8.0)], ""), task("own", "1", "MOVE", &[(0.5, 0.0)], "")],
    );
    assert_eq!(status(&summary, "all"), "completed");
    assert!(place(find(&summary, "units", "1")).y > 7.9);
}

#[test]
fn a_screen_holds_until_the_task_that_waits_for_it_is_due() {
    let ends = "<ActionTemporalRelationship><ActionTemporalAssociationCode>STREND</ActionTemporalAssociationCode>\
                <TemporalAssociationWithAction>screen</TemporalAssociationWithAction></ActionTemporalRelationship>";
    let summary = play(
        &["A", "B"].map(|id| unit(id, BLUE_PLATOON, "", HOME)),
        &[
            task("screen", "A", "SCREEN", &[(0.0, 1.0)], ""),
            task("later", "B", "MOVE", &[(1.0, 0.0)], &(after("", "Start", "PT4H") + ends)),
        ],
    );
    assert!((14_400.0..14_405.0).contains(&time(&summary, "screen", "end_s")));
}

#[test]
fn a_task_counts_from_when_a_refused_one_would_have_started() {
    let summary = play(
        &[unit("A", BLUE_PLATOON, "", HOME)],
        &[
            task("breach", "A", "CATER", &[(0.0, 1.0)], &after("", "Start", "PT2H")),
            task("go", "A", "MOVE", &[(0.0, 2.0)], &after("breach", "End", "PT30M")),
        ],
    );
    assert_eq!((status(&summary, "breach"), time(&summary, "go", "start_s")), ("refused", 9000.0));
}
