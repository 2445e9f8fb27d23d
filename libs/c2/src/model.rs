//! What the documents say, in one shape for every dialect. References are still text.

use std::time::Duration;

use jiff::Timestamp;
use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, Place};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::{Echelon, Equipment};

use crate::report::Report;
use crate::symbol::{Affiliation, Symbol};
use crate::{Command, Dialect, Issue};

#[derive(Default)]
pub(crate) struct Documents {
    pub scenarios: Vec<Scenario>,
    pub sides: Vec<Side>,
    pub units: Vec<Unit>,
    pub graphics: Vec<Graphic>,
    pub orders: Vec<Order>,
    pub reports: Vec<Report>,
    pub commands: Vec<Command>,
    pub warnings: Vec<Diagnostic>,
    /// Faults that leave no sound scenario or order. Reading goes on past them, to find the others.
    pub errors: Vec<Diagnostic>,
}

impl Documents {
    /// Adds an order that is issued at the start, and returns its index.
    pub fn add_order(&mut self, place: Place, heading: Heading, tasks: Vec<Task>) -> usize {
        self.orders.push(Order { place, heading, tasks, issued: None, dialect: None });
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
    pub dialect: Option<Dialect>,
}

/// A time in a document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// A real date.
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
    /// Other sides, and what each is to this one.
    pub relations: Vec<(String, Affiliation)>,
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
    /// Its own, if it came with one.
    pub symbol: Option<Symbol>,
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
    pub heading: Heading,
    pub tasks: Vec<Task>,
    /// Set for a fragmentary order.
    pub issued: Option<Issue>,
    /// Unset for what the exercise file makes up.
    pub dialect: Option<Dialect>,
}

impl Order {
    /// Whether it came during the run, too late to bear on how the forces were set up.
    pub fn is_live(&self) -> bool {
        self.issued.is_some_and(|issue| issue.serial > 0)
    }
}

/// What an order says of itself. None of it bears on the simulation.
#[derive(Default)]
pub(crate) struct Heading {
    pub id: Option<String>,
    pub tasker: Option<String>,
    pub date: Option<When>,
}

#[derive(Clone)]
pub(crate) struct Reference {
    pub text: String,
    pub place: Place,
}

pub(crate) struct Task {
    pub place: Place,
    pub id: String,
    /// Whether the document gives none, so that the id is one of ours.
    pub is_unnamed: bool,
    /// For people.
    pub name: Option<String>,
    pub verb: String,
    pub taskees: Vec<Reference>,
    /// The rest of the task, or why it cannot be read.
    pub detail: Result<TaskDetail, Diagnostic>,
}

/// The verb of a task that only calls another off. No standard has one.
pub const CANCEL: &str = "CANCEL";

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
