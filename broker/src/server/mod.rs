//! The gRPC server around the cores of a broker's federations.

mod call;
mod clock;
mod connection;
mod downstream;
mod execution;
mod listener;
mod metrics;
mod routes;
mod service;
mod session;
mod stall;
mod vigil;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_proto::rti::FederationStatus;
use tokio::sync::Notify;

pub(crate) use self::clock::Clock;
use self::execution::Execution;
pub(crate) use self::listener::listen;
pub(crate) use self::routes::routes;
use self::vigil::Vigil;
use crate::{Archive, Core, Notice};

/// Each takes a thread.
const MAX_FEDERATIONS: usize = 1024;

/// What holds for every federation of a broker.
pub(crate) struct Options {
    pub out: Option<PathBuf>,
    /// As each federation begins.
    pub clock: Clock,
    pub stall_after: Duration,
    pub reports_progress: bool,
}

/// Why a federation was not added.
pub(crate) enum Refusal {
    Exists(Diagnostic),
    Unable(Diagnostic),
}

/// The federations of a broker. Clones share them.
#[derive(Clone)]
pub(crate) struct Broker(Arc<Shared>);

struct Shared {
    options: Options,
    state: Mutex<State>,
    /// Is told when a federation has ended, or the broker is to close.
    changed: Notify,
    vigil: Vigil,
}

#[derive(Default)]
struct State {
    executions: Vec<Arc<Execution>>,
    /// Why the last federation that failed did so.
    failure: Option<String>,
    is_closing: bool,
}

impl Broker {
    pub fn new(options: Options) -> Self {
        let (state, changed, vigil) = Default::default();
        Self(Arc::new(Shared { options, state, changed, vigil }))
    }

    /// Starts a federation, and returns the notice of that. Its files go into the output folder
    /// itself if it is the `sole` one, and else into the next free subfolder 1, 2 and so on.
    pub fn add(&self, core: Core, sole: bool) -> Result<Notice, Refusal> {
        let (mut state, federation) = (self.lock(), core.federation().name.clone());
        if state.running().any(|execution| execution.name == federation) {
            let error = Diagnostic::error(format!("a federation named {federation:?} is running"));
            return Err(Refusal::Exists(error.help("give each federation a `name` of its own")));
        }
        if state.is_closing || state.executions.len() >= MAX_FEDERATIONS {
            return Err(Refusal::Unable(Diagnostic::error("the broker takes no more federations")));
        }
        let folder = self.0.options.out.as_ref().and_then(|out| match sole {
            true => Some(out.clone()),
            false => {
                (1_u64..).map(|number| out.join(number.to_string())).find(|path| !path.exists())
            }
        });
        let archive = folder.as_ref().map(|folder| Archive::create(folder, &core));
        let archive = archive.transpose().map_err(Refusal::Unable)?;
        let execution = Arc::new(Execution::new(core, archive, self.0.options.clock));
        let (broker, supervised) = (self.clone(), execution.clone());
        std::thread::Builder::new().spawn(move || broker.supervise(&supervised)).map_err(
            |error| Refusal::Unable(Diagnostic::error(format!("cannot start a thread: {error}"))),
        )?;
        state.executions.push(execution);
        Ok(Notice::Created { federation, folder })
    }

    /// Fails every federation, and takes no more.
    pub fn close(&self, reason: &str) {
        let mut state = self.lock();
        state.is_closing = true;
        for execution in &state.executions {
            execution.with_core(|core| core.handle_failure(reason.into()));
        }
        self.0.changed.notify_one();
    }

    /// Waits until no federation is left and, if the broker is to `stay`, it has been closed. Returns
    /// why a federation failed, if one did.
    pub async fn finished(&self, stay: bool) -> Option<String> {
        loop {
            {
                let mut state = self.lock();
                if state.executions.is_empty() && (state.is_closing || !stay) {
                    state.is_closing = true;
                    return state.failure.clone();
                }
            }
            self.0.changed.notified().await;
        }
    }

    fn supervise(&self, execution: &Arc<Execution>) {
        let ending = execution.supervise(&self.0.options);
        let mut state = self.lock();
        state.executions.retain(|other| !Arc::ptr_eq(other, execution));
        if ending.failed {
            state.failure = Some(ending.reason);
        }
        self.0.changed.notify_one();
    }

    /// The federation of a name. The empty name stands for the only one.
    fn find(&self, name: &str) -> Result<Arc<Execution>, String> {
        let state = self.lock();
        let running: Vec<_> = state.running().collect();
        let names =
            || running.iter().map(|e| format!("{:?}", e.name)).collect::<Vec<_>>().join(", ");
        match (running.iter().find(|execution| execution.name == name), &running[..]) {
            (Some(&found), _) => Ok(found.clone()),
            (None, []) => Err("the broker has no federation".into()),
            (None, &[only]) if name.is_empty() => Ok(only.clone()),
            (None, _) if name.is_empty() => Err(format!("name one of the federations {}", names())),
            (None, _) => Err(format!("the broker has no federation {name:?}, only {}", names())),
        }
    }

    fn vigil(&self) -> &Vigil {
        &self.0.vigil
    }

    fn statuses(&self) -> Vec<FederationStatus> {
        self.lock().running().map(|execution| execution.status()).collect()
    }

    /// Taken before the lock of any execution.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn running(&self) -> impl Iterator<Item = &Arc<Execution>> {
        self.executions.iter().filter(|execution| execution.ending().is_none())
    }
}
