//! What there is to share out, and among whom.

use std::collections::BTreeMap;

use sandtable_proto::c2;

use crate::{Handbook, Situation};

/// The mission that only leads up to another.
const MOVE: &str = "MOVE";

/// A task with the moves that lead up to it. One unit does them all.
pub(crate) struct Job {
    /// Indices of tasks, in turn.
    pub tasks: Vec<usize>,
    /// The ids of the units that could, in the order of the scenario.
    pub pool: Vec<String>,
    /// Which of them has it.
    pub own: usize,
}

/// The indices of the tasks of each job, in the order of their last tasks.
pub(crate) fn group<'a>(
    tasks: impl Iterator<Item = &'a c2::Task>,
    handbook: &dyn Handbook,
) -> Vec<Vec<usize>> {
    let (mut jobs, mut open, moving) =
        (Vec::new(), BTreeMap::<_, Vec<usize>>::new(), handbook.mission(MOVE));
    for (index, task) in tasks.enumerate() {
        open.entry(&task.unit).or_default().push(index);
        if moving.is_none() || handbook.mission(&task.verb) != moving {
            jobs.extend(open.remove(&task.unit));
        }
    }
    jobs.extend(open.into_values());
    jobs.sort_by_key(|job| job.last().copied());
    jobs
}

/// A fighting unit's job can go to any other of its echelon under its superior.
pub(crate) fn of(situation: &Situation, handbook: &dyn Handbook) -> Vec<Job> {
    let job = |tasks: Vec<usize>| {
        let id = &situation.tasks[tasks[0]].task.unit;
        let fights = |unit: &&c2::Unit| unit.ground && handbook.may_assault(&unit.function);
        let own = situation.unit(id).map(|unit| (&unit.superior, unit.echelon));
        let is_peer =
            |unit: &&c2::Unit| own == Some((&unit.superior, unit.echelon)) && fights(unit);
        let is_free = situation.unit(id).is_some_and(|unit| fights(&unit) || situation.lost > 0);
        let pool = situation
            .scenario
            .units
            .iter()
            .filter(|unit| unit.id == *id || (is_free && is_peer(unit)));
        let pool = Vec::from_iter(pool.map(|unit| unit.id.clone()));
        Some(Job { own: pool.iter().position(|it| it == id)?, pool, tasks })
    };
    group(situation.tasks.iter().map(|it| &it.task), handbook).into_iter().filter_map(job).collect()
}
