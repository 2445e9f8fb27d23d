//! Tracks, and the marks for their starts, ends and losses.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle};

use super::canvas::{BLACK, Canvas, Colour, WHITE, ink};
use super::{Affiliation, Track, View};

const TRACK_PX: u32 = 2;
const MARK_PX: u32 = 11;

pub(super) fn colour(affiliation: Affiliation) -> Colour {
    match affiliation {
        Affiliation::Friendly => [0, 60, 230],
        Affiliation::Opposing => [225, 20, 20],
        Affiliation::Neutral => [150, 30, 170],
    }
}

/// Marks go over all the lines, and losses over all the marks.
pub(super) fn draw(canvas: &mut Canvas, view: &View, tracks: &[Track]) {
    for track in tracks {
        for leg in track.points.windows(2) {
            line(canvas, view.pixel(leg[0]), view.pixel(leg[1]), colour(track.affiliation));
        }
    }
    for track in tracks {
        if let (Some(&first), Some(&last)) = (track.points.first(), track.points.last()) {
            start(canvas, view.pixel(first), colour(track.affiliation));
            end(canvas, view.pixel(last), colour(track.affiliation));
        }
    }
    for track in tracks {
        track
            .wrecks
            .iter()
            .for_each(|&at| wreck(canvas, view.pixel(at), colour(track.affiliation)));
    }
}

fn line(canvas: &mut Canvas, from: Point, to: Point, colour: Colour) {
    canvas.put(Line::new(from, to).into_styled(PrimitiveStyle::with_stroke(ink(colour), TRACK_PX)));
}

pub(super) fn start(canvas: &mut Canvas, at: Point, colour: Colour) {
    let style = outlined(WHITE, colour, 2);
    canvas.put(Circle::with_center(at, MARK_PX).into_styled(style));
}

pub(super) fn end(canvas: &mut Canvas, at: Point, colour: Colour) {
    let style = outlined(colour, WHITE, 1);
    canvas.put(Rectangle::with_center(at, Size::new_equal(MARK_PX)).into_styled(style));
}

pub(super) fn wreck(canvas: &mut Canvas, at: Point, colour: Colour) {
    let arm = MARK_PX as i32 / 2 - 1;
    for (colour, width) in [(BLACK, 3), (colour, 1)] {
        for tip in [Point::new(arm, arm), Point::new(arm, -arm)] {
            let style = PrimitiveStyle::with_stroke(ink(colour), width);
            canvas.put(Line::new(at - tip, at + tip).into_styled(style));
        }
    }
}

fn outlined(fill: Colour, outline: Colour, width: u32) -> PrimitiveStyle<Rgb888> {
    let mut style = PrimitiveStyle::with_stroke(ink(outline), width);
    style.fill_color = Some(ink(fill));
    style
}
