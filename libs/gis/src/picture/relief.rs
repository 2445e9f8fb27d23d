//! The ground: its kinds in colour, shaded as if lit from the north-west, with contour lines.

use std::ops::Range;

use sandtable_processor::vectorised;
use sandtable_terrain::{Ground, Terrain};

use super::View;
use super::canvas::{Colour, WHITE};
use super::legend::round_down;

/// At least so many contour lines span the heights in view.
const CONTOURS: f32 = 10.0;
const CONTOUR_BRIGHTNESS: f32 = 0.86;
/// The share of its brightness that a slope gains or loses at the most.
const SHADE: f32 = 0.36;
/// The brightness of level ground, from the lowest in view to the highest.
const LEVEL_BRIGHTNESS: [f32; 2] = [0.84, 0.93];
/// The kinds of ground that are shaded. The palette has so many shades of each, and then the rest.
const SHADED: [Ground; 4] = [Ground::Open, Ground::Forest, Ground::Swamp, Ground::Buildings];
const SHADES: u8 = 63;
const DARKEST: f32 = LEVEL_BRIGHTNESS[0] * (1.0 - SHADE) * CONTOUR_BRIGHTNESS;
const BRIGHTEST: f32 = LEVEL_BRIGHTNESS[1] * (1.0 + SHADE);
const SHADE_STEP: f32 = (BRIGHTEST - DARKEST) / (SHADES - 1) as f32;
const ROAD: u8 = SHADED.len() as u8 * SHADES;
const WATER: u8 = ROAD + 1;
const OFF_THE_TERRAIN: u8 = ROAD + 2;

pub(super) struct Relief {
    /// Row by row, each pixel's place in the [`palette`].
    pub pixels: Vec<u8>,
    /// The height between contour lines.
    pub contours_m: f64,
}

pub(super) fn palette() -> Vec<Colour> {
    let shades = |ground| {
        let brightnesses = (0..SHADES).map(|shade| DARKEST + f32::from(shade) * SHADE_STEP);
        brightnesses.map(move |it| colour(ground).map(|part| (f32::from(part) * it) as u8))
    };
    let rest = [colour(Ground::Road), colour(Ground::Water), WHITE];
    SHADED.into_iter().flat_map(shades).chain(rest).collect()
}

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

pub(super) fn draw(view: &View, terrain: &Terrain) -> Relief {
    let (heights, layout) = (heights(view, terrain), terrain.layout());
    let light = Light::new(&heights, view.pixel_m);
    let (place, side) = (|x, y| layout.to_cells(view.point(x, y)), view.pixel_m / layout.cell_m);
    let columns =
        Vec::from_iter((0..view.width).map(|x| Span::new(place(x, 0).x, side, layout.columns)));
    // The pixels that are on the terrain lie side by side.
    let west = columns.iter().position(Option::is_some).unwrap_or(0);
    let columns = Vec::from_iter(columns.into_iter().flatten());
    let darkest = Ground::ALL
        .map(|kind| SHADED.iter().position(|&it| it == kind).unwrap_or(0) as u8 * SHADES);
    let mut pixels = vec![OFF_THE_TERRAIN; view.width * view.height];
    let lines = heights.array_windows().zip(pixels.chunks_mut(view.width));
    for (y, ([row, south], pixels)) in lines.enumerate() {
        let Some(rows) = Span::new(place(0, y).y, side, layout.rows) else { continue };
        let (middle, pixels) =
            (&terrain.grounds()[rows.middle * layout.columns..], &mut pixels[west..]);
        let shades = light.along(&row[west..], &south[west..]);
        for ((pixel, columns), shade) in pixels.iter_mut().zip(&columns).zip(shades) {
            *pixel = darkest[middle[columns.middle] as usize] + shade;
        }
        draw_lines(&kinds_in(terrain, &rows, &columns), &columns, pixels);
    }
    Relief { pixels, contours_m: light.contours_m }
}

/// Roads and rivers show even where a pixel holds many cells. Few pixels have any, so they are looked for in groups.
fn draw_lines(kinds: &[u8], columns: &[Span], pixels: &mut [u8]) {
    const GROUP: usize = 16;
    let among = |cells: Range<usize>| kinds[cells].iter().fold(0, |all, kind| all | kind);
    for (columns, pixels) in columns.chunks(GROUP).zip(pixels.chunks_mut(GROUP)) {
        if among(columns[0].all.start..columns[columns.len() - 1].all.end) == 0 {
            continue;
        }
        for (pixel, columns) in pixels.iter_mut().zip(columns) {
            *pixel = match among(columns.all.clone()) {
                0 => *pixel,
                kinds if kinds & bit(Ground::Road) != 0 => ROAD,
                _ => WATER,
            };
        }
    }
}

/// The [height](Terrain::height_at) of each pixel, with a row and a column more. The pixels of a column all lie between
/// the same two columns of cells, so that is worked out once.
fn heights(view: &View, terrain: &Terrain) -> Vec<Vec<f32>> {
    let layout = terrain.layout();
    let split = |place: f64, count: usize| {
        let place = (place - 0.5).clamp(0.0, count as f64 - 1.0);
        let first = (place as usize).min(count - 2);
        (first, place - first as f64)
    };
    let place = |x, y| layout.to_cells(view.point(x, y));
    let columns = Vec::from_iter((0..=view.width).map(|x| split(place(x, 0).x, layout.columns)));
    let row = |y| {
        let (row, north) = split(place(0, y).y, layout.rows);
        let height = |&(column, east): &(usize, f64)| {
            let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
            let along = |west| mix(terrain.height_of(west), terrain.height_of(west + 1), east);
            let cell = row * layout.columns + column;
            mix(along(cell), along(cell + layout.columns), north) as f32
        };
        columns.iter().map(height).collect()
    };
    (0..=view.height).map(row).collect()
}

/// How the heights in view are turned into brightness.
struct Light {
    lowest: f32,
    range: f32,
    contours_m: f64,
    /// The rise over a pixel that gives half of the [`SHADE`].
    half_rise_m: f32,
}

impl Light {
    fn new(heights: &[Vec<f32>], pixel_m: f64) -> Self {
        let (lowest, highest) =
            heights.iter().flatten().fold((f32::MAX, f32::MIN), |(low, high), &it| {
                (if it < low { it } else { low }, if it > high { it } else { high })
            });
        let range = (highest - lowest).max(CONTOURS);
        // Gentle country is shaded harder than mountains, or it would look flat.
        let half_rise_m = (range / 3000.0).clamp(0.1, 0.8) * pixel_m as f32;
        Self { lowest, range, contours_m: round_down((range / CONTOURS).into()), half_rise_m }
    }

    /// The shades of a row of pixels, from their heights and those of the next row.
    fn along(&self, row: &[f32], south: &[f32]) -> Vec<u8> {
        /// Adding this to a number that is not negative leaves the nearest whole one in the low bits. Unlike a cast, it vectorises.
        const ROUNDER: f32 = (1 << 23) as f32;
        let whole = |number: f32| (number + ROUNDER).to_bits() - ROUNDER.to_bits();
        let contours_m = self.contours_m as f32;
        let zero = ((self.lowest / contours_m).floor() - 0.5) * contours_m;
        let band = |height: f32| whole((height - zero) * contours_m.recip());
        let shade = |((&here, &east), &south): ((&f32, &f32), &f32)| {
            let (rise, [low, high]) = (east + south - 2.0 * here, LEVEL_BRIGHTNESS);
            let level = low + (high - low) / self.range * (here - self.lowest);
            let slope = 1.0 + SHADE * rise / (self.half_rise_m + rise.abs());
            let is_contour = (band(east) != band(here)) | (band(south) != band(here));
            let brightness = level * slope * if is_contour { CONTOUR_BRIGHTNESS } else { 1.0 };
            (whole((brightness - DARKEST).abs() * SHADE_STEP.recip()) as u8).min(SHADES - 1)
        };
        row.iter().zip(&row[1..]).zip(south).map(shade).collect()
    }
}

/// The columns, or the rows, of the terrain that a pixel shows.
struct Span {
    middle: usize,
    all: Range<usize>,
}

impl Span {
    /// From the pixel's middle and side in cells, unless it is off the terrain.
    fn new(middle: f64, side: f64, count: usize) -> Option<Self> {
        let reach = (side - side / side.ceil()) / 2.0;
        let all = (middle - reach) as usize..((middle + reach) as usize).min(count - 1) + 1;
        (0.0..count as f64).contains(&middle).then_some(Self { middle: middle as usize, all })
    }
}

/// For each column of the terrain that is in view, whether some rows have a road or water there, as [`bit`]s.
fn kinds_in(terrain: &Terrain, rows: &Span, columns: &[Span]) -> Vec<u8> {
    let (width, first) = (terrain.layout().columns, columns.first().map_or(0, |it| it.all.start));
    let mut kinds = vec![0; columns.last().map_or(0, |span| span.all.end)];
    for row in rows.all.clone() {
        let cells = kinds[first..].iter_mut().zip(&terrain.grounds()[row * width + first..]);
        vectorised(
            #[inline(always)]
            || cells.for_each(|(kinds, &ground)| *kinds |= bit(ground)),
        );
    }
    kinds
}

fn bit(ground: Ground) -> u8 {
    u8::from(ground == Ground::Road) | u8::from(ground == Ground::Water) << 1
}

#[cfg(test)]
mod tests {
    use sandtable_geo::LatLon;
    use sandtable_terrain::Layout;

    use super::*;

    #[test]
    fn each_kind_of_ground_has_its_own_colour_and_is_lighter_where_it_faces_north_west() {
        let layout = Layout { origin: LatLon::default(), cell_m: 10.0, columns: 60, rows: 40 };
        let ridge = |cell: usize| 90.0 - 3.0 * (cell % 60).abs_diff(30) as f32;
        let heights = Vec::from_iter((0..layout.cells()).map(ridge));
        for ground in Ground::ALL {
            let terrain = Terrain::new(layout, &heights, vec![ground; layout.cells()]);
            let view = View::of(Some(&terrain), std::iter::empty(), [600.0, 500.0]).unwrap();
            let (pixels, palette) = (draw(&view, &terrain).pixels, palette());
            let shown = |x: usize, y: usize| palette[usize::from(pixels[y * 600 + x])];
            assert_eq!(shown(300, 10), WHITE);
            let [west, east] = [155, 455].map(|x| {
                let own = colour(ground).map(f32::from);
                let shares = [0, 1, 2].map(|part| f32::from(shown(x, 250)[part]) / own[part]);
                assert!(shares.iter().all(|it| (it - shares[0]).abs() < 0.05), "{ground:?}");
                shares[0]
            });
            match SHADED.contains(&ground) {
                true => assert!(west > 1.0 && east < 0.75, "{ground:?}: {west}, {east}"),
                false => assert_eq!([west, east], [1.0; 2]),
            }
        }
    }

    #[test]
    fn a_pixel_has_the_height_of_the_terrain_there_or_at_its_edge() {
        let layout = Layout { origin: LatLon::default(), cell_m: 30.0, columns: 17, rows: 5 };
        let cells = Vec::from_iter((0..layout.cells()).map(|cell| (cell * cell % 89) as f32));
        let terrain = Terrain::new(layout, &cells, vec![Ground::Open; layout.cells()]);
        let view = View::of(Some(&terrain), std::iter::empty(), [60.0, 40.0]).unwrap();
        let rows = heights(&view, &terrain);
        for (x, y) in (0..=60).flat_map(|x| (0..=40).map(move |y| (x, y))) {
            assert!((f64::from(rows[y][x]) - terrain.height_at(view.point(x, y))).abs() < 1e-3);
        }
    }
}
