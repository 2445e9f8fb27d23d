//! Settings from the command line, and sweeps of them.

use super::{column, skirmish};

#[test]
fn a_sweep_names_the_setting_that_success_depends_on() {
    let desk = skirmish();
    let sweeps = "--sweep position_reports=5m,10m --sweep side.red.strength=0.4,4";
    let printed = desk.succeed(&format!("batch exercise.toml --runs 10 --out b {sweeps}"));
    let depends = printed.split_once("Depends").unwrap().1;
    let [first, second] = [0, 1].map(|index| depends.lines().nth(index).unwrap());
    assert!(
        first.contains("depends on side.red.strength: it falls from 100% at 0.4 to"),
        "{printed}"
    );
    assert!(second.contains("No value of position_reports has changed"), "{printed}");
    let rows = desk.rows("b");
    assert_eq!(
        Vec::from_iter(column(&rows, "side.red.strength").into_iter().step_by(10)),
        ["0.4", "4", "0.4", "4"]
    );
    assert!(desk.read("b/report.html").contains("Success by side.red.strength"));
}

#[test]
fn a_swept_value_plays_as_if_the_files_had_it() {
    let desk = skirmish();
    let sweeps = "--sweep visibility_m=900,5000 --sweep doctrine.movement.assault_kmh=10,20 --set unit.A.strength=2";
    desk.succeed(&format!("batch exercise.toml --runs 1 --out b {sweeps}"));
    desk.write("doctrine.toml", "version = 1\n[movement]\nassault_kmh = 20");
    desk.append(
        "exercise.toml",
        "visibility_m = 900\ndoctrine = 'doctrine.toml'\n[[override]]\nunit = 'A'\nstrength = 2",
    );
    let (digest, rows) = (desk.digest("exercise.toml"), desk.rows("b"));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row["digest"] == digest)),
        [false, true, false, false]
    );
}

#[test]
fn a_file_can_be_set_in_the_built_in_exercise_and_with_documents_alone() {
    let desk = skirmish();
    desk.write("slow.toml", "version = 1\n[movement]\nmarch_kmh = 5\ncautious_kmh = 5");
    for exercise in ["--cgf=aggregate", "scenario.xml order.xml"] {
        let digest = |more: &str| desk.digest(&format!("{exercise} --in-process --until 5m{more}"));
        let by_keys =
            digest(" --set doctrine.movement.march_kmh=5 --set doctrine.movement.cautious_kmh=5");
        assert!(digest(" --set doctrine=slow.toml") == by_keys && digest("") != by_keys);
    }
}

#[test]
fn a_cgf_without_chance_is_said_to_have_none() {
    let printed = skirmish().succeed("batch exercise.toml --runs 3 --cgf aggregate");
    assert!(printed.contains("Every seed gave the same outcome"), "{printed}");
}

#[test]
fn a_bad_setting_is_named_and_nothing_is_played() {
    let desk = skirmish();
    for (flags, words) in [
        ("--sweep visibility=1,2", "with visibility=1: unknown field `visibility`"),
        ("--sweep visibility_m=100,-1", "with visibility_m=-1: expected a number above 0"),
        (
            "--sweep doctrine.combat.quite=5m",
            "with doctrine.combat.quite=5m: unknown field `quite`",
        ),
        ("--sweep side.Green.strength=1,2", "no side \"Green\""),
        ("--sweep seed=1,2", "the seed cannot be swept"),
        ("--sweep until=1h,2h --until 3h", "until is given twice"),
    ] {
        desk.assert_refused(&format!("batch exercise.toml {flags}"), words);
    }
    assert!(!desk.path("batches").exists());
    desk.append("exercise.toml", "sead = 2");
    desk.assert_refused("batch exercise.toml --sweep visibility_m=1,2", "exercise.toml:4:1");
}
