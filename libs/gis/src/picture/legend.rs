//! The strip under the map, which gives its scale and says what colours and marks mean.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_9X15;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use sandtable_terrain::Ground;

use super::canvas::{BLACK, Canvas, Colour, ink};
use super::{Affiliation, Track, View, marks, relief};

const ROW_PX: i32 = 24;
pub(super) const HEIGHT_PX: usize = 4 * ROW_PX as usize;
const GAP_PX: i32 = 16;
const LONGEST_BAR_PX: f64 = 300.0;

/// The greatest of 1, 2 or 5 times a power of ten that is no more than a positive number.
pub(super) fn round_down(number: f64) -> f64 {
    let power = libm::exp10(libm::log10(number).floor());
    [5.0, 2.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&round| round <= number)
        .unwrap_or(power)
}

/// Without contour lines there is no terrain.
pub(super) fn draw(canvas: &mut Canvas, view: &View, contours_m: Option<f64>, tracks: &[Track]) {
    let mut pen = Pen { canvas, at: Point::new(GAP_PX, view.height as i32 + ROW_PX) };
    let (bar_px, length) = view.scale_bar(LONGEST_BAR_PX);
    pen.block(Size::new(bar_px.round() as u32, 5), BLACK);
    pen.write(&length);
    let middle = view.plane.to_lat_lon(view.point(view.width / 2, view.height / 2));
    pen.write(&format!("north is up; the middle is at {:.4}, {:.4}", middle.lat, middle.lon));
    pen.next_row();
    match contours_m {
        Some(contours_m) => {
            for ground in Ground::ALL {
                pen.block(Size::new(20, 14), relief::colour(ground));
                pen.write(&format!("{ground:?}").to_lowercase());
            }
            pen.write(&format!("contours every {contours_m} m"));
        }
        None => pen.write("no terrain: flat, open ground"),
    }
    pen.next_row();
    if !tracks.is_empty() {
        explain_tracks(&mut pen, tracks);
    }
}

fn explain_tracks(pen: &mut Pen, tracks: &[Track]) {
    for side in [Affiliation::Friendly, Affiliation::Opposing, Affiliation::Neutral] {
        if tracks.iter().any(|track| track.affiliation == side) {
            pen.block(Size::new(20, 3), marks::colour(side));
            pen.write(&format!("{side:?} platoon").to_lowercase());
        }
    }
    pen.mark(marks::start, "start");
    pen.mark(marks::end, "end");
    pen.mark(marks::wreck, "destroyed vehicle");
}

/// Goes along the middle of a row.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    at: Point,
}

impl Pen<'_> {
    fn write(&mut self, text: &str) {
        let style = MonoTextStyle::new(&FONT_9X15, ink(BLACK));
        self.at.x = self.canvas.put(Text::with_baseline(text, self.at, style, Baseline::Middle)).x;
        self.at.x += GAP_PX;
    }

    fn block(&mut self, size: Size, colour: Colour) {
        let block = Rectangle::new(self.at - size.y_axis() / 2, size);
        self.canvas.put(block.into_styled(PrimitiveStyle::with_fill(ink(colour))));
        self.at.x += size.width as i32 + GAP_PX / 3;
    }

    fn mark(&mut self, draw: fn(&mut Canvas, Point, Colour), meaning: &str) {
        draw(self.canvas, self.at + Point::new(GAP_PX / 3, 0), BLACK);
        self.at.x += GAP_PX;
        self.write(meaning);
    }

    fn next_row(&mut self) {
        self.at = Point::new(GAP_PX, self.at.y + ROW_PX);
    }
}
