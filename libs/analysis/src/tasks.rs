//! The tasks of the orders, and their graphics.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sandtable_c2::short_id;
use sandtable_events::{Error, Place, Value};
use sandtable_geo::{Route, Vec2};
use sandtable_proto::bml::Location;
use sandtable_proto::c2::task_report::State;
use sandtable_proto::{LogicalTime, c2};

use crate::Battle;

/// The radius of an objective that is ordered as a point, as the built-in doctrine has it.
const POINT_OBJECTIVE_M: f64 = 300.0;
/// A goal that is nearer than this to a boundary says nothing of which side is the task's.
const ON_THE_BOUNDARY_M: f64 = 50.0;
const AT_ITS_POST: [&str; 4] = ["Support by Fire", "Observe", "Defend", "Screen"];
const ON_ITS_WAY: [&str; 3] = ["Move", "Move Cautiously", "Take Position"];

#[derive(Default)]
pub(crate) struct Tasks {
    pub all: Vec<Task>,
    by_number: FxHashMap<u32, usize>,
    /// By the id in the order.
    by_id: FxHashMap<String, Vec<usize>>,
    /// The force, the group and the name of each place that has been added.
    places: BTreeSet<(u32, &'static str, String)>,
}

pub(crate) struct Task {
    /// The entity's.
    id: Arc<str>,
    pub unit: usize,
    order: c2::Task,
    /// Once it has been worked out.
    phase: Option<u32>,
    has_started: bool,
    platoons: Vec<usize>,
}

pub(crate) fn point(Vec2 { x, y }: Vec2) -> [f64; 2] {
    [x, y]
}

fn seconds(micros: Option<i64>) -> Value {
    micros.map(|micros| LogicalTime::from_micros(micros).as_secs_f64()).into()
}

impl Tasks {
    pub fn id(&self, task: Option<usize>) -> Value {
        task.map(|task| self.all[task].id.clone()).into()
    }

    /// The latest with an id that is for the first unit of a chain of command to have one.
    pub fn served(&self, id: &str, mut chain: impl Iterator<Item = usize>) -> Option<usize> {
        let namesakes = self.by_id.get(id)?;
        chain.find_map(|unit| namesakes.iter().copied().rfind(|&task| self.all[task].unit == unit))
    }

    /// Gives those from an index on their phases. A task may wait for one that comes later in its order.
    fn find_phases(&mut self, first: usize) {
        let phase = |tasks: &Self, task: &Task| {
            let awaited = task.order.dependencies.iter().flat_map(|dependency| {
                let others = tasks.by_id.get(&dependency.task).into_iter().flatten();
                others.map(|&other| Some(tasks.all[other].phase? + u32::from(dependency.after_end)))
            });
            awaited.into_iter().try_fold(0, |latest, phase| Some(latest.max(phase?)))
        };
        let mut open = Vec::from_iter(first..self.all.len());
        loop {
            let count = open.len();
            open.retain(|&index| {
                self.all[index].phase = phase(self, &self.all[index]);
                self.all[index].phase.is_none()
            });
            if open.len() == count {
                return;
            }
        }
    }
}

impl Battle {
    pub fn take_order(&mut self, force: u32, order: c2::Order) -> Result<(), Error> {
        let first = self.tasks.all.len();
        for order in order.tasks {
            let Some(unit) = self.units.find(&order.unit) else { continue };
            let (index, namesakes) =
                (self.tasks.all.len(), self.tasks.by_id.entry(order.id.clone()).or_default());
            namesakes.push(index);
            let id = match namesakes.len() {
                1 => order.id.as_str().into(),
                count => format!("{}/{count}", order.id).into(),
            };
            self.tasks.by_number.insert(order.number, index);
            self.tasks.all.push(Task {
                id,
                unit,
                order,
                phase: None,
                has_started: false,
                platoons: Vec::new(),
            });
        }
        self.tasks.find_phases(first);
        (first..self.tasks.all.len()).try_for_each(|task| self.announce(force, task))
    }

    pub fn take_task_report(&mut self, report: &c2::TaskReport) -> Result<(), Error> {
        let Some(&index) = self.tasks.by_number.get(&report.number) else { return Ok(()) };
        let (task, state) = (&mut self.tasks.all[index], report.state());
        let word = state.as_str_name().trim_start_matches("STATE_").to_lowercase();
        self.observer.update("task", &task.id)?.set("state", word)?;
        if state != State::Started || std::mem::replace(&mut task.has_started, true) {
            return Ok(());
        }
        self.add_boundaries(index)?;
        let details = [("task", self.tasks.id(Some(index))), ("due", seconds(report.due_us))];
        self.observer.tell("started", self.heading(index).into_iter().chain(details))
    }

    /// Has a platoon serve a task or none, and takes stock of that and of the one before.
    pub fn enlist(&mut self, platoon: usize, task: Option<usize>) -> Result<(), Error> {
        let task = task.filter(|_| self.platoons.all[platoon].vehicles > 0);
        let before = std::mem::replace(&mut self.platoons.all[platoon].task, task);
        before.inspect(|&it| self.tasks.all[it].platoons.retain(|&other| other != platoon));
        task.inspect(|&it| self.tasks.all[it].platoons.push(platoon));
        for Task { id, platoons, .. } in
            before.into_iter().chain(task).map(|it| &self.tasks.all[it])
        {
            let any_in = |contexts: &[&str]| {
                platoons.iter().any(|&it| contexts.contains(&&*self.platoons.all[it].context))
            };
            let (mut update, in_position) =
                (self.observer.update("task", id)?, any_in(&AT_ITS_POST) && !any_in(&ON_ITS_WAY));
            update
                .set("assaulting", any_in(&["Attack", "Clear"]))?
                .set("in_position", in_position)?;
        }
        Ok(())
    }

    fn heading(&self, task: usize) -> [(&'static str, Value); 5] {
        let Task { unit, order, .. } = &self.tasks.all[task];
        let unit = &self.units.all[*unit];
        [
            ("force", unit.force.into()),
            ("side", unit.side.clone()),
            ("unit", unit.id.clone().into()),
            ("unit_name", unit.name.clone().into()),
            ("verb", order.verb.to_uppercase().into()),
        ]
    }

    fn announce(&mut self, force: u32, index: usize) -> Result<(), Error> {
        let (heading, objective) = (self.heading(index), self.add_graphics(force, index)?);
        let Task { id, unit, order, phase, .. } = &self.tasks.all[index];
        let mut update = self.observer.update("task", id)?;
        heading.iter().try_for_each(|(name, value)| update.set(name, value.clone()).map(drop))?;
        update.set("state", "waiting")?.set("assaulting", false)?.set("in_position", false)?;
        self.observer.update("unit", &self.units.all[*unit].id)?.set("is_ordered", true)?;
        let goal = self.goal(order);
        let details = [
            ("task", id.clone().into()),
            ("objective", objective.into()),
            ("x", goal.map(|it| it.x).into()),
            ("y", goal.map(|it| it.y).into()),
            ("phase", (*phase).into()),
            ("due", seconds(order.end_us)),
            ("duration", seconds(order.duration_us)),
        ];
        self.observer.tell("ordered", heading.into_iter().chain(details))
    }

    fn project(&self, locations: &[Location]) -> Vec<Vec2> {
        locations.iter().map(|&location| self.plane.project(location)).collect()
    }

    fn goal(&self, order: &c2::Task) -> Option<Vec2> {
        Vec2::centre(self.project(&order.objective)).or(self.project(&order.route).pop())
    }

    /// Returns the name of its objective.
    fn add_graphics(&mut self, force: u32, task: usize) -> Result<Option<String>, Error> {
        let order = &self.tasks.all[task].order;
        let name = |given: &str, what: &str| match given {
            "" => format!("the {what} of task {}", short_id(&order.id)),
            _ => short_id(given).into(),
        };
        let points = |locations| self.project(locations).into_iter().map(point);
        let own = name(&order.objective_name, "objective");
        let objective = match (order.objective.len(), self.goal(order)) {
            (3.., _) => Some(Place::area(&own, points(&order.objective))),
            (_, goal) => goal.map(|goal| Place::circle(&own, point(goal), POINT_OBJECTIVE_M)),
        };
        let report_lines = order.crossings.iter().flat_map(|crossing| &crossing.line);
        let lines = report_lines.map(|line| (name(&line.name, "report line"), &line.points));
        let lines = lines.chain([(name(&order.phase_line_name, "phase line"), &order.phase_line)]);
        let mut places =
            Vec::from_iter(lines.filter(|(_, locations)| locations.len() > 1).map(
                |(name, locations)| ("phase_lines", Place::line(&name, points(locations)), name),
            ));
        let found = objective.is_some().then(|| own.clone());
        places.extend(objective.map(|place| ("objectives", place, own)));
        for (group, place, name) in places {
            if self.tasks.places.insert((force, group, name)) {
                self.observer.add_place(group, place.owned_by(force))?;
            }
        }
        Ok(found)
    }

    /// One that the task names has the goal on its right. Another of its order binds if the unit and all the task's
    /// points are on one side.
    fn add_boundaries(&mut self, task: usize) -> Result<(), Error> {
        let Task { id, unit, order, .. } = &self.tasks.all[task];
        if order.boundaries.is_empty() && order.nearby_boundaries.is_empty() {
            return Ok(());
        }
        let is_its_own = |it: usize| self.units.chain(it).any(|above| above == *unit);
        let platoons = self
            .platoons
            .all
            .iter()
            .filter(|it| it.vehicles > 0 && it.unit.is_some_and(is_its_own));
        let Some(position) = Vec2::centre(platoons.filter_map(|it| it.place_at(self.now))) else {
            return Ok(());
        };
        let goal = self.goal(order).unwrap_or(position);
        let points =
            [self.project(&order.route), self.project(&order.screen_line), vec![position, goal]]
                .concat();
        let named = order.boundaries.iter().map(|line| (line, true));
        for (line, is_named) in
            named.chain(order.nearby_boundaries.iter().map(|line| (line, false)))
        {
            let Some(route) = Route::through(&self.project(&line.points)) else { continue };
            let offset = Some(route.offset(goal)).filter(|offset| offset.abs() > ON_THE_BOUNDARY_M);
            let route = if offset.unwrap_or(route.offset(position)) < 0.0 {
                route.reversed()
            } else {
                route
            };
            if is_named || points.iter().all(|&point| route.offset(point) >= 0.0) {
                let name = Some(short_id(&line.name))
                    .filter(|name| !name.is_empty())
                    .unwrap_or("a boundary");
                let place = Place::line(name, route.points().iter().copied().map(point));
                self.observer.add_place("boundaries", place.owned_by(id.clone()))?;
            }
        }
        Ok(())
    }
}
