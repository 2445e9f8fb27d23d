//! C-BML reports, in the IBML09 and the Phase 1 Light schema.

use sandtable_geo::LatLon;

use super::xml::Xml;
use super::{ibml, time};
use crate::Affiliation;
use crate::id::to_label;
use crate::report::{Content, Report, State};

const LIGHT_NAMESPACE: &str = "xmlns=\"http://www.sisostds.org/schemas/c-bml/1.0\"";

pub(crate) fn document(reports: &[Report], is_light: bool) -> String {
    let (root, namespace) =
        if is_light { ("CBMLReport", LIGHT_NAMESPACE) } else { ("BMLReport", ibml::NAMESPACE) };
    Xml::document(root, namespace, |xml| {
        for report in reports {
            xml.nest("Report", |xml| Entry { report, is_light }.write(xml));
        }
    })
}

struct Entry<'a> {
    report: &'a Report,
    is_light: bool,
}

impl Entry<'_> {
    fn write(&self, xml: &mut Xml) {
        let Report { id, time, reporter, content } = self.report;
        let is_task = matches!(content, Content::TaskStatus { .. });
        let kind = if is_task { "TaskStatusReport" } else { "GeneralStatusReport" };
        xml.leaf("CategoryOfReport", "StatusReport");
        xml.leaf("TypeOfReport", kind);
        if self.is_light {
            xml.nest("ReportHeader", |xml| {
                xml.leaf("ReporterWho/OID", reporter);
                xml.nest("ReportingData", |xml| {
                    xml.leaf("OID", id);
                    xml.leaf("ReportingDataCategoryCode", "REP");
                });
                xml.leaf("AbsoluteReportedWhen/EffectiveStartDateTime", time::compact(*time));
            });
        }
        xml.nest(&format!("StatusReport/{kind}"), |xml| match content {
            Content::Position(state) => self.general_status(xml, state, Affiliation::Friendly),
            Content::Sighting(state) => self.general_status(xml, state, Affiliation::Hostile),
            Content::TaskStatus { task, progress } => {
                let executer = if self.is_light { "Executer" } else { "Executer/Taskee" };
                xml.leaf("ReportID", self.label(id));
                xml.leaf("When", time::compact(*time));
                xml.leaf("TaskID", self.label(task));
                xml.leaf(&format!("{executer}/UnitID"), self.label(reporter));
                xml.leaf("TaskStatus", progress.codes()[0]);
            }
        });
    }

    fn general_status(&self, xml: &mut Xml, state: &State, usual: Affiliation) {
        let reporter = if self.is_light { "ReporterWho/OID" } else { "ReporterWho/UnitID" };
        xml.leaf(reporter, self.label(&self.report.reporter));
        xml.leaves("Context", state.type_name.iter().map(|name| self.label(name)));
        xml.leaf("Hostility", state.hostility.unwrap_or(usual).code());
        xml.leaf("Executer/UnitID", self.label(&state.subject));
        xml.leaf("OpStatus", state.readiness.map_or("NKN", |it| it.codes()[0]));
        if let Some(location) = state.location {
            xml.nest("WhereLocation", |xml| self.location(xml, location));
        }
        xml.leaf("When", time::compact(self.report.time));
        xml.leaf("ReportID", self.label(&self.report.id));
        xml.nest("Credibility", |xml| {
            xml.leaf("Source", "EYOBSN");
            xml.leaf("Reliability", "A");
            xml.leaf("Certainty", "RPTFCT");
        });
    }

    fn location(&self, xml: &mut Xml, location: LatLon) {
        if !self.is_light {
            return ibml::gdc(xml, location);
        }
        xml.nest("LocationLight/PointLight/GDC/SpecificPoint", |xml| {
            xml.leaf("Latitude", format_args!("{:.6}", location.lat));
            xml.leaf("Longitude", format_args!("{:.6}", location.lon));
        });
    }

    fn label(&self, id: &str) -> String {
        if self.is_light { id.into() } else { to_label(id) }
    }
}
