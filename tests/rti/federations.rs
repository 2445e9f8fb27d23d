//! Federations and federates that come and go.

use sandtable_sdk::Error;

use super::ticker::Script::{FailAt, ResignAt};
use super::ticker::{FOM, SECOND, Stage};
use crate::harness::{Broker, Desk};

#[test]
fn one_federation_runs_to_its_end_while_another_waits_and_its_name_is_then_free() {
    let mut stage = Stage::new(&[], &["a", "b"]);
    assert!(stage.create("other", &["a", "b"]));
    assert!(!stage.create("other", &[]));
    let waiting = stage.tick("main", "a", ResignAt(1));
    let others = ["a", "b"].map(|name| stage.tick("other", name, ResignAt(3)));
    let seen = others.map(|ticker| ticker.join().unwrap().unwrap());
    assert_eq!(seen[0], ["1: found b", "2: 1", "3: 2"]);
    assert_eq!(stage.broker.await_ending().reason, "every federate has left");
    assert!(stage.create("other", &[]));

    let unnamed = stage.tick("", "b", ResignAt(1)).join().unwrap().unwrap_err().to_string();
    assert_eq!(unnamed, "the broker refused: name one of the federations \"main\", \"other\"");
    stage.tick("main", "b", ResignAt(1));
    assert_eq!(waiting.join().unwrap().unwrap(), ["1: found b"]);
}

#[test]
fn a_late_join_and_a_failure_leave_the_others_running_and_replay_from_the_journal() {
    let desk = Desk::new();
    desk.write("fom.xml", FOM);
    desk.write("f.toml", "version = 1\nfom = ['fom.xml']\nopen = true\n[[federate]]\nname = 'a'");
    let broker = Broker::start(&desk, &["f.toml", "--paused", "--out", "live"]);
    let mut stage = Stage { desk, broker };
    let first = stage.tick("", "a", ResignAt(9));
    stage.await_rest(1, 0);
    stage.connect("").step(Some(3 * SECOND)).unwrap();
    stage.await_rest(1, 3);
    let late = stage.tick("", "late", FailAt(6));
    stage.await_rest(2, 3);
    stage.connect("").resume().unwrap();
    let Err(Error::Evicted(cause)) = late.join().unwrap() else { panic!("it was not evicted") };
    assert_eq!(cause, "federate late failed: its spring broke");
    let seen = first.join().unwrap().unwrap();
    assert_eq!(seen, ["4: found late", "5: 4", "6: 5", "7: lost late"]);
    let live = stage.broker.await_ending();

    stage.broker = Broker::start(&stage.desk, &["f.toml", "--replay", "live/journal.jsonl"]);
    stage.tick("", "late", ResignAt(100));
    assert_eq!(stage.tick("", "a", ResignAt(9)).join().unwrap().unwrap(), seen);
    assert_eq!(stage.broker.await_ending(), live);
}
