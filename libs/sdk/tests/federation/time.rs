use sandtable_sdk::*;

use crate::harness::{Harness, managed, messages, seconds};

#[test]
fn a_grant_waits_for_all_that_a_slower_federate_could_send() {
    let mut federation = Harness::new(["fast", "slow"]);
    let fast = federation.join("fast", |step, classes, outbox| {
        outbox.subscribe(&classes.note);
        if step == 0 { Next::AdvanceTo(seconds(3)) } else { Next::Resign }
    });
    federation.join("slow", |step, classes, outbox| {
        classes.say(outbox, EVERYONE, "hello");
        if step < 5 { Next::AdvanceTo(outbox.time()) } else { Next::Resign }
    });
    federation.run();
    assert_eq!(*fast.borrow(), ["grant 3", "1 slow hello", "2 slow hello", "3 slow hello"]);
}

#[test]
fn a_message_that_wakes_one_federate_can_wake_another_before_its_own_limit() {
    let mut federation = Harness::new(["first", "relay", "last"]);
    let last = federation.listen("last", |classes, outbox| outbox.subscribe(&classes.red));
    federation.join("relay", |step, classes, outbox| {
        outbox.subscribe(&classes.note);
        if step == 1 {
            outbox.publish(&classes.red);
            outbox.register(&classes.red, "r", EVERYONE);
        }
        Next::MessageUntil(LogicalTime::NEVER)
    });
    federation.act("first", |classes, outbox| {
        outbox.set_time(seconds(5));
        classes.say(outbox, EVERYONE, "go");
    });
    assert_eq!(federation.run().reason(), "every federate waits, and no message is left");
    assert_eq!(*last.borrow(), ["grant 6", "6 red ball r", "stop 11"]);
}

#[test]
fn messages_of_one_time_come_by_sender_name_and_then_in_the_senders_order() {
    let mut federation = Harness::new(["zulu", "alfa", "ear"]);
    let ear = federation.listen_to_notes("ear");
    for name in ["zulu", "alfa"] {
        federation.act(name, |classes, outbox| {
            classes.say(outbox, EVERYONE, "b");
            classes.say(outbox, EVERYONE, "a");
        });
    }
    federation.run();
    assert_eq!(messages(&ear), ["1 alfa b", "1 alfa a", "1 zulu b", "1 zulu a"]);
}

#[test]
fn a_stop_gives_everyone_a_last_step_with_the_messages_up_to_it() {
    let mut federation = Harness::new(["stopper", "sleeper"]);
    let sleeper = federation.join("sleeper", |_, classes, outbox| {
        outbox.subscribe(&classes.note);
        Next::AdvanceTo(seconds(100))
    });
    federation.act("stopper", |classes, outbox| {
        outbox.set_time(seconds(4));
        outbox.stop("enough");
        classes.say(outbox, EVERYONE, "in time");
        outbox.set_time(seconds(5));
        classes.say(outbox, EVERYONE, "too late");
    });
    let finish = federation.run();
    assert_eq!((finish.time(), finish.reason()), (seconds(4), "enough"));
    assert_eq!(*sleeper.borrow(), ["stop 4", "4 stopper in time"]);
}

#[test]
fn sending_inside_the_lookahead_fails_with_both_times() {
    let error = Harness::new(["hasty"]).try_join("hasty", managed(2), |_, classes, outbox| {
        outbox.set_time(seconds(1));
        classes.say(outbox, EVERYONE, "");
        Next::Resign
    });
    assert_eq!(
        error.unwrap_err().to_string(),
        "federate hasty failed: it sent a message for 00:00:01, but may send from 00:00:02 on"
    );
}

#[test]
fn time_does_not_start_before_the_whole_roster_has_joined() {
    let mut federation = Harness::new(["early", "late"]);
    let early = federation.join("early", |_, _, _| Next::AdvanceTo(seconds(1)));
    let error = federation.0.run().unwrap_err().to_string();
    assert_eq!(
        error,
        "the federation can go no further: early waits for late (not joined) to start"
    );
    assert!(early.borrow().is_empty());
}

#[test]
fn strangers_and_doubles_are_refused_and_the_federation_goes_on() {
    let mut federation = Harness::new(["a"]);
    federation.act("a", |_, _| {});
    let mut refusal = |name| {
        federation.try_join(name, managed(1), |_, _, _| Next::Resign).unwrap_err().to_string()
    };
    assert_eq!(refusal("b"), "the broker refused: \"b\" is not on the roster, which has a");
    assert_eq!(refusal("a"), "the broker refused: \"a\" has already joined");
    assert_eq!(federation.run().reason(), "every federate has left");
}
