//! What a task's start conditions refer to: other tasks of its side, or report lines.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_proto::{LogicalTime, c2};
use uuid::Uuid;

use super::Tally;
use super::forces::Forces;
use super::geometry::Graphics;
use super::units::Units;
use crate::id_key;
use crate::model::{Order, TaskDetail};

/// The playable tasks that have been issued so far.
#[derive(Default)]
pub(super) struct Conditions {
    /// The id of each task, by its side and the key of its id.
    ids: BTreeMap<(usize, Uuid), String>,
    /// By side and graphic, the ids of the tasks that refer to it without waiting for it.
    users: BTreeMap<(usize, usize), Vec<String>>,
    pub dangling: Tally,
}

impl Conditions {
    pub fn add(
        &mut self,
        (index, order): (usize, &Order),
        graphics: &Graphics,
        units: &Units,
        forces: &Forces,
    ) {
        for task in order.tasks.iter().filter(|task| !task.is_cancellation()) {
            let Ok(detail) = &task.detail else { continue };
            let find = |reference| graphics.find(reference, index);
            let awaited =
                Vec::from_iter(detail.dependencies.iter().filter_map(|it| find(&it.task)));
            let taskees = task.taskees.iter().flat_map(|taskee| units.candidates(&taskee.text));
            let playable = taskees.filter(|&&unit| units.all[unit].symbol.other_domain().is_none());
            for (side, _) in playable.filter_map(|&unit| forces.placed[unit]) {
                let id =
                    self.ids.entry((side, id_key(&task.id))).or_insert_with(|| task.id.clone());
                for used in
                    detail.graphics.iter().filter_map(find).filter(|it| !awaited.contains(it))
                {
                    self.users.entry((side, used)).or_default().push(id.clone());
                }
            }
        }
    }

    /// The one spelling of an id that the side's agents are given.
    pub fn id(&self, side: usize, id: &str) -> String {
        self.ids.get(&(side, id_key(id))).map_or(id, String::as_str).into()
    }

    /// Fills in what a task of an order waits for.
    pub fn resolve(
        &mut self,
        detail: &TaskDetail,
        (side, order): (usize, usize),
        graphics: &Graphics,
        task: &mut c2::Task,
    ) {
        for dependency in &detail.dependencies {
            let (reference, delay_us) = (&dependency.task, micros(dependency.delay));
            if let Some(id) = self.ids.get(&(side, id_key(&reference.text))) {
                let after_end = dependency.after_end;
                task.dependencies.push(c2::Dependency { task: id.clone(), after_end, delay_us });
            } else if let Some(graphic) = graphics.find(reference, order)
                && let line @ Some(_) = graphics.line(graphic)
            {
                let mut tasks = self.users.get(&(side, graphic)).cloned().unwrap_or_default();
                tasks.dedup();
                task.crossings.push(c2::Crossing { line, tasks, delay_us });
            } else {
                self.dangling.add(&reference.text, &reference.place);
            }
        }
    }
}

pub(super) fn micros(duration: Duration) -> i64 {
    (LogicalTime::ZERO + duration).as_micros()
}
