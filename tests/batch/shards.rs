//! Shards, and their merge.

use super::{column, skirmish};
use crate::harness::Desk;

const BATCH: &str = "batch exercise.toml --runs 4 --plan base --plan timid.xml";

fn sharded() -> Desk {
    let desk = skirmish();
    (1..=3).for_each(|number| {
        _ = desk.succeed(&format!("{BATCH} --shard {number}/3 --out s{number}"))
    });
    desk
}

#[test]
fn merged_shards_are_the_batch_that_one_machine_would_have_played() {
    let desk = sharded();
    assert_eq!(column(&desk.rows("s1"), "seed"), ["1", "4", "1", "4"]);
    desk.succeed(&format!("{BATCH} --out whole"));
    for _ in 0..2 {
        desk.succeed("merge s3 s1 s2 --out joined");
        assert_eq!(desk.read("joined/runs.csv"), desk.read("whole/runs.csv"));
    }
    assert_eq!(
        desk.read("joined/report.html").replace("joined/", "whole/"),
        desk.read("whole/report.html")
    );
    assert!(desk.line(&format!("{BATCH} --out joined")).stderr.contains("8 of the 8 runs already"));
}

#[test]
fn a_merge_names_each_shard_that_is_missing_doubled_cut_short_or_of_another_batch() {
    let desk = sharded();
    desk.assert_refused("merge s1 s3 --out m", "missing shards: 2/3");
    desk.assert_refused("merge s1 s2 s3 ./s2 --out m", "shard 2/3 is given twice: s2 and ./s2");
    desk.assert_refused("merge s1 s2 s3 --out s1 --force", "s1 is one of the shards");
    desk.succeed(&format!("{BATCH} --shard 2/3 --until 1h --out other"));
    desk.assert_refused("merge s1 other s3 --out m", "other is not of the same batch as s1");
    desk.write("s3/runs.jsonl", desk.read("s3/runs.jsonl").split_inclusive('\n').next().unwrap());
    desk.assert_refused("merge s1 s2 s3 --out m", "shard 3/3, in s3, has only 1 of its 2 runs");
    assert!(!desk.path("m").exists());
}

#[test]
fn a_shard_with_no_seed_is_whole() {
    let desk = skirmish();
    (1..=2).for_each(|it| {
        _ = desk.succeed(&format!("batch exercise.toml --runs 1 --shard {it}/2 --out s{it}"))
    });
    desk.succeed("merge s2 s1 --out m");
    assert_eq!(desk.rows("m").len(), 1);
}

#[test]
fn a_second_merge_takes_the_rows_that_the_shards_have_now_and_passes_over_blank_lines() {
    let desk = sharded();
    desk.succeed("merge s1 s2 s3 --out m");
    let digest = desk.rows("s2")[0]["digest"].clone();
    desk.edit("s2/runs.jsonl", &digest, "played-again");
    desk.write("s2/runs.jsonl", &desk.read("s2/runs.jsonl").replace('\n', "\n \n"));
    desk.succeed("merge s1 s2 s3 --out m");
    assert_eq!(desk.rows("m")[1]["digest"], "played-again");
    assert_eq!(desk.read("m/runs.jsonl").lines().count(), 8 + 1, "only that row is written again");
}
