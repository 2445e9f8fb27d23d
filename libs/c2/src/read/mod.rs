//! A reader for each dialect, and what they share.

mod c2sim;
mod ibml;
mod msdl;
mod position;
mod time;

use std::time::Duration;

use sandtable_input::xml::{Element, Tree};
use sandtable_input::{Diagnostic, Source};

use crate::Fragment;
use crate::model::{CANCEL, Dependency, Documents, Order, Reference, Task, TaskDetail};
use crate::symbol::Affiliation;

/// How far back a warning is sought before it is given again.
const RECENT_WARNINGS: usize = 100;

type Reader = fn(Element, &mut Documents) -> Result<(), Diagnostic>;

/// The element that makes a document what it is, however it is wrapped.
const READERS: [(&str, Reader); 6] = [
    ("MilitaryScenario", msdl::scenario),
    ("C2SIMInitializationBody", c2sim::scenario),
    ("ObjectInitializationBody", c2sim::scenario),
    ("OrderBody", c2sim::order),
    ("C2SIM_Order", c2sim::order),
    ("OrderPush", ibml::order),
];

pub(crate) fn document(source: &Source, documents: &mut Documents) -> Result<(), Diagnostic> {
    let tree = Tree::parse(source)?;
    let root = tree.root();
    if read_bodies(root, documents)? == 0 {
        if let Some(light) =
            std::iter::once(root).chain(root.descendants()).find(|e| e.name() == "CBMLOrder")
        {
            return Err(light
                .error("orders in C-BML Phase 1 Light cannot be read")
                .help("use IBML09 or C2SIM"));
        }
        return Err(root
            .error(format!("this <{}> holds no scenario or order that can be read", root.name()))
            .help("a scenario is MSDL or C2SIM, and an order is C-BML (IBML09) or C2SIM"));
    }
    Ok(())
}

/// Reads a fragmentary order, and makes a task of each of its cancellations.
pub(crate) fn fragment(fragment: &Fragment, documents: &mut Documents) -> Result<(), Diagnostic> {
    let (scenarios, orders) = (documents.scenarios.len(), documents.orders.len());
    for (id, place) in &fragment.cancelled {
        let (id, verb, detail) = (id.trim().into(), CANCEL.into(), Ok(TaskDetail::default()));
        let tasks = vec![Task { place: place.clone(), id, verb, taskees: Vec::new(), detail }];
        documents.orders.push(Order { place: place.clone(), tasks, issued: None });
    }
    fragment.order.iter().try_for_each(|source| document(source, documents))?;
    documents.orders[orders..].iter_mut().for_each(|order| order.issued = Some(fragment.issued));
    match documents.scenarios.get(scenarios) {
        None => Ok(()),
        Some(scenario) => Err(Diagnostic::error("a fragmentary order cannot hold a scenario")
            .at(scenario.place.clone())
            .help("list this file under `documents`")),
    }
}

/// Reads each outermost body, and returns how many there were.
fn read_bodies(element: Element, documents: &mut Documents) -> Result<usize, Diagnostic> {
    match READERS.iter().find(|(name, _)| *name == element.name()) {
        Some((_, read)) => read(element, documents).map(|()| 1),
        None => element.children().map(|child| read_bodies(child, documents)).sum(),
    }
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
    let id =
        id.or(name).map_or_else(|| format!("unit-{}", documents.units.len() + 1), String::from);
    let name = name.map_or_else(|| id.clone(), String::from);
    (id, name)
}

fn task(
    element: Element,
    id: Option<&str>,
    verb: Option<&str>,
    taskees: Vec<Reference>,
    detail: Result<TaskDetail, Diagnostic>,
) -> Task {
    let place = element.place();
    let id = id.map_or_else(|| format!("line-{}", place.line()), String::from);
    let detail = match (verb, taskees.is_empty()) {
        (None, _) => Err(element.error("it has no verb")),
        (Some(verb), true) if !verb.eq_ignore_ascii_case(CANCEL) => {
            Err(element.error("it names no unit to do it"))
        }
        _ => detail,
    };
    Task { place, id, verb: verb.unwrap_or_default().into(), taskees, detail }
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

/// The side that a relation is with, and whether it is hostile.
fn relation(
    relation: Element,
    other: &str,
    code: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Option<(String, bool)> {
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
    Some((find_reference(relation, other)?, affiliation == Affiliation::Hostile))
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
