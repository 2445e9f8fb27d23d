//! `sandtable batch`, `merge`, and branches.

mod branches;
mod findings;
mod outside;
mod plans;
mod resuming;
mod shards;
mod success;
mod sweeps;

use std::collections::BTreeMap;

use crate::documents::{self, BLUE_COMPANY, RED_PLATOON, task, unit, wrap};
use crate::harness::{Desk, Output, text};

type Row = BTreeMap<String, String>;

/// A company attacks two platoons in `exercise.toml`, at a cost that varies with the seed. `timid.xml` is an order
/// that takes it nowhere near.
fn skirmish() -> Desk {
    let desk = Desk::new();
    let units = [
        unit("A", BLUE_COMPANY, "", (0.0, -3.0)),
        unit("R", RED_PLATOON, "", (0.0, 1.0)),
        unit("S", RED_PLATOON, "", (0.3, 1.0)),
    ];
    documents::write(&desk, &units, &[task("T1", "A", "SEIZE", &[(0.0, 1.0)], "")]);
    desk.write("timid.xml", &order(task("T1", "A", "MOVE", &[(0.0, -4.0)], "")));
    desk.write(
        "exercise.toml",
        "version = 1\nuntil = '90m'\ndocuments = ['scenario.xml', 'order.xml']\n",
    );
    desk
}

fn order(task: String) -> String {
    wrap("OrderBody", &[task])
}

impl Desk {
    /// A command line with no space in any of its words.
    fn line(&self, line: &str) -> Output {
        self.call(&Vec::from_iter(line.split(' ')))
    }

    /// Returns what it printed.
    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let output = self.line(line);
        assert_eq!(output.code, Some(0), "{output:#?}");
        output.stdout
    }

    #[track_caller]
    fn assert_refused(&self, line: &str, words: &str) {
        let output = self.line(line);
        assert!(output.code == Some(1) && output.stderr.contains(words), "{output:#?}");
    }

    #[track_caller]
    fn digest(&self, arguments: &str) -> String {
        text(&self.run(&Vec::from_iter(arguments.split(' '))), "digest").into()
    }

    fn rows(&self, folder: &str) -> Vec<Row> {
        let reader = csv::Reader::from_path(self.path(folder).join("runs.csv")).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    fn append(&self, name: &str, text: &str) {
        self.write(name, &(self.read(name) + text));
    }
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn a_row_of_the_built_in_plans_has_the_digest_of_a_run_across_processes() {
    let desk = Desk::new();
    let printed = desk.succeed("batch --runs 2 --seed 5 --plan east --plan west --jobs 1");
    let rows = desk.rows("batches/1");
    assert_eq!(column(&rows, "plan"), ["east", "east", "west", "west"]);
    assert_eq!(column(&rows, "seed"), ["5", "6", "5", "6"]);
    // These two come last, and so play on ground that the earlier runs have studied.
    assert_eq!(rows[1]["digest"], desk.digest("--seed 6"));
    assert_eq!(rows[3]["digest"], desk.digest("--seed 6 --plan west"));
    let (summary, row) = (desk.summary(), &rows[3]);
    assert_eq!(row["lost"], summary["sides"][0]["lost"].to_string());
    assert_eq!(row["enemy_lost"], summary["sides"][1]["lost"].to_string());
    assert_eq!(row["fuel_used_l"], summary["sides"][0]["fuel_used_l"].to_string());
    assert_eq!(
        row["taken_s:OBJ EAGLE"].parse().ok(),
        summary["verdict"]["objectives"][0]["taken_s"].as_f64()
    );
    assert!(printed.contains("Cannot tell yet"), "{printed}");
    assert!(desk.read("out/report.html").contains(" SEIZE OBJ EAGLE: "));
}

#[test]
fn the_worst_run_is_the_one_that_its_command_plays() {
    let desk = skirmish();
    let printed = desk.succeed("batch exercise.toml --runs 8 --out b");
    let command = printed.lines().find(|line| line.starts_with("Worst")).unwrap();
    let arguments =
        command.split_once("sandtable run ").unwrap().1.strip_suffix(" --view").unwrap();
    let (rows, digest) = (desk.rows("b"), desk.digest(arguments));
    let rank = |row: &&Row| (row["success"] == "0", row["lost"].parse::<u32>().unwrap());
    let pointed = rows.iter().find(|row| row["digest"] == digest).unwrap();
    assert_eq!(Some(rank(&pointed)), rows.iter().map(|row| rank(&row)).max());
    assert!(desk.read("b/report.html").contains(arguments));
}

#[test]
fn kept_runs_can_be_explained_and_change_no_result() {
    let desk = skirmish();
    desk.succeed("batch exercise.toml --runs 2 --out plain");
    desk.succeed("batch exercise.toml --runs 2 --out full --keep");
    assert_eq!(desk.read("full/runs.csv"), desk.read("plain/runs.csv"));
    assert!(desk.succeed("explain full/kept/1-2").contains("Attack"));
}

#[test]
fn names_stay_text_and_never_become_paths() {
    let desk = skirmish();
    desk.append(
        "exercise.toml",
        "name = '<script>x</script>'\n[[success.objective]]\nname = '<b>,\"'\nlat = 60\nlon = 10",
    );
    desk.succeed("batch exercise.toml --runs 1 --out b --plan +<i>/../..=order.xml");
    desk.run(&["exercise.toml", "--in-process"]);
    for page in ["b/report.html", "out/report.html"].map(|name| desk.read(name)) {
        assert!(page.contains("&lt;script&gt;x") && page.contains("&lt;b&gt;"));
        assert!(
            !["<script", "<b>", "<i>", "http"]
                .iter()
                .any(|markup| page.replace("http-equiv", "").contains(markup))
        );
    }
    let row = &desk.rows("b")[0];
    assert!(row["plan"] == "'+<i>/../.." && row.contains_key("taken_s:<b>,\""), "{row:?}");
}

#[test]
fn the_report_of_a_run_has_its_tracks_tasks_strength_and_supplies() {
    let desk = skirmish();
    let (summary, page) = (desk.run(&["exercise.toml"]), desk.read("out/report.html"));
    let lost: u64 = (0..2).map(|side| summary["sides"][side]["lost"].as_u64().unwrap()).sum();
    assert_eq!(page.matches("Lost at ").count() as u64, lost);
    // Three platoons of the company, and the two of the enemy.
    assert_eq!(page.matches("<polyline").count(), 5);
    for part in ["T1 SEIZE", "Strength: vehicles left", "Fuel used, litres", "Rounds fired by"] {
        assert!(page.contains(part), "{part}");
    }
    desk.run(&["exercise.toml", "--in-process"]);
    assert_eq!(desk.read("out/report.html"), page);
}
