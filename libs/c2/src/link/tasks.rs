//! Gives each task to its taskee's side, or says why not.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::Timestamp;
use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_proto::{LogicalTime, c2};

use super::clock::OrderClock;
use super::forces::Forces;
use super::geometry::Graphics;
use super::units::{Units, id_key};
use super::{MAX_PLAY_AREA, Tally};
use crate::OrderedTask;
use crate::model::{Documents, Reference, Task, TaskDetail};

pub(super) fn assign(
    documents: &Documents,
    units: &Units,
    start: Timestamp,
    forces: &mut Forces,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<OrderedTask> {
    let graphics = Graphics::new(&documents.graphics);
    let known = tasks_by_side(documents, units, forces);
    let mut assigner = Assigner {
        units,
        forces,
        diagnostics,
        known,
        ordered: Vec::new(),
        flaws: Flaws::default(),
    };
    let mut ids = BTreeSet::new();
    for order in &documents.orders {
        if order.tasks.is_empty() {
            assigner
                .diagnostics
                .push(Diagnostic::warning("this order has no task").at(order.place.clone()));
        }
        let clock = OrderClock::new(order, start, assigner.diagnostics);
        for task in &order.tasks {
            if !ids.insert(id_key(&task.id)) {
                assigner.flaws.repeated.add(&task.id, &task.place);
            }
            match &task.detail {
                Ok(detail) => assigner.assign(task, detail, &graphics, &clock),
                Err(fault) => assigner.refuse_unreadable(task, fault),
            }
        }
    }
    let Assigner { ordered, flaws, .. } = assigner;
    flaws.missing_graphics.warn(
        "reference",
        "to a graphic that no document has, ignored",
        diagnostics,
    );
    flaws.dangling.warn(
        "start condition",
        "on a task that the side does not have or cannot play, ignored",
        diagnostics,
    );
    flaws.repeated.warn(
        "task",
        "with the id of another, so that a condition on it waits for both",
        diagnostics,
    );
    flaws.early.warn(
        "task",
        "dated before the start of the scenario, started at once",
        diagnostics,
    );
    flaws.nowhere.warn("task", "with no location, done where the unit stands", diagnostics);
    ordered
}

/// The id of each task, by its side and the key of its id.
fn tasks_by_side(
    documents: &Documents,
    units: &Units,
    forces: &Forces,
) -> BTreeMap<(usize, String), String> {
    let mut known = BTreeMap::new();
    for task in documents.orders.iter().flat_map(|order| &order.tasks) {
        let taskees = task.taskees.iter().flat_map(|taskee| units.candidates(&taskee.text));
        let playable = |&&unit: &&usize| {
            task.detail.is_ok() && units.all[unit].symbol.other_domain().is_none()
        };
        let sides = taskees.filter(playable).filter_map(|&unit| Some(forces.placed[unit]?.0));
        known.extend(sides.map(|side| ((side, id_key(&task.id)), task.id.clone())));
    }
    known
}

#[derive(Default)]
struct Flaws {
    missing_graphics: Tally,
    dangling: Tally,
    nowhere: Tally,
    repeated: Tally,
    early: Tally,
}

struct Assigner<'a> {
    units: &'a Units<'a>,
    forces: &'a mut Forces,
    diagnostics: &'a mut Vec<Diagnostic>,
    known: BTreeMap<(usize, String), String>,
    ordered: Vec<OrderedTask>,
    flaws: Flaws,
}

impl Assigner<'_> {
    fn list(&mut self, task: &Task, taskee: &str, refusal: Option<String>) {
        let unit = match self.units.candidates(taskee) {
            [only] => &self.units.all[*only].id,
            _ => taskee,
        };
        self.ordered.push(OrderedTask {
            id: task.id.clone(),
            unit: unit.into(),
            verb: task.verb.clone(),
            place: task.place.clone(),
            refusal,
        });
    }

    fn refuse_unreadable(&mut self, task: &Task, fault: &Diagnostic) {
        let message = format!("task {} is refused: {}", task.id, fault.message);
        self.diagnostics.push(Diagnostic { message, ..fault.clone() });
        let taskees = task.taskees.iter().map(|taskee| taskee.text.as_str());
        for taskee in taskees.chain(task.taskees.is_empty().then_some("")) {
            self.list(task, taskee, Some(fault.message.clone()));
        }
    }

    fn assign(
        &mut self,
        task: &Task,
        detail: &TaskDetail,
        graphics: &Graphics,
        clock: &OrderClock,
    ) {
        let shared = c2::Task {
            id: task.id.clone(),
            verb: task.verb.clone(),
            rules: detail.rules.into(),
            not_before_us: detail.start.map_or(0, |start| clock.micros(start)),
            end_us: detail.end.map(|end| clock.micros(end)),
            duration_us: detail.duration.map(micros),
            ..graphics.locate(detail, &mut self.flaws.missing_graphics)
        };
        if shared.end_us.is_some_and(|end| end < shared.not_before_us) {
            return self.refuse_unreadable(
                task,
                &Diagnostic::error("it ends before it starts").at(task.place.clone()),
            );
        }
        if shared.not_before_us < 0 {
            self.flaws.early.add(&task.id, &task.place);
        }
        if points(&shared).next().is_none() {
            self.flaws.nowhere.add(&task.id, &task.place);
        }
        for taskee in &task.taskees {
            let refusal = match self.find_taskee(task, taskee, &shared) {
                Ok((unit, side)) => {
                    let dependencies = self.dependencies(detail, side);
                    let (unit, number) =
                        (self.units.all[unit].id.clone(), self.ordered.len() as u32);
                    self.forces.sides[side].order.tasks.push(c2::Task {
                        unit,
                        number,
                        dependencies,
                        ..shared.clone()
                    });
                    None
                }
                Err(reason) => Some(reason),
            };
            self.list(task, &taskee.text, refusal);
        }
    }

    /// The unit and its side, or the reason to refuse the task. A taskee that cannot be found is an
    /// error in the order; one that cannot be simulated is only worth a warning.
    fn find_taskee(
        &mut self,
        task: &Task,
        taskee: &Reference,
        located: &c2::Task,
    ) -> Result<(usize, usize), String> {
        let index = self.units.taskee(&task.id, taskee).map_err(|error| {
            let reason = error.message.clone();
            self.diagnostics.push(error);
            reason
        })?;
        let unit = &self.units.all[index];
        let farthest =
            |from: LatLon| points(located).map(|point| from.distance(point)).fold(0.0, f64::max);
        let reason = match (unit.symbol.other_domain(), self.forces.placed[index]) {
            (Some(kind), _) => {
                format!("{} is {kind}, and only ground units are simulated", unit.name)
            }
            (None, None) if unit.item.is_some() => {
                format!("{} is equipment; task its unit", unit.name)
            }
            (None, None) => format!("{} has no position, and is not on the map", unit.name),
            (None, Some((side, position))) => match farthest(position) {
                far if far > MAX_PLAY_AREA => {
                    format!("it lies {:.0} km from {}", far / 1000.0, unit.name)
                }
                _ => return Ok((index, side)),
            },
        };
        let warning = Diagnostic::warning(format!("task {} is refused: {reason}", task.id));
        self.diagnostics.push(warning.at(task.place.clone()));
        Err(reason)
    }

    fn dependencies(&mut self, detail: &TaskDetail, side: usize) -> Vec<c2::Dependency> {
        let mut kept = Vec::new();
        for dependency in &detail.dependencies {
            if let Some(id) = self.known.get(&(side, id_key(&dependency.task.text))) {
                let (task, after_end) = (id.clone(), dependency.after_end);
                kept.push(c2::Dependency { task, after_end, delay_us: micros(dependency.delay) });
            } else {
                self.flaws.dangling.add(&dependency.task.text, &dependency.task.place);
            }
        }
        kept
    }
}

fn micros(duration: Duration) -> i64 {
    (LogicalTime::ZERO + duration).as_micros()
}

fn points(task: &c2::Task) -> impl Iterator<Item = LatLon> {
    task.route
        .iter()
        .chain(&task.objective)
        .chain(&task.screen_line)
        .map(|&location| location.into())
}
