//! What-ifs.

use std::collections::BTreeSet;

use sandtable_recording::journal::{self, Entry};

use super::{column, order, skirmish};
use crate::documents::{OBJECTIVE, graphic, place, task, using, wrap};
use crate::harness::{Desk, find, number};

/// The skirmish played into `first`, and an order that calls the attack off.
fn played() -> (Desk, String) {
    let desk = skirmish();
    let digest = desk.digest("exercise.toml --seed 3");
    std::fs::rename(desk.path("out"), desk.path("first")).unwrap();
    desk.write("back.xml", &order(task("T1", "A", "MOVE", &[(0.0, -6.0)], "")));
    (desk, digest)
}

fn digests(desk: &Desk, run: &str) -> Vec<Entry> {
    let entries = journal::read(&desk.path(run).join("journal.jsonl")).unwrap();
    entries.into_iter().filter(|entry| matches!(entry, Entry::Digest { .. })).collect()
}

#[test]
fn with_no_new_order_a_branch_has_the_digest_of_its_run() {
    let (desk, digest) = played();
    for flags in ["--at 0s", "--at 00:12:34 --in-process", "--at 12m --speed 100000"] {
        assert_eq!(desk.digest(&format!("--from first {flags}")), digest);
    }
}

#[test]
fn a_new_order_changes_only_what_comes_after_and_its_branch_repeats_in_every_way() {
    let (desk, original) = played();
    let digest = desk.digest("--from first --at 10m1s back.xml");
    let summary = desk.summary();
    assert!(digest != original && summary["tasks"][0]["cancelled"] == true);
    assert!((601.0..615.0).contains(&number(&summary["tasks"][1], "start_s")), "{summary:#}");
    assert!(place(find(&summary, "units", "A")).y < -5.0, "{summary:#}");
    assert_eq!(digests(&desk, "out")[0], digests(&desk, "first")[0]);
    std::fs::rename(desk.path("out"), desk.path("second")).unwrap();
    for again in [
        "--from first --at 10m1s ./back.xml --in-process",
        "second/inputs",
        "--from second --at 5m",
    ] {
        assert_eq!(desk.digest(again), digest, "{again}");
    }
}

#[test]
fn the_report_of_a_branch_names_the_objective_of_its_new_task() {
    let (desk, _) = played();
    let farm = graphic("FARM", OBJECTIVE, &[(0.0, -6.0), (0.4, -6.0), (0.2, -6.4)]);
    let seize = task("T2", "A", "SEIZE", &[], &using("FARM"));
    desk.write("farm.xml", &wrap("OrderBody", &[farm, seize]));
    desk.digest("--from first --at 10m farm.xml --in-process");
    assert!(desk.read("out/report.html").contains("T2 SEIZE FARM: "));
}

#[test]
fn a_batch_from_a_run_has_one_past_and_many_futures() {
    let (desk, _) = played();
    desk.succeed("batch --from first --at 10m --runs 4 --out b --keep --plan base --plan back.xml");
    let rows = desk.rows("b");
    let outcomes = rows[..4].iter().map(|row| (&row["lost"], &row["rounds_used"]));
    assert!(BTreeSet::from_iter(outcomes).len() > 2, "{rows:#?}");
    assert_eq!(column(&rows, "digest")[1], desk.digest("--from first --at 10m --seed 2"));
    assert_eq!(column(&rows, "digest")[5], desk.digest("b/cases/2 --seed 2"));
    assert_eq!(column(&rows, "digest")[1], desk.digest("--from b/kept/1-2 --at 15m"));
    desk.succeed("batch --from first --at 10m1s --runs 1 --out later --keep");
    assert_eq!(digests(&desk, "later/kept/1-1")[0], digests(&desk, "first")[0]);
}

#[test]
fn a_run_that_does_not_reproduce_is_refused_with_its_first_difference() {
    let (desk, _) = played();
    desk.edit("first/inputs/doctrine.toml", "cautious_kmh = 9", "cautious_kmh = 8");
    for command in ["run", "run --in-process", "batch", "serve"] {
        let output = desk.line(&format!("{command} --from first --at 20m --out no"));
        let expected = [
            "does not reproduce: at 00:",
            "mas-blue sends MoveAlongRoute",
            "doctrine.toml is not as it was",
        ];
        assert!(
            output.code == Some(1) && expected.iter().all(|it| output.stderr.contains(it)),
            "{output:#?}"
        );
        assert!(!desk.path("no").exists());
    }
}

#[test]
fn an_edit_that_leaves_the_past_alone_is_warned_of() {
    let (desk, _) = played();
    let warnings = |command: &str| {
        let output = desk.line(&format!("{command} --from first --at 1s --out out --force"));
        assert_eq!(output.code, Some(0), "{output:#?}");
        output.stderr.matches("has been edited since the run").count()
    };
    assert_eq!(warnings("run back.xml --set doctrine.movement.cautious_kmh=8"), 0);
    desk.edit("first/inputs/doctrine.toml", "cautious_kmh = 9", "cautious_kmh = 8");
    assert_eq!(warnings("run back.xml"), 1);
    std::fs::remove_dir_all(desk.path("out")).unwrap();
    assert_eq!(warnings("batch --runs 2 --plan base --plan back.xml"), 1);
}

#[test]
fn a_setting_is_refused_only_if_it_changes_the_past() {
    let (desk, digest) = played();
    let flags = "--from first --set doctrine.movement.cautious_kmh=8";
    assert_ne!(desk.digest(&format!("{flags} --at 1s")), digest);
    desk.assert_refused(&format!("run {flags} --at 20m"), "does not reproduce");
}

#[test]
fn a_journal_with_another_digest_is_refused() {
    let (desk, _) = played();
    desk.edit("first/journal.jsonl", "\"digest\":\"", "\"digest\":\"0");
    desk.assert_refused(
        "run --from first --at 20m back.xml",
        "at 00:10:00 its journal has the digest 0",
    );
}

#[test]
fn a_run_can_be_gone_on_with_from_its_very_end() {
    let desk = skirmish();
    let whole = desk.digest("exercise.toml");
    desk.succeed("run exercise.toml --until 10m --out short");
    desk.assert_refused(
        "run --from short --at 10m timid.xml",
        "the time limit leaves nothing to play",
    );
    assert_eq!(desk.digest("--from short --at 10m --until 90m"), whole);
}

#[test]
fn a_run_that_was_stopped_by_hand_repeats_to_that_stop() {
    let desk = skirmish();
    let mut command = desk.command();
    command
        .args(["run", "exercise.toml", "--speed", "300", "--out", "first"])
        .args(["--set", "success.by=10h"])
        .stdout(std::process::Stdio::null());
    let mut run = crate::harness::Process(command.spawn().unwrap());
    crate::harness::await_condition("a minute of it", || {
        let status = desk.line("status --run first --json").stdout;
        serde_json::from_str::<serde_json::Value>(&status)
            .is_ok_and(|it| it["time_us"].as_i64() > Some(60_000_000))
    });
    desk.succeed("clock --run first stop");
    assert!(run.0.wait().unwrap().success());
    let first: serde_json::Value = serde_json::from_str(&desk.read("first/summary.json")).unwrap();
    assert_eq!(first["verdict"]["early"], true);
    let again = desk.run(&["--from", "first", "--at", "30s"]);
    for key in ["digest", "sim_seconds", "stop_reason", "units", "verdict"] {
        assert_eq!(again[key], first[key]);
    }
}

#[test]
fn what_cannot_be_branched_is_refused() {
    let (desk, _) = played();
    desk.write("stranger.xml", &order(task("T9", "Nobody", "MOVE", &[(0.0, 0.0)], "")));
    desk.assert_refused("run --from first --at 9h", "and not as far as 09:00:00");
    desk.assert_refused("run --from . --at 1m", "give the folder of a run");
    desk.assert_refused(
        "run --from first --at 1m stranger.xml",
        "no task of stranger.xml can be played",
    );
    desk.assert_refused("run --from first --at 1m scenario.xml", "where an order is wanted");
    assert_eq!(desk.line("run --from first").code, Some(2));
}

#[test]
fn a_task_that_is_given_again_as_it_was_gets_a_warning() {
    let (desk, _) = played();
    let warns = |order| {
        desk.line(&format!("run --from first --at 5m {order}"))
            .stderr
            .contains("start over: \"T1\"")
    };
    assert!(warns("order.xml") && !warns("back.xml"));
}

#[test]
fn a_branch_says_that_it_is_one_and_is_refused_if_its_past_is_lost() {
    let (desk, _) = played();
    let printed = desk.succeed("batch --from first --at 10m --runs 1 back.xml --out b");
    assert!(printed.contains("as a recorded run did until 00:10:00"), "{printed}");
    assert_eq!(desk.run(&["b/cases/1"])["branched_s"], 600);
    let (past, digest) = (desk.read("b/cases/1/past.jsonl"), desk.digest("b/cases/1"));
    desk.write("b/cases/1/past.jsonl", past.trim_end());
    assert_eq!(desk.digest("b/cases/1"), digest);
    desk.write("b/cases/1/past.jsonl", "");
    desk.assert_refused("run b/cases/1", "lacks a journal's first line");
}
