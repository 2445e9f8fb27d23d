//! The ground as the page shows it. The page works in metres on the theatre's plane, and knows no geodesy.

pub(crate) mod grid;
mod relief;
pub(crate) mod sight;
pub(crate) mod tiles;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use sandtable_geo::{LatLon, Plane};
use sandtable_terrain::Terrain;
use serde_json::{Value, json};

/// A flat theatre's middle is rounded to so many degrees, or it would tell where somebody's unit is.
const ROUNDING_DEGREES: f64 = 0.5;
/// So many metres from its middle, a plane is still true enough.
const REACH_M: f64 = 150_000.0;

pub(crate) struct Theatre {
    /// No two have the same, but for blank ones, so a browser may keep tiles for good.
    pub id: u64,
    pub plane: Plane,
    pub terrain: Option<Arc<Terrain>>,
    /// Between contour lines, at the finest.
    contours_m: f64,
    /// The lowest and the highest ground.
    heights_m: [f64; 2],
}

impl Default for Theatre {
    /// Somewhere to put units when there is neither terrain nor a scenario.
    fn default() -> Self {
        Self { id: 0, ..Self::flat(LatLon { lat: 60.0, lon: 10.0 }) }
    }
}

impl Theatre {
    pub fn flat(LatLon { lat, lon }: LatLon) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let [lat, lon] =
            [lat, lon].map(|degrees| (degrees / ROUNDING_DEGREES).round() * ROUNDING_DEGREES);
        let (id, plane) = (MADE.fetch_add(1, Ordering::Relaxed), Plane::at(LatLon { lat, lon }));
        Self { id, plane, terrain: None, contours_m: 0.0, heights_m: [0.0; 2] }
    }

    pub fn on(terrain: Arc<Terrain>) -> Self {
        let heights = (0..terrain.layout().cells()).step_by(97).map(|cell| terrain.height_of(cell));
        let heights_m =
            heights.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let contours_m = round_up((heights_m[1] - heights_m[0]) / 60.0).max(5.0);
        let flat = Self::flat(terrain.layout().origin);
        Self { plane: terrain.plane(), terrain: Some(terrain), contours_m, heights_m, ..flat }
    }

    pub fn is_blank(&self) -> bool {
        self.id == 0
    }

    pub fn has(&self, terrain: &Arc<Terrain>) -> bool {
        self.terrain.as_ref().is_some_and(|own| Arc::ptr_eq(own, terrain))
    }

    /// Whether a scenario with a unit there can be shown on it.
    pub fn suits(&self, place: LatLon) -> bool {
        self.terrain.is_some()
            || self.plane.to_lat_lon(Default::default()).distance(place) < REACH_M
    }

    pub fn describe(&self) -> Value {
        let size =
            self.terrain.as_ref().map(|terrain| terrain.layout()).map(|layout| {
                [layout.columns, layout.rows].map(|cells| cells as f64 * layout.cell_m)
            });
        json!({ "id": self.id, "size": size })
    }
}

/// To the next of 1, 2, 5, 10, 20 and so on.
fn round_up(number: f64) -> f64 {
    let power = 10_f64.powf(number.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|step| step * power)
        .find(|&it| it >= number)
        .unwrap_or(10.0 * power)
}

/// A PNG file of a square of red, green, blue and opacity.
fn png(side: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // Nothing can fail in writing a whole square to memory.
    let _ = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
    file
}
