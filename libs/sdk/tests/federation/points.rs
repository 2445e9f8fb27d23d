use sandtable_sdk::*;

use crate::harness::{Harness, LISTEN, Log, managed, seconds};

/// Registers and achieves the point "go" as it starts, and then waits for news.
fn meet(
    federation: &mut Harness<'_>,
    name: &str,
    federates: &'static [&str],
    succeeds: bool,
) -> Log {
    federation.join_as(name, Timing::free(), move |step, _, outbox| {
        if step == 0 {
            outbox.set_tag(b"now");
            outbox.register_point("go", federates);
            outbox.achieve_point("go", succeeds);
        }
        Next::Receive
    })
}

fn news(log: &Log) -> Vec<String> {
    let is_news =
        |line: &&String| line.starts_with("announced") || line.starts_with("synchronised");
    log.borrow().iter().filter(is_news).cloned().collect()
}

#[test]
fn everyone_may_register_a_point_and_all_but_the_watchers_hear_who_failed() {
    let mut federation = Harness::new(["a", "b", "watcher"]);
    let watcher = federation.ask("watcher", Timing::watcher(), &[LISTEN]);
    let logs = [meet(&mut federation, "a", &[], true), meet(&mut federation, "b", &[], false)];
    federation.run();
    for log in &logs {
        assert_eq!(news(log), ["announced go #now", "synchronised go, but b failed"]);
    }
    assert_eq!(*watcher.borrow(), ["stop 0"]);
}

#[test]
fn a_point_for_named_federates_leaves_the_others_out() {
    let mut federation = Harness::new(["a", "b", "other"]);
    let other = federation.listen_to_notes("other");
    let [a, _] = ["a", "b"].map(|name| meet(&mut federation, name, &["a", "b"], true));
    federation.run();
    assert_eq!(news(&a), ["announced go #now", "synchronised go"]);
    assert_eq!(*other.borrow(), ["stop 0"]);
}

#[test]
fn a_late_joiner_must_achieve_an_open_point_too_and_one_that_leaves_is_excused() {
    let mut federation = Harness::of(Federation::new().open().federate("a").federate("leaver"));
    let a = meet(&mut federation, "a", &[], true);
    federation.act("leaver", |_, _| {});
    federation.run_until(seconds(1));
    let late = federation.join("late", |step, _, outbox| {
        if step == 1 {
            outbox.achieve_point("go", true);
        }
        if step == 0 { Next::AdvanceTo(seconds(30)) } else { Next::Receive }
    });
    federation.run_until(seconds(20));
    let status = federation.0.status().federates.remove(0);
    assert_eq!((status.point.as_str(), status.waits_for), ("go", vec!["late".into()]));
    federation.run_until(seconds(30));
    assert_eq!(news(&a), ["announced go #now", "synchronised go"]);
    assert_eq!(news(&late), news(&a));
}

#[test]
fn a_point_does_not_wait_for_a_named_federate_that_has_left_already() {
    let mut federation = Harness::new(["a", "gone"]);
    federation.join("gone", |_, _, _| Next::Resign);
    let a = meet(&mut federation, "a", &["a", "gone"], true);
    federation.run();
    assert_eq!(news(&a), ["announced go #now", "synchronised go"]);
}

#[test]
fn achieving_a_point_that_is_not_open_is_an_error() {
    let error = Harness::new(["a"]).try_join("a", managed(1), |_, _, outbox| {
        outbox.achieve_point("go", true);
        Next::Receive
    });
    let cause = "it achieved \"go\", which is no open point of its own";
    assert_eq!(error.unwrap_err().to_string(), format!("federate a failed: {cause}"));
}
