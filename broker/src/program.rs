//! The broker as a process: its arguments and its life.

use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use sandtable_access::{BROKER, CREDENTIALS_VARIABLE, Credentials, Door};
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
use crate::{Core, Federation, Notice, Steward, parse_speed};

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
    /// Write the recording and the journal into this folder, or for several federations into DIR/1,
    /// DIR/2, ...
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repeat the outside inputs, late joins, evictions and stop of an earlier run's journal
    #[arg(long, value_name = "JOURNAL")]
    replay: Option<PathBuf>,
    /// Have time wait for the optional federates too
    #[arg(long)]
    await_all: bool,
    #[command(flatten)]
    serving: Serving,
    /// Hold one federation on standard input and output, for the Python LocalBroker
    #[arg(long, hide = true, exclusive = true)]
    pipe: bool,
}

/// How a broker serves, whatever it holds.
#[derive(Debug, clap::Args)]
pub struct Serving {
    /// The address to listen on, which must be loopback without credentials; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// The broker's credentials: speak TLS, and let in only those with a token
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    pub credentials: Option<PathBuf>,
    /// Run at this multiple of real time, and not as fast as possible
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    pub speed: Option<f64>,
    /// Begin with the clock paused
    #[arg(long)]
    paused: bool,
    /// Go on serving the status and the recording after the end, until interrupted
    #[arg(long)]
    stay: bool,
    /// Log who waits for whom once they have waited this long
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    stall_after: Duration,
    /// How much to log to standard error: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    /// Report progress, and give up when standard input yields a line, which is the reason, or ends
    #[arg(long)]
    supervised: bool,
}

/// A broker that has its port, and holds nothing so far.
pub struct Bound<'a> {
    serving: &'a Serving,
    listener: std::net::TcpListener,
    door: Door,
    credentials: Option<Credentials>,
    /// Where it listens.
    pub address: SocketAddr,
}

impl Arguments {
    /// Runs the broker to its end.
    pub fn run(self) -> ExitCode {
        if self.pipe {
            return crate::pipe::run();
        }
        let serve = |bound: Bound| bound.serve(self.cores()?, self.out.clone(), None);
        match self.serving.bind().and_then(serve) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(io::stderr(), "{error}");
                ExitCode::FAILURE
            }
        }
    }

    fn cores(&self) -> Result<Vec<Core>, Diagnostic> {
        let amend = |it: Federation| if self.await_all { it.await_all() } else { it };
        let cores = self.federations.iter().map(|path| Core::new(amend(Federation::load(path)?)));
        let mut cores = cores.collect::<Result<Vec<_>, _>>()?;
        match (&self.replay, &mut cores[..]) {
            (None, _) => {}
            (Some(journal), [core]) => replay(journal, core)?,
            _ => return Err(Diagnostic::error("--replay needs exactly one federation file")),
        }
        Ok(cores)
    }
}

impl Serving {
    /// Takes the port.
    pub fn bind(&self) -> Result<Bound<'_>, Diagnostic> {
        let credentials = self.credentials.as_deref().map(Credentials::read).transpose()?;
        if let Some(other) = credentials.as_ref().filter(|it| it.name != BROKER) {
            let message =
                format!("those are the credentials of {}, and not the broker's", other.name);
            return Err(Diagnostic::error(message));
        }
        let (listen, door) = (self.listen, Door::new(self.listen, credentials.as_ref(), true)?);
        let cannot = |error| Diagnostic::error(format!("cannot listen on {listen}: {error}"));
        let listener = std::net::TcpListener::bind(listen).map_err(cannot)?;
        let address = listener.set_nonblocking(true).and_then(|()| listener.local_addr());
        Ok(Bound { serving: self, address: address.map_err(cannot)?, listener, door, credentials })
    }

    /// The transport's own lines come only at the two most talkative levels. They could show a token, so
    /// a broker with credentials never has them.
    fn start_logging(&self) {
        let is_talkative = self.log >= Level::DEBUG && self.credentials.is_none();
        let others = if is_talkative { self.log } else { LevelFilter::OFF };
        let filter = Targets::new().with_target("sandtable_broker", self.log).with_default(others);
        let format = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        tracing_subscriber::registry().with(format).with(filter).init();
    }
}

impl Bound<'_> {
    /// Holds federations until they have ended. With none it stays, and holds those that clients create.
    pub fn serve(
        self,
        cores: Vec<Core>,
        out: Option<PathBuf>,
        steward: Option<Arc<dyn Steward>>,
    ) -> Result<(), Diagnostic> {
        let Self { serving, listener, door, credentials, address } = self;
        serving.start_logging();
        let cannot = |what, error: &dyn std::fmt::Display| {
            Diagnostic::error(format!("cannot {what}: {error}"))
        };
        let broker = Broker::new(Options {
            out: out.clone(),
            clock: Clock::new(serving.paused, serving.speed),
            stall_after: serving.stall_after,
            reports_progress: serving.supervised,
            credentials,
            steward,
            keeps_the_ended: serving.stay,
            edition: getrandom::u64().map_err(|error| cannot("start", &error))?,
        });
        let (stay, is_for_clients) = (serving.stay || cores.is_empty(), cores.is_empty());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let failure = runtime.map_err(|error| cannot("start", &error))?.block_on(async {
            let listener =
                TcpListener::from_std(listener).map_err(|error| cannot("listen", &error))?;
            let created = open(&broker, cores)?;
            watch_signals(&broker).map_err(|error| cannot("catch signals", &error))?;
            if serving.supervised {
                watch_supervisor(broker.clone());
            }
            let routes = routes(broker.clone()).await.map_err(|error| cannot("serve", &error))?;
            let _signpost = out.as_deref().map(|out| Signpost::put_up(out, address)).transpose()?;
            [Notice::Listening { address }].iter().chain(&created).for_each(Notice::publish);
            Ok::<_, Diagnostic>(
                listen((listener, door), &broker, routes, broker.finished(stay)).await,
            )
        })?;
        failure.filter(|_| !is_for_clients).map_or(Ok(()), |reason| Err(Diagnostic::error(reason)))
    }
}

/// Adds the federations of the command line, and returns the notices of those.
fn open(broker: &Broker, cores: Vec<Core>) -> Result<Vec<Notice>, Diagnostic> {
    let sole = cores.len() == 1;
    let created: Result<_, _> = cores.into_iter().map(|core| broker.add(core, sole)).collect();
    created.map_err(|(Refusal::Exists(error) | Refusal::Unable(error))| {
        broker.close(&error.message);
        error
    })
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
