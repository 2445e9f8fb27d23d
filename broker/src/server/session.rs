//! One federate's gRPC stream.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use sandtable_proto::rti::{Down, Up};
use tokio::sync::mpsc;
use tokio_stream::Stream;
use tonic::{Code, Status, Streaming};

use super::Broker;
use super::execution::Execution;
use crate::FederateId;

const LOST: &str = "its connection was lost";

/// The stream of frames down, which reads the frames up as it is polled.
///
/// That saves a task and two hand-overs in each step. And a federate that does not read is not read
/// from, so it cannot make frames pile up.
pub(crate) struct Session {
    broker: Broker,
    up: Streaming<Up>,
    seat: Option<Seat>,
}

struct Seat {
    execution: Arc<Execution>,
    id: FederateId,
    down: mpsc::UnboundedReceiver<Result<Down, Status>>,
}

impl Session {
    pub fn new(broker: Broker, up: Streaming<Up>) -> Self {
        Self { broker, up, seat: None }
    }

    fn join(&self, first: &Up) -> Result<Seat, String> {
        let federation = first.join.as_ref().map_or("", |join| &join.federation);
        let execution = self.broker.find(federation)?;
        let (downstream, down) = mpsc::unbounded_channel();
        Ok(Seat { id: execution.join(first, downstream)?, execution, down })
    }
}

impl Stream for Session {
    type Item = Result<Down, Status>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            if let Some(seat) = &mut self.seat
                && let Poll::Ready(item) = seat.down.poll_recv(context)
            {
                return Poll::Ready(item);
            }
            let frame = ready!(Pin::new(&mut self.up).poll_next(context));
            match (&self.seat, frame) {
                (Some(seat), Some(Ok(frame))) => {
                    seat.execution.with_core(|core| core.handle_frame(seat.id, frame));
                }
                (Some(seat), Some(Err(status))) => seat.disconnect(cause(&status)),
                (Some(seat), None) => {
                    seat.disconnect("it ended its stream without resigning".into())
                }
                (None, Some(Ok(first))) => match self.join(&first) {
                    Ok(seat) => self.seat = Some(seat),
                    Err(refusal) => {
                        tracing::warn!("refused a join: {refusal}");
                        return Poll::Ready(Some(Err(Status::failed_precondition(refusal))));
                    }
                },
                (None, end) => return Poll::Ready(end.and_then(Result::err).map(Err)),
            }
        }
    }
}

/// Why a frame could not be read.
fn cause(status: &Status) -> String {
    let is_malformed =
        matches!(status.code(), Code::Internal | Code::OutOfRange | Code::Unimplemented);
    match is_malformed && std::error::Error::source(status).is_none() {
        true => format!("it sent a frame that cannot be read: {}", status.message()),
        false => LOST.into(),
    }
}

impl Seat {
    /// Afterwards `down` is sure to yield, since the stay is over.
    fn disconnect(&self, cause: String) {
        self.execution.with_core(|core| core.handle_disconnect(self.id, cause));
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.disconnect(LOST.into());
    }
}
