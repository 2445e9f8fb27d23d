//! The broker as a process: its arguments, its life, and the notices that it prints.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_recording::journal;
use serde::{Deserialize, Serialize};
use tokio::signal::unix::{SignalKind, signal};
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

use crate::server::Hub;
use crate::wire::{FRAME_BYTES, WINDOW_BYTES};
use crate::{Archive, Core, Ending, Federation, Pace, parse_speed};

const PROGRESS_PERIOD: Duration = Duration::from_millis(200);
/// How long the federates get to read their last frames.
const FAREWELL: Duration = Duration::from_millis(500);

/// Holds one federation until it ends, and prints a JSON line for each thing that happens.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    /// The federation.toml that gives the FOM and the roster
    federation: PathBuf,
    /// The loopback address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// Write the recording and the journal into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Deliver the outside inputs of an earlier run's journal again
    #[arg(long, value_name = "JOURNAL")]
    replay: Option<PathBuf>,
    /// Run at this multiple of real time, and not as fast as possible
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Give up when standard input yields a line, which is the reason, or ends
    #[arg(long)]
    supervised: bool,
}

/// A line of the broker's standard output.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "notice", rename_all = "snake_case")]
pub enum Notice {
    /// Federates can connect.
    Listening {
        /// Where.
        address: SocketAddr,
    },
    /// A federate has joined.
    Joined {
        /// Its name.
        federate: String,
    },
    /// Time has moved on.
    Progress {
        /// The latest time reached.
        time_us: i64,
    },
    /// The federation is over, and its files are closed.
    Ended(Ending),
}

impl Notice {
    pub(crate) fn print(&self) {
        if let Ok(line) = serde_json::to_string(self) {
            // With nobody left to read it, the federation can still end in good order.
            let _ = writeln!(io::stdout(), "{line}");
        }
    }
}

impl Arguments {
    /// Runs the broker to its end.
    pub fn run(self) -> ExitCode {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Diagnostic::error(format!("cannot start: {error}")));
        match runtime.and_then(|runtime| runtime.block_on(self.serve())) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(io::stderr(), "{error}");
                ExitCode::FAILURE
            }
        }
    }

    async fn serve(self) -> Result<(), Diagnostic> {
        let (incoming, address) = self.bind()?;
        let hub = self.open()?;
        watch_signals(&hub).map_err(|e| Diagnostic::error(format!("cannot catch signals: {e}")))?;
        if self.supervised {
            watch_supervisor(hub.clone());
        }
        if let Some(speed) = self.speed {
            hub.with_core(|core| core.handle_limit(LogicalTime::ZERO));
            tokio::spawn(pace(hub.clone(), speed));
        }
        tokio::spawn(report_progress(hub.clone()));
        let shutdown = hub.clone();
        let server = Server::builder()
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .max_frame_size(FRAME_BYTES as u32)
            .serve_with_incoming_shutdown(hub.service(), incoming, async move {
                shutdown.ended().await;
            });
        let server = tokio::spawn(server);
        Notice::Listening { address }.print();

        let ending = hub.ended().await;
        Notice::Ended(ending.clone()).print();
        let _ = tokio::time::timeout(FAREWELL, server).await;
        if ending.failed { Err(Diagnostic::error(ending.reason)) } else { Ok(()) }
    }

    fn bind(&self) -> Result<(TcpIncoming, SocketAddr), Diagnostic> {
        let listen = self.listen;
        if !listen.ip().is_loopback() {
            return Err(Diagnostic::error(format!("{listen} is not a loopback address"))
                .help("the broker has no access control, so it serves this machine only"));
        }
        let cannot = |error| Diagnostic::error(format!("cannot listen on {listen}: {error}"));
        let incoming = TcpIncoming::bind(listen).map_err(cannot)?.with_nodelay(Some(true));
        let address = incoming.local_addr().map_err(cannot)?;
        Ok((incoming, address))
    }

    fn open(&self) -> Result<Hub, Diagnostic> {
        let mut core = Core::new(Federation::load(&self.federation)?)?;
        if let Some(path) = &self.replay {
            for entry in
                journal::read(path).map_err(|error| Diagnostic::io("read", path, &error))?
            {
                core.handle_replay(entry)
                    .map_err(|error| Diagnostic::io("replay", path, &error))?;
            }
        }
        let archive = self.out.as_ref().map(|folder| Archive::create(folder, &core)).transpose()?;
        Ok(Hub::new(core, archive))
    }
}

fn watch_signals(hub: &Hub) -> io::Result<()> {
    for (kind, name) in [(SignalKind::interrupt(), "SIGINT"), (SignalKind::terminate(), "SIGTERM")]
    {
        let (mut signals, hub) = (signal(kind)?, hub.clone());
        tokio::spawn(async move {
            signals.recv().await;
            hub.with_core(|core| core.handle_failure(format!("the broker got {name}")));
        });
    }
    Ok(())
}

/// A pipe closes however its owner dies, so a killed launcher leaves nothing running.
fn watch_supervisor(hub: Hub) {
    std::thread::spawn(move || {
        let line = io::stdin().lines().next().and_then(Result::ok);
        let reason = line.unwrap_or_else(|| "the program that started the broker is gone".into());
        hub.with_core(|core| core.handle_failure(reason));
    });
}

async fn pace(hub: Hub, speed: f64) {
    while !hub.with_core(|core| core.has_started()) {
        tokio::time::sleep(Pace::TICK).await;
    }
    let pace = Pace::start(speed);
    loop {
        tokio::time::sleep(Pace::TICK).await;
        hub.with_core(|core| core.handle_limit(pace.now()));
    }
}

async fn report_progress(hub: Hub) {
    let mut reported = LogicalTime::ZERO;
    loop {
        tokio::time::sleep(PROGRESS_PERIOD).await;
        let time = hub.with_core(|core| core.ending().is_none().then(|| core.time()));
        if let Some(time) = time.filter(|&time| time > reported) {
            Notice::Progress { time_us: time.as_micros() }.print();
            reported = time;
        }
    }
}
