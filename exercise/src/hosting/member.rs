//! Any part of an exercise but its host.

use std::net::SocketAddr;
use std::path::PathBuf;

use sandtable_access::{Credentials, GATEWAY, VIEWER};
use sandtable_cgf::Cgf;
use sandtable_cgf_aggregate::AggregateCgf;
use sandtable_mas::Mas;
use sandtable_sdk::{Briefing, Connection, Dial, Error, Failure, Federate};
use serde::de::DeserializeOwned;

use super::{MODEL, marks};
use crate::{Exercise, OwnCgf, roster};

/// One that is about to join.
pub struct Member {
    /// The way to the broker, with the member's credentials if it has any.
    pub dial: Dial,
    /// Those credentials.
    pub credentials: Option<Credentials>,
    /// Which part it is: the name of the credentials, or a name on the roster.
    pub name: String,
    /// Where a gateway or a viewer listens.
    pub listen: Option<SocketAddr>,
    /// Where a gateway writes the reports.
    pub reports: Option<PathBuf>,
    /// A map for a viewer.
    pub backdrop: Option<PathBuf>,
    /// Is told, in a sentence, what the person who started it may want to know.
    pub tell: fn(&str),
}

impl Member {
    /// Plays its part to the end, which for a viewer never comes. With an exercise of its own, a federate is
    /// refused unless that is the host's.
    pub fn join(mut self, own: Option<&Exercise>) -> Result<(), Failure> {
        let marks = own.map(Exercise::marks).transpose().map_err(|error| error.message)?;
        self.dial = self.dial.expect(marks.unwrap_or_else(marks::release)).on_wait(self.tell);
        match self.name.as_str() {
            GATEWAY | roster::GATEWAY => self.be_the_gateway(),
            VIEWER if own.is_some() => {
                Err("a viewer shows whatever the broker holds; leave the files out".into())
            }
            VIEWER => self.be_the_viewer(),
            name => {
                let build = |briefing: &Briefing| {
                    (self.tell)(&format!("joined as {}", briefing.name()));
                    federate(briefing)
                };
                self.dial.clone().open()?.attend(name, build)?;
                (self.tell)("the exercise has ended");
                Ok(())
            }
        }
    }
}

pub(super) fn federate(briefing: &Briefing) -> Result<Box<dyn Federate>, Failure> {
    Ok(match briefing.setting(MODEL).ok().map(str::parse).transpose()? {
        Some(OwnCgf::Entity) => Box::new(Cgf::new(briefing)?),
        Some(OwnCgf::Aggregate) => Box::new(AggregateCgf::new(briefing)?),
        None if briefing.name().starts_with(roster::MAS) => Box::new(Mas::new(briefing)?),
        None => {
            return Err("the exercise has an outside CGF; start that with these credentials".into());
        }
    })
}

/// Puts something to the host, over a connection that is made when it is first needed.
pub(super) fn petition<T: DeserializeOwned>(
    (dial, broker): (&Dial, &mut Option<Connection>),
    (subject, name, body): (&str, &str, bytes::Bytes),
) -> Result<T, Error> {
    let broker = match broker {
        Some(broker) => broker,
        none => none.insert(dial.clone().patience(std::time::Duration::ZERO).open()?),
    };
    serde_json::from_slice(&broker.submit(subject, name, body)?)
        .map_err(|error| Error::Refused(format!("its answer cannot be read: {error}")))
}

/// For the sender of a document that got no answer from the host.
pub(super) fn apology(error: &Error) -> String {
    match error {
        Error::Connection(_) => format!("{error}; send it again, as no order is taken twice"),
        _ => error.to_string(),
    }
}
