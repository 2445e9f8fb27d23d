//! C2SIM reports. They keep to what every edition since 1.0.0 has.

use super::{NOBODY, location, message};
use crate::report::{Content, Report, State};
use crate::write::time;
use crate::write::xml::Xml;
use crate::{Dialect, id_key};

/// A document has one reporter, and only a position names a subject of its own.
pub(crate) fn documents(reports: &[Report], dialect: Dialect) -> Vec<String> {
    let is_position = |report: &Report| matches!(report.content, Content::Position(_));
    let go_together = |a: &Report, b: &Report| match (is_position(a), is_position(b)) {
        (false, false) => a.reporter == b.reporter,
        (one, other) => one && other,
    };
    reports.chunk_by(go_together).map(|reports| document(reports, dialect)).collect()
}

fn document(reports: &[Report], dialect: Dialect) -> String {
    let (id, reporter) = (&reports[0].id, id_key(&reports[0].reporter));
    message(dialect, id, "Inform", |xml| {
        xml.nest("DomainMessageBody/ReportBody", |xml| {
            xml.leaf("FromSender", reporter);
            xml.leaf("ToReceiver", NOBODY);
            reports.iter().for_each(|report| xml.nest("ReportContent", |xml| content(xml, report)));
            xml.leaf("ReportID", id_key(id));
            xml.leaf("ReportingEntity", reporter);
        });
    })
}

fn content(xml: &mut Xml, report: &Report) {
    let class = match report.content {
        Content::Position(_) => "PositionReportContent",
        Content::Sighting(_) => "ObservationReportContent",
        Content::TaskStatus { .. } => "TaskStatus",
    };
    xml.nest(class, |xml| {
        xml.leaf("TimeOfObservation/DateTime/IsoDateTime", time::iso(report.time));
        match &report.content {
            Content::Position(state) => {
                health(xml, state);
                state.location.into_iter().for_each(|at| location(xml, at));
                xml.leaf("SubjectEntity", id_key(&state.subject));
            }
            Content::Sighting(state) => observations(xml, state),
            Content::TaskStatus { task, progress } => {
                xml.leaf("CurrentTask", id_key(task));
                xml.leaf("TaskStatusCode", progress.codes()[1]);
            }
        }
    });
}

fn observations(xml: &mut Xml, state: &State) {
    let subject = id_key(&state.subject);
    let mut observe = |path: &str, content: &dyn Fn(&mut Xml)| {
        xml.nest(path, |xml| {
            xml.leaf("ActorReference", subject);
            content(xml);
        })
    };
    if let Some(at) = state.location {
        observe("Observation/LocationObservation", &|xml| location(xml, at));
    }
    observe("Observation/NameObservation", &|xml| {
        xml.leaves("HostilityStatusCode", state.hostility.map(|it| it.code()));
        xml.leaf("Marking", &state.subject);
        xml.leaf("Name", state.type_name.as_deref().unwrap_or_default());
    });
    if state.readiness.is_some() || state.strength_percent.is_some() {
        observe("Observation/HealthObservation", &|xml| health(xml, state));
    }
}

fn health(xml: &mut Xml, state: &State) {
    let code = state.readiness.map(|it| it.codes()[1]);
    xml.leaves("EntityHealthStatus/OperationalStatus/OperationalStatusCode", code);
    xml.leaves("EntityHealthStatus/Strength/StrengthPercentage", state.strength_percent);
}
