//! A side that is too large for all its agents to think in every round.

use super::*;

/// Blue companies with 42 platoons in all, which stand out of the way.
fn crowd(superior: &str) -> Vec<String> {
    let company =
        |i| unit(&format!("X{i}"), BLUE_COMPANY, superior, (f64::from(i) * 0.6 - 3.9, -4.5));
    (0..14).map(company).collect()
}

/// The exercise as it is, and with the crowd.
fn alone_and_crowded(units: &[String], trial: impl Fn(&[String]) -> Trial) -> [Story; 2] {
    [units, &[units, &crowd("")].concat()].map(|units| trial(units).aggregate().play())
}

#[test]
fn tasks_follow_each_other_from_one_formation_to_the_next_as_in_a_small_side() {
    let units =
        [("A", 0.0), ("B", 1.0), ("C", 2.0)].map(|(id, x)| unit(id, BLUE_COMPANY, "", (x, 0.0)));
    let tasks = [
        across("RL", 2.0),
        task("lead", "A", "MOVE", &[(0.0, 4.0)], &using("RL")),
        task("follow", "B", "MOVE", &[(1.0, 1.0)], &after("RL", "Start", "PT1M")),
        task("last", "C", "MOVE", &[(2.0, 1.0)], &after("lead", "End", "PT0S")),
    ];
    let late = [task("late", "B", "MOVE", &[(1.0, 2.0)], "")];
    let [small, large] =
        alone_and_crowded(&units, |units| Trial::new(units, &tasks).fragment("1h", &late, &[]));
    for task in ["lead", "follow", "last", "late"] {
        assert_eq!(status(&large, task), "completed");
        for key in ["start_s", "end_s"] {
            assert_about(time(&large, task, key), time(&small, task, key), 10.0);
        }
    }
}

#[test]
fn a_unit_at_rest_acts_within_ten_seconds_on_what_only_another_formation_sees() {
    let units = [
        unit("D", BLUE_PLATOON, "", HOME),
        unit("eyes", BLUE_PLATOON, "", (1.5, 2.0)),
        unit("R", RED_PLATOON, "", (0.0, 4.9)),
    ];
    let hold = rules("ROEHold");
    let tasks = [
        task("T", "D", "DELAY", &[HOME, (0.0, -2.0)], ""),
        task("look", "eyes", "DEFEND", &[], &hold),
        task("come", "R", "WITHDR", &[(0.0, 1.2)], &(after("", "Start", "PT20M") + &hold)),
    ];
    let wood = |_, y: f64| if (0.2..0.6).contains(&y) { Ground::Forest } else { Ground::Open };
    let [small, large] =
        alone_and_crowded(&units, |units| Trial::new(units, &tasks).on(wood, |_, _| 0.0));
    assert!(small.when("D", "Delay") > 1200.0);
    assert_about(large.when("D", "Delay"), small.when("D", "Delay") + 5.0, 5.0);
}

#[test]
fn a_unit_at_rest_with_no_news_acts_when_it_has_kept_to_a_choice_for_long_enough() {
    let units = [
        unit("S", BLUE_PLATOON, "", (0.0, 9.0)),
        unit("R1", RED_TANK_COMPANY, "", (0.0, 9.5)),
        unit("R2", RED_TANK_COMPANY, "", (0.1, 7.05)),
    ];
    let screen = task("T", "S", "SCREEN", &[(-0.1, 9.0), (0.1, 9.0)], &rules("ROEHold"));
    let tasks = [screen, inert("R1"), inert("R2")];
    let [small, large] =
        alone_and_crowded(&units, |units| Trial::new(units, &tasks)).map(|story| {
            let mut retreats = story.of("S").filter(|it| it["to"] == "Fall Back");
            number(retreats.nth(1).expect("it gives way twice"), "time_s")
        });
    assert!(large <= small + 10.0, "{large} against {small}");
}

#[test]
fn a_commander_of_several_formations_hands_a_task_down_and_hears_that_it_is_done() {
    let units = [vec![unit("HQ", BLUE_BATTALION, "", (0.0, -4.5))], crowd("HQ")].concat();
    let story = Trial::new(&units, &[task("T", "HQ", "MOVE", &[HOME], "")]).aggregate().play();
    assert_eq!(status(&story, "T"), "completed");
    for company in (0..14).map(|i| format!("X{i}")) {
        assert_eq!(story.when(&company, "Move"), story.when("HQ", "Direct") + 1.0, "{company}");
        assert!(place_at_end(&story, &company).y.abs() < 0.1, "{company}");
    }
}
