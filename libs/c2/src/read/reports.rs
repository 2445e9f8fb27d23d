//! Reports of positions, sightings and tasks, in C-BML and C2SIM.

use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::{find_reference, position, time};
use crate::Affiliation;
use crate::id::{from_label, plainest};
use crate::model::{Documents, When};
use crate::report::{Content, Progress, Readiness, Report, State};

/// IBML09 and Phase 1 Light differ little but in where they keep the reporter and the time.
pub(super) fn cbml(body: Element, documents: &mut Documents) {
    for element in body.find_all("Report") {
        let text = |name| element.find(name).and_then(first_text).map(from_label);
        let content = match (element.find("GeneralStatusReport"), element.find("TaskStatusReport"))
        {
            (Some(status), _) => state(status, documents).map(|state| {
                let subject = text("Executer").unwrap_or_default();
                let state = State { subject, type_name: text("Context"), ..state };
                let is_own = text("ReporterWho").is_some_and(|who| who == state.subject);
                match state.hostility {
                    Some(Affiliation::Hostile) if !is_own => Content::Sighting(state),
                    _ => Content::Position(state),
                }
            }),
            (_, Some(status)) => task_status(status, text("TaskID"), "TaskStatus", documents),
            _ => ignore(element, documents),
        };
        let time = when(element.find("When").or(element.find("AbsoluteReportedWhen")), documents);
        documents.reports.extend(content.map(|content| Report {
            id: text("ReportID").or(text("ReportingData")).unwrap_or_default(),
            time,
            reporter: text("ReporterWho").or(text("Executer")).unwrap_or_default(),
            content,
        }));
    }
}

pub(super) fn c2sim(body: Element, documents: &mut Documents) {
    let sender = find_reference(body, "ReportingEntity").or(find_reference(body, "FromSender"));
    let id = body.child_text("ReportID").unwrap_or_default();
    for element in body.find_all("ReportContent").flat_map(Element::children) {
        let subject = find_reference(element, "SubjectEntity");
        let reporter = subject.or(sender.clone()).unwrap_or_default();
        let contents = match element.name() {
            "PositionReportContent" => Vec::from_iter(
                state(element, documents)
                    .map(|state| Content::Position(State { subject: reporter.clone(), ..state })),
            ),
            "ObservationReportContent" => sightings(element, documents),
            "TaskStatus" => {
                let task = find_reference(element, "CurrentTask");
                Vec::from_iter(task_status(element, task, "TaskStatusCode", documents))
            }
            _ => Vec::from_iter(ignore(element, documents)),
        };
        let time = when(element.child("TimeOfObservation"), documents);
        let report = |content| Report { id: id.into(), time, reporter: reporter.clone(), content };
        documents.reports.extend(contents.into_iter().map(report));
    }
}

/// Observations of one actor that follow each other make one sighting.
fn sightings(content: Element, documents: &mut Documents) -> Vec<Content> {
    let observations = Vec::from_iter(content.children_named("Observation"));
    let mut found = Vec::new();
    for parts in observations.chunk_by(|a, b| actor(*a).is_some() && actor(*a) == actor(*b)) {
        let text = |name| parts.iter().find_map(|part| part.find_text(name));
        let states = Vec::from_iter(parts.iter().filter_map(|&part| state(part, documents)));
        found.push(Content::Sighting(State {
            subject: plainest(actor(parts[0]), text("Marking")).unwrap_or_default().into(),
            hostility: states.iter().find_map(|state| state.hostility),
            type_name: text("Name").map(String::from),
            location: states.iter().find_map(|state| state.location),
            readiness: states.iter().find_map(|state| state.readiness),
            strength_percent: states.iter().find_map(|state| state.strength_percent),
        }));
    }
    found
}

fn actor(observation: Element<'_>) -> Option<&str> {
    observation.find_text("ActorReference")
}

/// All but the subject and its type. Servers that translate leave one dialect's codes in another.
fn state(element: Element, documents: &mut Documents) -> Option<State> {
    let text = |names: [&str; 2]| names.iter().find_map(|name| element.find_text(name));
    let status = text(["OpStatus", "OperationalStatusCode"]).unwrap_or_default();
    let readiness = Readiness::ALL.into_iter().find(|it| is_one_of(status, it.codes()));
    if readiness.is_none() && !["", "NKN"].contains(&status) {
        let message = format!("the operational status {status:?} is taken as not known");
        documents.warnings.push(Diagnostic::warning(message).at(element.place()));
    }
    let strength = documents.note(position::optional_number(element.find("StrengthPercentage")))?;
    Some(State {
        hostility: text(["Hostility", "HostilityStatusCode"]).and_then(Affiliation::from_code),
        location: documents.note(position::first(Some(element)))?,
        readiness,
        strength_percent: strength.map(|percent| percent.round().clamp(0.0, 100.0) as u8),
        ..State::default()
    })
}

fn task_status(
    element: Element,
    task: Option<String>,
    code: &str,
    documents: &mut Documents,
) -> Option<Content> {
    let code = element.child_text(code).unwrap_or_default();
    let started = code.eq_ignore_ascii_case("TASKSTRT").then_some(Progress::InProgress);
    match (task, Progress::ALL.into_iter().find(|it| is_one_of(code, it.codes())).or(started)) {
        (Some(task), Some(progress)) => Some(Content::TaskStatus { task, progress }),
        _ => ignore(element, documents),
    }
}

fn is_one_of(code: &str, codes: [&str; 2]) -> bool {
    codes.iter().any(|known| known.eq_ignore_ascii_case(code))
}

fn ignore(element: Element, documents: &mut Documents) -> Option<Content> {
    let message = "a report that gives no position, sighting or known task status is ignored";
    documents.warnings.push(Diagnostic::warning(message).at(element.place()));
    None
}

/// A report is still worth having without its time.
fn when(element: Option<Element>, documents: &mut Documents) -> Option<When> {
    let warn = |error: Diagnostic| {
        let warning = Diagnostic::warning("a report's time is not a date, and is left out");
        documents.warnings.push(Diagnostic { place: error.place, ..warning });
    };
    time::when(element).map_err(warn).ok().flatten()
}

fn first_text(element: Element<'_>) -> Option<&str> {
    element.with_descendants().map(Element::text).find(|text| !text.is_empty())
}
