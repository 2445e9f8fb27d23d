//! What happens when a federate is slower than those that send to it.

use sandtable_broker::wire;
use sandtable_proto::rti::{Batch, Timing, Up};

use crate::model::{self, BALL, NOTE, OTHER, WATCHER, note, timing};
use crate::table::{RECEIVE, Table, advance_to};

const QUEUE_BYTES: u64 = 2_000;

fn managed(lookahead: i64) -> Timing {
    timing(Some(lookahead), true)
}

fn note_bytes() -> u64 {
    wire::size(&note(NOTE, 0, 0)) as u64
}

/// More than a queue holds.
fn flood(class: u32, time: i64) -> Vec<Batch> {
    (0..=QUEUE_BYTES / note_bytes()).map(|text| note(class, time, text)).collect()
}

/// Sends a note for the next microsecond in each step until it gets no turn, and says how many.
fn send_until_held(table: &mut Table, name: &str) -> u64 {
    for count in 0..1_000 {
        let Some(now) = table.granted(name) else { return count };
        table.answer(name, vec![note(NOTE, now + 1, count)], advance_to(now + 1));
    }
    panic!("{name} is never held back");
}

#[test]
fn a_slow_subscriber_holds_the_sender_back_and_loses_nothing() {
    for (sender, slow) in [(managed(1), timing(None, true)), (timing(None, false), managed(1))] {
        let mut table = Table::new(QUEUE_BYTES, &[("sender", sender), ("slow", slow)]);
        table.subscribe("slow", &[NOTE], vec![], advance_to(0));
        table.answer("sender", vec![], advance_to(0));
        let sent = send_until_held(&mut table, "sender");
        assert_eq!(sent, QUEUE_BYTES / note_bytes() + 1);
        let wait = "sender waits for slow (working at 00:00:00) to work off a full queue";
        assert_eq!(table.waits(), [wait]);
        table.answer("slow", vec![], advance_to(sent as i64));
        assert_eq!(table.texts("slow"), Vec::from_iter(0..sent));
        assert_eq!(table.granted("sender"), Some(sent as i64));
    }
}

#[test]
fn a_subscriber_that_waits_for_a_far_time_is_handed_its_full_queue_early() {
    let mut table = Table::new(QUEUE_BYTES, &[("far", managed(1)), ("sender", managed(1))]);
    table.subscribe("far", &[NOTE], vec![], advance_to(1_000));
    table.answer("sender", flood(NOTE, 1), advance_to(1));
    assert_eq!(table.texts("far").len(), flood(NOTE, 1).len());
    assert_eq!((table.granted("far"), table.granted("sender")), (None, Some(1)));
}

#[test]
fn a_slow_watcher_holds_nobody_back_and_gets_the_latest_value_of_each_attribute() {
    let mut table = Table::new(QUEUE_BYTES, &[("owner", managed(1)), ("slow", WATCHER)]);
    table.subscribe("slow", &[BALL], vec![], advance_to(0));
    table.answer("owner", vec![], advance_to(0));
    let ball = table.first_object("owner");
    let both = model::update(BALL, 1, ball, &[(0, 0), (1, 7)]);
    table.answer("owner", vec![model::register(BALL, 1, ball, "b"), both], advance_to(1));
    for time in 2..=1_000 {
        let update = model::update(BALL, time, ball, &[(0, time as u64)]);
        table.answer("owner", vec![update], advance_to(time));
        assert!(table.queued_bytes("slow") <= QUEUE_BYTES);
    }
    table.answer("slow", vec![], RECEIVE);
    assert_eq!(table.texts("slow"), [7, 1_000]);
    assert_eq!(table.granted("slow"), Some(1_000));
}

#[test]
fn a_slow_watcher_loses_its_oldest_interactions_and_is_told_how_many() {
    let mut table = Table::new(QUEUE_BYTES, &[("sender", timing(None, false)), ("slow", WATCHER)]);
    table.subscribe("slow", &[NOTE], vec![], advance_to(0));
    table.answer("sender", vec![], advance_to(0));
    for text in 0..1_000 {
        table.answer("sender", vec![note(NOTE, 0, text)], advance_to(0));
        assert!(table.queued_bytes("slow") <= QUEUE_BYTES);
    }
    table.answer("slow", vec![], RECEIVE);
    let lost = table.turn("slow").unwrap().turn.unwrap().lost;
    assert!((1..1_000).contains(&lost));
    assert_eq!(table.texts("slow"), Vec::from_iter(lost..1_000));
}

#[test]
fn one_that_is_not_constrained_runs_only_so_far_ahead() {
    let roster = [("fast", timing(Some(1), false)), ("slow", managed(1))];
    let mut table = Table::new(QUEUE_BYTES, &roster);
    table.answer("slow", vec![], advance_to(0));
    assert_eq!(send_until_held(&mut table, "fast"), QUEUE_BYTES / note_bytes() + 1);
    assert_eq!(table.waits(), ["fast waits for slow (working at 00:00:00) to move on"]);
    table.answer("slow", vec![], advance_to(1));
    assert!(table.granted("fast").is_some());
}

#[test]
fn a_regulator_that_waits_for_a_reply_does_not_hold_back_the_one_that_is_to_give_it() {
    let mut table = Table::new(QUEUE_BYTES, &[("asker", managed(10)), ("sender", managed(1))]);
    table.subscribe("asker", &[NOTE], vec![], RECEIVE);
    table.answer("sender", flood(NOTE, 1), advance_to(1));
    assert_eq!(table.granted("sender"), Some(1));
}

#[test]
fn a_stop_reaches_federates_that_hold_each_other_back() {
    let mut table = Table::new(QUEUE_BYTES, &[("a", managed(1)), ("b", managed(1))]);
    for name in ["a", "b"] {
        let frame = Up {
            publish: vec![NOTE],
            subscribe: vec![model::subscription(NOTE)],
            batches: flood(NOTE, 1),
            timing: Some(timing(None, true)),
            request: Some(RECEIVE),
            ..Default::default()
        };
        table.send(name, frame);
    }
    table.core.handle_stop("enough".into());
    assert!(table.is_stopped("a") && table.is_stopped("b"));
}

#[test]
fn a_full_relay_does_not_keep_filling_the_queue_of_one_that_is_further_behind() {
    let (free, constrained) = (timing(None, false), timing(None, true));
    let roster = [("a source", free), ("b relay", timing(Some(1), false)), ("c slow", constrained)];
    let mut table = Table::new(QUEUE_BYTES, &roster);
    table.subscribe("c slow", &[NOTE], vec![], advance_to(0));
    let backlog = [flood(NOTE, 100), flood(NOTE, 100)].concat();
    table.subscribe("b relay", &[OTHER], backlog, advance_to(100));
    table.answer("a source", vec![], advance_to(0));
    table.answer("a source", flood(OTHER, 0), advance_to(0));
    table.answer("c slow", vec![], advance_to(1));
    assert_eq!(table.granted("c slow"), Some(1));
    assert_eq!(table.turn("b relay"), None);
}
