use std::cell::Cell;
use std::rc::Rc;

use sandtable_sdk::*;

use crate::harness::{Classes, Harness, LISTEN, messages, seconds};

/// What a federate hears that changes its subscriptions in a step every two seconds.
fn hear(changes: &'static [fn(&Classes, &mut Outbox)]) -> Vec<String> {
    let mut federation = Harness::new(["ear", "owner"]);
    federation
        .listen("owner", |classes, outbox| drop(classes.make_red_ball(outbox, "b", EVERYONE)));
    let ear = federation.join("ear", |step, classes, outbox| {
        let Some(change) = changes.get(step) else { return Next::Resign };
        change(classes, outbox);
        Next::AdvanceTo(seconds(2 * step as i64 + 2))
    });
    federation.run();
    messages(&ear)
}

#[test]
fn unsubscribing_removes_objects_and_subscribing_again_discovers_them_anew() {
    let heard = hear(&[
        |classes, outbox| outbox.subscribe(&classes.ball),
        |classes, outbox| outbox.unsubscribe(&classes.ball),
        |classes, outbox| outbox.subscribe(&classes.ball),
    ]);
    assert_eq!(heard, ["1 ball b", "1 update x y", "3 removal", "5 ball b", "5 update x y"]);
}

#[test]
fn a_wider_subscription_brings_the_new_members_and_no_second_discovery() {
    let heard = hear(&[
        |classes, outbox| outbox.subscribe_to_members(&classes.ball, &[classes.x]),
        |classes, outbox| outbox.subscribe_to_members(&classes.ball, &[classes.y]),
        |classes, outbox| outbox.subscribe(&classes.red),
        |classes, outbox| outbox.unsubscribe(&classes.red),
    ]);
    assert_eq!(heard, ["1 ball b", "1 update x", "3 update y", "5 update dark"]);
}

#[test]
fn an_update_for_later_than_its_objects_deletion_is_dropped() {
    let mut federation = Harness::new(["ear", "owner"]);
    let ear = federation.listen("ear", |classes, outbox| outbox.subscribe(&classes.ball));
    federation.act("owner", |classes, outbox| {
        let ball = classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.set_time(seconds(5));
        outbox.update(&ball, &[(classes.x, b"too late")]);
        outbox.set_time(seconds(4));
        outbox.delete(ball);
    });
    federation.run();
    assert_eq!(messages(&ear), ["1 ball b", "1 update x y", "4 removal"]);
}

#[test]
fn a_request_for_a_class_goes_to_the_owner_of_each_object_that_the_asker_may_see() {
    let mut federation = Harness::new(["asker", "open", "secret"]);
    let [open, secret] = [("open", EVERYONE), ("secret", "blue")].map(|(name, audience)| {
        federation.listen(name, move |classes, outbox| {
            classes.make_red_ball(outbox, name, audience);
        })
    });
    federation.act("asker", |classes, outbox| {
        outbox.set_time(seconds(2));
        outbox.set_tag(b"please");
        outbox.request_update(&classes.ball, None, &[]);
    });
    federation.run();
    assert_eq!(messages(&open), ["2 request for 2 #please"]);
    assert_eq!(messages(&secret), [""; 0]);
}

#[test]
fn a_request_for_one_object_names_only_that_one() {
    let mut federation = Harness::new(["asker", "owner"]);
    let id = Rc::new(Cell::new(None));
    let made = id.clone();
    let owner = federation.listen("owner", move |classes, outbox| {
        made.set(Some(classes.make_red_ball(outbox, "wanted", EVERYONE).id()));
        classes.make_red_ball(outbox, "other", EVERYONE);
    });
    federation.join("asker", move |step, classes, outbox| {
        if step == 1 {
            outbox.request_update(&classes.red, id.get(), &[classes.shade]);
        }
        if step == 0 { Next::AdvanceTo(seconds(2)) } else { LISTEN }
    });
    federation.run();
    assert_eq!(messages(&owner), ["3 request for 1"]);
}
