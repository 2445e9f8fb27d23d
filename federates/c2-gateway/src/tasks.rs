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
        let (start_s, end_s, due_s) = (None, None, None);
        Self {
            id,
            unit,
            verb,
            status,
            start_s,
            end_s,
            reason,
            due_s,
            late: false,
            cancelled: false,
        }
    }

    /// The task as the results give it at a time, marked late if it is.
    pub(crate) fn as_of(&self, now: LogicalTime) -> Self {
        let (mut task, end_s) = (self.clone(), self.end_s.unwrap_or(now.as_secs_f64()));
        if let Some(overrun_s) = self.due_s.map(|due_s| end_s - due_s).filter(|&it| it >= 1.0) {
            task.late = true;
            task.remark(format!("late by {}", LogicalTime::from_secs(overrun_s as i64)));
        }
        task
    }

    pub(crate) fn remark(&mut self, remark: String) {
        self.reason = Some(match self.reason.take() {
            Some(before) => format!("{before}; {remark}"),
            None => remark,
        });
    }

    /// Takes the MAS's report, and returns what the C2 system should be told of it.
    pub(crate) fn apply(&mut self, report: TaskReport) -> Option<Progress> {
        let seconds = |micros| LogicalTime::from_micros(micros).as_secs_f64();
        let time = Some(seconds(report.time_us));
        let (status, mut progress) = match report.state() {
            State::Unspecified => return None,
            State::Waiting => (Status::NotStarted, None),
            State::Abandoned => (Status::NotStarted, Some(Progress::Cancelled)),
            State::Cancelled if self.start_s.is_some() => (Status::Failed, Some(Progress::Aborted)),
            State::Cancelled => (Status::NotStarted, Some(Progress::Cancelled)),
            State::Refused => (Status::Refused, Some(Progress::Cancelled)),
            State::Started => (Status::Ongoing, Some(Progress::InProgress)),
            State::Completed => (Status::Completed, Some(Progress::Complete)),
            State::Failed => (Status::Failed, Some(Progress::Aborted)),
        };
        match status {
            Status::Ongoing if self.status == Status::Ongoing => progress = None,
            Status::Ongoing => (self.start_s, self.due_s) = (time, report.due_us.map(seconds)),
            Status::Completed | Status::Failed => self.end_s = time,
            Status::Refused | Status::NotStarted => {}
        }
        (self.status, self.cancelled) = (status, report.state() == State::Cancelled);
        self.reason = Some(report.reason).filter(|reason| !reason.is_empty());
        progress
    }
}
