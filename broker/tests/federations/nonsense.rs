//! One federate sends nonsense, and the others carry on.

use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{
    Batch, Down, Empty, Join, PointAchievement, PointRegistration, Subscription, Timing, Up,
    Welcome,
};

use crate::dice::Dice;
use crate::mixed::Wanderer;
use crate::model::{self, BALL, CLASSES, NAMES, NEVER, NOTE, RED, WATCHER};
use crate::network::{Actor, Event, Network, Run, Seat};
use crate::tally::{self, Reached};

type Mistake = fn(&mut Up);

/// Each is wrong in any turn, and the error has these words.
const MISTAKES: [(&str, Mistake); 16] = [
    ("was due", |up| up.number += 1),
    ("was due", |up| up.number -= 1),
    ("a second time", |up| up.join = Some(Join::default())),
    ("no class has", |up| up.publish.push(4)),
    ("no class has", |up| up.subscribe.push(model::subscription(u32::MAX))),
    ("has no member", |up| {
        up.subscribe.push(Subscription { members: vec![2], ..Default::default() })
    }),
    ("unknown kind", |up| up.batches.push(Batch { kind: 99, ..model::note(NOTE, 0, 0) })),
    ("columns", |up| up.batches.push(Batch { rows: 2, ..model::note(NOTE, 0, 0) })),
    ("columns", |up| up.batches.push(Batch { lengths: vec![9], ..model::note(NOTE, 0, 0) })),
    ("mixed up", |up| up.batches.push(at_once(model::note(BALL, 0, 0)))),
    ("twice", |up| up.batches.push(at_once(model::update(BALL, 0, 1, &[(0, 0), (0, 0)])))),
    ("count upwards", |up| up.batches.push(at_once(model::register(BALL, 0, 0, "b")))),
    ("is negative", |up| up.timing = Some(model::timing(Some(-1), true))),
    ("no open point", |up| up.achieve_points.push(PointAchievement::default())),
    ("who is unknown", |up| {
        let federates = vec!["nobody".into()];
        up.register_points.push(PointRegistration { federates, ..Default::default() });
    }),
    ("on purpose", |up| up.request = Some(Request::Failure("on purpose".into()))),
];

fn at_once(batch: Batch) -> Batch {
    Batch { receive_order: true, ..batch }
}

#[test]
fn a_malformed_frame_gets_an_error_that_names_the_mistake_and_the_others_finish() {
    tally::check(2_000, &MISTAKES.map(|(words, _)| words), |seed, reached| {
        let mut dice = Dice::new(seed);
        let ((words, mistake), mut turns) = (dice.pick(&MISTAKES), 2 + dice.below(4));
        let run = run_with_rogue(&mut dice, move |frames| {
            turns = turns.wrapping_sub(1);
            if turns == 0 {
                mistake(frames.last_mut().unwrap());
            }
        });
        let is_rogues = |event: &&Event| matches!(event, Event::Answer(0, _));
        let has_erred = run.events.iter().filter(is_rogues).count() >= turns;
        let error = check_that_others_finish(&run, reached);
        assert_eq!(
            error.is_some_and(|error| error.contains(words)),
            has_erred,
            "{words}: {error:?}"
        );
        reached.note(words, has_erred);
    });
}

#[test]
fn garbled_frames_neither_crash_the_core_nor_harm_the_others() {
    tally::check(4_000, &["an eviction", "a rogue that gets away with it"], |seed, reached| {
        let mut dice = Dice::new(seed);
        let mut garbler = dice.fork();
        let run = run_with_rogue(&mut dice, move |frames| {
            if garbler.one_in(3) {
                garble(frames, &mut garbler);
            }
        });
        let error = check_that_others_finish(&run, reached);
        reached.note("a rogue that gets away with it", error.is_none());
    });
}

/// Behaves, but for what is done to its frames.
struct Rogue<F>(Wanderer, F);

impl<F: FnMut(&mut Vec<Up>)> Actor for Rogue<F> {
    fn enter(&mut self, welcome: &Welcome) -> Timing {
        self.0.enter(welcome)
    }

    fn answer(&mut self, frame: &Down) -> Up {
        let turn = frame.turn.as_ref().unwrap();
        // Its own sums would overflow out there.
        if turn.time_us.max(turn.earliest_us.unwrap_or(0)) > NEVER / 2 && !turn.interim {
            return Up { request: Some(Request::Resign(Empty {})), ..Up::default() };
        }
        self.0.answer(frame)
    }

    fn spoil(&mut self, frames: &mut Vec<Up>) {
        self.1(frames);
    }
}

/// The rogue has seat 0. It is optional, since time would wait for it if it failed its first step.
fn run_with_rogue(dice: &mut Dice, spoil: impl FnMut(&mut Vec<Up>) + 'static) -> Run {
    let (rogue, others) = (NAMES[1], [NAMES[0], NAMES[2]]);
    let federation = model::federation().open().queue_bytes(dice.pick(&[0, 600]));
    let federation = others.into_iter().fold(federation, |all, name| all.federate(name));
    let mut seats = vec![Seat::new(rogue, Rogue(Wanderer::new(0, &others, dice.fork()), spoil))];
    for name in others {
        seats.push(Seat::new(name, Wanderer::new(seats.len(), &others, dice.fork())));
    }
    Network::new(federation, seats, dice.fork()).run()
}

/// Returns the rogue's error.
fn check_that_others_finish<'a>(run: &'a Run, reached: &mut Reached) -> Option<&'a str> {
    let mut ends = vec![None; run.seats.len()];
    for event in &run.events {
        if let Event::Left(seat, error) = event {
            ends[*seat] = Some(error.as_deref());
        }
    }
    assert!(!run.ending.failed);
    assert_eq!(ends[1..], [Some(None); 2], "the others did not resign");
    reached.note("an eviction", ends[0].flatten().is_some());
    ends[0].flatten()
}

const NUMBERS: [u32; 7] = [0, 1, 2, 3, 4, 1 << 24, u32::MAX];
/// Honest federates do sums with the times that they are granted, and so need some room.
const TIMES: [i64; 7] = [i64::MIN, -1, 0, 3, 50, NEVER - 1_000, NEVER];

fn garble(frames: &mut Vec<Up>, dice: &mut Dice) {
    let frame = frames.last_mut().unwrap();
    let timing = |dice: &mut Dice| Timing {
        watcher: dice.one_in(8),
        ..model::timing(dice.maybe(2, |dice| dice.pick(&TIMES)), dice.one_in(2))
    };
    match dice.below(12) {
        0 => frame.timing = Some(timing(dice)),
        1 => frame.request = Some(Request::Enter(dice.maybe(2, timing).unwrap_or(WATCHER))),
        2 => {
            frame.request = Some(model::advance(dice.pick(&TIMES), dice.one_in(2), dice.one_in(2)))
        }
        3 => frame.request = Some(dice.pick(&[Request::Resume, Request::Receive])(Empty {})),
        4 => frame.subscribe.push(Subscription {
            class: dice.pick(&NUMBERS),
            members: dice.several(3, |dice| dice.pick(&NUMBERS)),
            cancel: dice.one_in(2),
        }),
        5 => {
            let extra = Up { number: frame.number + 1, ..frame.clone() };
            frames.push(extra);
        }
        _ => {
            frame.publish = CLASSES.into();
            frame.batches.push(garbled_batch(dice));
        }
    }
}

/// A sound batch, but for one field, so that it gets past most of the checks.
fn garbled_batch(dice: &mut Dice) -> Batch {
    let (class, time) = (dice.pick(&[BALL, RED]), dice.pick(&TIMES[3..]));
    let object = (dice.below(4) as u64) << 32 | u64::from(dice.pick(&NUMBERS));
    let update = model::update(class, time, object, &[(0, 0)]);
    let mut batch = dice.pick(&[
        model::note(NOTE, time, 0),
        model::register(class, time, object, "b"),
        model::delete(class, time, object),
        model::stop(time),
        Batch { kind: Kind::RequestUpdate.into(), ..update.clone() },
        update,
    ]);
    batch.receive_order = dice.one_in(2);
    match dice.below(12) {
        0 => batch.kind = dice.below(8) as i32,
        1 => batch.class = dice.pick(&NUMBERS),
        2 => batch.rows = dice.pick(&NUMBERS),
        3 => batch.time_us = dice.pick(&TIMES),
        4 => batch.members = dice.several(3, |dice| dice.pick(&NUMBERS)),
        5 => batch.lengths = dice.several(3, |dice| dice.pick(&NUMBERS)),
        6 => batch.sender = dice.pick(&NUMBERS),
        7 => batch.audience = "nobody".into(),
        8 => batch.names.clear(),
        _ => {}
    }
    batch
}
