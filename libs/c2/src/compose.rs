//! Makes documents of what a person has drawn on a map.

use std::time::Duration;

use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, Place, Source};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::Echelon;

use crate::model::{
    self, Dependency, Documents, Graphic, Heading, Reference, Role, TaskDetail, When,
};
use crate::symbol::Symbol;
use crate::write::{self, Draft, Losses, Setting, c2sim};
use crate::{Affiliation, Dialect};

pub use crate::model::CANCEL;

/// A unit to put on the map.
#[derive(Clone)]
pub struct Unit {
    /// Unique in the exercise.
    pub id: String,
    /// For people.
    pub name: String,
    /// The name of its side, which need not have been declared before.
    pub side: String,
    /// That side's.
    pub affiliation: Affiliation,
    /// The function part of its symbol code, such as `UCIZ`.
    pub function: String,
    /// Its size.
    pub echelon: Echelon,
    /// The id of the unit above it.
    pub superior: Option<String>,
    /// Where it stands.
    pub at: LatLon,
}

/// A task for one unit.
#[derive(Clone, Default)]
pub struct Task {
    /// Unique in its side.
    pub id: String,
    /// The id of the taskee.
    pub unit: String,
    /// Such as `SEIZE`.
    pub verb: String,
    /// The way to go.
    pub route: Vec<LatLon>,
    /// The corners of an area.
    pub objective: Vec<LatLon>,
    /// The line past which it moves cautiously.
    pub phase_line: Vec<LatLon>,
    /// The earliest start, from that of the exercise.
    pub not_before: Option<Duration>,
    /// A task to wait for, and whether for its end or only its start.
    pub after: Option<(String, bool)>,
    /// The id of the task whose place it takes.
    pub replaces: Option<String>,
    /// Unspecified leaves them to doctrine.
    pub rules: RulesOfEngagement,
}

pub(crate) fn nowhere() -> Place {
    Source::new("the map", "").place(0)
}

/// A C2SIM scenario with no date of its own, which so merges with any other.
pub fn scenario(units: &[Unit]) -> String {
    let mut documents = Documents::default();
    for unit in units {
        if documents.sides.iter().all(|side| side.name != unit.side) {
            let (id, name) = (unit.side.clone(), unit.side.clone());
            let (allegiance, affiliation, relations) = Default::default();
            documents.sides.push(model::Side { id, name, allegiance, affiliation, relations });
        }
        documents.units.push(model::Unit {
            place: nowhere(),
            id: unit.id.clone(),
            name: unit.name.clone(),
            symbol: Symbol::of_unit(unit.affiliation, &unit.function, unit.echelon),
            echelon: Some(unit.echelon),
            side: Some(unit.side.clone()),
            superior: unit.superior.clone(),
            position: Some(unit.at),
            heading_degrees: None,
            item: None,
        });
    }
    c2sim::scenario::document(&documents, Dialect::C2sim)
}

/// An order in C2SIM or else in IBML09, and a warning for whatever that cannot hold.
pub fn order(id: &str, tasks: &[Task], dialect: Dialect) -> (String, Vec<Diagnostic>) {
    let mut documents = Documents::default();
    let tasks = tasks.iter().map(|task| model_of(task, &mut documents.graphics)).collect();
    documents.add_order(nowhere(), Heading { id: Some(id.into()), ..Heading::default() }, tasks);
    let (nothing, mut losses, mut warnings) = (Documents::default(), Losses::default(), Vec::new());
    let setting = Setting::new(&nothing);
    let draft = Draft::new(&documents, 0, &setting);
    if matches!(dialect, Dialect::C2sim | Dialect::C2sim2) {
        // What it would warn of is the UUIDs that it makes, which our reader takes.
        return (c2sim::order::document(&draft, dialect, &mut losses), warnings);
    }
    let text = write::ibml::order(&draft, &mut losses);
    losses.warn(Dialect::Ibml09, &mut warnings);
    (text, warnings)
}

fn model_of(task: &Task, graphics: &mut Vec<Graphic>) -> model::Task {
    let reference = |text: &String| Reference { text: text.clone(), place: nowhere() };
    let wait = |(other, after_end): &(String, bool)| Dependency {
        task: reference(other),
        after_end: *after_end,
        delay: Duration::ZERO,
    };
    let mut detail = TaskDetail {
        route: task.route.clone(),
        rules: task.rules,
        start: task.not_before.map(When::AfterStart),
        dependencies: task.after.iter().map(wait).collect(),
        amends: task.replaces.as_ref().map(reference),
        ..TaskDetail::default()
    };
    for (word, role, points) in
        [("OBJ", Role::Objective, &task.objective), ("PL", Role::PhaseLine, &task.phase_line)]
    {
        if !points.is_empty() {
            let label = format!("{word} {}", task.id);
            detail.graphics.push(reference(&label));
            let (labels, points) = (vec![label], points.clone());
            graphics.push(Graphic { labels, order: Some(0), role, symbol: None, points });
        }
    }
    let (id, verb, taskees) = (task.id.clone(), task.verb.clone(), vec![reference(&task.unit)]);
    model::Task {
        place: nowhere(),
        id,
        is_unnamed: false,
        name: None,
        verb,
        taskees,
        detail: Ok(detail),
    }
}
