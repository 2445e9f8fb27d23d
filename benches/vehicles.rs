//! How the cost grows with the number of vehicles: `cargo bench --bench vehicles`.
//!
//! A company attacks another in each square of a rolling, wooded landscape, and a larger exercise has
//! more squares. Each run is the whole `sandtable run --in-process` command.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_terrain::{Ground, Layout, Terrain};

const RUNS: usize = 7;
/// The squares along the sides of the two exercises.
const SIZES: [(usize, usize); 2] = [(2, 5), (10, 10)];
const SQUARE_M: f64 = 4000.0;
const CELL_M: f64 = 20.0;
const ORIGIN: LatLon = LatLon { lat: 60.0, lon: 10.0 };
const TARGET_RATIO: f64 = 13.0;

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
fn terrain(columns: usize, rows: usize) -> Terrain {
    let cells = |squares: usize| squares * (SQUARE_M / CELL_M) as usize;
    let layout =
        Layout { origin: ORIGIN, cell_m: CELL_M, columns: cells(columns), rows: cells(rows) };
    let wave = |cell: usize, count: f64| {
        let Vec2 { x, y } = layout.to_cells(layout.centre_of(cell))
            * (count * std::f64::consts::TAU * CELL_M / SQUARE_M);
        x.sin() * y.cos()
    };
    let heights: Vec<f32> = (0..layout.cells()).map(|cell| 20.0 * wave(cell, 2.0) as f32).collect();
    let ground = |cell| if wave(cell, 5.0) > 0.6 { Ground::Forest } else { Ground::Open };
    Terrain::new(layout, &heights, (0..layout.cells()).map(ground).collect())
}

fn write(folder: &Path, (columns, rows): (usize, usize)) -> std::io::Result<()> {
    let (mut units, mut tasks) = (String::new(), String::new());
    for square in 0..columns * rows {
        let from_middle =
            |index: usize, count: usize| (index as f64 + 0.5 - count as f64 / 2.0) * SQUARE_M;
        let middle =
            Vec2::new(from_middle(square % columns, columns), from_middle(square / columns, rows));
        let (blue, red) = (format!("B{square}"), format!("R{square}"));
        let (start, goal) = (middle - Vec2::NORTH * 1500.0, middle + Vec2::NORTH * 500.0);
        units += &(unit(&blue, "SFGPUCIZ---E---", start) + &unit(&red, "SHGPUCIZ---E---", goal));
        tasks += &(task(&blue, "SEIZE", goal) + &task(&red, "RETAIN", goal));
    }
    let wrap =
        |body: &str, parts: &str| format!("<MessageBody><{body}>{parts}</{body}></MessageBody>");
    fs::write(folder.join("scenario.xml"), wrap("C2SIMInitializationBody", &units))?;
    fs::write(folder.join("order.xml"), wrap("OrderBody", &tasks))?;
    fs::write(folder.join("terrain.grid"), terrain(columns, rows).to_bytes())
}

/// The seconds that a run took, with the number of vehicles and of those lost.
fn run(folder: &Path, cgf: &str) -> Result<(f64, [u64; 2]), Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    command.current_dir(folder).args([
        "run",
        "scenario.xml",
        "order.xml",
        "terrain.grid",
        "--cgf",
        cgf,
    ]);
    let started = Instant::now();
    let output = command.args(["--in-process", "--until=20m", "--out=out", "--force"]).output()?;
    let seconds = started.elapsed().as_secs_f64();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let summary: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("out/summary.json"))?)?;
    let sides = summary["sides"].as_array().ok_or("the summary has no sides")?;
    Ok((
        seconds,
        ["vehicles", "lost"].map(|key| sides.iter().filter_map(|side| side[key].as_u64()).sum()),
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    folders.iter().zip(SIZES).try_for_each(|(folder, size)| write(folder.path(), size))?;
    for cgf in ["entity", "aggregate"] {
        println!("Twenty minutes of battle with the {cgf} CGF, median of {RUNS}:");
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..RUNS {
            for (runs, folder) in runs.iter_mut().zip(&folders) {
                runs.push(run(folder.path(), cgf)?);
            }
        }
        let [small, large] = runs.map(|mut runs| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (seconds, [vehicles, lost]) = runs[RUNS / 2];
            println!("  {vehicles:5} vehicles, {lost:4} lost: {seconds:.3} s");
            seconds
        });
        let (ratio, verdict) =
            (large / small, if large / small <= TARGET_RATIO { "met" } else { "MISSED" });
        println!("  {ratio:.1}× the time, target ≤ {TARGET_RATIO}×: {verdict}");
    }
    Ok(())
}
