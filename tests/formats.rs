//! What each version of a stored format looks like. These samples are never rewritten.

use std::collections::BTreeMap;

use sandtable_access::{Credentials, Right};
use sandtable_broker::{Core, Federation};
use sandtable_recording::Recording;
use sandtable_recording::journal::{self, Entry};

use crate::harness::{Desk, find, project};

#[test]
fn an_exercise_and_its_tables_of_version_1_run() {
    let path = project("tests/samples/v1/inputs/exercise.toml");
    let summary = Desk::new().run(&[path.to_str().unwrap(), "--in-process"]);
    assert_eq!((&summary["name"], &summary["seed"]), (&"Sample".into(), &5.into()));
    assert_eq!(find(&summary, "tasks", "T1")["status"], "completed");
}

#[test]
fn a_summary_has_every_key_of_version_1() {
    let sample = std::fs::read_to_string(project("tests/samples/v1/summary.json")).unwrap();
    let sample: serde_json::Value = serde_json::from_str(&sample).unwrap();
    let summary = Desk::new().run(&["--until", "10s", "--in-process"]);
    for pointer in ["", "/tasks/0", "/sides/0", "/units/0"] {
        let [old, new] =
            [&sample, &summary].map(|json| json.pointer(pointer).unwrap().as_object().unwrap());
        assert!(old.keys().all(|key| new.contains_key(key)), "{new:#?}");
    }
}

#[test]
fn a_federation_file_of_version_1_opens() {
    let federation = Federation::load(&project("tests/samples/v1/inputs/federation.toml")).unwrap();
    assert_eq!(
        Core::new(federation).unwrap().catalogue().federates,
        ["c2-gateway", "cgf", "mas-blue"]
    );
}

#[test]
fn a_recording_and_a_journal_of_version_1_open_whole() {
    let recording = Recording::open(&project("tests/samples/v1/recording.mcap")).unwrap();
    let last = recording.steps().unwrap().map(Result::unwrap).last().unwrap();
    assert_eq!(
        (recording.seed, recording.inputs.len(), last.sender.as_str()),
        (5, 7, "c2-gateway")
    );
    let entries = journal::read(&project("tests/samples/v1/journal.jsonl")).unwrap();
    assert!(matches!(
        entries[..],
        [Entry::Start { seed: 5, .. }, Entry::Digest { .. }, Entry::End { time_us, .. }] if time_us == last.time_us
    ));
}

#[test]
fn a_batch_of_version_1_opens_whole() {
    let (desk, path) = (Desk::new(), project("tests/samples/v1/batch"));
    let output = desk.call(&["merge", path.to_str().unwrap(), "--out", "whole"]);
    assert_eq!(output.code, Some(0), "{output:#?}");
    let rows = |text: String| {
        let mut table = csv::Reader::from_reader(text.as_bytes());
        table.deserialize().collect::<Result<Vec<BTreeMap<String, String>>, _>>().unwrap()
    };
    let old = rows(std::fs::read_to_string(path.join("runs.csv")).unwrap());
    let new = rows(desk.read("whole/runs.csv"));
    assert_eq!((old.len(), new.len()), (2, 2));
    for (old, new) in old.iter().zip(&new) {
        assert!(old.iter().all(|(column, value)| new[column] == *value), "{new:#?}");
    }
}

#[test]
fn a_branch_of_version_1_runs_with_its_order_and_its_objective() {
    let path = project("tests/samples/v1/batch/cases/1");
    let summary = Desk::new().run(&[path.to_str().unwrap(), "--in-process"]);
    assert_eq!(find(&summary, "tasks", "T2")["status"], "completed");
    assert_eq!(summary["verdict"]["objectives"][0]["held"], true);
}

#[test]
fn credentials_of_version_1_open_whole() {
    let read =
        |part| Credentials::read(&project(&format!("tests/samples/v1/{part}.json"))).unwrap();
    let [broker, instructor] = ["credentials-broker", "credentials-instructor"].map(read);
    assert!(broker.guest(instructor.token.reveal()).unwrap().rights.contains(&Right::Clock));
    assert!(instructor.gateway_token.is_some() && instructor.viewer_secret.is_some());
    instructor.client_settings().unwrap();
    let server = serde_json::to_value(&broker).unwrap()["server"].take();
    assert!(server["certificate"].is_string() && server["key"].is_string());
}

#[test]
fn the_journal_of_a_recovered_run_of_version_1_opens_whole() {
    let entries = journal::read(&project("tests/samples/v1/recovered.jsonl")).unwrap();
    assert!(
        matches!(
            entries[..],
            [
                Entry::Start { .. },
                Entry::Clock { time_us: 60_000_000, paused: true, speed: None },
                Entry::End { failed: true, .. },
                Entry::Stop { time_us: 60_000_000, .. },
                Entry::End { failed: false, .. }
            ]
        ),
        "{entries:?}"
    );
}

#[test]
fn rules_of_version_1_find_what_they_did() {
    let [run, rules] =
        ["", "/analyst.rules"].map(|name| project(&format!("tests/samples/v1{name}")));
    let output =
        Desk::new().call(&["analyse", run.to_str().unwrap(), "--rules", rules.to_str().unwrap()]);
    assert!(
        output.stdout.contains("A has arrived") && output.stdout.contains("Fulfilled: T1 is done"),
        "{output:?}"
    );
}
