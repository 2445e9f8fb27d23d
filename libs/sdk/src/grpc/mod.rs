//! gRPC calls on a blocking socket.
//!
//! A federate does one thing at a time, so it has no use for an async runtime. Without one a step
//! costs it two system calls, a write and a read, which is what bare TCP costs.

mod socket;
mod tls;

use std::error::Error;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use h2::client::{Builder, Connection, SendRequest};
use h2::{RecvStream, SendStream};
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use prost::Message;
use sandtable_broker::wire::grpc::{Decoder, encode};
use sandtable_broker::wire::{FRAME_BYTES, WINDOW_BYTES};
use sandtable_proto::rti::rti_server::SERVICE_NAME;
use tonic::{Code, Status};

use self::socket::{Permit, Socket};
pub(crate) use self::tls::Tls;

/// How long a broker may take to accept a connection, and to begin answering a call.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// An HTTP/2 connection to a broker.
pub(crate) struct Channel {
    /// Of every call, up to the method's name.
    prefix: String,
    authorization: Option<HeaderValue>,
    /// The one that `connection` has, for its timeout.
    stream: TcpStream,
    permit: Permit,
    connection: Connection<Socket, Bytes>,
    /// Why the connection is over, once it is.
    end: Option<Status>,
    requests: SendRequest<Bytes>,
}

impl Channel {
    pub fn open(address: &str, tls: Option<&Tls>) -> Result<Self, Status> {
        let stream = connect(address).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Status::invalid_argument("it is not HOST:PORT"),
            _ => broken(&error),
        });
        let (stream, permit) = (stream?, Permit::default());
        let own = stream.try_clone().map_err(|error| broken(&error))?;
        let (own, scheme) = match tls {
            Some(tls) => (tls.secure(own)?, "https"),
            None => (Box::new(own) as _, "http"),
        };
        let socket = Socket::new(own, permit.clone());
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
        let prefix = format!("{scheme}://{address}/{SERVICE_NAME}/");
        let authorization = tls.map(|tls| tls.authorization.clone());
        Ok(Self { prefix, authorization, stream, permit, connection, end: None, requests })
    }

    /// Whether a call made now could get through. The broker may have hung up since the last.
    pub fn is_alive(&mut self) -> bool {
        loop {
            let peeked =
                self.stream.set_nonblocking(true).and_then(|()| self.stream.peek(&mut [0]));
            match (peeked, self.stream.set_nonblocking(false), &self.end) {
                (Ok(1..), Ok(()), None) => {
                    self.permit.give();
                    self.drive();
                }
                (Err(error), Ok(()), None) => return error.kind() == io::ErrorKind::WouldBlock,
                _ => return false,
            }
        }
    }

    /// Makes a call with one message each way.
    pub fn unary<Reply: Message + Default>(
        &mut self,
        method: &str,
        request: &impl Message,
        patience: Duration,
    ) -> Result<Reply, Status> {
        let mut call = self.begin(method, (encode(request), true), patience)?;
        let reply = call.receive(self)?.ok_or_else(|| Status::internal("it sent no reply"))?;
        call.receive::<Reply>(self).map(|_| reply)
    }

    /// Begins a session, which then has all the time that it needs.
    pub fn session(&mut self, first: &impl Message) -> Result<Call, Status> {
        let call = self.begin("Session", (encode(first), false), PATIENCE)?;
        self.stream.set_read_timeout(None).map_err(|error| broken(&error)).map(|()| call)
    }

    /// Tells the broker at once that a call is given up, even if the connection is kept.
    pub fn cancel(&mut self, mut call: Call) {
        call.up.send_reset(h2::Reason::CANCEL);
        self.drive();
    }

    fn begin(
        &mut self,
        method: &str,
        (first, is_last): (Bytes, bool),
        patience: Duration,
    ) -> Result<Call, Status> {
        let mut request = http::Request::post(format!("{}{method}", self.prefix))
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            .body(())
            .map_err(|error| broken(&error))?;
        request
            .headers_mut()
            .extend(self.authorization.clone().map(|value| (AUTHORIZATION, value)));
        self.stream.set_read_timeout(Some(patience)).map_err(|error| broken(&error))?;
        let mut requests = self.requests.clone();
        self.wait(|context| requests.poll_ready(context))?;
        let (mut response, mut up) =
            requests.send_request(request, false).map_err(|error| broken(&error))?;
        up.send_data(first, is_last).map_err(|error| broken(&error))?;
        let (head, down) = self.wait(|context| Pin::new(&mut response).poll(context))?.into_parts();
        if head.headers.contains_key(Status::GRPC_STATUS) {
            verdict(&head.headers)?;
        }
        // The values of one object, sent in many frames, may come down in one that is over the limit.
        Ok(Call { up, down, decoder: Decoder::new(usize::MAX) })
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
pub(crate) struct Call {
    up: SendStream<Bytes>,
    down: RecvStream,
    decoder: Decoder,
}

impl Call {
    /// Queues an encoded message, which goes out with the next `receive`. If the call has broken, that says why.
    pub fn send(&mut self, message: Bytes) {
        let _ = self.up.send_data(message, false);
    }

    /// Waits for the next message, or for the call to end well.
    pub fn receive<M: Message + Default>(
        &mut self,
        channel: &mut Channel,
    ) -> Result<Option<M>, Status> {
        loop {
            if let Some(message) = self.decoder.poll_message().map_err(Status::internal)? {
                return M::decode(message)
                    .map(Some)
                    .map_err(|error| Status::internal(error.to_string()));
            }
            let down = &mut self.down;
            let Some(data) = channel.wait(|cx| down.poll_data(cx).map(Option::transpose))? else {
                let trailers = channel.wait(|context| down.poll_trailers(context))?;
                return verdict(&trailers.unwrap_or_default()).map(|()| None);
            };
            let _ = down.flow_control().release_capacity(data.len());
            self.decoder.handle_data(data);
        }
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
    // That of `rustls` points to its manual, as if the fault were in the program.
    match error.to_string() {
        words if words.contains("close_notify") => Status::unavailable("the connection was closed"),
        words => Status::unavailable(words),
    }
}
