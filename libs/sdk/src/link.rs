//! The frames of one session, carried whole and once over as many connections as it takes.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_broker::wire::Unconfirmed;
use sandtable_broker::wire::grpc::encode;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Down, Resumption, Up};
use tonic::{Code, Status};

use crate::dial::{Line, Wait};
use crate::grpc::Call;

/// How long one that has resigned waits for a broker, which may just have finished and gone.
const PATIENCE_AT_THE_END: Duration = Duration::from_mins(1);

/// What a federate brings from its earlier sessions.
#[derive(Default)]
pub(crate) struct Memory {
    marks: BTreeMap<String, String>,
    reached_us: i64,
    recovers: bool,
}

pub(crate) struct Link<'a> {
    line: &'a mut Line,
    memory: &'a mut Memory,
    join: Up,
    call: Option<Call>,
    ticket: u64,
    /// The number of the last frame down.
    received: u64,
    unconfirmed: Unconfirmed,
    has_resigned: bool,
}

impl<'a> Link<'a> {
    /// The frame that opens it goes out with the first [`Link::receive`].
    pub fn new(line: &'a mut Line, memory: &'a mut Memory, mut first: Up) -> Self {
        if let Some(join) = &mut first.join {
            join.marks = line
                .dial
                .marks
                .iter()
                .chain(&memory.marks)
                .map(|(a, b)| (a.clone(), b.clone()))
                .collect();
            join.reached_us = memory.reached_us;
        }
        let (call, ticket, received, unconfirmed, has_resigned) = Default::default();
        Self { line, memory, join: first, call, ticket, received, unconfirmed, has_resigned }
    }

    pub fn send(&mut self, frame: &Up) {
        let bytes = encode(frame);
        self.has_resigned = matches!(frame.request, Some(Request::Resign(_)));
        if self.ticket != 0 {
            self.unconfirmed.push(frame.number, bytes.clone());
        }
        if let Some(call) = &mut self.call {
            call.send(bytes);
        }
    }

    /// Waits for the next frame, or for the session to end well.
    pub fn receive(&mut self) -> Result<Option<Down>, Status> {
        let mut wait = Wait::default();
        loop {
            let status = match self.try_to_receive() {
                Ok(Some(Down { resumed: Some(received), .. })) => {
                    let Self { call, unconfirmed, .. } = self;
                    call.iter_mut()
                        .for_each(|call| unconfirmed.after(received).for_each(|it| call.send(it)));
                    self.line.tell("the session goes on");
                    wait = Wait::default();
                    continue;
                }
                Ok(frame) => return Ok(frame.inspect(|frame| self.note(frame))),
                Err(status) if status.code() == Code::OutOfRange && self.has_resigned => {
                    return Ok(None);
                }
                Err(status) => status,
            };
            self.hang_up();
            let usual = match (self.memory.recovers, self.has_resigned) {
                (false, _) => Duration::ZERO,
                (true, false) => Duration::MAX,
                (true, true) => PATIENCE_AT_THE_END,
            };
            let is_beyond_repair = self.received > 0 && self.ticket == 0;
            if is_beyond_repair || !self.line.bear(&status, &mut wait, usual) {
                return Err(status);
            }
        }
    }

    fn try_to_receive(&mut self) -> Result<Option<Down>, Status> {
        if let (Some(call), Some(channel)) = (&mut self.call, &mut self.line.channel) {
            return call.receive(channel);
        }
        let (ticket, received) = (self.ticket, self.received);
        if let Some(join) = &mut self.join.join {
            join.resumption = (ticket != 0).then_some(Resumption { ticket, received });
        }
        let channel = self.line.channel()?;
        self.call.insert(channel.session(&self.join)?).receive(channel)
    }

    fn note(&mut self, frame: &Down) {
        self.received = frame.number;
        self.unconfirmed.confirm();
        if frame.ticket != 0 {
            (self.ticket, self.memory.recovers) = (frame.ticket, true);
        }
        if let Some(welcome) = &frame.welcome {
            self.memory.marks.clone_from(&welcome.marks);
        }
        if let Some(turn) = &frame.turn {
            self.memory.reached_us = self.memory.reached_us.max(turn.time_us);
        }
    }

    fn hang_up(&mut self) {
        if let (Some(call), Some(channel)) = (self.call.take(), &mut self.line.channel) {
            channel.cancel(call);
        }
    }
}

/// A federate may have panicked.
impl Drop for Link<'_> {
    fn drop(&mut self) {
        self.hang_up();
    }
}
