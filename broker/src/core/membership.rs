//! Joining, entering, resigning and eviction.

use sandtable_proto::rti::{Down, FilePiece, Timing, Up, Welcome};
use sandtable_recording::journal::Entry;

use super::federate::{Federate, State, Stay};
use super::stamp::Stamp;
use super::subscriptions::Subscriptions;
use super::{Core, FederateId, Operation, Output, Record};
use crate::RosterEntry;
use crate::federation::check_name;
use crate::wire::FRAME_BYTES;

/// A name stays on the books for good, so an open federation must stop taking new ones somewhere.
const MAX_NAMES: usize = 4096;

impl Core {
    /// Takes the first frame of a stream. A refusal leaves the federation as it was.
    pub fn handle_join(&mut self, frame: &Up) -> Result<FederateId, String> {
        let join = frame.join.as_ref().filter(|_| frame.number == 1);
        let name = &join.ok_or("a stream must begin with a Join in frame 1")?.federate;
        if let Some(reason) =
            self.ending.as_ref().map(|ending| &ending.reason).or(self.stop.as_ref())
        {
            return Err(format!("the federation has ended: {reason}"));
        }
        let handle = self.seat(name)?;
        let federate = &mut self.federates[handle as usize];
        if federate.is_present() {
            return Err(format!("{name:?} has already joined"));
        }
        federate.stays += 1;
        federate.failure = None;
        federate.stay = Stay {
            state: State::Welcomed,
            first_object: (u64::from(handle) << 32) + u64::from(federate.objects_made) + 1,
            subscriptions: Subscriptions::new(federate.entry.audiences.clone()),
            names_told: self.catalogue.federates.len(),
            frames_received: 1,
            ..Stay::default()
        };
        self.welcome(handle);
        Ok(self.id(handle))
    }

    /// Takes the end of a federate's stream, with what ended it.
    pub fn handle_disconnect(&mut self, id: FederateId, cause: String) {
        if self.is_staying(id) {
            self.evict(id.handle, cause);
            self.advance();
        }
    }

    /// Ends a federation that has stopped without its watchers, if only they are left.
    pub fn handle_impatience(&mut self) {
        let left = self.federates().filter(|(_, federate)| federate.is_present());
        if self.stop.is_some() && self.ending.is_none() && left.clone().all(|(_, f)| f.stay.watcher)
        {
            for handle in left.map(|(handle, _)| handle).collect::<Vec<_>>() {
                let error =
                    format!("the federation ended without the watcher {}", self.name(handle));
                self.leave(handle, Output::Evicted(error));
            }
            self.advance();
        }
    }

    pub(super) fn is_staying(&self, id: FederateId) -> bool {
        self.ending.is_none() && self.id(id.handle) == id && self.federates[id.index()].is_present()
    }

    /// The handle of a name, which an open federation makes if need be.
    pub(super) fn seat(&mut self, name: &str) -> Result<u32, String> {
        if let Some(handle) = self.handle_of(name) {
            return Ok(handle);
        }
        if !self.federation.open {
            let roster = self.catalogue.federates.join(", ");
            return Err(format!("{name:?} is not on the roster, which has {roster}"));
        }
        check_name("a federate", name)?;
        if self.federates.len() >= MAX_NAMES {
            return Err(format!(
                "the federation has had {MAX_NAMES} names; use one of those again"
            ));
        }
        self.catalogue.federates.push(name.into());
        self.digest.add_federate(name);
        self.federates
            .push(Federate { entry: RosterEntry::new(name).optional(), ..Default::default() });
        Ok(self.federates.len() as u32 - 1)
    }

    fn welcome(&mut self, handle: u32) {
        let federate = &self.federates[handle as usize];
        let first_object = federate.stay.first_object;
        let RosterEntry { files, settings, .. } = federate.entry.clone();
        for name in files {
            let contents = self.federation.files[&name].clone();
            for start in (0..contents.len().max(1)).step_by(FRAME_BYTES) {
                let data = contents.slice(start..contents.len().min(start + FRAME_BYTES));
                let file = Some(FilePiece { name: name.clone(), data });
                self.send(handle, Down { file, ..Down::default() });
            }
        }
        let (seed, catalogue) = (self.federation.seed, Some(self.catalogue.clone()));
        let welcome =
            Some(Welcome { handle, seed, catalogue, settings, first_object, ..Welcome::default() });
        self.send(handle, Down { welcome, ..Down::default() });
    }

    pub(super) fn enter(&mut self, handle: u32, timing: Timing) {
        let federate = &mut self.federates[handle as usize];
        federate.set_timing(timing, self.frontier);
        federate.stay.state = State::Entering;
        if federate.delays_start() || federate.joins_due.is_empty() {
            // An idle federation's frontier lags its clock, and the newcomer is to start by the clock.
            if self.started && !self.is_over() && Stamp::last(self.limit) < self.horizon() {
                self.frontier = self.frontier.max(Stamp::last(self.limit));
            }
            self.admit(handle);
        }
    }

    /// Starts a federate at the frontier.
    pub(super) fn admit(&mut self, handle: u32) {
        let federate = &self.federates[handle as usize];
        if !federate.delays_start() && federate.stay.lookahead.is_some() {
            let (time_us, round) = (self.frontier.time.as_micros(), self.frontier.round);
            let entry = Entry::Join { federate: self.name(handle).into(), time_us, round };
            self.journal(entry);
        }
        self.start(handle);
        self.announce_open_points(handle);
        self.evict_if_replayed(handle);
    }

    /// Who comes or goes after the stop changes nothing, but in a replay would do so before it.
    fn journal(&mut self, entry: Entry) {
        if !self.is_over() {
            self.records.push_back(Record::Journal(entry));
        }
    }

    pub(super) fn resign(&mut self, handle: u32) {
        let federate = &self.federates[handle as usize];
        let stamp = federate.earliest_in_turn().map(|earliest| match federate.request() {
            Some(_) => self.soonest_exit(federate),
            None => earliest,
        });
        self.leave(handle, Output::Resigned);
        self.delete_all(handle, stamp);
    }

    /// Goes on without a federate, keeping what it sent in the turns that it finished.
    pub(super) fn evict(&mut self, handle: u32, cause: String) {
        let federate = &self.federates[handle as usize];
        let regulates = federate.has_entered() && federate.stay.lookahead.is_some();
        self.evict_at(handle, regulates.then(|| self.soonest_exit(federate)), cause);
    }

    /// Its objects are deleted at `stamp`, or else in receive order.
    pub(super) fn evict_at(&mut self, handle: u32, stamp: Option<Stamp>, cause: String) {
        let federate = &self.federates[handle as usize];
        // One that has yet to take its first step has left no trace, and is simply awaited again.
        let stamp = stamp.filter(|_| !federate.delays_start());
        if let Some(Stamp { time, round }) = stamp.filter(|_| !federate.entry.essential) {
            let (steps, time_us, cause) = (federate.steps, time.as_micros(), cause.clone());
            let federate = self.name(handle).into();
            let entry = Entry::Eviction { federate, steps, time_us, round, cause };
            self.journal(entry);
        }
        self.dismiss(handle, &cause);
        self.delete_all(handle, stamp);
    }

    /// Ends a federate's stay with an error or, if it is essential, the federation.
    pub(super) fn dismiss(&mut self, handle: u32, cause: &str) {
        let error = format!("federate {} failed: {cause}", self.name(handle));
        let federate = &mut self.federates[handle as usize];
        if federate.entry.essential {
            return self.handle_failure(error);
        }
        federate.failure = Some(cause.into());
        self.leave(handle, Output::Evicted(error));
    }

    fn leave(&mut self, handle: u32, farewell: Output) {
        self.outputs.push_back((self.id(handle), farewell));
        let federate = &mut self.federates[handle as usize];
        (federate.stay, federate.subscribes_until) = (Stay::default(), Stamp::START);
        self.withdraw(handle, |operation| matches!(operation, Operation::Subscribe(_)));
        self.excuse_from_points(handle);
    }

    /// A federate that waits for a far time should not leave its objects behind until then.
    fn soonest_exit(&self, federate: &Federate) -> Stamp {
        let earliest = federate.earliest_at(federate.stay.granted).unwrap_or_default();
        earliest.max(self.frontier.next())
    }

    fn delete_all(&mut self, handle: u32, stamp: Option<Stamp>) {
        let federate = &mut self.federates[handle as usize];
        let at = federate.registers_until.max(stamp.unwrap_or_default());
        // Should the name come back, nothing that it then sends may come before this.
        (federate.registers_until, federate.promised) = (at, at);
        self.submit(at, handle, Operation::DeleteAll { receive_order: stamp.is_none() });
    }
}
