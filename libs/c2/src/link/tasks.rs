//! Gives each task to its taskee's side, or says why not.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_proto::c2;
use uuid::Uuid;

use super::clock::OrderClock;
use super::conditions::{Conditions, micros};
use super::forces::Forces;
use super::geometry::Graphics;
use super::issue::Ledger;
use super::units::Units;
use super::{MAX_PLAY_AREA, Tally};
use crate::id_key;
use crate::model::{Documents, Order, Reference, Task, TaskDetail};
use crate::{Dialect, Issue, OrderedTask};

/// The documents' orders must be in the order of their issue.
pub(super) fn assign(
    documents: &Documents,
    units: &Units,
    start: Timestamp,
    forces: &mut Forces,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<OrderedTask> {
    let mut assigner = Assigner {
        units,
        graphics: Graphics::new(documents),
        ledgers: forces.sides.iter().map(|_| Ledger::default()).collect(),
        forces,
        diagnostics,
        conditions: Conditions::default(),
        ordered: Vec::new(),
        flaws: Flaws::default(),
        issued: None,
        dialects: BTreeMap::new(),
    };
    let orders = Vec::from_iter(documents.orders.iter().enumerate());
    for together in orders.chunk_by(|(_, one), (_, other)| one.issued == other.issued) {
        assigner.issued = together[0].1.issued;
        for &order in together {
            assigner.conditions.add(order, &assigner.graphics, units, assigner.forces);
        }
        let mut ids = BTreeSet::new();
        for &order in together {
            assigner.draft(order, start, &mut ids);
        }
        assigner.issue();
    }
    let Assigner { ordered, flaws, conditions, dialects, .. } = assigner;
    dialects.into_iter().for_each(|(side, dialect)| forces.sides[side].dialect = dialect);
    flaws.missing_graphics.warn(
        "reference",
        "to a graphic that no document has, ignored",
        diagnostics,
    );
    conditions.dangling.warn(
        "start condition",
        "on a task or line that the side does not have or cannot play, ignored",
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
    flaws.at_itself.warn(
        "task",
        "aimed at the unit that is to do it, played by its locations alone",
        diagnostics,
    );
    flaws.usurping.warn(
        "task",
        "with the id of another unit's earlier task, and so replacing that",
        diagnostics,
    );
    flaws.nowhere.warn("task", "with no location, done where the unit stands", diagnostics);
    ordered
}

#[derive(Default)]
struct Flaws {
    missing_graphics: Tally,
    nowhere: Tally,
    repeated: Tally,
    early: Tally,
    at_itself: Tally,
    usurping: Tally,
}

struct Assigner<'a> {
    units: &'a Units<'a>,
    forces: &'a mut Forces,
    diagnostics: &'a mut Vec<Diagnostic>,
    graphics: Graphics<'a>,
    conditions: Conditions,
    /// For each side.
    ledgers: Vec<Ledger>,
    ordered: Vec<OrderedTask>,
    flaws: Flaws,
    /// Of the orders that are being drafted.
    issued: Option<Issue>,
    /// That of each side's first order.
    dialects: BTreeMap<usize, Dialect>,
}

impl Assigner<'_> {
    /// `ids` has the keys of the tasks that are issued at the same time.
    fn draft(
        &mut self,
        (index, order): (usize, &Order),
        start: Timestamp,
        ids: &mut BTreeSet<Uuid>,
    ) {
        if order.tasks.is_empty() {
            self.diagnostics
                .push(Diagnostic::warning("this order has no task").at(order.place.clone()));
        }
        let clock = OrderClock::new(order, start, self.diagnostics);
        let (boundaries, first) = (self.graphics.boundaries_of(index), self.ordered.len());
        for task in &order.tasks {
            if !task.is_cancellation() && !ids.insert(id_key(&task.id)) {
                self.flaws.repeated.add(&task.id, &task.place);
            }
            match &task.detail {
                Ok(detail) if task.is_cancellation() => self.cancel(task, detail),
                Ok(detail) => self.assign(task, detail, (index, &boundaries), &clock),
                Err(fault) => self.refuse_unreadable(task, fault),
            }
        }
        let usual = self.ordered[first..].iter().find_map(|task| task.side);
        self.ordered[first..].iter_mut().for_each(|task| task.side = task.side.or(usual));
        for (side, ledger) in self.ledgers.iter().enumerate() {
            if let (Some(dialect), false) = (order.dialect, ledger.drafted.is_empty()) {
                self.dialects.entry(side).or_insert(dialect);
            }
        }
    }

    fn issue(&mut self) {
        for (side, ledger) in self.forces.sides.iter_mut().zip(&mut self.ledgers) {
            match (self.issued, ledger.issue(&mut self.ordered, self.diagnostics)) {
                (None, order) => side.order = order,
                (Some(_), order) if order == c2::Order::default() => {}
                (Some(issue), order) => side.fragments.push((issue, order)),
            }
        }
    }

    /// A taskee is needed only to tell the side, where several have a task with that id.
    fn cancel(&mut self, task: &Task, detail: &TaskDetail) {
        let id = detail.amends.as_ref().map_or(&task.id, |amended| &amended.text);
        let taskees = task.taskees.iter().flat_map(|taskee| self.units.candidates(&taskee.text));
        let named = Vec::from_iter(taskees.filter_map(|&unit| Some(self.forces.placed[unit]?.0)));
        let has_it = |side: &usize| {
            self.ledgers[*side].standing_id(id).is_some()
                && (named.is_empty() || named.contains(side))
        };
        let error = |cause| Diagnostic::error(format!("task {id} cannot be cancelled: {cause}"));
        let error = match Vec::from_iter((0..self.ledgers.len()).filter(has_it))[..] {
            [side] => return self.ledgers[side].cancel(id),
            [] => error("no task with that id stands from an earlier order")
                .help("only a fragmentary order can cancel a task")
                .suggest(id, self.ordered.iter().map(|it| it.id.as_str()).filter(|it| it != id)),
            _ => error("several sides have a task with that id")
                .help("cancel it in an order, by a task with the verb CANCEL and its taskee"),
        };
        self.diagnostics.push(error.at(task.place.clone()));
    }

    /// The id of the earlier task that a task replaces: the one that it names, or one with its own id.
    fn replaced(&mut self, task: &Task, detail: &TaskDetail, side: usize) -> String {
        let named = detail.amends.as_ref().filter(|named| id_key(&named.text) != id_key(&task.id));
        let id = self.ledgers[side].standing_id(named.map_or(&task.id, |named| &named.text));
        if let (Some(Reference { text, place }), None) = (named, id) {
            let message = format!(
                "task {} replaces nothing: no task {text} of its side stands from an earlier order",
                task.id
            );
            self.diagnostics.push(Diagnostic::warning(message).at(place.clone()));
        }
        id.unwrap_or_default().into()
    }

    fn list(&mut self, task: &Task, taskee: &str, refusal: Option<String>) {
        let (unit, side) = match *self.units.candidates(taskee) {
            [only] => (self.units.all[only].id.as_str(), self.forces.placed[only].map(|it| it.0)),
            _ => (taskee, None),
        };
        self.ordered.push(OrderedTask {
            id: task.id.clone(),
            unit: unit.into(),
            verb: task.verb.clone(),
            place: task.place.clone(),
            issued: self.issued,
            side,
            refusal,
        });
    }

    fn refuse_unreadable(&mut self, task: &Task, fault: &Diagnostic) {
        self.diagnostics.push(task.refusal(fault));
        let taskees = task.taskees.iter().map(|taskee| taskee.text.as_str());
        for taskee in taskees.chain(task.taskees.is_empty().then_some("")) {
            self.list(task, taskee, Some(fault.message.clone()));
        }
    }

    fn assign(
        &mut self,
        task: &Task,
        detail: &TaskDetail,
        (order, boundaries): (usize, &[c2::Line]),
        clock: &OrderClock,
    ) {
        let located = self.graphics.locate(detail, order, &mut self.flaws.missing_graphics);
        let unnamed = boundaries.iter().filter(|line| !located.boundaries.contains(line));
        let shared = c2::Task {
            nearby_boundaries: unnamed.cloned().collect(),
            verb: task.verb.clone(),
            rules: detail.rules.into(),
            not_before_us: detail.start.map_or(0, |start| clock.micros(start)),
            end_us: detail.end.map(|end| clock.micros(end)),
            duration_us: detail.duration.map(micros),
            ..located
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
        let units = |references: &[Reference]| {
            Vec::from_iter(
                references.iter().flat_map(|it| self.units.candidates(&it.text)).copied(),
            )
        };
        let taskees = units(&task.taskees);
        if units(&detail.affected).iter().any(|unit| taskees.contains(unit)) {
            self.flaws.at_itself.add(&task.id, &task.place);
        }
        for taskee in &task.taskees {
            let refusal = match self.find_taskee(task, taskee, &shared) {
                Ok((unit, side)) => {
                    let mut own = c2::Task {
                        id: self.conditions.id(side, &task.id),
                        unit: self.units.all[unit].id.clone(),
                        number: self.ordered.len() as u32,
                        replaces: self.replaced(task, detail, side),
                        ..shared.clone()
                    };
                    let others = self.ledgers[side].taskees_of(&own.replaces);
                    if detail.amends.is_none()
                        && !others.is_empty()
                        && !others.contains(&own.unit.as_str())
                    {
                        self.flaws.usurping.add(&task.id, &task.place);
                    }
                    self.conditions.resolve(detail, (side, order), &self.graphics, &mut own);
                    self.ledgers[side].drafted.push(own);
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
}

fn points(task: &c2::Task) -> impl Iterator<Item = LatLon> {
    task.route
        .iter()
        .chain(&task.objective)
        .chain(&task.screen_line)
        .map(|&location| location.into())
}
