//! The four time requests, and zero lookahead.

use sandtable_sdk::*;

use crate::harness::{Harness, managed, seconds};

/// The log of one that makes these requests, while another sends a note in round 0 of two seconds, and
/// one in round 1.
fn hear_two_rounds(requests: &[Next]) -> Vec<String> {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.ask("ear", managed(0), requests);
    federation.join_as("sender", managed(0), |step, classes, outbox| {
        outbox.set_time(seconds(2));
        classes.say(outbox, EVERYONE, &format!("round {step}"));
        if step == 0 { Next::AdvanceToAvailable(seconds(2)) } else { Next::Resign }
    });
    federation.run();
    ear.take()
}

#[test]
fn the_plain_requests_are_granted_after_all_rounds() {
    for request in [Next::AdvanceTo(seconds(2)), Next::MessageUntil(seconds(9))] {
        assert_eq!(
            hear_two_rounds(&[request]),
            ["grant 2", "2 sender round 0", "2 sender round 1"]
        );
    }
}

#[test]
fn the_available_requests_are_granted_round_by_round() {
    for request in [Next::AdvanceToAvailable(seconds(2)), Next::MessageUntilAvailable(seconds(9))] {
        let expected = ["grant 2", "2 sender round 0", "grant 2", "2 sender round 1"];
        assert_eq!(hear_two_rounds(&[request; 2]), expected);
    }
}

#[test]
fn a_request_for_the_next_message_is_granted_its_limit_if_none_comes_by_then() {
    for request in [Next::MessageUntil(seconds(1)), Next::MessageUntilAvailable(seconds(1))] {
        assert_eq!(hear_two_rounds(&[request]), ["grant 1"]);
    }
}

#[test]
fn a_request_for_infinity_is_granted_only_as_the_last_step() {
    let expected = ["stop 2", "2 sender round 0", "2 sender round 1"];
    assert_eq!(hear_two_rounds(&[Next::AdvanceTo(LogicalTime::NEVER)]), expected);
}

#[test]
fn with_zero_lookahead_a_question_is_answered_within_the_same_time() {
    let mut federation = Harness::new(["asker", "oracle"]);
    let [asker, _] = [("asker", 0), ("oracle", 1)].map(|(name, speaks_in)| {
        federation.join_as(name, managed(0), move |step, classes, outbox| {
            outbox.subscribe(&classes.note);
            if step == speaks_in {
                classes.say(outbox, EVERYONE, "hi");
            }
            Next::MessageUntilAvailable(LogicalTime::NEVER)
        })
    });
    federation.run();
    assert_eq!(*asker.borrow(), ["grant 0", "0 oracle hi", "stop 0"]);
}

#[test]
fn after_a_plain_request_zero_lookahead_sends_from_the_next_microsecond_on() {
    let mut federation = Harness::new(["a"]);
    federation.join_as("a", managed(0), |step, classes, outbox| {
        outbox.set_time(outbox.now());
        classes.say(outbox, EVERYONE, &step.to_string());
        Next::AdvanceTo(seconds(2))
    });
    let cause = "it sent a message for 00:00:02, but may send from 00:00:02.000001 on";
    assert_eq!(federation.error(), format!("federate a failed: {cause}"));
}

/// Notes the available time in its one step, at a second.
struct Surveyor(Option<LogicalTime>);

impl Federate for Surveyor {
    fn timing(&self) -> Timing {
        managed(1)
    }

    fn start(&mut self, _: &mut Outbox) -> Result<Next, Failure> {
        Ok(Next::AdvanceTo(seconds(1)))
    }

    fn step(&mut self, inbox: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        self.0 = inbox.available_time();
        Ok(Next::Resign)
    }
}

#[test]
fn the_available_time_is_the_earliest_that_another_can_send_for() {
    for (timing, expected) in [(managed(3), Some(seconds(13))), (Timing::constrained(), None)] {
        let mut surveyor = Surveyor(Some(LogicalTime::ZERO));
        let mut federation = Harness::new(["other", "surveyor"]);
        federation.ask("other", timing, &[Next::AdvanceTo(seconds(10))]);
        federation.0.join("surveyor", |_| Ok(&mut surveyor)).unwrap();
        federation.run();
        drop(federation);
        assert_eq!(surveyor.0, expected);
    }
}
