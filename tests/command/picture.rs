//! What a side knows of the enemy.

use super::*;

#[test]
fn moving_an_enemy_that_nobody_has_seen_changes_no_friendly_decision() {
    for cgf in ["entity", "aggregate"] {
        // Of Blue's decisions, those up to the first report of Red's main position, and the rest.
        let blue = |latitude| {
            let desk = Desk::new();
            desk.call(&["init", "."]);
            desk.edit("scenario.xml", "69.86247", latitude);
            desk.edit("red-order.xml", "69.86247", latitude);
            desk.run(&[".", "--in-process", "--cgf", cgf]);
            let lines = desk.call(&["explain", "out", "--unit", "1 Bn", "--all"]).stdout;
            let (before, after): (Vec<_>, Vec<_>) =
                lines.lines().map(String::from).partition(|line| line.as_str() < "02:00:00");
            (before, after)
        };
        let (here, there) = (blue("69.86247"), blue("69.88500"));
        assert!(here.0.len() > 80 && here.0.iter().any(|line| line.contains("on the objective: ")));
        assert_eq!(here.0, there.0, "{cgf}");
        assert_ne!(here.1, there.1, "once it is seen, it counts");
    }
}

#[test]
fn an_enemy_that_is_never_seen_changes_nothing_wherever_it_is() {
    let play = |hidden| {
        let units = [
            unit("A", BLUE_COMPANY, "", HOME),
            unit("R", RED_PLATOON, "", (0.0, 6.0)),
            unit("H", RED_TANK_COMPANY, "", hidden),
        ];
        let story = Trial::new(&units, &[task("T", "A", "SEIZE", &[(0.0, 6.0)], "")]).play();
        (
            Vec::from_iter(
                story.decisions.iter().filter(|it| text(it, "unit").starts_with('A')).cloned(),
            ),
            find(&story, "units", "A").clone(),
        )
    };
    assert_eq!(play((4.5, 6.0)), play((-5.0, 2.0)));
}

#[test]
fn what_one_unit_has_seen_turns_another_until_the_track_is_forgotten() {
    let detours = |start| {
        let units = [
            unit("A", BLUE_PLATOON, "", HOME),
            unit("eyes", BLUE_PLATOON, "", (1.0, 5.0)),
            unit("R", RED_TANKS, "", (0.0, 5.0)),
        ];
        let hold = rules("ROEHold");
        let tasks = [
            task("look", "eyes", "DEFEND", &[], &(hold.clone() + "<Duration>PT20M</Duration>")),
            task("leave", "eyes", "WITHDR", &[(9.0, 5.0)], &hold),
            task("slip", "R", "WITHDR", &[(-9.0, 5.0)], &(after("", "Start", "PT30M") + &hold)),
            task("T", "A", "MOVE", &[(0.0, 10.0)], &after("", "Start", start)),
        ];
        Trial::new(&units, &tasks)
            .aggregate()
            .play()
            .facts("A", "Move")
            .contains("round 3 T-72 (270)")
    };
    assert!(detours("PT1H") && !detours("PT1H30M"));
}

#[test]
fn a_known_enemy_that_is_not_there_is_dropped_once_a_platoon_has_looked() {
    let tasks = [
        task("first", "A", "SEIZE", &[(0.0, 4.0)], ""),
        task("again", "A", "SEIZE", &[(0.0, 4.0)], ""),
    ];
    let story = Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &tasks)
        .enemy("known", (0.0, 4.1), "T72 = 9")
        .play();
    assert!(
        story.contexts("A").contains("Attack") && reason(&story, "again").contains("held already")
    );
}

#[test]
fn a_known_enemy_is_not_counted_twice_once_it_is_seen() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_PLATOON, "", (0.5, 4.0))];
    let trial = Trial::new(&units, &[task("T", "A", "MOVE", &[(0.0, 8.0)], ""), inert("R")]);
    let story = trial.enemy("known", (0.9, 4.0), "BTR80 = 4").doctrine(HEEDLESS).aggregate().play();
    assert!(story.facts("A", "Hasty Attack").starts_with("4 BTR-80 (120)"));
}

#[test]
fn a_fault_in_the_intelligence_is_named_at_its_place() {
    for (from, to, expected) in [
        ("known_to = \"Blue\"", "known_to = \"Bleu\"", "the scenario has no side \"Bleu\""),
        ("\"BTR-80\" = 9", "\"BTR-8\" = 9", "the equipment table has no \"BTR-8\""),
        ("\"BTR-80\" = 9", "\"BTR-80\" = 0", "nonzero"),
        ("lat = 69.8553", "lat = 23.6933", "is not within 500 km of the side"),
        ("lat = 69.8553", "lat = nan", "is not within 500 km of the side"),
        ("vehicles = { \"BTR-80\" = 9 }", "", "this known enemy has no vehicles"),
    ] {
        let desk = Desk::new();
        desk.call(&["init", "."]);
        desk.edit("exercise.toml", from, to);
        let output = desk.call(&["run", "."]);
        assert!(
            output.code == Some(1)
                && output.stderr.contains(expected)
                && output.stderr.contains("exercise.toml:"),
            "{output:#?}"
        );
    }
}
