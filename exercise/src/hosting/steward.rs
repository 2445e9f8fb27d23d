//! What the host does for its broker: it takes documents in, and sums the run up.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use sandtable_broker::program::Serving;
use sandtable_broker::{Ending, Marks};
use sandtable_c2_gateway::Outcome;
use sandtable_input::Diagnostic;
use sandtable_proto::rti::Petition;
use sandtable_recording::journal::{self, Entry};
use sandtable_sdk::Dial;
use sandtable_viewer::Request;
use serde::Serialize;

use super::member::federate;
use crate::launch::Played;
use crate::live::{Remarks, Sent, Session, verbs_of};
use crate::roster::GATEWAY;
use crate::{Event, Exercise, RunFolder, Summary};

/// The subjects of petitions. Each is answered in JSON.
pub(super) mod subject {
    /// A C2 system's document, for a receipt.
    pub const DOCUMENT: &str = "document";
    /// For the verbs that a viewer offers, or null if the exercise takes no orders.
    pub const VERBS: &str = "verbs";
    /// This and the next two are a viewer's requests, for an answer.
    pub const SEND: &str = "send";
    pub const REINFORCE: &str = "reinforce";
    pub const SAVE: &str = "save";
}

/// What the person who holds an exercise may want to know, besides the broker's log.
pub enum Tidings<'a> {
    /// Each part that is to join, with its name on the roster.
    Parts(&'a [(String, String)]),
    /// Of a document.
    Live(Event<'a>),
    /// The results have been written into the folder.
    Ended(&'a Summary, &'a RunFolder),
}

pub(super) struct Steward {
    exercise: Arc<Exercise>,
    folder: RunFolder,
    marks: Marks,
    /// To its own broker.
    dial: Dial,
    /// Made from the journal when it is first needed, so a restarted host knows what has been accepted.
    session: Mutex<Option<Session>>,
    started: Instant,
    tell: fn(Tidings),
}

impl Steward {
    pub fn new(
        exercise: Arc<Exercise>,
        folder: RunFolder,
        serving: &Serving,
        mut address: SocketAddr,
        tell: fn(Tidings),
    ) -> Result<Self, Diagnostic> {
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let dial =
            serving.credentials.iter().fold(Dial::new(&address.to_string()), Dial::credentials);
        let (marks, session, started) = (exercise.marks()?, Mutex::default(), Instant::now());
        Ok(Self { exercise, folder, marks, dial, session, started, tell })
    }

    fn journal(&self) -> Result<Vec<Entry>, String> {
        let path = self.folder.journal();
        journal::read(&path).map_err(|error| Diagnostic::io("read", &path, &error).message)
    }

    /// Documents are taken one at a time.
    fn in_session<T: Serialize>(
        &self,
        act: impl FnOnce(&mut Session) -> T,
    ) -> Result<Bytes, String> {
        if !self.exercise.inputs.settings.is_live {
            return Err("the exercise is not live; hold it with `sandtable host --live`".into());
        }
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let session = match &mut *session {
            Some(session) => session,
            none => {
                let broker = self.dial.clone().open().map_err(|error| error.to_string())?;
                none.insert(Session::attend(&self.exercise, broker, &self.journal()?, &self.folder))
            }
        };
        to_json(&act(session))
    }

    /// What has been said of the documents that came during the run.
    fn later_warnings(&self) -> Result<Vec<String>, String> {
        let exercise = &self.exercise;
        let dossier = exercise.dossier_with(self.journal()?.iter());
        let plan = (!dossier.live.is_empty()).then(|| dossier.plan(exercise.tables.equipment()));
        let all = plan.and_then(Result::ok).map(|plan| exercise.remarks_on(&plan));
        let news = Remarks::news(all.unwrap_or_default(), exercise.diagnostics());
        Ok(news.diagnostics.iter().map(Diagnostic::brief).collect())
    }
}

impl sandtable_broker::Steward for Steward {
    fn federate_of(&self, guest: &str) -> Option<String> {
        let mut parts = self.exercise.parts().into_iter();
        parts
            .find(|(part, federate)| part == guest || federate == guest)
            .map(|(_, federate)| federate)
    }

    fn marks(&self) -> Marks {
        self.marks.clone()
    }

    fn stand_in(&self, name: &str) {
        let (dial, name) = (self.dial.clone().patience(Duration::ZERO), name.to_owned());
        // It is turned away if the real one has come back first, and is evicted again where that was.
        std::thread::spawn(move || drop(dial.open().and_then(|mut it| it.run(&name, federate))));
    }

    fn answer(&self, Petition { subject, name, body }: Petition) -> Result<Bytes, String> {
        let tell = |event: Event| (self.tell)(Tidings::Live(event));
        let request = match subject.as_str() {
            subject::DOCUMENT => {
                return self.in_session(|session| {
                    let (name, receipt) = session.take(Some(&name), body, Sent::ByClient(None));
                    tell(Event::Answered { name: &name, receipt: &receipt });
                    receipt
                });
            }
            subject::VERBS => {
                let Exercise { inputs, tables, .. } = &*self.exercise;
                return to_json(&inputs.settings.is_live.then(|| verbs_of(tables)));
            }
            subject::SEND => Request::Send(name, body.into()),
            subject::REINFORCE => Request::Reinforce(name, String::from_utf8_lossy(&body).into()),
            subject::SAVE => Request::Save,
            other => return Err(format!("it knows no petition about {other:?}")),
        };
        self.in_session(|session| session.answer(request, &self.folder, &tell))
    }

    fn conclude(&self, ending: &Ending, notes: &BTreeMap<String, Bytes>) -> Result<(), String> {
        let note = notes.get(GATEWAY).ok_or("the gateway gave no outcome")?;
        let mut outcome: Outcome = serde_json::from_slice(note)
            .map_err(|error| format!("the gateway's outcome cannot be read: {error}"))?;
        outcome.warnings.extend(self.later_warnings()?);
        outcome.warnings.extend(self.journal()?.iter().filter_map(loss_in));
        let played =
            Played::read(&self.exercise, &self.folder, (ending.clone(), outcome), self.started)?;
        let summary = played.write(&self.exercise, &self.folder).map_err(|error| error.message)?;
        (self.tell)(Tidings::Ended(&summary, &self.folder));
        Ok(())
    }
}

fn loss_in(entry: &Entry) -> Option<String> {
    let Entry::Eviction { federate, time_us, cause, .. } = entry else { return None };
    let time = sandtable_sdk::LogicalTime::from_micros(*time_us);
    Some(format!("from {time} the exercise went on without {federate}: {cause}"))
}

fn to_json(value: &impl Serialize) -> Result<Bytes, String> {
    serde_json::to_vec(value).map(Bytes::from).map_err(|error| error.to_string())
}
