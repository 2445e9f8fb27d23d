//! No interaction is lost, doubled, late or robbed of its timestamp, and none piles up.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_broker::wire::{self, OUTSIDE};
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Down};

use super::actor::origin;
use super::stance::{Stance, follow};
use crate::model::{NOTE, text};
use crate::network::{Event, Run};
use crate::tally::Reached;

/// Each note that is sent is committed once, in the order that it was sent in. Some may be left if
/// the federation was cut short.
pub fn check_commits(run: &Run, has_settled: bool) {
    let mut under_way = BTreeMap::new();
    let is_note = |batch: &&Batch| batch.kind() == Kind::Interaction && batch.sender != OUTSIDE;
    follow(run, |stances, event| match event {
        Event::Answer(seat, answer) => {
            for batch in answer.batches.iter().filter(is_note) {
                let receive_order = batch.receive_order || !stances[*seat].regulates();
                under_way.insert(text(batch), (batch.time_us, receive_order));
            }
        }
        Event::Committed(batch) if is_note(&batch) => {
            assert_eq!(under_way.remove(&text(batch)), Some((batch.time_us, batch.receive_order)));
        }
        _ => {}
    });
    assert!(!has_settled || under_way.is_empty(), "lost: {under_way:?}");
}

/// A note that has been committed, and that a federate is yet to get.
#[derive(Debug)]
struct Due {
    /// Unset if it was sent in receive order.
    time: Option<i64>,
    must_keep_its_order: bool,
}

pub fn check_deliveries(run: &Run, seat: usize, queue_bytes: usize, reached: &mut Reached) {
    let (mut due, mut is_subscribed) = (BTreeMap::<u64, Due>::new(), false);
    // How far it had run ahead when it became constrained.
    let mut ahead = -1;
    let unburdened = unburdened_turns(run, queue_bytes);
    follow(run, |stances, event| {
        let stance = &stances[seat];
        match event {
            Event::Answer(sender, answer) if *sender == seat => {
                is_subscribed |= !answer.subscribe.is_empty();
                match answer.timing.map(|timing| timing.constrained) {
                    Some(true) if !stance.timing.constrained => {
                        ahead = stance.turn.as_ref().unwrap().time_us;
                    }
                    Some(false) => due.values_mut().for_each(|due| due.must_keep_its_order = false),
                    _ => {}
                }
            }
            Event::Committed(batch) if batch.class == NOTE && is_subscribed => {
                let time = (!batch.receive_order).then_some(batch.time_us);
                let must_keep_its_order = stance.timing.constrained && time > Some(ahead);
                if run.sender(batch) != run.seats[seat] {
                    due.insert(text(batch), Due { time, must_keep_its_order });
                }
            }
            Event::Turn(receiver, frame) if *receiver == seat => {
                if !stance.timing.watcher {
                    check_hold(frame, &due, queue_bytes, &unburdened, reached);
                }
                check_turn(stance, frame, &mut due, reached);
            }
            _ => {}
        }
    });
}

fn notes(frame: &Down) -> impl Iterator<Item = &Batch> {
    frame.batches.iter().filter(|batch| batch.kind() == Kind::Interaction)
}

fn check_turn(stance: &Stance, frame: &Down, due: &mut BTreeMap<u64, Due>, reached: &mut Reached) {
    for batch in notes(frame) {
        let note = due.remove(&text(batch)).unwrap_or_else(|| panic!("{batch:?} is not due"));
        assert!(!(batch.receive_order && note.must_keep_its_order), "{batch:?} is too late");
        assert!(batch.receive_order || note.time == Some(batch.time_us), "{batch:?} was {note:?}");
        reached.note("timestamp order", !batch.receive_order);
        reached.note(
            "receive order while constrained",
            stance.timing.constrained && note.time.is_none(),
        );
    }
    let turn = frame.turn.as_ref().unwrap();
    if stance.timing.watcher {
        reached.note("a watcher's loss", turn.lost > 0);
        return assert_eq!(std::mem::take(due).len() as u64, turn.lost);
    }
    let first_open = turn.time_us + i64::from(stance.is_closed_by(turn));
    for note in due.values() {
        let is_ahead = note.time.is_some_and(|time| turn.interim || time >= first_open);
        let may_wait = stance.timing.constrained && turn.stop.is_none() && is_ahead;
        assert!(may_wait, "{note:?} did not come with {turn:?}");
    }
}

/// The seat and number of each turn that was given to a federate whose own queue cannot have been full.
fn unburdened_turns(run: &Run, queue_bytes: usize) -> BTreeSet<(u64, u64)> {
    let (mut counts, mut turns) = (vec![0; run.seats.len()], BTreeSet::new());
    follow(run, |stances, event| {
        if let Event::Turn(seat, frame) = event {
            counts[*seat] += 1;
            let bytes: usize = frame.batches.iter().map(wire::size).sum();
            let is_unburdened = bytes <= queue_bytes && !stances[*seat].timing.constrained;
            turns.extend(is_unburdened.then_some((*seat as u64, counts[*seat])));
        }
    });
    turns
}

/// Once notes in receive order have filled a queue, no sender adds more than one step to them, unless
/// it has a full queue of its own to work off.
fn check_hold(
    frame: &Down,
    due: &BTreeMap<u64, Due>,
    queue_bytes: usize,
    unburdened: &BTreeSet<(u64, u64)>,
    reached: &mut Reached,
) {
    let is_unstamped = |batch: &&Batch| due.get(&text(batch)).is_some_and(|due| due.time.is_none());
    let (mut bytes, mut steps) = (0, BTreeSet::new());
    for batch in notes(frame).filter(is_unstamped) {
        bytes += wire::size(batch);
        steps.extend(unburdened.get(&origin(text(batch))).filter(|_| bytes > queue_bytes));
    }
    let senders: BTreeSet<_> = steps.iter().map(|step: &&(u64, u64)| step.0).collect();
    assert_eq!(senders.len(), steps.len(), "a sender was not held back: {frame:?}");
    reached.note("a full queue", !steps.is_empty());
}
