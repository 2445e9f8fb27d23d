use std::time::Duration;

use sandtable_broker::wire::{FRAME_BYTES, MAX_FRAME_BYTES, WINDOW_BYTES};
use sandtable_proto::rti::rti_client::RtiClient;
use sandtable_proto::rti::{Down, Up};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status, Streaming};

use crate::session::Session;
use crate::{Briefing, Error, Failure, Federate, Injection, LogicalTime};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A gRPC connection to a broker.
///
/// Its calls block, on a runtime of its own. From async code, use it on a thread of its own.
pub struct Connection {
    client: RtiClient<Channel>,
    runtime: Runtime,
}

impl Connection {
    /// Connects to the broker at `host:port`.
    pub fn open(address: &str) -> Result<Self, Error> {
        let unreachable = |error: &dyn std::error::Error| {
            let cause = std::iter::successors(Some(error), |error| error.source()).last();
            Error::Connection(format!(
                "cannot reach a broker at {address}: {}",
                cause.unwrap_or(error)
            ))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| unreachable(&error))?;
        let endpoint =
            Endpoint::from_shared(format!("http://{}", address.trim_start_matches("http://")))
                .map_err(|error| unreachable(&error))?
                .connect_timeout(CONNECT_TIMEOUT)
                .tcp_nodelay(true)
                .initial_stream_window_size(WINDOW_BYTES)
                .initial_connection_window_size(WINDOW_BYTES)
                .max_frame_size(FRAME_BYTES as u32);
        let channel = runtime.block_on(endpoint.connect()).map_err(|error| unreachable(&error))?;
        Ok(Self {
            client: RtiClient::new(channel).max_decoding_message_size(MAX_FRAME_BYTES),
            runtime,
        })
    }

    /// Joins under a name on the roster, builds the federate from its briefing, and runs it until
    /// it has resigned. Returns the federate as it then is.
    pub fn run<F: Federate>(
        &mut self,
        name: &str,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
    ) -> Result<F, Error> {
        self.runtime.block_on(async {
            let mut stream = Stream::open(&mut self.client, name).await?;
            let briefing = stream.briefing().await?;
            let mut federate = match build(&briefing) {
                Ok(federate) => federate,
                Err(failure) => {
                    stream.session.fail(&failure);
                    let answer = stream.exchange().await.err();
                    return Err(answer.unwrap_or_else(|| Error::Failed(failure.to_string())));
                }
            };
            drop(briefing);
            stream.session.start(&mut federate);
            while let Some(frame) = stream.exchange().await? {
                stream.session.handle_frame(frame, &mut federate)?;
            }
            Ok(federate)
        })
    }

    /// Brings in an interaction from outside, and returns the time that it was stamped with. By then
    /// it is in the broker's journal.
    pub fn inject(&mut self, injection: Injection) -> Result<LogicalTime, Error> {
        let reply = self.runtime.block_on(self.client.inject(injection)).map_err(from_status)?;
        Ok(LogicalTime::from_micros(reply.into_inner().time_us))
    }
}

struct Stream {
    session: Session,
    up: mpsc::UnboundedSender<Up>,
    down: Streaming<Down>,
}

impl Stream {
    async fn open(client: &mut RtiClient<Channel>, name: &str) -> Result<Self, Error> {
        let (session, join) = Session::join(name);
        let (up, frames) = mpsc::unbounded_channel();
        let _ = up.send(join);
        let response = client.session(UnboundedReceiverStream::new(frames)).await;
        Ok(Self { session, up, down: response.map_err(from_status)?.into_inner() })
    }

    async fn briefing(&mut self) -> Result<Briefing, Error> {
        while let Some(frame) = self.exchange().await? {
            if let Some(briefing) = self.session.handle_greeting(frame)? {
                return Ok(briefing);
            }
        }
        Err(Error::Connection("the broker hung up before its welcome".into()))
    }

    /// Sends what is ready and waits for a frame. The broker ends the stream after a resignation.
    async fn exchange(&mut self) -> Result<Option<Down>, Error> {
        while let Some(frame) = self.session.poll_frame() {
            // If the stream has broken, reading it gives the reason.
            let _ = self.up.send(frame);
        }
        self.down.message().await.map_err(from_status)
    }
}

fn from_status(status: Status) -> Error {
    let message = status.message().to_owned();
    match status.code() {
        Code::FailedPrecondition => Error::Refused(message),
        Code::Aborted => Error::Failed(message),
        _ => Error::Connection(format!("the connection to the broker was lost: {message}")),
    }
}
