//! The synchronisation of an order: starts each task when its conditions hold, and notes its end.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_input::list_briefly;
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
    /// None if it is refused. It then ends when it would have started, for others to count from.
    mission: Option<(MissionKind, RulesOfEngagement)>,
    geometry: Geometry,
    /// Where the model falls short of what was ordered.
    notes: Vec<String>,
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

    /// What a reader of its status should know.
    fn caveats(&self, staff: &Staff) -> String {
        let detached = staff.detached(self.agent);
        let absent = format!("without {}, on other tasks", list_briefly(&detached));
        let dropped_out = staff.dropped_out(self.agent);
        let lost = format!("without {}", dropped_out.join(", "));
        let gaps = [(detached.len(), absent), (dropped_out.len(), lost)];
        let gaps = gaps.into_iter().filter(|(count, _)| *count > 0).map(|(_, gap)| gap);
        Vec::from_iter(self.notes.iter().cloned().chain(gaps)).join("; ")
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
        let Some(agent) = staff.agents.iter().position(|agent| agent.id == task.unit) else {
            return self.report(
                task.number,
                State::Refused,
                at.now,
                "the side has no such unit".into(),
            );
        };
        let (meaning, geometry) = (at.doctrine.meaning(&task.verb), Geometry::new(&task, at.plane));
        let mut notes = Vec::new();
        match &meaning {
            Some(meaning) if meaning.approximate => {
                notes.push(format!("played as {}", meaning.kind))
            }
            Some(_) => {}
            None => {
                let reason = format!("doctrine has no mission for the verb {}", task.verb);
                self.report(task.number, State::Refused, at.now, reason);
            }
        }
        if geometry.objective_radius() > at.doctrine.combat.return_fire_m {
            notes.push("the objective is too large to search all of it".into());
        }
        let ordered = Some(task.rules()).filter(|&rules| rules != RulesOfEngagement::Unspecified);
        self.by_id.entry(task.id.clone()).or_default().push(self.entries.len());
        self.entries.push(Entry {
            agent,
            mission: meaning.map(|meaning| (meaning.kind, ordered.unwrap_or(meaning.rules))),
            geometry,
            notes,
            started: None,
            ended: None,
            waiting_for: None,
            task,
        });
    }

    /// Ends and starts tasks, and says whether it did either.
    pub fn update(&mut self, staff: &mut Staff, at: &Circumstances) -> bool {
        let ended =
            |schedule: &Self| schedule.entries.iter().filter(|entry| entry.ended.is_some()).count();
        let before = (self.reports.len(), ended(self));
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
        (self.reports.len(), ended(self)) != before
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
            Some(Progress::Failed(reason) | Progress::Blocked(reason)) => {
                (State::Failed, reason.clone())
            }
            Some(Progress::Completed) => (State::Completed, entry.caveats(staff)),
            Some(Progress::InPosition) if is_over() => (State::Completed, entry.caveats(staff)),
            _ => return,
        };
        staff.release(entry.agent);
        self.entries[index].ended = Some(now);
        self.report(self.entries[index].task.number, state, now, reason);
    }

    fn consider_starting(&mut self, index: usize, staff: &mut Staff, at: &Circumstances) {
        let entry = &self.entries[index];
        let Some((kind, rules)) = entry.mission else {
            let obstacle = self.obstacle(index, at.now);
            let entry = &mut self.entries[index];
            (entry.waiting_for, entry.ended) = (obstacle, obstacle.is_none().then_some(at.now));
            return;
        };
        let agent = &staff.agents[entry.agent];
        if agent.situation.vehicles == 0 {
            let reason = format!("{} has no vehicles left", agent.name);
            self.entries[index].ended = Some(at.now);
            return self.report(self.entries[index].task.number, State::Abandoned, at.now, reason);
        }
        match self.obstacle(index, at.now) {
            None => {
                staff.order(entry.agent, self.mission(entry, kind, staff, at), rules, at.doctrine);
                self.entries[index].started = Some(at.now);
                self.report(
                    self.entries[index].task.number,
                    State::Started,
                    at.now,
                    self.entries[index].caveats(staff),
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
    fn mission(
        &self,
        entry: &Entry,
        kind: MissionKind,
        staff: &Staff,
        at: &Circumstances,
    ) -> Mission {
        let situation = |agent: usize| &staff.agents[agent].situation;
        let whole =
            Mission::new(kind, &entry.geometry, situation(entry.agent).position, at.doctrine);
        let is_alike = |other: &&Entry| {
            other.mission.is_some_and(|(other, _)| other == kind)
                && other.geometry == entry.geometry
        };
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
