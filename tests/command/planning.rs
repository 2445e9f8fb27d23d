//! How missions are planned, and planned again.

use super::*;

const GOAL: (f64, f64) = (0.0, 8.0);
const CARRIERS: &str = "BTR80 = 3";

/// A company at `start` is to seize an objective 8 km north of home, with a phase line at 3 km.
fn seize(start: (f64, f64), more_units: &[String]) -> Trial {
    let tasks = [
        square("obj", GOAL),
        across("line", 3.0),
        task("T", "A", "SEIZE", &[], &(using("obj") + &using("line"))),
    ];
    Trial::new(&[&[unit("A", BLUE_COMPANY, "", start)], more_units].concat(), &tasks)
}

#[test]
fn seize_is_split_at_the_phase_line_and_700_m_from_the_enemy() {
    let story = seize(HOME, &[]).enemy("known", (0.0, 8.2), CARRIERS).play();
    assert_eq!(story.contexts("A"), "Move, Move Cautiously, Attack, Clear, Occupy, Wait");
    assert_eq!(story.facts("A", "Move Cautiously"), "it has crossed the phase line");
    assert_eq!(story.facts("A", "Attack"), "it is 700 m from the enemy on the objective");
    assert_about(story.when("A", "Move Cautiously"), 3000.0 / 5.0, 30.0);
    assert_about(
        story.when("A", "Attack") - story.when("A", "Move Cautiously"),
        4500.0 / 2.5,
        30.0,
    );
    assert_eq!(story.contexts("A.1"), "Move, Move Cautiously, Attack, Clear, Occupy");
    assert_near(&story, "A", GOAL);
}

#[test]
fn with_no_enemy_on_the_objective_the_attack_is_pruned() {
    assert_eq!(seize(HOME, &[]).play().contexts("A"), "Move, Move Cautiously, Clear, Occupy, Wait");
}

#[test]
fn past_the_phase_line_the_move_is_pruned() {
    let story = seize((0.0, 3.5), &[]).enemy("suspected", GOAL, "").play();
    assert_eq!(story.contexts("A"), "Move Cautiously, Attack, Clear, Occupy, Wait");
}

#[test]
fn within_700_m_of_the_enemy_only_the_attack_is_left() {
    let story = seize((0.0, 7.4), &[]).enemy("known", GOAL, CARRIERS).play();
    assert_eq!(story.contexts("A"), "Attack, Clear, Occupy, Wait");
}

#[test]
fn with_no_phase_line_doctrine_says_where_to_turn_cautious() {
    let story =
        Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &[task("T", "A", "SECURE", &[GOAL], "")])
            .play();
    assert_eq!(story.contexts("A"), "Move, Move Cautiously, Clear, Occupy, Wait");
    assert_about(story.when("A", "Move Cautiously"), 4700.0 / 5.0, 30.0);
}

#[test]
fn an_attack_assaults_even_an_objective_where_no_enemy_is_known() {
    let story =
        Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &[task("T", "A", "ATTACK", &[GOAL], "")])
            .play();
    assert_eq!(story.contexts("A"), "Move, Move Cautiously, Attack, Clear, Wait");
}

#[test]
fn an_enemy_that_shows_itself_on_the_objective_brings_the_attack_back() {
    let story = seize(HOME, &[unit("R", RED_TANKS, "", GOAL)])
        .fragment("1s", &[inert("R")], &[])
        .aggregate()
        .play();
    let replanned = story.first("A", "enemy on the objective has changed");
    assert!(text(replanned, "facts").starts_with("on the objective: 3 T-72 (270) at "));
    assert_eq!(
        replanned["plan"],
        serde_json::json!(["Move Cautiously", "Attack", "Clear", "Occupy"])
    );
    assert!(story.contexts("A").contains("Attack") && status(&story, "T") == "completed");
}

#[test]
fn a_tasks_locations_give_its_route_and_its_graphic_the_objective() {
    let tasks =
        [square("obj", GOAL), task("T", "A", "SEIZE", &[(2.0, 2.0), (2.0, 6.0)], &using("obj"))];
    let story = Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &tasks).play();
    assert!(story.closest_to((2.0, 2.0)) < 0.05 && story.closest_to((2.0, 6.0)) < 0.1);
    assert_near(&story, "A", GOAL);
}

#[test]
fn seizing_an_objective_that_is_held_completes_at_once() {
    let story = seize(HOME, &[unit("P", BLUE_PLATOON, "", (0.1, 8.1))]).play();
    assert_eq!(
        (status(&story, "T"), reason(&story, "T")),
        ("completed", "the objective is held already, by P")
    );
    assert_eq!(time(&story, "T", "start_s"), time(&story, "T", "end_s"));
    assert_near(&story, "A", HOME);

    let contested = seize(HOME, &[unit("P", BLUE_PLATOON, "", (0.1, 8.1))])
        .enemy("known", (-0.5, 8.0), CARRIERS)
        .play();
    assert_near(&contested, "A", GOAL);
}

#[test]
fn a_known_stronger_enemy_on_the_route_is_gone_round_and_a_suspected_one_is_not() {
    let passes_at = |belief| {
        let tasks = [task("T", "A", "MOVE", &[(0.0, 7.0), (0.0, 12.0)], "")];
        let story = Trial::new(&[unit("A", BLUE_PLATOON, "", HOME)], &tasks)
            .enemy(belief, (0.2, 7.0), "T72 = 3")
            .play();
        assert_near(&story, "A", (0.0, 12.0));
        story.closest_to((0.2, 7.0))
    };
    assert!(passes_at("known") > 1.5 && passes_at("suspected") < 0.3);
}

fn lake(x: f64, y: f64) -> Ground {
    if x.hypot(y) < 1.0 { Ground::Water } else { Ground::Open }
}

#[test]
fn a_blocked_waypoint_is_left_out_and_the_others_are_kept() {
    let tasks = [task("T", "A", "MOVE", &[HOME, (3.0, 2.0), (0.0, 4.0)], "")];
    let story =
        Trial::new(&[unit("A", BLUE_COMPANY, "", (0.0, -4.0))], &tasks).on(lake, level).play();
    assert!(story.facts("A", "route blocked").ends_with("it is in water; leaves out 1 waypoint"));
    assert_eq!(
        (status(&story, "T"), reason(&story, "T")),
        ("completed", "its route was blocked, so it left out a waypoint")
    );
    assert!(story.closest_to((3.0, 2.0)) < 0.05);
}

/// A ridge south of an objective at (0, 3) hides it, but for a gap to the east.
fn ridge(x: f64, y: f64) -> f32 {
    let hump = (1.0 - (y - 2.2).abs() / 0.25).max(0.0);
    100.0 + (60.0 * hump * ((0.35 - x) * 10.0).clamp(0.0, 1.0)) as f32
}

fn overlook(verb: &str, route: &[(f64, f64)]) -> Story {
    let units = [unit("A", BLUE_PLATOON, "", (0.0, -3.0)), unit("R", RED_TRUCKS, "", (0.0, 3.0))];
    let tasks = [square("obj", (0.0, 3.0)), task("T", "A", verb, route, &using("obj"))];
    Trial::new(&units, &tasks).on(|_, _| Ground::Open, ridge).aggregate().play()
}

#[test]
fn support_by_fire_finds_a_position_that_bears_on_the_objective() {
    let story = overlook("SUPPRT", &[]);
    assert_eq!(story.contexts("A"), "Move, Move Cautiously, Support by Fire");
    let position = place_at_end(&story, "A");
    assert!(
        position.x > 0.5 && (1.0..1.7).contains(&position.distance(Vec2::new(0.0, 3.0))),
        "{position:?}"
    );
    assert!(status(&story, "T") == "ongoing" && lost(&story, "R") >= 2.0);
}

#[test]
fn an_observer_finds_a_position_further_off_and_holds_its_fire() {
    let story = overlook("OBSRV", &[]);
    let position = place_at_end(&story, "A");
    assert!(position.x > 0.8 && position.distance(Vec2::new(0.0, 3.0)) > 1.8, "{position:?}");
    assert!(
        story.facts("A", "Move").contains("south-east of the objective, with 100% of it in view")
    );
    assert_eq!(lost(&story, "R"), 0.0);
}

#[test]
fn an_ordered_position_is_kept_even_if_it_sees_nothing() {
    let story = overlook("SUPPRT", &[(0.0, 1.6)]);
    assert_near(&story, "A", (0.0, 1.6));
    assert_eq!(lost(&story, "R"), 0.0);
}

#[test]
fn a_reconnaissance_searches_its_route_watches_and_completes() {
    let tasks = [task("T", "A", "RECCE", &[(0.0, 2.0), (0.0, 8.0)], "")];
    let story = Trial::new(&[unit("A", BLUE_COMPANY, "", HOME)], &tasks).play();
    assert_eq!(story.contexts("A"), "Move, Reconnoitre, Observe, Wait");
    assert_about(story.when("A", "Observe") - story.when("A", "Reconnoitre"), 1800.0, 60.0);
    assert_about(time(&story, "T", "end_s") - story.when("A", "Observe"), 300.0, 10.0);
}

#[test]
fn a_brigade_hands_its_task_down_to_every_platoon() {
    let story = Trial::new(
        &[unit("X", "SFGPUCIZ---H---", "", HOME)],
        &[task("T", "X", "SEIZE", &[(0.0, 9.0)], "")],
    )
    .play();
    assert_eq!([story.contexts("X"), story.contexts("X.1")], ["Direct, Wait"; 2]);
    assert_eq!(story.contexts("X.1.1"), "Move, Move Cautiously, Clear, Occupy, Wait");
    assert_near(&story, "X.1.1.1", (-3.25, 9.0));
    assert_near(&story, "X.3.3.3", (3.25, 9.0));
}

#[test]
fn an_objective_is_not_held_by_a_unit_that_is_leaving_it() {
    let (leave, take) =
        (task("leave", "P", "MOVE", &[(9.0, 8.0)], ""), task("T", "A", "SEIZE", &[GOAL], ""));
    for tasks in [[leave.clone(), take.clone()], [take, leave]] {
        let units = [unit("A", BLUE_PLATOON, "", HOME), unit("P", BLUE_PLATOON, "", GOAL)];
        assert_near(&Trial::new(&units, &tasks).play(), "A", GOAL);
    }
}

#[test]
fn the_result_tells_of_an_unseen_enemy_on_an_objective_that_is_taken_for_held() {
    let story =
        seize(HOME, &[unit("P", BLUE_PLATOON, "", GOAL), unit("R", RED_TRUCKS, "", (0.2, 8.0))])
            .play();
    assert!(reason(&story, "T").ends_with("by P; enemy vehicles still within 500 m: 3"));
    assert_eq!(story.first("A", "objective held")["task"], "T");
}

#[test]
fn an_attack_where_the_unit_stands_is_given_to_its_platoons() {
    let story =
        Trial::new(&[unit("A", BLUE_COMPANY, "", HOME)], &[task("T", "A", "ATTACK", &[], "")])
            .play();
    assert_eq!(story.contexts("A.1"), "Clear");
}
