//! An exercise of any size: a company attacks another in each square of a rolling, wooded landscape.

use std::fs;
use std::path::Path;

use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_terrain::{Ground, Layout, Terrain};

pub const FILES: [&str; 3] = ["scenario.xml", "order.xml", "terrain.grid"];
const CELL_M: f64 = 20.0;
const ORIGIN: LatLon = LatLon { lat: 60.0, lon: 10.0 };

fn location(point: Vec2) -> String {
    let LatLon { lat, lon } = Plane::at(ORIGIN).to_lat_lon(point);
    format!(
        "<Location><GeodeticCoordinate><Latitude>{lat}</Latitude><Longitude>{lon}</Longitude></GeodeticCoordinate></Location>"
    )
}

fn unit(id: &str, symbol: &str, at: Vec2) -> String {
    format!(
        "<Entity><ActorEntity><CollectiveEntity><MilitaryOrganization><Unit><UUID>{id}</UUID>\
         <APP6CSymbol><APP6C-SIDC>{symbol}</APP6C-SIDC></APP6CSymbol>\
         <CurrentState><PhysicalState>{}</PhysicalState></CurrentState>\
         </Unit></MilitaryOrganization></CollectiveEntity></ActorEntity></Entity>",
        location(at)
    )
}

fn task(id: &str, verb: &str, goal: Vec2) -> String {
    format!(
        "<Task><ManeuverWarfareTask><UUID>T{id}</UUID><PerformingEntity>{id}</PerformingEntity>\
         <TaskActionCode>{verb}</TaskActionCode>{}</ManeuverWarfareTask></Task>",
        location(goal)
    )
}

/// The same hills and woods in every square.
fn terrain(columns: usize, rows: usize, square_m: f64) -> Terrain {
    let cells = |squares: usize| squares * (square_m / CELL_M) as usize;
    let layout =
        Layout { origin: ORIGIN, cell_m: CELL_M, columns: cells(columns), rows: cells(rows) };
    let wave = |cell: usize, count: f64| {
        let Vec2 { x, y } = layout.to_cells(layout.centre_of(cell))
            * (count * std::f64::consts::TAU * CELL_M / square_m);
        x.sin() * y.cos()
    };
    let heights: Vec<f32> = (0..layout.cells()).map(|cell| 20.0 * wave(cell, 2.0) as f32).collect();
    let ground = |cell| if wave(cell, 5.0) > 0.6 { Ground::Forest } else { Ground::Open };
    Terrain::new(layout, &heights, (0..layout.cells()).map(ground).collect())
}

/// Writes the [`FILES`] of so many squares from west to east, and from south to north.
pub fn write(folder: &Path, (columns, rows): (usize, usize), square_m: f64) -> std::io::Result<()> {
    let (mut units, mut tasks) = (String::new(), String::new());
    for square in 0..columns * rows {
        let from_middle =
            |index: usize, count: usize| (index as f64 + 0.5 - count as f64 / 2.0) * square_m;
        let middle =
            Vec2::new(from_middle(square % columns, columns), from_middle(square / columns, rows));
        let (blue, red) = (format!("B{square}"), format!("R{square}"));
        let [start, goal] = [-0.375, 0.125].map(|share| middle + Vec2::NORTH * (share * square_m));
        units += &(unit(&blue, "SFGPUCIZ---E---", start) + &unit(&red, "SHGPUCIZ---E---", goal));
        tasks += &(task(&blue, "SEIZE", goal) + &task(&red, "RETAIN", goal));
    }
    let wrap =
        |body: &str, parts: &str| format!("<MessageBody><{body}>{parts}</{body}></MessageBody>");
    fs::write(folder.join("scenario.xml"), wrap("C2SIMInitializationBody", &units))?;
    fs::write(folder.join("order.xml"), wrap("OrderBody", &tasks))?;
    fs::write(folder.join("terrain.grid"), terrain(columns, rows, square_m).to_bytes())
}
