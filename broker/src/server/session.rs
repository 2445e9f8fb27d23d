//! One federate's gRPC stream.

use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use bytes::Bytes;
use h2::RecvStream;
use h2::server::SendResponse;
use http::HeaderValue;
use http::header::CONTENT_TYPE;
use prost::Message;
use sandtable_access::Right;
use sandtable_proto::rti::Up;
use sandtable_proto::rti::batch::Kind;
use tonic::{Code, Status};

use super::Broker;
use super::caller::Caller;
use super::downstream::Downstream;
use super::execution::{Execution, Parting};
use crate::FederateId;
use crate::wire::MAX_FRAME_BYTES;
use crate::wire::grpc::Decoder;

/// Reads the frames up, and hands them to the federation. Dropping it disconnects the federate.
pub(super) struct Session {
    up: RecvStream,
    decoder: Decoder,
    down: Arc<Downstream>,
    caller: Caller,
    seat: Option<(Arc<Execution>, FederateId)>,
}

impl Session {
    pub fn open(
        up: RecvStream,
        mut respond: SendResponse<Bytes>,
        caller: Caller,
    ) -> Result<Self, h2::Error> {
        let mut head = http::Response::new(());
        head.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        let down = Arc::new(Downstream::new(respond.send_response(head, false)?));
        Ok(Self { up, decoder: Decoder::new(MAX_FRAME_BYTES), down, caller, seat: None })
    }

    /// Takes the frames that have come, and is ready once the session is over. Only polling the
    /// connection brings frames, so call this after each time; they wake no task.
    pub fn poll(&mut self, broker: &Broker, context: &mut Context<'_>) -> Poll<()> {
        while !self.down.has_ended() {
            match (ready!(self.poll_frame(context)), &self.seat) {
                (Ok(frame), Some((execution, id))) => {
                    match self.check(&frame) {
                        Ok(()) => execution.handle_frame(*id, &self.down, frame),
                        Err(denial) => self.part(Parting::Fault(denial.message().into())),
                    }
                    broker.vigil().renew();
                }
                (Ok(first), None) => self.join(broker, first),
                (Err(parting), _) => self.part(parting),
            }
        }
        Poll::Ready(())
    }

    /// The next frame, or why there is none.
    fn poll_frame(&mut self, context: &mut Context<'_>) -> Poll<Result<Up, Parting>> {
        let unreadable =
            |cause| Parting::Fault(format!("it sent a frame that cannot be read: {cause}"));
        loop {
            if let Some(frame) = self.decoder.poll_message().map_err(unreadable)? {
                // From a slice, the values are copied. Else a few bytes that stay in a queue would
                // keep their whole frame in memory.
                return Poll::Ready(
                    Up::decode(&frame[..]).map_err(|error| unreadable(error.to_string())),
                );
            }
            ready!(self.down.poll_drained(context));
            let data = ready!(self.up.poll_data(&mut Context::from_waker(Waker::noop())));
            let data = data.ok_or(Parting::Loss("it ended its stream without resigning"))?;
            let data = data.map_err(|_| Parting::LOST)?;
            let _ = self.up.flow_control().release_capacity(data.len());
            self.decoder.handle_data(data);
        }
    }

    fn check(&self, frame: &Up) -> Result<(), Status> {
        match frame.batches.iter().any(|batch| batch.kind() == Kind::Stop) {
            true => self.caller.needs(Right::Stop),
            false => Ok(()),
        }
    }

    fn join(&mut self, broker: &Broker, mut first: Up) {
        let mut seat = || {
            if broker.is_closing() {
                return Err(Status::unavailable("it is closing"));
            }
            let federation = first.join.as_ref().map_or("", |join| &join.federation);
            let execution = broker.find(federation).map_err(Status::failed_precondition)?;
            if let Some(join) = &mut first.join {
                join.federate = broker.name_for(&self.caller, &join.federate)?;
            }
            execution.join(&first, self.down.clone()).map(|id| (execution, id))
        };
        match seat() {
            Ok(seat) => self.seat = Some(seat),
            Err(refusal) => {
                match refusal.code() {
                    Code::FailedPrecondition | Code::PermissionDenied => {
                        tracing::warn!("refused a join: {}", refusal.message());
                    }
                    _ => tracing::debug!("put off a join: {}", refusal.message()),
                }
                self.down.end(&refusal);
            }
        }
    }

    /// Ends the stream, unless the federation has done so.
    fn part(&mut self, parting: Parting) {
        let cause = parting.cause().to_owned();
        if let Some((execution, id)) = self.seat.take() {
            execution.handle_parting(id, &self.down, parting);
        }
        if !self.down.has_ended() {
            self.down.end(&Status::invalid_argument(cause));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.part(Parting::LOST);
    }
}
