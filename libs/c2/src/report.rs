//! C-BML reports in the IBML09 schema.

use std::fmt::Write as _;
use std::io;

use jiff::Timestamp;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use sandtable_geo::LatLon;

/// One thing to tell the C2 system.
#[derive(Clone, Debug)]
pub struct Report {
    /// Unique in the exercise.
    pub id: u64,
    /// When it held.
    pub time: Timestamp,
    /// The id of the unit that reports.
    pub reporter: String,
    /// What it reports.
    pub content: Content,
}

/// What a [`Report`] says.
#[derive(Clone, Debug)]
pub enum Content {
    /// Where the reporter is.
    Position {
        /// Its centre.
        location: LatLon,
        /// The share of its vehicles that are left, from 0 to 1.
        strength: f64,
    },
    /// An enemy vehicle.
    Sighting {
        /// The side's number for it.
        track: u32,
        /// Its type, such as `T-72`.
        type_name: String,
        /// Where it was seen.
        location: LatLon,
        /// Whether it was seen to be destroyed.
        destroyed: bool,
    },
    /// How one of the reporter's tasks stands.
    TaskStatus {
        /// The task's id in the order.
        task: String,
        /// How it stands.
        progress: Progress,
    },
}

/// How a task stands.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// It has started.
    InProgress,
    /// It is done.
    Complete,
    /// It started, and failed.
    Aborted,
    /// It will not start.
    Cancelled,
}

type Xml = Writer<Vec<u8>>;

/// A `BMLReport` document. The schema wants at least one report in it.
pub fn to_ibml(reports: &[Report]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("BMLReport")
        .with_attribute(("xmlns", "http://netlab.gmu.edu/IBML"))
        .write_inner_content(|xml| {
            reports.iter().try_for_each(|report| write_report(xml, report))
        })?;
    Ok([&xml.into_inner()[..], b"\n"].concat())
}

fn write_report(xml: &mut Xml, report: &Report) -> io::Result<()> {
    let is_task = matches!(report.content, Content::TaskStatus { .. });
    let kind = if is_task { "TaskStatusReport" } else { "GeneralStatusReport" };
    nest(xml, &["Report"], &|xml| {
        leaves(xml, &[("CategoryOfReport", "StatusReport"), ("TypeOfReport", kind)])?;
        nest(xml, &["StatusReport", kind], &|xml| match &report.content {
            Content::Position { location, strength } => {
                let subject = Subject { id: &report.reporter, context: None, hostility: "FR" };
                write_general_status(
                    xml,
                    report,
                    &subject,
                    operational_status(*strength),
                    *location,
                )
            }
            Content::Sighting { track, type_name, location, destroyed } => {
                let subject = Subject {
                    id: &format!("TRACK-{track}"),
                    context: Some(type_name),
                    hostility: "HO",
                };
                write_general_status(
                    xml,
                    report,
                    &subject,
                    if *destroyed { "NOP" } else { "OPR" },
                    *location,
                )
            }
            Content::TaskStatus { task, progress } => {
                write_task_status(xml, report, task, *progress)
            }
        })
    })
}

/// Who a general status report is about.
struct Subject<'a> {
    id: &'a str,
    context: Option<&'a str>,
    hostility: &'a str,
}

fn write_general_status(
    xml: &mut Xml,
    report: &Report,
    subject: &Subject,
    status: &str,
    at: LatLon,
) -> io::Result<()> {
    write_unit(xml, &["ReporterWho"], &report.reporter)?;
    if let Some(context) = subject.context {
        leaves(xml, &[("Context", &label(context))])?;
    }
    leaves(xml, &[("Hostility", subject.hostility)])?;
    write_unit(xml, &["Executer"], subject.id)?;
    leaves(xml, &[("OpStatus", status)])?;
    // The schema leaves out -180, and reads it as a 32-bit float.
    let lon = if at.lon as f32 <= -180.0 { 180.0 } else { at.lon };
    nest(xml, &["WhereLocation", "GDC"], &|xml| {
        leaves(xml, &[("Latitude", &format!("{:.6}", at.lat)), ("Longitude", &format!("{lon:.6}"))])
    })?;
    leaves(xml, &[("When", &date(report.time)), ("ReportID", &report.id.to_string())])?;
    nest(xml, &["Credibility"], &|xml| {
        leaves(xml, &[("Source", "EYOBSN"), ("Reliability", "A"), ("Certainty", "RPTFCT")])
    })
}

fn write_task_status(
    xml: &mut Xml,
    report: &Report,
    task: &str,
    progress: Progress,
) -> io::Result<()> {
    let (id, time) = (report.id.to_string(), date(report.time));
    leaves(xml, &[("ReportID", &id), ("When", &time), ("TaskID", &label(task))])?;
    write_unit(xml, &["Executer", "Taskee"], &report.reporter)?;
    let code = match progress {
        Progress::InProgress => "IPR",
        Progress::Complete => "COM",
        Progress::Aborted => "ABO",
        Progress::Cancelled => "CANCLD",
    };
    leaves(xml, &[("TaskStatus", code)])
}

fn write_unit(xml: &mut Xml, path: &[&str], id: &str) -> io::Result<()> {
    nest(xml, path, &|xml| leaves(xml, &[("UnitID", &label(id))]))
}

fn nest(
    xml: &mut Xml,
    path: &[&str],
    content: &dyn Fn(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let Some((name, rest)) = path.split_first() else { return content(xml) };
    xml.create_element(*name).write_inner_content(|xml| nest(xml, rest, content)).map(drop)
}

fn leaves(xml: &mut Xml, leaves: &[(&str, &str)]) -> io::Result<()> {
    leaves.iter().try_for_each(|(name, text)| {
        xml.create_element(*name).write_text_content(BytesText::new(text)).map(drop)
    })
}

/// Operational, substantially or marginally operational, or not operational.
fn operational_status(strength: f64) -> &'static str {
    match strength {
        0.9.. => "OPR",
        0.6.. => "SOPS",
        _ if strength > 0.0 => "MOPS",
        _ => "NOP",
    }
}

fn date(time: Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%S%.3f").to_string()
}

/// The schema's labels allow few characters. Any other is written as its code point, like `_xF8_`.
fn label(text: &str) -> String {
    text.chars().fold(String::new(), |mut label, character| {
        if character.is_ascii_alphanumeric() || "/._ -".contains(character) {
            label.push(character);
        } else {
            let _ = write!(label, "_x{:X}_", u32::from(character));
        }
        label
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_status_has_the_schemas_labels_and_date() {
        let report = Report {
            id: 7,
            time: "2026-06-01T06:00:01.5Z".parse().unwrap(),
            reporter: "Bodø <1>".into(),
            content: Content::TaskStatus { task: "T1".into(), progress: Progress::Aborted },
        };
        let xml = String::from_utf8(to_ibml(&[report]).unwrap()).unwrap();
        for expected in
            [">Bod_xF8_ _x3C_1_x3E_</UnitID>", ">20260601060001.500</When>", ">ABO</TaskStatus>"]
        {
            assert!(xml.contains(expected), "{xml}");
        }
    }
}
