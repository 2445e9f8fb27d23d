//! Works a sketch out into heights and features, with noise for the detail.

use contour::ContourBuilder;
use sandtable_geo::Vec2;

use super::heights::{Heights, spline};
use super::noise::{hash, mix, noise};
use super::sketch::Sketch;
use super::spots::Spots;

/// The fields are computed this far apart, in kilometres, and interpolated between.
const LATTICE_KM: f64 = 0.08;
pub(super) const CELL_KM: f64 = LATTICE_KM / Heights::CELLS_PER_NODE as f64;
const HOUSES_PER_HAMLET: u32 = 14;

/// An outline, then its holes.
pub(super) type Polygon = Vec<Vec<Vec2>>;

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
        let Spots { heights_m, forest, swamp, water } = Spots::new(sketch, [columns, rows], node);
        let areas = |field: Vec<f64>| positive_areas(&field, columns, first);
        Self {
            heights: Heights::new(&heights_m, columns),
            forests: areas(forest),
            swamps: areas(swamp),
            lakes: areas(water),
            houses: houses(sketch),
            roads: sketch.roads.iter().map(|points| road(sketch, points)).collect(),
        }
    }
}

/// From a field's value at each node, and the place of the first. Only the rows round the areas are traced.
fn positive_areas(field: &[f64], columns: usize, first: Vec2) -> Vec<Polygon> {
    let is_positive = |&value: &f64| value >= 0.0;
    let south = field.iter().position(is_positive).map_or(0, |it| (it / columns).saturating_sub(1));
    let north = field.iter().rposition(is_positive).map_or(0, |it| it / columns) + 2;
    let field = &field[south * columns..field.len().min(north * columns)];
    // The builder has each value in the middle of a cell.
    let contours = ContourBuilder::new(columns, field.len() / columns, true)
        .x_origin(first.x - LATTICE_KM / 2.0)
        .y_origin(first.y + (south as f64 - 0.5) * LATTICE_KM)
        .x_step(LATTICE_KM)
        .y_step(LATTICE_KM);
    let found = contours.contours(field, &[0.0]).expect("a value for each node");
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
