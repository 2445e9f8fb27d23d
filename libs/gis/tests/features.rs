//! GeoJSON, and how its features are drawn.

use std::fs;

use sandtable_gis::{Layer, Prepared, prepare};
use sandtable_terrain::Ground;

use crate::fixtures::{Folder, assert_warnings, at, ground, sample};

fn layer() -> Layer {
    Layer::read(&sample("ground.geojson")).unwrap()
}

fn prepared() -> Prepared {
    prepare(&[layer()], &[]).unwrap()
}

#[test]
fn tags_give_the_kinds_of_ground_and_alone_they_lie_flat() {
    let prepared = prepared();
    assert_warnings(&prepared, &["no heights"]);
    for (lat, lon, expected) in [
        (0.002, 10.002, Ground::Forest),
        (0.005, 10.005, Ground::Open),
        (0.03, 10.01, Ground::Road),
        (0.035, 10.005, Ground::Water),
        (0.002, 10.028, Ground::Swamp),
        (0.015_005, 10.015_005, Ground::Buildings),
        (0.03, 10.03, Ground::Open),
    ] {
        assert_eq!(ground(&prepared, lat, lon), Some(expected), "{lat} {lon}");
    }
}

#[test]
fn what_is_understood_and_ignored_is_counted() {
    let survey = layer().survey().unwrap();
    assert_eq!(survey.counts.iter().map(|count| count.1).collect::<Vec<_>>(), [1, 1, 1, 1, 1, 4]);
    assert!(survey.details[1].contains("1 highway=footway, 1 waterway=canal in a tunnel"));
}

#[test]
fn a_slanting_road_goes_from_edge_to_edge_of_its_cells_over_a_river() {
    let terrain = prepared().terrain;
    let layout = *terrain.layout();
    let cell = |lat, lon| layout.cell_at(terrain.plane().project(at(lat, lon))).unwrap();
    let is_road = |cell: &usize| terrain.ground_at(layout.centre_of(*cell)) == Some(Ground::Road);
    let east_or_north = |&cell: &usize| [cell + 1, cell + layout.columns].into_iter().find(is_road);
    let end = std::iter::successors(Some(cell(0.02, 10.0)), east_or_north).last();
    assert_eq!(end, Some(cell(0.04, 10.02)));
}

#[test]
fn features_that_miss_the_heights_get_a_warning() {
    // The second is on the far side of the Earth, which projects onto the same place.
    for corner in [at(0.0, 11.0), at(-0.05, -170.05)] {
        let prepared =
            prepare(&[Folder::new().tile(corner, 10, |_, _| 5.0), layer()], &[]).unwrap();
        assert_warnings(&prepared, &["nothing in"]);
        assert_eq!(prepared.terrain.layout().cell_m, 20.0);
    }
}

#[test]
fn only_degrees_are_taken() {
    let (folder, text) = (Folder::new(), fs::read_to_string(sample("ground.geojson")).unwrap());
    let with_crs = |name: &str| {
        text.replacen('{', &format!(r#"{{"crs": {{"properties": {{"name": "{name}"}}}},"#), 1)
    };
    assert_eq!(
        folder.layer("a.json", with_crs("urn:ogc:def:crs:OGC:1.3:CRS84")).dialect(),
        "GeoJSON"
    );
    let error = folder.error("a.json", with_crs("urn:ogc:def:crs:EPSG::25833"));
    assert!(error.contains("EPSG::25833") && error.contains("ogr2ogr"), "{error}");
    let error = folder.error("a.json", text.replace("[10.02, 0.04]", "[500000, 6600000]"));
    assert!(error.contains("coordinate system") && error.contains("a.json:3:1"), "{error}");
}
