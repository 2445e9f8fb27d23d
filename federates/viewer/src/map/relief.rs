//! Draws terrain as a topographic map: its cover in colour, shaded from the north-west, with contour lines.

use sandtable_geo::Vec2;
use sandtable_terrain::{Ground, Terrain};

use super::tiles::{SIDE, Tile};
use super::{Theatre, round_up};

type Colour = [f64; 3];

const NO_TERRAIN: [u8; 4] = [238, 235, 222, 255];
const OFF_THE_TERRAIN: [u8; 4] = [205, 208, 208, 255];
const LOWLAND: Colour = [236.0, 236.0, 214.0];
const HIGHLAND: Colour = [248.0, 240.0, 224.0];
const CONTOUR: Colour = [150.0, 108.0, 62.0];
/// What lies on open ground, from the bottom up, and whether slopes and contours show on it.
const COVERS: [(Ground, Colour, bool); 5] = [
    (Ground::Forest, [190.0, 217.0, 168.0], true),
    (Ground::Swamp, [196.0, 221.0, 213.0], true),
    (Ground::Buildings, [186.0, 178.0, 180.0], true),
    (Ground::Water, [160.0, 202.0, 232.0], false),
    (Ground::Road, [190.0, 134.0, 90.0], false),
];
/// Every fifth contour line is darker.
const INDEX_EVERY: f64 = 5.0;
/// The share of its brightness that a slope gains or loses at the most.
const SHADE: f64 = 0.3;
/// A pixel's cover is judged from at most so many cells each way.
const MAX_SAMPLES: f64 = 8.0;

pub(super) fn draw(tile: Tile, theatre: &Theatre) -> Vec<[u8; 4]> {
    let Some(terrain) = &theatre.terrain else { return vec![NO_TERRAIN; SIDE * SIDE] };
    let (pixel_m, [low, high]) = (tile.pixel_m(), theatre.heights_m);
    let range = (high - low).max(10.0);
    // Gentle country is shaded harder than mountains, or it would look flat.
    let full_slope = (range / 3000.0).clamp(0.08, 0.6);
    let contours_m = round_up(pixel_m * full_slope * 6.0).max(theatre.contours_m);
    let reach = pixel_m.max(terrain.layout().cell_m);
    let pixel = |index: usize| {
        let at = tile.point((index % SIDE) as f64, (index / SIDE) as f64);
        if terrain.ground_at(at).is_none() {
            return OFF_THE_TERRAIN;
        }
        let rise = |way: Vec2| {
            (terrain.height_at(at + way * reach) - terrain.height_at(at - way * reach))
                / (2.0 * reach)
        };
        let (height, slope) =
            (terrain.height_at(at), Vec2::new(rise(Vec2::new(1.0, 0.0)), rise(Vec2::NORTH)));
        let facing = (slope.x - slope.y) / full_slope;
        let light =
            0.98 + SHADE * facing / (1.0 + facing.abs()) * if facing > 0.0 { 0.3 } else { 1.0 };
        let ink = contour(height / contours_m, slope.length() * pixel_m / contours_m);
        let lit = |colour: Colour| mix(colour, CONTOUR, ink).map(|part| part * light);
        let (mut colour, shares) =
            (lit(mix(LOWLAND, HIGHLAND, (height - low) / range)), shares(terrain, at, pixel_m));
        for (ground, own, is_lit) in COVERS.into_iter().filter(|it| shares[it.0 as usize] > 0.0) {
            colour = mix(colour, if is_lit { lit(own) } else { own }, shares[ground as usize]);
        }
        let [red, green, blue] = colour.map(|part| part as u8);
        [red, green, blue, 255]
    };
    (0..SIDE * SIDE).map(pixel).collect()
}

/// How much of a contour line is in a pixel, given its height and the rise across it, both in intervals.
fn contour(height: f64, rise: f64) -> f64 {
    let pixels_off = (height - height.round()).abs() / rise.max(1e-9);
    let strength = if height.round() % INDEX_EVERY == 0.0 { 0.55 } else { 0.28 };
    // Level ground at a contour's own height would be all line, and so would a cliff.
    if (1e-4..0.45).contains(&rise) { strength * (1.0 - pixels_off).max(0.0) } else { 0.0 }
}

/// How much of a pixel each kind of ground gets.
fn shares(terrain: &Terrain, at: Vec2, pixel_m: f64) -> [f64; Ground::ALL.len()] {
    let (mut shares, cell_m) = ([0.0; Ground::ALL.len()], terrain.layout().cell_m);
    let mut add =
        |point, weight| shares[terrain.ground_at(point).unwrap_or_default() as usize] += weight;
    let cells = pixel_m / cell_m;
    if cells > 1.0 {
        let samples = cells.ceil().min(MAX_SAMPLES) as u32;
        let offset = |step: u32| ((f64::from(step) + 0.5) / f64::from(samples) - 0.5) * pixel_m;
        let weight = f64::from(samples * samples).recip();
        (0..samples * samples)
            .for_each(|n| add(at + Vec2::new(offset(n % samples), offset(n / samples)), weight));
        // Roads and rivers are a cell wide, and must show however far out the map is.
        for thin in [Ground::Road, Ground::Water] {
            let share = &mut shares[thin as usize];
            *share = (*share * f64::from(samples) * 0.7).min(0.7).max(*share);
        }
        return shares;
    }
    // A quadratic B-spline over the nine nearest cells, which smooths the steps out of a road or a shore.
    let place = terrain.layout().to_cells(at);
    let spline = |cells: f64| {
        let part = cells - cells.floor();
        [
            (-1.0, (1.0 - part).powi(2) / 2.0),
            (0.0, 0.5 + part * (1.0 - part)),
            (1.0, part * part / 2.0),
        ]
    };
    for (x, across) in spline(place.x) {
        for (y, along) in spline(place.y) {
            add(at + Vec2::new(x, y) * cell_m, across * along);
        }
    }
    shares.map(
        |share| {
            if share > 0.0 { ((share - 0.42) * 0.7 / cells + 0.5).clamp(0.0, 1.0) } else { 0.0 }
        },
    )
}

fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share)
}
