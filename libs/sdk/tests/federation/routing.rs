use sandtable_sdk::*;

use crate::harness::{Harness, managed, messages, seconds};

#[test]
fn a_label_reaches_only_those_who_hold_it() {
    let roster = [RosterEntry::new("blue").audience("blue"), "red".into(), "sender".into()];
    let mut federation = Harness::new(roster);
    let [blue, red] = ["blue", "red"].map(|name| {
        federation.listen(name, |classes, outbox| {
            outbox.subscribe(&classes.note);
            outbox.subscribe_to_members(&classes.red, &[classes.x]);
        })
    });
    federation.act("sender", |classes, outbox| {
        classes.make_red_ball(outbox, "b", "blue");
        classes.say(outbox, "blue", "secret");
        classes.say(outbox, EVERYONE, "open");
    });
    federation.run();
    let expected = ["1 red ball b", "1 update x", "1 sender secret", "1 sender open", "11 removal"];
    assert_eq!(messages(&blue), expected);
    assert_eq!(messages(&red), ["1 sender open"]);
}

#[test]
fn a_subclass_arrives_as_the_subscribed_class_with_its_members_only() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.listen("ear", |classes, outbox| outbox.subscribe(&classes.ball));
    federation.act("sender", |classes, outbox| {
        let ball = classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.update(&ball, &[(classes.shade, b"light")]);
        outbox.delete(ball);
    });
    federation.run();
    assert_eq!(messages(&ear), ["1 ball b", "1 update x y", "1 removal"]);
}

#[test]
fn a_later_subscription_discovers_objects_with_their_latest_values() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.join("ear", |step, classes, outbox| {
        if step > 0 {
            outbox.subscribe(&classes.red);
        }
        if step < 3 { Next::AdvanceTo(seconds(4 + step as i64)) } else { Next::Resign }
    });
    federation.act("sender", |classes, outbox| {
        let ball = classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.update(&ball, &[(classes.y, b"newer")]);
    });
    federation.run();
    assert_eq!(messages(&ear), ["5 red ball b", "5 update x newer dark"]);
}

#[test]
fn two_objects_cannot_share_a_name() {
    let mut federation = Harness::new(["a", "b"]);
    for name in ["b", "a"] {
        federation.act(name, |classes, outbox| drop(classes.make_red_ball(outbox, "b", EVERYONE)));
    }
    let error = federation.0.run().unwrap_err().to_string();
    assert_eq!(error, "federate b failed: it registered \"b\", but another object has that name");
}

#[test]
fn a_class_must_be_published_before_it_is_sent() {
    let error = Harness::new(["a"]).try_join("a", managed(1), |_, classes, outbox| {
        outbox.send(&classes.note, EVERYONE, &[]);
        Next::Resign
    });
    assert!(error.unwrap_err().to_string().ends_with("it sent Note without publishing that class"));
}

#[test]
fn a_step_larger_than_a_frame_arrives_whole_with_one_grant() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.listen_to_notes("ear");
    let text = |index: usize| index.to_string().repeat(400_000);
    federation.act("sender", move |classes, outbox| {
        (0..9).for_each(|i| classes.say(outbox, EVERYONE, &text(i)))
    });
    federation.run();
    assert!(messages(&ear) == (0..9).map(|i| format!("1 sender {}", text(i))).collect::<Vec<_>>());
    assert_eq!(ear.borrow().iter().filter(|line| line.starts_with("grant")).count(), 1);
}

#[test]
fn an_interaction_arrives_as_the_nearest_subscribed_class_and_never_to_its_sender() {
    let mut federation = Harness::new(["general", "special", "sender"]);
    let general = federation.listen_to_notes("general");
    let special = federation.listen("special", |classes, outbox| outbox.subscribe(&classes.signed));
    let sender = federation.listen("sender", |classes, outbox| {
        outbox.subscribe(&classes.note);
        classes.say(outbox, EVERYONE, "plain");
        outbox.publish(&classes.signed);
        outbox.send(&classes.signed, EVERYONE, &[(classes.text, b"hi"), (classes.by, b"me")]);
    });
    federation.run();
    assert_eq!(messages(&general), ["1 sender plain", "1 sender hi"]);
    assert_eq!(messages(&special), ["1 sender hi me"]);
    assert_eq!(*sender.borrow(), ["stop 1"]);
}

#[test]
fn a_tag_goes_with_each_kind_of_message() {
    let mut federation = Harness::new(["ear", "sender"]);
    let ear = federation.listen("ear", |classes, outbox| {
        outbox.subscribe(&classes.note);
        outbox.subscribe(&classes.ball);
    });
    federation.act("sender", |classes, outbox| {
        outbox.set_tag(b"one");
        let ball = classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.set_tag(b"two");
        outbox.delete(ball);
        classes.say(outbox, EVERYONE, "hi");
    });
    federation.run();
    let expected = ["1 ball b #one", "1 update x y #one", "1 removal #two", "1 sender hi #two"];
    assert_eq!(messages(&ear), expected);
}
