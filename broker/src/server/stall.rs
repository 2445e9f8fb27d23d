//! Notices when federates have waited long for one that does not go on.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use sandtable_proto::rti::federate_status::Wait;
use sandtable_proto::rti::{FederateStatus, FederationStatus};

use crate::explain::delays_end;
use crate::{Notice, explain};

pub(super) struct StallWatch {
    patience: Duration,
    /// Each federate that is waited for: how far it has got, and since when both have held.
    awaited: BTreeMap<String, (u64, Instant)>,
    /// Who had been waited for too long at the last look.
    overdue: Vec<String>,
}

impl StallWatch {
    pub fn new(patience: Duration) -> Self {
        Self { patience, awaited: BTreeMap::new(), overdue: Vec::new() }
    }

    /// Whether the last look found a stall.
    pub fn is_stalled(&self) -> bool {
        !self.overdue.is_empty()
    }

    /// Those who had been waited for too long at the last look.
    pub fn overdue(&self) -> &[String] {
        &self.overdue
    }

    /// Speaks when a stall begins, comes to have another cause, or ends.
    pub fn look(&mut self, status: &FederationStatus, now: Instant) -> Option<Notice> {
        let progress = |federate: &FederateStatus| {
            let waiting =
                || status.federates.iter().filter(|other| other.waits_for.contains(&federate.name));
            // Steps that leave it at its time are no help to those who wait for it to move on.
            match waiting().any(|other| other.wait() == Wait::Time) {
                true => Some(federate.time_us.unsigned_abs()),
                false => (waiting().next().is_some() || delays_end(status, federate))
                    .then_some(federate.steps),
            }
        };
        let awaited = status.federates.iter().filter_map(|federate| {
            let progress = progress(federate)?;
            let known = self.awaited.get(&federate.name).filter(|(then, _)| *then == progress);
            Some((federate.name.clone(), known.copied().unwrap_or((progress, now))))
        });
        self.awaited = awaited.collect();
        let overdue = self.awaited.iter().filter(|(_, (_, since))| now - *since >= self.patience);
        let overdue: Vec<String> = overdue.map(|(name, _)| name.clone()).collect();
        if overdue == self.overdue {
            return None;
        }
        self.overdue = overdue;
        let federation = status.name.clone();
        Some(match self.overdue.is_empty() {
            true => Notice::Moving { federation },
            false => Notice::Stalled { federation, cause: explain(status).join("; ") },
        })
    }
}

#[cfg(test)]
mod tests {
    use sandtable_proto::rti::federate_status::State;

    use super::*;

    fn waiting_for_slow(time_us: i64, steps: u64) -> FederationStatus {
        let (wait, waits_for) = (Wait::Time.into(), vec!["slow".into()]);
        let federates = vec![
            FederateStatus { name: "fast".into(), wait, waits_for, ..Default::default() },
            FederateStatus {
                name: "slow".into(),
                state: State::Working.into(),
                time_us,
                steps,
                ..Default::default()
            },
        ];
        FederationStatus { federates, ..Default::default() }
    }

    #[test]
    fn a_stall_is_told_once_and_only_if_the_awaited_federate_stays_at_its_time() {
        let (mut watch, start) = (StallWatch::new(Duration::from_secs(3)), Instant::now());
        let mut look = |time_us, seconds| {
            watch.look(&waiting_for_slow(time_us, seconds), start + Duration::from_secs(seconds))
        };
        assert!([look(1, 0), look(2, 4), look(2, 6)].iter().all(Option::is_none));
        let expected = "fast waits for slow (working at 00:00:00.000002) to move on";
        assert!(matches!(look(2, 7), Some(Notice::Stalled { cause, .. }) if cause == expected));
        assert!(look(2, 60).is_none());
        assert!(matches!(look(3, 61), Some(Notice::Moving { .. })));
    }
}
