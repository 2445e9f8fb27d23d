//! What a federate's frames mean.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Down, FilePiece, Up, Welcome};

use super::federate::State;
use super::{Core, FederateId, Operation, check};
use crate::wire::FRAME_BYTES;

impl Core {
    /// Takes the first frame of a stream. A refusal leaves the federation as it was.
    pub fn handle_join(&mut self, frame: &Up) -> Result<FederateId, String> {
        let join = frame.join.as_ref().filter(|_| frame.number == 1);
        let name = &join.ok_or("a stream must begin with a Join in frame 1")?.federate;
        let roster = &self.catalogue.federates;
        let index = roster.binary_search(name).map_err(|_| {
            format!("{name:?} is not on the roster, which has {}", roster.join(", "))
        })?;
        if let Some(ending) = &self.ending {
            return Err(format!("the federation has ended: {}", ending.reason));
        }
        let federate = &mut self.federates[index];
        if federate.state != State::Expected {
            return Err(format!("{name:?} has already joined"));
        }
        federate.state = State::Starting;
        federate.frames_received = 1;
        let id = FederateId(index as u32);
        self.welcome(id);
        Ok(id)
    }

    fn welcome(&mut self, id: FederateId) {
        let entry = self.federation.roster[id.index()].clone();
        for name in entry.files {
            let contents = self.federation.files[&name].clone();
            for start in (0..contents.len().max(1)).step_by(FRAME_BYTES) {
                let data = contents.slice(start..contents.len().min(start + FRAME_BYTES));
                self.send(
                    id,
                    Down { file: Some(FilePiece { name: name.clone(), data }), ..Down::default() },
                );
            }
        }
        let (seed, catalogue) = (self.federation.seed, Some(self.catalogue.clone()));
        let welcome = Welcome { handle: id.0, seed, catalogue, settings: entry.settings };
        self.send(id, Down { welcome: Some(welcome), ..Down::default() });
    }

    /// Takes any later frame. One that breaks the rules fails the federation, whose result would
    /// not be the same without the sender.
    pub fn handle_frame(&mut self, id: FederateId, frame: Up) {
        match self.accept(id, frame) {
            Ok(()) => self.advance(),
            Err(cause) => self.blame(id.0, &cause),
        }
    }

    /// Takes the end of a federate's stream.
    pub fn handle_disconnect(&mut self, id: FederateId) {
        if !self.has_resigned(id) {
            self.blame(id.0, "its connection was lost");
        }
    }

    /// Whether a federate has resigned, so that its stream can be closed.
    pub fn has_resigned(&self, id: FederateId) -> bool {
        self.federates[id.index()].state == State::Resigned
    }

    pub(super) fn blame(&mut self, sender: u32, cause: &str) {
        self.handle_failure(format!("federate {} failed: {cause}", self.sender_name(sender)));
    }

    fn accept(&mut self, id: FederateId, frame: Up) -> Result<(), String> {
        if let Some(Request::Failure(cause)) = frame.request {
            return Err(cause);
        }
        self.accept_declarations(id, &frame)?;
        let federate = &mut self.federates[id.index()];
        let earliest = federate.granted + federate.lookahead;
        let mut postpone =
            |time, operation| self.pending.entry(time).or_default().push((id.0, operation));
        for subscription in frame.subscribe {
            check::subscription(&self.catalogue, &subscription)?;
            match federate.state {
                State::Starting => federate.subscriptions.add(&self.catalogue, &subscription),
                _ => postpone(earliest, Operation::Subscribe(subscription)),
            }
        }
        for mut batch in frame.batches {
            check::batch(&self.catalogue, federate, &batch)?;
            batch.sender = id.0;
            postpone(LogicalTime::from_micros(batch.time_us), Operation::Send(batch));
        }
        let future = |micros| match LogicalTime::from_micros(micros) {
            time if time >= federate.granted => Ok(time),
            time => Err(format!("it asked for {time}, but has been granted {}", federate.granted)),
        };
        federate.state = match frame.request {
            Some(Request::AdvanceToUs(time)) => State::Advancing(future(time)?),
            Some(Request::NextMessageUntilUs(time)) => State::AwaitingMessage(future(time)?),
            Some(Request::Resign(_)) => {
                postpone(earliest, Operation::Resign);
                federate.inbox.clear();
                State::Resigned
            }
            Some(Request::Failure(_)) | None => federate.state,
        };
        Ok(())
    }

    /// Checks that the frame comes in turn, and takes its lookahead and publications.
    fn accept_declarations(&mut self, id: FederateId, frame: &Up) -> Result<(), String> {
        let federate = &mut self.federates[id.index()];
        federate.frames_received += 1;
        if frame.number != federate.frames_received {
            let due = federate.frames_received;
            return Err(format!("it sent frame {} where frame {due} was due", frame.number));
        }
        match (federate.state, frame.lookahead_us) {
            (State::Starting, Some(micros @ 1..)) if federate.lookahead.is_zero() => {
                federate.lookahead = Duration::from_micros(micros.unsigned_abs());
            }
            (State::Starting | State::Running, None) if !federate.lookahead.is_zero() => {}
            (State::Starting | State::Running, _) => {
                return Err(
                    "its lookahead must be positive, and set once, in its first step".into()
                );
            }
            _ => return Err("it sent a frame without having a grant".into()),
        }
        for &class in &frame.publish {
            check::class(&self.catalogue, class)?;
            federate.published.insert(class);
        }
        Ok(())
    }
}
