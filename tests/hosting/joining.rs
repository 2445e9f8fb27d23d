//! Who is let into an exercise, by what it brings.

use super::{FEDERATES, Instructor, Venue};

impl Venue {
    /// Starts a part with a copy of the exercise.
    fn bring(&mut self, part: &str, copy: &str) {
        let mut command = self.command(part);
        command.arg(copy);
        self.launch(part, command);
    }
}

#[test]
fn a_federate_with_another_exercise_or_terrain_is_refused_and_told_the_difference() {
    let mut venue = Venue::new(true, "--until 5m --paused");
    venue.start("broker");
    for (copy, file, from, to, difference) in [
        ("a", "exercise.toml", "visibility_m = ", "visibility_m = 1", "`visibility_m` in"),
        ("b", "doctrine.toml", "version", "# Ours.\nversion", "doctrine.toml differs"),
        ("c", "ground.geojson", "\"forest\"", "\"residential\"", "terrain.grid differs"),
    ] {
        venue.desk.call(&["init", copy]);
        let file = format!("{copy}/{file}");
        venue.desk.write(&file, &venue.desk.read(&file).replace(from, to));
        venue.bring("cgf-1", copy);
        let (code, log) = venue.await_exit("cgf-1");
        assert!(code == Some(1) && log.contains(difference), "{log}");
    }
    venue.desk.call(&["init", "same"]);
    FEDERATES.into_iter().for_each(|part| venue.bring(part, "same"));
    venue.finish().unwrap();
}

#[test]
fn a_broker_that_comes_back_with_another_exercise_gets_neither_the_folder_nor_the_federates() {
    let mut venue = Venue::new(true, "--until 5m --paused");
    venue.start_all();
    venue.kill("broker");
    let output = venue.call_as("broker", "host --out held --until 5m --seed 2");
    assert!(output.stderr.contains("the seed is 1, and the broker's is 2"), "{output:?}");

    std::fs::remove_dir_all(venue.desk.path("held")).unwrap();
    venue.flags.push("--seed=2".into());
    venue.start("broker");
    let (code, log) = venue.await_exit("mas-1");
    assert!(code == Some(1) && log.contains("the seed is 1, and the broker's is 2"), "{log}");
}

#[test]
fn a_part_that_is_not_needed_leaves_and_a_run_that_has_ended_stays_so() {
    let mut venue = Venue::new(true, "--until 5m --cgf aggregate --paused");
    venue.start_all();
    assert_eq!(venue.await_exit("cgf-2").0, Some(0));
    let digest = venue.finish().unwrap();
    let played = venue.desk.run(&["--in-process", "--until", "5m", "--cgf", "aggregate"]);
    assert_eq!(played["digest"], digest);

    let journal = venue.desk.read("held/journal.jsonl");
    for part in ["broker", "mas-1"] {
        venue.kill(part);
        venue.start(part);
    }
    assert_eq!((venue.await_exit("mas-1").0, venue.await_end()), (Some(0), Ok(digest)));
    assert_eq!(venue.desk.read("held/journal.jsonl"), journal);
}
