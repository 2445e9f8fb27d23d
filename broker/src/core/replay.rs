//! Makes the outside events of an earlier run's journal happen again, at the same points.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::Injection;
use sandtable_recording::journal::{Entry, Hex};

use super::Core;
use super::federate::State;
use super::stamp::Stamp;
use super::time::OWN_REASONS;

/// An eviction that is still to come.
pub(super) struct Eviction {
    steps: u64,
    /// How many of the name's later joins the journal has before it.
    joins_before: usize,
    stamp: Stamp,
    cause: String,
}

impl Core {
    /// Takes a line of the journal, before its time has come.
    pub fn handle_replay(&mut self, entry: Entry) -> Result<(), String> {
        let stamp = |time_us, round| Stamp { time: LogicalTime::from_micros(time_us), round };
        match entry {
            Entry::Input { time_us, class, audience, parameters } => {
                let parameters =
                    parameters.into_iter().map(|(name, Hex(value))| (name, value.into()));
                let injection = Injection {
                    class,
                    audience,
                    parameters: parameters.collect(),
                    ..Default::default()
                };
                self.inject_at(LogicalTime::from_micros(time_us), injection)?;
            }
            Entry::Join { federate, time_us, round } => {
                let handle = self.seat(&federate)?;
                self.federates[handle as usize].joins_due.push_back(stamp(time_us, round));
            }
            Entry::Eviction { federate, steps, time_us, round, cause } => {
                let handle = self.seat(&federate)?;
                let federate = &mut self.federates[handle as usize];
                let (joins_before, stamp) = (federate.joins_due.len(), stamp(time_us, round));
                federate.evictions_due.push_back(Eviction { steps, joins_before, stamp, cause });
            }
            Entry::End { time_us, reason, failed: false, .. } | Entry::Stop { time_us, reason }
                if !OWN_REASONS.contains(&&*reason) =>
            {
                let time = LogicalTime::from_micros(time_us);
                (self.stop_due, self.limit) = (Some((time, reason)), self.limit.min(time));
            }
            Entry::Start { .. }
            | Entry::Prelude { .. }
            | Entry::Digest { .. }
            | Entry::Clock { .. }
            | Entry::Stop { .. }
            | Entry::End { .. } => {}
        }
        Ok(())
    }

    /// Starts each federate that waits to enter, once all before its time is final.
    pub(super) fn admit_replayed(&mut self, horizon: Stamp) {
        for handle in 0..self.federates.len() as u32 {
            let federate = &mut self.federates[handle as usize];
            if federate.stay.state != State::Entering {
                continue;
            }
            let is_due = |join: &mut Stamp| {
                self.stop.is_some() || (*join < horizon && join.time <= self.limit)
            };
            if let Some(join) = federate.joins_due.pop_front_if(is_due) {
                for eviction in &mut federate.evictions_due {
                    eviction.joins_before = eviction.joins_before.saturating_sub(1);
                }
                if self.stop.is_none() {
                    self.frontier = self.frontier.max(join);
                }
                self.admit(handle);
                if !self.federates[handle as usize].is_present() {
                    return self.advance();
                }
            }
        }
    }

    /// The reason for the earlier run's stop, once all up to its time is final.
    pub(super) fn replayed_stop(&mut self, horizon: Stamp) -> Option<String> {
        let is_due = |(time, _): &mut (LogicalTime, _)| *time <= self.limit && *time < horizon.time;
        let (time, reason) = self.stop_due.take_if(is_due)?;
        self.frontier = self.frontier.max(Stamp::first(time));
        Some(reason)
    }

    /// Evicts a federate that has come as far as it did in the earlier run.
    pub(super) fn evict_if_replayed(&mut self, handle: u32) {
        let federate = &mut self.federates[handle as usize];
        let steps = federate.steps;
        let is_due =
            |eviction: &mut Eviction| eviction.joins_before == 0 && eviction.steps <= steps;
        if let Some(Eviction { stamp, cause, .. }) = federate.evictions_due.pop_front_if(is_due) {
            self.evict_at(handle, Some(stamp.max(self.frontier.next())), cause);
        }
    }
}
