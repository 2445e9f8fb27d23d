//! The ground as a picture, with marks drawn over it.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_gis::picture::View;

use super::labels::{Labels, Patch};
use crate::Exercise;

/// The longer side of a map, and the least for the shorter.
const SIDES_PX: [f64; 2] = [720.0, 480.0];
const OPEN_GROUND: &str = "#e4dfcb";

pub(super) struct Map {
    view: View,
    /// The PNG file, as a link that holds it.
    ground: Option<String>,
}

impl Map {
    /// One of some places, and of the exercise's objectives.
    pub fn of(exercise: &Exercise, places: impl Iterator<Item = LatLon> + Clone) -> Option<Self> {
        let terrain = exercise.grid.as_ref().map(|grid| &*grid.terrain);
        let objectives = exercise.criteria.objectives.iter().flat_map(|it| it.shape.points());
        let view = View::of(terrain, places.chain(objectives.copied()), SIDES_PX)?;
        let link =
            |file: Vec<u8>| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file));
        Some(Self { ground: terrain.map(|terrain| link(view.ground(terrain))), view })
    }

    /// In whole pixels.
    pub fn pixel(&self, at: LatLon) -> [i32; 2] {
        let Vec2 { x, y } = self.view.locate(at);
        [x, y].map(|it| it.round() as i32)
    }

    /// Those of a line. A point within a few pixels of the one before is left out, unless it is the last.
    pub fn pixels(&self, line: &[LatLon]) -> Vec<[i32; 2]> {
        let mut pixels = Vec::from_iter(line.iter().map(|&at| self.pixel(at)));
        let last = pixels.last().copied();
        pixels
            .dedup_by(|[x, y], [kept_x, kept_y]| x.abs_diff(*kept_x).max(y.abs_diff(*kept_y)) < 3);
        pixels.extend(last);
        pixels
    }

    /// The same, for a polyline or a polygon.
    pub fn points(&self, line: &[LatLon]) -> String {
        self.pixels(line).iter().map(|[x, y]| format!("{x},{y} ")).collect()
    }

    /// Only the first drawing on a page holds the picture, and the others refer to that. The first marks
    /// go under the objectives' outlines, and the second over them. Names are on top of all, but keep off what is
    /// `taken` where they can.
    pub fn draw(
        &self,
        exercise: &Exercise,
        is_first: bool,
        [under, over]: [Markup; 2],
        mut taken: Vec<Patch>,
    ) -> Markup {
        let (View { width, height, .. }, (bar_px, length)) =
            (&self.view, self.view.scale_bar(160.0));
        // The scale bar and its words.
        taken.push(Patch::around([94.0, *height as f64 - 27.0], [84.0, 15.0]));
        let [outlines, names] = self.objectives(exercise, taken);
        html! {
            svg.map viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="Map" {
                rect width=(width) height=(height) fill=(OPEN_GROUND) {}
                @match &self.ground {
                    Some(link) if is_first => image id="ground" width=(width) height=(height) href=(link) {},
                    Some(_) => use href="#ground" {},
                    None => {},
                }
                (under)
                (outlines)
                (over)
                g pointer-events="none" { (names) }
                rect x="14" y=(height - 18) width=(bar_px.round()) height="4" fill="#000" {}
                text x="14" y=(height - 26) { (length) ", north is up" }
            }
        }
    }

    /// Their outlines, and their names.
    fn objectives(&self, exercise: &Exercise, mut taken: Vec<Patch>) -> [Markup; 2] {
        let outlines = exercise.criteria.objectives.iter().filter_map(|objective| {
            let plane = Plane::at(*objective.shape.points().first()?);
            let corners = Vec::from_iter(
                objective.shape.area(&plane)?.corners().iter().map(|&at| plane.to_lat_lon(at)),
            );
            let patch = Patch::holding(corners.iter().map(|&at| self.pixel(at)))?;
            Some((super::chart::cut(sandtable_c2::short_id(&objective.name), 24), corners, patch))
        });
        let outlines = Vec::from_iter(outlines);
        let polygons = html! {
            @for (_, corners, _) in &outlines {
                polygon points=(self.points(corners)) fill="none" stroke="#000" stroke-width="1.5" {}
            }
        };
        taken.extend(outlines.iter().map(|&(.., patch)| patch));
        let half = [self.view.width, self.view.height].map(|side| side as f64 / 2.0);
        let mut labels = Labels { map: Patch::around(half, half), taken };
        let names = html! {
            @for (name, _, patch) in &outlines {
                @let [x, y] = labels.place(name, *patch).middle().map(f64::round);
                text x=(x) y=(y) text-anchor="middle" dominant-baseline="central" { (name) }
            }
        };
        [polygons, names]
    }
}
