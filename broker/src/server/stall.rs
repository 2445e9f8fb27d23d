//! Notices when federates have waited long for one that does not go on.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use sandtable_proto::rti::FederationStatus;

use crate::{Notice, explain};

pub(super) struct StallWatch {
    patience: Duration,
    /// Each federate that is waited for: its count of steps, and since when both have held.
    awaited: BTreeMap<String, (u64, Instant)>,
    /// Who had been waited for too long at the last look.
    overdue: Vec<String>,
}

impl StallWatch {
    pub fn new(patience: Duration) -> Self {
        Self { patience, awaited: BTreeMap::new(), overdue: Vec::new() }
    }

    /// Speaks when a stall begins, comes to have another cause, or ends.
    pub fn look(&mut self, status: &FederationStatus, now: Instant) -> Option<Notice> {
        let is_awaited = |name| status.federates.iter().any(|other| other.waits_for.contains(name));
        let awaited = status.federates.iter().filter(|federate| is_awaited(&federate.name));
        self.awaited = awaited
            .map(|federate| {
                let known =
                    self.awaited.get(&federate.name).filter(|(steps, _)| *steps == federate.steps);
                (federate.name.clone(), known.copied().unwrap_or((federate.steps, now)))
            })
            .collect();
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
    use sandtable_proto::rti::FederateStatus;
    use sandtable_proto::rti::federate_status::{State, Wait};

    use super::*;

    fn waiting_for_slow(steps: u64) -> FederationStatus {
        let (wait, waits_for) = (Wait::Time.into(), vec!["slow".into()]);
        let federates = vec![
            FederateStatus { name: "fast".into(), wait, waits_for, ..Default::default() },
            FederateStatus {
                name: "slow".into(),
                state: State::Working.into(),
                steps,
                ..Default::default()
            },
        ];
        FederationStatus { federates, ..Default::default() }
    }

    #[test]
    fn a_stall_is_told_once_and_only_if_the_awaited_federate_takes_no_step() {
        let (mut watch, start) = (StallWatch::new(Duration::from_secs(3)), Instant::now());
        let mut look = |steps, seconds| {
            watch.look(&waiting_for_slow(steps), start + Duration::from_secs(seconds))
        };
        assert!([look(1, 0), look(2, 4), look(2, 6)].iter().all(Option::is_none));
        let expected = "fast waits for slow (working at 00:00:00) to move on";
        assert!(matches!(look(2, 7), Some(Notice::Stalled { cause, .. }) if cause == expected));
        assert!(look(2, 60).is_none());
        assert!(matches!(look(3, 61), Some(Notice::Moving { .. })));
    }
}
