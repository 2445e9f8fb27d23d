//! Conservative time advance.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Down, Grant};

use super::federate::{Federate, State};
use super::{Core, FederateId};
use crate::wire;

impl Core {
    /// No federate can send anything earlier than this, unless a pending message wakes it.
    ///
    /// Lookaheads are positive, so a federate's own term is always beyond the time that it wants,
    /// and one horizon serves for all of them.
    pub(super) fn horizon(&self) -> LogicalTime {
        self.federates.iter().map(Federate::earliest_outgoing).min().unwrap_or(LogicalTime::NEVER)
    }

    /// Commits what is final, and grants what is safe.
    pub(super) fn advance(&mut self) {
        // One time at a turn, since each commit may wake a federate and bring the horizon nearer.
        let mut horizon = self.horizon();
        while self.ending.is_none()
            && self.stop.is_none()
            && let Some(next) = self.pending.first_entry()
            && *next.key() < horizon
            && *next.key() <= self.limit
        {
            let (time, operations) = next.remove_entry();
            self.commit(time, operations);
            horizon = self.horizon();
        }
        if self.ending.is_some() {
            return;
        }
        let all_resigned = self.federates.iter().all(|federate| federate.state == State::Resigned);
        if all_resigned && (self.stop.is_some() || self.pending.is_empty()) {
            let reason = self.stop.clone().unwrap_or_else(|| "every federate has resigned".into());
            return self.end(reason, false);
        }
        if horizon == LogicalTime::NEVER && self.limit == LogicalTime::NEVER {
            self.stop.get_or_insert_with(|| "every federate waits, and no message is left".into());
        }
        for index in 0..self.federates.len() {
            match self.federates[index].wanted() {
                Some(time) if self.stop.is_some() => self.grant(index, time.min(self.frontier)),
                Some(time) if time < horizon && time <= self.limit => self.grant(index, time),
                _ => {}
            }
        }
    }

    fn grant(&mut self, index: usize, time: LogicalTime) {
        self.frontier = self.frontier.max(time);
        let stop = self.stop.clone().filter(|_| time == self.frontier);
        let federate = &mut self.federates[index];
        federate.state = State::Running;
        federate.granted = time;
        let due = federate.inbox.partition_point(|batch| batch.time_us <= time.as_micros());
        let mut frames =
            wire::into_frames(federate.inbox.drain(..due).collect()).into_iter().peekable();
        let mut grant = Some(Grant { time_us: time.as_micros(), stop });
        while let Some(batches) = frames.next() {
            let grant = grant.take_if(|_| frames.peek().is_none());
            self.send(FederateId(index as u32), Down { batches, grant, ..Down::default() });
        }
    }
}
