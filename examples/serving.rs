//! How the examples serve their pages. Unlike `sandtable-web`, it asks for no credentials on any address.

use std::net::{SocketAddr, TcpListener};

use axum::Router;
use sandtable_sdk::Failure;

/// Serves on a thread of its own, and returns where.
pub fn start(wanted: SocketAddr, routes: Router) -> Result<SocketAddr, Failure> {
    let listener = TcpListener::bind(wanted)
        .map_err(|error| format!("cannot listen on {wanted}: {error}; give another --listen"))?;
    let address = listener.local_addr()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    std::thread::spawn(move || {
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
        })
    });
    Ok(address)
}
