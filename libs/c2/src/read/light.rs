//! C-BML orders in the Phase 1 Light schema.

use std::collections::BTreeMap;

use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::{dependency, position, reference, time};
use crate::model::{Documents, Graphic, Role, TaskDetail};

/// What a task may hold, whether or not it bears on the simulation.
const TASK_PARTS: &str = "TaskID TaskeeWhoRef ActivityCode TaskWhenLight AtWhere RouteWhereLight AffectedWhoLight \
    WhyLight TaskControlMeasures TaskLocalExtensions";
/// The elements that stand for a place which is given elsewhere in the order.
const REFERENCES: [&str; 3] = ["AtWhereRef", "RouteRef", "PointReference"];
/// Enough for a route of places that are points which refer to others, and no more.
const MAX_REFERENCE_DEPTH: usize = 4;
/// The most points that references may blow one place up to.
const MAX_POINTS: usize = 100_000;

/// The places of an order that have an id.
struct Places<'a>(BTreeMap<&'a str, Element<'a>>);

pub(super) fn order(body: Element, documents: &mut Documents) {
    let gives_a_place = |element: &Element| {
        ["LocationLight", "SpecificPoint", "FromWhere"]
            .iter()
            .any(|name| element.child(name).is_some())
    };
    let mut places = Places(BTreeMap::new());
    for element in body.descendants().filter(gives_a_place) {
        if let Some(id) = element.child_text("OID") {
            places.0.entry(id).or_insert(element);
        }
    }
    let task = |element: Element| {
        let taskees = element.children_named("TaskeeWhoRef").filter_map(reference).collect();
        let detail = detail(element, &places, &mut documents.warnings);
        super::task(
            element,
            element.child_text("TaskID"),
            element.child_text("ActivityCode"),
            taskees,
            detail,
        )
    };
    let tasks = body.find_all("Task").map(task).collect();
    let heading = super::heading(body, ["OrderID", "TaskerWho", "OrderIssuedWhen"]);
    let order = Some(documents.add_order(body.place(), heading, tasks));
    for measure in body.find_all("ControlMeasure") {
        let label = measure.find_text("OID").unwrap_or_default();
        match places.points(measure, 0) {
            Ok(points) => documents.graphics.push(Graphic {
                labels: vec![label.into()],
                order,
                role: role(measure, label),
                symbol: None,
                points,
            }),
            Err(error) => documents.errors.push(error),
        }
    }
}

fn detail(
    element: Element,
    places: &Places,
    warnings: &mut Vec<Diagnostic>,
) -> Result<TaskDetail, Diagnostic> {
    super::warn_of_unknown_parts(element, TASK_PARTS, warnings);
    let date = |name| super::date_in(element.find(name));
    let span = ["MaximumDuration", "EstimatedDuration", "MinimumDuration"]
        .into_iter()
        .find_map(|name| element.find(name));
    let is_latest = super::is_latest_start(element.find_text("StartTimeQualifierCode"));
    let mut detail = TaskDetail {
        start: date("TaskStartWhenLight")?.or(date("StartSpecifiedTime")?).filter(|_| !is_latest),
        end: date("TaskEndWhenLight")?.or(date("EndSpecifiedTime")?),
        duration: time::duration(span)?,
        graphics: element.children_named("TaskControlMeasures").filter_map(reference).collect(),
        affected: element
            .children_named("AffectedWhoLight")
            .filter_map(|who| reference(who.child("ObjectRef")?))
            .collect(),
        ..TaskDetail::default()
    };
    for place in
        element.children().filter(|child| ["AtWhere", "RouteWhereLight"].contains(&child.name()))
    {
        match REFERENCES.iter().find_map(|name| reference(place.child(name)?)) {
            Some(named) if !places.0.contains_key(named.text.as_str()) => {
                detail.graphics.push(named)
            }
            _ if places.is_surface(place) => detail.area = places.points(place, 0)?,
            _ => detail.route.extend(places.points(place, 0)?),
        }
    }
    for relative in element.find_all("StartRelativeTimeLight") {
        let other =
            ["TaskRef", "EventRef"].into_iter().find_map(|name| reference(relative.child(name)?));
        let other = other.ok_or_else(|| relative.error("its start is relative, but to no task"))?;
        let delay = time::duration(relative.child("ReferenceDuration"))?.unwrap_or_default();
        let code = relative.child_text("StartTemporalAssociationCategoryCode");
        detail.dependencies.extend(dependency(code, other, delay, warnings));
    }
    warnings.extend(
        element.find("EndRelativeTimeLight").map(|relative| super::relative_end(relative.place())),
    );
    Ok(detail)
}

/// The schema gives a measure no category, so a line's is read from the first word of its id.
fn role(measure: Element, label: &str) -> Role {
    let word = label.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_uppercase();
    let has = |name| measure.find(name).is_some();
    match word.as_str() {
        _ if has("SpecificRoute") || has("CorridorArea") => Role::Route,
        "OBJ" | "OBJECTIVE" if has("Surface") => Role::Objective,
        _ if has("Surface") => Role::Area,
        _ if has("PointLight") => Role::Point,
        "PL" | "PHASE" | "LD" | "LOD" => Role::PhaseLine,
        "BDRY" | "BDY" | "BOUNDARY" => Role::Boundary,
        "ROUTE" | "AXIS" => Role::Route,
        _ => Role::Other,
    }
}

impl Places<'_> {
    fn is_surface(&self, place: Element) -> bool {
        let named = place.child_text("AtWhereRef").and_then(|id| self.0.get(id));
        named
            .unwrap_or(&place)
            .child("LocationLight")
            .is_some_and(|location| location.child("Surface").is_some())
    }

    /// The points in an element, with those that it refers to, and each moved by its displacement.
    fn points(&self, element: Element, depth: usize) -> Result<Vec<LatLon>, Diagnostic> {
        if REFERENCES.contains(&element.name()) {
            return match self.0.get(element.text()) {
                Some(&named) if depth < MAX_REFERENCE_DEPTH => self.points(named, depth + 1),
                Some(_) => {
                    Err(element.error(format!("the place {:?} refers to itself", element.text())))
                }
                None => Err(element
                    .error(format!("the order has no place {:?}", element.text()))
                    .suggest(element.text(), self.0.keys().copied())),
            };
        }
        let mut points = Vec::from_iter(position::position(element)?);
        for child in element.children() {
            points.extend(self.points(child, depth)?);
            if points.len() > MAX_POINTS {
                return Err(element.error(format!("this place has more than {MAX_POINTS} points")));
            }
        }
        if let Some(displacement) = element.child("Displacement") {
            let along = |name| {
                position::optional_number(displacement.child(name)).map(Option::unwrap_or_default)
            };
            let shift = Vec2::new(along("XCoordinateDimension")?, along("YCoordinateDimension")?);
            points.iter_mut().for_each(|point| *point = Plane::at(*point).to_lat_lon(shift));
            if !points.iter().all(|point| point.is_on_earth()) {
                return Err(displacement.error("this displacement leads off the Earth"));
            }
        }
        Ok(points)
    }
}
