//! A* on a grid, round threats whose radii are multiplied by the route coefficient.

use pathfinding::prelude::astar;

use crate::mission::distance;
use crate::{Point, Threat};

const CELL_KM: f64 = 2.0;
/// In cells. There is room to go round all threats at the greatest coefficient.
const EAST: std::ops::RangeInclusive<i32> = 0..=110;
const NORTH: std::ops::RangeInclusive<i32> = -10..=65;
/// A step within a threat costs this many others. It is allowed, since a flight may start there.
const TRESPASS: f64 = 30.0;
/// A* needs whole costs.
const UNITS_PER_KM: f64 = 1000.0;
const STEPS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

pub(crate) fn route(from: Point, to: Point, threats: &[Threat], coefficient: f64) -> Vec<Point> {
    let cell = |[x, y]: Point| ((x / CELL_KM).round() as i32, (y / CELL_KM).round() as i32);
    let point = |&(x, y): &(i32, i32)| [f64::from(x) * CELL_KM, f64::from(y) * CELL_KM];
    let cost =
        |at: Point| match threats.iter().any(|it| distance(at, it.at) < it.radius * coefficient) {
            true => TRESPASS * UNITS_PER_KM,
            false => UNITS_PER_KM,
        };
    let rate = |x| Vec::from_iter(NORTH.map(|y| cost(point(&(x, y)))));
    let (rates, goal) = (Vec::from_iter(EAST.map(rate)), cell(to));
    let next = |&here: &(i32, i32)| {
        let cells = STEPS.into_iter().map(move |(x, y)| (here.0 + x, here.1 + y));
        let rates = &rates;
        cells.filter(|(x, y)| EAST.contains(x) && NORTH.contains(y)).map(move |there| {
            let rate = rates[(there.0 - EAST.start()) as usize][(there.1 - NORTH.start()) as usize];
            (there, (distance(point(&here), point(&there)) * rate).ceil() as u64)
        })
    };
    let rest = |here: &(i32, i32)| (distance(point(here), point(&goal)) * UNITS_PER_KM) as u64;
    let found = astar(&cell(from), next, rest, |here| *here == goal);
    found.map_or(vec![from, to], |(cells, _)| cells.iter().map(point).collect())
}
