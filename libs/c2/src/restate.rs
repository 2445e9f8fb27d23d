//! Writes the units and the tasks of a [`Plan`](crate::Plan) as documents again.

use std::time::Duration;

use jiff::Timestamp;
use sandtable_geo::LatLon;
use sandtable_proto::bml::Location;
use sandtable_proto::c2::{self, Echelon};

use crate::compose::nowhere;
use crate::link::UNDATED;
use crate::model::{
    self, Dependency, Documents, Graphic, Heading, Reference, Role, TaskDetail, When,
};
use crate::symbol::Symbol;
use crate::write::{self, Draft, Losses, Setting, c2sim};
use crate::{Affiliation, Dialect, Side, id_key};

/// A C2SIM scenario of some sides, without what is not on the ground. Strengths and rules are for an exercise file.
pub fn scenario(sides: &[Side]) -> String {
    let mut documents = Documents::default();
    let start = sides.iter().find_map(|side| start_of(&side.scenario)).map(When::At);
    documents.scenarios.push(model::Scenario { place: nowhere(), start, dialect: None });
    for side in sides {
        let enemies = sides.iter().filter(|it| side.scenario.enemies.contains(&it.scenario.force));
        documents.sides.push(model::Side {
            id: side.name.clone(),
            name: side.name.clone(),
            allegiance: None,
            affiliation: Some(side.affiliation),
            relations: enemies.map(|enemy| (enemy.name.clone(), Affiliation::Hostile)).collect(),
        });
        for unit in side.scenario.units.iter().filter(|unit| unit.ground) {
            let part = |id: String, function: &str, echelon, superior: &str| model::Unit {
                place: nowhere(),
                name: id.clone(),
                id,
                symbol: Symbol::of_unit(side.affiliation, function, echelon),
                echelon: Some(echelon),
                side: Some(side.name.clone()),
                superior: (!superior.is_empty()).then(|| superior.into()),
                position: unit.location.map(LatLon::from),
                heading_degrees: unit.heading_degrees,
                item: None,
            };
            let own = part(unit.id.clone(), &unit.function, unit.echelon(), &unit.superior);
            documents.units.push(model::Unit { name: unit.name.clone(), ..own });
            for (number, item) in (1..).zip(&unit.equipment) {
                let id = format!("item {number} of {}", unit.id);
                let part = part(id, &item.function, Echelon::Unspecified, &unit.id);
                documents.units.push(model::Unit { item: Some(item.clone()), ..part });
            }
        }
    }
    c2sim::scenario::document(&documents, Dialect::C2sim)
}

/// An order for a side: in its own dialect if that can hold the tasks, and otherwise in C2SIM.
///
/// If the tasks replace others it is a fragmentary order, and leaves report lines to the orders that drew them.
pub fn order(id: &str, tasks: &[c2::Task], side: &Side) -> String {
    let is_fragment = tasks.iter().any(|task| !task.replaces.is_empty());
    let (mut drawing, start) = (Drawing::default(), start_of(&side.scenario));
    let mut details = Vec::from_iter(tasks.iter().map(|task| detail_of(task, start, &mut drawing)));
    for (index, task) in tasks.iter().enumerate() {
        for c2::Crossing { line, tasks: crossers, delay_us } in &task.crossings {
            let c2::Line { name, points } = &line.clone().unwrap_or_default();
            let line =
                if is_fragment { reference(name) } else { drawing.report_line(name, points) };
            for (_, detail) in
                tasks.iter().zip(&mut details).filter(|it| crossers.contains(&it.0.id))
            {
                if detail.graphics.iter().all(|it| it.text != line.text) {
                    detail.graphics.push(line.clone());
                }
            }
            let wait = Dependency { task: line, after_end: false, delay: duration(*delay_us) };
            details[index].dependencies.push(wait);
        }
    }
    let model = |(task, detail): (&c2::Task, _)| model::Task {
        place: nowhere(),
        id: task.id.clone(),
        is_unnamed: false,
        name: None,
        verb: task.verb.clone(),
        taskees: vec![reference(&task.unit)],
        detail: Ok(detail),
    };
    let mut documents = Documents { graphics: drawing.0, ..Documents::default() };
    let heading = Heading { id: Some(id.into()), tasker: None, date: start.map(When::At) };
    documents.add_order(nowhere(), heading, tasks.iter().zip(details).map(model).collect());
    let (nothing, mut losses) = (Documents::default(), Losses::default());
    let setting = Setting::new(&nothing);
    let draft = Draft::new(&documents, 0, &setting);
    let is_c2sim = matches!(side.dialect, Dialect::C2sim | Dialect::C2sim2);
    let ibml = (!is_c2sim).then(|| write::ibml::order(&draft, &mut losses));
    let dialect = if is_c2sim { side.dialect } else { Dialect::C2sim };
    ibml.filter(|_| losses.is_empty())
        .unwrap_or_else(|| c2sim::order::document(&draft, dialect, &mut losses))
}

/// There is none if no document had a date.
fn start_of(scenario: &c2::Scenario) -> Option<Timestamp> {
    Timestamp::from_second(scenario.start_unix_s?).ok().filter(|&start| start != UNDATED)
}

/// All but its report lines.
fn detail_of(task: &c2::Task, start: Option<Timestamp>, drawing: &mut Drawing) -> TaskDetail {
    let when = |us: i64| {
        let date = start.and_then(|start| start.checked_add(duration(us)).ok());
        date.map_or(When::AfterStart(duration(us)), When::At)
    };
    let named = |name: &str, word: &str| {
        if name.is_empty() { format!("{word} {}", task.id) } else { name.into() }
    };
    // The symbol of a screen has its centre first.
    let screen = [&task.screen_line[..task.screen_line.len().min(1)], &task.screen_line].concat();
    let own = [
        (named(&task.objective_name, "OBJ of"), Role::Objective, &task.objective),
        (named(&task.phase_line_name, "PL of"), Role::PhaseLine, &task.phase_line),
        (
            named("", "SCREEN of"),
            Role::Screen,
            if task.screen_line.len() > 1 { &screen } else { &task.screen_line },
        ),
    ];
    let boundaries = task
        .boundaries
        .iter()
        .map(|it| (named(&it.name, "BOUNDARY of"), Role::Boundary, &it.points));
    let drawn = own.into_iter().chain(boundaries).filter(|(.., points)| !points.is_empty());
    let graphics = drawn.map(|(name, role, points)| drawing.graphic(&name, role, points)).collect();
    for line in &task.nearby_boundaries {
        drawing.graphic(&named(&line.name, "BOUNDARY of"), Role::Boundary, &line.points);
    }
    let is_timed =
        task.not_before_us > 0 || (task.dependencies.is_empty() && task.crossings.is_empty());
    let wait = |it: &c2::Dependency| Dependency {
        task: reference(&it.task),
        after_end: it.after_end,
        delay: duration(it.delay_us),
    };
    TaskDetail {
        route: places(&task.route),
        graphics,
        rules: task.rules(),
        start: is_timed.then(|| when(task.not_before_us)),
        end: task.end_us.map(when),
        duration: task.duration_us.map(duration),
        dependencies: task.dependencies.iter().map(wait).collect(),
        amends: (!task.replaces.is_empty()).then(|| reference(&task.replaces)),
        ..TaskDetail::default()
    }
}

/// An order's graphics. Each is drawn once, and has a label of its own.
#[derive(Default)]
struct Drawing(Vec<Graphic>);

impl Drawing {
    fn graphic(&mut self, name: &str, role: Role, points: &[Location]) -> Reference {
        let points = places(points);
        if let Some(drawn) = self.0.iter().find(|it| it.role == role && it.points == points) {
            return reference(&drawn.labels[0]);
        }
        let mut labels =
            std::iter::once(name.into()).chain((2..).map(|number| format!("{name} {number}")));
        let is_free =
            |label: &String| self.0.iter().all(|it| id_key(&it.labels[0]) != id_key(label));
        let label = labels.find(is_free).unwrap_or_default();
        self.0.push(Graphic {
            labels: vec![label.clone()],
            order: Some(0),
            role,
            symbol: None,
            points,
        });
        reference(&label)
    }

    /// It may have been drawn as something else already.
    fn report_line(&mut self, name: &str, points: &[Location]) -> Reference {
        let is_it = |it: &&Graphic| it.labels[0] == name && places(points).starts_with(&it.points);
        let drawn = self.0.iter().find(is_it).map(|_| reference(name));
        drawn.unwrap_or_else(|| self.graphic(name, Role::Other, points))
    }
}

fn reference(text: &str) -> Reference {
    Reference { text: text.into(), place: nowhere() }
}

fn places(points: &[Location]) -> Vec<LatLon> {
    points.iter().copied().map(LatLon::from).collect()
}

fn duration(microseconds: i64) -> Duration {
    Duration::from_micros(microseconds.try_into().unwrap_or(0))
}
