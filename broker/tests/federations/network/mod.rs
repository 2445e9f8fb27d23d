//! Carries frames between a core and its federates, each after a random delay, and writes down what
//! the core takes and gives in the order in which it does.

mod seat;

use sandtable_broker::{Core, Ending, Federation, Output, Record};
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Batch, Down, FederationStatus, Join, Up};
use sandtable_recording::journal::Entry;

pub use self::seat::{Actor, Seat};
use self::seat::{Link, Sent};
use crate::dice::Dice;
use crate::model;

/// Far more than any federation here needs, so that one that never ends fails.
const MAX_TICKS: usize = 100_000;
/// The clock is held, and input comes, during this many ticks at most.
const MEDDLING_TICKS: usize = 300;

/// A federate is given by the index of its seat.
#[derive(Debug)]
pub enum Event {
    /// The core hands over a turn.
    Turn(usize, Down),
    /// The core takes the last frame of the answer to a welcome or a turn, which is shown whole.
    Answer(usize, Up),
    /// A stream ends, with an error or without.
    Left(usize, Option<String>),
    /// A batch goes into the recording.
    Committed(Batch),
    /// A line goes into the journal, about a federate or not.
    Journal(Option<usize>, Entry),
}

pub struct Run {
    pub events: Vec<Event>,
    /// The name in each seat.
    pub seats: Vec<&'static str>,
    /// The names of the federates, by handle.
    pub names: Vec<String>,
    pub ending: Ending,
    /// How things stood if nothing moved any more, and the federation had to be stopped from outside.
    pub standstill: Option<FederationStatus>,
    /// Whether a federate had to wait for the clock.
    pub was_held: bool,
}

impl Run {
    /// Empty for outside input.
    pub fn sender(&self, batch: &Batch) -> &str {
        self.names.get(batch.sender as usize).map_or("", String::as_str)
    }
}

pub struct Network {
    core: Core,
    seats: Vec<Seat>,
    dice: Dice,
    events: Vec<Event>,
    tick: usize,
    limit: LogicalTime,
    holds_clock: bool,
    /// How many notes are still to come from outside.
    inputs: u64,
    standstill: Option<FederationStatus>,
    was_held: bool,
}

impl Network {
    /// Seats of one name join in order, each once the one before has left.
    pub fn new(federation: Federation, mut seats: Vec<Seat>, mut dice: Dice) -> Self {
        for seat in &mut seats {
            seat.speed = dice.pick(&[1, 4, 30]);
        }
        Self {
            core: Core::new(federation).unwrap(),
            seats,
            holds_clock: dice.one_in(3),
            dice,
            events: Vec::new(),
            tick: 0,
            limit: LogicalTime::NEVER,
            inputs: 0,
            standstill: None,
            was_held: false,
        }
    }

    pub fn with_inputs(self, inputs: u64) -> Self {
        Self { inputs, ..self }
    }

    pub fn replaying(mut self, earlier: &Run) -> Self {
        for event in &earlier.events {
            if let Event::Journal(_, entry) = event {
                self.core.handle_replay(entry.clone()).unwrap();
            }
        }
        self
    }

    pub fn run(mut self) -> Run {
        while self.core.ending().is_none() {
            self.tick += 1;
            assert!(self.tick < MAX_TICKS, "no end in sight: {:#?}", self.core.status());
            if self.tick < MEDDLING_TICKS && self.dice.one_in(8) {
                self.meddle();
            } else if let Some(index) = self.pick_seat() {
                self.serve(index);
            } else {
                self.break_standstill();
            }
            self.drain();
        }
        let Self { core, seats, events, standstill, was_held, .. } = self;
        let (names, ending) = (core.catalogue().federates.clone(), core.ending().unwrap().clone());
        let seats = seats.iter().map(|seat| seat.name).collect();
        Run { events, seats, names, ending, standstill, was_held }
    }

    fn meddle(&mut self) {
        if self.inputs > 0 && self.dice.one_in(4) {
            // It may be refused, if a queue is full or the federation has stopped.
            self.inputs -= u64::from(self.core.handle_injection(model::input(self.inputs)).is_ok());
        } else if self.holds_clock {
            let ahead = self.core.now().as_micros().saturating_add(self.dice.pick(&[0, 0, 1, 3]));
            self.set_limit(LogicalTime::from_micros(ahead));
        }
    }

    fn set_limit(&mut self, limit: LogicalTime) {
        self.limit = limit;
        self.core.handle_limit(limit);
    }

    fn break_standstill(&mut self) {
        let unborn = (0..self.seats.len()).filter(|&index| self.may_join(index));
        if let Some(index) = unborn.min_by_key(|&index| self.seats[index].joins_at) {
            self.seats[index].joins_at = 0;
        } else if self.limit < LogicalTime::NEVER {
            let next = self.core.next_due();
            self.was_held |= next.is_some();
            let next = next.filter(|_| !self.dice.one_in(4));
            self.set_limit(next.unwrap_or(LogicalTime::NEVER));
        } else {
            let status = self.core.status();
            assert!(status.stop.is_none(), "it has stopped, but does not end: {status:#?}");
            self.standstill = Some(status);
            self.core.handle_stop("standstill".into());
        }
    }

    fn may_join(&self, index: usize) -> bool {
        let seat = &self.seats[index];
        let is_in_the_way = |other: &Seat| other.name == seat.name && other.link != Link::Closed;
        seat.link == Link::Unopened && !self.seats[..index].iter().any(is_in_the_way)
    }

    /// One that has something to do, and the faster the likelier.
    fn pick_seat(&mut self) -> Option<usize> {
        let weight = |(index, seat): (usize, &Seat)| {
            let joins = seat.joins_at <= self.tick && self.may_join(index);
            if joins || seat.has_traffic() || seat.is_to_drop(self.tick) { seat.speed } else { 0 }
        };
        let weights: Vec<usize> = self.seats.iter().enumerate().map(weight).collect();
        let mut throw = self.dice.below(weights.iter().sum::<usize>().max(1));
        weights.iter().position(|&weight| throw.checked_sub(weight).map(|r| throw = r).is_none())
    }

    fn serve(&mut self, index: usize) {
        let seat = &mut self.seats[index];
        let Link::Open(id) = seat.link else {
            let join = Some(Join { federate: seat.name.into(), ..Join::default() });
            seat.link = match self.core.handle_join(&Up { number: 1, join, ..Up::default() }) {
                Ok(id) => Link::Open(id),
                Err(refusal) if refusal.starts_with("the federation has ended") => Link::Closed,
                Err(refusal) => panic!("{} was refused: {refusal}", seat.name),
            };
            return;
        };
        if seat.is_to_drop(self.tick) {
            self.core.handle_disconnect(id, "it was cut off".into());
        } else if let Some(Sent { frame, completes }) = seat.carry(&mut self.dice) {
            self.events.extend(completes.map(|answer| Event::Answer(index, answer)));
            self.core.handle_frame(id, frame);
        }
    }

    fn drain(&mut self) {
        while let Some(record) = self.core.poll_record() {
            match record {
                Record::Step(step) => {
                    self.events.extend(step.batches.into_iter().map(Event::Committed));
                }
                Record::Journal(entry) => {
                    self.events.push(Event::Journal(self.subject(&entry), entry));
                }
            }
        }
        while let Some((id, output)) = self.core.poll_output() {
            // A fault can come to light after its federate has left, and is then told to nobody.
            let Some(index) = self.seats.iter().position(|seat| seat.link == Link::Open(id)) else {
                assert!(matches!(output, Output::Evicted(_)), "{output:?} after its stream's end");
                continue;
            };
            let error = match output {
                Output::Frame(frame) => {
                    self.post(index, frame);
                    continue;
                }
                Output::Resigned => None,
                Output::Evicted(error) => Some(error),
            };
            self.seats[index].link = Link::Closed;
            self.events.push(Event::Left(index, error));
        }
    }

    fn post(&mut self, index: usize, frame: Down) {
        let seat = &mut self.seats[index];
        if let Some(turn) = &frame.turn {
            let allowed = self.limit.as_micros().max(seat.granted);
            assert!(turn.time_us <= allowed, "{turn:?} is beyond the clock's {allowed}");
            seat.granted = turn.time_us;
            self.events.push(Event::Turn(index, frame.clone()));
        }
        seat.post(frame);
    }

    fn subject(&self, entry: &Entry) -> Option<usize> {
        let (Entry::Join { federate, .. } | Entry::Eviction { federate, .. }) = entry else {
            return None;
        };
        self.seats.iter().position(|seat| seat.name == federate && seat.link != Link::Closed)
    }
}
