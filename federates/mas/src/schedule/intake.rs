//! Takes orders in: the tasks that they add, and those that they replace or cancel.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_cxbr::AgentId;
use sandtable_proto::c2;
use sandtable_proto::c2::task_report::State;

use super::report_line::ReportLine;
use super::{Entry, Schedule, Staff};
use crate::battle::World;
use crate::context::CLEAR;
use crate::mission::Geometry;

impl Schedule {
    /// Takes a side's first order, or a fragmentary one. `agents` has the agent of each unit's id.
    pub fn receive(
        &mut self,
        mut order: c2::Order,
        agents: &BTreeMap<String, AgentId>,
        staff: &mut Staff,
    ) {
        // A task that is refused replaces nothing.
        let mut kept = BTreeSet::new();
        for task in order
            .tasks
            .iter_mut()
            .filter(|task| staff.world.doctrine().meaning(&task.verb).is_none())
        {
            kept.insert(std::mem::take(&mut task.replaces));
        }
        for number in order.cancelled {
            let stands = |entry: &Entry| {
                entry.task.number == number
                    && entry.ended.is_none()
                    && !kept.contains(&entry.task.id)
            };
            if let Some(index) = self.entries.iter().position(stands) {
                let is_replaced =
                    order.tasks.iter().any(|new| new.replaces == self.entries[index].task.id);
                self.cancel(index, is_replaced, staff);
            }
        }
        let replaced = order.tasks.iter().map(|task| &task.replaces);
        let places = BTreeMap::from_iter(
            replaced.filter_map(|id| Some((id.clone(), *self.by_id.remove(id)?.first()?))),
        );
        for task in order.tasks {
            let (number, place) = (task.number, places.get(&task.replaces).copied());
            match agents.get(&task.unit) {
                Some(&agent) => self.add(task, agent, place, &staff.world),
                None => self.report(
                    number,
                    State::Refused,
                    "the side has no such unit".into(),
                    &staff.world,
                ),
            }
        }
    }

    /// Those that wait for a task which had not started go ahead when it would have, as for a refused one.
    fn cancel(&mut self, index: usize, is_replaced: bool, staff: &mut Staff) {
        let reason = format!(
            "{} by a fragmentary order",
            if is_replaced { "replaced" } else { "cancelled" }
        );
        let entry = &self.entries[index];
        let waits_for_it = |other: &Entry| {
            other.is_waiting() && other.task.dependencies.iter().any(|it| it.task == entry.task.id)
        };
        let holds_its_place =
            !is_replaced && entry.is_waiting() && self.entries.iter().any(waits_for_it);
        self.remark(
            index,
            "fragmentary order",
            format!("task {} is {reason}", entry.task.id),
            &mut staff.world,
        );
        self.end(index, State::Cancelled, reason, staff);
        if holds_its_place {
            (self.entries[index].mission, self.entries[index].ended) = (None, None);
        }
    }

    /// `replaced` is the entry whose place it takes.
    fn add(&mut self, task: c2::Task, agent: AgentId, replaced: Option<usize>, world: &World) {
        let (doctrine, index) = (world.doctrine(), self.entries.len());
        let (meaning, geometry) =
            (doctrine.meaning(&task.verb), Geometry::new(&task, &world.plane));
        let mut notes = Vec::new();
        match meaning {
            Some((name, true)) => notes.push(format!("played as {name}")),
            Some(_) => {}
            None => self.report(
                task.number,
                State::Refused,
                format!("doctrine has no mission for the verb {}", task.verb),
                world,
            ),
        }
        let searches = meaning.is_some_and(|(name, _)| doctrine.missions[name].has(CLEAR));
        if searches
            && geometry
                .objective(doctrine)
                .is_some_and(|area| area.radius() > doctrine.combat.return_fire_m)
        {
            notes.push("the objective is too large to search all of it".into());
        }
        self.by_id.entry(task.id.clone()).or_default().push(index);
        if replaced.is_some() && task.replaces != task.id {
            self.by_id.entry(task.replaces.clone()).or_default().push(index);
        }
        self.by_agent.entry(agent).or_default().push(index);
        let place = replaced.and_then(|old| self.queue.iter().position(|&other| other == old));
        self.queue.insert(place.unwrap_or(self.queue.len()), index);
        self.entries.push(Entry {
            agent,
            mission: meaning.map(|(name, _)| name.into()),
            geometry,
            report_lines: task
                .crossings
                .iter()
                .filter_map(|it| ReportLine::new(it, &world.plane))
                .collect(),
            notes,
            caveats: String::new(),
            started: None,
            ended: None,
            is_cancelled: false,
            waiting_for: None,
            task,
        });
    }
}
