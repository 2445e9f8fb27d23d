//! The ground: its kinds in colour, shaded as if lit from the north-west, with contour lines.

use sandtable_geo::Vec2;
use sandtable_terrain::{Ground, Terrain};

use super::View;
use super::canvas::{Canvas, Colour};
use super::legend::round_down;

/// At least so many contour lines span the heights in view.
const CONTOURS: f64 = 10.0;
const CONTOUR_BRIGHTNESS: f64 = 0.86;
/// The share of its brightness that a slope gains or loses at the most.
const SHADE: f64 = 0.36;
/// The brightness of level ground, from the lowest in view to the highest.
const LEVEL_BRIGHTNESS: [f64; 2] = [0.84, 0.93];

pub(super) fn colour(ground: Ground) -> Colour {
    match ground {
        Ground::Open => [236, 230, 208],
        Ground::Road => [120, 72, 24],
        Ground::Forest => [146, 190, 128],
        Ground::Swamp => [164, 208, 204],
        Ground::Buildings => [138, 130, 136],
        Ground::Water => [110, 178, 236],
    }
}

/// Returns the height between contour lines, in metres.
pub(super) fn draw(canvas: &mut Canvas, view: &View, terrain: &Terrain) -> f64 {
    let row = |y| (0..=view.width).map(|x| terrain.height_at(view.point(x, y))).collect();
    let heights: Vec<Vec<f64>> = (0..=view.height).map(row).collect();
    let all = || heights.iter().flatten().copied();
    let lowest = all().fold(f64::MAX, f64::min);
    let range = (all().fold(f64::MIN, f64::max) - lowest).max(CONTOURS);
    let contours_m = round_down(range / CONTOURS);
    // Gentle country is shaded harder than mountains, or it would look flat.
    let full_slope = (range / 3000.0).clamp(0.1, 0.8);
    for y in 0..view.height {
        for x in 0..view.width {
            let Some(ground) = ground_in_pixel(terrain, view, view.point(x, y)) else { continue };
            let (here, east, south) = (heights[y][x], heights[y][x + 1], heights[y + 1][x]);
            let facing = (east + south - 2.0 * here) / view.pixel_m / full_slope;
            let [low, high] = LEVEL_BRIGHTNESS;
            let mut brightness = low + (high - low) * (here - lowest) / range;
            brightness *= 1.0 + SHADE * facing / (1.0 + facing.abs());
            let band = |height: f64| (height / contours_m).floor();
            if band(east) != band(here) || band(south) != band(here) {
                brightness *= CONTOUR_BRIGHTNESS;
            }
            let is_shaded = !matches!(ground, Ground::Road | Ground::Water);
            let shade =
                |part: u8| if is_shaded { (f64::from(part) * brightness) as u8 } else { part };
            canvas.set(x, y, colour(ground).map(shade));
        }
    }
    contours_m
}

/// Roads and rivers show even where a pixel holds many cells.
fn ground_in_pixel(terrain: &Terrain, view: &View, middle: Vec2) -> Option<Ground> {
    let mut shown = terrain.ground_at(middle)?;
    let samples = (view.pixel_m / terrain.layout().cell_m).ceil() as u32;
    let offset = |n: u32| ((f64::from(n) + 0.5) / f64::from(samples) - 0.5) * view.pixel_m;
    for n in 0..samples * samples {
        match terrain.ground_at(middle + Vec2::new(offset(n % samples), offset(n / samples))) {
            Some(Ground::Road) => return Some(Ground::Road),
            Some(Ground::Water) => shown = Ground::Water,
            _ => {}
        }
    }
    Some(shown)
}
