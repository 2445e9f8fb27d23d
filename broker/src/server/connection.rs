//! One client's connection.
//!
//! Sessions are served right here on `h2`, in the connection's own task. Through `hyper` and `tonic`
//! each frame would pass through two more tasks and a queue. Every other call goes to the routes.

use std::future::poll_fn;
use std::task::Poll;

use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tonic::codegen::StdError;
use tonic::service::Routes;

use super::session::Session;
use super::{Broker, call};
use crate::wire::{FRAME_BYTES, WINDOW_BYTES};

const SESSION_PATH: &str = "/sandtable.rti.v1.Rti/Session";
/// How HTTP/2 begins. Prometheus speaks HTTP/1.
const PREFACE: &[u8] = b"PRI";

pub(super) async fn serve(
    socket: TcpStream,
    broker: Broker,
    routes: Routes,
) -> Result<(), StdError> {
    socket.set_nodelay(true)?;
    let mut start = [0; PREFACE.len()];
    let count = socket.peek(&mut start).await?;
    if PREFACE.starts_with(&start[..count]) {
        return Ok(serve_http2(socket, &broker, &routes).await?);
    }
    let service = TowerToHyperService::new(routes);
    Ok(http1::Builder::new().serve_connection(TokioIo::new(socket), service).await?)
}

/// There are no pings: a federate that is stopped in a debugger could not answer them.
async fn serve_http2(socket: TcpStream, broker: &Broker, routes: &Routes) -> Result<(), h2::Error> {
    let mut connection = h2::server::Builder::new()
        .initial_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .max_frame_size(FRAME_BYTES as u32)
        .handshake(socket)
        .await?;
    let mut sessions = Vec::new();
    poll_fn(|context| {
        let outcome = loop {
            match connection.poll_accept(context) {
                Poll::Ready(Some(Ok((request, respond)))) => match request.uri().path() {
                    SESSION_PATH => sessions.extend(Session::open(request.into_body(), respond)),
                    _ => drop(tokio::spawn(call::answer(routes.clone(), request, respond))),
                },
                Poll::Ready(Some(Err(error))) => break Poll::Ready(Err(error)),
                Poll::Ready(None) => break Poll::Ready(Ok(())),
                Poll::Pending => break Poll::Pending,
            }
        };
        // Also after the end, since a resignation may have come just before it.
        sessions.retain_mut(|session| session.poll(broker, context).is_pending());
        outcome
    })
    .await
}
