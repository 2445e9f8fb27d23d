//! How each ordered task stands.

use sandtable_c2::OrderedTask;
use sandtable_c2::report::Progress;
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::TaskReport;
use sandtable_proto::c2::task_report::State;

use crate::{Status, TaskOutcome};

impl TaskOutcome {
    pub(crate) fn new(OrderedTask { id, unit, verb, refusal, .. }: OrderedTask) -> Self {
        let status = if refusal.is_some() { Status::Refused } else { Status::NotStarted };
        let reason = refusal.or_else(|| Some("the run ended before its unit had the order".into()));
        Self { id, unit, verb, status, start_s: None, end_s: None, reason }
    }

    /// Takes the MAS's report, and returns what the C2 system should be told of it.
    pub(crate) fn apply(&mut self, report: TaskReport) -> Option<Progress> {
        let time = Some(LogicalTime::from_micros(report.time_us).as_secs_f64());
        let (status, progress) = match report.state() {
            State::Unspecified => return None,
            State::Waiting => (Status::NotStarted, None),
            State::Abandoned => (Status::NotStarted, Some(Progress::Cancelled)),
            State::Refused => (Status::Refused, Some(Progress::Cancelled)),
            State::Started => (Status::Ongoing, Some(Progress::InProgress)),
            State::Completed => (Status::Completed, Some(Progress::Complete)),
            State::Failed => (Status::Failed, Some(Progress::Aborted)),
        };
        match status {
            Status::Ongoing => self.start_s = time,
            Status::Completed | Status::Failed => self.end_s = time,
            Status::Refused | Status::NotStarted => {}
        }
        self.status = status;
        self.reason = Some(report.reason).filter(|reason| !reason.is_empty());
        progress
    }
}
