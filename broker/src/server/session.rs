//! One federate's gRPC stream.

use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use bytes::Bytes;
use h2::RecvStream;
use h2::server::SendResponse;
use http::HeaderValue;
use http::header::CONTENT_TYPE;
use prost::Message;
use sandtable_proto::rti::Up;
use tonic::Status;

use super::Broker;
use super::downstream::Downstream;
use super::execution::Execution;
use crate::FederateId;
use crate::wire::MAX_FRAME_BYTES;
use crate::wire::grpc::Decoder;

const LOST: &str = "its connection was lost";

/// Reads the frames up, and hands them to the federation. Dropping it disconnects the federate.
pub(super) struct Session {
    up: RecvStream,
    decoder: Decoder,
    down: Arc<Downstream>,
    seat: Option<(Arc<Execution>, FederateId)>,
}

impl Session {
    pub fn open(up: RecvStream, mut respond: SendResponse<Bytes>) -> Result<Self, h2::Error> {
        let mut head = http::Response::new(());
        head.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        let down = Arc::new(Downstream::new(respond.send_response(head, false)?));
        Ok(Self { up, decoder: Decoder::new(MAX_FRAME_BYTES), down, seat: None })
    }

    /// Takes the frames that have come, and is ready once the session is over. Only polling the
    /// connection brings frames, so call this after each time; they wake no task.
    pub fn poll(&mut self, broker: &Broker, context: &mut Context<'_>) -> Poll<()> {
        while !self.down.has_ended() {
            match (ready!(self.poll_frame(context)), &self.seat) {
                (Ok(frame), Some((execution, id))) => {
                    execution.with_core(|core| core.handle_frame(*id, frame));
                    broker.vigil().renew();
                }
                (Ok(first), None) => self.join(broker, &first),
                (Err(cause), Some(_)) => self.disconnect(cause),
                (Err(cause), None) => self.down.end(&Status::invalid_argument(cause)),
            }
        }
        Poll::Ready(())
    }

    /// The next frame, or why there is none.
    fn poll_frame(&mut self, context: &mut Context<'_>) -> Poll<Result<Up, String>> {
        let unreadable = |cause| format!("it sent a frame that cannot be read: {cause}");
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
            let data = data.ok_or("it ended its stream without resigning")?.map_err(|_| LOST)?;
            let _ = self.up.flow_control().release_capacity(data.len());
            self.decoder.handle_data(data);
        }
    }

    fn join(&mut self, broker: &Broker, first: &Up) {
        let federation = first.join.as_ref().map_or("", |join| &join.federation);
        let seat = broker.find(federation).and_then(|execution| {
            execution.join(first, self.down.clone()).map(|id| (execution, id))
        });
        match seat {
            Ok(seat) => self.seat = Some(seat),
            Err(refusal) => {
                tracing::warn!("refused a join: {refusal}");
                self.down.end(&Status::failed_precondition(refusal));
            }
        }
    }

    fn disconnect(&mut self, cause: String) {
        if let Some((execution, id)) = self.seat.take() {
            execution.with_core(|core| core.handle_disconnect(id, cause));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.disconnect(LOST.into());
    }
}
