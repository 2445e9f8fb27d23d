//! A still picture of a terrain and of the tracks on it, with north up.

mod canvas;
mod legend;
mod marks;
mod relief;

use embedded_graphics::geometry::Point;
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_terrain::Terrain;

use self::canvas::Canvas;
use crate::Bounds;

/// Along the longer side of the map.
const LONG_SIDE_PX: f64 = 1600.0;
/// The shorter side has room for the legend.
const LEAST_SIDE_PX: f64 = 900.0;
/// What is shown around the tracks: this, and a share of their extent.
const MARGIN_M: f64 = 600.0;
const MARGIN_SHARE: f64 = 0.05;

/// Gives a track its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Affiliation {
    /// Blue.
    Friendly,
    /// Red.
    Opposing,
    /// Purple, since the usual green would be lost in the forests.
    #[default]
    Neutral,
}

/// Where a platoon went.
#[derive(Clone, Debug, Default)]
pub struct Track {
    /// Its side.
    pub affiliation: Affiliation,
    /// From its start to its end.
    pub points: Vec<LatLon>,
    /// Where its vehicles were destroyed.
    pub wrecks: Vec<LatLon>,
}

/// A PNG file of the tracks and the ground around them, or of all the terrain if there are none.
/// There is no picture of neither.
pub fn png(terrain: Option<&Terrain>, tracks: &[Track]) -> Option<Vec<u8>> {
    let view = View::of(terrain, tracks)?;
    let mut canvas = Canvas::new(view.width, view.height + legend::HEIGHT_PX);
    let contours_m = terrain.map(|terrain| relief::draw(&mut canvas, &view, terrain));
    marks::draw(&mut canvas, &view, tracks);
    legend::draw(&mut canvas, &view, contours_m, tracks);
    Some(canvas.to_png())
}

/// The part of a plane that the map shows.
struct View {
    plane: Plane,
    north_west: Vec2,
    pixel_m: f64,
    width: usize,
    height: usize,
}

impl View {
    fn of(terrain: Option<&Terrain>, tracks: &[Track]) -> Option<Self> {
        let points = || tracks.iter().flat_map(|track| track.points.iter().chain(&track.wrecks));
        let plane =
            terrain.map(Terrain::plane).or_else(|| points().next().map(|&at| Plane::at(at)))?;
        let tracked = Bounds::around(points().map(|&at| plane.project(at)));
        let bounds = if tracked.is_empty() {
            Bounds::of(terrain?.layout())
        } else {
            tracked.grown(MARGIN_M + MARGIN_SHARE * tracked.size().length())
        };
        let pixel_m = bounds.size().x.max(bounds.size().y) / LONG_SIDE_PX;
        let pixels = |length_m: f64| (length_m / pixel_m).round().max(LEAST_SIDE_PX);
        let (width, height) = (pixels(bounds.size().x), pixels(bounds.size().y));
        let north_west = bounds.centre() + Vec2::new(-width, height) * (pixel_m / 2.0);
        Some(Self { plane, north_west, pixel_m, width: width as usize, height: height as usize })
    }

    /// The middle of a pixel.
    fn point(&self, x: usize, y: usize) -> Vec2 {
        self.north_west + Vec2::new(x as f64 + 0.5, -(y as f64) - 0.5) * self.pixel_m
    }

    fn pixel(&self, at: LatLon) -> Point {
        let Vec2 { x, y } = (self.plane.project(at) - self.north_west) * self.pixel_m.recip();
        (x as i32, -y as i32).into()
    }
}
