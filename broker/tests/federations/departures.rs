//! Leaving and stopping at moments that the local broker of the SDK cannot bring about.

use sandtable_broker::Record;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Join, PointAchievement, PointRegistration, Up};
use sandtable_recording::journal::Entry;

use crate::model::{self, BALL, NEVER, NOTE, WATCHER, note, timing};
use crate::table::{RECEIVE, RESIGN, Table, advance_to};

fn pair() -> Table {
    Table::new(0, &[("a", timing(Some(1), true)), ("b", timing(Some(1), true))])
}

#[test]
fn one_that_updates_or_deletes_anothers_object_is_evicted_and_nobody_hears_of_it() {
    let forgeries: [fn(u64) -> Batch; 2] =
        [|id| model::update(BALL, 3, id, &[(0, 666)]), |id| model::delete(BALL, 3, id)];
    for forge in forgeries {
        let mut table = pair();
        let ball = table.first_object("a");
        table.subscribe("a", &[BALL], vec![model::register(BALL, 1, ball, "ball")], advance_to(9));
        table.answer("b", vec![forge(ball)], advance_to(9));
        assert_eq!(table.turn("a").unwrap().batches, []);
        let status = table.core.status();
        assert!(status.federates[1].failure.contains("has registered no object"), "{status:?}");
        assert_eq!(status.objects, 1);
    }
}

#[test]
fn a_step_that_is_cut_off_does_not_count() {
    let mut table = pair();
    table.subscribe("a", &[NOTE], vec![], advance_to(9));
    table.answer("b", vec![note(NOTE, 5, 1)], advance_to(1));
    table.send("b", Up { batches: vec![note(NOTE, 5, 2)], ..Up::default() });
    table.disconnect("b");
    assert_eq!(table.texts("a"), [1]);
}

#[test]
fn the_objects_of_one_that_is_cut_off_while_it_waits_for_a_far_time_go_at_once() {
    let mut table = pair();
    let ball = table.first_object("b");
    table.answer("b", vec![model::register(BALL, 1, ball, "ball")], advance_to(1_000));
    table.subscribe("a", &[BALL], vec![], advance_to(5));
    table.disconnect("b");
    table.answer("a", vec![], model::advance(NEVER, true, false));
    assert_eq!(table.turn("a").unwrap().batches[0].kind(), Kind::Delete);
    assert_eq!(table.granted("a"), Some(6));
}

#[test]
fn an_eviction_after_the_stop_is_not_for_a_replay_to_repeat() {
    let mut table = pair();
    for name in ["a", "b"] {
        table.answer(name, vec![], advance_to(NEVER));
    }
    assert!(table.is_stopped("b"));
    table.disconnect("b");
    let mut records = std::iter::from_fn(|| table.core.poll_record());
    assert!(!records.any(|record| matches!(record, Record::Journal(Entry::Eviction { .. }))));
}

#[test]
fn a_second_join_is_an_error_in_any_frame_of_a_turn() {
    let mut table = pair();
    table.send("a", Up::default());
    table.send("a", Up { join: Some(Join::default()), request: Some(RECEIVE), ..Up::default() });
    assert_eq!(table.core.status().federates[0].failure, "it asked to join a second time");
}

#[test]
fn a_federation_ends_although_a_lookahead_reaches_to_the_end_of_time() {
    let mut table = Table::new(0, &[("a", timing(Some(NEVER - 1), true))]);
    table.answer("a", vec![], advance_to(5));
    table.answer("a", vec![], RESIGN);
    assert_eq!(table.core.ending().unwrap().reason, "every federate has left");
}

#[test]
fn a_watcher_that_waits_for_a_paused_clock_does_not_keep_a_federation_going() {
    let mut table = Table::new(0, &[("a", timing(None, false)), ("watcher", WATCHER)]);
    table.core.handle_limit(LogicalTime::ZERO);
    table.answer("watcher", vec![], advance_to(5));
    table.answer("a", vec![], RESIGN);
    assert!(table.is_stopped("watcher"));
}

#[test]
fn one_that_comes_back_is_not_asked_about_the_objects_of_its_last_stay() {
    let mut table = Table::new(0, &[("a", timing(Some(1), true)), ("b", timing(Some(5), true))]);
    let ball = table.first_object("b");
    table.answer("a", vec![], advance_to(5));
    table.answer("b", vec![model::register(BALL, 5, ball, "ball")], advance_to(5));
    table.answer("b", vec![], RESIGN);
    table.join("b", timing(Some(1), true));
    table.answer("b", vec![], advance_to(7));
    let request = Batch { kind: Kind::RequestUpdate.into(), ..model::update(BALL, 6, ball, &[]) };
    table.answer("a", vec![request], advance_to(7));
    assert_eq!(table.turn("b").unwrap().batches, []);
}

#[test]
fn one_that_fails_before_the_start_is_awaited_again_and_keeps_its_part_in_a_point() {
    let mut table = pair();
    let (label, federates) = (String::from("ready"), vec!["a".into(), "b".into()]);
    let frame = Up {
        achieve_points: vec![PointAchievement { label: label.clone(), failed: false }],
        register_points: vec![PointRegistration { label, federates, ..Default::default() }],
        request: Some(RECEIVE),
        ..Up::default()
    };
    table.send("a", frame);
    table.disconnect("b");
    assert_eq!(table.waits(), ["a waits for b (not joined) to start"]);
    table.join("b", timing(Some(1), true));
    table.answer("b", vec![], RECEIVE);
    let announced = table.turn("b").map(|frame| frame.points[0].label.clone());
    assert_eq!(announced.as_deref(), Some("ready"));
}
