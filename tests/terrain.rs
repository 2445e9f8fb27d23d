//! `sandtable terrain`, and terrain files in `sandtable check` and `sandtable run`.

use std::fs;

use sandtable_geo::{LatLon, UtmZone};
use serde_json::{Value, json};

use crate::documents::{self, BLUE_PLATOON, task, unit};
use crate::harness::{Desk, corpus, find, list, project, text};

fn sample(name: &str) -> String {
    project("libs/gis/tests/samples").join(name).display().to_string()
}

fn probe(file: &str, at: &str) -> Value {
    let output = Desk::new().call(&["terrain", "probe", file, "--at", at, "--json"]);
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:#?}"))
}

#[test]
fn a_probe_gives_a_height_a_void_or_an_error() {
    let file = sample("degrees-nan.tif");
    assert_eq!(probe(&file, "-33.0015,-69.9995"), json!({ "elevation_m": 120.0 }));
    assert_eq!(probe(&file, "-33.0025, -69.9965"), json!({ "elevation_m": null }));
    let call = |at| Desk::new().call(&["terrain", "probe", &file, "--at", at]);
    assert_eq!(call("-33.0015,-69.9995").stdout, "120 m\n");
    let outside = call("33,70");
    assert!(outside.code == Some(1) && outside.stderr.contains("latitude -33.0180 to -33.0000"));
    assert_eq!(call("91,0").code, Some(2));
}

#[test]
fn check_says_what_terrain_files_hold() {
    let [heights, features, swiss] = ["utm.asc", "ground.geojson", "swiss.tif"].map(sample);
    let output = Desk::new().call(&["check", "--json", &heights, &features, &swiss]);
    let lines: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().all(|line| line["kind"] == "terrain"));
    assert_eq!(lines[0]["dialect"], "ESRI ASCII");
    assert_eq!(lines[0]["counts"], json!({ "columns": 20, "rows": 18, "voids": 1 }));
    assert!(lines[0]["details"].to_string().contains("UTM 19S"));
    assert_eq!(lines[1]["counts"]["ignored_features"], 4);
    assert!(lines[2]["errors"].to_string().contains("unknown coordinate system"));
    assert_eq!(output.code, Some(1));
}

/// Whether a picture of these files has each of the colours.
fn draw<const N: usize>(desk: &Desk, file: &str, colours: [[u8; 3]; N]) -> [bool; N] {
    const LEGEND_ROWS: usize = 96;
    let output = desk.call(&["terrain", "draw", file, "--out", "map.png"]);
    assert_eq!(output.code, Some(0), "{output:#?}");
    let file = std::io::Cursor::new(fs::read(desk.path("map.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let legend_bytes = reader.next_frame(&mut bytes).unwrap().line_size * LEGEND_ROWS;
    let map = bytes[..bytes.len() - legend_bytes].as_chunks().0;
    colours.map(|colour| map.contains(&colour))
}

#[test]
fn files_are_drawn_with_their_features_and_a_run_with_both_sides() {
    let (road, water, blue, red) = ([120, 72, 24], [110, 178, 236], [0, 60, 230], [225, 20, 20]);
    let desk = Desk::new();
    assert_eq!(draw(&desk, &sample("ground.geojson"), [road, water, blue]), [true, true, false]);
    desk.run(&["--until", "5m", "--in-process"]);
    assert_eq!(draw(&desk, "out", [blue, red]), [true, true]);
}

#[test]
fn a_task_off_the_terrain_is_warned_of_at_its_line_and_fails_alone() {
    let desk = Desk::new();
    let header = "ncols 10 nrows 10 xllcorner 9.95 yllcorner 59.95 cellsize 0.01".to_owned();
    desk.write("flat.asc", &(header + &" 0".repeat(100)));
    desk.write("flat.prj", "EPSG:4326");
    documents::write(
        &desk,
        &[unit("A", BLUE_PLATOON, "", (0.0, 0.0)), unit("B", BLUE_PLATOON, "", (1.0, 0.0))],
        &[
            task("Near", "A", "MOVE", &[(0.0, 1.0)], ""),
            task("Far", "B", "MOVE", &[(1.0, 30.0), (1.0, 31.0)], ""),
        ],
    );
    let summary = desk.run(&["scenario.xml", "order.xml", "flat.asc", "--in-process"]);
    assert_eq!(find(&summary, "tasks", "Near")["status"], "completed");
    let far = find(&summary, "tasks", "Far");
    assert!(text(far, "reason").ends_with("it is off the terrain"), "{far}");
    let warnings = list(&summary, "warnings").iter().filter_map(Value::as_str);
    let off: Vec<_> = warnings.filter(|warning| warning.contains("off the terrain")).collect();
    assert!(
        matches!(off[..], [one] if one.contains("task Far") && one.contains("order.xml:3")),
        "{off:?}"
    );
}

/// The columns are file, latitude, longitude, elevation, row, column, x and y.
fn expected() -> Vec<Vec<String>> {
    let table = fs::read_to_string(corpus("terrain/EXPECTED.tsv")).unwrap();
    let rows = table.lines().filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|row| row.split('\t').map(String::from).collect()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn probes_agree_with_gdal() {
    assert!(!expected().is_empty());
    for row in expected() {
        let found = probe(&corpus(&format!("terrain/{}", row[0])), &row[1..3].join(","));
        match (found["elevation_m"].as_f64(), row[3].parse::<f64>()) {
            (Some(found), Ok(expected)) => assert!((found - expected).abs() < 1e-3, "{row:?}"),
            (found, _) => assert_eq!((found, &row[3][..]), (None, "nodata"), "{row:?}"),
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn utm_agrees_with_proj() {
    let zone = UtmZone::new(32, true).unwrap();
    let rows: Vec<_> = expected().into_iter().filter(|row| row[0].contains("utm32")).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [lat, lon, x, y] = [1, 2, 6, 7].map(|column| row[column].parse::<f64>().unwrap());
        let [east, north] = zone.project(LatLon { lat, lon });
        assert!((east - x).hypot(north - y) < 3e-3, "{row:?}");
        assert!(zone.to_lat_lon([x, y]).distance(LatLon { lat, lon }) < 3e-3, "{row:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_that_are_cut_are_refused() {
    let desk = Desk::new();
    fs::copy(corpus("terrain/derived/finse_utm32.prj"), desk.path("finse_utm32.prj")).unwrap();
    let mut rows = expected();
    rows.dedup_by_key(|row| row[0].clone());
    for row in rows {
        let bytes = fs::read(corpus(&format!("terrain/{}", row[0]))).unwrap();
        let name = row[0].rsplit('/').next().unwrap();
        for length in [100, bytes.len() / 2, bytes.len() - 20] {
            fs::write(desk.path(name), &bytes[..length]).unwrap();
            let output = desk.call(&["terrain", "probe", name, "--at", &row[1..3].join(",")]);
            assert!(output.code == Some(1) && output.stderr.contains(name), "{length} {output:#?}");
        }
    }
}
