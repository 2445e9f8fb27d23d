//! What the page is told of a picture, as JSON. `web/types.js` describes each shape.

pub(crate) mod board;
pub(crate) mod detail;
pub(crate) mod scene;
mod tally;

use sandtable_geo::Vec2;

/// To the metre, which is finer than a pixel.
fn point(Vec2 { x, y }: Vec2) -> [i32; 2] {
    [x, y].map(|metres| metres.round() as i32)
}

/// The page has one glyph for tanks, one for other armour, one for trucks, one for troops and one for the rest.
fn glyph(entity_type: sandtable_fom::rpr::EntityType) -> u8 {
    let name = sandtable_equipment::category_name(entity_type);
    let named =
        ["Tank", "Armoured vehicle", "Utility vehicle", "Troops"].iter().position(|it| *it == name);
    named.unwrap_or(4) as u8
}
