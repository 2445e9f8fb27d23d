//! Distances and directions, as the facts of a decision give them.

use sandtable_geo::Vec2;

/// To the nearest ten.
pub(crate) fn roughly(metres: f64) -> f64 {
    (metres / 10.0).round() * 10.0
}

pub(crate) fn compass(direction: Vec2) -> &'static str {
    const POINTS: [&str; 8] =
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
    POINTS[(direction.heading_degrees() / 45.0).round().rem_euclid(8.0) as usize % POINTS.len()]
}
