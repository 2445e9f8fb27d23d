//! The ground on which a unit could see a vehicle, by the models' own line of sight.

use sandtable_geo::Vec2;
use sandtable_terrain::{FAINTEST, haze};

use super::{Theatre, png};

/// In pixels.
const SIDE: usize = 280;
const TARGET_HEIGHT_M: f64 = 2.3;
/// A large unit looks from so many of its platoons, spread over it.
const MAX_OBSERVERS: usize = 12;
const IN_SIGHT: [u8; 4] = [255, 196, 0, 66];

#[derive(Clone, Copy)]
pub(crate) struct Observer {
    pub place: Vec2,
    pub height_m: f64,
    pub range_m: f64,
}

/// A picture, with the west edge, the north edge and the side of its square.
pub(crate) fn draw(
    theatre: &Theatre,
    observers: &[Observer],
    visibility_m: f64,
) -> ([f64; 3], Vec<u8>) {
    let observers =
        Vec::from_iter(observers.iter().step_by(observers.len().div_ceil(MAX_OBSERVERS).max(1)));
    let centre = Vec2::centre(observers.iter().map(|it| it.place)).unwrap_or_default();
    let reach =
        observers.iter().map(|it| it.place.distance(centre) + it.range_m).fold(1.0, f64::max);
    let pixel = |index: usize| {
        let [east, south] = [index % SIDE, index / SIDE]
            .map(|it| ((it as f64 + 0.5) / SIDE as f64 * 2.0 - 1.0) * reach);
        let target = centre + Vec2::new(east, -south);
        let sees = |it: &&Observer| {
            let range = it.place.distance(target);
            let clarity = |terrain: &sandtable_terrain::Terrain| match terrain.ground_at(target) {
                Some(_) => terrain.clarity(it.place, it.height_m, target, TARGET_HEIGHT_M),
                None => 0.0,
            };
            range < it.range_m
                && haze(range, visibility_m) * theatre.terrain.as_deref().map_or(1.0, clarity)
                    >= FAINTEST
        };
        if observers.iter().any(sees) {
            IN_SIGHT
        } else {
            [IN_SIGHT[0], IN_SIGHT[1], IN_SIGHT[2], 0]
        }
    };
    (
        [centre.x - reach, centre.y + reach, 2.0 * reach],
        png(SIDE, &Vec::from_iter((0..SIDE * SIDE).map(pixel))),
    )
}
