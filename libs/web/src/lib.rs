//! What the gateway's and the viewer's HTTP servers share: a port with its door, a thread, and keeping other
//! people's web pages out.

mod connections;

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, Uri, header};
use sandtable_access::{Credentials, Door};
use sandtable_input::Diagnostic;
use tokio::sync::{oneshot, watch};

/// How long connections get to finish when a server stops.
pub const FAREWELL: Duration = Duration::from_secs(2);

/// Serves on a thread of its own, until it is dropped.
pub struct Server {
    address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// With no address it takes `usual` or, if that is in use, any free port. `lingering` is waited for a
    /// moment at the end, for connections that the router no longer knows of.
    ///
    /// Each request has its connection's [`sandtable_access::Pass`] as an extension. With credentials the server
    /// speaks TLS, and soon drops a connection whose pass the routes do not approve.
    pub fn start(
        (address, usual): (Option<SocketAddr>, SocketAddr),
        credentials: Option<&Credentials>,
        routes: Router,
        lingering: impl Future<Output = ()> + Send + 'static,
    ) -> Result<Self, Diagnostic> {
        let wanted = address.unwrap_or(usual);
        let door = Door::new(wanted, credentials, false)?;
        let cannot = |error| Diagnostic::error(format!("cannot listen on {wanted}: {error}"));
        let listener = match TcpListener::bind(wanted) {
            Err(_) if address.is_none() => TcpListener::bind((wanted.ip(), 0)),
            bound => bound,
        };
        let listener = listener.map_err(cannot)?;
        let address =
            listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(cannot)?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) });
        let ((stop, stopped), (shut, is_shut)) = (oneshot::channel(), watch::channel(()));
        let server = connections::accept(listener.map_err(cannot)?, door, routes, is_shut);
        let thread = thread::spawn(move || {
            let server = runtime.spawn(server);
            runtime.block_on(async {
                let _ = stopped.await;
                drop(shut);
                let _ =
                    tokio::time::timeout(FAREWELL, async { tokio::join!(server, lingering) }).await;
            });
            runtime.shutdown_background();
        });
        Ok(Self { address, running: Some((stop, thread)) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// A browser lets any page reach a loopback port, but says where the page is from. Our own pages, and some
/// WebSocket libraries, name the server itself. Any name could be made to lead to this machine, so in plain
/// text it must be a loopback one.
pub fn is_from_another_origin(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_this_server = |origin: &str| {
        let origin = origin.parse::<Uri>().unwrap_or_default();
        let host = origin.host().unwrap_or_default().trim_matches(['[', ']']);
        origin.authority().map(|it| it.as_str()) == text(header::HOST)
            && (origin.scheme_str() == Some("https")
                || host == "localhost"
                || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback()))
    };
    !text(header::ORIGIN).is_none_or(is_this_server)
}
