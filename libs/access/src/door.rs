//! What a server does with a connection before it knows who that is.
//!
//! A connection is a stranger until a request on it shows a good token. Strangers get little time and
//! little room, so that no number of them keeps anyone else out.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use sandtable_input::Diagnostic;
use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;

use crate::Credentials;
use crate::tls::HTTP2;

/// How long a connection may stay a stranger.
const STRANGERS_TIME: Duration = Duration::from_secs(5);
/// Well within the 256 open files that some systems allow a process.
const MAX_STRANGERS: usize = 128;
/// The first byte of a TLS handshake.
const TLS_HANDSHAKE: u8 = 0x16;
/// How HTTP/2 begins.
const PREFACE: &[u8] = b"PRI";
/// A host that has been silent for so long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(5);

/// A connection, with TLS or without.
pub trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

/// Clones share the strangers.
#[derive(Clone)]
pub struct Door {
    tls: Option<TlsAcceptor>,
    /// The oldest first.
    strangers: Arc<Mutex<Vec<Weak<Caller>>>>,
}

/// A connection that has begun to speak.
pub struct Visit {
    /// What it says.
    pub stream: Box<dyn Io>,
    /// Otherwise it is taken for HTTP/1.
    pub is_http2: bool,
    /// For each of its requests.
    pub pass: Pass,
}

/// How a connection stands with its server.
#[derive(Clone)]
pub struct Pass {
    caller: Arc<Caller>,
    lacks_tls: bool,
}

struct Caller {
    address: IpAddr,
    is_known: AtomicBool,
    crowded_out: Notify,
}

impl Pass {
    /// Lets the connection stay. Call it for a request with a good token.
    pub fn approve(&self) {
        self.caller.is_known.store(true, Ordering::Relaxed);
    }

    /// Whether it speaks plain text to a server that has TLS. It is then only to be told so.
    pub fn lacks_tls(&self) -> bool {
        self.lacks_tls
    }

    /// Where it comes from.
    pub fn address(&self) -> IpAddr {
        self.caller.address
    }
}

impl Door {
    /// With no credentials it is open to all, and must therefore be on loopback.
    pub fn new(
        address: SocketAddr,
        credentials: Option<&Credentials>,
        has_http2: bool,
    ) -> Result<Self, Diagnostic> {
        if credentials.is_none() && !address.ip().is_loopback() {
            return Err(Diagnostic::error(format!("{address} is not a loopback address"))
                .help("other machines are served only with credentials: see docs/deployment.md"));
        }
        let tls = credentials.map(|it| it.server_settings(has_http2)).transpose()?;
        Ok(Self { tls: tls.map(TlsAcceptor::from), strangers: Arc::default() })
    }

    /// Serves a connection until that is done, or it has been a stranger for too long.
    pub async fn attend<F: Future<Output = io::Result<()>>>(
        self,
        socket: TcpStream,
        serve: impl FnOnce(Visit) -> F,
    ) -> io::Result<()> {
        socket.set_nodelay(true)?;
        let (address, (is_known, crowded_out)) = (socket.peer_addr()?.ip(), Default::default());
        let caller = Arc::new(Caller { address, is_known, crowded_out });
        let visit = async { serve(self.greet(socket, caller.clone()).await?).await };
        if self.tls.is_none() {
            return visit.await;
        }
        self.make_room_for(&caller);
        let mut visit = std::pin::pin!(visit);
        tokio::select! {
            served = &mut visit => return served,
            () = tokio::time::sleep(STRANGERS_TIME) => {}
            () = caller.crowded_out.notified() => {}
        }
        match caller.is_known.load(Ordering::Relaxed) {
            true => visit.await,
            false => Err(io::Error::other("it showed no token")),
        }
    }

    async fn greet(&self, socket: TcpStream, caller: Arc<Caller>) -> io::Result<Visit> {
        let mut start = [0; PREFACE.len()];
        let count = socket.peek(&mut start).await?;
        let Some(tls) = self.tls.as_ref().filter(|_| start[0] == TLS_HANDSHAKE) else {
            let pass = Pass { caller, lacks_tls: self.tls.is_some() };
            let is_http2 = PREFACE.starts_with(&start[..count]);
            return Ok(Visit { stream: Box::new(socket), is_http2, pass });
        };
        let stream = tls.accept(socket).await?;
        let is_http2 = stream.get_ref().1.alpn_protocol() == Some(HTTP2);
        Ok(Visit { stream: Box::new(stream), is_http2, pass: Pass { caller, lacks_tls: false } })
    }

    /// The one to go is the oldest from the address that has the most, so a flood displaces only itself.
    fn make_room_for(&self, newcomer: &Arc<Caller>) {
        let mut strangers = self.strangers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut present = Vec::from_iter(strangers.drain(..).filter_map(|it| it.upgrade()));
        present.retain(|caller| !caller.is_known.load(Ordering::Relaxed));
        if present.len() >= MAX_STRANGERS {
            let mut counts = BTreeMap::<_, usize>::new();
            present.iter().for_each(|caller| *counts.entry(caller.address).or_default() += 1);
            let most = counts.values().max();
            let oldest = present.iter().position(|caller| counts.get(&caller.address) == most);
            present.remove(oldest.unwrap_or(0)).crowded_out.notify_one();
        }
        strangers.extend(present.iter().chain([newcomer]).map(Arc::downgrade));
    }
}

/// Has a connection fail within seconds if the other host goes silent, which TCP by itself may never notice.
/// The systems do the asking, so a program that is stopped in a debugger still answers.
pub fn notice_silence(socket: &impl AsFd) -> io::Result<()> {
    let (socket, second) = (SockRef::from(socket), Duration::from_secs(1));
    let probes = TcpKeepalive::new().with_time(second).with_interval(second);
    socket.set_tcp_keepalive(&probes.with_retries(SILENCE.as_secs() as u32))?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(SILENCE))?;
    Ok(())
}
