//! Conservative time advance: what is final, and who can go on.

use std::cmp::Reverse;

use sandtable_proto::LogicalTime;

use super::Core;
use super::federate::{Federate, Request, RequestKind, State};
use super::stamp::Stamp;

const ALL_HAVE_LEFT: &str = "every federate has left";
const ALL_WAIT: &str = "every federate waits, and no message is left";
/// The stops that a federation comes to by itself.
pub(super) const OWN_REASONS: [&str; 2] = [ALL_HAVE_LEFT, ALL_WAIT];

impl Core {
    /// The time that the federation has reached: the latest grant, or where the clock holds it if the
    /// federates have kept up with that.
    pub fn now(&self) -> LogicalTime {
        match self.limit {
            limit if limit == LogicalTime::NEVER || !self.started || self.is_over() => {
                self.latest_grant()
            }
            limit => self.frontier.time.max(limit.min(self.horizon().time)),
        }
    }

    /// Free federates move no frontier, so their grants count only if there are no others.
    fn latest_grant(&self) -> LogicalTime {
        let stays = || self.federates.iter().map(|federate| &federate.stay);
        match stays().any(|stay| stay.constrained || stay.lookahead.is_some()) {
            true => self.frontier.time,
            false => {
                stays().map(|stay| stay.granted.time).fold(self.frontier.time, LogicalTime::max)
            }
        }
    }

    /// The first time beyond the limit for which anything waits, or could come to wait.
    pub fn next_due(&self) -> Option<LogicalTime> {
        let of_federate = |federate: &Federate| match federate.request() {
            Some(request) => request.wanted.time,
            None => federate.earliest_outgoing().time,
        };
        let message = self.pending.range(Stamp::last(self.limit).next()..).next();
        let times = self.federates.iter().map(of_federate).chain(message.map(|(at, _)| at.time));
        times.filter(|&time| self.limit < time && time < LogicalTime::NEVER).min()
    }

    /// No federate can send anything earlier than this, unless a pending message wakes it.
    ///
    /// A federate's own term is always beyond the stamp that it wants, so one horizon serves for all.
    pub(super) fn horizon(&self) -> Stamp {
        self.federates.iter().map(Federate::earliest_outgoing).min().unwrap_or(Stamp::NEVER)
    }

    /// The greatest available logical time of a federate, if any other regulates.
    pub(super) fn available_time(&self, handle: u32, horizon: Stamp) -> Option<LogicalTime> {
        let first_message = self.pending.keys().next().map_or(horizon, |&next| next.min(horizon));
        let others = self.federates().filter(|(other, _)| *other != handle);
        let earliest = |(_, other): (u32, &Federate)| match other.request() {
            Some(Request { kind: RequestKind::NextMessage { .. }, wanted, .. }) => {
                other.earliest_at(wanted.min(first_message))
            }
            Some(request) => other.earliest_at(request.wanted),
            None if !self.started && other.delays_start() => Some(Stamp::START),
            None => other.earliest_at(other.stay.granted).filter(|_| other.has_entered()),
        };
        others.filter_map(earliest).min().map(|stamp| stamp.time)
    }

    /// Commits what is final, and gives a turn to each federate that can have one.
    pub(super) fn advance(&mut self) {
        if !self.started && !self.federates.iter().any(Federate::delays_start) {
            self.started = true;
            self.close_points();
        }
        if self.ending.is_some() || !(self.started || self.stop.is_some()) {
            return;
        }
        let horizon = self.commit_what_is_final();
        if self.ending.is_some() {
            return;
        }
        self.admit_replayed(horizon);
        self.serve_all(horizon);
        if self.stop.is_none() {
            self.stop =
                self.reason_to_stop().map(String::from).or_else(|| self.replayed_stop(horizon));
            if self.stop.is_some() {
                self.serve_all(horizon);
            }
        }
        if let Some(reason) = &self.stop
            && !self.federates.iter().any(Federate::is_present)
        {
            self.end(reason.clone(), false);
        }
    }

    /// Returns the horizon.
    fn commit_what_is_final(&mut self) -> Stamp {
        // One stamp at a time, since each commit may wake a federate and bring the horizon nearer.
        let mut horizon = self.horizon();
        while !self.is_over()
            && let Some(next) = self.pending.first_entry()
            && *next.key() < horizon
            && next.key().time <= self.limit
        {
            let (stamp, operations) = next.remove_entry();
            self.commit_all(stamp, operations);
            horizon = self.horizon();
        }
        horizon
    }

    fn serve_all(&mut self, horizon: Stamp) {
        let handles = 0..self.federates.len() as u32;
        if !self.federates.iter().any(|federate| self.is_full(federate)) {
            return handles.for_each(|handle| _ = self.serve(handle, horizon));
        }
        // The full ones go first, since a turn that leaves one full makes it hold its senders back.
        // Of those the fullest does, or one that is always ahead of it could fill it without end.
        let full = self.federates().filter(|(_, federate)| self.is_full(federate));
        let mut full: Vec<_> = full.map(|(h, f)| (Reverse(f.stay.queue.bytes()), h)).collect();
        full.sort_unstable();
        loop {
            let held = self.held_back();
            let mut serve = |handle| !held.contains_key(&handle) && self.serve(handle, horizon);
            if !full.iter().any(|&(_, handle)| serve(handle)) {
                return handles.for_each(|handle| _ = serve(handle));
            }
        }
    }

    /// Gives a federate a turn if it waits and can have one, and says whether it did.
    fn serve(&mut self, handle: u32, horizon: Stamp) -> bool {
        let federate = &self.federates[handle as usize];
        let stay = &federate.stay;
        let State::Waiting(request @ Request { kind, wanted, .. }) = stay.state else {
            return false;
        };
        let receives = kind == RequestKind::Receive;
        let lags = !receives && stay.constrained && wanted < self.frontier;
        let has_due = stay.queue.first_stamp().is_some_and(|first| first <= wanted);
        if self.stop.is_some() && !lags {
            self.grant(handle, stay.granted.max(self.frontier), horizon, self.stop.clone());
        } else if receives && stay.queue.has_unordered() {
            let stamp = if stay.watcher { wanted.max(self.frontier) } else { wanted };
            self.grant(handle, stamp, horizon, None);
        } else if !receives && (lags || self.is_safe(federate, wanted, horizon)) {
            if wanted < horizon && (stay.constrained || stay.lookahead.is_some()) {
                self.frontier = self.frontier.max(wanted);
            }
            self.grant(handle, wanted, horizon, None);
        } else if stay.queue.has_unordered() || (has_due && self.is_full(federate)) {
            self.interrupt(handle, request, horizon);
        } else {
            return false;
        }
        true
    }

    fn is_safe(&self, federate: &Federate, wanted: Stamp, horizon: Stamp) -> bool {
        wanted < Stamp::NEVER
            && wanted.time <= self.limit
            && (wanted < horizon || !self.waits_for_others(federate))
    }

    /// One that is not constrained may run ahead, but only so far that its messages do not pile up.
    pub(super) fn waits_for_others(&self, federate: &Federate) -> bool {
        federate.stay.constrained || federate.pending_bytes > self.federation.queue_limit()
    }

    fn reason_to_stop(&self) -> Option<&'static str> {
        let all = || self.federates.iter();
        let is_idle = |federate: &Federate| match federate.stay.state {
            _ if federate.stay.watcher => true,
            State::Waiting(request) => {
                request.kind == RequestKind::Receive || request.wanted == Stamp::NEVER
            }
            State::Absent => federate.joins_due.is_empty(),
            _ => false,
        };
        if !self.pending.is_empty() || !all().all(is_idle) {
            return None;
        }
        let takes_part = |federate: &&Federate| !federate.stay.watcher;
        if !all().filter(takes_part).any(Federate::is_present) {
            return all().any(|federate| federate.has_taken_part).then_some(ALL_HAVE_LEFT);
        }
        let may_come = |federate: &Federate| federate.entry.optional && !federate.is_present();
        let is_quiet = |f: &Federate| matches!(f.stay.state, State::Waiting(_) | State::Absent);
        let is_closed = !self.federation.open && !all().any(may_come);
        (is_closed && self.limit == LogicalTime::NEVER && all().all(is_quiet)).then_some(ALL_WAIT)
    }
}
