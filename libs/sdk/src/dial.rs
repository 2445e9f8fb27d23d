use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtable_access::{CREDENTIALS_VARIABLE, Credentials};
use tonic::{Code, Status};

use crate::grpc::{Channel, Tls};
use crate::{Connection, Error};

/// The pause between two tries to reach a broker grows with the wait so far, within these bounds.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(500)];

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// How to reach a broker.
///
/// ```no_run
/// # use std::time::Duration;
/// let dial = sandtable_sdk::Dial::new("hq.example:7400").credentials("credentials/cgf-1");
/// let broker = dial.patience(Duration::MAX).open()?;
/// # Ok::<(), sandtable_sdk::Error>(())
/// ```
#[derive(Clone)]
pub struct Dial {
    address: String,
    credentials: Option<PathBuf>,
    patience: Option<Duration>,
    pub(crate) marks: BTreeMap<String, String>,
    listener: Option<Listener>,
}

impl fmt::Debug for Dial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dial").field("address", &self.address).finish_non_exhaustive()
    }
}

impl Dial {
    /// For the broker at `host:port`, in plain text.
    pub fn new(address: &str) -> Self {
        let address = address.trim_start_matches("http://").trim_start_matches("https://").into();
        Self { address, credentials: None, patience: None, marks: BTreeMap::new(), listener: None }
    }

    /// The same, but if `SANDTABLE_CREDENTIALS` is set, with those credentials and no end of patience.
    pub fn from_environment(address: &str) -> Self {
        match std::env::var_os(CREDENTIALS_VARIABLE).filter(|path| !path.is_empty()) {
            Some(path) => Self::new(address).credentials(path).patience(Duration::MAX),
            None => Self::new(address),
        }
    }

    /// Speaks TLS and shows a token, from a `credentials.json` or its folder.
    pub fn credentials(self, path: impl Into<PathBuf>) -> Self {
        Self { credentials: Some(path.into()), ..self }
    }

    /// Waits this long for a broker that is not there yet, or has gone away. By default it does not wait,
    /// except that a federate of a federation that recovers waits for ever.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self }
    }

    /// Has a function told, in a sentence, when a wait begins or gets another cause.
    pub fn on_wait(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Has a join refused unless the federation has these marks.
    #[doc(hidden)]
    pub fn expect(self, marks: BTreeMap<String, String>) -> Self {
        Self { marks, ..self }
    }

    /// Connects.
    pub fn open(self) -> Result<Connection, Error> {
        let read = |path| Tls::new(&Credentials::read(path).map_err(|error| error.message)?);
        let tls = self.credentials.as_deref().map(read).transpose().map_err(Error::Setup)?;
        let (mut line, mut wait) = (Line { dial: self, tls, channel: None }, Wait::default());
        while let Err(status) = line.channel().map(drop) {
            if !line.bear(&status, &mut wait, Duration::ZERO) {
                let (address, cause) = (&line.dial.address, status.message());
                return Err(Error::Connection(format!(
                    "cannot reach a broker at {address}: {cause}"
                )));
            }
        }
        Ok(Connection::new(line))
    }
}

/// The way to a broker, over one connection after another.
pub(crate) struct Line {
    pub dial: Dial,
    tls: Option<Tls>,
    pub channel: Option<Channel>,
}

/// When a wait began, and its last cause.
#[derive(Default)]
pub(crate) struct Wait(Option<(Instant, String)>);

impl Line {
    /// For a new call.
    pub fn channel(&mut self) -> Result<&mut Channel, Status> {
        let channel = self.channel.take().and_then(|mut it| it.is_alive().then_some(it));
        let open = || Channel::open(&self.dial.address, self.tls.as_ref());
        let channel = channel.map_or_else(open, Ok)?;
        Ok(self.channel.insert(channel))
    }

    /// Waits a moment, unless it is no use to try again. `usual` is the patience if the dial has none.
    pub fn bear(&self, status: &Status, wait: &mut Wait, usual: Duration) -> bool {
        let (since, cause) = wait.0.get_or_insert_with(|| (Instant::now(), String::new()));
        if status.code() != Code::Unavailable
            || since.elapsed() >= self.dial.patience.unwrap_or(usual)
        {
            return false;
        }
        if std::mem::replace(cause, status.message().into()) != status.message() {
            self.tell(&format!("waiting for the broker at {}: {cause}", self.dial.address));
        }
        std::thread::sleep((since.elapsed() / 2).clamp(PAUSES[0], PAUSES[1]));
        true
    }

    pub fn tell(&self, words: &str) {
        self.dial.listener.iter().for_each(|listener| listener(words));
    }
}
