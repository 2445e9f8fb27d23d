//! Small C2SIM documents for tests. Places are kilometres east and north of one origin.

use sandtable_fom::rpr::{Spatial, Value as _};
use sandtable_geo::{Geocentric, LatLon, Plane, Vec2};
use sandtable_recording::Recording;
use sandtable_terrain::{Ground, Layout, Terrain};
use serde_json::Value;

use crate::harness::{Desk, number};

const ORIGIN: LatLon = LatLon { lat: 60.0, lon: 10.0 };

pub fn plane() -> Plane {
    Plane::at(ORIGIN)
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
pub const RED_TANKS: &str = "SHGPUCA----D---";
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

pub const OBJECTIVE: &str = "GFGPOAO--------";
pub const PHASE_LINE: &str = "GFGPGLP--------";
pub const BOUNDARY: &str = "GFGPGLB--------";

/// It goes among the tasks.
pub fn graphic(id: &str, symbol: &str, points: &[(f64, f64)]) -> String {
    format!(
        "<TacticalGraphic><Line><UUID>{id}</UUID><SIDCString>{symbol}</SIDCString>{}</Line></TacticalGraphic>",
        points.iter().copied().map(location).collect::<String>()
    )
}

/// Has a task refer to a graphic.
pub fn using(graphic: &str) -> String {
    format!("<MapGraphicID>{graphic}</MapGraphicID>")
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
    desk.write("scenario.xml", &wrap("C2SIMInitializationBody", units));
    desk.write("order.xml", &wrap("OrderBody", tasks));
}

pub fn wrap(body: &str, parts: &[String]) -> String {
    format!("<MessageBody><{body}>\n{}\n</{body}></MessageBody>", parts.join("\n"))
}

/// Writes `ground.grid`, of 10 km square. Its kind of ground and its height go by the kilometres east and north.
pub fn write_ground(
    desk: &Desk,
    ground: impl Fn(f64, f64) -> Ground,
    height: impl Fn(f64, f64) -> f32,
) {
    let layout = Layout { origin: ORIGIN, cell_m: 20.0, columns: 500, rows: 500 };
    let centres = (0..layout.cells()).map(|cell| layout.centre_of(cell) * 1e-3);
    let heights = Vec::from_iter(centres.clone().map(|at| height(at.x, at.y)));
    let terrain = Terrain::new(layout, &heights, centres.map(|at| ground(at.x, at.y)).collect());
    std::fs::write(desk.path("ground.grid"), terrain.to_bytes()).unwrap();
}

/// Each position that a vehicle of the run in `out` showed.
pub fn vehicle_positions(desk: &Desk) -> Vec<Geocentric> {
    let recording = Recording::open(&desk.path("out/recording.mcap")).unwrap();
    let batches = recording.steps().unwrap().flat_map(|step| step.unwrap().batches);
    // Of a vehicle's attributes, only `Spatial` is sent alone.
    let moves = batches.filter(|batch| batch.audience == "truth" && batch.members.len() == 1);
    let mut positions = Vec::new();
    for batch in moves {
        let values = sandtable_broker::wire::rows(&batch).flat_map(|row| row.values());
        positions.extend(
            values.map(|(_, bytes)| Geocentric(Spatial::decode(bytes).unwrap().location.0)),
        );
    }
    positions
}

pub fn play(units: &[String], tasks: &[String]) -> Value {
    let desk = Desk::new();
    write(&desk, units, tasks);
    desk.run(&["scenario.xml", "order.xml", "--in-process"])
}
