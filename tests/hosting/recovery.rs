//! Lost connections, federates and brokers, and a disk that fills.

use std::process::Command;
use std::time::Duration;

use sandtable_recording::Recording;

use super::{FEDERATES, Instructor, Venue, assert_same_results};
use crate::harness::{await_condition, find, list, number};

/// Long enough for contact.
const UNTIL: &str = "100m";

fn built_in(flags: &str) -> Venue {
    Venue::new(true, &format!("--until {UNTIL} {flags}"))
}

#[track_caller]
fn assert_ends_undisturbed(venue: &mut Venue) {
    let digest = venue.finish().unwrap();
    let summary =
        venue.desk.run(&["--in-process", "--cgf-per-side", "--no-analyst", "--until", UNTIL]);
    assert_eq!(summary["digest"], digest);
    for part in FEDERATES {
        let (code, log) = venue.await_exit(part);
        assert_eq!(code, Some(0), "{log}");
    }
    assert_same_results(&venue.desk, "held");
}

/// The built-in exercise, with these settings for a lost federate.
fn impatient(settings: &str) -> Venue {
    let mut venue = built_in("exercise --paused");
    venue.desk.call(&["init", "exercise"]);
    venue.desk.edit("exercise/exercise.toml", "# rejoin = \"forever\"", settings);
    venue.start_all();
    venue.run_on(600, 1.0);
    venue
}

#[test]
fn connections_that_drop_at_any_byte_lose_and_double_nothing() {
    let mut venue = built_in("--paused");
    venue.switch.fray(1);
    venue.start_all();
    let returns = |venue: &Venue| venue.log("broker").matches(" is back").count();
    // A connection that draws a long life would last the run, and timing decides which draws what.
    for _ in 0..5 {
        venue.run_on(1000, 0.3);
        let before = returns(&venue);
        venue.switch.hang_up();
        await_condition("as many returns", || returns(&venue) >= before + FEDERATES.len());
    }
    assert_ends_undisturbed(&mut venue);
    assert!(returns(&venue) > 20);
    assert!(venue.switch.frayed() > 20);
}

#[test]
fn each_part_is_killed_at_full_speed_and_the_run_ends_undisturbed() {
    let mut venue = built_in("--paused");
    venue.start_all();
    for part in FEDERATES.into_iter().chain(["broker"]) {
        venue.run_on(900, 0.3);
        venue.kill(part);
        venue.start(part);
        venue.await_log(part, if part == "broker" { "caught up" } else { "joined as" });
        venue.await_steadiness();
    }
    assert_ends_undisturbed(&mut venue);
}

#[test]
fn all_are_killed_at_once_and_again_while_they_catch_up() {
    let mut venue = built_in("--paused");
    venue.start_all();
    venue.run_on(5000, 0.9);
    for _ in 0..2 {
        FEDERATES.into_iter().chain(["broker"]).for_each(|part| venue.kill(part));
        FEDERATES.into_iter().chain(["broker"]).for_each(|part| venue.start(part));
        venue.await_status("a new start", |it| it.started);
    }
    assert_ends_undisturbed(&mut venue);
}

#[test]
fn status_and_health_say_who_is_waited_for() {
    let mut venue = impatient("");
    venue.kill("mas-2");
    venue.await_loss();
    let broker = format!("--broker={}", venue.broker());
    let status = venue.call_as("instructor", &format!("status {broker}")).stdout;
    assert!(status.contains("waiting for mas-red to come back"), "{status}");
    let [lost, other] = ["mas-2", "mas-1"].map(|it| venue.call_as(it, &format!("health {broker}")));
    assert_eq!((lost.code, other.code), (Some(1), Some(0)), "{lost:?} {other:?}");
    assert!(lost.stderr.contains("mas-red is not joined"), "{lost:?}");
}

#[test]
fn an_exercise_may_go_on_without_a_lost_federate_and_still_recovers_from_other_losses() {
    for (part, name, red_vehicles_lost) in
        [("mas-2", "mas-red", 0..35), ("cgf-2", "cgf-red", 35..36)]
    {
        let mut venue = impatient("rejoin = \"3s\"\nwhen_lost = \"go_on\"");
        venue.kill(part);
        venue.await_log("broker", "did not come back");
        for other in ["cgf-1", "broker"] {
            venue.connect().step(Some(Duration::from_mins(5))).unwrap();
            venue.kill(other);
            venue.start(other);
            venue.await_log("broker", "caught up");
        }
        venue.finish().unwrap();
        let summary = serde_json::from_str(&venue.desk.read("held/summary.json")).unwrap();
        let warnings = format!("{:?}", list(&summary, "warnings"));
        assert!(warnings.contains(&format!("went on without {name}")), "{warnings}");
        assert!(
            red_vehicles_lost.contains(&(number(find(&summary, "sides", "Red"), "lost") as u32))
        );
        assert_eq!(number(&summary, "sim_seconds"), 6000.0);
    }
}

#[test]
fn a_second_host_leaves_the_folder_of_the_first_alone() {
    let mut venue = built_in("--paused");
    venue.start_all();
    let output = venue.call_as("broker", &format!("host --out held --until {UNTIL}"));
    assert!(output.stderr.contains("another broker is writing to held"), "{output:?}");
    assert_ends_undisturbed(&mut venue);
}

#[test]
fn an_exercise_may_stop_for_a_lost_federate_and_be_taken_up_later() {
    let mut venue = impatient("rejoin = \"2s\"");
    venue.kill("cgf-1");
    let reason = venue.finish().unwrap_err();
    assert!(reason.contains("cgf-blue") && reason.contains("within 2s"), "{reason}");
    let (code, log) = venue.await_exit("mas-1");
    assert!(code == Some(1) && log.contains(&reason), "{log}");
    assert!(Recording::open(&venue.desk.path("held/recording.mcap")).unwrap().is_finished());

    venue.kill("broker");
    FEDERATES.into_iter().chain(["broker"]).for_each(|part| venue.start(part));
    assert_ends_undisturbed(&mut venue);
}

#[test]
fn a_federate_that_plays_otherwise_the_second_time_fails_the_run() {
    let mut venue = impatient("");
    venue.run_on(3600, 1.0);
    venue.kill("broker");
    let journal = venue.desk.read("held/journal.jsonl");
    let digest = &journal.split_once("\"digest\":\"").unwrap().1[..32];
    venue.desk.edit("held/journal.jsonl", digest, &"0".repeat(32));
    venue.start("broker");
    let reason = venue.await_end().unwrap_err();
    assert!(reason.contains("the digest is not that of the journal"), "{reason}");
}

#[test]
fn a_run_that_cannot_be_written_stops_readable_and_goes_on_when_there_is_room() {
    let mut venue = built_in("--paused");
    venue.start_all();
    venue.kill("broker");
    // The shell counts in blocks of 512 bytes.
    let blocks = venue.desk.path("held/recording.mcap").metadata().unwrap().len() / 512 + 100;
    let (broker, mut cramped) = (venue.command("broker"), Command::new("sh"));
    cramped.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"]);
    cramped.arg(broker.get_program()).args(broker.get_args()).current_dir(venue.desk.path(""));
    venue.launch("broker", cramped);
    let reason = venue.finish().unwrap_err();
    assert!(reason.contains("cannot write held/recording.mcap"), "{reason}");
    let recording = Recording::open(&venue.desk.path("held/recording.mcap")).unwrap();
    assert!(recording.is_finished() && recording.steps().unwrap().map(Result::unwrap).count() > 0);

    venue.kill("broker");
    FEDERATES.into_iter().chain(["broker"]).for_each(|part| venue.start(part));
    assert_ends_undisturbed(&mut venue);
}
