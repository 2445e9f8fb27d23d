//! `sandtable status`, `sandtable clock`, and the log of a stall.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use sandtable_broker::Notice;
use sandtable_sdk::{Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};
use serde_json::Value;

use super::ticker::Script::ResignAt;
use super::ticker::Stage;
use crate::harness::{Desk, await_condition, list};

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

/// Hangs in its first step after the start, until it is let go.
struct Sleeper(Timing, Receiver<()>);

impl Federate for Sleeper {
    fn timing(&self) -> Timing {
        self.0
    }

    fn start(&mut self, _: &mut Outbox) -> Result<Next, Failure> {
        Ok(Next::AdvanceTo(LogicalTime::from_secs(90)))
    }

    fn step(&mut self, _: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        Ok(self.1.recv().map(|()| Next::Resign)?)
    }
}

fn join_sleeper(stage: &Stage, timing: Timing) -> Sender<()> {
    let (mut connection, (wake, woken)) = (stage.connect(""), mpsc::channel());
    thread::spawn(move || connection.run("sleeper", |_| Ok(Sleeper(timing, woken))).map(drop));
    wake
}

#[test]
fn a_watcher_that_hangs_does_not_keep_a_federation_from_ending_well() {
    let mut stage = Stage::new(&["--stall-after", "0.1s"], &["a", "sleeper"]);
    let _wake = join_sleeper(&stage, Timing::watcher());
    stage.tick("", "a", ResignAt(3));
    let ending = stage.broker.await_ending();
    assert_eq!((ending.failed, ending.reason.as_str()), (false, "every federate has left"));
}

#[test]
fn any_other_federate_is_named_and_waited_for_until_the_stop_is_forced() {
    let mut stage = Stage::new(&["--stall-after", "0.1s"], &["sleeper"]);
    let _wake = join_sleeper(&stage, Timing::free());
    await_condition("the grant", || {
        stage.call(&["status"]).starts_with("Federation main: 00:01:30")
    });
    stage.call(&["clock", "stop"]);
    let cause = stage.broker.await_notice(|notice| match notice {
        Notice::Stalled { cause, .. } => Some(cause),
        _ => None,
    });
    assert_eq!(cause, "the end waits for sleeper (working at 00:01:30)");
    stage.call(&["clock", "stop", "--now"]);
    assert!(stage.broker.await_ending().failed);
}

#[test]
fn status_says_how_to_find_a_broker_when_there_is_none() {
    let output = Desk::new().call(&["status"]);
    assert_eq!(output.code, Some(1));
    assert!(output.stderr.contains("no run is under way in runs/"), "{output:?}");
}
