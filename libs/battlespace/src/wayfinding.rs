//! Fits the places in a command agent's orders to the ground.

use sandtable_geo::{Route, Sector, Vec2};
use sandtable_proto::bml::{Boundary, Formation, Location, MoveAlongRoute};
use sandtable_terrain::{Journey, Mobility, NoWay};

use crate::Landscape;

/// The shares of its distance from an ordered place at which a place beside it is tried.
const NARROWINGS: [f64; 2] = [1.0, 0.5];
/// The ground parts two places if the way between them is this many times their distance.
const PARTING_DETOUR: f64 = 3.0;

impl Landscape {
    /// Where a platoon starts: on ground that it can leave, and not parted from where its unit was put.
    pub fn place_platoon(&self, mobility: &Mobility, place: Vec2, given: Option<Location>) -> Vec2 {
        let given = given.map_or(place, |given| self.plane().project(given));
        match self.footing(mobility, given) {
            Some(footing) => self.beside(mobility, footing, place + (footing - given)),
            None => place,
        }
    }

    /// The way through the points of a task, or the reason for none.
    pub fn plan_task(
        &self,
        mobility: &Mobility,
        start: Vec2,
        task: &MoveAlongRoute,
    ) -> Result<Route, String> {
        let plane = *self.plane();
        let enemies: Vec<Vec2> = task.known_enemies.iter().map(|&at| plane.project(at)).collect();
        let line = |boundary: &Boundary| {
            Route::through(&Vec::from_iter(boundary.points.iter().map(|&at| plane.project(at))))
        };
        let sector = &Sector::right_of(task.boundaries.iter().filter_map(line));
        // A line does not fit on a road, so it gains nothing by one where the ground beside is good.
        let road = if task.formation() == Formation::Line { mobility.open } else { mobility.road };
        let (mobility, mut way) = (&Mobility { road, ..*mobility }, vec![start]);
        let has_lane = task.ordered_route.len() == task.route.len();
        let ordered_route = if has_lane { &task.ordered_route } else { &task.route };
        for (index, (&lane, &ordered)) in task.route.iter().zip(ordered_route).enumerate() {
            let is_last = index + 1 == task.route.len();
            let journey = Journey {
                from: way[way.len() - 1],
                to: plane.project(ordered),
                leeway_m: if is_last { task.end_leeway_metres } else { task.leeway_metres },
                enemies: &enemies,
                caution: task.caution.clamp(0.0, 1.0),
                sector,
            };
            let leg = match is_last && task.is_stage {
                true => self.plan(mobility, &Journey { to: plane.project(lane), ..journey }),
                false => self.plan_firmly(mobility, &journey, plane.project(lane)),
            };
            let Location { latitude, longitude } = ordered;
            let no_way =
                |cause| format!("there is no way to {latitude:.5}, {longitude:.5}: {cause}");
            let leg = leg.map_err(|cause| no_way(cause.to_string()))?;
            if sector.is_left_by(&leg) {
                return Err(no_way("it cannot be reached within the boundaries".into()));
            }
            way.extend(leg.points());
        }
        Ok(Route::new(start, way))
    }

    /// Goes to a journey's end, or to a lane's place beside it, however long the detour. Only an end
    /// that cannot be stood on is given up for a place within the leeway.
    fn plan_firmly(
        &self,
        mobility: &Mobility,
        journey: &Journey,
        lane: Vec2,
    ) -> Result<Route, NoWay> {
        let footing = self.footing(mobility, journey.to);
        let Some(footing) =
            footing.filter(|footing| footing.distance(journey.to) <= journey.leeway_m)
        else {
            return self.plan(mobility, journey);
        };
        let to = self.beside(mobility, footing, lane + (footing - journey.to));
        match self.plan(mobility, &Journey { to, leeway_m: 0.0, ..*journey }) {
            // The nearest footing to the middle of a river may be on the wrong bank.
            Err(_) if footing != journey.to => self.plan(mobility, journey),
            way => way,
        }
    }

    /// A place beside good ground or, where the ground parts the two, one nearer to that.
    fn beside(&self, mobility: &Mobility, from: Vec2, place: Vec2) -> Vec2 {
        let is_joined = |&to: &Vec2| {
            let journey = Journey::between(from, to);
            let is_short = |way: Route| way.length() <= PARTING_DETOUR * from.distance(to);
            self.is_clear(mobility, from, to) || self.plan(mobility, &journey).is_ok_and(is_short)
        };
        NARROWINGS
            .into_iter()
            .map(|share| from + (place - from) * share)
            .find(is_joined)
            .unwrap_or(from)
    }
}
