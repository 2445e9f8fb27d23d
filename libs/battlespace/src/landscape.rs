//! The ground and the air of an exercise, as vehicles meet them.

use sandtable_fom::rpr::WorldLocation;
use sandtable_geo::{Geocentric, LatLon, Plane, Route, Vec2};
use sandtable_sdk::{Briefing, Failure, RosterEntry};
use sandtable_terrain::{Eye, FAINTEST, Journey, Mobility, NoWay, haze, plan_on_flat};

use crate::Atlas;

const CENTRE: &str = "centre";
const VISIBILITY: &str = "visibility_m";

/// What a CGF or a MAS is told of an exercise on its roster entry.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// The middle of the play area.
    pub centre: LatLon,
    /// The weather's visibility.
    pub visibility_m: f64,
}

impl Surroundings {
    /// Puts them on a roster entry.
    pub fn add_to(self, entry: RosterEntry) -> RosterEntry {
        let LatLon { lat, lon } = self.centre;
        entry
            .setting(CENTRE, format!("{lat},{lon}"))
            .setting(VISIBILITY, self.visibility_m.to_string())
    }

    /// Those on a federate's roster entry.
    pub fn from_briefing(briefing: &Briefing) -> Result<Self, Failure> {
        let number = |key, text: &str| {
            text.trim().parse().map_err(|_| format!("the setting {key} has {text:?} for a number"))
        };
        let (lat, lon) = briefing.setting(CENTRE)?.split_once(',').unwrap_or_default();
        let centre = LatLon { lat: number(CENTRE, lat)?, lon: number(CENTRE, lon)? };
        Ok(Self { centre, visibility_m: number(VISIBILITY, briefing.setting(VISIBILITY)?)? })
    }
}

/// The terrain or, if the exercise has none, a flat and open plane without end.
pub struct Landscape {
    plane: Plane,
    visibility_m: f64,
    ground: Option<Atlas>,
}

impl Landscape {
    /// The terrain, if there is one, brings its own plane.
    pub fn new(surroundings: Surroundings, ground: Option<Atlas>) -> Self {
        let plane = ground.as_ref().map_or(Plane::at(surroundings.centre), |it| it.terrain.plane());
        Self { plane, visibility_m: surroundings.visibility_m, ground }
    }

    /// The plane that all points are on.
    pub fn plane(&self) -> &Plane {
        &self.plane
    }

    /// The height of the ground, in metres.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> f64 {
        self.ground.as_ref().map_or(0.0, |it| it.terrain.height_at(point))
    }

    /// Hints that the height at a point is about to be asked for.
    #[inline]
    pub fn prefetch_height(&self, point: Vec2) {
        self.ground.iter().for_each(|it| it.terrain.prefetch_height(point));
    }

    /// A point of the ground, in world axes.
    pub fn world_location(&self, point: Vec2) -> WorldLocation {
        let below = self.plane.to_geocentric(point);
        WorldLocation((below + below.up() * self.height_at(point)).0)
    }

    /// The point below a place in world axes.
    pub fn point_below(&self, location: WorldLocation) -> Vec2 {
        self.plane.project_geocentric(Geocentric(location.0).at_sea_level())
    }

    /// What is left of a thing's contrast, through air and forest, or zero if it cannot be seen. Each
    /// end is a point and a height above the ground.
    pub fn contrast(&self, from: (Vec2, f64), to: (Vec2, f64)) -> f64 {
        let eye = |(point, height_m)| Eye { point, height_m, ground_m: self.height_at(point) };
        self.contrast_over(from.0.distance(to.0), || [eye(from), eye(to)])
    }

    /// The same, for those who know how high the ground is at the ends.
    #[inline]
    pub fn contrast_between(&self, ends: [Eye; 2]) -> f64 {
        self.contrast_over(ends[0].point.distance(ends[1].point), || ends)
    }

    #[inline]
    fn contrast_over(&self, range_m: f64, ends: impl FnOnce() -> [Eye; 2]) -> f64 {
        let clarity = |it: &Atlas| it.terrain.clarity_between(ends());
        // Most rays are blocked, and the haze is dear to work out.
        let contrast = match range_m <= self.visibility_m {
            true => self.ground.as_ref().map_or(1.0, clarity),
            false => 0.0,
        };
        let contrast =
            if contrast > 0.0 { contrast * haze(range_m, self.visibility_m) } else { 0.0 };
        if contrast < FAINTEST { 0.0 } else { contrast }
    }

    /// A little more than any contrast at a range, and far quicker to tell.
    #[inline]
    pub fn best_contrast(&self, range_m: f64) -> f64 {
        // The haze is below exp(-x), as this is below -ln(FAINTEST). The first terms of its series are below exp(x).
        const FALL: f64 = 2.99;
        let x = FALL * range_m / self.visibility_m;
        (1.0 + x * (1.0 + x * (0.5 + x / 6.0))).recip().min(1.0)
    }

    /// In metres per second: zero where it cannot drive.
    pub fn speed_at(&self, mobility: &Mobility, point: Vec2) -> f64 {
        self.ground.as_ref().map_or(mobility.open, |it| it.terrain.speed_at(mobility, point))
    }

    /// A number that two points share only if every vehicle is as fast at both.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Option<usize> {
        self.ground.as_ref().and_then(|it| it.terrain.layout().cell_at(point))
    }

    /// Whether it can drive straight from one point to the other.
    pub fn is_clear(&self, mobility: &Mobility, from: Vec2, to: Vec2) -> bool {
        self.ground.as_ref().is_none_or(|it| it.terrain.is_clear(mobility, from, to))
    }

    /// The nearest point that it can stand on and leave, unless there is none for kilometres.
    pub fn footing(&self, mobility: &Mobility, point: Vec2) -> Option<Vec2> {
        self.ground.as_ref().map_or(Some(point), |it| it.footing(mobility, point))
    }

    /// The quickest way from one point to another.
    pub fn plan(&self, mobility: &Mobility, journey: &Journey) -> Result<Route, NoWay> {
        match &self.ground {
            Some(atlas) => atlas.plan(mobility, journey),
            None => Ok(plan_on_flat(journey)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_contrast_is_better_than_the_best() {
        for visibility_m in [0.0, 300.0, 10_000.0, f64::INFINITY] {
            let air =
                Landscape::new(Surroundings { centre: LatLon::default(), visibility_m }, None);
            for range_m in (0..400).map(|step| f64::from(step).powi(5) / 1e9) {
                let contrast = air.contrast((Vec2::ZERO, 2.0), (Vec2::NORTH * range_m, 2.0));
                assert!(contrast <= air.best_contrast(range_m), "{range_m} of {visibility_m}");
            }
        }
    }
}
