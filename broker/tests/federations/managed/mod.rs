//! Federations in which all regulate and are constrained. They leave the broker no choice.

mod actor;
mod reference;
mod script;

use sandtable_broker::{Federation, RosterEntry};
use sandtable_recording::journal::Entry;

use self::actor::{Scripted, grants};
use self::reference::{Fate, Outside};
use self::script::{Grant, Moment, News, Script, random_scripts};
use crate::dice::Dice;
use crate::model;
use crate::network::{Event, Network, Run, Seat};
use crate::tally::{self, Reached};

const FEATURES: [&str; 10] = [
    "a held clock",
    "a full queue",
    "a stop by a federate",
    "a stop as all wait",
    "a stop as all have left",
    "a wake before the time asked for",
    "a chain of messages within one time",
    "a promise that outlasts its lookahead",
    "a tie between senders",
    "a removal",
];

#[test]
fn grants_and_messages_are_the_references_and_the_digest_ignores_delays() {
    tally::check(5_000, &FEATURES, |seed, reached| {
        let mut dice = Dice::new(seed);
        let scripts = random_scripts(&mut dice, false);
        let [first, second] = [(); 2].map(|()| {
            let seats = scripts.iter().map(seat).collect();
            let run = Network::new(federation(&scripts, &mut dice), seats, dice.fork()).run();
            assert!(run.standstill.is_none(), "deadlock: {:#?}", run.standstill);
            compare(&scripts, &run, reached);
            run.ending
        });
        assert_eq!(first, second);
    });
}

#[test]
fn late_joins_evictions_and_input_agree_with_the_reference_and_repeat_from_the_journal() {
    let upsets = ["a late join", "a late discovery", "a rejoin", "an eviction", "outside input"];
    tally::check(7_000, &[&FEATURES[..], &upsets].concat(), |seed, reached| {
        let mut dice = Dice::new(seed);
        let scripts = random_scripts(&mut dice, true);
        let seats = scripts.iter().map(|script| unreliable_seat(script, &mut dice)).collect();
        let network = Network::new(federation(&scripts, &mut dice), seats, dice.fork());
        let run = network.with_inputs(dice.pick(&[0, 0, 3])).run();
        compare(&scripts, &run, reached);
        check_replay(&scripts, &run, &mut dice);
    });
}

/// A clash of names shows only in the final order, however far its loser has got by then.
#[test]
fn a_run_in_which_object_names_clash_repeats_from_the_journal() {
    tally::check(1_500, &["a clash"], |seed, reached| {
        let mut dice = Dice::new(seed);
        let mut scripts = random_scripts(&mut dice, true);
        scripts.dedup_by_key(|script| script.name);
        scripts.iter_mut().for_each(|script| script.object = "the one");
        let seats = scripts.iter().map(|script| unreliable_seat(script, &mut dice)).collect();
        let run = Network::new(federation(&scripts, &mut dice), seats, dice.fork()).run();
        check_replay(&scripts, &run, &mut dice);
        let is_clash =
            |event: &Event| matches!(event, Event::Left(_, Some(e)) if e.contains("one"));
        reached.note("a clash", run.events.iter().any(is_clash));
    });
}

/// Plays again with other delays, and with no lost connections or input but those of the journal.
fn check_replay(scripts: &[Script], run: &Run, dice: &mut Dice) {
    let fates = outside(run, &grants(run)).fates;
    let has_come = |(script, fate): &(&Script, Fate)| !script.is_late || fate.joins.is_some();
    let seats = scripts.iter().zip(fates).filter(has_come).map(|(script, _)| seat(script));
    let network = Network::new(federation(scripts, dice), seats.collect(), dice.fork());
    let replayed = network.replaying(run).run().ending;
    assert_eq!((&replayed.digest, replayed.time_us), (&run.ending.digest, run.ending.time_us));
}

/// How late joiners get in, and the size of the queues, must make no difference.
fn federation(scripts: &[Script], dice: &mut Dice) -> Federation {
    let is_open = scripts.iter().any(|script| script.is_late) && dice.one_in(2);
    let mut federation = model::federation().queue_bytes(dice.pick(&[0, 1, 700]));
    for stays in scripts.chunk_by(|a, b| a.name == b.name) {
        let entry = RosterEntry::new(stays[0].name);
        federation = match stays[0].is_late {
            true if is_open => federation,
            true => federation.federate(entry.optional()),
            false => federation.federate(entry),
        };
    }
    if is_open { federation.open() } else { federation }
}

fn seat(script: &Script) -> Seat {
    Seat::new(script.name, Scripted::new(script))
}

fn unreliable_seat(script: &Script, dice: &mut Dice) -> Seat {
    let mut seat = seat(script);
    seat.joins_at = if script.is_late { dice.below(150) } else { 0 };
    // Time would never start without the first step of one that is not late.
    seat.drops_at = dice.maybe(4, |dice| (dice.below(150), if script.is_late { 0 } else { 2 }));
    seat
}

fn compare(scripts: &[Script], run: &Run, reached: &mut Reached) {
    let found = grants(run);
    let outside = outside(run, &found);
    let mut expected = reference::play(scripts, &outside);
    for (index, script) in scripts.iter().enumerate() {
        let fate = outside.fates[index];
        // The journal says nothing of one that is cut off after the stop.
        let is_cut_off = |event: &Event| matches!(event, Event::Left(s, Some(_)) if *s == index);
        if fate.evicted.is_none() && run.events.iter().any(is_cut_off) {
            expected[index].truncate(found[index].len());
        }
        if !script.is_late || fate.joins.is_some() {
            assert_eq!(found[index], expected[index], "{script:?} {outside:?}");
        }
        note_steps(script, &expected[index], reached);
        let is_back = index > 0 && scripts[index - 1].name == script.name;
        reached.note("a late join", fate.joins.is_some_and(|moment| moment.time > 0));
        reached.note("a rejoin", fate.joins.is_some() && is_back);
        reached.note("an eviction", fate.evicted.is_some());
    }
    let is_interim = |event: &Event| match event {
        Event::Turn(_, frame) => frame.turn.as_ref().is_some_and(|turn| turn.interim),
        _ => false,
    };
    reached.note("a full queue", run.events.iter().any(is_interim));
    reached.note("a held clock", run.was_held);
    reached.note("outside input", !outside.inputs.is_empty());
    reached.note("a stop by a federate", run.ending.reason == "enough");
    reached.note("a stop as all wait", run.ending.reason.starts_with("every federate waits"));
    reached.note("a stop as all have left", run.ending.reason == "every federate has left");
}

fn outside(run: &Run, found: &[Vec<Grant>]) -> Outside {
    let fates = vec![Fate::default(); found.len()];
    let mut outside = Outside { fates, inputs: Vec::new() };
    for event in &run.events {
        match *event {
            Event::Journal(Some(seat), Entry::Join { time_us, round, .. }) => {
                outside.fates[seat].joins = Some(Moment { time: time_us, round });
            }
            Event::Journal(Some(seat), Entry::Eviction { time_us, round, .. }) => {
                let moment = Moment { time: time_us, round };
                outside.fates[seat].evicted = Some((found[seat].len(), moment));
            }
            Event::Journal(_, Entry::Input { time_us, ref parameters, .. }) => {
                outside.inputs.push((time_us, parameters["Text"].0[0].into()));
            }
            _ => {}
        }
    }
    outside
}

fn note_steps(script: &Script, log: &[Grant], reached: &mut Reached) {
    let mut lookahead = script.lookahead;
    for (index, pair) in log.windows(2).enumerate() {
        let (step, before, Grant { time, earliest, heard }) =
            (script.step(index), pair[0].time, &pair[1]);
        lookahead = step.lookahead.unwrap_or(lookahead);
        let stride = step.ask.and_then(|ask| ask.stride);
        let is_early = earliest.is_some() && stride.is_some_and(|stride| *time < before + stride);
        reached.note("a wake before the time asked for", is_early);
        let is_chain = *time == before && !heard.is_empty() && !pair[0].heard.is_empty();
        reached.note("a chain of messages within one time", is_chain);
        let is_bound = *earliest > Some(time + lookahead.max(1));
        reached.note("a promise that outlasts its lookahead", is_bound);
        let is_tie = heard.windows(2).any(|h| h[0].time == h[1].time && h[0].sender != h[1].sender);
        reached.note("a tie between senders", is_tie);
        let has = |news| heard.iter().any(|heard| heard.news == news);
        reached.note("a removal", has(News::Removal));
        reached.note("a late discovery", script.is_late && before > 0 && has(News::Discovery));
    }
}
