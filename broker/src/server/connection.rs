//! One client's connection.
//!
//! Sessions are served right here on `h2`, in the connection's own task. Through `hyper` and `tonic`
//! each frame would pass through two more tasks and a queue. Every other call goes to the routes.

use std::future::poll_fn;
use std::io;
use std::task::Poll;

use bytes::Bytes;
use h2::RecvStream;
use h2::server::SendResponse;
use http::{Request, Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use sandtable_access::{Pass, Visit};
use tonic::body::Body;
use tonic::codegen::Service;
use tonic::service::Routes;

use super::session::Session;
use super::{Broker, call};
use crate::wire::{FRAME_BYTES, WINDOW_BYTES};

const SESSION_PATH: &str = "/sandtable.rti.v1.Rti/Session";

pub(super) async fn serve(visit: Visit, broker: Broker, routes: Routes) -> io::Result<()> {
    match visit.is_http2 {
        true => serve_http2(visit, &broker, &routes).await.map_err(io::Error::other),
        false => serve_http1(visit, &broker, &routes).await.map_err(io::Error::other),
    }
}

/// Prometheus speaks HTTP/1.
async fn serve_http1(visit: Visit, broker: &Broker, routes: &Routes) -> hyper::Result<()> {
    let Visit { stream, pass, .. } = visit;
    let service = service_fn(|mut request: Request<hyper::body::Incoming>| {
        let (caller, mut routes) = (broker.identify(request.headers(), &pass), routes.clone());
        async move {
            match caller {
                Ok(caller) => {
                    request.extensions_mut().insert(caller);
                    routes.call(request).await
                }
                Err(refusal) => {
                    let text = format!("the broker refused: {}\n", refusal.message());
                    let mut response = Response::new(Body::new(text));
                    *response.status_mut() = StatusCode::UNAUTHORIZED;
                    Ok(response)
                }
            }
        }
    });
    http1::Builder::new().serve_connection(TokioIo::new(stream), service).await
}

/// There are no pings: a federate that is stopped in a debugger could not answer them.
async fn serve_http2(visit: Visit, broker: &Broker, routes: &Routes) -> Result<(), h2::Error> {
    let Visit { stream, pass, .. } = visit;
    let mut connection = h2::server::Builder::new()
        .initial_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .max_frame_size(FRAME_BYTES as u32)
        .handshake(stream)
        .await?;
    let mut sessions = Vec::new();
    poll_fn(|context| {
        let outcome = loop {
            match connection.poll_accept(context) {
                Poll::Ready(Some(Ok(call))) => sessions.extend(accept(call, &pass, broker, routes)),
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

/// The body of a call that is turned away is never read.
fn accept(
    (mut request, mut respond): (Request<RecvStream>, SendResponse<Bytes>),
    pass: &Pass,
    broker: &Broker,
    routes: &Routes,
) -> Option<Session> {
    match broker.identify(request.headers(), pass) {
        Ok(caller) if request.uri().path() == SESSION_PATH => {
            return Session::open(request.into_body(), respond, caller).ok();
        }
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            tokio::spawn(call::answer(routes.clone(), request, respond));
        }
        Err(refusal) => drop(respond.send_response(refusal.into_http::<()>(), true)),
    }
    None
}
