//! The synchronisation of an order: starts each task when its conditions hold, and notes its end.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::task_report::State;
use sandtable_proto::c2::{self, TaskReport};

use crate::context::Share;
use crate::mission::{Geometry, Mission, MissionKind};
use crate::staff::{Circumstances, Progress, Staff};

#[derive(Default)]
pub(crate) struct Schedule {
    /// In document order.
    entries: Vec<Entry>,
    /// The entries of each task id.
    by_id: BTreeMap<String, Vec<usize>>,
    reports: Vec<TaskReport>,
}

struct Entry {
    task: c2::Task,
    agent: usize,
    kind: MissionKind,
    rules: RulesOfEngagement,
    geometry: Geometry,
    /// Goes with its reports, if its verb is only approximated.
    note: String,
    started: Option<LogicalTime>,
    ended: Option<LogicalTime>,
    /// What it was last reported to wait for.
    waiting_for: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Time(LogicalTime),
    StartOf(usize),
    EndOf(usize),
}

impl Entry {
    fn is_waiting(&self) -> bool {
        self.started.is_none() && self.ended.is_none()
    }

    fn is_active(&self) -> bool {
        self.started.is_some() && self.ended.is_none()
    }

    /// When the order has it end, if it does.
    fn due_end(&self) -> Option<LogicalTime> {
        let by_duration =
            self.started.zip(self.task.duration_us).map(|(start, micros)| start + duration(micros));
        self.task.end_us.map(LogicalTime::from_micros).into_iter().chain(by_duration).min()
    }
}

fn duration(micros: i64) -> Duration {
    LogicalTime::from_micros(micros).since(LogicalTime::ZERO)
}

impl Schedule {
    pub fn add(&mut self, task: c2::Task, staff: &Staff, at: &Circumstances) {
        let agent = staff.agents.iter().position(|agent| agent.id == task.unit);
        let (agent, meaning) = match (agent, at.doctrine.meaning(&task.verb)) {
            (Some(agent), Some(meaning)) => (agent, meaning),
            (None, _) => {
                return self.report(
                    task.number,
                    State::Refused,
                    at.now,
                    "the side has no such unit".into(),
                );
            }
            (_, None) => {
                let reason = format!("doctrine has no mission for the verb {}", task.verb);
                return self.report(task.number, State::Refused, at.now, reason);
            }
        };
        self.by_id.entry(task.id.clone()).or_default().push(self.entries.len());
        self.entries.push(Entry {
            agent,
            kind: meaning.kind,
            rules: if task.rules() == RulesOfEngagement::Unspecified {
                meaning.rules
            } else {
                task.rules()
            },
            geometry: Geometry::new(&task, at.plane),
            note: if meaning.approximate {
                format!("played as {}", meaning.kind)
            } else {
                String::new()
            },
            started: None,
            ended: None,
            waiting_for: None,
            task,
        });
    }

    /// Ends and starts tasks, and says whether it did either.
    pub fn update(&mut self, staff: &mut Staff, at: &Circumstances) -> bool {
        let reports_before = self.reports.len();
        for index in 0..self.entries.len() {
            if self.entries[index].is_active() {
                self.consider_ending(index, staff, at.now);
            }
        }
        for index in 0..self.entries.len() {
            if self.entries[index].is_waiting() {
                self.consider_starting(index, staff, at);
            }
        }
        self.reports.len() > reports_before
    }

    /// The next time at which a task is due to start or to end.
    pub fn next_deadline(&self, now: LogicalTime) -> Option<LogicalTime> {
        let deadline = |entry: &Entry| match entry.waiting_for {
            Some(Obstacle::Time(time)) if entry.is_waiting() => Some(time),
            _ => entry.due_end().filter(|_| entry.is_active()),
        };
        self.entries.iter().filter_map(deadline).filter(|&time| time > now).min()
    }

    pub fn take_reports(&mut self) -> Vec<TaskReport> {
        std::mem::take(&mut self.reports)
    }

    fn consider_ending(&mut self, index: usize, staff: &mut Staff, now: LogicalTime) {
        let entry = &self.entries[index];
        // A standing task with no end of its own ends only to make way for another.
        let is_over = || match entry.due_end() {
            Some(end) => end <= now,
            None => self.entries.iter().any(|other| {
                other.is_waiting() && other.waiting_for == Some(Obstacle::EndOf(index))
            }),
        };
        let (state, reason) = match staff.progress(entry.agent) {
            Some(Progress::Failed(reason)) => (State::Failed, reason.clone()),
            Some(Progress::Completed) => (State::Completed, entry.note.clone()),
            Some(Progress::InPosition) if is_over() => (State::Completed, entry.note.clone()),
            _ => return,
        };
        staff.release(entry.agent);
        self.entries[index].ended = Some(now);
        self.report(self.entries[index].task.number, state, now, reason);
    }

    fn consider_starting(&mut self, index: usize, staff: &mut Staff, at: &Circumstances) {
        let entry = &self.entries[index];
        let agent = &staff.agents[entry.agent];
        if agent.situation.vehicles == 0 {
            let reason = format!("{} has no vehicles left", agent.name);
            self.entries[index].ended = Some(at.now);
            return self.report(self.entries[index].task.number, State::Abandoned, at.now, reason);
        }
        match self.obstacle(index, at.now) {
            None => {
                staff.order(entry.agent, self.mission(entry, staff, at), entry.rules, at.doctrine);
                self.entries[index].started = Some(at.now);
                self.report(
                    self.entries[index].task.number,
                    State::Started,
                    at.now,
                    self.entries[index].note.clone(),
                );
            }
            obstacle if obstacle == entry.waiting_for => {}
            Some(obstacle) => {
                let reason = match obstacle {
                    Obstacle::Time(time) => format!("it is due to start at {time}"),
                    Obstacle::StartOf(other) => {
                        format!("it waits for task {} to start", self.entries[other].task.id)
                    }
                    Obstacle::EndOf(other) => {
                        format!("it waits for task {} to end", self.entries[other].task.id)
                    }
                };
                self.entries[index].waiting_for = Some(obstacle);
                self.report(self.entries[index].task.number, State::Waiting, at.now, reason);
            }
        }
    }

    /// What keeps a task from starting. A task that fails or is abandoned is over like any other,
    /// so those that wait for it go ahead.
    fn obstacle(&self, index: usize, now: LogicalTime) -> Option<Obstacle> {
        let entry = &self.entries[index];
        let mut due = LogicalTime::from_micros(entry.task.not_before_us);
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
        if due > now {
            return Some(Obstacle::Time(due));
        }
        self.entries
            .iter()
            .position(|other| other.is_active() && other.agent == entry.agent)
            .map(Obstacle::EndOf)
    }

    /// Units that are ordered to do the same thing in the same place share it out, side by side in
    /// the order of battle's order, whenever each of them starts.
    fn mission(&self, entry: &Entry, staff: &Staff, at: &Circumstances) -> Mission {
        let situation = |agent: usize| &staff.agents[agent].situation;
        let whole =
            Mission::new(entry.kind, &entry.geometry, situation(entry.agent).position, at.doctrine);
        let is_alike =
            |other: &&Entry| other.kind == entry.kind && other.geometry == entry.geometry;
        let alike = self.entries.iter().filter(is_alike).filter(|_| !entry.geometry.is_empty());
        let mut partners: Vec<usize> = alike.map(|other| other.agent).collect();
        partners.sort_unstable();
        partners.dedup();
        let platoons: Vec<usize> =
            partners.iter().map(|&agent| situation(agent).platoons).collect();
        let own =
            partners.iter().zip(Share::all(&platoons)).find(|(agent, _)| **agent == entry.agent);
        own.map(|(_, share)| whole.share(share, at.doctrine)).unwrap_or(whole)
    }

    fn report(&mut self, number: u32, state: State, now: LogicalTime, reason: String) {
        self.reports.push(TaskReport {
            number,
            state: state.into(),
            time_us: now.as_micros(),
            reason,
        });
    }
}
