//! What a federation that recovers does about lost connections, federates and brokers.
//!
//! A federate that has only lost its connection resumes its session. One that comes back as a new process has
//! lost its state, and no federate can save any. So all are then built anew, and a new core plays the
//! federation again from the journal, as fast as it can and with nothing written twice.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::federate_status::{State as Shown, Wait};
use sandtable_proto::rti::{FederationStatus, Join, Resumption, Up};
use sandtable_recording::journal::Entry;
use tonic::Status;

use super::State;
use crate::server::downstream::Downstream;
use crate::{Archive, Core, FederateId, Notice, patience_text};

/// A federate that dies so often in one and the same step would do so for ever.
const MAX_DEATHS: u32 = 5;

pub(super) struct Recovery {
    patience: Duration,
    /// Since when the federation is being played again, while it is.
    since: Option<Instant>,
    /// A restarted broker knows how far the federates had come only when they have told it.
    pub is_unsure: bool,
    /// The last federate to die at work: its handle, the steps that it had finished, and how often in a row.
    deaths: (usize, u64, u32),
}

impl Recovery {
    pub fn new(patience: Duration) -> Self {
        Self { patience, since: None, is_unsure: false, deaths: Default::default() }
    }
}

impl State {
    /// Goes on with the run that an earlier broker has left in a folder.
    pub(super) fn take_up(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        if let Some(ending) = Archive::ending_in(folder, &self.core)? {
            self.core.handle_failure(ending.reason.clone());
            self.ending = Some(ending.clone());
            Notice::Ended { federation: self.federation(), ending }.publish();
            return Ok(());
        }
        let (mut archive, recorded) = Archive::resume(folder, &self.core)?;
        let journal = archive.rewind(&mut self.core)?;
        self.clock.restore(&journal);
        self.archive = Some(archive);
        self.recovery.iter_mut().for_each(|recovery| recovery.is_unsure = true);
        self.catch_up(recorded, &journal, "the broker has been restarted".into());
        Ok(())
    }

    /// Takes the first frame of a stream.
    pub(super) fn rejoin(
        &mut self,
        first: &Up,
        join: &Join,
        stream: Arc<Downstream>,
    ) -> Result<FederateId, Status> {
        match (&self.ending, &join.resumption) {
            (Some(ending), Some(_)) if ending.failed => {
                return Err(Status::aborted(&ending.reason));
            }
            (Some(ending), None) if ending.failed => {
                let reason = &ending.reason;
                return Err(Status::unavailable(format!(
                    "it must be restarted, as the run has failed: {reason}"
                )));
            }
            (Some(ending), _) => {
                return Err(Status::out_of_range(format!(
                    "the federation has ended: {}",
                    ending.reason
                )));
            }
            (None, Some(resumption)) => return self.resume(&join.federate, resumption, stream),
            (None, None) => {}
        }
        self.make_way_for(&join.federate)?;
        if self.recovery.as_ref().is_some_and(|recovery| recovery.is_unsure) {
            self.clock.wait_at(LogicalTime::from_micros(join.reached_us));
            self.clock.tick(&mut self.core);
        }
        let ticket = getrandom::u64().map_err(|error| Status::internal(error.to_string()))?;
        let id = self.seat(first, stream, ticket.max(1))?;
        self.greet_for_recovery(id);
        Ok(id)
    }

    pub(super) fn lose(&mut self, id: FederateId) {
        let Some(line) = self.lines.get_mut(&id) else { return };
        line.handle_loss();
        if !line.has_resigned {
            Notice::Lost { federation: self.federation(), federate: self.name_of(id) }.publish();
        }
    }

    /// Gives up on those that have been away too long, and notices when the federation has caught up.
    pub(super) fn mind_the_absent(&mut self) {
        let federation = || self.core.federation().name.clone();
        let Some(recovery) = self.recovery.as_mut().filter(|_| self.ending.is_none()) else {
            return;
        };
        recovery.is_unsure &= !self.core.has_started();
        if recovery.since.take_if(|_| self.clock.awaiting().is_none()).is_some() {
            Notice::Recovered { federation: federation() }.publish();
        }
        let (patience, since) = (recovery.patience, recovery.since);
        let is_overdue = |since: Instant| since.elapsed() > patience;
        let overdue = self.lines.iter().filter(|(_, line)| !line.has_resigned);
        let overdue = overdue.filter(|(_, line)| line.lost_since().is_some_and(is_overdue));
        for id in Vec::from_iter(overdue.map(|(&id, _)| id)) {
            let cause = format!("it did not come back within {}", patience_text(patience));
            match self.clock.awaiting() {
                None => self.core.handle_disconnect(id, cause),
                Some(_) => self.give_up_on(&self.name_of(id), patience),
            }
            self.clock.forgive();
        }
        if since.is_some_and(is_overdue) {
            let status = self.core.status();
            let is_needed = |name| status.federates.iter().any(|it| it.waits_for.contains(name));
            let mut all = status.federates.iter().zip(&self.core.federation().roster);
            let needed = all.find(|(federate, entry)| {
                federate.state() == Shown::Absent && (!entry.optional || is_needed(&federate.name))
            });
            if let Some((federate, _)) = needed {
                self.give_up_on(&federate.name, patience);
            }
        }
    }

    pub(super) fn show_the_lost(&self, status: &mut FederationStatus) {
        let lost =
            self.lines.iter().filter(|(_, it)| it.lost_since().is_some() && !it.has_resigned);
        for (id, _) in lost {
            let federate = &mut status.federates[id.index()];
            federate.set_state(Shown::Lost);
            federate.set_wait(Wait::Unspecified);
            federate.waits_for.clear();
        }
    }

    fn give_up_on(&mut self, name: &str, patience: Duration) {
        let patience = patience_text(patience);
        self.core.handle_failure(format!(
            "it cannot be played again without {name}, which did not come back within {patience}"
        ));
    }

    fn resume(
        &mut self,
        name: &str,
        &Resumption { ticket, received }: &Resumption,
        stream: Arc<Downstream>,
    ) -> Result<FederateId, Status> {
        let names = &self.core.catalogue().federates;
        let found =
            self.lines.iter_mut().find(|(id, it)| it.ticket == ticket && names[id.index()] == name);
        let (&id, line) = found.ok_or_else(|| Status::data_loss("its session is over"))?;
        line.resume(stream, received);
        self.clock.forgive();
        Notice::Resumed { federation: self.federation(), federate: name.into() }.publish();
        Ok(id)
    }

    /// Sees to it that the core takes a new process under a name, or says why that has to wait.
    fn make_way_for(&mut self, name: &str) -> Result<(), Status> {
        let roster = &self.core.federation().roster;
        let Some(handle) = roster.iter().position(|entry| entry.name == name) else {
            return Ok(());
        };
        let (is_optional, federate) =
            (roster[handle].optional, &self.core.status().federates[handle]);
        let line = self.lines.iter().find(|(id, _)| id.index() == handle).map(|(&id, it)| (id, it));
        let regulates = federate.timing.is_some_and(|timing| timing.lookahead_us.is_some());
        match (federate.state(), line) {
            (Shown::Absent, _) if !self.core.is_over() => Ok(()),
            (Shown::Resigned | Shown::Evicted, line) if is_optional && !self.core.is_over() => {
                let resigned = line.map(|(id, _)| id).and_then(|id| self.lines.remove(&id));
                resigned.inspect(|line| line.end(&Status::ok("")));
                Ok(())
            }
            // One that failed before its first step has left no trace.
            (Shown::Evicted, _) if federate.steps == 0 && !self.core.is_over() => Ok(()),
            (Shown::Absent | Shown::Resigned | Shown::Evicted, _) => {
                Err(Status::unavailable(format!(
                    "it goes on without {name}, which is needed only if it has to be played again"
                )))
            }
            (_, Some((id, line))) if line.lost_since().is_some() && is_optional && !regulates => {
                self.lines.remove(&id);
                self.core.handle_disconnect(id, "a new process has taken its place".into());
                Err(Status::unavailable("its last session is being ended"))
            }
            (state, Some((_, line))) if line.lost_since().is_some() => {
                if state == Shown::Working && self.keeps_dying(handle, federate.steps) {
                    let time = LogicalTime::from_micros(federate.time_us);
                    let reason =
                        format!("{name} has died {MAX_DEATHS} times in its step at {time}");
                    self.core.handle_failure(reason.clone());
                    return Err(Status::aborted(reason));
                }
                self.play_again(format!("{name} has been restarted")).map_err(|error| {
                    self.core.handle_failure(error.message.clone());
                    Status::aborted(error.message)
                })
            }
            _ => Err(Status::unavailable(format!("{name:?} has already joined"))),
        }
    }

    fn keeps_dying(&mut self, handle: usize, steps: u64) -> bool {
        let Some(Recovery { deaths, .. }) = &mut self.recovery else { return false };
        let earlier = if (deaths.0, deaths.1) == (handle, steps) { deaths.2 } else { 0 };
        *deaths = (handle, steps, earlier + 1);
        deaths.2 >= MAX_DEATHS
    }

    fn play_again(&mut self, cause: String) -> Result<(), Diagnostic> {
        let reached = self.clock.now(&self.core);
        let mut core = Core::new(self.core.federation().clone())?;
        let journal = self.archive.as_mut().map(|archive| archive.rewind(&mut core)).transpose()?;
        self.end_lines(&Status::data_loss(&cause));
        self.core = core;
        self.parting_notes.clear();
        self.catch_up(reached, &journal.unwrap_or_default(), cause);
        Ok(())
    }

    fn catch_up(&mut self, to: LogicalTime, journal: &[Entry], cause: String) {
        for entry in journal {
            if let (Entry::Eviction { federate, .. }, Some(steward)) = (entry, &self.steward) {
                steward.stand_in(federate);
            }
        }
        self.clock.wait_at(to);
        self.recovery.iter_mut().for_each(|recovery| recovery.since = Some(Instant::now()));
        let time_us = self.clock.now(&self.core).as_micros();
        self.clock.tick(&mut self.core);
        Notice::Recovering { federation: self.federation(), time_us, cause }.publish();
    }
}
