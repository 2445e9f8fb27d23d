//! Accepts connections.

use std::pin::pin;
use std::time::Duration;

use sandtable_access::{Door, notice_silence};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tonic::service::Routes;

use super::{Broker, connection};

/// How long the federates get to read their last frames.
const FAREWELL: Duration = Duration::from_millis(500);
/// How long to wait for a free file descriptor before trying again.
const RETRY: Duration = Duration::from_millis(500);

/// Serves until `end`, and returns what that came to.
pub(crate) async fn listen<T>(
    (listener, door): (TcpListener, Door),
    broker: &Broker,
    routes: Routes,
    end: impl Future<Output = T>,
) -> T {
    let vigilant = broker.clone();
    tokio::spawn(async move { vigilant.vigil().keep().await });
    let (mut end, mut connections) = (pin!(end), JoinSet::new());
    let outcome = loop {
        tokio::select! {
            outcome = &mut end => break outcome,
            Some(served) = connections.join_next() => tracing::debug!(?served, "a connection closed"),
            accepted = listener.accept() => match accepted {
                Ok((socket, _)) => {
                    if broker.options().credentials.is_some() {
                        let _ = notice_silence(&socket);
                    }
                    let (broker, routes) = (broker.clone(), routes.clone());
                    let serve = |visit| connection::serve(visit, broker, routes);
                    connections.spawn(door.clone().attend(socket, serve));
                }
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(RETRY).await;
                }
            },
        }
    };
    drop(listener);
    let _ = tokio::time::timeout(FAREWELL, connections.join_all()).await;
    outcome
}
