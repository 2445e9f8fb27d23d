//! What a turn's times promise.

use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Turn, Up};
use sandtable_recording::journal::Entry;

use super::stance::{Stance, follow};
use crate::network::{Event, Run};
use crate::tally::Reached;

/// Each grant is what was asked for, and no timestamped message comes out of order or in the past.
pub fn check_grants(run: &Run, seat: usize) {
    // The earliest timestamp that may still come, and the latest that has come since the last grant.
    let (mut floor, mut latest) = (0, None);
    follow(run, |stances, event| {
        let (Event::Turn(receiver, frame), stance) = (event, &stances[seat]) else { return };
        let Some(turn) = frame.turn.as_ref().filter(|_| *receiver == seat) else { return };
        for batch in frame.batches.iter().filter(|batch| !batch.receive_order) {
            assert!(stance.timing.constrained, "seat {seat} is not constrained: {batch:?}");
            assert!(batch.time_us >= floor, "{batch:?} is in the past of seat {seat}");
            (floor, latest) = (batch.time_us, Some(batch.time_us));
        }
        assert_eq!(turn.earliest_us.is_some(), stance.regulates());
        let soonest = stance.timing.lookahead_us.map(|lookahead| turn.time_us + lookahead);
        assert!(turn.earliest_us >= soonest, "{turn:?} undercuts {stance:?}");
        if !turn.interim {
            // A last step also has the discoveries of the microsecond after it.
            let until = turn.time_us + i64::from(turn.stop.is_some());
            assert!(latest <= Some(until), "{turn:?} comes with a later message");
            check_time(stance, turn, latest.take());
            floor = floor.max(turn.time_us + i64::from(stance.is_closed_by(turn)));
        }
    });
}

fn check_time(stance: &Stance, turn: &Turn, latest_message: Option<i64>) {
    let Some(before) = &stance.turn else { return };
    let is_right = match stance.advance {
        _ if turn.stop.is_some() => turn.time_us >= before.time_us,
        None if stance.timing.watcher => turn.time_us >= before.time_us,
        None => turn.time_us == before.time_us,
        Some(advance) if advance.next_message && turn.time_us < advance.time_us => {
            latest_message == Some(turn.time_us)
        }
        Some(advance) => turn.time_us == advance.time_us,
    };
    assert!(is_right, "{turn:?} does not answer {stance:?}");
}

/// Nobody sends for earlier than an available time that was given out while it regulated, unless
/// something that could not be foreseen has woken it.
pub fn check_available_times(run: &Run, reached: &mut Reached) {
    let mut floors = vec![0; run.seats.len()];
    follow(run, |stances, event| match event {
        Event::Turn(seat, frame) => {
            let available = frame.turn.as_ref().unwrap().available_us;
            let others = stances.iter().zip(&mut floors).enumerate();
            for (_, (_, floor)) in others.filter(|(o, (other, _))| o != seat && other.regulates()) {
                *floor = available.expect("another federate regulates").max(*floor);
            }
        }
        Event::Answer(seat, answer) => {
            let is_stamped = stances[*seat].regulates();
            for batch in answer.batches.iter().filter(|batch| is_stamped && !batch.receive_order) {
                assert!(batch.time_us >= floors[*seat], "{batch:?} is before {}", floors[*seat]);
                reached
                    .note("a message right at an available time", batch.time_us == floors[*seat]);
            }
            if is_unforeseen(&stances[*seat], answer) {
                floors.fill(0);
            }
        }
        Event::Left(_, Some(_)) | Event::Journal(_, Entry::Input { .. }) => floors.fill(0),
        _ => {}
    });
}

fn is_unforeseen(stance: &Stance, answer: &Up) -> bool {
    let was_waiting = stance.turn.as_ref().is_some_and(|turn| turn.interim);
    let timing = match answer.request {
        Some(Request::Enter(timing)) => Some(timing),
        Some(Request::Resign(_)) => return was_waiting,
        _ => answer.timing,
    };
    let begins = !stance.regulates() && timing.is_some_and(|timing| timing.lookahead_us.is_some());
    begins || (was_waiting && !answer.subscribe.is_empty())
}
