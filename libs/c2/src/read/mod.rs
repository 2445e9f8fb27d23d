//! A reader for each dialect, and what they share.

mod c2sim;
mod command;
mod grid;
mod ibml;
mod light;
mod msdl;
mod position;
mod reports;
mod time;

use std::time::Duration;

use sandtable_input::xml::{Element, Tree};
use sandtable_input::{Diagnostic, Place, Source};

use crate::id::plainest;
use crate::model::{CANCEL, Dependency, Documents, Heading, Reference, Task, TaskDetail, When};
use crate::symbol::Affiliation;
use crate::{Dialect, Fragment, Kind};

/// How far back a warning is sought before it is given again.
const RECENT_WARNINGS: usize = 100;

/// A document may have so many of each of these elements, which is twice what a run has of vehicles.
const MAX_OF_A_KIND: usize = 100_000;
const LIMITED: [&str; 14] = [
    "Unit",
    "EquipmentItem",
    "MilitaryOrganization",
    "Platform",
    "ForceSide",
    "TacticalGraphic",
    "ControlMeasure",
    "Task",
    "GroundTask",
    "AirTask",
    "ManeuverWarfareTask",
    "Report",
    "ReportContent",
    "Observation",
];

/// An element that makes a document what it is, however it is wrapped.
pub(crate) struct Body {
    name: &'static str,
    pub kind: Kind,
    dialect: Dialect,
    read: fn(Element, &mut Documents),
}

const fn body(
    name: &'static str,
    kind: Kind,
    dialect: Dialect,
    read: fn(Element, &mut Documents),
) -> Body {
    Body { name, kind, dialect, read }
}

const BODIES: &[Body] = &[
    body("MilitaryScenario", Kind::Scenario, Dialect::Msdl, msdl::scenario),
    body("C2SIMInitializationBody", Kind::Scenario, Dialect::C2sim, c2sim::scenario),
    body("ObjectInitializationBody", Kind::Scenario, Dialect::C2sim, c2sim::scenario),
    body("OrderBody", Kind::Order, Dialect::C2sim, c2sim::order),
    body("C2SIM_Order", Kind::Order, Dialect::C2sim, c2sim::order),
    body("OrderPush", Kind::Order, Dialect::Ibml09, ibml::order),
    body("CBMLOrder", Kind::Order, Dialect::Light, light::order),
    body("ReportBody", Kind::Report, Dialect::C2sim, reports::c2sim),
    body("C2SIM_Report", Kind::Report, Dialect::C2sim, reports::c2sim),
    body("BMLReport", Kind::Report, Dialect::Ibml09, reports::cbml),
    body("CBMLReport", Kind::Report, Dialect::Light, reports::cbml),
    body("SystemCommandBody", Kind::Command, Dialect::C2sim, command::read),
    body("SystemMessageBody", Kind::Command, Dialect::C2sim, command::read),
];

/// Reads a document, and returns what it goes by: a scenario before an order, and so on.
pub(crate) fn document(source: &Source, documents: &mut Documents) -> Option<(Kind, Dialect)> {
    tree(&documents.note(Tree::parse(source))?, documents)
}

pub(crate) fn tree(tree: &Tree, documents: &mut Documents) -> Option<(Kind, Dialect)> {
    let (root, mut found) = (tree.root(), Vec::new());
    documents.note(check_size(root))?;
    let is_version_2 =
        |element: Element| element.attributes().any(|(_, value)| value.contains("/C2SIM/2"));
    for (element, body) in bodies(root) {
        let dialect = match body.dialect {
            Dialect::C2sim if is_version_2(root) || is_version_2(element) => Dialect::C2sim2,
            dialect => dialect,
        };
        let (scenarios, orders) = (documents.scenarios.len(), documents.orders.len());
        (body.read)(element, documents);
        documents.scenarios[scenarios..].iter_mut().for_each(|it| it.dialect = Some(dialect));
        documents.orders[orders..].iter_mut().for_each(|it| it.dialect = Some(dialect));
        found.push((body.kind, dialect));
    }
    let found = found.into_iter().min_by_key(|&(kind, _)| kind).ok_or_else(|| {
        root.error(format!("this <{}> holds no scenario or order that can be read", root.name()))
            .help("a scenario is MSDL or C2SIM, and an order is C-BML or C2SIM")
    });
    documents.note(found)
}

/// Comes before the reading, which takes far more time and memory for each of them.
fn check_size(root: Element) -> Result<(), Diagnostic> {
    let mut counts = [0; LIMITED.len()];
    for element in root.descendants() {
        if let Some(kind) = LIMITED.iter().position(|&name| name == element.name()) {
            counts[kind] += 1;
            if counts[kind] > MAX_OF_A_KIND {
                let name = element.name();
                return Err(element.error(format!("there are more than {MAX_OF_A_KIND} <{name}>")));
            }
        }
    }
    Ok(())
}

/// Reads a document of an exercise, in which a report or a system command has no part.
pub(crate) fn played(source: &Source, documents: &mut Documents) {
    let (errors, warnings) = (documents.errors.len(), documents.warnings.len());
    if let Some((kind @ (Kind::Report | Kind::Command), _)) = document(source, documents) {
        documents.errors.truncate(errors);
        documents.warnings.truncate(warnings);
        let message = format!("this is a {}, and is ignored", kind.name());
        documents.warnings.push(Diagnostic::warning(message).at(source.place(0)));
    }
}

/// What a document that is not well-formed was meant to be, if its tags tell.
pub(crate) fn guess(source: &Source) -> Option<(Kind, Dialect)> {
    let opens = |body: &&Body| {
        ['<', ':'].iter().any(|before| source.text().contains(&format!("{before}{}", body.name)))
    };
    BODIES.iter().find(opens).map(|body| (body.kind, body.dialect))
}

/// Reads a fragmentary order, and makes a task of each of its cancellations.
pub(crate) fn fragment(fragment: &Fragment, documents: &mut Documents) {
    let (scenarios, orders) = (documents.scenarios.len(), documents.orders.len());
    for (id, place) in &fragment.cancelled {
        let (id, verb, detail) = (id.trim().into(), CANCEL.into(), Ok(TaskDetail::default()));
        let task = Task {
            place: place.clone(),
            id,
            is_unnamed: false,
            name: None,
            verb,
            taskees: Vec::new(),
            detail,
        };
        documents.add_order(place.clone(), Heading::default(), vec![task]);
    }
    fragment.order.iter().for_each(|source| played(source, documents));
    for (index, order) in documents.orders.iter_mut().enumerate().skip(orders) {
        order.issued = Some(fragment.issued);
        // An id of our own making must not replace a task that stood on the same line of an earlier order.
        for task in order.tasks.iter_mut().filter(|task| task.is_unnamed) {
            task.id += &format!("-of-order-{}", index + 1);
        }
    }
    if let Some(scenario) = documents.scenarios.get(scenarios) {
        let error = Diagnostic::error("a fragmentary order cannot hold a scenario");
        documents
            .errors
            .push(error.at(scenario.place.clone()).help("list this file under `documents`"));
    }
}

/// The outermost bodies in an element.
pub(crate) fn bodies(element: Element<'_>) -> Vec<(Element<'_>, &'static Body)> {
    match BODIES.iter().find(|body| body.name == element.name()) {
        Some(body) => vec![(element, body)],
        None => element.children().flat_map(bodies).collect(),
    }
}

/// Whether a qualifier makes a date the latest start, which starting at once always meets.
fn is_latest_start(qualifier: Option<&str>) -> bool {
    ["NLT", "BEF", "ASAP", "ASAPNL"]
        .iter()
        .any(|code| qualifier.is_some_and(|it| it.eq_ignore_ascii_case(code)))
}

/// The date in a start or an end, whatever the element that holds it is called. Codes and references are
/// passed over, and so is all of a relative time.
fn date_in(when: Option<Element>) -> Result<Option<When>, Diagnostic> {
    let is_date = |it: &Element| {
        !it.text().is_empty()
            && !["Qualifier", "Code", "ID"].iter().any(|end| it.name().ends_with(end))
    };
    let absolute = |it: &Element| !it.name().contains("Relative");
    let parts = when.into_iter().flat_map(Element::children).filter(absolute);
    let all = parts.flat_map(Element::with_descendants);
    time::when(when.into_iter().chain(all).find(is_date))
}

fn relative_end(place: Place) -> Diagnostic {
    Diagnostic::warning("an end that depends on another task is ignored").at(place)
}

/// A reference, unless the element is empty or holds the UUID of nothing.
fn reference(element: Element) -> Option<Reference> {
    let text = element.text();
    let is_nil = text == "00000000-0000-0000-0000-000000000000";
    (!text.is_empty() && !is_nil).then(|| Reference { text: text.into(), place: element.place() })
}

/// The first reference in an element of that name at any depth.
fn find_reference(within: Element, name: &str) -> Option<String> {
    within.find_all(name).find_map(reference).map(|reference| reference.text)
}

/// A unit's id and name. Each stands in for the other, and a count for both.
fn identity(id: Option<&str>, name: Option<&str>, documents: &Documents) -> (String, String) {
    let id = plainest(id, name)
        .map_or_else(|| format!("unit-{}", documents.units.len() + 1), String::from);
    let name = name.map_or_else(|| id.clone(), String::from);
    (id, name)
}

/// `names` are those of the elements with the order's id, tasker and date. A date that cannot be read is
/// left out in silence, since nothing depends on it.
fn heading(order: Element, [id, tasker, date]: [&str; 3]) -> Heading {
    let text = |name| order.find(name)?.with_descendants().find_map(reference).map(|it| it.text);
    Heading {
        id: text(id),
        tasker: text(tasker),
        date: time::when(order.find(date)).ok().flatten(),
    }
}

fn task(
    element: Element,
    id: Option<&str>,
    verb: Option<&str>,
    taskees: Vec<Reference>,
    detail: Result<TaskDetail, Diagnostic>,
) -> Task {
    let place = element.place();
    let is_unnamed = id.is_none();
    let id = id.map_or_else(|| format!("line-{}", place.line()), String::from);
    let detail = match (verb, taskees.is_empty()) {
        (None, _) => Err(element.error("it has no verb")),
        (Some(verb), true) if !verb.eq_ignore_ascii_case(CANCEL) => {
            Err(element.error("it names no unit to do it"))
        }
        _ => detail,
    };
    Task {
        place,
        id,
        is_unnamed,
        name: None,
        verb: verb.unwrap_or_default().into(),
        taskees,
        detail,
    }
}

/// Warns of a part of a task that is not among those known, since a misspelt one would change its
/// meaning. One warning for each name is enough.
fn warn_of_unknown_parts(task: Element, known: &str, warnings: &mut Vec<Diagnostic>) {
    for part in
        task.children().filter(|part| !known.split_whitespace().any(|name| name == part.name()))
    {
        let message = format!("<{}> in a task is ignored", part.name());
        if !warnings.iter().rev().take(RECENT_WARNINGS).any(|warning| warning.message == message) {
            warnings.push(
                Diagnostic::warning(message)
                    .at(part.place())
                    .suggest(part.name(), known.split_whitespace()),
            );
        }
    }
}

/// The side that a relation is with, and what that side is.
fn relation(
    relation: Element,
    other: &str,
    code: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Option<(String, Affiliation)> {
    let code = relation.child(code)?;
    let Some(affiliation) = Affiliation::from_code(code.text()) else {
        let message = format!("the relation {:?} between two sides is ignored", code.text());
        warnings.push(
            Diagnostic::warning(message)
                .at(code.place())
                .help("the relations are HO, FR and NEUTRL"),
        );
        return None;
    };
    Some((find_reference(relation, other)?, affiliation))
}

/// What a JC3IEDM temporal association says about when a task starts.
fn dependency(
    code: Option<&str>,
    task: Reference,
    delay: Duration,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Dependency> {
    let after_end = match code.unwrap_or_default().to_uppercase().as_str() {
        "STREND" | "STRENE" => true,
        "STRSTR" | "STRSNE" | "SAEAST" | "SASTEA" | "SBEAST" | "SDUREA" | "SDUREB" => false,
        code => {
            let message = format!("the relation {code:?} to task {:?} is ignored", task.text);
            let help = "STREND starts a task after another ends, and STRSTR after it starts";
            warnings.push(Diagnostic::warning(message).at(task.place).help(help));
            return None;
        }
    };
    Some(Dependency { task, after_end, delay })
}
