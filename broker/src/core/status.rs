//! Where each federate is, and what it waits for.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::federate_status::{State as Shown, Wait};
use sandtable_proto::rti::{Clock, FederateStatus, FederationStatus};

use super::Core;
use super::federate::{Federate, Request, RequestKind, State};
use super::stamp::Stamp;

impl Core {
    /// The state of the federation. Of the clock it knows the time alone.
    pub fn status(&self) -> FederationStatus {
        let (horizon, held) = (self.horizon(), self.held_back());
        let describe = |(handle, federate): (u32, &Federate)| {
            let mut status = self.describe(handle, federate, horizon);
            if let State::Waiting(request) = federate.stay.state {
                let (wait, others) = match held.get(&handle) {
                    Some(&subscriber) if self.started => (Wait::Queue, vec![subscriber]),
                    _ => self.diagnose(handle, request, &mut status.point),
                };
                status.set_wait(wait);
                status.waits_for =
                    others.into_iter().map(|other| self.name(other).into()).collect();
            }
            status
        };
        FederationStatus {
            name: self.federation.name.clone(),
            clock: Some(Clock { time_us: self.now().as_micros(), ..Clock::default() }),
            started: self.started,
            stop: self.stop.clone(),
            objects: self.objects.len() as u64,
            federates: self.federates().map(describe).collect(),
            ..FederationStatus::default()
        }
    }

    fn describe(&self, handle: u32, federate: &Federate, horizon: Stamp) -> FederateStatus {
        let stay = &federate.stay;
        let state = match stay.state {
            State::Absent if federate.failure.is_some() => Shown::Evicted,
            State::Absent if federate.stays > 0 => Shown::Resigned,
            State::Absent => Shown::Absent,
            State::Welcomed | State::Entering => Shown::Joining,
            State::Starting | State::Stepping | State::Interim(_) => Shown::Working,
            State::Waiting(_) => Shown::Waiting,
        };
        let request = federate.request().filter(|request| request.kind != RequestKind::Receive);
        let available =
            federate.has_entered().then(|| self.available_time(handle, horizon)).flatten();
        FederateStatus {
            name: self.name(handle).into(),
            state: state.into(),
            time_us: stay.granted.time.as_micros(),
            timing: federate.has_entered().then(|| federate.timing()),
            requested_us: request.map(|request| request.wanted.time.as_micros()),
            available_us: available.map(LogicalTime::as_micros),
            queued_messages: stay.queue.batches().map(|batch| u64::from(batch.rows)).sum(),
            queued_bytes: stay.queue.bytes() as u64,
            failure: federate.failure.clone().unwrap_or_default(),
            steps: federate.steps,
            messages_sent: federate.messages_sent,
            messages_delivered: federate.messages_delivered,
            ..FederateStatus::default()
        }
    }

    /// Why a federate that is not held back has no turn, and because of whom.
    fn diagnose(&self, handle: u32, request: Request, label: &mut String) -> (Wait, Vec<u32>) {
        if !self.started {
            return (Wait::Start, self.others(handle, Federate::delays_start));
        }
        if request.kind == RequestKind::Receive {
            let mut points = self.points.iter();
            let Some((name, point)) = points.find(|(_, point)| point.achieved.contains(&handle))
            else {
                return (Wait::Message, Vec::new());
            };
            label.clone_from(name);
            return (Wait::Point, point.outstanding.iter().copied().collect());
        }
        let blockers = self.blockers(handle, request.wanted.min(Stamp::last(self.limit)));
        match request.wanted {
            _ if !blockers.is_empty() => (Wait::Time, blockers),
            Stamp::NEVER => (Wait::Message, blockers),
            _ => (Wait::Clock, blockers),
        }
    }

    /// Who could still send a federate something up to `wanted`. Those that themselves only wait for
    /// a time are named if no other is.
    fn blockers(&self, handle: u32, wanted: Stamp) -> Vec<u32> {
        if !self.waits_for_others(&self.federates[handle as usize]) {
            return Vec::new();
        }
        let blocks = |other: &Federate| {
            let earliest = other.earliest_outgoing();
            earliest <= wanted && earliest < Stamp::NEVER
        };
        let waits_for_time = |other: &Federate| matches!(other.stay.state, State::Waiting(request) if request.kind != RequestKind::Receive);
        let causes = self.others(handle, |other| blocks(other) && !waits_for_time(other));
        if causes.is_empty() { self.others(handle, blocks) } else { causes }
    }

    fn others(&self, handle: u32, matches: impl Fn(&Federate) -> bool) -> Vec<u32> {
        let found =
            self.federates().filter(|(other, federate)| *other != handle && matches(federate));
        found.map(|(other, _)| other).collect()
    }
}
