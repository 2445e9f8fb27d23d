//! Follows where each federate stands through a run, by its frames alone.

use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Advance, Timing, Turn, Up};

use crate::model::NEVER;
use crate::network::{Event, Run};

#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// Whether it has entered, and not left.
    pub is_present: bool,
    pub timing: Timing,
    /// The last time request. There is none at first, or after a request to receive.
    pub advance: Option<Advance>,
    /// Its last turn.
    pub turn: Option<Turn>,
}

impl Stance {
    pub fn regulates(&self) -> bool {
        self.is_present && self.timing.lookahead_us.is_some()
    }

    /// Whether a turn promises that no more timestamped messages for its time will come.
    pub fn is_closed_by(&self, turn: &Turn) -> bool {
        !turn.interim && self.advance.is_some_and(|advance| !advance.available)
    }

    fn answer(&mut self, answer: &Up) {
        self.timing = answer.timing.unwrap_or(self.timing);
        let is_free = !self.timing.constrained && !self.regulates();
        match answer.request {
            Some(Request::Enter(timing)) => (self.is_present, self.timing) = (true, timing),
            Some(Request::Advance(Advance { time_us: NEVER, next_message: true, .. }))
                if is_free =>
            {
                self.advance = None;
            }
            Some(Request::Advance(advance)) => self.advance = Some(advance),
            Some(Request::Receive(_)) => self.advance = None,
            Some(Request::Resign(_)) => self.is_present = false,
            _ => {}
        }
    }
}

/// Shows each event with the stances, by seat, as they were before it.
pub fn follow(run: &Run, mut watch: impl FnMut(&[Stance], &Event)) {
    let mut stances = vec![Stance::default(); run.seats.len()];
    for event in &run.events {
        watch(&stances, event);
        match event {
            Event::Turn(seat, frame) => stances[*seat].turn.clone_from(&frame.turn),
            Event::Answer(seat, answer) => stances[*seat].answer(answer),
            Event::Left(seat, _) => stances[*seat].is_present = false,
            Event::Committed(_) | Event::Journal(..) => {}
        }
    }
}
