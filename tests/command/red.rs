//! Defend, Delay, Screen and Withdraw.

use super::*;

/// A Blue company with the order to hold fire drives north through Red's ground.
fn against_an_advance(red: String, order: &[String]) -> Story {
    let advance = task("go", "A", "WITHDR", &[(0.0, 12.0)], &rules("ROEHold"));
    let trial =
        Trial::new(&[unit("A", BLUE_COMPANY, "", HOME), red], &[&[advance], order].concat());
    trial.aggregate().play()
}

#[test]
fn a_unit_with_no_order_defends_where_it_stands() {
    let story = against_an_advance(unit("R", RED_TANKS, "", (1.0, 4.0)), &[]);
    assert_eq!(story.facts("R", "Defend"), "it has no order");
    assert!(lost(&story, "A") > 0.0);
    assert_near(&story, "R", (1.0, 4.0));
}

#[test]
fn a_defender_goes_to_its_position_and_stays_against_a_stronger_enemy() {
    let story = against_an_advance(
        unit("R", RED_PLATOON, "", (0.4, 6.0)),
        &[task("T", "R", "DEFEND", &[(0.4, 5.0)], "")],
    );
    assert_eq!(
        (story.contexts("R").as_str(), status(&story, "T")),
        ("Move Cautiously, Defend", "ongoing")
    );
    assert_near(&story, "R", (0.4, 5.0));
}

#[test]
fn a_delaying_unit_observes_fights_from_each_position_and_withdraws() {
    let delay = task("T", "R", "DELAY", &[(0.0, 4.0), (0.3, 7.0), (6.0, 12.0)], "");
    let story = against_an_advance(unit("R", RED_PLATOON, "", (0.0, 4.0)), &[delay]);
    assert_eq!(story.contexts("R"), "Observe, Delay, Withdraw, Wait");
    assert!(
        story.facts("R", "Delay").contains("CV90")
            && story.facts("R", "Withdraw").starts_with("it is pressed in its last position")
    );
    assert!(story.when("R", "Delay") < story.when("R", "Fall Back"));
    assert!(
        status(&story, "T") == "completed"
            && find(&story, "units", "R")["rounds_used"] != serde_json::json!({})
    );
    assert_near(&story, "R", (6.0, 12.0));
}

#[test]
fn a_delay_stays_in_its_first_position_if_no_enemy_comes() {
    let delay = task("T", "R", "DELAY", &[(9.0, 6.0), (9.0, 12.0)], "");
    let story = against_an_advance(unit("R", RED_PLATOON, "", (9.0, 9.0)), &[delay]);
    assert_eq!((story.contexts("R").as_str(), status(&story, "T")), ("Move, Observe", "ongoing"));
    assert_near(&story, "R", (9.0, 6.0));
}

#[test]
fn a_screen_gives_way_to_a_stronger_enemy_and_screens_on() {
    let screen = task("T", "R", "SCREEN", &[(0.4, 4.0), (0.6, 4.0)], "");
    let story = against_an_advance(unit("R", RED_PLATOON, "", (0.5, 4.0)), &[screen]);
    assert!(story.facts("R", "Fall Back").contains("CV90"));
    assert_eq!((story.contexts("R").as_str(), status(&story, "T")), ("Screen", "ongoing"));
    assert!(place_at_end(&story, "R").distance(Vec2::new(0.5, 4.0)) > 1.4);
}

#[test]
fn a_withdrawal_keeps_to_its_route_and_is_not_drawn_into_a_fight() {
    let units = [unit("A", BLUE_COMPANY, "", HOME), unit("R", RED_TRUCKS, "", (0.3, -2.0))];
    let story = Trial::new(&units, &[task("T", "A", "WITHDR", &[(0.0, -5.0)], "")]).play();
    assert_eq!((story.contexts("A").as_str(), lost(&story, "R")), ("Withdraw, Wait", 0.0));
    assert_about(time(&story, "T", "end_s"), 5000.0 / 25.0 * 3.6, 40.0);
}

#[test]
fn a_withdrawal_with_no_route_leads_away_from_the_enemy() {
    let trial =
        Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &[task("T", "A", "WITHDR", &[], "")]);
    assert_near(&trial.enemy("known", (2.0, 0.0), "T72 = 1").play(), "A", (-1.5, 0.0));
}

#[test]
fn the_built_in_vanguard_observes_delays_and_withdraws_to_the_main_position() {
    for cgf in ["entity", "aggregate"] {
        let desk = Desk::new();
        desk.run(&["--in-process", "--cgf", cgf]);
        let story = Story::read(desk);
        assert_eq!(story.contexts("Vanguard"), "Observe, Delay, Withdraw, Wait");
        assert!(story.contexts("Vanguard backup").contains("Reconnoitre"));
        assert!(
            lost(&story, "Vanguard") < 8.0
                && number(find(&story, "units", "Vanguard"), "lat") > 69.86
        );
    }
}
