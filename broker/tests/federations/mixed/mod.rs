//! Federations of every kind of federate. What happens in them depends on who is faster, so they are
//! held to invariants and not to a reference.

mod actor;
mod notes;
mod objects;
mod points;
mod stance;
mod time;

use sandtable_broker::RosterEntry;
use sandtable_proto::rti::federate_status::Wait;
use sandtable_proto::rti::{FederateStatus, FederationStatus};

pub use self::actor::Wanderer;
use crate::dice::Dice;
use crate::model::{self, NAMES, NEVER};
use crate::network::{Event, Network, Run, Seat};
use crate::tally::{self, Reached};

const FEATURES: [&str; 15] = [
    "a settled end",
    "a held clock",
    "a full queue",
    "a late joiner",
    "a lost connection",
    "a switch of regulation",
    "a switch of constraint",
    "timestamp order",
    "receive order while constrained",
    "a message right at an available time",
    "a watcher's loss",
    "a current value",
    "a promotion",
    "a synchronised point",
    "a resignation while waiting",
];

#[test]
fn any_mix_of_federates_gets_each_message_once_and_in_time_and_never_deadlocks() {
    tally::check(8_000, &FEATURES, |seed, reached| {
        let mut dice = Dice::new(seed);
        let queue_bytes = dice.pick(&[1, 600, 1 << 20]);
        let run = network(&mut dice, queue_bytes).run();
        let has_settled = has_settled(&run);
        time::check_available_times(&run, reached);
        notes::check_commits(&run, has_settled);
        points::check(&run, reached);
        if has_settled {
            objects::check_survivors(&run);
        }
        for seat in 0..run.seats.len() {
            time::check_grants(&run, seat);
            notes::check_deliveries(&run, seat, queue_bytes, reached);
            objects::check_picture(&run, seat, has_settled, reached);
        }
        check_departures(&run, reached);
        reached.note("a settled end", has_settled);
        reached.note("a held clock", run.was_held);
    });
}

fn network(dice: &mut Dice, queue_bytes: usize) -> Network {
    let roster = &NAMES[..2 + dice.below(4)];
    let (mut federation, mut seats) = (model::federation().queue_bytes(queue_bytes as u64), vec![]);
    for &name in roster {
        let (entry, is_optional) = (RosterEntry::new(name), dice.one_in(4));
        federation = federation.federate(if is_optional { entry.optional() } else { entry });
        for stay in 0..dice.pick(&[1, 1, 1, 2]) {
            let is_late = is_optional || stay > 0;
            let mut seat = Seat::new(name, Wanderer::new(seats.len(), roster, dice.fork()));
            seat.joins_at = if is_late { dice.below(200) } else { 0 };
            // Time would never start without the first step of one that is not late.
            seat.drops_at = dice.maybe(8, |dice| (dice.below(200), if is_late { 0 } else { 2 }));
            seats.push(seat);
        }
    }
    Network::new(federation, seats, dice.fork()).with_inputs(dice.pick(&[0, 0, 0, 2]))
}

/// Whether the federation ended with nothing left to do. A watcher may be in mid-step when the last
/// of the others leaves.
fn has_settled(run: &Run) -> bool {
    let mut has_watcher = false;
    stance::follow(run, |stances, _| has_watcher |= stances.iter().any(|s| s.timing.watcher));
    match (&run.standstill, run.ending.reason.as_str()) {
        (Some(status), _) => !is_stuck_by_choice(status),
        (None, "every federate has left") => !has_watcher,
        (None, reason) => reason.starts_with("every federate waits"),
    }
}

/// Says whether a federate holds others up by staying at its time for a message that never comes.
/// Anything else that keeps one waiting at a standstill is a deadlock.
fn is_stuck_by_choice(status: &FederationStatus) -> bool {
    let stays = |federate: &&FederateStatus| federate.requested_us.is_none();
    let regulates = |f: &FederateStatus| f.timing.is_some_and(|t| t.lookahead_us.is_some());
    let staying: Vec<_> = status.federates.iter().filter(stays).collect();
    let holds_time = staying.iter().any(|federate| regulates(federate));
    let holds_senders = staying.iter().any(|f| !regulates(f) && f.queued_bytes > 0)
        && status.federates.iter().any(|federate| federate.wait() == Wait::Queue);
    for federate in &status.federates {
        let is_explained = match federate.wait() {
            Wait::Unspecified => federate.timing.is_none(),
            Wait::Message => federate.requested_us.is_none_or(|time| time == NEVER),
            Wait::Time => holds_time || holds_senders,
            Wait::Queue | Wait::Point => holds_senders,
            Wait::Start | Wait::Clock => false,
        };
        assert!(is_explained, "{} is deadlocked: {status:#?}", federate.name);
    }
    holds_time || holds_senders
}

fn check_departures(run: &Run, reached: &mut Reached) {
    stance::follow(run, |stances, event| match event {
        Event::Left(_, Some(error)) => {
            assert!(error.ends_with("it was cut off"), "{error}");
            reached.note("a lost connection", true);
        }
        Event::Left(seat, None) => {
            let was_waiting = stances[*seat].turn.as_ref().is_some_and(|turn| turn.interim);
            reached.note("a resignation while waiting", was_waiting);
        }
        Event::Answer(seat, answer) => {
            let (before, after) = (stances[*seat].timing, answer.timing);
            let after = after.unwrap_or(before);
            let regulation = before.lookahead_us.is_some() != after.lookahead_us.is_some();
            reached.note("a switch of regulation", regulation);
            reached.note("a switch of constraint", before.constrained != after.constrained);
        }
        _ => {}
    });
}
