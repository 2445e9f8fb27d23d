use std::collections::BTreeMap;

use sandtable_broker::{Core, Ending, FederateId};

use crate::session::Session;
use crate::{Briefing, Error, Failure, Federate, Federation, Injection, LogicalTime};

/// A broker that runs its federates in the calling thread, with no network and no files.
pub struct LocalBroker<'a> {
    core: Core,
    federates: BTreeMap<FederateId, (Session, Box<dyn Federate + 'a>)>,
}

/// How a federation ended, when it did not fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish(Ending);

impl Finish {
    /// The logical time reached.
    pub fn time(&self) -> LogicalTime {
        LogicalTime::from_micros(self.0.time_us)
    }

    /// The hash of every message. Two runs went alike if their digests are the same.
    pub fn digest(&self) -> &str {
        &self.0.digest
    }

    /// Why it ended.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl<'a> LocalBroker<'a> {
    /// A broker that waits for the federates on the roster, with its clock held at zero.
    pub fn new(federation: Federation) -> Result<Self, Error> {
        let mut core = Core::new(federation).map_err(|error| Error::Setup(error.brief()))?;
        core.handle_limit(LogicalTime::ZERO);
        Ok(Self { core, federates: BTreeMap::new() })
    }

    /// Joins a federate, built from its briefing, and takes its first step. To look at a federate
    /// after the run, have `build` return a `&mut` to it.
    pub fn join<F: Federate + 'a>(
        &mut self,
        name: &str,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
    ) -> Result<(), Error> {
        let (mut session, join) = Session::join(name);
        let id = self.core.handle_join(&join).map_err(Error::Refused)?;
        // No grant is given before all have joined, so every frame here is a greeting.
        while let Some((_, frame)) = self.core.poll_frame() {
            if let Some(briefing) = session.handle_greeting(frame)? {
                match build(&briefing) {
                    Ok(mut federate) => {
                        session.start(&mut federate);
                        forward(&mut session, id, &mut self.core);
                        self.federates.insert(id, (session, Box::new(federate)));
                    }
                    Err(failure) => {
                        session.fail(&failure);
                        forward(&mut session, id, &mut self.core);
                    }
                }
                break;
            }
        }
        self.finish().map(drop)
    }

    /// Runs the federation to its end.
    pub fn run(&mut self) -> Result<Finish, Error> {
        let finish = self.run_until(LogicalTime::NEVER)?;
        finish.ok_or_else(|| Error::Failed("the federation can go no further".into()))
    }

    /// Runs the federation up to and including a time, or to its end if that comes first.
    pub fn run_until(&mut self, time: LogicalTime) -> Result<Option<Finish>, Error> {
        self.run_and_record(time, |core| while core.poll_record().is_some() {})
    }

    /// Brings in an interaction from outside, just after the time run to, and returns its stamp.
    pub fn inject(&mut self, injection: Injection) -> Result<LogicalTime, Error> {
        self.core.handle_injection(injection).map_err(Error::Refused)
    }

    /// Like `run_until`, calling `record` to drain the core's records before each frame.
    #[doc(hidden)]
    pub fn run_and_record(
        &mut self,
        time: LogicalTime,
        mut record: impl FnMut(&mut Core),
    ) -> Result<Option<Finish>, Error> {
        self.check_all_joined()?;
        self.core.handle_limit(time);
        loop {
            record(&mut self.core);
            let Some((id, frame)) = self.core.poll_frame() else { return self.finish() };
            if let Some((session, federate)) = self.federates.get_mut(&id) {
                session.handle_frame(frame, federate.as_mut())?;
                forward(session, id, &mut self.core);
            }
        }
    }

    #[doc(hidden)]
    pub fn core(&mut self) -> &mut Core {
        &mut self.core
    }

    fn check_all_joined(&self) -> Result<(), Error> {
        self.finish()?;
        let mut roster = self.core.catalogue().federates.iter().enumerate();
        match roster.find(|(index, _)| !self.federates.keys().any(|id| id.index() == *index)) {
            Some((_, name)) => {
                Err(Error::Setup(format!("{name:?} is on the roster but has not joined")))
            }
            None => Ok(()),
        }
    }

    fn finish(&self) -> Result<Option<Finish>, Error> {
        match self.core.ending() {
            Some(ending) if ending.failed => Err(Error::Failed(ending.reason.clone())),
            ending => Ok(ending.cloned().map(Finish)),
        }
    }
}

fn forward(session: &mut Session, id: FederateId, core: &mut Core) {
    while let Some(frame) = session.poll_frame() {
        core.handle_frame(id, frame);
    }
}
