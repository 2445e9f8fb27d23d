//! Batches that are cut off, extended or fail in part.

use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{column, skirmish};
use crate::harness::{Desk, Process, await_condition, project};

/// That of the sample's grid file, as `batch.json` has it.
const GRID_HASH: &str = "07b184e6b0af2fdf00adf7dc1bbec1ac";

fn lines_in(desk: &Desk, name: &str) -> usize {
    std::fs::read_to_string(desk.path(name)).unwrap_or_default().matches('\n').count()
}

/// A batch far too long to end, with three runs done.
fn underway(desk: &Desk) -> Process {
    let mut command = desk.command();
    command.args(["batch", "exercise.toml", "--runs", "100000", "--out", "cut"]);
    let batch = Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    await_condition("three runs", || lines_in(desk, "cut/runs.jsonl") >= 3);
    batch
}

#[test]
fn after_ctrl_c_or_a_kill_only_what_is_missing_is_played_and_the_results_are_the_same() {
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        let desk = skirmish();
        let mut batch = underway(&desk);
        kill(Pid::from_raw(batch.0.id() as i32), signal).unwrap();
        let code = batch.0.wait().unwrap().code();
        let (before, done) = (desk.read("cut/runs.jsonl"), lines_in(&desk, "cut/runs.jsonl"));
        if signal == Signal::SIGINT {
            assert_eq!((code, desk.rows("cut").len()), (Some(1), done));
        }
        desk.append("cut/runs.jsonl", "{\"case\":1,\"se");

        let runs = done + std::thread::available_parallelism().unwrap().get() + 3;
        desk.succeed(&format!("batch exercise.toml --runs {runs} --out cut"));
        assert!(desk.read("cut/runs.jsonl").starts_with(&before[..before.rfind('\n').unwrap()]));
        assert_eq!(lines_in(&desk, "cut/runs.jsonl"), runs);
        desk.succeed(&format!("batch exercise.toml --runs {runs} --out whole --jobs 1"));
        assert_eq!(desk.read("cut/runs.csv"), desk.read("whole/runs.csv"));
        assert_eq!(
            desk.read("cut/report.html").replace("cut/cases", "whole/cases"),
            desk.read("whole/report.html")
        );
    }
}

#[test]
fn a_batch_goes_on_if_its_terrain_is_the_same_however_that_was_packed() {
    let (desk, grid) =
        (skirmish(), std::fs::read(project("tests/samples/v1/terrain.grid")).unwrap());
    std::fs::write(desk.path("terrain.grid"), &grid).unwrap();
    let batch = "batch scenario.xml order.xml --until 1m --out b";
    desk.succeed(&format!("{batch} terrain.grid --runs 1"));

    // As a build would leave it that packs otherwise, and knows a terrain only by its file.
    let mut manifest: serde_json::Value = serde_json::from_str(&desk.read("b/batch.json")).unwrap();
    let case = manifest["cases"][0].as_object_mut().unwrap();
    case.remove("terrain").unwrap();
    let hash = std::mem::replace(&mut case["files"]["terrain.grid"], GRID_HASH.into());
    assert_ne!(hash, GRID_HASH);
    desk.write("b/batch.json", &manifest.to_string());
    std::fs::write(desk.path("b/cases/1/terrain.grid"), &grid).unwrap();

    desk.write(
        "flat.asc",
        &format!("ncols 3 nrows 3 xllcorner 9.85 yllcorner 59.85 cellsize 0.1{}", " 0".repeat(9)),
    );
    desk.write("flat.prj", "EPSG:4326");
    desk.assert_refused(&format!("{batch} flat.asc --runs 2"), "terrain.grid differs");
    desk.succeed(&format!("{batch} terrain.grid --runs 2"));
    assert_eq!(desk.rows("b").len(), 2);
}

#[test]
fn a_folder_takes_one_batch_at_a_time() {
    let desk = skirmish();
    let _batch = underway(&desk);
    desk.assert_refused(
        "batch exercise.toml --runs 100000 --out cut --force",
        "another batch is running in cut",
    );
}

#[test]
fn results_of_other_inputs_are_neither_mixed_in_nor_lost() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 2 --out b");
    let before = desk.read("b/runs.csv");
    for (flags, words) in [
        ("--runs 2 --seed 9", "its seeds begin at 1, and not at 9"),
        ("--runs 2 --until 1h", "`until` of exercise.toml differs"),
        ("--runs 2 --plan timid.xml", "its cases are \"base\", and not \"timid\""),
        ("--runs 2 --shard 1/2", "holds the whole batch"),
        ("--runs 1", "a batch of 2 runs"),
    ] {
        desk.assert_refused(&format!("batch exercise.toml --out b {flags}"), words);
    }
    desk.edit("order.xml", "SEIZE", "ATTACK");
    desk.assert_refused("batch exercise.toml --runs 2 --out b", "order.xml differs");
    desk.assert_refused("run exercise.toml --out b --force", "exists already");
    assert_eq!(desk.read("b/runs.csv"), before);
    desk.succeed("batch exercise.toml --runs 1 --out b --force");
    assert_eq!(desk.rows("b").len(), 1);

    desk.run(&["exercise.toml", "--in-process"]);
    desk.assert_refused("batch exercise.toml --out out --force", "report.html exists already");
}

#[test]
fn with_no_folder_named_the_same_inputs_find_their_own() {
    let desk = skirmish();
    for flags in ["--runs 1", "--runs 1 --seed 7", "--runs 3"] {
        desk.succeed(&format!("batch exercise.toml {flags}"));
    }
    assert_eq!(column(&desk.rows("batches/1"), "seed"), ["1", "2", "3"]);
    assert_eq!(column(&desk.rows("batches/2"), "seed"), ["7"]);
}

#[test]
fn a_damaged_row_is_named() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 2 --out b");
    desk.edit("b/runs.jsonl", "\"digest\"", "\"d\"");
    desk.assert_refused("batch exercise.toml --runs 2 --out b", "runs.jsonl:1 is damaged");
}

/// Has the exercise's CGF be ours, as an outside program that first runs a line of shell.
fn with_outside_cgf(desk: &Desk, line: &str) {
    desk.write("cgf.sh", &format!("{line}\nexec '{}' cgf \"$@\"", env!("CARGO_BIN_EXE_sandtable")));
    desk.append("exercise.toml", "cgf_command = 'sh cgf.sh'");
}

#[test]
fn a_failed_run_is_recorded_with_its_cause_while_the_rest_go_on_and_can_be_tried_again() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 3 --out own");
    with_outside_cgf(&desk, "if mkdir once; then echo 'no licence' >&2; exit 3; fi");
    let command = "batch exercise.toml --runs 3 --out b --jobs 1";
    for _ in 0..2 {
        desk.assert_refused(command, "some runs failed");
        let rows = desk.rows("b");
        assert!(
            rows[0]["error"].contains("no licence") && rows[0]["success"].is_empty(),
            "{rows:?}"
        );
        assert_eq!(rows[1..], desk.rows("own")[1..]);
    }
    desk.succeed(&format!("{command} --retry"));
    assert_eq!(desk.read("b/runs.csv"), desk.read("own/runs.csv"));
}

#[test]
fn a_cgf_that_hangs_fails_its_run() {
    let desk = skirmish();
    with_outside_cgf(&desk, "read never");
    desk.assert_refused(
        "batch exercise.toml --runs 1 --patience 0.2s",
        "its time stood still at 00:00:00",
    );
}

#[test]
fn results_of_other_models_are_refused_and_the_mark_of_the_models_is_true() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 1 --out b");
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("b/batch.json")).unwrap();
    let digests =
        ["entity", "aggregate"].map(|cgf| Desk::new().digest(&format!("--in-process --cgf {cgf}")));
    let mark = format!("{}-{}-1", &digests[0][..8], &digests[1][..8]);
    assert_eq!(manifest["models"], mark, "the models have changed: set MODELS in manifest.rs");
    desk.edit("b/batch.json", &mark, "another");
    desk.assert_refused("batch exercise.toml --runs 2 --out b", "other models");
}
