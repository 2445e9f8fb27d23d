//! Report lines. The first platoon over one reports, and that starts a task.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_cxbr::AgentId;
use sandtable_geo::{Plane, Route, Vec2};
use sandtable_proto::{LogicalTime, c2};

use super::{Entry, Schedule, Staff, duration};
use crate::battle::Unit;
use crate::situation::{Progress, platoons, progress};

/// A platoon that comes within this many metres of the line is on it. So one that is ordered to halt on
/// the line reports it.
const ON_THE_LINE: f64 = 30.0;

pub(super) struct ReportLine {
    pub name: String,
    line: Route,
    /// The ids of the tasks whose units are to cross it.
    tasks: Vec<String>,
    pub delay: Duration,
    /// Where each platoon that it watches was in the last round.
    places: BTreeMap<AgentId, Vec2>,
    pub crossed: Option<LogicalTime>,
    /// In words, once that is so.
    pub how: String,
}

impl ReportLine {
    pub fn new(crossing: &c2::Crossing, plane: &Plane) -> Option<Self> {
        let c2::Line { name, points } = crossing.line.clone()?;
        let line = Route::through(&Vec::from_iter(points.into_iter().map(|at| plane.project(at))))?;
        let (tasks, delay) = (crossing.tasks.clone(), duration(crossing.delay_us));
        Some(Self {
            name,
            line,
            tasks,
            delay,
            places: BTreeMap::new(),
            crossed: None,
            how: String::new(),
        })
    }

    /// The first of some platoons that has crossed since the last round.
    fn watch<'a>(&mut self, platoons: Vec<Unit<'a>>) -> Option<Unit<'a>> {
        let place = |platoon: &Unit| (platoon.id(), platoon.state().situation.position);
        let before = std::mem::replace(&mut self.places, platoons.iter().map(place).collect());
        platoons.into_iter().find(|platoon| {
            let (id, now) = place(platoon);
            // It may have crossed before the task that waits for this was issued.
            let duty = &platoon.state().duty;
            let set_out = duty
                .charge
                .task
                .as_ref()
                .filter(|&task| self.tasks.contains(task))
                .map(|_| duty.at_start.position);
            let step = Route::new(before.get(&id).copied().or(set_out).unwrap_or(now), [now]);
            step.length() > 0.0
                && (step.crossing(&self.line).is_some() || self.line.distance(now) <= ON_THE_LINE)
        })
    }
}

fn has_come_to_rest(entry: &Entry, staff: &Staff) -> bool {
    let is_standing = entry.is_standing(&staff.world);
    entry.ended.is_some()
        || (entry.is_active()
            && is_standing
            && progress(staff.unit(entry.agent)) == Progress::InPosition)
}

impl Schedule {
    /// A line counts as crossed, too, once no task that was to cross it is going anywhere.
    pub(super) fn watch_report_lines(&mut self, staff: &Staff) {
        for index in 0..self.entries.len() {
            if self.entries[index].report_lines.is_empty() {
                continue;
            }
            let mut lines = std::mem::take(&mut self.entries[index].report_lines);
            let entry = &self.entries[index];
            for line in lines.iter_mut().filter(|line| entry.is_waiting() && line.crossed.is_none())
            {
                let named = line.tasks.iter().filter_map(|id| self.by_id.get(id)).flatten();
                let named = Vec::from_iter(named.map(|&other| &self.entries[other]));
                let watched = match line.tasks.is_empty() {
                    true => {
                        let own = Vec::from_iter(
                            platoons(staff.unit(entry.agent)).into_iter().map(Unit::id),
                        );
                        let all = staff
                            .agency
                            .ids()
                            .filter(|id| !own.contains(id))
                            .map(|id| staff.unit(id));
                        all.filter(|unit| unit.state().cgf.is_some()).collect()
                    }
                    false => named
                        .iter()
                        .filter(|it| it.is_active())
                        .flat_map(|it| platoons(staff.unit(it.agent)))
                        .collect(),
                };
                line.how = match line.watch(watched) {
                    Some(platoon) => format!("{} has crossed {}", platoon.state().name, line.name),
                    None if !line.tasks.is_empty()
                        && named.iter().all(|it| has_come_to_rest(it, staff)) =>
                    {
                        format!("no task is left that could cross {}", line.name)
                    }
                    None => continue,
                };
                line.crossed = Some(staff.world.now);
            }
            self.entries[index].report_lines = lines;
        }
    }
}
