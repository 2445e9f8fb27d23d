//! The squares that the map is made of.

use sandtable_geo::Vec2;
use sandtable_gis::Backdrop;
use serde::Deserialize;

use super::{Theatre, png, relief};

/// In pixels.
pub(super) const SIDE: usize = 256;
/// A backdrop's pixels are averaged over at most so many each way.
const MAX_SAMPLES: f64 = 4.0;

/// A pixel is two to the power of `level` metres. Tile 0, 0 has the plane's origin at its south-west corner.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Tile {
    level: i8,
    x: i32,
    y: i32,
    #[serde(default)]
    backdrop: bool,
}

impl Tile {
    pub(super) fn pixel_m(self) -> f64 {
        2_f64.powi(self.level.clamp(-3, 12).into())
    }

    /// The middle of a pixel, counted from the north-west corner.
    pub(super) fn point(self, column: f64, row: f64) -> Vec2 {
        let corner = Vec2::new(self.x.into(), f64::from(self.y) + 1.0) * SIDE as f64;
        (corner + Vec2::new(column + 0.5, -row - 0.5)) * self.pixel_m()
    }

    pub fn draw(self, theatre: &Theatre, backdrop: Option<&Backdrop>) -> Vec<u8> {
        let mut pixels = relief::draw(self, theatre);
        if let Some(map) = backdrop.filter(|_| self.backdrop) {
            self.cover(&mut pixels, theatre, map);
        }
        png(SIDE, &pixels)
    }

    fn cover(self, pixels: &mut [[u8; 4]], theatre: &Theatre, map: &Backdrop) {
        let on_map = |column: usize, row: usize| {
            map.to_pixels(theatre.plane.to_lat_lon(self.point(column as f64, row as f64)))
        };
        let (across, down) = (on_map(1, 0) - on_map(0, 0), on_map(0, 1) - on_map(0, 0));
        let samples = across.length().ceil().clamp(1.0, MAX_SAMPLES) as u32;
        let offset = |step: u32| (f64::from(step) + 0.5) / f64::from(samples) - 0.5;
        // Within a short run of pixels the two projections differ by no more than a shift and a turn.
        const RUN: usize = 32;
        for (index, run) in pixels.chunks_mut(RUN).enumerate() {
            let first = on_map(index * RUN % SIDE, index * RUN / SIDE);
            for (column, pixel) in run.iter_mut().enumerate() {
                let place = |n| {
                    first
                        + across * (column as f64 + offset(n % samples))
                        + down * offset(n / samples)
                };
                let seen = (0..samples * samples)
                    .map(|n| map.pixel(place(n)).filter(|it| it[3] > 127).unwrap_or(*pixel));
                let sum = seen.fold([0; 4], |sum: [u32; 4], it| {
                    std::array::from_fn(|part| sum[part] + u32::from(it[part]))
                });
                *pixel = sum.map(|total| (total / (samples * samples)) as u8);
            }
        }
    }
}
