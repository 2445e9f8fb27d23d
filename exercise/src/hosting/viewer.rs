//! The viewer as a member. It is no federate: it reads the recording through the broker.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sandtable_sdk::{Connection, Dial, Error, Failure};
use sandtable_viewer::{Answer, Host, Options, Request, Viewer};

use super::Member;
use super::member::{apology, petition};
use super::steward::subject;

/// For a broker that was lost just after it had been reached.
const RETRY: Duration = Duration::from_millis(200);

/// Passes the viewer's requests on to the host.
struct Remote {
    verbs: Vec<(String, String)>,
    dial: Dial,
    broker: Mutex<Option<Connection>>,
}

impl Host for Remote {
    fn verbs(&self) -> &[(String, String)] {
        &self.verbs
    }

    fn ask(&self, request: Request) -> Answer {
        let (subject, name, body) = match request {
            Request::Send(name, bytes) => (subject::SEND, name, bytes),
            Request::Reinforce(name, text) => (subject::REINFORCE, name, text.into()),
            Request::Save => (subject::SAVE, String::new(), Vec::new()),
            Request::Redraft(..) => return Answer::refused("the exercise has started"),
        };
        let mut broker = self.broker.lock().unwrap_or_else(PoisonError::into_inner);
        petition((&self.dial, &mut broker), (subject, &name, body.into()))
            .unwrap_or_else(|error| Answer::refused(apology(&error)))
    }
}

impl Member {
    pub(super) fn be_the_viewer(&self) -> Result<(), Failure> {
        let (verbs, broker) = loop {
            let mut broker = Some(self.dial.clone().open()?);
            match petition((&self.dial, &mut broker), (subject::VERBS, "", Default::default())) {
                Err(Error::Connection(_)) => std::thread::sleep(RETRY),
                verbs => break (verbs?, broker),
            }
        };
        let remote = |verbs| {
            Box::new(Remote { verbs, dial: self.dial.clone(), broker: Mutex::default() }) as _
        };
        let options =
            Options { view_listen: self.listen, backdrop: self.backdrop.clone(), no_browser: true };
        let viewer =
            Viewer::open_with(&options, Option::map(verbs, remote), self.credentials.as_ref());
        let viewer = viewer.map_err(|error| error.brief())?;
        broker.into_iter().for_each(|broker| viewer.follow_broker(broker));
        // With credentials the links outlast this process, and so must not be in its log.
        (self.tell)(&match self.credentials {
            Some(_) => format!(
                "the viewer is on https://{}/; `sandtable credentials links` gives its links",
                viewer.address()
            ),
            None => viewer.announce(&options).trim_end().into(),
        });
        loop {
            std::thread::park();
        }
    }
}
