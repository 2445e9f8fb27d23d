//! The transitions that an unexpected enemy brings about.

use super::*;

const NORTH: [(f64, f64); 1] = [(0.0, 10.0)];

/// Force values that make a tank which holds its fire as weak or as strong as a test needs.
fn with_tanks_worth(value: u32) -> String {
    format!(
        "{HEEDLESS}[force_values]\nLeopard2 = 100\nCV90 = 50\nT72 = {value}\nBTR80 = 30\nMTLB = 20\nTruck = 0\nInfantry = 15\n"
    )
}

fn go(unit: &str, route: &[(f64, f64)]) -> String {
    task("T", unit, "MOVE", route, "")
}

#[test]
fn a_weaker_enemy_within_threat_distance_is_attacked_and_the_route_resumed() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_PLATOON, "", (0.5, 4.0))];
    let story = Trial::new(&units, &[go("A", &[(0.0, 2.0), (0.0, 6.0), (2.0, 6.0)]), inert("R")])
        .doctrine(HEEDLESS)
        .aggregate()
        .play();
    assert!(
        story.contexts("A").starts_with("Move, Move Cautiously, Hasty Attack, Move Cautiously")
    );
    let facts = story.facts("A", "Hasty Attack");
    assert!(
        facts.starts_with("3 BTR-80 (90) at ") && facts.ends_with("0 m, own force 200"),
        "{facts}"
    );
    assert!(lost(&story, "R") >= 2.0 && status(&story, "T") == "completed");
    assert_near(&story, "A", (2.0, 6.0));
}

#[test]
fn an_interrupted_move_takes_the_waypoints_ahead_and_not_those_behind() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TRUCKS, "", (0.5, 4.0))];
    let story = Trial::new(&units, &[go("A", &[(0.0, 1.0), (0.0, 6.0), (2.0, 6.0)])]).play();
    assert_eq!(story.contexts("A"), "Move, Hasty Attack, Move, Wait");
    assert!(story.closest_to((0.0, 6.0)) < 0.05);
    assert!(time(&story, "T", "end_s") < 1600.0 + 400.0, "8 km at 18 km/h, and the attack");
}

#[test]
fn a_platoon_that_is_fired_upon_from_beyond_threat_distance_attacks_too() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_PLATOON, "", (1.2, 4.0))];
    let story = Trial::new(&units, &[go("A", &NORTH)]).aggregate().play();
    assert!(story.facts("A", "Hasty Attack").ends_with(", under fire"));
    assert_eq!(status(&story, "T"), "completed");
}

#[test]
fn ordered_rules_of_engagement_keep_a_unit_from_a_hasty_attack() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TRUCKS, "", (0.3, 4.0))];
    let story = Trial::new(&units, &[task("T", "A", "MOVE", &NORTH, &rules("ROETight"))]).play();
    assert_eq!((story.contexts("A").as_str(), lost(&story, "R")), ("Move, Wait", 0.0));
}

#[test]
fn the_force_values_choose_between_hasty_attack_and_regroup() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TANKS, "", (0.3, 4.0))];
    for (value, expected) in [(66, "Hasty Attack"), (67, "Regroup")] {
        let doctrine = with_tanks_worth(value);
        let story = Trial::new(&units, &[go("A", &NORTH), inert("R")])
            .doctrine(&doctrine)
            .aggregate()
            .play();
        assert!(story.contexts("A").starts_with(&format!("Move, Move Cautiously, {expected}")));
        assert!(story.facts("A", expected).starts_with(&format!("3 T-72 ({})", 3 * value)));
    }
}

#[test]
fn a_unit_that_is_outmatched_falls_back_out_of_sight_and_goes_round() {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_PLATOON, "", (0.0, 5.0))];
    let doctrine = with_tanks_worth(90).replace(HEEDLESS, "").replace("BTR80 = 30", "BTR80 = 90");
    let story = Trial::new(&units, &[go("A", &NORTH)]).doctrine(&doctrine).aggregate().play();
    assert!(story.contexts("A").contains("Regroup, Wait, Move"));
    assert!(story.facts("A", "a way round the enemy").contains("; swings "));
    assert_eq!(reason(&story, "T"), "it left its route to go round a stronger enemy");
    assert_near(&story, "A", NORTH[0]);
}

/// Its goal is by the enemy, so there is no way round.
fn held_up(more_units: &[String], more_tasks: &[String]) -> Trial {
    let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TANKS, "", (0.0, 4.0))];
    let tasks = [go("A", &[(0.0, 4.5)]), task("stay", "R", "DEFEND", &[], &rules("ROEHold"))];
    Trial::new(&[&units, more_units].concat(), &[&tasks, more_tasks].concat()).aggregate()
}

#[test]
fn a_unit_that_is_held_up_waits_for_help_and_then_fails() {
    let story = held_up(&[], &[]).doctrine(HEEDLESS).play();
    assert!(story.contexts("A").ends_with("Regroup, Wait"));
    assert_about(
        story.when("A", "no help has come") - story.when("A", "enemy too large and out of sight"),
        600.0,
        10.0,
    );
    assert!(
        status(&story, "T") == "failed"
            && reason(&story, "T").starts_with("stopped by 3 T-72 (270)")
    );
    assert!(place_at_end(&story, "A").y < 1.0);
}

#[test]
fn a_unit_that_is_held_up_goes_on_once_another_has_defeated_the_enemy() {
    let tanks = unit("D", "SFGPUCA----E---", "", (3.5, 4.0));
    let story = held_up(
        &[tanks],
        &[task("help", "D", "ATTACK", &[(0.0, 4.0)], &after("", "Start", "PT10M"))],
    )
    .doctrine(HEEDLESS)
    .play();
    assert!(story.when("A", "enemy no longer in the way") > story.when("A", "Regroup"));
    assert_eq!(status(&story, "T"), "completed");
}

#[test]
fn a_unit_that_regroups_attacks_once_the_enemy_is_small_enough() {
    let units = [unit("S", RED_TANKS, "", (0.2, 4.0)), unit("eyes", BLUE_PLATOON, "", (1.0, 4.0))];
    let hold = rules("ROEHold");
    let tasks = [
        task("leave", "S", "WITHDR", &[(0.2, 7.0)], &(after("", "Start", "PT24M") + &hold)),
        task("watch", "eyes", "DEFEND", &[], &hold),
    ];
    let story = held_up(&units, &tasks).doctrine(&with_tanks_worth(40)).play();
    assert!(story.facts("A", "Regroup").starts_with("6 T-72 (240)"));
    assert!(story.facts("A", "enemy small enough to attack").starts_with("3 T-72 (120)"));
    assert_eq!(story.first("A", "enemy small enough to attack")["to"], "Hasty Attack");
}

#[test]
fn a_hasty_attack_is_broken_off_when_the_enemy_grows_too_large() {
    let join = task(
        "join",
        "S",
        "WITHDR",
        &[(0.2, 4.0)],
        &(after("", "Start", "PT8M") + &rules("ROEHold")),
    );
    let story = held_up(&[unit("S", RED_TANKS, "", (0.2, 7.0))], &[join])
        .doctrine(&with_tanks_worth(40))
        .play();
    assert!(story.contexts("A").contains("Hasty Attack, Regroup"));
    assert!(story.facts("A", "enemy too large").contains("T-72"));
}

#[test]
fn a_company_takes_on_what_is_too_large_for_its_platoon() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TANKS, "", (0.3, 4.0))];
    let story =
        Trial::new(&units, &[go("A", &NORTH), inert("R")]).doctrine(HEEDLESS).aggregate().play();
    let regroups = Vec::from_iter(story.decisions.iter().filter(|it| it["to"] == "Regroup"));
    assert!(text(regroups[0], "facts").ends_with("own force 200"));
    assert!(story.facts("A", "Hasty Attack").ends_with("own force 600"));
    assert!(
        ["A.1", "A.2", "A.3"]
            .iter()
            .all(|platoon| story.facts(platoon, "Attack") == "ordered by A")
    );
    assert!(status(&story, "T") == "completed" && lost(&story, "R") >= 2.0);
}

#[test]
fn a_battalion_takes_on_what_is_too_large_for_its_company_and_then_resumes() {
    let units = [unit("B", BLUE_BATTALION, "", HOME), unit("R", RED_TANK_COMPANY, "", (0.0, 4.0))];
    let story =
        Trial::new(&units, &[go("B", &NORTH), inert("R")]).doctrine(HEEDLESS).aggregate().play();
    assert_eq!(story.contexts("B"), "Direct, Hasty Attack, Direct, Wait");
    assert!(story.facts("B", "Hasty Attack").ends_with("own force 1800"));
    assert_near(&story, "B", NORTH[0]);
}

#[test]
fn a_platoon_does_not_turn_from_one_hasty_attack_straight_to_the_next() {
    let pause_s = |combat: &str| {
        let enemies = [("R", 4.0), ("S", 5.0)].map(|(id, y)| unit(id, RED_TANKS, "", (0.3, y)));
        let units = [&[unit("A", BLUE_PLATOON, "", HOME)], &enemies[..]].concat();
        let doctrine = with_tanks_worth(10) + "[combat]\n" + combat;
        let trial = Trial::new(&units, &[go("A", &NORTH), inert("R"), inert("S")]);
        let story = trial.doctrine(&doctrine).aggregate().play();
        let turns = story
            .of("A")
            .filter(|it| (it["to"] == "Hasty Attack") != (it["from"] == "Hasty Attack"));
        let times = Vec::from_iter(turns.map(|it| number(it, "time_s")));
        times[2] - times[1]
    };
    assert_about(pause_s("calm = '6m'"), 360.0, 5.0);
    assert_about(pause_s(""), 300.0, 5.0);
}

#[test]
fn a_company_lets_only_one_platoon_make_a_hasty_attack_on_an_enemy() {
    let units = [("1", 0.0), ("2", 0.002), ("3", 0.004)]
        .map(|(id, x)| unit(id, BLUE_PLATOON, "A", (x, 0.0)));
    let others = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TANKS, "", (0.0, 4.0))];
    let tasks = [go("A", &[(0.0, 8.0), NORTH[0]]), inert("R")];
    // Tanks that a platoon needs minutes for, and that all three come upon at once.
    let doctrine = with_tanks_worth(10) + "[combat]\nalert_m = 1";
    let story =
        Trial::new(&[&others[..], &units].concat(), &tasks).doctrine(&doctrine).aggregate().play();
    let stopped = Vec::from_iter(
        story.decisions.iter().filter(|it| it["rule"] == "another unit attacks that enemy"),
    );
    assert!(
        stopped.len() == 2
            && stopped
                .iter()
                .all(|it| it["to"] == "Move" && text(it, "facts").starts_with("A says that "))
    );
    assert_eq!(story.decisions.iter().filter(|it| it["to"] == "Hasty Attack").count(), 3);
    assert!(
        story.facts("A", "one hasty attack on an enemy").ends_with("which reports a hasty attack")
    );
    assert_eq!(story.contexts("A"), "Move, Wait");
}

#[test]
fn a_unit_that_waits_observes_or_reconnoitres_reacts_as_one_on_the_move_does() {
    for (verb, context) in [("WAIT", "Wait"), ("OBSRV", "Observe"), ("RECCE", "Reconnoitre")] {
        let units = [unit("A", BLUE_PLATOON, "", HOME), unit("R", RED_TRUCKS, "", (0.5, 3.0))];
        let route: &[_] = if verb == "RECCE" { &[(0.0, 0.1), (0.0, 3.0)] } else { &[] };
        let story = Trial::new(
            &units,
            &[task("T", "A", verb, route, ""), task("pass", "R", "WITHDR", &[(0.5, -5.0)], "")],
        )
        .play();
        assert!(
            story.contexts("A").contains(&format!("{context}, Hasty Attack, {context}")),
            "{verb}"
        );
        assert_near(&story, "A", route.last().copied().unwrap_or(HOME));
    }
}

#[test]
fn a_march_turns_cautious_near_an_enemy_and_speeds_up_past_it() {
    let story = Trial::new(&[unit("A", BLUE_COMPANY, "", HOME)], &[go("A", &NORTH)])
        .enemy("suspected", (1.2, 4.0), "")
        .play();
    assert_eq!(story.contexts("A"), "Move, Move Cautiously, Move, Wait");
    assert_about(story.when("A", "threat level high"), 2400.0 / 5.0, 40.0);
    assert_about(
        story.when("A", "threat level low") - story.when("A", "threat level high"),
        3800.0 / 2.5,
        80.0,
    );
}

#[test]
fn an_enemy_is_defeated_at_the_set_loss_and_not_at_its_last_vehicle() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TANK_COMPANY, "", (0.3, 4.0))];
    let destroyed = |share: &str| {
        let doctrine = with_tanks_worth(30)
            + "[combat]\nbreak_off_loss = 1.0\npatience = '1h'\ndefeat_loss = "
            + share;
        let story = Trial::new(&units, &[go("A", &NORTH), inert("R")])
            .doctrine(&doctrine)
            .aggregate()
            .play();
        let end = story
            .of("A")
            .find(|it| it["from"] == "Hasty Attack" && it["kind"] == "progress")
            .unwrap();
        text(end, "facts").to_owned()
    };
    assert_eq!(destroyed("0.3"), "the enemy is defeated, with 3 of 9 vehicles destroyed");
    assert_eq!(destroyed("1.0"), "the enemy is defeated, with 9 of 9 vehicles destroyed");
}

#[test]
fn a_unit_breaks_off_at_the_set_loss_and_withdraws() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TANKS, "", (0.0, 5.0))];
    let trial = Trial::new(&units, &[task("T", "A", "ATTACK", &[(0.0, 5.0)], "")]);
    let story = trial.doctrine("[combat]\nbreak_off_loss = 0.15").play();
    assert!(story.contexts("A").ends_with("Withdraw, Wait"));
    assert_eq!(
        (status(&story, "T"), reason(&story, "T")),
        ("failed", "broke off after losing 2 of 12 vehicles")
    );
    assert!(lost(&story, "A") < 6.0 && place_at_end(&story, "A").y < 2.5);
}

#[test]
fn a_unit_that_has_broken_off_gets_clear_and_makes_no_second_assault() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TANKS, "", (0.0, 5.0))];
    let tasks =
        [task("T", "A", "ATTACK", &[(0.0, 5.0)], ""), task("again", "A", "ATTACK", &[], "")];
    let story = Trial::new(&units, &tasks).doctrine("[combat]\nbreak_off_loss = 0.2").play();
    assert_eq!(
        story.of("A").find(|it| it["from"] == "Withdraw").unwrap()["facts"],
        "it has withdrawn"
    );
    assert!(
        status(&story, "again") == "failed"
            && reason(&story, "again").starts_with("too weak to assault after losing ")
    );
    assert!(reason(&story, "again").ends_with(" of 12 vehicles"));
}
