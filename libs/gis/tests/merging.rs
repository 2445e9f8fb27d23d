//! Cropping, resampling and voids.

use sandtable_geo::UtmZone;
use sandtable_gis::{Layer, prepare};
use sandtable_terrain::Ground;

use crate::fixtures::{Folder, NO_WATER, assert_warnings, at, ground, height, place, sample};

fn slope(lat: f64, lon: f64) -> f64 {
    3000.0 * (lat - 45.0) + 5000.0 * (lon - 7.0)
}

#[test]
fn tiles_of_different_fineness_join_without_a_step() {
    let folder = Folder::new();
    let tiles = [folder.tile(at(45.0, 7.0), 50, slope), folder.tile(at(45.0, 7.1), 200, slope)];
    let prepared = prepare(&tiles, &[]).unwrap();
    assert_warnings(&prepared, &[NO_WATER]);
    assert_eq!(prepared.terrain.layout().cell_m, 39.0);
    for lon in (20..1990).map(|n| 7.0 + f64::from(n) / 10_000.0) {
        assert!((height(&prepared, 45.05, lon) - slope(45.05, lon)).abs() < 0.2, "{lon}");
        assert_eq!(ground(&prepared, 45.05, lon), Some(Ground::Open));
    }
}

#[test]
fn a_file_of_only_two_samples_across_gives_its_heights() {
    let folder = Folder::new();
    for lat in [0.0, 45.0, 70.0] {
        let tile = folder.tile(at(lat, 7.0), 2, |_, _| 120.0);
        let prepared = prepare(&[tile], &[]).unwrap();
        assert_eq!(height(&prepared, lat + 0.05, 7.05), 120.0);
    }
}

#[test]
fn a_utm_raster_is_turned_onto_the_plane() {
    let layers = [Layer::read(&sample("utm-bigtiff.tif")).unwrap()];
    let prepared = prepare(&layers, &[]).unwrap();
    assert_warnings(&prepared, &["has 1 void cell ", NO_WATER]);
    let zone = UtmZone::new(19, false).unwrap();
    for (column, row) in [(2.0, 9.0), (17.0, 3.0), (9.0, 15.0)] {
        let point = zone.to_lat_lon([400_015.0 + 30.0 * column, 6_299_985.0 - 30.0 * row]);
        assert!(
            (height(&prepared, point.lat, point.lon) - (100.0 + column + 20.0 * row)).abs() < 0.5
        );
    }
}

#[test]
fn the_terrain_is_the_places_with_a_margin_as_far_as_there_is_data() {
    let tile = [Folder::new().tile(at(45.0, 7.0), 100, slope)];
    let prepared = prepare(&tile, &[place("unit", 45.000_01, 7.000_01)]).unwrap();
    let is_on = |lat, lon| ground(&prepared, lat, lon).is_some();
    assert!(is_on(45.000_01, 7.000_01) && is_on(45.098, 7.098));
    assert!(!is_on(45.102, 7.01) && !is_on(45.01, 7.102) && !is_on(44.998, 7.01));
}

#[test]
fn a_short_move_keeps_a_bridge_that_is_7_km_to_the_side() {
    let road = r#"{"type": "Feature", "properties": {"highway": "primary"}, "geometry":
        {"type": "LineString", "coordinates": [[10.125, 59.99], [10.125, 60.01]]}}"#;
    let places = [place("unit", 59.982, 10.0), place("task", 60.018, 10.0)];
    let prepared = prepare(&[Folder::new().layer("road.geojson", road)], &places).unwrap();
    assert_eq!(ground(&prepared, 60.0, 10.125), Some(Ground::Road));
    assert!(prepared.terrain.layout().cells() <= 6_000_000);
}

#[test]
fn places_off_the_terrain_are_named_with_its_extent() {
    let tile = [Folder::new().tile(at(45.0, 7.0), 10, slope)];
    let places =
        [place("task B1", 45.05, 7.05), place("task B3", 46.0, 7.0), place("task B3", 47.0, 7.0)];
    let error = prepare(&tile, &places).unwrap_err().message;
    assert!(error.starts_with("off the terrain: task B3 (46.0000, 7.0000); "), "{error}");
    assert!(error.ends_with("latitude 45.0000 to 45.1000, longitude 7.0000 to 7.1000"), "{error}");
}

#[test]
fn where_no_tile_is_there_is_water() {
    let folder = Folder::new();
    let tiles = [folder.tile(at(45.0, 7.0), 50, slope), folder.tile(at(45.1, 7.1), 50, slope)];
    let prepared = prepare(&tiles, &[]).unwrap();
    assert_warnings(&prepared, &["% of the terrain has no heights", NO_WATER]);
    assert_eq!(ground(&prepared, 45.103, 7.05), Some(Ground::Water));
    assert_eq!(ground(&prepared, 45.097, 7.05), Some(Ground::Open));
}

#[test]
fn a_wide_void_is_no_ground_unless_a_coarser_tile_has_it() {
    let folder = Folder::new();
    let half = || folder.tile(at(45.0, 7.0), 100, |lat, _| if lat < 45.05 { 7.0 } else { -9999.0 });
    let unit = [place("unit", 45.09, 7.05)];
    assert!(
        prepare(&[half()], &unit).unwrap_err().message.contains("only voids at and around unit")
    );
    let alone = prepare(&[half()], &[]).unwrap();
    assert_warnings(&alone, &["5000 void cells", "taken to be water", NO_WATER]);
    assert_eq!(ground(&alone, 45.09, 7.05), Some(Ground::Water));

    let both = prepare(&[folder.tile(at(45.0, 7.0), 50, |_, _| 9.0), half()], &unit).unwrap();
    assert_eq!([45.047, 45.09].map(|lat| height(&both, lat, 7.05).round()), [7.0, 9.0]);
}

#[test]
fn a_prepared_grid_is_used_as_it_is_and_alone() {
    let folder = Folder::new();
    let tile = || folder.tile(at(45.0, 7.0), 50, slope);
    let terrain = prepare(&[tile()], &[]).unwrap().terrain;
    let grid = || folder.layer("grid", terrain.to_bytes());
    assert_eq!(prepare(&[grid()], &[place("unit", 45.01, 7.01)]).unwrap().terrain, terrain);
    assert!(
        prepare(&[grid()], &[place("unit", 46.0, 7.0)]).unwrap_err().message.contains("off the")
    );
    assert!(prepare(&[tile(), grid()], &[]).unwrap_err().message.contains("no other terrain"));
}
