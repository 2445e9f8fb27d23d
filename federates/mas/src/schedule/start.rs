//! When a task starts.

use sandtable_proto::LogicalTime;
use sandtable_proto::c2::task_report::State;

use super::{Entry, Schedule, Staff, duration};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacle {
    Time(LogicalTime),
    StartOf(usize),
    EndOf(usize),
    /// An index into the entry's own report lines.
    ReportLine(usize),
}

impl Schedule {
    pub(super) fn consider_starting(&mut self, index: usize, staff: &mut Staff) {
        let (now, obstacle) = (staff.world.now, self.obstacle(index, staff.world.now));
        if let Some(Obstacle::Time(time)) = obstacle {
            staff.world.has_come(time);
        }
        let entry = &mut self.entries[index];
        let state = staff.unit(entry.agent).state();
        let before = std::mem::replace(&mut entry.waiting_for, obstacle);
        match obstacle {
            _ if entry.mission.is_none() => entry.ended = obstacle.is_none().then_some(now),
            _ if state.situation.vehicles == 0 => {
                self.end(
                    index,
                    State::Abandoned,
                    format!("{} has no vehicles left", state.name),
                    staff,
                );
            }
            None => self.start(index, &self.occasion(index, before), staff),
            Some(_) if obstacle == before => {}
            Some(obstacle) => {
                let reason = match obstacle {
                    Obstacle::Time(time) => format!("it is due to start at {time}"),
                    Obstacle::StartOf(other) => {
                        format!("it waits for task {} to start", self.entries[other].task.id)
                    }
                    Obstacle::EndOf(other) => {
                        format!("it waits for task {} to end", self.entries[other].task.id)
                    }
                    Obstacle::ReportLine(line) => {
                        format!("it waits for a unit to cross {}", entry.report_lines[line].name)
                    }
                };
                self.report(self.entries[index].task.number, State::Waiting, reason, &staff.world);
            }
        }
    }

    /// What lets a task start, after the last thing that it waited for.
    fn occasion(&self, index: usize, awaited: Option<Obstacle>) -> String {
        match awaited {
            None => "is ordered".into(),
            Some(Obstacle::Time(_)) => "is due".into(),
            Some(Obstacle::StartOf(other)) => {
                format!("starts with task {}", self.entries[other].task.id)
            }
            Some(Obstacle::EndOf(other)) => format!("follows task {}", self.entries[other].task.id),
            Some(Obstacle::ReportLine(line)) => {
                format!("starts, as {}", self.entries[index].report_lines[line].how)
            }
        }
    }

    /// What keeps a task from starting. A task that fails or is abandoned is over like any other,
    /// so those that wait for it go ahead.
    pub(super) fn obstacle(&self, index: usize, now: LogicalTime) -> Option<Obstacle> {
        let entry = &self.entries[index];
        let mut due = LogicalTime::from_micros(entry.task.not_before_us);
        if due > now {
            return Some(Obstacle::Time(due));
        }
        for dependency in &entry.task.dependencies {
            for &other in self.by_id.get(&dependency.task).into_iter().flatten() {
                let Entry { started, ended, .. } = self.entries[other];
                match (dependency.after_end, started.or(ended), ended) {
                    (true, _, None) => return Some(Obstacle::EndOf(other)),
                    (false, None, _) => return Some(Obstacle::StartOf(other)),
                    (true, _, Some(time)) | (false, Some(time), _) => {
                        due = due.max(time + duration(dependency.delay_us))
                    }
                }
            }
        }
        for (number, line) in entry.report_lines.iter().enumerate() {
            let Some(time) = line.crossed else { return Some(Obstacle::ReportLine(number)) };
            due = due.max(time + line.delay);
        }
        if due > now {
            return Some(Obstacle::Time(due));
        }
        let mut own = self.by_agent[&entry.agent].iter().copied();
        own.find(|&other| self.entries[other].is_active()).map(Obstacle::EndOf)
    }
}
