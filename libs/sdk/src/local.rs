use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use sandtable_broker::{Core, Ending, FederateId, Output, explain};

use crate::session::Session;
use crate::{
    Briefing, Error, Failure, Federate, Federation, FederationStatus, Injection, LogicalTime,
};

/// A broker that runs its federates in the calling thread, with no network and no files.
pub struct LocalBroker<'a> {
    core: Core,
    federates: BTreeMap<FederateId, (Session, Rc<RefCell<dyn Federate + 'a>>)>,
    /// What came for other federates while one was joining.
    backlog: VecDeque<(FederateId, Output)>,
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
        Ok(Self { core, federates: BTreeMap::new(), backlog: VecDeque::new() })
    }

    /// Joins a federate, built from its briefing, and takes its first step. It may do so between two
    /// runs, as a late joiner. Returns the federate, which can be borrowed between runs.
    pub fn join<F: Federate + 'a>(
        &mut self,
        name: &str,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
    ) -> Result<Rc<RefCell<F>>, Error> {
        let (mut session, join) = Session::join("", name);
        let id = self.core.handle_join(&join).map_err(Error::Refused)?;
        let mut briefing = None;
        while let Some(Output::Frame(frame)) = self.output_for(id) {
            briefing = session.handle_greeting(frame)?;
        }
        let built =
            build(&briefing.unwrap_or_default()).map(|federate| Rc::new(RefCell::new(federate)));
        match &built {
            Ok(federate) => {
                session.enter(&*federate.borrow());
                forward(&mut session, id, &mut self.core);
                self.federates.insert(id, (session, federate.clone()));
            }
            Err(failure) => {
                session.fail(failure);
                forward(&mut session, id, &mut self.core);
            }
        }
        while let Some(output) = self.output_for(id) {
            let has_started =
                self.federates.get(&id).is_some_and(|(session, _)| session.has_started());
            match output {
                Output::Frame(_) if has_started => self.backlog.push_back((id, output)),
                output => self.dispatch(id, output)?,
            }
        }
        self.finish()?;
        built.map_err(|failure| Error::Evicted(failure.to_string()))
    }

    /// Runs the federation to its end. If it can go no further, the error says who waits for whom.
    ///
    /// An eviction comes as [`Error::Evicted`], so that a test cannot miss it. Call again to carry on.
    pub fn run(&mut self) -> Result<Finish, Error> {
        self.run_until(LogicalTime::NEVER)?.ok_or_else(|| {
            let waits = explain(&self.status()).join("; ");
            let cause = if waits.is_empty() { "no federate has joined" } else { &waits };
            Error::Failed(format!("the federation can go no further: {cause}"))
        })
    }

    /// Like [`LocalBroker::run`], up to and including a time. Returns `None` unless it ended by then.
    pub fn run_until(&mut self, time: LogicalTime) -> Result<Option<Finish>, Error> {
        self.run_and_record(time, |core| while core.poll_record().is_some() {})
    }

    /// Brings in an interaction from outside, just after the time run to, and returns its stamp.
    pub fn inject(&mut self, injection: Injection) -> Result<LogicalTime, Error> {
        self.core.handle_injection(injection).map_err(Error::Refused)
    }

    /// Has the next run stop the federation where it is.
    pub fn stop(&mut self, reason: &str) {
        self.core.handle_stop(reason.into());
    }

    /// Where each federate is, and who waits for whom.
    pub fn status(&self) -> FederationStatus {
        self.core.status()
    }

    /// Like `run_until`, calling `record` to drain the core's records before each frame.
    #[doc(hidden)]
    pub fn run_and_record(
        &mut self,
        time: LogicalTime,
        mut record: impl FnMut(&mut Core),
    ) -> Result<Option<Finish>, Error> {
        self.core.handle_limit(time);
        loop {
            record(&mut self.core);
            let finish = self.finish()?;
            match self.backlog.pop_front().or_else(|| self.core.poll_output()) {
                Some((id, output)) => self.dispatch(id, output)?,
                None => return Ok(finish),
            }
        }
    }

    #[doc(hidden)]
    pub fn core(&mut self) -> &mut Core {
        &mut self.core
    }

    fn output_for(&mut self, wanted: FederateId) -> Option<Output> {
        loop {
            match self.core.poll_output()? {
                (id, output) if id == wanted => return Some(output),
                other => self.backlog.push_back(other),
            }
        }
    }

    fn dispatch(&mut self, id: FederateId, output: Output) -> Result<(), Error> {
        match (output, self.federates.get_mut(&id)) {
            (Output::Frame(frame), Some((session, federate))) => {
                match federate.try_borrow_mut() {
                    Ok(mut federate) => session.handle_frame(frame, &mut *federate)?,
                    Err(_) => session.fail(&"it was still borrowed when its turn came".into()),
                }
                forward(session, id, &mut self.core);
            }
            (Output::Frame(_), None) => {}
            (Output::Resigned, _) => drop(self.federates.remove(&id)),
            (Output::Evicted(error), _) => {
                self.federates.remove(&id);
                return Err(Error::Evicted(error));
            }
        }
        Ok(())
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
