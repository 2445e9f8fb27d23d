//! `sandtable status`, `sandtable clock`, and the log of a stall.

use sandtable_broker::Notice;
use serde_json::Value;

use super::ticker::Script::ResignAt;
use super::ticker::Stage;
use crate::harness::{Desk, list};

#[test]
fn the_clock_holds_and_steps_every_federate_together() {
    let mut stage = Stage::new(&["--paused"], &["a", "b"]);
    let tickers = ["a", "b"].map(|name| stage.tick("", name, ResignAt(200)));
    stage.await_rest(2, 0);
    assert_eq!(stage.call(&["clock", "step"]), "00:00:01, paused\n");
    stage.await_rest(2, 1);
    assert_eq!(stage.call(&["clock", "step", "10s"]), "00:00:11, paused\n");
    stage.await_rest(2, 11);
    assert!(stage.call(&["status"]).ends_with("a, b wait for the paused clock\n"));

    let paced = stage.call(&["clock", "speed", "0.001"]);
    assert_eq!(paced, "00:00:11, paused, and then at 0.001× real time\n");
    assert!(stage.call(&["clock", "resume"]).ends_with(", at 0.001× real time\n"));
    assert!(stage.call(&["clock", "pause"]).starts_with("00:00:11"));
    let status: Value = serde_json::from_str(&stage.call(&["status", "--json"])).unwrap();
    for federate in list(&status, "federates") {
        let times = ["time_us", "requested_us", "lookahead_us"].map(|key| federate[key].as_i64());
        assert_eq!(times, [11_000_000, 12_000_000, 1_000_000].map(Some));
    }

    stage.call(&["clock", "stop"]);
    assert_eq!(stage.broker.await_ending().reason, "it was stopped by hand");
    assert!(tickers.into_iter().all(|ticker| ticker.join().unwrap().is_ok()));
}

#[test]
fn a_stall_is_logged_in_the_words_of_the_status() {
    let mut stage = Stage::new(&["--stall-after", "0.1s"], &["early", "late"]);
    stage.tick("", "early", ResignAt(1));
    let cause = stage.broker.await_notice(|notice| match notice {
        Notice::Stalled { cause, .. } => Some(cause),
        _ => None,
    });
    assert_eq!(cause, "early waits for late (not joined) to start");
    assert!(stage.desk.read("broker.log").contains(&format!("WARN stalled: {cause}")));
    assert!(stage.call(&["status"]).ends_with(&format!("{cause}\n")));
}

#[test]
fn status_says_how_to_find_a_broker_when_there_is_none() {
    let output = Desk::new().call(&["status"]);
    assert_eq!(output.code, Some(1));
    assert!(output.stderr.contains("no run is under way in runs/"), "{output:?}");
}
