//! gRPC calls on a blocking socket.
//!
//! A federate does one thing at a time, so it has no use for an async runtime. Without one a step
//! costs it two system calls, a write and a read, which is what bare TCP costs.

mod socket;

use std::error::Error;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use h2::client::{Builder, Connection, SendRequest};
use h2::{RecvStream, SendStream};
use http::HeaderMap;
use prost::Message;
use sandtable_broker::wire::grpc::{Decoder, encode};
use sandtable_broker::wire::{FRAME_BYTES, WINDOW_BYTES};
use sandtable_proto::rti::rti_server::SERVICE_NAME;
use tonic::{Code, Status};

use self::socket::{Permit, Socket};

/// How long a broker may take to accept a connection, and to begin answering a call.
const PATIENCE: Duration = Duration::from_secs(10);

/// An HTTP/2 connection to a broker.
pub(crate) struct Channel {
    address: String,
    /// The one that `connection` has, for its timeout.
    stream: TcpStream,
    permit: Permit,
    connection: Connection<Socket, Bytes>,
    /// Why the connection is over, once it is.
    end: Option<Status>,
    requests: SendRequest<Bytes>,
}

impl Channel {
    pub fn open(address: &str) -> Result<Self, Status> {
        let (stream, permit) =
            (connect(address).map_err(|error| broken(&error))?, Permit::default());
        let socket =
            Socket::new(stream.try_clone().map_err(|error| broken(&error))?, permit.clone());
        let handshake = Builder::new()
            .initial_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .max_frame_size(FRAME_BYTES as u32)
            .handshake(socket);
        // The handshake only writes, and writes are always ready.
        let Poll::Ready(shaken) = pin!(handshake).poll(&mut Context::from_waker(Waker::noop()))
        else {
            return Err(Status::unavailable("the handshake did not finish"));
        };
        let (requests, connection) = shaken.map_err(|error| broken(&error))?;
        Ok(Self { address: address.into(), stream, permit, connection, end: None, requests })
    }

    /// Makes a call with one message each way.
    pub fn unary<Reply: Message + Default>(
        &mut self,
        method: &str,
        request: &impl Message,
    ) -> Result<Reply, Status> {
        let mut call = self.call(method, request, true)?;
        let reply = call.receive()?.ok_or_else(|| Status::internal("it sent no reply"))?;
        call.receive::<Reply>().map(|_| reply)
    }

    /// Begins a call, which then has all the time that it needs.
    pub fn call(
        &mut self,
        method: &str,
        first: &impl Message,
        is_last: bool,
    ) -> Result<Call<'_>, Status> {
        let request =
            http::Request::post(format!("http://{}/{SERVICE_NAME}/{method}", self.address))
                .header("content-type", "application/grpc")
                .header("te", "trailers")
                .body(())
                .map_err(|error| broken(&error))?;
        self.stream.set_read_timeout(Some(PATIENCE)).map_err(|error| broken(&error))?;
        let mut requests = self.requests.clone();
        self.wait(|context| requests.poll_ready(context))?;
        let (mut response, mut up) =
            requests.send_request(request, false).map_err(|error| broken(&error))?;
        up.send_data(encode(first), is_last).map_err(|error| broken(&error))?;
        let (head, down) = self.wait(|context| Pin::new(&mut response).poll(context))?.into_parts();
        if head.headers.contains_key(Status::GRPC_STATUS) {
            verdict(&head.headers)?;
        }
        self.stream.set_read_timeout(None).map_err(|error| broken(&error))?;
        // The values of one object, sent in many frames, may come down in one that is over the limit.
        Ok(Call { channel: self, up, down, decoder: Decoder::new(usize::MAX) })
    }

    /// Sends what is queued, and reads until `poll` is ready.
    fn wait<T>(
        &mut self,
        mut poll: impl FnMut(&mut Context<'_>) -> Poll<Result<T, h2::Error>>,
    ) -> Result<T, Status> {
        let mut context = Context::from_waker(Waker::noop());
        let mut has_flushed = false;
        loop {
            if let Poll::Ready(result) = poll(&mut context) {
                return result.map_err(|error| broken(&error));
            }
            if let Some(end) = &self.end {
                return Err(end.clone());
            }
            // `h2` reads before it writes, so the first round must not block on a read.
            if std::mem::replace(&mut has_flushed, true) {
                self.permit.give();
            }
            self.drive();
        }
    }

    fn drive(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        if self.end.is_none()
            && let Poll::Ready(result) = Pin::new(&mut self.connection).poll(&mut context)
        {
            self.end =
                Some(result.map_or_else(|e| broken(&e), |()| Status::unavailable("it hung up")));
        }
    }
}

/// A call under way.
pub(crate) struct Call<'a> {
    channel: &'a mut Channel,
    up: SendStream<Bytes>,
    down: RecvStream,
    decoder: Decoder,
}

impl Call<'_> {
    /// Queues a message, which goes out with the next `receive`. If the call has broken, that says why.
    pub fn send(&mut self, message: &impl Message) {
        let _ = self.up.send_data(encode(message), false);
    }

    /// Waits for the next message, or for the call to end well.
    pub fn receive<M: Message + Default>(&mut self) -> Result<Option<M>, Status> {
        loop {
            if let Some(message) = self.decoder.poll_message().map_err(Status::internal)? {
                return M::decode(message).map(Some).map_err(|error| broken(&error));
            }
            let down = &mut self.down;
            let Some(data) = self.channel.wait(|cx| down.poll_data(cx).map(Option::transpose))?
            else {
                let trailers = self.channel.wait(|context| down.poll_trailers(context))?;
                return verdict(&trailers.unwrap_or_default()).map(|()| None);
            };
            let _ = down.flow_control().release_capacity(data.len());
            self.decoder.handle_data(data);
        }
    }
}

/// Tells the broker at once, even if the connection is kept: a federate may have panicked.
impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.up.send_reset(h2::Reason::CANCEL);
        self.channel.drive();
    }
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let mut stream = Err(io::Error::other("the name has no address"));
    for address in address.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
    }
    stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream))
}

fn verdict(headers: &HeaderMap) -> Result<(), Status> {
    match Status::from_header_map(headers) {
        Some(status) if status.code() == Code::Ok => Ok(()),
        Some(status) => Err(status),
        None => Err(Status::unavailable("its answer is not gRPC")),
    }
}

fn broken(error: &dyn Error) -> Status {
    Status::unavailable(error.to_string())
}
