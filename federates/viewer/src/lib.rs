//! The viewer: watch, question, command and replay an exercise in a browser.
//!
//! It reads a run's recording, during the run as after it, so it can never slow one. `follow` feeds that into
//! the `history`, which keeps each side's knowledge apart. `web` serves the page in `web/`, and answers it from
//! `views` and `map`. What the page asks for is done by `commanding` and `instructing`.

mod access;
mod advice;
mod commanding;
mod follow;
mod history;
mod host;
mod instructing;
mod map;
mod program;
mod views;
mod web;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use sandtable_access::{Credentials, Secret};
use sandtable_gis::Backdrop;
use sandtable_input::Diagnostic;
use sandtable_sdk::Connection;
use sandtable_web::Server;

use crate::access::Keys;
pub use crate::advice::{Advice, AdviceStage, Adviser};
use crate::commanding::Drafts;
use crate::follow::{Follower, Progress};
use crate::history::History;
pub use crate::host::{Answer, Brancher, Host, Preview, Request};
pub use crate::program::{Arguments, Options, await_interrupt};

/// Serves on threads of its own, until it is dropped.
pub struct Viewer {
    shared: Arc<Shared>,
    server: Server,
}

/// What the server and the follower share. Nothing is locked while the history is.
struct Shared {
    keys: Keys,
    backdrop: Option<Backdrop>,
    host: Option<Box<dyn Host>>,
    brancher: OnceLock<Box<dyn Brancher>>,
    adviser: OnceLock<Box<dyn Adviser>>,
    /// That of the run that is shown, once there is one.
    folder: OnceLock<PathBuf>,
    history: RwLock<History>,
    progress: Mutex<Progress>,
    /// What keeps the exercise from going on, in words.
    hindrance: Mutex<Option<String>>,
    /// Set while the run is under way.
    broker: Mutex<Option<Connection>>,
    drafts: Mutex<Drafts>,
}

impl Viewer {
    /// One with nothing to show so far. Without a host, no orders can be given.
    pub fn open(options: &Options, host: Option<Box<dyn Host>>) -> Result<Self, Diagnostic> {
        Self::open_with(options, host, None)
    }

    /// The same. With credentials it speaks TLS, and its links are those of [`links`].
    pub fn open_with(
        options: &Options,
        host: Option<Box<dyn Host>>,
        credentials: Option<&Credentials>,
    ) -> Result<Self, Diagnostic> {
        let shared = Arc::new(Shared {
            keys: Keys::of(&credentials.map_or_else(Secret::random, secret_in)?),
            backdrop: options.backdrop.as_deref().map(Backdrop::read).transpose()?,
            host,
            brancher: OnceLock::new(),
            adviser: OnceLock::new(),
            folder: OnceLock::new(),
            history: RwLock::default(),
            progress: Mutex::default(),
            hindrance: Mutex::default(),
            broker: Mutex::default(),
            drafts: Mutex::default(),
        });
        let addresses = (options.view_listen, SocketAddr::from((Ipv4Addr::LOCALHOST, 0)));
        Ok(Self {
            server: Server::start(addresses, credentials, web::routes(shared.clone()), async {})?,
            shared,
        })
    }

    /// Shows an exercise that has not started.
    pub fn preview(&self, preview: Preview) {
        let mut history = self.shared.write();
        *history = History::of_preview(preview, &history, self.shared.backdrop.as_ref());
    }

    /// Shows the run that is about to be written into a folder.
    pub fn follow(&self, folder: &Path) {
        self.shared.folder.get_or_init(|| folder.into());
        Follower::new(folder, Arc::downgrade(&self.shared)).spawn();
    }

    /// Shows the run of a broker on any host, through that broker's restarts too.
    pub fn follow_broker(&self, broker: Connection) {
        *lock(&self.shared.broker) = Some(broker);
        Follower::new(Path::new(""), Arc::downgrade(&self.shared)).spawn_remote();
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Shows the run in a folder, or a recording by itself. One that is under way is followed.
    pub fn replay(&self, path: &Path) -> Result<(), Diagnostic> {
        if path.is_dir() {
            self.shared.folder.get_or_init(|| path.into());
        }
        Follower::new(path, Arc::downgrade(&self.shared)).catch_up()
    }

    /// Lets the instructor branch from any moment of the run.
    pub fn offer_branches(&self, brancher: impl Brancher + 'static) {
        self.shared.brancher.get_or_init(|| Box::new(brancher));
    }

    /// Shows a planner's proposals.
    pub fn offer_advice(&self, adviser: impl Adviser + 'static) {
        self.shared.adviser.get_or_init(|| Box::new(adviser));
    }

    /// The instructor's.
    pub fn link(&self) -> String {
        format!("http://{}/{}/", self.address(), self.shared.keys.instructor())
    }

    /// Says where it is to be found, and opens the instructor's link if there is a desktop.
    pub fn announce(&self, options: &Options) -> String {
        let has_desktop = cfg!(target_os = "macos")
            || ["DISPLAY", "WAYLAND_DISPLAY"]
                .iter()
                .any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty()));
        if has_desktop && !options.no_browser {
            let url = self.link();
            // The link is printed too, so a browser that will not start is no failure.
            std::thread::spawn(move || webbrowser::open(&url));
        }
        self.shared.keys.links(&format!("http://{}", self.address()))
    }
}

/// The links to the viewer that goes with some credentials, given the `host:port` that people reach it at.
pub fn links(credentials: &Credentials, address: &str) -> Result<String, Diagnostic> {
    Ok(Keys::of(&secret_in(credentials)?).links(&format!("https://{address}")))
}

fn secret_in(credentials: &Credentials) -> Result<Secret, Diagnostic> {
    credentials.viewer_secret.clone().ok_or_else(|| {
        Diagnostic::error(format!(
            "the credentials of {} have no keys to the viewer",
            credentials.name
        ))
    })
}

impl Shared {
    /// What starts a branch and the folder to start it from, if there are both.
    fn branching(&self) -> Option<(&dyn Brancher, &Path)> {
        Some((&**self.brancher.get()?, self.folder.get()?))
    }

    fn read(&self) -> RwLockReadGuard<'_, History> {
        self.history.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, History> {
        self.history.write().unwrap_or_else(PoisonError::into_inner)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
