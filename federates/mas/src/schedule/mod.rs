//! The synchronisation of an order: starts each task when its conditions hold, and notes its end. It is
//! the report's Schedule Order, for tasks at any echelon.

mod assignment;
mod caveats;
mod expectations;
mod intake;
mod report_line;
mod start;
mod unordered;

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_cxbr::{Agency, AgentId};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::task_report::State;
use sandtable_proto::c2::{self, TaskReport};

use self::expectations::Expectations;
use self::report_line::ReportLine;
use self::start::Obstacle;
use crate::battle::{Battle, Remark, Unit, World};
use crate::mission::Geometry;
use crate::situation::{Progress, progress};

/// The agents, with what they share.
pub(crate) struct Staff {
    pub agency: Agency<Battle>,
    pub world: World,
}

impl Staff {
    pub fn unit(&self, id: AgentId) -> Unit<'_> {
        self.agency.view(id, &self.world)
    }
}

#[derive(Default)]
pub(crate) struct Schedule {
    /// In the order of their issue.
    entries: Vec<Entry>,
    /// The entries that each task id stands for.
    by_id: BTreeMap<String, Vec<usize>>,
    by_agent: BTreeMap<AgentId, Vec<usize>>,
    /// The entries in the order that they queue in.
    queue: Vec<usize>,
    /// The units whose tasks have ended in this round, with what ended them.
    released: Vec<(AgentId, String)>,
    reports: Vec<TaskReport>,
    expectations: Expectations,
}

struct Entry {
    task: c2::Task,
    agent: AgentId,
    /// Its name in the doctrine. With none the task is refused, and ends when it would have started, for
    /// others to count from.
    mission: Option<String>,
    geometry: Geometry,
    report_lines: Vec<ReportLine>,
    /// Where the model falls short of what was ordered.
    notes: Vec<String>,
    /// What a reader of its status was last told.
    caveats: String,
    started: Option<LogicalTime>,
    ended: Option<LogicalTime>,
    is_cancelled: bool,
    /// What it was last reported to wait for.
    waiting_for: Option<Obstacle>,
}

impl Entry {
    fn is_waiting(&self) -> bool {
        self.started.is_none() && self.ended.is_none()
    }

    fn is_active(&self) -> bool {
        self.started.is_some() && self.ended.is_none()
    }

    fn is_standing(&self, world: &World) -> bool {
        self.mission.as_ref().is_some_and(|name| world.doctrine().missions[name].standing)
    }

    fn ordered_rules(&self) -> Option<RulesOfEngagement> {
        Some(self.task.rules()).filter(|&rules| rules != RulesOfEngagement::Unspecified)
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
    /// Ends and starts tasks, and says whether it did either, or found an expectation violated. The agents, in
    /// order, are those that have thought in this round.
    pub fn update(&mut self, agents: &[AgentId], staff: &mut Staff) -> bool {
        let tally = |entries: &[Entry]| {
            entries.iter().flat_map(|it| [it.started, it.ended]).flatten().count()
        };
        let before = (self.reports.len(), tally(&self.entries));
        self.watch_report_lines(staff);
        let waiting = self.entries.iter().filter(|entry| entry.is_waiting());
        let obstacles = Vec::from_iter(waiting.filter_map(|entry| entry.waiting_for));
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let may_end =
                || entry.due_end().is_some() || agents.binary_search(&entry.agent).is_ok();
            if entry.is_active() && may_end() {
                self.consider_ending(index, &obstacles, staff);
            }
        }
        for place in 0..self.queue.len() {
            if self.entries[self.queue[place]].is_waiting() {
                self.consider_starting(self.queue[place], staff);
            }
        }
        self.stop_the_released(staff);
        self.see_to_the_unordered(agents, staff);
        self.review_expectations(staff) || (self.reports.len(), tally(&self.entries)) != before
    }

    pub fn take_reports(&mut self) -> Vec<TaskReport> {
        std::mem::take(&mut self.reports)
    }

    /// The obstacles are what the waiting tasks wait for.
    fn consider_ending(&mut self, index: usize, obstacles: &[Obstacle], staff: &mut Staff) {
        let entry = &self.entries[index];
        let unit = staff.unit(entry.agent);
        let is_standing = || entry.is_standing(&staff.world);
        let (progress, caveats) = (progress(unit), caveats::of(entry, unit));
        let is_in_position = progress == Progress::InPosition;
        let is_over = match entry.due_end() {
            Some(end) => (is_in_position || is_standing()) && staff.world.has_come(end),
            // A standing task with no end of its own ends only to make way for another.
            None => is_in_position && obstacles.contains(&Obstacle::EndOf(index)) && is_standing(),
        };
        match progress {
            Progress::Failed(reason) | Progress::Blocked(reason) => {
                self.end(index, State::Failed, reason, staff)
            }
            Progress::Underway if is_over => {
                let parts = ["its time ran out before the unit was in position", &caveats];
                self.end(index, State::Completed, caveats::join(parts), staff);
            }
            _ if is_over || progress == Progress::Completed => {
                self.end(index, State::Completed, caveats, staff)
            }
            _ if caveats != entry.caveats => self.report_under_way(index, caveats, &staff.world),
            _ => {}
        }
    }

    fn end(&mut self, index: usize, state: State, reason: String, staff: &mut Staff) {
        let entry = &self.entries[index];
        if entry.is_active() && std::mem::take(&mut staff.agency.state_mut(entry.agent).has_task) {
            self.released.push((entry.agent, format!("task {} is over", entry.task.id)));
        }
        let entry = &mut self.entries[index];
        (entry.ended, entry.is_cancelled) = (Some(staff.world.now), state == State::Cancelled);
        self.report(self.entries[index].task.number, state, reason, &staff.world);
    }

    fn report_under_way(&mut self, index: usize, caveats: String, world: &World) {
        let entry = &mut self.entries[index];
        entry.caveats.clone_from(&caveats);
        self.reports.push(TaskReport {
            number: entry.task.number,
            state: State::Started.into(),
            time_us: world.now.as_micros(),
            reason: caveats,
            due_us: entry.due_end().map(LogicalTime::as_micros),
            location: None,
        });
    }

    fn remark(&self, index: usize, rule: &'static str, facts: String, world: &mut World) {
        let Entry { agent, task, .. } = &self.entries[index];
        world.remarks.push(Remark { agent: *agent, rule, facts, task: Some(task.id.clone()) });
    }

    fn report(&mut self, number: u32, state: State, reason: String, world: &World) {
        self.reports.push(TaskReport {
            number,
            state: state.into(),
            time_us: world.now.as_micros(),
            reason,
            ..Default::default()
        });
    }
}
