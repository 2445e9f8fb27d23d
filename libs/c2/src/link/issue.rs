//! What a side is given at one time, and what that does to the tasks that it has.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_input::Diagnostic;
use sandtable_proto::c2;
use uuid::Uuid;

use super::cycles;
use crate::OrderedTask;
use crate::id_key;

/// One side's tasks.
#[derive(Default)]
pub(super) struct Ledger {
    /// Those that have been issued, and not cancelled or replaced.
    standing: Vec<c2::Task>,
    /// Those that are about to be.
    pub drafted: Vec<c2::Task>,
    /// The keys of the ids of those that are about to be cancelled.
    cancelled: BTreeSet<Uuid>,
}

impl Ledger {
    /// The id of an earlier task, as the side's agents have it.
    pub fn standing_id(&self, id: &str) -> Option<&str> {
        let key = id_key(id);
        self.standing.iter().map(|task| task.id.as_str()).find(|id| id_key(id) == key)
    }

    /// The units of the earlier task with an id.
    pub fn taskees_of(&self, id: &str) -> Vec<&str> {
        self.standing.iter().filter(|task| task.id == id).map(|task| task.unit.as_str()).collect()
    }

    pub fn cancel(&mut self, id: &str) {
        self.cancelled.insert(id_key(id));
    }

    /// The order with what has been drafted. Tasks that would wait for each other are refused, and then
    /// replace nothing.
    pub fn issue(
        &mut self,
        ordered: &mut [OrderedTask],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> c2::Order {
        let mut tasks = std::mem::take(&mut self.drafted);
        let called_off = std::mem::take(&mut self.cancelled);
        let gone = |tasks: &[c2::Task]| {
            let mut gone = called_off.clone();
            gone.extend(tasks.iter().map(|task| id_key(&task.replaces)));
            move |task: &c2::Task| gone.contains(&id_key(&task.id))
        };
        let is_gone = gone(&tasks);
        let all = tasks.iter().chain(self.standing.iter().filter(|task| !is_gone(task)));
        let cycles = cycles::find(all);
        let texts = Vec::from_iter(cycles.iter().map(|cycle| cycles::describe(cycle)));
        let members = cycles
            .iter()
            .enumerate()
            .flat_map(|(index, cycle)| cycle.iter().map(move |&id| (id.to_owned(), index)));
        let (cycle_of, mut told) = (BTreeMap::from_iter(members), BTreeSet::new());
        for task in tasks.extract_if(.., |task| cycle_of.contains_key(&task.id)) {
            let (cycle, listed) = (cycle_of[&task.id], &mut ordered[task.number as usize]);
            if told.insert(cycle) {
                let message = format!("the start conditions form a cycle: {}", texts[cycle]);
                let help = "remove one of these conditions; until then, the tasks are refused";
                diagnostics.push(Diagnostic::error(message).at(listed.place.clone()).help(help));
            }
            listed.refusal = Some("its start conditions form a cycle".into());
        }
        let is_gone = gone(&tasks);
        let cancelled =
            self.standing.extract_if(.., |task| is_gone(task)).map(|task| task.number).collect();
        self.standing.extend(tasks.iter().cloned());
        c2::Order { tasks, cancelled }
    }
}
