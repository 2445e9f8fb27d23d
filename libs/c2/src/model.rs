//! What the documents say, in one shape for every dialect. References are still text.

use std::time::Duration;

use jiff::Timestamp;
use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, Place};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::{Echelon, Equipment};

use crate::symbol::{Affiliation, Symbol};

#[derive(Default)]
pub(crate) struct Documents {
    pub scenarios: Vec<Scenario>,
    pub sides: Vec<Side>,
    pub units: Vec<Unit>,
    pub graphics: Vec<Graphic>,
    pub orders: Vec<Order>,
    pub warnings: Vec<Diagnostic>,
    /// Faults that leave no sound scenario or order. Reading goes on past them, to find the others.
    pub errors: Vec<Diagnostic>,
}

impl Documents {
    /// Adds an order that is issued at the start, and returns its index.
    pub fn add_order(&mut self, place: Place, tasks: Vec<Task>) -> usize {
        self.orders.push(Order { place, tasks, issued: None });
        self.orders.len() - 1
    }

    /// The value, or else nothing, with the fault noted.
    pub fn note<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }
}

pub(crate) struct Scenario {
    pub place: Place,
    pub start: Option<When>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    At(Timestamp),
    /// A delay or a placeholder date.
    AfterStart(Duration),
}

pub(crate) struct Side {
    pub id: String,
    pub name: String,
    /// The side that this is a force of.
    pub allegiance: Option<String>,
    pub affiliation: Option<Affiliation>,
    /// Other sides, and whether this one is hostile to each.
    pub relations: Vec<(String, bool)>,
}

/// A unit, or an item of equipment.
pub(crate) struct Unit {
    pub place: Place,
    pub id: String,
    pub name: String,
    pub symbol: Symbol,
    pub echelon: Option<Echelon>,
    pub side: Option<String>,
    /// For equipment, its owner. May name a side.
    pub superior: Option<String>,
    pub position: Option<LatLon>,
    pub heading_degrees: Option<f64>,
    /// Set if this is an item of equipment.
    pub item: Option<Equipment>,
}

/// A control measure.
pub(crate) struct Graphic {
    /// Tasks may refer to it by any of these. The last is the one for people.
    pub labels: Vec<String>,
    /// The index of the order that it is part of, unless that is a scenario.
    pub order: Option<usize>,
    pub role: Role,
    pub points: Vec<LatLon>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Objective,
    Area,
    Route,
    /// An arrow: its points run from the tip to the tail, and a last one gives the width.
    Axis,
    PhaseLine,
    Boundary,
    /// The security symbol: its centre, and then the ends of the line to stand on.
    Screen,
    Point,
    /// Such as a report line.
    Other,
}

pub(crate) struct Order {
    pub place: Place,
    pub tasks: Vec<Task>,
    /// For a fragmentary order, how long after the start it is issued.
    pub issued: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Reference {
    pub text: String,
    pub place: Place,
}

pub(crate) struct Task {
    pub place: Place,
    pub id: String,
    pub verb: String,
    pub taskees: Vec<Reference>,
    /// The rest of the task, or why it cannot be read.
    pub detail: Result<TaskDetail, Diagnostic>,
}

/// The verb of a task that only calls another off. No standard has one.
pub(crate) const CANCEL: &str = "CANCEL";

impl Task {
    /// The error for a fault of its own.
    pub fn refusal(&self, fault: &Diagnostic) -> Diagnostic {
        Diagnostic {
            message: format!("task {} is refused: {}", self.id, fault.message),
            ..fault.clone()
        }
    }

    pub fn is_cancellation(&self) -> bool {
        self.verb.eq_ignore_ascii_case(CANCEL)
    }
}

#[derive(Default)]
pub(crate) struct TaskDetail {
    pub route: Vec<LatLon>,
    pub area: Vec<LatLon>,
    pub graphics: Vec<Reference>,
    pub rules: RulesOfEngagement,
    pub start: Option<When>,
    pub end: Option<When>,
    pub duration: Option<Duration>,
    pub dependencies: Vec<Dependency>,
    /// Whom it is aimed at.
    pub affected: Vec<Reference>,
    /// An earlier task that this one takes the place of.
    pub amends: Option<Reference>,
}

pub(crate) struct Dependency {
    /// A task, or a report line.
    pub task: Reference,
    pub after_end: bool,
    pub delay: Duration,
}
