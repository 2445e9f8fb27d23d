//! Roads beside and over water, and the sea where no feature tells of it.

use std::collections::BTreeSet;

use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_gis::{Layer, Prepared, prepare};
use sandtable_terrain::Ground;
use serde_json::{Value, json};

use crate::fixtures::{Folder, NO_WATER, assert_warnings, at, ground};

/// Metres along and across a valley.
type Point = (f64, f64);

/// A tile 2 km across in cells of 20 m, with a valley through its middle at some heading.
struct Valley {
    heading: f64,
    features: Vec<Value>,
}

impl Valley {
    /// At headings along the cells, across their corners, and between.
    fn all() -> impl Iterator<Item = Self> {
        [0.0, 4.0, 30.0, 45.0, 87.0, 118.0, 135.0, 200.0]
            .into_iter()
            .map(|heading| Self { heading, features: Vec::new() })
    }

    fn place(&self, (along, across): Point) -> LatLon {
        let ahead = Vec2::from_heading_degrees(self.heading);
        Plane::at(at(0.01, 0.01)).to_lat_lon(ahead * along + ahead.right() * across)
    }

    /// A closed line with an area's tag is an area.
    fn with(mut self, tags: Value, points: &[Point]) -> Self {
        let line: Vec<_> = points.iter().map(|&p| self.place(p)).map(|p| [p.lon, p.lat]).collect();
        let geometry = json!({ "type": "LineString", "coordinates": line });
        self.features.push(json!({ "type": "Feature", "properties": tags, "geometry": geometry }));
        self
    }

    fn river(self) -> Self {
        self.with(json!({ "waterway": "river" }), &[(-2000.0, 0.0), (2000.0, 0.0)])
    }

    fn road(self, points: &[Point]) -> Self {
        self.with(json!({ "highway": "track" }), points)
    }

    /// Whether cells of the kinds that pass lead edge to edge from near one point to near another.
    fn joins(&self, from: Point, to: Point, passes: fn(Ground) -> bool) -> bool {
        const NEAR_M: f64 = 45.0;
        let folder = Folder::new();
        folder.write("flat.prj", "EPSG:4326");
        let flat = "ncols 20 nrows 20 xllcorner 0 yllcorner 0 cellsize 0.001".to_owned();
        let features = json!({ "type": "FeatureCollection", "features": self.features });
        let layers = [
            folder.layer("flat.asc", flat + &" 5".repeat(400)),
            folder.layer("valley.geojson", features.to_string()),
        ];
        let terrain = prepare(&layers, &[]).unwrap().terrain;
        let layout = terrain.layout();
        let [from, to] = [from, to].map(|point| terrain.plane().project(self.place(point)));
        let is_near = |cell: usize, point| layout.centre_of(cell).distance(point) < NEAR_M;
        let mut open: Vec<_> = (0..layout.cells()).filter(|&cell| is_near(cell, from)).collect();
        let mut reached = BTreeSet::new();
        while let Some(cell) = open.pop() {
            let centre = layout.centre_of(cell);
            if terrain.ground_at(centre).is_some_and(passes) && reached.insert(cell) {
                let steps = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
                let beside = steps.map(|(x, y)| centre + Vec2::new(x, y) * layout.cell_m);
                open.extend(beside.into_iter().filter_map(|point| layout.cell_at(point)));
            }
        }
        reached.into_iter().any(|cell| is_near(cell, to))
    }

    fn can_be_crossed(&self) -> bool {
        self.joins((0.0, -300.0), (0.0, 300.0), |ground| ground != Ground::Water)
    }

    fn has_road(&self, from: Point, to: Point) -> bool {
        self.joins(from, to, |ground| ground == Ground::Road)
    }

    fn has_water(&self, from: Point, to: Point) -> bool {
        self.joins(from, to, |ground| ground == Ground::Water)
    }
}

#[test]
fn roads_on_both_banks_and_the_river_between_are_all_unbroken() {
    for valley in Valley::all() {
        let valley = (valley.river().road(&[(-900.0, -15.0), (900.0, -15.0)]))
            .road(&[(-900.0, 3.0), (7.0, 3.0)])
            .road(&[(7.0, 3.0), (900.0, 8.0)]);
        let heading = valley.heading;
        assert!(!valley.can_be_crossed(), "{heading}");
        assert!(valley.has_water((-900.0, 0.0), (900.0, 0.0)), "{heading}");
        for side in [-20.0, 20.0] {
            assert!(valley.has_road((-850.0, side), (850.0, side)), "{heading} {side}");
        }
    }
}

#[test]
fn a_road_that_slants_over_a_river_breaks_it_only_there() {
    for valley in Valley::all() {
        let (from, to) = ((-900.0, -12.0), (900.0, 12.0));
        let valley = valley.river().road(&[from, to]);
        assert!(valley.has_road(from, to) && valley.can_be_crossed(), "{}", valley.heading);
        for way in [-1.0, 1.0] {
            assert!(valley.has_water((way * 100.0, 0.0), (way * 900.0, 0.0)), "{}", valley.heading);
        }
    }
}

#[test]
fn a_road_crosses_an_area_of_water_but_does_not_wear_away_its_shore() {
    let band = |m| [(-2000.0, 0.0), (2000.0, 0.0), (2000.0, m), (-2000.0, m), (-2000.0, 0.0)];
    let water = || json!({ "natural": "water" });
    for (wide, narrow) in Valley::all().zip(Valley::all()) {
        let (from, to) = ((0.0, -300.0), (50.0, 400.0));
        assert!(wide.with(water(), &band(200.0)).road(&[from, to]).has_road(from, to));
        let narrow = narrow.with(water(), &band(8.0)).road(&[(-900.0, -4.0), (900.0, -4.0)]);
        assert!(!narrow.can_be_crossed(), "{}", narrow.heading);
    }
}

#[test]
fn a_bridge_a_ford_or_a_tunnel_stays_where_it_is_drawn() {
    for key in ["bridge", "ford", "tunnel"] {
        let tags = json!({ "highway": "track", key: "yes" });
        let valley = Valley { heading: 30.0, features: Vec::new() }.river();
        assert!(valley.with(tags, &[(-100.0, 2.0), (100.0, 2.0)]).can_be_crossed(), "{key}");
    }
}

/// Level in the south at some height, with a level patch of a few hectares in the hills.
fn coast(level_m: f64) -> Layer {
    Folder::new().tile(at(0.0, 10.0), 100, |lat, lon| {
        let is_patch = (lat - 0.08).abs() < 0.002 && (lon - 10.05).abs() < 0.002;
        level_m + if is_patch { 0.0 } else { (lat - 0.03).max(0.0) * 1000.0 }
    })
}

fn is_wet(prepared: &Prepared, lat: f64) -> bool {
    ground(prepared, lat, 10.05) == Some(Ground::Water)
}

#[test]
fn a_large_level_area_is_sea_unless_it_is_above_0_m() {
    for level_m in [0.0, -28.0] {
        let prepared = prepare(&[coast(level_m)], &[]).unwrap();
        assert_warnings(&prepared, &["% of the terrain is level at or below 0 m", NO_WATER]);
        assert!(["29%", "30%"].contains(&&prepared.warnings[0].message[..3]));
        assert_eq!([0.01, 0.04, 0.08].map(|lat| is_wet(&prepared, lat)), [true, false, false]);
    }
    let lake = prepare(&[coast(75.0)], &[]).unwrap();
    assert_warnings(&lake, &[NO_WATER]);
    assert!(!is_wet(&lake, 0.01));
}

#[test]
fn a_file_that_is_level_all_over_is_no_sea() {
    let prepared = prepare(&[Folder::new().tile(at(0.0, 10.0), 50, |_, _| 0.0)], &[]).unwrap();
    assert_warnings(&prepared, &[NO_WATER]);
    assert!(!is_wet(&prepared, 0.05));
}

#[test]
fn the_sea_is_not_guessed_where_water_is_given_and_leaves_roads_alone() {
    let with = |tags: Value| {
        let line = json!({ "type": "LineString", "coordinates": [[10.0, 0.02], [10.1, 0.02]] });
        let feature = json!({ "type": "Feature", "properties": tags, "geometry": line });
        prepare(&[coast(0.0), Folder::new().layer("a.geojson", feature.to_string())], &[]).unwrap()
    };
    let polder = with(json!({ "waterway": "canal" }));
    assert_warnings(&polder, &[]);
    assert!(!is_wet(&polder, 0.01));
    let causeway = with(json!({ "highway": "primary" }));
    assert!(is_wet(&causeway, 0.01));
    assert_eq!(ground(&causeway, 0.02, 10.05), Some(Ground::Road));
}
