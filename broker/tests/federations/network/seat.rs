//! One stay of a federate, and its stream.

use std::collections::VecDeque;

use sandtable_broker::FederateId;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Down, Timing, Up, Welcome};

use crate::dice::Dice;

/// A federate's behaviour.
pub trait Actor {
    fn enter(&mut self, welcome: &Welcome) -> Timing;

    fn answer(&mut self, turn: &Down) -> Up;

    /// A chance to spoil the frames that it is about to send.
    fn spoil(&mut self, _frames: &mut Vec<Up>) {}
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Unopened,
    Open(FederateId),
    Closed,
}

/// A frame on its way to the core, and the answer that it completes if it does.
pub(super) struct Sent {
    pub frame: Up,
    pub completes: Option<Up>,
}

pub struct Seat {
    /// The tick from which it may join.
    pub joins_at: usize,
    /// The tick from which it may lose its connection, and how many answers it gives at least,
    /// the one to its welcome included.
    pub drops_at: Option<(usize, usize)>,
    pub(super) name: &'static str,
    pub(super) link: Link,
    pub(super) speed: usize,
    pub(super) granted: i64,
    actor: Box<dyn Actor>,
    up: VecDeque<Sent>,
    down: VecDeque<Down>,
    frames_up: u64,
    frames_down: u64,
    answers: usize,
}

impl Seat {
    pub fn new(name: &'static str, actor: impl Actor + 'static) -> Self {
        Self {
            joins_at: 0,
            drops_at: None,
            name,
            link: Link::Unopened,
            speed: 1,
            granted: 0,
            actor: Box::new(actor),
            up: VecDeque::new(),
            down: VecDeque::new(),
            frames_up: 1,
            frames_down: 0,
            answers: 0,
        }
    }

    pub(super) fn has_traffic(&self) -> bool {
        matches!(self.link, Link::Open(_)) && !(self.up.is_empty() && self.down.is_empty())
    }

    pub(super) fn is_to_drop(&self, tick: usize) -> bool {
        let is_due = |(from, answers)| tick >= from && self.answers >= answers;
        matches!(self.link, Link::Open(_)) && self.drops_at.is_some_and(is_due)
    }

    pub(super) fn post(&mut self, frame: Down) {
        self.frames_down += 1;
        assert_eq!(frame.number, self.frames_down);
        self.down.push_back(frame);
    }

    /// Moves one frame to the end of its way, and returns it if that is the core.
    pub(super) fn carry(&mut self, dice: &mut Dice) -> Option<Sent> {
        if let Some(sent) = self.up.pop_front() {
            self.answers += usize::from(sent.completes.is_some());
            return Some(sent);
        }
        let frame = self.down.pop_front()?;
        if let Some(welcome) = &frame.welcome {
            let request = Some(Request::Enter(self.actor.enter(welcome)));
            let answer = Up { request, ..Up::default() };
            self.send(vec![answer.clone()], answer);
        } else {
            let answer = self.actor.answer(&frame);
            self.send(split(answer.clone(), dice), answer);
        }
        None
    }

    fn send(&mut self, mut frames: Vec<Up>, answer: Up) {
        for frame in &mut frames {
            self.frames_up += 1;
            frame.number = self.frames_up;
        }
        self.actor.spoil(&mut frames);
        self.up.extend(frames.into_iter().map(|frame| Sent { frame, completes: None }));
        self.up.back_mut().expect("a turn has a frame").completes = Some(answer);
    }
}

/// Now and then a turn takes two frames, so that a connection can be lost in the middle of a step.
fn split(mut answer: Up, dice: &mut Dice) -> Vec<Up> {
    if answer.batches.is_empty() || !dice.one_in(4) {
        return vec![answer];
    }
    let batches = answer.batches.drain(..=dice.below(answer.batches.len())).collect();
    vec![Up { batches, ..Up::default() }, answer]
}
