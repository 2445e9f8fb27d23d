//! Works a sketch out into heights and features, with noise for the detail.

use contour::ContourBuilder;
use sandtable_geo::Vec2;

use super::heights::{Heights, spline};
use super::noise::{ease, hash, mix, noise};
use super::sketch::{Band, Patch, Sketch};

/// The fields are computed this far apart, in kilometres, and interpolated between.
const LATTICE_KM: f64 = 0.08;
pub(super) const CELL_KM: f64 = LATTICE_KM / Heights::CELLS_PER_NODE as f64;
/// Where the forest field is above this there are trees: on about a quarter of the land.
const FOREST_THRESHOLD: f64 = 0.11;
/// How far from a point, to the north or the east, its patches may be looked up.
const MOST_BEND_KM: f64 = 0.5;
const HOUSES_PER_HAMLET: u32 = 14;

/// An outline, then its holes.
pub(super) type Polygon = Vec<Vec<Vec2>>;

/// What the land is like at a node of the lattice. Each cover is where its field is positive.
struct Spot {
    height_m: f64,
    forest: f64,
    swamp: f64,
    water: f64,
}

pub(super) struct Landscape {
    pub heights: Heights,
    pub forests: Vec<Polygon>,
    pub swamps: Vec<Polygon>,
    pub lakes: Vec<Polygon>,
    pub houses: Vec<Polygon>,
    pub roads: Vec<Vec<Vec2>>,
}

impl Landscape {
    pub fn new(sketch: &Sketch) -> Self {
        // The spline needs a node more on each side than the cells span.
        let nodes = |length: f64| (length / LATTICE_KM).round() as usize + 3;
        let (columns, rows) = (nodes(sketch.size.x), nodes(sketch.size.y));
        let first = sketch.size * -0.5 - Vec2::new(LATTICE_KM, LATTICE_KM);
        let node =
            |column: usize, row: usize| first + Vec2::new(column as f64, row as f64) * LATTICE_KM;
        let mut spots = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let band = sketch.band(node(0, row).y, MOST_BEND_KM);
            spots.extend((0..columns).map(|column| spot(sketch, &band, node(column, row))));
        }
        // The builder has each value in the middle of a cell.
        let contours = ContourBuilder::new(columns, rows, true)
            .x_origin(first.x - LATTICE_KM / 2.0)
            .y_origin(first.y - LATTICE_KM / 2.0)
            .x_step(LATTICE_KM)
            .y_step(LATTICE_KM);
        let areas = |field: fn(&Spot) -> f64| positive_areas(&contours, spots.iter().map(field));
        let heights: Vec<_> = spots.iter().map(|spot| spot.height_m as f32).collect();
        Self {
            heights: Heights::new(&heights, columns),
            forests: areas(|spot| spot.forest),
            swamps: areas(|spot| spot.swamp),
            lakes: areas(|spot| spot.water),
            houses: houses(sketch),
            roads: sketch.roads.iter().map(|points| road(sketch, points)).collect(),
        }
    }
}

/// The numbers here are matters of taste: sizes in kilometres, and amplitudes.
fn spot(sketch: &Sketch, band: &Band, point: Vec2) -> Spot {
    let field = |number: u32, point, size| noise(sketch.seed * 100 + number, point, size);
    // Looking patches up at a displaced point gives them spurs, bays and ragged edges.
    let bent = point + Vec2::new(field(0, point, 1.1), field(1, point, 1.1)) * MOST_BEND_KM;
    let most =
        |patches: &[Patch]| patches.iter().map(|patch| patch.weight(bent)).fold(0.0, f64::max);
    let (heath, bog) = (ease(1.6 * most(&band.heaths)), most(&band.bogs));
    let hills: f64 = band.hills.iter().map(|(hill, height)| height * hill.weight(bent)).sum();

    let (broad, middling) = (field(2, bent, 3.4), field(3, bent, 1.3));
    let (small, fine) = (field(4, bent, 0.55), field(5, point, 0.24));
    let rolling = 50.0 * broad + 30.0 * middling + 10.0 * small + 2.5 * fine;
    let gullies = 0.15 - 0.55 * middling.abs() - 0.25 * small.abs() + 0.03 * fine;
    let evenness = heath.max(ease(1.5 * bog));
    let land = 12.0 + rolling * (1.0 - 0.9 * evenness) + hills * (1.0 + gullies * (1.0 - heath));

    let shore = sketch.lake.radii(bent) + 0.7 * small + 0.25 * fine;
    let ragged = 0.45 * field(6, point, 0.6) + 0.22 * field(7, point, 0.24);
    let above_trees = ease((land - 110.0) / 90.0);
    let sheltered = 0.12 * ease(hills / 50.0) - 0.8 * above_trees;
    Spot {
        height_m: sketch.lowland_m + mix(0.0, land, ease((shore - 1.05) / 2.0)),
        forest: field(8, bent, 2.0) + ragged + sheltered - 0.6 * evenness - FOREST_THRESHOLD,
        swamp: 0.35 * ease(1.5 * bog) - 0.27 + ragged * ease(4.0 * bog) - 0.2 * small,
        water: 1.0 - shore,
    }
}

fn positive_areas(contours: &ContourBuilder, field: impl Iterator<Item = f64>) -> Vec<Polygon> {
    let found =
        contours.contours(&field.collect::<Vec<_>>(), &[0.0]).expect("a value for each node");
    let polygons = found.iter().flat_map(|contour| contour.geometry());
    polygons
        .map(|polygon| {
            let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
            rings.map(|ring| ring.coords().map(|at| Vec2::new(at.x, at.y)).collect()).collect()
        })
        .collect()
}

/// Shifts a point by its place alone, so that roads which meet still do.
fn meander(sketch: &Sketch, point: Vec2) -> Vec2 {
    let field = |number: u32| noise(sketch.seed * 100 + number, point, 0.9);
    point + Vec2::new(field(20), field(21)) * 0.2
}

fn road(sketch: &Sketch, points: &[(f64, f64)]) -> Vec<Vec2> {
    const PIECES_PER_LEG: u32 = 20;
    let ends_doubled = points.first().into_iter().chain(points).chain(points.last());
    let points: Vec<_> = ends_doubled.map(|&(x, y)| Vec2::new(x, y)).collect();
    let mut road = vec![meander(sketch, points[0])];
    for four in points.windows(4) {
        road.extend((1..=PIECES_PER_LEG).map(|piece| {
            let weighted = four.iter().zip(spline(f64::from(piece) / f64::from(PIECES_PER_LEG)));
            meander(sketch, weighted.fold(Vec2::ZERO, |sum, (&point, weight)| sum + point * weight))
        }));
    }
    road
}

fn houses(sketch: &Sketch) -> Vec<Polygon> {
    const SPREAD_KM: f64 = 0.22;
    const HALF_LENGTH_KM: f64 = 0.016;
    let mut houses = Vec::new();
    for (&(x, y), hamlet) in sketch.hamlets.iter().zip(0..) {
        for house in 0..HOUSES_PER_HAMLET {
            let [bearing, distance, facing, _] =
                hash(sketch.seed, hamlet, house).to_le_bytes().map(|byte| f64::from(byte) / 256.0);
            let offset = Vec2::from_heading_degrees(360.0 * bearing) * mix(0.2, 1.0, distance);
            let middle = meander(sketch, Vec2::new(x, y)) + offset * SPREAD_KM;
            let along = Vec2::from_heading_degrees(180.0 * facing) * HALF_LENGTH_KM;
            let corners = [(1.0, 0.6), (1.0, -0.6), (-1.0, -0.6), (-1.0, 0.6), (1.0, 0.6)];
            houses.push(vec![corners.map(|(a, b)| middle + along * a + along.right() * b).into()]);
        }
    }
    houses
}
