use sandtable_sdk::*;

use crate::harness::{Harness, LISTEN, Log, managed, messages, seconds};

fn watch_balls(federation: &mut Harness<'_>, name: &str) -> Log {
    federation.listen(name, |classes, outbox| outbox.subscribe(&classes.ball))
}

/// Has a ball, and at three seconds sends a note and asks for a time that has passed.
fn join_blunderer(federation: &mut Harness<'_>) {
    federation.join("blunderer", |step, classes, outbox| {
        if step == 0 {
            classes.make_red_ball(outbox, "b", EVERYONE);
            return Next::AdvanceTo(seconds(3));
        }
        classes.say(outbox, EVERYONE, "in a step that does not count");
        Next::AdvanceTo(seconds(2))
    });
}

#[test]
fn a_late_joiner_starts_at_the_federations_time_and_discovers_each_object_once() {
    let mut federation = Harness::of(Federation::new().open().federate("owner"));
    federation.act("owner", |classes, outbox| {
        let [kept, gone] = ["kept", "gone"].map(|n| classes.make_red_ball(outbox, n, EVERYONE));
        outbox.delete(gone);
        for (time, value) in [(4, b"current"), (8, b"further")] {
            outbox.set_time(seconds(time));
            outbox.update(&kept, &[(classes.y, value)]);
        }
    });
    federation.run_until(seconds(5));
    let late = federation.join("late", |step, classes, outbox| {
        assert!(step > 0 || outbox.now() == seconds(5));
        outbox.subscribe(&classes.ball);
        if step == 0 { Next::AdvanceTo(seconds(9)) } else { Next::Resign }
    });
    federation.run();
    let expected = ["5.000001 ball kept", "5.000001 update x current", "8 update further"];
    assert_eq!(messages(&late), expected);
}

#[test]
fn discoveries_are_not_lost_to_a_stop_that_follows_at_once() {
    let mut federation = Harness::new(["owner".into(), RosterEntry::new("late").optional()]);
    federation
        .listen("owner", |classes, outbox| drop(classes.make_red_ball(outbox, "b", EVERYONE)));
    federation.run_until(seconds(5));
    let late = federation.join("late", |_, classes, outbox| {
        outbox.subscribe(&classes.ball);
        Next::AdvanceTo(LogicalTime::NEVER)
    });
    federation.run();
    assert_eq!(*late.borrow(), ["stop 5", "5.000001 ball b", "5.000001 update x y"]);
}

#[test]
fn a_federation_that_waits_does_not_stop_while_a_federate_can_still_come() {
    let mut federation = Harness::new(["ear".into(), RosterEntry::new("late").optional()]);
    let ear = federation.listen_to_notes("ear");
    assert_eq!(federation.error(), "the federation can go no further: ear waits for a message");
    federation.listen("late", |classes, outbox| classes.say(outbox, EVERYONE, "sorry"));
    assert_eq!(federation.run().reason(), "every federate waits, and no message is left");
    assert_eq!(messages(&ear), ["1 late sorry"]);
}

#[test]
fn a_name_may_come_back_and_register_the_same_names_once_its_old_objects_have_gone() {
    let mut federation = Harness::new(["ear", "owner"]);
    let ear = watch_balls(&mut federation, "ear");
    federation.join_as("owner", managed(5), |step, classes, outbox| {
        if step > 0 {
            return Next::Resign;
        }
        classes.make_red_ball(outbox, "b", EVERYONE);
        Next::AdvanceTo(seconds(2))
    });
    federation.run_until(seconds(3));
    federation
        .listen("owner", |classes, outbox| drop(classes.make_red_ball(outbox, "b", EVERYONE)));
    federation.run();
    assert_eq!(
        messages(&ear),
        ["5 ball b", "5 update x y", "7 removal", "7 ball b", "7 update x y"]
    );
}

#[test]
fn a_timing_that_is_set_while_resigning_does_not_move_the_removals() {
    let mut federation = Harness::new(["ear", "owner"]);
    let ear = watch_balls(&mut federation, "ear");
    federation.join("owner", |_, classes, outbox| {
        classes.make_red_ball(outbox, "b", EVERYONE);
        outbox.set_timing(managed(60));
        Next::Resign
    });
    federation.run();
    assert_eq!(messages(&ear), ["1 ball b", "1 update x y", "1 removal"]);
}

#[test]
fn the_objects_of_one_that_resigns_stay_until_the_last_has_been_registered() {
    let mut federation = Harness::new(["ear", "owner"]);
    let ear = watch_balls(&mut federation, "ear");
    federation.join("owner", |_, classes, outbox| {
        outbox.set_time(seconds(9));
        classes.make_red_ball(outbox, "b", EVERYONE);
        Next::Resign
    });
    federation.run();
    assert_eq!(messages(&ear), ["9 ball b", "9 update x y", "9 removal"]);
}

#[test]
fn an_evicted_federate_loses_its_step_and_its_objects_and_the_others_carry_on() {
    let mut federation = Harness::new(["ear", "blunderer"]);
    let ear = federation.listen("ear", |classes, outbox| {
        outbox.subscribe(&classes.note);
        outbox.subscribe(&classes.ball);
    });
    join_blunderer(&mut federation);
    let cause = "it asked for 00:00:02, but has been granted 00:00:03";
    assert_eq!(federation.error(), format!("federate blunderer failed: {cause}"));
    federation.run();
    assert_eq!(messages(&ear), ["1 ball b", "1 update x y", "4 removal"]);
    assert_eq!(federation.0.status().federates[0].failure, cause);
}

#[test]
fn the_federation_fails_with_an_essential_federate() {
    let mut federation = Harness::new(["ear".into(), RosterEntry::new("blunderer").essential()]);
    federation.listen_to_notes("ear");
    join_blunderer(&mut federation);
    assert!(matches!(federation.0.run(), Err(Error::Failed(cause)) if cause.contains("blunderer")));
}

#[test]
fn a_federation_stops_when_all_but_the_watchers_have_left() {
    let mut federation = Harness::new(["actor", "watcher"]);
    let watcher = federation.ask("watcher", Timing::watcher(), &[LISTEN; 2]);
    federation.act("actor", |classes, outbox| classes.say(outbox, EVERYONE, "hi"));
    assert_eq!(federation.run().reason(), "every federate has left");
    assert_eq!(messages(&watcher), ["- actor hi"]);
    assert_eq!(watcher.borrow().last().unwrap(), "stop 11");
}
