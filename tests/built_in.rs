//! The built-in exercise, and what a run leaves in its folder.

use std::collections::BTreeSet;
use std::fs;

use sandtable_fom::rpr::{DamageState, GROUND_VEHICLE, Value};
use sandtable_recording::Recording;

use crate::harness::{Desk, find, list, number, text};

#[test]
fn blue_reaches_its_objectives_and_both_sides_take_losses() {
    let desk = Desk::new();
    let output = desk.call(&["run"]);
    assert_eq!(output.code, Some(0), "{output:#?}");
    for expected in
        ["B3    Blue  B Coy", "completed", "× real time", "runs/1: report.html, summary.json"]
    {
        assert!(output.stdout.contains(expected), "{}", output.stdout);
    }
    let summary = serde_json::from_str(&desk.read("runs/1/summary.json")).unwrap();
    for task in list(&summary, "tasks").iter().filter(|task| text(task, "id").starts_with('B')) {
        assert_eq!(
            task["status"],
            if task["verb"] == "SCREEN" { "ongoing" } else { "completed" },
            "{task}"
        );
    }
    let [blue, red] = ["Blue", "Red"].map(|side| find(&summary, "sides", side));
    assert_eq!(number(blue, "vehicles") + number(red, "vehicles"), 99.0);
    assert!(number(blue, "lost") > 0.0 && number(red, "lost") > 0.0);
    assert_eq!(number(find(&summary, "units", "Vanguard"), "vehicles"), 8.0);
    assert!((2.0..4.5).contains(&(number(&summary, "sim_seconds") / 3600.0)));
}

#[test]
fn the_outcome_comes_from_the_equipment() {
    let desk = Desk::new();
    desk.call(&["init", "."]);
    desk.edit("equipment.toml", "range_m = 2400", "range_m = 600");
    let summary = desk.run(&["exercise.toml", "--in-process"]);
    assert!(
        number(find(&summary, "units", "D Coy"), "lost") >= 8.0,
        "Blue's tanks are now outranged"
    );
}

#[test]
fn init_writes_the_same_exercise_and_overwrites_nothing() {
    let desk = Desk::new();
    assert_eq!(desk.call(&["init", "alta"]).code, Some(0));
    let digest = desk.run(&["--in-process"])["digest"].clone();
    assert_eq!(desk.run(&["alta/exercise.toml", "--in-process"])["digest"], digest);
    let text = desk.read("alta/exercise.toml");
    desk.write("alta/bare.toml", &text[..text.find("[[").unwrap()]);
    let digest = desk.run(&["alta/bare.toml", "--in-process"])["digest"].clone();
    let documents = [
        "alta/blue-order.xml",
        "alta/scenario.xml",
        "alta/red-order.xml",
        "alta/heights.tif",
        "--terrain=alta/ground.geojson",
        "--in-process",
    ];
    assert_eq!(desk.run(&documents)["digest"], digest);

    desk.write("alta/exercise.toml", "mine");
    assert_eq!(desk.call(&["init", "alta"]).code, Some(1));
    assert_eq!(desk.read("alta/exercise.toml"), "mine");
}

#[test]
fn a_runs_inputs_play_it_again_with_its_flags() {
    let desk = Desk::new();
    let first = desk.run(&["--seed", "9", "--until", "65m", "--in-process"]);
    assert_eq!((number(&first, "sim_seconds"), number(&first, "seed")), (3900.0, 9.0));
    assert_eq!(find(&first, "tasks", "B4")["status"], "ongoing");
    assert_eq!(find(&first, "tasks", "B7")["reason"], "it waits for task B6 to end");
    assert_eq!(desk.run(&["out/inputs", "--in-process"])["digest"], first["digest"]);
}

#[test]
fn results_are_never_overwritten_unasked() {
    let desk = Desk::new();
    let first = desk.run(&["--until", "1m", "--in-process"]);
    let output = desk.call(&["run", "--out", "out"]);
    assert!(output.code == Some(1) && output.stderr.contains("--force"), "{output:#?}");
    assert_eq!(desk.summary(), first);
}

#[test]
fn the_recording_holds_the_inputs_and_the_same_losses_as_the_summary() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process"]);
    let recording = Recording::open(&desk.path("out/recording.mcap")).unwrap();
    for name in
        ["exercise.toml", "scenario.xml", "blue-order.xml", "doctrine.toml", "sandtable-fom.xml"]
    {
        assert_eq!(recording.inputs[name], desk.read(&format!("out/inputs/{name}")).as_bytes());
    }
    let classes = &recording.catalogue.classes;
    let vehicle = classes.iter().position(|class| class.name == GROUND_VEHICLE).unwrap();
    let damage =
        classes[vehicle].members.iter().position(|name| name == "DamageState").unwrap() as u32;
    let batches = recording.steps().unwrap().flat_map(|step| step.unwrap().batches);
    let of_vehicles: Vec<_> = batches.filter(|batch| batch.class as usize == vehicle).collect();
    let values =
        of_vehicles.iter().flat_map(sandtable_broker::wire::rows).flat_map(|row| row.values());
    let wrecks = values
        .filter(|&(member, value)| member == damage && value == DamageState::DESTROYED.encode());
    assert_eq!(
        wrecks.count() as f64,
        list(&summary, "sides").iter().map(|side| number(side, "lost")).sum::<f64>()
    );
    assert!(of_vehicles.iter().all(|batch| batch.audience == "truth"));
}

#[test]
fn a_sides_agents_are_given_neither_the_truth_nor_the_documents() {
    let desk = Desk::new();
    desk.run(&["--until", "10s", "--in-process"]);
    let roster = desk.read("out/inputs/federation.toml");
    let blue = roster.split("[[federate]]").find(|entry| entry.contains("\"mas-blue\"")).unwrap();
    assert!(
        blue.contains(r#"audiences = ["c2/1", "bml/1", "units/1"]"#) && !blue.contains(".xml"),
        "{blue}"
    );
}

#[test]
fn each_side_gets_reports_of_positions_sightings_and_tasks() {
    let desk = Desk::new();
    desk.run(&["--in-process"]);
    let names =
        fs::read_dir(desk.path("out/reports")).unwrap().map(|entry| entry.unwrap().file_name());
    let kinds: BTreeSet<String> =
        names.map(|name| name.to_str().unwrap()["000001-".len()..].into()).collect();
    let expected = ["blue", "red"]
        .map(|side| ["positions", "sightings", "tasks"].map(|kind| format!("{side}-{kind}.xml")));
    assert_eq!(Vec::from_iter(kinds), expected.concat());
}
