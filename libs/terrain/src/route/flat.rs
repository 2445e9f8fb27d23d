//! Routes for exercises with no terrain.

use std::sync::Arc;

use sandtable_geo::{LatLon, Route, Vec2};

use super::threat::SECTOR_MARGIN_M;
use super::{Journey, Planner};
use crate::{Ground, Layout, Mobility, Terrain};

/// How many berths a detour may stray beyond the ends.
const ROOM_BERTHS: f64 = 3.0;
const CELLS_PER_BERTH: f64 = 8.0;
const MAX_SIDE: usize = 512;
const ANYWHERE: Mobility =
    Mobility { road: 1.0, open: 1.0, forest: 1.0, swamp: 1.0, buildings: 1.0, max_slope: 1.0 };

/// The route over level open ground without end: straight, but for enemies and boundaries.
pub fn plan_on_flat(journey: &Journey) -> Route {
    let straight = Route::new(journey.from, [journey.to]);
    let is_in_the_way = |&enemy: &Vec2| straight.distance(enemy) < journey.berth_m();
    let round = journey.enemies.iter().any(is_in_the_way).then(|| detour(journey)).flatten();
    let route = round.unwrap_or(straight);
    match journey.sector.is_left_by(&route) {
        true => journey.sector.confine_route(&route, SECTOR_MARGIN_M),
        false => route,
    }
}

/// Plans on a small blank terrain around the journey, so that caution means the same everywhere.
fn detour(journey: &Journey) -> Option<Route> {
    let width_m = journey.from.distance(journey.to) + 2.0 * ROOM_BERTHS * journey.berth_m();
    let side = ((width_m / journey.berth_m() * CELLS_PER_BERTH) as usize).clamp(2, MAX_SIDE);
    let cell_m = width_m / side as f64;
    let layout = Layout { origin: LatLon::default(), cell_m, columns: side + 2, rows: side + 2 };
    let (heights, ground) = (vec![0.0; layout.cells()], vec![Ground::Open; layout.cells()]);
    let middle = (journey.from + journey.to) * 0.5;
    let enemies: Vec<Vec2> = journey.enemies.iter().map(|&enemy| enemy - middle).collect();
    let (from, to) = (journey.from - middle, journey.to - middle);
    let sector = &journey.sector.transformed(|point| point - middle);
    let centred = Journey { from, to, leeway_m: 0.0, enemies: &enemies, sector, ..*journey };
    let planner = Planner::new(Arc::new(Terrain::new(layout, &heights, ground)));
    let route = planner.plan(&ANYWHERE, &centred).ok()?;
    let corners = route.points().get(1..route.points().len() - 1)?;
    Some(Route::new(journey.from, corners.iter().map(|&at| at + middle).chain([journey.to])))
}
