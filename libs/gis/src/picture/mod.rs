//! A still picture of a terrain and of the tracks on it, with north up.

mod canvas;
mod legend;
mod marks;
mod relief;
mod view;

use sandtable_geo::LatLon;
use sandtable_terrain::Terrain;

use self::canvas::Canvas;
pub use self::view::View;

/// The longer side of the map, and the least for the shorter, which has room for the legend.
const SIDES_PX: [f64; 2] = [1600.0, 900.0];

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
    let points = tracks.iter().flat_map(|track| track.points.iter().chain(&track.wrecks));
    let view = View::of(terrain, points.copied(), SIDES_PX)?;
    let mut canvas = Canvas::new(view.width, view.height + legend::HEIGHT_PX);
    let contours_m = terrain.map(|terrain| {
        let (relief, palette) = (relief::draw(&view, terrain), relief::palette());
        canvas.fill(relief.pixels.iter().map(|&pixel| palette[usize::from(pixel)]));
        relief.contours_m
    });
    marks::draw(&mut canvas, &view, tracks);
    legend::draw(&mut canvas, &view, contours_m, tracks);
    Some(canvas.to_png())
}
