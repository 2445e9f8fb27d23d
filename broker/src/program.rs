//! The broker as a process: its arguments and its life.

use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;
use sandtable_recording::journal;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::server::{Broker, Clock, Options, Refusal, listen, routes};
use crate::{Core, Federation, Notice, parse_speed};

/// Holds the broker's address in its output folder, for as long as it listens.
pub const ADDRESS_FILE: &str = "broker.address";

/// Holds federations, and prints a JSON line for each thing that happens.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    /// A federation.toml for each federation to hold until it ends [default: stay, and hold those
    /// that clients create]
    #[arg(value_name = "FILE")]
    federations: Vec<PathBuf>,
    /// The loopback address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// Write the recording and the journal into this folder, or for several federations into DIR/1,
    /// DIR/2, ...
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repeat the outside inputs, late joins, evictions and stop of an earlier run's journal
    #[arg(long, value_name = "JOURNAL")]
    replay: Option<PathBuf>,
    /// Run at this multiple of real time, and not as fast as possible
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Begin with the clock paused
    #[arg(long)]
    paused: bool,
    /// Log who waits for whom once they have waited this long
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    stall_after: Duration,
    /// How much to log to standard error: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    /// Report progress, and give up when standard input yields a line, which is the reason, or ends
    #[arg(long)]
    supervised: bool,
    /// Hold one federation on standard input and output, for the Python LocalBroker
    #[arg(long, hide = true, exclusive = true)]
    pipe: bool,
}

impl Arguments {
    /// Runs the broker to its end.
    pub fn run(self) -> ExitCode {
        if self.pipe {
            return crate::pipe::run();
        }
        self.start_logging();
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

    /// The transport's own lines come only at the two most talkative levels.
    fn start_logging(&self) {
        let others = if self.log >= Level::DEBUG { self.log } else { LevelFilter::OFF };
        let filter = Targets::new().with_target("sandtable_broker", self.log).with_default(others);
        let format = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        tracing_subscriber::registry().with(format).with(filter).init();
    }

    async fn serve(self) -> Result<(), Diagnostic> {
        let (listener, address) = self.bind().await?;
        let (broker, created) = self.open()?;
        let cannot = |what, error: &dyn std::error::Error| {
            Diagnostic::error(format!("cannot {what}: {error}"))
        };
        watch_signals(&broker).map_err(|error| cannot("catch signals", &error))?;
        if self.supervised {
            watch_supervisor(broker.clone());
        }
        let routes = routes(broker.clone()).await.map_err(|error| cannot("serve", &error))?;
        let _signpost =
            self.out.as_deref().map(|out| Signpost::put_up(out, address)).transpose()?;
        [Notice::Listening { address }].iter().chain(&created).for_each(Notice::publish);

        let stay = self.federations.is_empty();
        let failure = listen(listener, &broker, routes, broker.finished(stay)).await;
        failure.filter(|_| !stay).map_or(Ok(()), |reason| Err(Diagnostic::error(reason)))
    }

    async fn bind(&self) -> Result<(TcpListener, SocketAddr), Diagnostic> {
        let listen = self.listen;
        if !listen.ip().is_loopback() {
            return Err(Diagnostic::error(format!("{listen} is not a loopback address"))
                .help("the broker has no access control, so it serves this machine only"));
        }
        let cannot = |error| Diagnostic::error(format!("cannot listen on {listen}: {error}"));
        let listener = TcpListener::bind(listen).await.map_err(cannot)?;
        let address = listener.local_addr().map_err(cannot)?;
        Ok((listener, address))
    }

    /// The broker with the federations of the command line, and the notices of those.
    fn open(&self) -> Result<(Broker, Vec<Notice>), Diagnostic> {
        let cores = self.federations.iter().map(|path| Core::new(Federation::load(path)?));
        let mut cores = cores.collect::<Result<Vec<_>, _>>()?;
        match (&self.replay, &mut cores[..]) {
            (None, _) => {}
            (Some(journal), [core]) => replay(journal, core)?,
            _ => return Err(Diagnostic::error("--replay needs exactly one federation file")),
        }
        let broker = Broker::new(Options {
            out: self.out.clone(),
            clock: Clock::new(self.paused, self.speed),
            stall_after: self.stall_after,
            reports_progress: self.supervised,
        });
        let sole = cores.len() == 1;
        let created = cores.into_iter().map(|core| broker.add(core, sole)).collect();
        match created {
            Ok(created) => Ok((broker, created)),
            Err(Refusal::Exists(error) | Refusal::Unable(error)) => {
                broker.close(&error.message);
                Err(error)
            }
        }
    }
}

fn replay(path: &Path, core: &mut Core) -> Result<(), Diagnostic> {
    let entries = journal::read(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let replayed = entries.into_iter().try_for_each(|entry| core.handle_replay(entry));
    replayed.map_err(|error| Diagnostic::io("replay", path, &error))
}

/// The address file, which is removed when this is dropped.
struct Signpost(PathBuf);

impl Signpost {
    fn put_up(folder: &Path, address: SocketAddr) -> Result<Self, Diagnostic> {
        let path = folder.join(ADDRESS_FILE);
        let written =
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, format!("{address}\n")));
        written.map_err(|error| Diagnostic::io("write", &path, &error))?;
        Ok(Self(path))
    }
}

impl Drop for Signpost {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

fn watch_signals(broker: &Broker) -> io::Result<()> {
    for (kind, name) in [(SignalKind::interrupt(), "SIGINT"), (SignalKind::terminate(), "SIGTERM")]
    {
        let (mut signals, broker) = (signal(kind)?, broker.clone());
        tokio::spawn(async move {
            signals.recv().await;
            broker.close(&format!("the broker got {name}"));
        });
    }
    Ok(())
}

/// A pipe closes however its owner dies, so a killed launcher leaves nothing running.
fn watch_supervisor(broker: Broker) {
    std::thread::spawn(move || {
        let line = io::stdin().lines().next().and_then(Result::ok);
        broker.close(line.as_deref().unwrap_or("the program that started the broker is gone"));
    });
}
