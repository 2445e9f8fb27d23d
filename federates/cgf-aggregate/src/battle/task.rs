//! Tasks, and how they end.

use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::TaskStatus;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};

use super::Battle;
use super::march::Drive;

pub(super) struct Task {
    /// As its sender chose.
    pub number: u32,
    pub activity: Activity,
}

pub(super) enum Activity {
    Drive(Drive),
    Wait { until: LogicalTime },
}

pub(super) struct Ending {
    state: State,
    cause: Cause,
    reason: String,
}

impl Ending {
    pub fn plain(state: State) -> Self {
        Self { state, cause: Cause::Unspecified, reason: String::new() }
    }

    pub fn failed(cause: Cause, reason: impl Into<String>) -> Self {
        Self { state: State::Failed, cause, reason: reason.into() }
    }

    pub fn destroyed() -> Self {
        Self::failed(Cause::CannotMove, "no vehicle is left")
    }

    pub fn status(self, aggregate: &str, task: u32) -> Body {
        let (state, cause, reason) = (self.state.into(), self.cause.into(), self.reason);
        Body::TaskStatus(TaskStatus { aggregate: aggregate.into(), task, state, reason, cause })
    }
}

impl Battle {
    /// Ends the tasks that are done, or can no longer be.
    pub(super) fn end_tasks(&mut self) {
        for index in 0..self.platoons.len() {
            let platoon = &self.platoons[index];
            let Some(task) = &platoon.task else { continue };
            let ending = match &task.activity {
                _ if platoon.is_destroyed() => Ending::destroyed(),
                Activity::Wait { until } if *until <= self.time => Ending::plain(State::Completed),
                Activity::Drive(drive) if drive.has_arrived() => Ending::plain(State::Completed),
                Activity::Drive(drive) if drive.is_out_of_fuel => {
                    Ending::failed(Cause::CannotMove, "it has run out of fuel")
                }
                _ => continue,
            };
            self.end_task(index, ending);
        }
    }

    /// Halts a platoon and ends its task, if it has one.
    pub(super) fn end_task(&mut self, index: usize, ending: Ending) {
        let platoon = &mut self.platoons[index];
        let Some(task) = platoon.task.take() else { return };
        platoon.motion.velocity = Vec2::ZERO;
        self.reports.extend(platoon.poll_assessment(&self.equipment));
        self.reports.push((platoon.force, ending.status(&platoon.name, task.number)));
    }
}
