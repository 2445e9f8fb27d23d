//! Regulating and being constrained, and changing either while running.

use std::time::Duration;

use sandtable_sdk::*;

use crate::harness::{Harness, LISTEN, managed, messages, seconds};

#[test]
fn only_a_constrained_federate_waits_and_only_for_one_that_regulates() {
    let regulating = Timing::regulating(Duration::from_secs(1));
    let timings = [managed(1), regulating, Timing::constrained(), Timing::free()];
    for (timing, is_constrained) in timings.into_iter().zip([true, false, true, false]) {
        for (other, regulates) in timings.into_iter().zip([true, true, false, false]) {
            let mut federation = Harness::new(["asker", "idler"]);
            let asker = federation.ask("asker", timing, &[Next::AdvanceTo(seconds(5))]);
            federation.ask("idler", other, &[Next::Receive]);
            federation.run_until(seconds(9));
            assert_eq!(asker.borrow().is_empty(), is_constrained && regulates);
        }
    }
}

#[test]
fn one_that_is_not_constrained_still_waits_for_the_clock() {
    let mut federation = Harness::new(["free"]);
    let free = federation.ask("free", Timing::free(), &[Next::AdvanceTo(seconds(5))]);
    federation.run_until(seconds(4));
    assert_eq!(federation.0.status().federates[0].wait(), federate_status::Wait::Clock);
    federation.run();
    assert_eq!(*free.borrow(), ["grant 5"]);
}

#[test]
fn a_stall_names_the_federate_that_the_others_wait_for() {
    let mut federation = Harness::new(["a", "b", "idler"]);
    for name in ["a", "b"] {
        federation.ask(name, managed(1), &[Next::AdvanceTo(seconds(5))]);
    }
    federation.ask("idler", managed(1), &[Next::AdvanceTo(seconds(2)), Next::Receive]);
    let waits = "a, b wait for idler (waiting at 00:00:02) to move on; idler waits for a message";
    assert_eq!(federation.error(), format!("the federation can go no further: {waits}"));
}

/// The timestamps of one that sends as early as it may at 0, 1, 2 and 3 seconds, and changes its
/// timing in the first of those steps.
fn stamps(before: Timing, after: Timing) -> Vec<String> {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.listen_to_notes("ear");
    federation.join_as("sender", before, move |step, classes, outbox| {
        classes.say(outbox, EVERYONE, "");
        outbox.set_timing(after);
        if step < 3 { Next::AdvanceTo(seconds(step as i64 + 1)) } else { Next::Resign }
    });
    federation.run();
    messages(&ear).iter().map(|line| line.replace(" sender ", "")).collect()
}

#[test]
fn a_longer_lookahead_holds_at_once() {
    assert_eq!(stamps(managed(1), managed(5)), ["1", "6", "7", "8"]);
}

#[test]
fn a_shorter_lookahead_allows_nothing_that_the_longer_one_ruled_out() {
    assert_eq!(stamps(managed(3), managed(1)), ["3", "3", "3", "4"]);
}

#[test]
fn messages_have_timestamps_for_as_long_as_their_sender_regulates() {
    assert_eq!(stamps(Timing::constrained(), managed(1)), ["-", "2", "3", "4"]);
    assert_eq!(stamps(managed(1), Timing::constrained()), ["1", "-", "-", "-"]);
}

#[test]
fn one_that_begins_to_regulate_sends_only_for_later_than_the_others_have_been_granted() {
    let mut federation = Harness::new(["ahead", "behind"]);
    let ahead = federation.join("ahead", |step, classes, outbox| {
        if step > 0 {
            return LISTEN;
        }
        outbox.subscribe(&classes.note);
        Next::AdvanceTo(seconds(9))
    });
    federation.join_as("behind", Timing::constrained(), |step, classes, outbox| {
        match step {
            1 => outbox.set_timing(managed(1)),
            2 => classes.say(outbox, EVERYONE, "hi"),
            _ => {}
        }
        if step < 2 { Next::AdvanceTo(seconds(1)) } else { Next::Resign }
    });
    federation.run();
    assert_eq!(messages(&ahead), ["9.000001 behind hi"]);
}

#[test]
fn one_that_ceases_to_be_constrained_gets_what_waited_for_it_at_once() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.join_as("ear", Timing::constrained(), |step, classes, outbox| {
        outbox.subscribe(&classes.note);
        if step == 1 {
            outbox.set_timing(Timing::free());
        }
        if step < 2 { Next::AdvanceTo(seconds(1)) } else { Next::Resign }
    });
    federation.act("sender", |classes, outbox| {
        outbox.set_time(seconds(5));
        classes.say(outbox, EVERYONE, "hi");
    });
    federation.run();
    assert_eq!(*ear.borrow(), ["grant 1", "grant 1", "- sender hi"]);
}

#[test]
fn one_that_becomes_constrained_ahead_of_the_others_gets_its_past_in_receive_order() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.join_as("ear", Timing::free(), |step, classes, outbox| {
        outbox.subscribe(&classes.note);
        if step == 0 {
            return Next::AdvanceTo(seconds(3));
        }
        outbox.set_timing(Timing::constrained());
        LISTEN
    });
    federation.join("sender", |step, classes, outbox| {
        if step > 1 {
            classes.say(outbox, EVERYONE, &step.to_string());
        }
        if step < 3 { Next::AdvanceTo(seconds(step as i64 + 1)) } else { Next::Resign }
    });
    federation.run();
    assert_eq!(messages(&ear), ["- sender 2", "4 sender 3"]);
}

#[test]
fn nobody_becomes_a_watcher_or_ceases_to_be_one() {
    for (before, after) in [(Timing::free(), Timing::watcher()), (Timing::watcher(), managed(1))] {
        let error = Harness::new(["a"]).try_join("a", before, move |_, _, outbox| {
            outbox.set_timing(after);
            Next::Receive
        });
        assert!(error.unwrap_err().to_string().ends_with("a watcher after entering"));
    }
}
