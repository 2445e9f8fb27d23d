//! C-BML orders in the IBML09 schema.

use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::{dependency, position, time};
use crate::id::from_label;
use crate::model::{Documents, Graphic, Reference, Role, Task, TaskDetail};

/// What a task may hold, whether or not it bears on the simulation.
const TASK_PARTS: &str = "TaskID ReferenceTaskID TaskeeWho What Where StartWhen EndWhen AffectedWho Why TaskControlMeasures";

pub(super) fn order(body: Element, documents: &mut Documents) {
    let tasks =
        body.descendants().filter(|element| matches!(element.name(), "GroundTask" | "AirTask"));
    let tasks = tasks.map(|element| task(element, &mut documents.warnings)).collect();
    let mut heading = super::heading(body, ["OrderID", "TaskerWho", "OrderIssuedWhen"]);
    for label in heading.id.iter_mut().chain(&mut heading.tasker) {
        *label = from_label(label);
    }
    let order = Some(documents.add_order(body.place(), heading, tasks));
    for element in body.find_all("ControlMeasure") {
        let labels =
            ["WhereID", "WhereLabel"].into_iter().filter_map(|name| element.find_text(name));
        let labels = labels.map(from_label).collect();
        let graphic = documents.note(points(element)).map(|points| Graphic {
            labels,
            order,
            role: role(element),
            symbol: None,
            points,
        });
        documents.graphics.extend(graphic);
    }
}

fn reference(element: Element) -> Option<Reference> {
    super::reference(element).map(|it| Reference { text: from_label(&it.text), ..it })
}

fn task(element: Element, warnings: &mut Vec<Diagnostic>) -> Task {
    let taskees = element.children_named("TaskeeWho").flat_map(|who| who.find_all("UnitID"));
    let (id, verb) = (element.child_text("TaskID").map(from_label), element.find_text("WhatCode"));
    super::task(
        element,
        id.as_deref(),
        verb,
        taskees.filter_map(reference).collect(),
        detail(element, warnings),
    )
}

fn detail(element: Element, warnings: &mut Vec<Diagnostic>) -> Result<TaskDetail, Diagnostic> {
    let date = |name| super::date_in(element.child(name));
    let mut detail =
        TaskDetail { start: date("StartWhen")?, end: date("EndWhen")?, ..Default::default() };
    super::warn_of_unknown_parts(element, TASK_PARTS, warnings);
    detail.amends = element.child("ReferenceTaskID").and_then(reference);
    detail.affected = element
        .children_named("AffectedWho")
        .flat_map(|who| who.find_all("UnitID"))
        .filter_map(reference)
        .collect();
    if super::is_latest_start(element.find_text("StartTimeQualifier")) {
        detail.start = None;
    }
    for place in element.children_named("Where") {
        match (role(place), points(place)?) {
            (_, points) if points.is_empty() => {
                detail.graphics.extend(place.child("WhereID").and_then(reference))
            }
            (Role::Objective | Role::Area, points) => detail.area = points,
            (_, points) => detail.route.extend(points),
        }
    }
    let labels =
        element.descendants().filter(|e| matches!(e.name(), "ControlMeasureLabel" | "LocationID"));
    detail.graphics.extend(labels.filter_map(reference));
    for relative in
        element.children_named("StartWhen").flat_map(|when| when.find_all("RelativeWhen"))
    {
        let other = ["TaskID", "RelativeWhenReferenceTaskID"]
            .into_iter()
            .find_map(|name| relative.child(name).and_then(reference))
            .ok_or_else(|| relative.error("its start is relative, but to no task"))?;
        let delay = time::duration(relative.child("ReferenceDuration"))?.unwrap_or_default();
        detail.dependencies.extend(dependency(
            relative.child_text("Qualifier"),
            other,
            delay,
            warnings,
        ));
    }
    if let Some(relative) = element.child("EndWhen").and_then(|when| when.child("RelativeWhen")) {
        warnings.push(super::relative_end(relative.place()));
    }
    Ok(detail)
}

fn role(place: Element) -> Role {
    let code = |name| place.find_text(name).unwrap_or_default().to_uppercase();
    match (code("WhereCategory").as_str(), code("WhereClass").as_str()) {
        ("OBJECTIVEAREA", _) => Role::Objective,
        ("PHASELINE" | "LINEOFDEPARTURE", _) => Role::PhaseLine,
        ("BOUNDARYLINE", _) => Role::Boundary,
        (_, "SURFAC") => Role::Area,
        (_, "PT") => Role::Point,
        ("ROUTE" | "MAINSUPPLYROUTE" | "ALTERNATESUPPLYROUTE" | "", _) => Role::Route,
        _ => Role::Other,
    }
}

/// The points of a `Where`: From, Via and To whatever their order, and numbered ones by number.
fn points(place: Element) -> Result<Vec<LatLon>, Diagnostic> {
    let mut parts: Vec<(f64, Element)> = Vec::new();
    for element in place.descendants() {
        let number = element.attribute("Sequence").or(element.attribute("seq"));
        let rank = match element.name() {
            "From" => f64::NEG_INFINITY,
            "To" | "Towards" => f64::INFINITY,
            "WhereLocation" | "Waypoint" | "Along" => {
                number.and_then(|n| n.parse().ok()).unwrap_or(0.0)
            }
            _ => continue,
        };
        parts.push((rank, element));
    }
    if parts.is_empty() {
        return position::all(place);
    }
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let lists = parts.into_iter().map(|(_, part)| position::all(part));
    Ok(lists.collect::<Result<Vec<_>, Diagnostic>>()?.concat())
}
