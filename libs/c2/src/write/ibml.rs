//! C-BML orders in the IBML09 schema.

use std::time::Duration;

use sandtable_geo::LatLon;
use sandtable_proto::bml::RulesOfEngagement;

use super::xml::Xml;
use super::{Draft, Losses, graphic_id, time};
use crate::id::to_label;
use crate::model::{Dependency, Graphic, Role, Task, TaskDetail, When};

pub(super) const NAMESPACE: &str = "xmlns=\"http://netlab.gmu.edu/IBML\"";

pub(crate) fn order(draft: &Draft, losses: &mut Losses) -> String {
    let heading = &draft.documents.orders[draft.index].heading;
    Xml::document("OrderPushIBML", NAMESPACE, |xml| {
        xml.nest("OrderPush", |xml| {
            xml.nest("Task", |xml| {
                for (task, detail) in draft.tasks() {
                    note_losses(draft, task, detail, losses);
                    for taskee in Draft::taskees(task) {
                        xml.nest("GroundTask", |xml| {
                            ground_task(xml, draft, (task, detail), taskee)
                        });
                    }
                }
            });
            xml.leaf("OrderIssuedWhen", time::compact(heading.date));
            xml.leaf("OrderID", to_label(&draft.id()));
            xml.leaf("TaskerWho/UnitID", to_label(heading.tasker.as_deref().unwrap_or_default()));
            control_measures(xml, draft);
        });
    })
}

fn note_losses(draft: &Draft, task: &Task, detail: &TaskDetail, losses: &mut Losses) {
    let conditions = detail.dependencies.len() + usize::from(waits_for_a_time(detail));
    let delays = detail.dependencies.iter().map(|it| When::AfterStart(it.delay));
    let mut times = detail.start.into_iter().chain(detail.end).chain(delays);
    let mut graphics = detail.graphics.iter().filter_map(|it| draft.graphic(it));
    for (is_lost, flaw) in [
        (detail.rules != RulesOfEngagement::Unspecified, "left without rules of engagement"),
        (detail.duration.is_some(), "left without a duration"),
        (conditions > 1, "left with one start condition of several"),
        (detail.affected.len() > 1, "left with one affected unit of several"),
        (!times.all(|it| time::fits(it, Duration::from_millis(1))), "with a time cut short"),
        (
            graphics.any(|it| it.role == Role::Screen && it.order.is_some()),
            "left without the screen graphic, and so screening along the route",
        ),
    ] {
        is_lost.then(|| losses.of_task(task, flaw));
    }
}

fn waits_for_a_time(detail: &TaskDetail) -> bool {
    detail.start.is_some_and(|start| start != When::AfterStart(Duration::ZERO))
}

/// The label of the measure that holds a task's area, if its `Where` is taken by its route.
fn area_label(task: &Task, detail: &TaskDetail) -> Option<String> {
    (!detail.route.is_empty() && !detail.area.is_empty()).then(|| format!("OBJ of {}", task.id))
}

fn ground_task(xml: &mut Xml, draft: &Draft, (task, detail): (&Task, &TaskDetail), taskee: &str) {
    xml.leaf("TaskeeWho/UnitID", to_label(taskee));
    xml.leaf("What/WhatCode", &task.verb);
    let id = format!("WHERE of {}", task.id);
    xml.nest("Where", |xml| match (&detail.route[..], &detail.area[..]) {
        ([], []) => {
            xml.leaf("WhereID", "");
            xml.leaf("RouteWhere/Along/LocationID", "");
        }
        ([], area) => place(xml, [&id; 2], Role::Objective, area),
        (point @ [_], _) => place(xml, [&id; 2], Role::Point, point),
        (route, _) => place(xml, [&id; 2], Role::Route, route),
    });
    xml.nest("StartWhen", |xml| start(xml, detail));
    if detail.end.is_some() {
        xml.nest("EndWhen/WhenTime", |xml| {
            xml.leaf("EndTimeQualifier", "AT");
            xml.leaf("DateTime", time::compact(detail.end));
        });
    }
    xml.leaves("AffectedWho/UnitID", detail.affected.first().map(|it| to_label(&it.text)));
    let named =
        detail.graphics.iter().map(|it| draft.graphic(it).map_or(it.text.clone(), graphic_id));
    let labels = Vec::from_iter(area_label(task, detail).into_iter().chain(named));
    if !labels.is_empty() {
        xml.nest("TaskControlMeasures", |xml| {
            xml.leaves("ControlMeasureLabel", labels.iter().map(|label| to_label(label)));
        });
    }
    xml.leaf("TaskID", to_label(&task.id));
    xml.leaves("ReferenceTaskID", detail.amends.iter().map(|it| to_label(&it.text)));
}

/// The schema has room for one condition. The end of another task tends to come last, and so is kept.
fn start(xml: &mut Xml, detail: &TaskDetail) {
    match detail.dependencies.iter().min_by_key(|it| !it.after_end) {
        Some(Dependency { task, after_end, delay }) => xml.nest("RelativeWhen", |xml| {
            xml.leaf("Qualifier", if *after_end { "STREND" } else { "STRSTR" });
            xml.leaves("ReferenceDuration", (!delay.is_zero()).then(|| time::compact_span(*delay)));
            xml.leaf("TaskID", to_label(&task.text));
        }),
        None => xml.nest("WhenTime", |xml| {
            xml.leaf("StartTimeQualifier", if detail.start.is_some() { "AT" } else { "ASAP" });
            xml.leaf("DateTime", time::compact(detail.start));
        }),
    }
}

fn control_measures(xml: &mut Xml, draft: &Draft) {
    let area = |(task, detail)| Some((area_label(task, detail)?, &detail.area));
    let areas = Vec::from_iter(draft.tasks().filter_map(area));
    if areas.is_empty() && draft.graphics().next().is_none() {
        return;
    }
    xml.nest("ControlMeasures", |xml| {
        for (label, area) in areas {
            xml.nest("ControlMeasure", |xml| place(xml, [&label; 2], Role::Objective, area));
        }
        for graphic @ Graphic { labels, role, points, .. } in draft.graphics() {
            // The schema has no arrows, so an axis becomes the route that it stands for.
            let route = Vec::from_iter(points.iter().rev().skip(1).copied());
            let points = if *role == Role::Axis && !route.is_empty() { &route } else { points };
            let id = graphic_id(graphic);
            let names = [&id, labels.last().unwrap_or(&id)];
            xml.nest("ControlMeasure", |xml| place(xml, names, *role, points));
        }
    });
}

fn place(xml: &mut Xml, [id, label]: [&String; 2], role: Role, points: &[LatLon]) {
    let (category, class, qualifier) = match role {
        Role::Objective => ("OBJECTIVEAREA", "SURFAC", "IN"),
        Role::Area => ("CONTROLAREA", "SURFAC", "IN"),
        Role::Route | Role::Axis => ("ROUTE", "LN", "ALONG"),
        Role::PhaseLine => ("PHASELINE", "LN", "ON"),
        Role::Boundary => ("BOUNDARYLINE", "LN", "ON"),
        Role::Point => ("GENCOORDINATE", "PT", "AT"),
        Role::Screen | Role::Other => ("GENCOORDINATE", "LN", "ON"),
    };
    xml.leaf("WhereID", to_label(id));
    xml.nest("AtWhere/JBMLAtWhere", |xml| {
        xml.leaf("WhereLabel", to_label(label));
        xml.leaf("WhereCategory", category);
        xml.leaf("WhereClass", class);
        xml.nest("WhereValue", |xml| {
            for (number, &point) in points.iter().enumerate() {
                let sequence = format!(" Sequence=\"{number}\"");
                xml.element("WhereLocation", &sequence, |xml| gdc(xml, point));
            }
        });
        xml.leaf("WhereQualifier", qualifier);
    });
}

pub(super) fn gdc(xml: &mut Xml, at: LatLon) {
    xml.nest("GDC", |xml| {
        xml.leaf("Latitude", at.lat);
        // The schema leaves out -180, and reads it as a 32-bit float.
        xml.leaf("Longitude", if at.lon as f32 <= -180.0 { 180.0 } else { at.lon });
    });
}
