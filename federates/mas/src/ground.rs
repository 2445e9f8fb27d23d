//! The side's map, for finding positions and ways round. Points are on the side's own plane.

use std::cell::OnceCell;

use sandtable_battlespace::{Atlas, Landscape, Surroundings};
use sandtable_geo::{Plane, Route, Vec2};
use sandtable_sdk::{Briefing, Failure};
use sandtable_terrain::{Journey, Mobility, Terrain};

/// The height of a crew's eyes, and of what they look for, in metres.
const EYE_HEIGHT: f64 = 2.3;
/// With less of its contrast left, a place is hardly in view.
const GOOD_VIEW: f64 = 0.25;

/// What a MAS is told of the ground and the weather.
pub(crate) struct Survey {
    surroundings: Surroundings,
    /// Only kept if there is no atlas.
    grid: Option<Vec<u8>>,
    atlas: Option<Atlas>,
}

impl Survey {
    pub fn new(briefing: &Briefing, atlas: Option<Atlas>) -> Result<Self, Failure> {
        let grid = briefing.file(sandtable_terrain::FILE).ok();
        let surroundings = match Surroundings::from_briefing(briefing) {
            Err(_) if grid.is_none() => {
                Surroundings { centre: Default::default(), visibility_m: f64::INFINITY }
            }
            surroundings => surroundings?,
        };
        Ok(Self { surroundings, grid: grid.filter(|_| atlas.is_none()).map(Vec::from), atlas })
    }
}

pub(crate) struct Ground {
    survey: Survey,
    plane: Plane,
    /// Unpacked when first needed, since many an order never needs it.
    landscape: OnceCell<Landscape>,
    fault: OnceCell<String>,
}

impl Ground {
    pub fn new(mut survey: Survey, plane: Plane) -> Self {
        survey.surroundings.centre = plane.to_lat_lon(Vec2::ZERO);
        Self { survey, plane, landscape: OnceCell::new(), fault: OnceCell::new() }
    }

    /// Why the map could not be read, once that has been tried.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    fn landscape(&self) -> &Landscape {
        self.landscape.get_or_init(|| {
            let terrain = self.survey.grid.as_deref().map(Terrain::from_bytes).transpose();
            let terrain = terrain.inspect_err(|cause| drop(self.fault.set(cause.clone())));
            let unpacked = terrain.unwrap_or_default().map(|terrain| Atlas::new(terrain.into()));
            Landscape::new(self.survey.surroundings, unpacked.or(self.survey.atlas.clone()))
        })
    }

    fn on_map(&self, point: Vec2) -> Vec2 {
        self.landscape().plane().project_geocentric(self.plane.to_geocentric(point))
    }

    pub fn can_stand(&self, mobility: &Mobility, point: Vec2) -> bool {
        self.landscape().speed_at(mobility, self.on_map(point)) > 0.0
    }

    pub fn is_in_view(&self, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|point| (self.on_map(point), EYE_HEIGHT));
        self.landscape().contrast(from, to) >= GOOD_VIEW
    }

    /// The quickest way that keeps inside the journey's sector, if there is one. The middle of a unit
    /// may be in a lake, so it sets out from the nearest good ground.
    pub fn way(&self, mobility: &Mobility, journey: &Journey) -> Option<Route> {
        let [from, to] = [journey.from, journey.to].map(|point| self.on_map(point));
        let enemies = &Vec::from_iter(journey.enemies.iter().map(|&enemy| self.on_map(enemy)));
        let sector = &journey.sector.transformed(|point| self.on_map(point));
        let landscape = self.landscape();
        let from = landscape.footing(mobility, from)?;
        let way =
            landscape.plan(mobility, &Journey { from, to, enemies, sector, ..*journey }).ok()?;
        let back =
            |&point: &Vec2| self.plane.project_geocentric(landscape.plane().to_geocentric(point));
        (!sector.is_left_by(&way))
            .then(|| Route::new(journey.from, way.points()[1..].iter().map(back)))
    }
}
