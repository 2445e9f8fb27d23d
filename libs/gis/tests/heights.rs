//! Each reader of heights.

use std::fs;

use sandtable_geo::{LatLon, UtmZone};
use sandtable_gis::{Layer, is_terrain};

use crate::fixtures::{Folder, at, dted, sample};

/// Looks near two opposite corners of every cell, so that a shift of half a cell shows.
fn check_sample(name: &str, point: impl Fn(f64, f64) -> LatLon) {
    let layer = Layer::read(&sample(name)).unwrap();
    for cell in 0..20 * 18_u16 {
        let (column, row) = (f64::from(cell % 20), f64::from(cell / 20));
        for inset in [0.1, 0.9] {
            let height = layer.probe(point(column + inset, row + inset)).unwrap();
            let expected =
                ((column, row) != (3.0, 2.0)).then_some(100_000 + u32::from(cell) * 1000);
            assert_eq!(height.map(|h| (h * 1000.0).round() as u32), expected, "{name} {cell}");
        }
    }
    assert!(layer.probe(point(20.1, 5.0)).unwrap_err().message.contains("is outside"));
    assert_eq!(layer.survey().unwrap().counts, [("columns", 20), ("rows", 18), ("voids", 1)]);
}

#[test]
fn every_encoding_in_degrees_gives_the_same_heights() {
    for kind in ["undeclared-void", "point", "nan", "scaled"] {
        let point = |column: f64, row: f64| at(-33.0 - row / 1000.0, -70.0 + column / 1000.0);
        check_sample(&format!("degrees-{kind}.tif"), point);
    }
}

#[test]
fn every_encoding_in_utm_gives_the_same_heights() {
    let zone = UtmZone::new(19, false).unwrap();
    for name in ["utm-big-endian.tif", "utm-bigtiff.tif", "utm-feet.tif", "utm.asc"] {
        check_sample(name, |column, row| {
            zone.to_lat_lon([4e5 + 30.0 * column, 6.3e6 - 30.0 * row])
        });
    }
}

#[test]
fn an_unknown_coordinate_system_is_named_with_the_way_to_convert_it() {
    let error = Layer::read(&sample("swiss.tif")).unwrap_err().to_string();
    assert!(error.contains("EPSG:2056 (CH1903+ / LV95)") && error.contains("gdalwarp"), "{error}");

    let (folder, grid) = (Folder::new(), fs::read(sample("utm.asc")).unwrap());
    assert!(folder.error("a.asc", &grid).contains("there is no"));
    let prj = fs::read_to_string(sample("utm.prj")).unwrap();
    for (from, to) in
        [("0.9996", "1.0"), ("6378137", "6378388"), ("Meter", "Foot_US"), ("-69", "-70")]
    {
        folder.write("a.prj", prj.replace(from, to));
        let error = folder.error("a.asc", &grid);
        assert!(error.contains("unknown coordinate system, \"WGS_1984_UTM_Zone_19S\""), "{error}");
    }
    folder.write("a.prj", "EPSG:4326");
    assert!(folder.error("a.asc", &grid).contains("on the Earth"));
}

#[test]
fn an_srtm_tile_of_either_size_is_placed_by_its_name() {
    let folder = Folder::new();
    for side in [1201, 3601] {
        let mut bytes = vec![0; side * side * 2];
        bytes[..4].copy_from_slice(&[0xff, 0xf9, 0x80, 0x00]);
        *bytes.last_mut().unwrap() = 9;
        let tile = folder.layer("s34w071.SRTMGL1.HGT", &bytes);
        assert_eq!(tile.probe(at(-33.0, -71.0)).unwrap(), Some(-7.0));
        assert_eq!(tile.probe(at(-33.0, -71.0 + 1.0 / (side - 1) as f64)).unwrap(), None);
        assert_eq!(tile.probe(at(-34.0, -70.0)).unwrap(), Some(9.0));
    }
    assert!(folder.error("tile.hgt", [0; 8]).contains("N42E001.hgt"));
    assert!(folder.error("N42E001.hgt", [0; 8]).contains("cut or corrupt"));
}

#[test]
fn dted_has_signs_voids_and_checksums() {
    let (folder, mut bytes) = (Folder::new(), dted([[10, 0x8007, 0xffff], [40, 50, 60]]));
    let cell = folder.layer("cell", &bytes);
    let heights = [(-34.0, -71.0), (-33.875, -71.0), (-33.75, -71.0), (-33.75, -70.75)]
        .map(|(lat, lon)| cell.probe(at(lat, lon)).unwrap());
    assert_eq!(heights, [Some(10.0), Some(-7.0), None, Some(60.0)]);
    *bytes.iter_mut().nth_back(4).unwrap() += 1;
    assert!(folder.error("cell", &bytes).contains("checksum of column 1"));
}

#[test]
fn an_esri_grid_may_give_centres_and_decimal_commas_and_cross_the_date_line() {
    let folder = Folder::new();
    folder.write("a.prj", "epsg:4326\r\n");
    let text = "\u{feff}NCOLS 2\r\nNROWS 2\r\nXLLCENTER 179,5\r\nYLLCENTER 10\r\nDX 1\r\nDY 0,5\r\n\
                nan 2,5\r\n3 4\r\n";
    let grid = folder.layer("a.txt", text);
    assert_eq!(grid.probe(at(10.26, -179.9)).unwrap(), Some(2.5));
    assert_eq!(grid.probe(at(10.24, 179.9)).unwrap(), Some(3.0));
    assert!(folder.error("a.txt", text.replace("3 4", "3 x")).contains("a.txt:8:3"));
    assert!(folder.error("a.txt", text.replace("3 4", "3")).contains("3 heights for 2 × 2"));
}

#[test]
fn terrain_is_told_from_documents_whatever_it_is_called() {
    let folder = Folder::new();
    for name in ["utm.asc", "utm-bigtiff.tif", "ground.geojson"] {
        assert!(is_terrain(&folder.write("file", fs::read(sample(name)).unwrap())), "{name}");
    }
    for text in ["<MilitaryScenario/>", "version = 1", r#"{"seed": 1}"#, ""] {
        assert!(!is_terrain(&folder.write("file", text)), "{text}");
    }
}
