//! Exercises on terrain, and on CGFs other than the one default.

use sandtable_geo::{Geocentric, Vec2};
use sandtable_terrain::{Ground, Terrain};
use serde_json::Value;

use crate::documents::{self, BLUE_COMPANY, BLUE_PLATOON, RED_TRUCKS, place, place_of, task, unit};
use crate::harness::{Desk, corpus, find, list, number, text};

/// Each position that a vehicle of the run in `out` showed, with the ground and the height there.
fn footprints(desk: &Desk) -> Vec<(Ground, f64)> {
    let terrain =
        Terrain::from_bytes(&std::fs::read(desk.path("out/inputs/terrain.grid")).unwrap()).unwrap();
    let footprint = |location: Geocentric| {
        let (point, height) = (
            terrain.plane().project(location.to_lat_lon()),
            (location - location.at_sea_level()).length(),
        );
        assert!((height - terrain.height_at(point).abs()).abs() < 0.5, "it is off the ground");
        (terrain.ground_at(point).unwrap(), height)
    };
    documents::vehicle_positions(desk).into_iter().map(footprint).collect()
}

fn share(footprints: &[(Ground, f64)], ground: Ground) -> f64 {
    footprints.iter().filter(|(found, _)| *found == ground).count() as f64 / footprints.len() as f64
}

/// Plays on level ground of 10 km square, whose kind goes by the kilometres east and north.
fn play_on(
    ground: impl Fn(f64, f64) -> Ground,
    units: &[String],
    tasks: &[String],
    flags: &[&str],
) -> (Desk, Value) {
    let desk = Desk::new();
    documents::write_ground(&desk, ground, |_, _| 100.0);
    documents::write(&desk, units, tasks);
    let summary = desk.run(
        &[&["scenario.xml", "order.xml", "--terrain", "ground.grid", "--in-process"], flags]
            .concat(),
    );
    (desk, summary)
}

fn lake(x: f64, y: f64) -> Ground {
    if x.hypot(y) < 1.0 { Ground::Water } else { Ground::Open }
}

/// It runs north along zero, and has a bridge 3 km north.
fn river(x: f64, y: f64) -> Ground {
    match (x.abs() < 0.02, (y - 3.0).abs() < 0.02) {
        (true, true) => Ground::Road,
        (true, false) => Ground::Water,
        _ => Ground::Open,
    }
}

/// A company south of the lake, with one task.
fn by_the_lake(verb: &str, route: &[(f64, f64)]) -> (Desk, Value) {
    play_on(
        lake,
        &[unit("A", BLUE_COMPANY, "", (0.0, -4.5))],
        &[task("T", "A", verb, route, "")],
        &[],
    )
}

#[test]
fn a_goal_just_across_a_river_is_reached_by_the_bridge_with_every_platoon() {
    for (cgf, verb) in [("entity", "MOVE"), ("entity", "SEIZE"), ("aggregate", "SEIZE")] {
        let (units, tasks) = (
            [unit("A", BLUE_COMPANY, "", (-1.0, -3.0))],
            [task("T", "A", verb, &[(0.15, 0.0)], "")],
        );
        let (_, summary) = play_on(river, &units, &tasks, &["--cgf", cgf]);
        assert_eq!(find(&summary, "tasks", "T")["status"], "completed");
        for platoon in ["A.1", "A.2", "A.3"].map(|id| place(find(&summary, "units", id))) {
            assert!(
                platoon.x > 0.0 && platoon.distance(Vec2::new(0.15, 0.0)) < 0.3,
                "{verb} {platoon:?}"
            );
        }
    }
}

#[test]
fn a_company_on_a_river_bank_starts_and_ends_with_all_its_platoons_on_that_bank() {
    let (units, tasks) =
        ([unit("A", BLUE_COMPANY, "", (0.1, -4.0))], [task("T", "A", "MOVE", &[(0.1, -2.0)], "")]);
    let (_, summary) = play_on(river, &units, &tasks, &[]);
    assert!(number(find(&summary, "tasks", "T"), "end_s") < 500.0);
    assert!(["A.1", "A.2", "A.3"].iter().all(|id| place(find(&summary, "units", id)).x > 0.0));
    assert!(!summary["warnings"].to_string().contains("from its place"), "{}", summary["warnings"]);
}

#[test]
fn a_platoon_that_is_put_in_a_lake_starts_on_the_shore_with_a_warning() {
    let (_, summary) = play_on(lake, &[unit("P", BLUE_PLATOON, "", (0.0, 0.5))], &[], &[]);
    assert!(summary["warnings"].to_string().contains("P starts 5"), "{}", summary["warnings"]);
}

#[test]
fn a_task_names_the_platoons_that_ran_dry_and_fails_if_they_are_most_of_the_unit() {
    let outcome = |symbols: &[&str]| {
        let platoons = symbols
            .iter()
            .enumerate()
            .map(|(n, symbol)| unit(&format!("P{n}"), symbol, "A", (0.0, 0.0)));
        let units: Vec<_> =
            [unit("A", BLUE_COMPANY, "", (0.0, 0.0))].into_iter().chain(platoons).collect();
        let summary = documents::play(&units, &[task("T", "A", "MOVE", &[(0.0, 280.0)], "")]);
        let task = find(&summary, "tasks", "T");
        format!("{}: {}", text(task, "status"), text(task, "reason"))
    };
    let (tanks, trucks) = ("SFGPUCA----D---", "SFGPUS-----D---");
    assert_eq!(outcome(&[tanks, trucks]), "completed: without P0 (it has run out of fuel)");
    assert_eq!(outcome(&[tanks, tanks, trucks]), "failed: P1: it has run out of fuel");
}

#[test]
fn a_task_that_completes_on_top_of_an_unseen_enemy_says_so() {
    let units = [unit("A", BLUE_PLATOON, "", (0.0, -1.0)), unit("R", RED_TRUCKS, "", (0.35, 0.0))];
    let (_, summary) =
        play_on(|_, _| Ground::Forest, &units, &[task("T", "A", "SEIZE", &[(0.0, 0.0)], "")], &[]);
    assert_eq!(find(&summary, "tasks", "T")["reason"], "enemy vehicles still within 500 m: 3");
}

#[test]
fn a_company_goes_round_a_lake_even_where_its_plan_changes_pace_in_the_middle_of_it() {
    for verb in ["MOVE", "SEIZE"] {
        let (desk, summary) = by_the_lake(verb, &[(0.0, 3.3)]);
        assert_eq!(find(&summary, "tasks", "T")["status"], "completed", "{verb}");
        assert!(place(find(&summary, "units", "A")).distance(Vec2::new(0.0, 3.3)) < 0.05);
        assert_eq!(share(&footprints(&desk), Ground::Water), 0.0);
    }
}

#[test]
fn a_goal_in_the_lake_fails_the_task_with_the_reason() {
    for verb in ["MOVE", "SEIZE"] {
        let (_, summary) = by_the_lake(verb, &[(0.0, 0.0)]);
        let task = find(&summary, "tasks", "T");
        assert_eq!(task["status"], "failed");
        assert!(text(task, "reason").ends_with(": it is in water"), "{task}");
    }
}

#[test]
fn a_unit_off_the_terrain_is_named() {
    let (desk, _) = by_the_lake("MOVE", &[(0.0, -4.0)]);
    documents::write(&desk, &[unit("Far", BLUE_COMPANY, "", (0.0, 9.0))], &[]);
    let output = desk.call(&["run", "scenario.xml", "ground.grid"]);
    assert!(output.code == Some(1) && output.stderr.contains("unit \"Far\""), "{output:?}");
}

#[test]
fn the_built_in_battle_keeps_out_of_the_lake_and_its_summary_adds_up_what_was_used() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process"]);
    let footprints = footprints(&desk);
    assert!(share(&footprints, Ground::Water) == 0.0 && share(&footprints, Ground::Road) > 0.2);
    let blue = find(&summary, "sides", "Blue");
    let is_platoon =
        |unit: &&Value| list(&summary, "units").iter().all(|other| other["superior"] != unit["id"]);
    let platoons =
        list(&summary, "units").iter().filter(|unit| unit["side"] == "Blue").filter(is_platoon);
    let fuel: f64 = platoons.clone().map(|platoon| number(platoon, "fuel_used_l")).sum();
    let rounds: u64 =
        platoons.filter_map(|platoon| platoon["rounds_used"]["120 mm gun"].as_u64()).sum();
    assert!(fuel > 1000.0 && fuel == number(blue, "fuel_used_l"));
    assert!(rounds > 10 && rounds == blue["rounds_used"]["120 mm gun"]);
}

#[test]
fn a_cgf_for_each_side_fights_the_very_same_battle() {
    let desk = Desk::new();
    let (one, split) = (desk.run(&["--in-process"]), desk.run(&["--cgf-per-side"]));
    assert!(desk.read("out/inputs/federation.toml").contains("cgf-red"));
    assert!(number(find(&one, "sides", "Red"), "lost") > 0.0);
    for key in ["tasks", "sides", "units", "sim_seconds"] {
        assert_eq!(one[key], split[key], "{key}");
    }
}

#[test]
fn fog_keeps_the_sides_apart_for_longer() {
    let desk = Desk::new();
    desk.call(&["init", "."]);
    let first_loss = || number(find(&desk.run(&[".", "--in-process"]), "tasks", "R1"), "end_s");
    let clear = first_loss();
    desk.edit("exercise.toml", "visibility_m = 20000", "visibility_m = 600");
    assert!(first_loss() > clear);
}

#[test]
fn the_exercise_file_can_name_a_program_and_the_inputs_repeat_it() {
    let desk = Desk::new();
    desk.call(&["init", "alta"]);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_sandtable"), desk.path("alta/my cgf")).unwrap();
    desk.edit("alta/exercise.toml", "cgf = \"entity\"", "cgf_command = \"'./my cgf' cgf\"");
    let digest = desk.run(&["--until", "10m", "--in-process"])["digest"].clone();
    let output = desk.call(&["run", "alta", "--until", "10m", "--out", "first"]);
    assert!(output.stderr.contains("run as its CGF: './my cgf' cgf"), "{output:?}");
    assert_eq!(desk.run(&["first/inputs"])["digest"], digest);
}

#[test]
fn a_program_that_is_no_cgf_ends_the_run_with_the_cause() {
    for (command, cause) in [
        ("./nothing", "cgf: cannot start"),
        ("true", "cgf ended without joining the federation"),
        ("sh -c 'tail -f /dev/null & echo broken >&2; exit 3'", "exit status: 3: broken"),
    ] {
        let output = Desk::new().call(&["run", "--cgf-command", command]);
        assert!(output.code == Some(1) && output.stderr.contains(cause), "{output:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_company_crosses_andorra_by_the_valleys_and_roads() {
    let desk = Desk::new();
    let (sant_julia, pas_de_la_casa) = (place_of(42.4637, 1.4913), place_of(42.5425, 1.7336));
    documents::write(
        &desk,
        &[unit("A", BLUE_COMPANY, "", sant_julia)],
        &[task("T", "A", "MOVE", &[pas_de_la_casa], "")],
    );
    let layers = ["roads", "water", "landcover"]
        .map(|layer| corpus(&format!("terrain/vector/andorra_{layer}.geojson")));
    let summary = desk.run(&[
        "scenario.xml",
        "order.xml",
        &corpus("terrain/hgt/N42E001.hgt"),
        &layers[0],
        &layers[1],
        &layers[2],
    ]);
    assert_eq!(find(&summary, "tasks", "T")["status"], "completed");
    let footprints = footprints(&desk);
    assert!(share(&footprints, Ground::Road) > 0.8 && share(&footprints, Ground::Water) == 0.0);
    // The pass is at 2,408 m, and the ridges on the straight line are at 2,800 m.
    assert!(footprints.iter().all(|(_, height)| *height < 2500.0));
}
