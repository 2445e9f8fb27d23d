//! C2SIM scenarios and orders, from the drafts to version 2.0.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::Equipment;

use super::{dependency, find_reference, identity, position, reference, time};
use crate::id::{id_key, plainest};
use crate::model::{
    Dependency, Documents, Graphic, Role, Scenario, Side, Task, TaskDetail, Unit, When,
};
use crate::symbol::{Affiliation, Symbol, echelon_from_word};

/// What a task may hold, whether or not it bears on the simulation.
const TASK_PARTS: &str = "UUID TaskID Name PerformingEntity TaskActionCode TaskNameCode ActionTaskActivityCode \
    Location Route Where MapGraphicID StartTime EndTime ValidTimeInterval Duration RuleOfEngagement \
    ActionTemporalRelationship AffectedEntity DesiredEffectCode TaskFunctionalRelation";

pub(super) fn scenario(body: Element, documents: &mut Documents) {
    let start = documents
        .note(time::when(
            body.child("ScenarioSetting").and_then(|setting| setting.child("DateTime")),
        ))
        .flatten();
    documents.scenarios.push(Scenario { place: body.place(), start, dialect: None });
    documents.sides.extend(
        body.find_all("ForceSide").filter_map(|element| side(element, &mut documents.warnings)),
    );
    let (first, mut superiors) = (documents.units.len(), BTreeMap::new());
    for (element, is_platform) in body.find_all("ActorEntity").flat_map(actors) {
        let Some(unit) = documents.note(unit(element, is_platform, documents)) else { continue };
        let below = element.children_named("Subordinate").filter_map(reference);
        superiors.extend(below.map(|it| (id_key(&it.text), unit.id.clone())));
        documents.warnings.extend(unread_holdings(element));
        documents.units.push(unit);
    }
    for unit in documents.units[first..].iter_mut().filter(|unit| unit.superior.is_none()) {
        unit.superior = superiors.get(&id_key(&unit.id)).cloned();
    }
    graphics(body, None, documents)
}

/// The innermost element of each unit or platform, and whether it is a platform. Some systems put several
/// in one wrapper.
fn actors(entity: Element<'_>) -> Vec<(Element<'_>, bool)> {
    let mut found = Vec::new();
    for wrapper in
        entity.descendants().filter(|it| ["MilitaryOrganization", "Platform"].contains(&it.name()))
    {
        let has_several = wrapper.children().all(|it| it.child("UUID").is_some())
            && wrapper.children().count() > 1;
        let each = if has_several { wrapper.children().collect() } else { vec![wrapper] };
        found.extend(each.into_iter().map(|it| (unwrap(it), wrapper.name() == "Platform")));
    }
    found
}

fn unread_holdings(unit: Element) -> impl Iterator<Item = Diagnostic> {
    let is_reduced = |it: &Element| position::number(*it).is_ok_and(|percent| percent < 100.0);
    let strength = unit.find_all("StrengthPercentage").find(is_reduced).map(|it| {
        Diagnostic::warning(
            "a unit's StrengthPercentage is ignored, and it starts at full strength",
        )
        .at(it.place())
        .help("give it a `strength` in an `override` of the exercise file")
    });
    let resource = unit.child("Resource").map(|it| {
        Diagnostic::warning("a unit's Resource is ignored")
            .at(it.place())
            .help("list its vehicles as Platforms")
    });
    strength.into_iter().chain(resource)
}

pub(super) fn order(body: Element, documents: &mut Documents) {
    let tasks = body.children_named("Task").flat_map(unwrap_tasks);
    let tasks = tasks.map(|element| task(element, &mut documents.warnings)).collect();
    let heading = super::heading(body, ["OrderID", "FromSender", "IssuedTime"]);
    let order = documents.add_order(body.place(), heading, tasks);
    graphics(body, Some(order), documents)
}

/// Each subclass wraps its content in one more element. This finds the innermost.
fn unwrap(element: Element) -> Element {
    let mut children = element.children();
    match (children.next(), children.next()) {
        (Some(only), None) if only.children().next().is_some() => unwrap(only),
        _ => element,
    }
}

/// A `Task` holds tasks of some subclass or, in the first draft, is one.
fn unwrap_tasks(element: Element) -> Vec<Element> {
    let subclasses: Vec<_> =
        element.children().filter(|child| child.name().ends_with("Task")).collect();
    if subclasses.is_empty() { vec![element] } else { subclasses }
}

fn symbol(element: Element) -> Symbol {
    Symbol::new(code(element))
}

fn code(element: Element<'_>) -> Option<&str> {
    element.find_text("SIDCString").or(element.find_text("APP6C-SIDC"))
}

fn side(element: Element, warnings: &mut Vec<Diagnostic>) -> Option<Side> {
    let name = element.child_text("Name");
    let id = element.child_text("UUID").or(name)?;
    let relation =
        |relation| super::relation(relation, "OtherSide", "HostilityStatusCode", warnings);
    Some(Side {
        id: id.into(),
        name: name.unwrap_or(id).into(),
        allegiance: None,
        affiliation: element.child_text("SideHostilityCode").and_then(Affiliation::from_code),
        relations: element.children_named("ForceSideRelation").filter_map(relation).collect(),
    })
}

fn unit(element: Element, is_platform: bool, documents: &Documents) -> Result<Unit, Diagnostic> {
    let (id, name) = identity(element.child_text("UUID"), element.child_text("Name"), documents);
    let symbol = match element.name() {
        "Aircraft" => symbol(element).in_dimension(b'A'),
        "SurfaceVessel" => symbol(element).in_dimension(b'S'),
        "SubsurfaceVessel" => symbol(element).in_dimension(b'U'),
        _ => symbol(element),
    };
    let type_name = element.find_text("EntityTypeName").or(element.find_text("EntityTypeString"));
    let item = is_platform.then(|| Equipment {
        type_name: type_name.unwrap_or_default().into(),
        function: symbol.function(),
        quantity: 1,
    });
    Ok(Unit {
        place: element.place(),
        id,
        name,
        echelon: symbol.echelon().or(element.child_text("EchelonCode").and_then(echelon_from_word)),
        symbol,
        side: find_reference(element, "Side"),
        superior: find_reference(element, "Superior"),
        position: position::first(element.child("CurrentState"))?,
        heading_degrees: position::optional_number(element.find("HeadingAngle"))?,
        item,
    })
}

fn graphics(body: Element, order: Option<usize>, documents: &mut Documents) {
    for wrapper in body.find_all("TacticalGraphic") {
        let element = unwrap(wrapper);
        let by_shape = match element.name() {
            "TacticalArea" => Role::Area,
            "Route" => Role::Route,
            "Point" | "TaskGraphic" => Role::Point,
            _ => Role::Other,
        };
        let Some(points) = documents.note(position::all(element)) else { continue };
        let labels = ["UUID", "Name"].into_iter().filter_map(|label| element.child_text(label));
        documents.graphics.push(Graphic {
            labels: labels.map(String::from).collect(),
            order,
            role: symbol(element).role().unwrap_or(by_shape),
            symbol: code(element).map(|code| Symbol::new(Some(code))),
            points,
        });
    }
}

fn task(element: Element, warnings: &mut Vec<Diagnostic>) -> Task {
    let text = |names: &[&str]| names.iter().find_map(|name| element.child_text(name));
    let verb = text(&["TaskActionCode", "TaskNameCode", "ActionTaskActivityCode"]);
    let taskees = element.children_named("PerformingEntity").map(|e| e.child("Name").unwrap_or(e));
    let taskees = taskees.filter_map(reference).collect();
    let name = element.child_text("Name");
    let id = plainest(text(&["UUID", "TaskID"]), name);
    let task = super::task(element, id, verb, taskees, detail(element, warnings));
    Task { name: name.map(String::from), ..task }
}

fn detail(element: Element, warnings: &mut Vec<Diagnostic>) -> Result<TaskDetail, Diagnostic> {
    super::warn_of_unknown_parts(element, TASK_PARTS, warnings);
    let mut detail = TaskDetail {
        graphics: element.children_named("MapGraphicID").filter_map(reference).collect(),
        rules: (element.children_named("RuleOfEngagement").flat_map(Element::with_descendants))
            .find(|part| !part.text().is_empty())
            .or(element.find("WeaponRuleOfEngagementCode"))
            .map(rules)
            .transpose()?
            .unwrap_or_default(),
        duration: time::duration(element.child("Duration"))?,
        affected: element.children_named("AffectedEntity").filter_map(reference).collect(),
        ..TaskDetail::default()
    };
    for name in ["Route", "Where", "Location"] {
        for place in element.children_named(name) {
            detail.route.extend(position::all(place)?);
        }
    }
    match element.find("StartTime").map(moment).transpose()? {
        Some(Moment::Fixed(start)) => detail.start = start,
        Some(Moment::Relative(dependency)) => detail.dependencies.push(dependency),
        None => {}
    }
    match element.find("EndTime").map(moment).transpose()? {
        Some(Moment::Fixed(end)) => detail.end = end,
        Some(Moment::Relative(Dependency { task, .. })) => {
            warnings.push(super::relative_end(task.place));
        }
        None => {}
    }
    for relation in element.children_named("ActionTemporalRelationship") {
        let code = relation.child_text("ActionTemporalAssociationCode");
        let other = relation.child("TemporalAssociationWithAction").and_then(reference);
        let delay = time::duration(relation.child("Duration"))?.unwrap_or_default();
        detail
            .dependencies
            .extend(other.and_then(|other| dependency(code, other, delay, warnings)));
    }
    for relation in element.children_named("TaskFunctionalRelation") {
        match relation.child_text("TaskFunctionalAssociationCode").unwrap_or_default() {
            code if code.eq_ignore_ascii_case("IMO") => {
                detail.amends = relation.child("FunctionalAssociationWithTask").and_then(reference);
            }
            code => warnings.push(
                Diagnostic::warning(format!("the functional relation {code:?} is ignored"))
                    .at(relation.place()),
            ),
        }
    }
    Ok(detail)
}

enum Moment {
    Fixed(Option<When>),
    Relative(Dependency),
}

/// A delay with no event to count from counts from the start of the scenario.
fn moment(element: Element) -> Result<Moment, Diagnostic> {
    let Some(relative) = element.child("RelativeTime").or(element.child("SimulationTime")) else {
        return time::when(Some(element)).map(Moment::Fixed);
    };
    let is_amount = |part: &Element| {
        !part.text().is_empty()
            && !["Name", "EventReference", "TimeReferenceCode"].contains(&part.name())
    };
    let delay =
        time::duration(relative.with_descendants().find(is_amount))?.unwrap_or(Duration::ZERO);
    let after_end = match relative.child_text("TimeReferenceCode").map(str::to_lowercase).as_deref()
    {
        Some("intervalendtime") => true,
        Some("intervalstarttime") | None => false,
        Some(_) => {
            return Err(relative
                .error("its TimeReferenceCode is neither IntervalStartTime nor IntervalEndTime"));
        }
    };
    Ok(match relative.child("EventReference").and_then(reference) {
        Some(task) => Moment::Relative(Dependency { task, after_end, delay }),
        None => Moment::Fixed(Some(When::AfterStart(delay))),
    })
}

fn rules(code: Element) -> Result<RulesOfEngagement, Diagnostic> {
    match code.text().to_uppercase().as_str() {
        "" => Ok(RulesOfEngagement::Unspecified),
        "ROEFREE" => Ok(RulesOfEngagement::FireAtWill),
        "ROETIGHT" => Ok(RulesOfEngagement::FireWhenFiredUpon),
        "ROEHOLD" => Ok(RulesOfEngagement::HoldFire),
        _ => Err(code
            .error(format!("{:?} is not a rule of engagement", code.text()))
            .help("the rules are ROEFree, ROETight and ROEHold")),
    }
}
