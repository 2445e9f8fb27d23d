//! The ground: its kinds in colour, shaded as if lit from the north-west, with contour lines.

use std::ops::RangeInclusive;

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
    let (lowest, highest) = all().fold((f64::MAX, f64::MIN), |(lowest, highest), it| {
        (if it < lowest { it } else { lowest }, if it > highest { it } else { highest })
    });
    let range = (highest - lowest).max(CONTOURS);
    let contours_m = round_down(range / CONTOURS);
    // Gentle country is shaded harder than mountains, or it would look flat.
    let full_slope = (range / 3000.0).clamp(0.1, 0.8);
    let layout = terrain.layout();
    let (place, side) = (|x, y| layout.to_cells(view.point(x, y)), view.pixel_m / layout.cell_m);
    let columns =
        Vec::from_iter((0..view.width).map(|x| Span::new(place(x, 0).x, side, layout.columns)));
    let band_zero = (lowest / contours_m).floor() * contours_m;
    let band = |height: f64| ((height - band_zero) * contours_m.recip()) as i32;
    for y in 0..view.height {
        let Some(rows) = Span::new(place(0, y).y, side, layout.rows) else { continue };
        for (x, columns) in columns.iter().enumerate() {
            let Some(columns) = columns else { continue };
            let ground = ground_in_pixel(terrain, columns, &rows);
            let (here, east, south) = (heights[y][x], heights[y][x + 1], heights[y + 1][x]);
            let facing = (east + south - 2.0 * here) / view.pixel_m / full_slope;
            let [low, high] = LEVEL_BRIGHTNESS;
            let mut brightness = low + (high - low) * (here - lowest) / range;
            brightness *= 1.0 + SHADE * facing / (1.0 + facing.abs());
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

/// The columns, or the rows, of the terrain that a pixel shows.
struct Span {
    middle: usize,
    all: RangeInclusive<usize>,
}

impl Span {
    /// From the pixel's middle and side in cells, unless it is off the terrain.
    fn new(middle: f64, side: f64, count: usize) -> Option<Self> {
        let reach = (side - side / side.ceil()) / 2.0;
        let all = (middle - reach) as usize..=((middle + reach) as usize).min(count - 1);
        (0.0..count as f64).contains(&middle).then_some(Self { middle: middle as usize, all })
    }
}

/// Roads and rivers show even where a pixel holds many cells.
fn ground_in_pixel(terrain: &Terrain, columns: &Span, rows: &Span) -> Ground {
    let row = |row: usize| &terrain.grounds()[row * terrain.layout().columns..];
    let cells = rows.all.clone().flat_map(|index| &row(index)[columns.all.clone()]);
    let kinds = cells.fold(0_u8, |kinds, &ground| kinds | 1 << ground as u8);
    let shown = [Ground::Road, Ground::Water].into_iter().find(|&it| kinds >> it as u8 & 1 == 1);
    shown.unwrap_or(row(rows.middle)[columns.middle])
}
