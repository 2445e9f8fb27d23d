//! A federate's end of its stream, free of I/O. Both runners drive it.

use std::collections::VecDeque;
use std::time::Duration;

use sandtable_broker::wire;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Down, Join, Resign, Up};

use crate::{Briefing, Error, Failure, Federate, Inbox, LogicalTime, Next, Outbox};

/// Call `handle_greeting` until it returns the briefing, then `start`, then `handle_frame`. Drain
/// `poll_frame` after each.
#[derive(Default)]
pub(crate) struct Session {
    files: Vec<(String, Vec<u8>)>,
    inbox: Inbox,
    outbox: Outbox,
    lookahead: Duration,
    outgoing: VecDeque<Up>,
    frames_sent: u64,
    frames_received: u64,
}

impl Session {
    /// A session, and the frame that opens its stream.
    pub fn join(name: &str) -> (Self, Up) {
        let frame = Up { number: 1, join: Some(Join { federate: name.into() }), ..Up::default() };
        (Self { frames_sent: 1, ..Self::default() }, frame)
    }

    pub fn handle_greeting(&mut self, frame: Down) -> Result<Option<Briefing>, Error> {
        self.count(&frame)?;
        if let Some(piece) = frame.file {
            match self.files.last_mut().filter(|(name, _)| *name == piece.name) {
                Some((_, contents)) => contents.extend(piece.data),
                None => self.files.push((piece.name, piece.data.into())),
            }
        }
        let Some(welcome) = frame.welcome else { return Ok(None) };
        self.outbox = Outbox::new(welcome.handle);
        self.inbox.catalogue = welcome.catalogue.unwrap_or_default().into();
        Ok(Some(Briefing {
            handle: welcome.handle,
            seed: welcome.seed,
            catalogue: self.inbox.catalogue.clone(),
            settings: welcome.settings,
            files: std::mem::take(&mut self.files),
        }))
    }

    pub fn start(&mut self, federate: &mut dyn Federate) {
        self.lookahead = federate.lookahead();
        self.outbox.set_time(LogicalTime::ZERO + self.lookahead);
        let next = federate.start(&mut self.outbox);
        self.finish_step(next, Some((LogicalTime::ZERO + self.lookahead).as_micros()));
    }

    pub fn handle_frame(
        &mut self,
        mut frame: Down,
        federate: &mut dyn Federate,
    ) -> Result<(), Error> {
        self.count(&frame)?;
        self.inbox.batches.append(&mut frame.batches);
        let Some(grant) = frame.grant else { return Ok(()) };
        self.inbox.time = LogicalTime::from_micros(grant.time_us);
        self.inbox.stop = grant.stop;
        self.outbox.set_time(self.inbox.time + self.lookahead);
        let next = federate.step(&self.inbox, &mut self.outbox);
        self.inbox.batches.clear();
        self.finish_step(
            next.map(|next| if self.inbox.stop.is_some() { Next::Resign } else { next }),
            None,
        );
        Ok(())
    }

    /// Tells the broker that the federate cannot go on.
    pub fn fail(&mut self, failure: &Failure) {
        self.send(Up { request: Some(Request::Failure(failure.to_string())), ..Up::default() });
    }

    pub fn poll_frame(&mut self) -> Option<Up> {
        self.outgoing.pop_front()
    }

    fn finish_step(&mut self, next: Result<Next, Failure>, lookahead_us: Option<i64>) {
        let mut request = Some(match next {
            Ok(Next::AdvanceTo(time)) => Request::AdvanceToUs(time.as_micros()),
            Ok(Next::MessageUntil(time)) => Request::NextMessageUntilUs(time.as_micros()),
            Ok(Next::Resign) => Request::Resign(Resign {}),
            Err(failure) => return self.fail(&failure),
        });
        let mut first = Up { lookahead_us, ..self.outbox.take() };
        let mut frames =
            wire::into_frames(std::mem::take(&mut first.batches)).into_iter().peekable();
        while let Some(batches) = frames.next() {
            let request = request.take_if(|_| frames.peek().is_none());
            self.send(Up { batches, request, ..std::mem::take(&mut first) });
        }
    }

    fn send(&mut self, frame: Up) {
        self.frames_sent += 1;
        self.outgoing.push_back(Up { number: self.frames_sent, ..frame });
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
