//! Orders and reports, when parts of a live exercise are lost.

use std::collections::BTreeSet;

use sandtable_c2::Command;

use super::{Instructor, Venue};
use crate::harness::{await_condition, find};
use crate::live::{Client, order, scenario};

/// Plays three orders, each followed by the death of some parts. Returns the digest and what a client got.
fn play(deaths: [&[&str]; 3]) -> (String, Vec<String>) {
    let mut venue = Venue::new(false, "--live --paused scenario.xml");
    venue.desk.write("scenario.xml", &scenario());
    venue.start_all();
    let mut client = Client::connect(&venue.address_of("gateway"), "").unwrap();
    let orders = [("T1", "A", (0.0, 1.0)), ("T2", "B", (1.0, 1.0)), ("T3", "A", (0.0, 2.0))];
    for ((id, taskee, to), parts) in orders.into_iter().zip(deaths) {
        let document = order(id, taskee, "MOVE", to);
        let receipt = client.send(&document);
        assert!(receipt.starts_with("accepted"), "{receipt}");
        for part in parts {
            venue.kill(part);
            venue.start(part);
            venue.await_log(part, if *part == "broker" { "caught up" } else { "joined as" });
            venue.await_steadiness();
            let receipt = client.send(&document);
            assert!(receipt.starts_with("duplicate"), "{receipt}");
        }
        venue.run_on(900, 1.0);
    }
    client.send(&Command::Stop.to_xml());
    let digest = venue.await_end().unwrap();
    client.drain();
    let summary = serde_json::from_str(&venue.desk.read("held/summary.json")).unwrap();
    for (id, ..) in orders {
        assert_eq!(find(&summary, "tasks", id)["status"], "completed");
    }
    let reports = Vec::from_iter(client.reports().iter().map(|report| format!("{report:?}")));
    (digest, reports)
}

#[test]
fn no_acknowledged_order_is_lost_and_no_report_comes_twice() {
    let undisturbed = play([&[]; 3]);
    assert!(undisturbed.1.len() > 50);
    assert_eq!(BTreeSet::from_iter(&undisturbed.1).len(), undisturbed.1.len());
    assert_eq!(play([&["broker"], &["cgf-1", "broker"], &["mas-1"]]), undisturbed);
}

#[test]
fn a_gateway_that_is_restarted_tells_only_what_is_new() {
    let mut venue = Venue::new(false, "--live --paused scenario.xml");
    venue.desk.write("scenario.xml", &scenario());
    venue.start_all();
    let mut client = Client::connect(&venue.address_of("gateway"), "").unwrap();
    client.send(&order("T1", "A", "MOVE", (0.0, 1.0)));
    venue.run_on(900, 1.0);
    venue.kill("gateway");
    client.drain();
    venue.start("gateway");
    let mut again = Client::connect(&venue.address_of("gateway"), "?only=news").unwrap();
    venue.await_log("gateway", "joined as");
    venue.await_steadiness();
    venue.run_on(300, 1.0);
    again.send(&Command::Stop.to_xml());
    again.drain();
    let (before, after) = (client.reports(), again.reports());
    assert!(before.len() > 10 && after.len() > 10);
    assert_eq!(after.iter().find(|report| before.contains(report)), None);
}

#[test]
fn a_task_that_is_sent_again_from_the_viewer_keeps_its_id() {
    let mut venue = Venue::new(false, "--live --paused scenario.xml");
    venue.desk.write("scenario.xml", &scenario());
    venue.start_all();
    venue.start("viewer");
    venue.address_of("viewer");
    venue.run_on(30, 1.0);
    let link = venue
        .log("viewer")
        .split_whitespace()
        .find(|it| it.starts_with("http"))
        .unwrap()
        .to_owned();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let send = || {
        let form = r#"{"unit": "A", "verb": "MOVE", "route": [[0, 500]]}"#;
        agent
            .post(format!("{link}api/task"))
            .send(form)
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    };
    let board = || {
        agent.get(format!("{link}api/board")).call().unwrap().body_mut().read_to_string().unwrap()
    };
    await_condition("the units", || board().contains(r#""id":"A""#));
    venue.kill("broker");
    assert!(send().contains("send it again"));
    venue.start("broker");
    venue.await_steadiness();
    // Another task takes the next id, as the first would have if it had got through.
    let mut client = Client::connect(&venue.address_of("gateway"), "").unwrap();
    client.send(&order("T1", "B", "MOVE", (1.0, 1.0)));
    venue.run_on(30, 1.0);
    await_condition("the other task", || board().contains("T1"));
    assert!(send().contains("task B1 is accepted"));
}
