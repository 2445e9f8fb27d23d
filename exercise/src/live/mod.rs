//! A live exercise: documents come from outside, and it runs until it is stopped.
//!
//! Who takes part in the federation depends on the scenario, so there is none at first. The `lobby`
//! gathers the documents that it is then made of. From there on they go to the `stage`, which injects them.
//! The `session` decides which of the two a document is for, and `showing` joins a viewer to it.

mod adviser;
mod lobby;
mod remarks;
mod session;
mod showing;
mod stage;
mod waiting;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use sandtable_c2::Command;
use sandtable_c2_gateway::live::{ADDRESS_FILE, Endpoint, Receipt};
use sandtable_input::Diagnostic;

pub use self::adviser::Adviser;
pub use self::lobby::Lobby;
pub(crate) use self::remarks::Remarks;
pub(crate) use self::session::{Sent, Session};
pub use self::showing::Showing;
pub(crate) use self::showing::verbs_of;
use crate::{RunFolder, Summary};

/// How often the interrupt and the run are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(20);
/// How long an interrupted exercise gets to stop in good order.
const GRACE: Duration = Duration::from_secs(5);

/// What the person who started the exercise may want to know.
pub enum Event<'a> {
    /// Documents can be sent.
    Listening {
        /// What it waits for, in words.
        state: &'a str,
    },
    /// A document has been answered.
    Answered {
        /// What messages call it.
        name: &'a str,
        /// What its sender is told.
        receipt: &'a Receipt,
    },
    /// A federate has held the others up for some seconds. This says who waits for whom.
    Stalled(&'a str),
}

/// How to serve an exercise.
pub struct Service<'a> {
    /// The `sandtable` program, for the parts that are processes.
    pub program: PathBuf,
    /// A multiple of real time.
    pub speed: f64,
    /// Whether only a start command sets the exercise going. Otherwise an order does so too.
    pub is_held: bool,
    /// Whether it starts without being told to.
    pub starts_at_once: bool,
    /// The planner, if it takes part.
    pub adviser: Option<Adviser>,
    /// Once this is set, the exercise is stopped.
    pub interrupt: &'a AtomicBool,
    /// Is told what happens.
    pub tell: &'a dyn Fn(Event),
}

impl Service<'_> {
    /// Serves until the exercise is stopped. There is no summary if it never started.
    pub fn run(
        &self,
        lobby: Lobby,
        endpoint: Endpoint,
        showing: Option<&mut Showing>,
        folder: &RunFolder,
    ) -> Result<Option<Summary>, Diagnostic> {
        let signpost = folder.path().join(ADDRESS_FILE);
        fs::write(&signpost, format!("{}\n", endpoint.address()))
            .map_err(|error| Diagnostic::io("write", &signpost, &error))?;
        let result = self.serve(lobby, &endpoint, showing, folder);
        self.adviser.iter().for_each(Adviser::leave);
        let _ = fs::remove_file(signpost);
        endpoint.close(&match &result {
            Ok(Some(summary)) => format!("the exercise has ended, as {}", summary.stop_reason),
            Ok(None) => "the exercise was stopped before it started".into(),
            Err(error) => error.message.clone(),
        });
        folder.release();
        result
    }

    fn serve(
        &self,
        lobby: Lobby,
        endpoint: &Endpoint,
        mut showing: Option<&mut Showing>,
        folder: &RunFolder,
    ) -> Result<Option<Summary>, Diagnostic> {
        let (stalls, stalled) = mpsc::channel();
        let is_branch = lobby.is_branch();
        let mut session = Session::new(self, lobby, endpoint.hub().clone(), folder, stalls);
        if is_branch {
            session.take_up_branch()?;
            showing.iter_mut().for_each(|it| it.update(&session, folder));
        }
        (self.tell)(Event::Listening { state: &endpoint.hub().standing().state });
        if self.starts_at_once {
            session.take(Some("start"), Command::Start.to_xml().into(), Sent::FromHere);
            showing.iter_mut().for_each(|it| it.update(&session, folder));
        }
        let mut interrupted: Option<Instant> = None;
        while !session.is_over() {
            if let Some(submission) = endpoint.receive(WATCH_PERIOD) {
                let (name, bytes) = (submission.name.as_deref(), submission.bytes.clone());
                let (name, receipt) = session.take(name, bytes, Sent::ByClient(submission.sender));
                (self.tell)(Event::Answered { name: &name, receipt: &receipt });
                showing.iter_mut().for_each(|it| it.update(&session, folder));
                submission.answer(receipt);
            }
            showing.iter_mut().for_each(|it| it.attend(&mut session, folder, self.tell));
            stalled.try_iter().for_each(|cause: String| (self.tell)(Event::Stalled(&cause)));
            match interrupted {
                None if self.interrupt.load(Ordering::Relaxed) => {
                    session.stop();
                    interrupted = Some(Instant::now());
                }
                Some(since) if since.elapsed() > GRACE => session.cut_off(),
                _ => {}
            }
        }
        session.finish()
    }
}
