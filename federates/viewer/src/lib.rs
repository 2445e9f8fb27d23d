//! The viewer: watch, question, command and replay an exercise in a browser.
//!
//! It reads a run's recording, during the run as after it, so it can never slow one. `follow` feeds that into
//! the `history`, which keeps each side's knowledge apart. `web` serves the page in `web/`, and answers it from
//! `views` and `map`. What the page asks for is done by `commanding` and `instructing`.

mod access;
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
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use sandtable_gis::Backdrop;
use sandtable_input::Diagnostic;
use sandtable_sdk::Connection;
use sandtable_web::Server;

use crate::access::Keys;
use crate::commanding::Drafts;
use crate::follow::{Follower, Progress};
use crate::history::History;
pub use crate::host::{Answer, Host, Preview, Request};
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
    history: RwLock<History>,
    progress: Mutex<Progress>,
    /// Set while the run is under way.
    broker: Mutex<Option<Connection>>,
    drafts: Mutex<Drafts>,
}

impl Viewer {
    /// One with nothing to show so far. Without a host, no orders can be given.
    pub fn open(options: &Options, host: Option<Box<dyn Host>>) -> Result<Self, Diagnostic> {
        let shared = Arc::new(Shared {
            keys: Keys::new()?,
            backdrop: options.backdrop.as_deref().map(Backdrop::read).transpose()?,
            host,
            history: RwLock::default(),
            progress: Mutex::default(),
            broker: Mutex::default(),
            drafts: Mutex::default(),
        });
        let addresses = (options.view_listen, SocketAddr::from((Ipv4Addr::LOCALHOST, 0)));
        Ok(Self {
            server: Server::start(addresses, web::routes(shared.clone()), async {})?,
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
        Follower::new(folder, Arc::downgrade(&self.shared)).spawn();
    }

    /// Shows the run in a folder, or a recording by itself. One that is under way is followed.
    pub fn replay(&self, path: &Path) -> Result<(), Diagnostic> {
        Follower::new(path, Arc::downgrade(&self.shared)).catch_up()
    }

    /// Says where it is to be found, and opens the instructor's link if there is a desktop.
    pub fn announce(&self, options: &Options) -> String {
        let link = |key: &str| format!("http://{}/{key}/", self.server.address());
        let (keys, instructor) = (&self.shared.keys, link(self.shared.keys.instructor()));
        let has_desktop = cfg!(target_os = "macos")
            || ["DISPLAY", "WAYLAND_DISPLAY"]
                .iter()
                .any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty()));
        if has_desktop && !options.no_browser {
            let url = instructor.clone();
            // The link is printed too, so a browser that will not start is no failure.
            std::thread::spawn(move || webbrowser::open(&url));
        }
        let [blue, red] = [1, 2].map(|force| link(keys.of_force(force)));
        format!("Viewer        {instructor}\nBlue trainee  {blue}\nRed trainee   {red}\n")
    }
}

impl Shared {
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
