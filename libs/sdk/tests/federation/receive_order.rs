use sandtable_sdk::*;

use crate::harness::{Harness, LISTEN, managed, messages, seconds};

#[test]
fn a_message_is_in_receive_order_if_marked_or_if_its_sender_does_not_regulate() {
    let mut federation = Harness::new(["ear", "free", "managed"]);
    let ear = federation.ask("ear", managed(1), &[Next::AdvanceTo(seconds(5))]);
    federation.join_as("free", Timing::free(), |_, classes, outbox| {
        classes.say(outbox, EVERYONE, "plain");
        Next::Resign
    });
    federation.act("managed", |classes, outbox| {
        classes.say(outbox, EVERYONE, "plain");
        outbox.set_receive_order(true);
        classes.say(outbox, EVERYONE, "marked");
    });
    federation.run();
    assert_eq!(messages(&ear), ["- free plain", "- managed marked", "1 managed plain"]);
}

#[test]
fn a_request_to_receive_brings_a_step_with_no_advance_and_no_timestamped_message() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.ask("ear", Timing::constrained(), &[Next::Receive, LISTEN]);
    federation.join("sender", |step, classes, outbox| {
        outbox.set_receive_order(step > 0);
        classes.say(outbox, EVERYONE, &step.to_string());
        if step == 0 { Next::AdvanceTo(seconds(5)) } else { Next::Resign }
    });
    federation.run();
    assert_eq!(*ear.borrow(), ["grant 0", "- sender 1", "grant 1", "1 sender 0"]);
}

/// Waits for a time that never comes, and repeats what it hears meanwhile.
struct Echo(Class);

impl Federate for Echo {
    fn timing(&self) -> Timing {
        managed(1)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.0);
        outbox.subscribe(&self.0);
        Ok(Next::AdvanceTo(LogicalTime::NEVER))
    }

    fn step(&mut self, inbox: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        assert!(inbox.stop_reason().is_some() && inbox.messages().next().is_none());
        Ok(Next::Resign)
    }

    fn receive(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<(), Failure> {
        for message in inbox.messages() {
            outbox.send(&self.0, EVERYONE, &message.values().collect::<Vec<_>>());
        }
        Ok(())
    }
}

#[test]
fn a_federate_can_reply_while_it_waits_for_a_grant() {
    let mut federation = Harness::new(["asker", "echo"]);
    federation.0.join("echo", |briefing| Ok(Echo(briefing.interaction_class("Note")?))).unwrap();
    let asker = federation.join("asker", |step, classes, outbox| {
        if step > 0 {
            return Next::Resign;
        }
        outbox.subscribe(&classes.note);
        outbox.set_receive_order(true);
        classes.say(outbox, EVERYONE, "ping");
        Next::Receive
    });
    federation.run();
    assert_eq!(*asker.borrow(), ["grant 0", "- echo ping"]);
}

#[test]
fn an_update_in_receive_order_never_overtakes_its_objects_discovery() {
    let mut federation = Harness::new(["constrained", "free", "owner"]);
    let [constrained, free] =
        [("constrained", managed(1)), ("free", Timing::free())].map(|(name, timing)| {
            federation.join_as(name, timing, |_, classes, outbox| {
                outbox.subscribe(&classes.ball);
                LISTEN
            })
        });
    federation.listen("owner", |classes, outbox| {
        outbox.set_time(seconds(5));
        let ball = classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.set_receive_order(true);
        outbox.update(&ball, &[(classes.x, b"hasty")]);
    });
    federation.run();
    assert_eq!(messages(&constrained), ["5 ball b", "5 update x y", "5 update hasty"]);
    assert_eq!(messages(&free), ["- ball b", "- update x y", "- update hasty"]);
}
