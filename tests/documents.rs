//! Small C2SIM documents for tests. Places are kilometres east and north of one origin.

use sandtable_geo::{LatLon, Plane, Vec2};
use serde_json::Value;

use crate::harness::{Desk, number};

fn plane() -> Plane {
    Plane::at(LatLon { lat: 60.0, lon: 10.0 })
}

/// Where a unit of a summary is.
pub fn place(unit: &Value) -> Vec2 {
    plane().project(LatLon { lat: number(unit, "lat"), lon: number(unit, "lon") }) * 1e-3
}

/// The place of a point anywhere within some thousand kilometres.
pub fn place_of(lat: f64, lon: f64) -> (f64, f64) {
    let Vec2 { x, y } = plane().project(LatLon { lat, lon }) * 1e-3;
    (x, y)
}

fn location((x, y): (f64, f64)) -> String {
    let LatLon { lat, lon } = plane().to_lat_lon(Vec2::new(x, y) * 1e3);
    format!(
        "<Location><GeodeticCoordinate><Latitude>{lat}</Latitude><Longitude>{lon}</Longitude></GeodeticCoordinate></Location>"
    )
}

pub const BLUE_BATTALION: &str = "SFGPUCIZ---F---";
pub const BLUE_COMPANY: &str = "SFGPUCIZ---E---";
pub const BLUE_PLATOON: &str = "SFGPUCIZ---D---";
pub const RED_PLATOON: &str = "SHGPUCIZ---D---";
pub const RED_TRUCKS: &str = "SHGPUS-----D---";
pub const RED_TANK_COMPANY: &str = "SHGPUCA----E---";

pub fn unit(id: &str, symbol: &str, superior: &str, at: (f64, f64)) -> String {
    format!(
        "<Entity><ActorEntity><CollectiveEntity><MilitaryOrganization><Unit><UUID>{id}</UUID>\
         <EntityDescriptor><Superior>{superior}</Superior></EntityDescriptor>\
         <APP6CSymbol><APP6C-SIDC>{symbol}</APP6C-SIDC></APP6CSymbol>\
         <CurrentState><PhysicalState>{}</PhysicalState></CurrentState>\
         </Unit></MilitaryOrganization></CollectiveEntity></ActorEntity></Entity>",
        location(at)
    )
}

pub fn task(id: &str, unit: &str, verb: &str, route: &[(f64, f64)], more: &str) -> String {
    format!(
        "<Task><ManeuverWarfareTask><UUID>{id}</UUID><PerformingEntity>{unit}</PerformingEntity>\
         <TaskActionCode>{verb}</TaskActionCode>{}{more}</ManeuverWarfareTask></Task>",
        route.iter().copied().map(location).collect::<String>()
    )
}

/// Starts a task that long after the `Start` or the `End` of another, or of the scenario for `""`.
pub fn after(other: &str, event: &str, delay: &str) -> String {
    format!(
        "<StartTime><RelativeTime><DelayTimeAmount>{delay}</DelayTimeAmount><EventReference>{other}</EventReference>\
         <TimeReferenceCode>Interval{event}Time</TimeReferenceCode></RelativeTime></StartTime>"
    )
}

pub fn rules(code: &str) -> String {
    format!(
        "<RuleOfEngagement><WeaponRuleOfEngagementCode>{code}</WeaponRuleOfEngagementCode></RuleOfEngagement>"
    )
}

/// Writes `scenario.xml` and `order.xml`, with a unit or a task on each line from the second.
pub fn write(desk: &Desk, units: &[String], tasks: &[String]) {
    let wrap = |body: &str, parts: &[String]| {
        format!("<MessageBody><{body}>\n{}\n</{body}></MessageBody>", parts.join("\n"))
    };
    desk.write("scenario.xml", &wrap("C2SIMInitializationBody", units));
    desk.write("order.xml", &wrap("OrderBody", tasks));
}

pub fn play(units: &[String], tasks: &[String]) -> Value {
    let desk = Desk::new();
    write(&desk, units, tasks);
    desk.run(&["scenario.xml", "order.xml", "--in-process"])
}
