//! C2SIM, as the schemas of 2024 and later have it. Those differ in their namespaces and headers.

pub(crate) mod order;
pub(crate) mod reports;
pub(crate) mod scenario;

use sandtable_geo::LatLon;
use uuid::Uuid;

use super::graphic_id;
use super::xml::Xml;
use crate::model::{Graphic, Role};
use crate::symbol::Symbol;
use crate::{Command, Dialect, id_key};

const SYSTEM: &str = "Sandtable";
/// Stands for any sender or receiver.
const NOBODY: Uuid = Uuid::nil();

fn namespace(dialect: Dialect) -> String {
    let version = if dialect == Dialect::C2sim2 { "2.0.0-cwix2026" } else { "1.1" };
    format!("xmlns=\"http://www.sisostds.org/schemas/C2SIM/{version}\"")
}

/// The message's own id is made of `subject`, so that the same input is always written alike.
fn message(dialect: Dialect, subject: &str, act: &str, body: impl FnOnce(&mut Xml)) -> String {
    let id = id_key(&format!("message {subject}"));
    Xml::document("Message", &namespace(dialect), |xml| {
        xml.nest("C2SIMHeader", |xml| {
            xml.leaves("CommunicativeActTypeCode", (dialect != Dialect::C2sim2).then_some(act));
            xml.leaf("ConversationID", id);
            xml.leaf("FromSendingSystem", SYSTEM);
            xml.leaf("MessageID", id);
            xml.leaf("Protocol", "SISO-STD-C2SIM");
            xml.leaf("ProtocolVersion", if dialect == Dialect::C2sim2 { "2.0.0" } else { "1.0.2" });
            xml.leaf("ToReceivingSystem", "ALL");
        });
        xml.nest("MessageBody", body);
    })
}

pub(crate) fn command(command: &Command) -> String {
    Xml::document("MessageBody", &namespace(Dialect::C2sim), |xml| {
        let path = format!("SystemMessageBody/{}", command.name());
        match command {
            Command::Speed(speed) => xml.leaf(&format!("{path}/SimulationRealtimeMultiple"), speed),
            _ => xml.leaf(&path, ""),
        }
    })
}

fn location(xml: &mut Xml, at: LatLon) {
    xml.nest("Location/GeodeticCoordinate", |xml| {
        xml.leaf("Latitude", at.lat);
        xml.leaf("Longitude", at.lon);
    });
}

fn graphic(xml: &mut Xml, graphic: &Graphic) {
    let class = match graphic.role {
        Role::Objective | Role::Area => "TacticalArea",
        Role::Boundary => "Line/Boundary",
        Role::Point => "Point",
        Role::Screen => "TaskGraphic",
        Role::Route | Role::Axis | Role::PhaseLine | Role::Other => "Line/Route",
    };
    // The class alone would make a route of a line that is none.
    let keeps_its_role = |it: &Symbol| it.role().is_some() || graphic.role != Role::Other;
    let symbol = graphic.symbol.clone().filter(keeps_its_role);
    xml.nest(&format!("Entity/PhysicalEntity/MapGraphic/TacticalGraphic/{class}"), |xml| {
        xml.leaf("APP6CSymbol/APP6C-SIDC", symbol.unwrap_or(Symbol::of_role(graphic.role)).code());
        xml.leaves("Name", graphic.labels.last());
        xml.leaf("UUID", id_key(&graphic_id(graphic)));
        xml.nest("CurrentState/PhysicalState", |xml| {
            graphic.points.iter().for_each(|&point| location(xml, point));
        });
    });
}
