//! Where C2 systems connect: a WebSocket and HTTP endpoint that takes documents and gives reports.
//!
//! `web` speaks the protocols, and hands each document over as a [`Submission`]. Whoever owns the
//! [`Endpoint`] decides what comes of it. The [`Hub`] holds the clients, each with a `mailbox` and a `view`.

mod hub;
mod mailbox;
mod receipt;
mod view;
mod web;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub use axum::body::Bytes;
use sandtable_access::Credentials;
use sandtable_input::Diagnostic;
use sandtable_web::Server;
use tokio::sync::oneshot;

pub use self::hub::{ClientId, Hub, Standing};
use self::mailbox::Mailbox;
pub use self::receipt::{Receipt, Verdict};

/// Where an endpoint listens if it is told nothing and the port is free.
pub const DEFAULT_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8642);
/// Holds the endpoint's address in a run's folder, for as long as it listens.
pub const ADDRESS_FILE: &str = "gateway.address";

/// A document that waits for its receipt.
pub struct Submission {
    /// What its sender calls it.
    pub name: Option<String>,
    /// As they came.
    pub bytes: Bytes,
    /// Unset if it was posted.
    pub sender: Option<ClientId>,
    /// Where that sender gets its receipt.
    mailbox: Option<Mailbox>,
    reply: oneshot::Sender<Receipt>,
}

impl Submission {
    /// Tells the sender, if that is still there.
    pub fn answer(self, receipt: Receipt) {
        // From this thread, so that a close which follows at once cannot overtake it.
        self.mailbox.inspect(|mailbox| mailbox.post_receipt(&receipt));
        let _ = self.reply.send(receipt);
    }
}

/// Listens on a thread of its own, until it is closed.
pub struct Endpoint {
    hub: Hub,
    submissions: Receiver<Submission>,
    server: Server,
}

impl Endpoint {
    /// With no address it takes [`DEFAULT_ADDRESS`] or, if that is in use, any free port.
    /// With credentials it speaks TLS, and wants their token of each client.
    pub fn open(
        address: Option<SocketAddr>,
        credentials: Option<&Credentials>,
    ) -> Result<Self, Diagnostic> {
        let token = |credentials: &Credentials| {
            let lack = || {
                Diagnostic::error(format!(
                    "the credentials of {} are not a gateway's",
                    credentials.name
                ))
            };
            credentials.gateway_token.clone().ok_or_else(lack)
        };
        let (hub, (sender, submissions)) = (Hub::default(), mpsc::channel());
        let (routes, lingering) =
            web::routes(hub.clone(), sender, credentials.map(token).transpose()?);
        Ok(Self {
            hub,
            submissions,
            server: Server::start((address, DEFAULT_ADDRESS), credentials, routes, lingering)?,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Its clients.
    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// The next document, unless none comes for so long.
    pub fn receive(&self, patience: Duration) -> Option<Submission> {
        self.submissions.recv_timeout(patience).ok()
    }

    /// Gives the clients a moment to read what is left, tells them why it ends, and stops listening.
    pub fn close(self, reason: &str) {
        drop(self.submissions);
        self.hub.close(reason);
    }
}
