//! The gRPC server around the cores of a broker's federations.

mod call;
mod caller;
mod clock;
mod connection;
mod downstream;
mod execution;
mod line;
mod listener;
mod metrics;
mod routes;
mod service;
mod session;
mod stall;
mod steward;
mod vigil;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http::HeaderMap;
use sandtable_access::{BROKER, Credentials, Pass, Right};
use sandtable_input::Diagnostic;
use sandtable_proto::rti::FederationStatus;
use tokio::sync::Notify;
use tonic::Status;

use self::caller::Caller;
pub(crate) use self::clock::Clock;
use self::execution::Execution;
pub(crate) use self::listener::listen;
pub(crate) use self::routes::routes;
pub use self::steward::Steward;
use self::vigil::Vigil;
use crate::{Core, Notice};

/// Each takes a thread.
const MAX_FEDERATIONS: usize = 1024;

/// What holds for every federation of a broker.
pub(crate) struct Options {
    pub out: Option<PathBuf>,
    /// As each federation begins.
    pub clock: Clock,
    pub stall_after: Duration,
    pub reports_progress: bool,
    pub credentials: Option<Credentials>,
    pub steward: Option<Arc<dyn Steward>>,
    /// Whether a federation that has ended can still be asked about.
    pub keeps_the_ended: bool,
    /// Tells this broker's recordings from those that an earlier one wrote to the same files.
    pub edition: u64,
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
    /// The last to end, if the broker keeps that.
    ended: Option<Arc<Execution>>,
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
        let execution = Execution::new(core, folder.clone(), &self.0.options);
        let execution = Arc::new(execution.map_err(Refusal::Unable)?);
        let (broker, supervised) = (self.clone(), execution.clone());
        std::thread::Builder::new().spawn(move || broker.supervise(&supervised)).map_err(
            |error| Refusal::Unable(Diagnostic::error(format!("cannot start a thread: {error}"))),
        )?;
        state.executions.push(execution);
        Ok(Notice::Created { federation, folder })
    }

    /// Fails every federation, and takes no more. One that recovers is taken up by the next broker.
    pub fn close(&self, reason: &str) {
        let mut state = self.lock();
        state.is_closing = true;
        state.ended = None;
        state.executions.iter().for_each(|execution| execution.suspend(reason));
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
        state.ended =
            (self.0.options.keeps_the_ended && !state.is_closing).then(|| execution.clone());
        if ending.failed {
            state.failure = Some(ending.reason);
        }
        self.0.changed.notify_one();
    }

    /// The federation of a name. The empty name stands for the only one.
    fn find(&self, name: &str) -> Result<Arc<Execution>, String> {
        let state = self.lock();
        let running = self.shown(&state);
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

    fn is_closing(&self) -> bool {
        self.lock().is_closing
    }

    fn vigil(&self) -> &Vigil {
        &self.0.vigil
    }

    fn options(&self) -> &Options {
        &self.0.options
    }

    fn identify(&self, headers: &HeaderMap, pass: &Pass) -> Result<Caller, Status> {
        Caller::identify(self.0.options.credentials.as_ref(), headers, pass)
    }

    /// The name under which a caller joins, given the one that it has asked for.
    fn name_for(&self, caller: &Caller, wanted: &str) -> Result<String, Status> {
        caller.needs(Right::Join)?;
        // The broker's own program may stand in for anyone.
        let guest = caller.name().filter(|name| *name != BROKER).unwrap_or(wanted);
        let own =
            self.0.options.steward.as_ref().map_or(Some(guest.into()), |it| it.federate_of(guest));
        let is_own = wanted.is_empty() || wanted == guest || own.as_deref() == Some(wanted);
        match own {
            _ if !is_own => Err(Status::permission_denied(format!(
                "{guest} has no right to the name {wanted:?}"
            ))),
            Some(own) => Ok(own),
            None => Err(Status::out_of_range(format!("the federation has no part for {guest}"))),
        }
    }

    fn statuses(&self) -> Vec<FederationStatus> {
        self.shown(&self.lock()).iter().map(|execution| execution.status()).collect()
    }

    fn shown<'a>(&self, state: &'a State) -> Vec<&'a Arc<Execution>> {
        match self.0.options.keeps_the_ended {
            true => state.executions.iter().chain(&state.ended).collect(),
            false => state.running().collect(),
        }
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
