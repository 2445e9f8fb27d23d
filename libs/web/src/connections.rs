//! Accepts connections, and serves HTTP/1 on each.

use std::io;
use std::pin::pin;
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use sandtable_access::{Door, Pass, Visit};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

/// How long to wait for a free file descriptor before trying again.
const RETRY: Duration = Duration::from_millis(500);

/// Until the sender of `is_shut` is dropped, and the requests that are under way then have been answered.
pub(crate) async fn accept(
    listener: TcpListener,
    door: Door,
    routes: Router,
    mut is_shut: watch::Receiver<()>,
) {
    let (routes, mut connections) =
        (routes.layer(middleware::from_fn(insist_on_tls)), JoinSet::new());
    loop {
        tokio::select! {
            _ = is_shut.changed() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((socket, _)) => {
                    let (routes, is_shut) = (routes.clone(), is_shut.clone());
                    connections.spawn(door.clone().attend(socket, |visit| serve(visit, routes, is_shut)));
                }
                Err(_) => tokio::time::sleep(RETRY).await,
            },
        }
    }
    drop((listener, routes));
    while connections.join_next().await.is_some() {}
}

async fn serve(visit: Visit, routes: Router, mut is_shut: watch::Receiver<()>) -> io::Result<()> {
    let (Visit { stream, pass, .. }, routes) = (visit, TowerToHyperService::new(routes));
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(pass.clone());
        routes.call(request)
    });
    let connection = http1::Builder::new().serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection.with_upgrades());
    tokio::select! {
        served = &mut connection => return served.map_err(io::Error::other),
        _ = is_shut.changed() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.map_err(io::Error::other)
}

async fn insist_on_tls(Extension(pass): Extension<Pass>, request: Request, next: Next) -> Response {
    match pass.lacks_tls() {
        true => (StatusCode::BAD_REQUEST, "This port speaks only TLS: use https or wss.\n")
            .into_response(),
        false => next.run(request).await,
    }
}
