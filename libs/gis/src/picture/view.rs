use embedded_graphics::geometry::Point;
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_terrain::Terrain;

use super::canvas::paletted_png;
use super::{legend, relief};
use crate::Bounds;

/// What is shown around the points: this, and a share of their extent.
const MARGIN_M: f64 = 600.0;
const MARGIN_SHARE: f64 = 0.05;

/// The part of a plane that a map shows.
pub struct View {
    pub(super) plane: Plane,
    north_west: Vec2,
    /// The side of a pixel, in metres.
    pub pixel_m: f64,
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
}

impl View {
    /// One of some points and the ground around them, or of all the terrain if there are none. The sides are
    /// the longer one, and the least for the shorter.
    pub fn of(
        terrain: Option<&Terrain>,
        points: impl Iterator<Item = LatLon> + Clone,
        [long_px, least_px]: [f64; 2],
    ) -> Option<Self> {
        let plane = terrain.map(Terrain::plane).or_else(|| points.clone().next().map(Plane::at))?;
        let shown = Bounds::around(points.map(|at| plane.project(at)));
        let bounds = if shown.is_empty() {
            Bounds::of(terrain?.layout())
        } else {
            shown.grown(MARGIN_M + MARGIN_SHARE * shown.size().length())
        };
        let pixel_m = bounds.size().x.max(bounds.size().y) / long_px;
        let pixels = |length_m: f64| (length_m / pixel_m).round().max(least_px);
        let (width, height) = (pixels(bounds.size().x), pixels(bounds.size().y));
        let north_west = bounds.centre() + Vec2::new(-width, height) * (pixel_m / 2.0);
        Some(Self { plane, north_west, pixel_m, width: width as usize, height: height as usize })
    }

    /// Where a place is, in pixels right of and below the top left corner.
    pub fn locate(&self, at: LatLon) -> Vec2 {
        let Vec2 { x, y } = (self.plane.project(at) - self.north_west) * self.pixel_m.recip();
        Vec2::new(x, -y)
    }

    /// A round length for a scale bar of at most so many pixels: in pixels, and in words.
    pub fn scale_bar(&self, longest_px: f64) -> (f64, String) {
        let bar_m = legend::round_down(longest_px * self.pixel_m);
        let words =
            if bar_m < 1000.0 { format!("{bar_m} m") } else { format!("{} km", bar_m / 1000.0) };
        (bar_m / self.pixel_m, words)
    }

    /// A PNG file of the ground alone.
    pub fn ground(&self, terrain: &Terrain) -> Vec<u8> {
        let pixels = relief::draw(self, terrain).pixels;
        paletted_png([self.width, self.height], &pixels, &relief::palette())
    }

    /// The middle of a pixel.
    pub(super) fn point(&self, x: usize, y: usize) -> Vec2 {
        self.north_west + Vec2::new(x as f64 + 0.5, -(y as f64) - 0.5) * self.pixel_m
    }

    pub(super) fn pixel(&self, at: LatLon) -> Point {
        let Vec2 { x, y } = self.locate(at);
        (x as i32, y as i32).into()
    }
}
