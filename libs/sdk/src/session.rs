//! A federate's end of its stream, free of I/O. Both runners drive it.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use sandtable_broker::wire;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Advance, Batch, Down, Empty, Join, PointNotice, Turn, Up};

use crate::{Briefing, Error, Failure, Federate, Inbox, LogicalTime, Next, Outbox};

/// Call `handle_greeting` until it returns the briefing, then `enter`, then `handle_frame`. Drain
/// `poll_frame` after each.
#[derive(Default)]
pub(crate) struct Session {
    files: Vec<(String, Vec<u8>)>,
    inbox: Inbox,
    outbox: Outbox,
    /// What interim turns have left for the next step.
    kept: (Vec<Batch>, Vec<PointNotice>, u64),
    has_started: bool,
    outgoing: VecDeque<Up>,
    frames_sent: u64,
    frames_received: u64,
}

impl Session {
    /// A session, and the frame that opens its stream.
    pub fn join(federation: &str, name: &str) -> (Self, Up) {
        let join =
            Some(Join { federate: name.into(), federation: federation.into(), ..Join::default() });
        (Self { frames_sent: 1, ..Self::default() }, Up { number: 1, join, ..Up::default() })
    }

    pub fn handle_greeting(&mut self, frame: Down) -> Result<Option<Briefing>, Error> {
        self.count(&frame)?;
        if let Some(piece) = frame.file {
            match self.files.last_mut().filter(|(name, _)| *name == piece.name) {
                Some((_, contents)) => contents.extend_from_slice(&piece.data),
                None => self.files.push((piece.name, piece.data.into())),
            }
        }
        let Some(welcome) = frame.welcome else { return Ok(None) };
        self.inbox.catalogue = welcome.catalogue.unwrap_or_default().into();
        let briefing = Briefing {
            handle: welcome.handle,
            seed: welcome.seed,
            catalogue: self.inbox.catalogue.clone(),
            settings: welcome.settings,
            repeats_until: welcome.repeats_until_us.map(LogicalTime::from_micros),
            files: mem::take(&mut self.files),
        };
        self.outbox = Outbox::new(briefing.name(), welcome.first_object);
        Ok(Some(briefing))
    }

    pub fn enter(&mut self, federate: &dyn Federate) {
        self.send(Up { request: Some(Request::Enter(federate.timing().0)), ..Up::default() });
    }

    pub fn has_started(&self) -> bool {
        self.has_started
    }

    pub fn handle_frame(
        &mut self,
        mut frame: Down,
        federate: &mut dyn Federate,
    ) -> Result<(), Error> {
        self.count(&frame)?;
        self.inbox.batches.append(&mut frame.batches);
        self.inbox.points.append(&mut frame.points);
        if !frame.newcomers.is_empty() {
            Arc::make_mut(&mut self.inbox.catalogue).federates.append(&mut frame.newcomers);
        }
        let Some(turn) = frame.turn else { return Ok(()) };
        self.outbox.begin(&turn);
        let request = match mem::replace(&mut self.has_started, true) {
            false => federate.start(&mut self.outbox).map(request),
            true if turn.interim => self.receive(turn, federate),
            true => self.step(turn, federate),
        };
        self.inbox.batches.clear();
        self.inbox.points.clear();
        match request {
            Ok(request) => self.finish_turn(request, federate),
            Err(failure) => self.fail(&failure),
        }
        Ok(())
    }

    /// Tells the broker that the federate cannot go on.
    pub fn fail(&mut self, failure: &Failure) {
        self.send(Up { request: Some(Request::Failure(failure.to_string())), ..Up::default() });
    }

    pub fn poll_frame(&mut self) -> Option<Up> {
        self.outgoing.pop_front()
    }

    fn step(&mut self, turn: Turn, federate: &mut dyn Federate) -> Result<Request, Failure> {
        let (batches, points, lost) = mem::take(&mut self.kept);
        if !batches.is_empty() || !points.is_empty() {
            self.inbox.batches.splice(..0, batches);
            self.inbox.points.splice(..0, points);
        }
        self.inbox.turn = Turn { lost: turn.lost + lost, ..turn };
        let next = federate.step(&self.inbox, &mut self.outbox)?;
        if self.inbox.stop_reason().is_some() {
            drop(self.outbox.take());
            return Ok(request(Next::Resign));
        }
        Ok(request(next))
    }

    fn receive(&mut self, turn: Turn, federate: &mut dyn Federate) -> Result<Request, Failure> {
        let inbox = &mut self.inbox;
        let mut timestamped: Vec<_> = inbox.batches.extract_if(.., |b| !b.receive_order).collect();
        (inbox.turn, *inbox.is_kept.get_mut()) = (turn, false);
        if !inbox.batches.is_empty() || !inbox.points.is_empty() || inbox.lost() > 0 {
            federate.receive(inbox, &mut self.outbox)?;
        }
        let (batches, points, lost) = &mut self.kept;
        if *inbox.is_kept.get_mut() {
            batches.append(&mut inbox.batches);
            points.append(&mut inbox.points);
            *lost += inbox.lost();
        }
        batches.append(&mut timestamped);
        Ok(Request::Resume(Empty {}))
    }

    fn finish_turn(&mut self, request: Request, federate: &dyn Federate) {
        let mut last = self.outbox.take();
        if let Request::Resign(_) = request {
            last.parting_note = federate.parting_note().into();
        }
        let (earlier, batches) = wire::into_frames(mem::take(&mut last.batches));
        for batches in earlier {
            self.send(Up { batches, ..Up::default() });
        }
        self.send(Up { batches, request: Some(request), ..last });
    }

    fn send(&mut self, mut frame: Up) {
        self.frames_sent += 1;
        frame.number = self.frames_sent;
        self.outgoing.push_back(frame);
    }

    fn count(&mut self, frame: &Down) -> Result<(), Error> {
        self.frames_received += 1;
        let (found, due) = (frame.number, self.frames_received);
        if found != due {
            return Err(Error::Connection(format!(
                "the broker sent frame {found} where {due} was due"
            )));
        }
        Ok(())
    }
}

fn request(next: Next) -> Request {
    let advance = |time: LogicalTime, next_message, available| {
        Request::Advance(Advance { time_us: time.as_micros(), next_message, available })
    };
    match next {
        Next::AdvanceTo(time) => advance(time, false, false),
        Next::MessageUntil(time) => advance(time, true, false),
        Next::AdvanceToAvailable(time) => advance(time, false, true),
        Next::MessageUntilAvailable(time) => advance(time, true, true),
        Next::Receive => Request::Receive(Empty {}),
        Next::Resign => Request::Resign(Empty {}),
    }
}
