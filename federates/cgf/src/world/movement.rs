//! Movement in formation. Its centre travels the route, and each vehicle keeps abreast of its slot.

use sandtable_battlespace::FRAME;
use sandtable_equipment::VehicleType;
use sandtable_geo::{Route, Vec2};
use sandtable_processor::prefetch;
use sandtable_proto::bml::Formation;
use sandtable_terrain::Mobility;

use super::formation::{self, Slot};
use super::track::{self, Course, Track};
use super::{Moment, World};

/// The formation slows down once a vehicle is this many metres behind its slot.
const SLACK: f64 = 25.0;
/// It stands still once one is this many more.
const STRETCH: f64 = 75.0;
/// Metres per second, for a vehicle that rounding has put a hair's breadth onto bad ground.
const CRAWL: f64 = 0.5;

pub(super) struct March {
    course: Course,
    /// The station of the centre of the formation, and the one at which it halts.
    progress: f64,
    end: f64,
    /// The direction of the route at the centre, and the station up to which that holds.
    heading: (Option<Vec2>, f64),
    lanes: Vec<Lane>,
}

struct Lane {
    vehicle: usize,
    /// How far ahead of the centre it belongs.
    ahead: f64,
    track: Track,
    /// Its speed on a road.
    top_speed: f64,
    /// The cell that it was last in, with its speed and its litres for a metre there.
    going: Option<(Option<usize>, f64, f64)>,
}

impl Lane {
    fn new(vehicle: usize, ahead: f64, track: Track, figures: &VehicleType) -> Self {
        Self { vehicle, ahead, track, top_speed: figures.mobility().road, going: None }
    }
}

impl March {
    fn new(course: Course, end: f64, lanes: Vec<Lane>) -> Self {
        let (progress, heading) = (end.min(0.0), (None, f64::NEG_INFINITY));
        Self { course, progress, end, heading, lanes }
    }

    fn heading(&mut self) -> Option<Vec2> {
        if self.progress >= self.heading.1 {
            let corner = self.course.route.places().iter().copied().find(|&it| it > self.progress);
            self.heading =
                (self.course.route.direction_at(self.progress), corner.unwrap_or(f64::INFINITY));
        }
        self.heading.0
    }

    pub fn prefetch_lanes(&self) {
        prefetch(&self.lanes[..]);
    }

    /// Whether no vehicle is left in it.
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    pub fn has_arrived(&self) -> bool {
        self.progress >= self.end && self.lanes.iter().all(|lane| lane.track.is_done())
    }
}

impl World {
    /// Where a platoon's route begins: at its centre, unless bad ground lies between that and its crews.
    pub(super) fn start_of(&self, platoon: usize, mobility: &Mobility) -> Vec2 {
        let centre = self.platoons[platoon].motion.position;
        let places = self.drivers(platoon).map(|(_, driver)| driver.motion.position);
        let nearest = places.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        nearest.filter(|&place| !self.landscape.is_clear(mobility, place, centre)).unwrap_or(centre)
    }

    /// Lays out a march along a route. A vehicle that cannot get to it is left behind.
    pub(super) fn march(
        &mut self,
        platoon: usize,
        mobility: Mobility,
        route: Route,
        shape: Formation,
        speed: f64,
    ) -> March {
        if route.length() == 0.0 {
            return self.form_up(
                platoon,
                mobility,
                route.end(),
                self.platoons[platoon].motion.facing,
                shape,
            );
        }
        let drivers: Vec<_> = self.drivers(platoon).map(|(index, _)| index).collect();
        let front = formation::slots(shape, drivers.len()).first().map_or(0.0, |slot| slot.ahead);
        let length = route.length();
        // The leader halts beyond the end of the route, if it can.
        let has_room =
            self.landscape.is_clear(&mobility, route.end(), route.point_at(length + front));
        let end = if has_room { length } else { length - front };
        let course = Course { route, mobility, speed };
        let stands = |vehicle: usize| {
            course.surveyor(&self.landscape).standing(self.vehicles[vehicle].motion.position)
        };
        let slots =
            formation::assign(shape, drivers.into_iter().map(|it| (it, stands(it))).collect());
        let lane = |(vehicle, stands, slot)| self.lane(&course, vehicle, stands, slot, end);
        let lanes = slots.into_iter().filter_map(lane).collect();
        self.platoons[platoon].formation = shape;
        March::new(course, end, lanes)
    }

    /// That of a vehicle, from where it stands into its slot, unless it is cut off from the route.
    fn lane(
        &self,
        course: &Course,
        vehicle: usize,
        stands: Slot,
        slot: Slot,
        end: f64,
    ) -> Option<Lane> {
        let (position, last) = (self.vehicles[vehicle].motion.position, end + slot.ahead);
        let start = stands.ahead.min(last);
        let track = match course.surveyor(&self.landscape).merging(stands, slot.aside, last) {
            Some((first, place)) => {
                let way = track::join(&self.landscape, &course.mobility, position, place)?;
                course.surveyor(&self.landscape).lay_out(&way, start..first, slot.aside, last)
            }
            None => Track::none(start),
        };
        Some(Lane::new(vehicle, slot.ahead, track, self.type_of(&self.vehicles[vehicle])))
    }

    /// Lays out each vehicle's own way to its slot in a standing formation.
    pub(super) fn form_up(
        &mut self,
        platoon: usize,
        mobility: Mobility,
        centre: Vec2,
        facing: Vec2,
        shape: Formation,
    ) -> March {
        let standing = self.drivers(platoon).map(|(index, driver)| {
            let place = driver.motion.position;
            (index, Slot { ahead: place.dot(facing), aside: place.dot(facing.right()) })
        });
        let (slots, route) = (formation::assign(shape, standing.collect()), Route::new(centre, []));
        let lane = |(vehicle, _, slot): (usize, Slot, Slot)| {
            let place = slot.place(centre, facing, &mobility, &self.landscape);
            let position = self.vehicles[vehicle].motion.position;
            let way = track::join(&self.landscape, &mobility, position, place)?;
            let figures = &self.equipment.vehicles[self.vehicles[vehicle].kind];
            Some(Lane::new(vehicle, 0.0, Track::direct(&way), figures))
        };
        let lanes = slots.into_iter().filter_map(lane).collect();
        (self.platoons[platoon].formation, self.platoons[platoon].motion.facing) = (shape, facing);
        March::new(Course { route, mobility, speed: 0.0 }, 0.0, lanes)
    }

    /// Hints at what the next frame of a march needs of the heights.
    pub(super) fn prefetch_ground(&self, march: &March) {
        for lane in &march.lanes {
            self.landscape.prefetch_height(self.vehicles[lane.vehicle].motion.position);
        }
    }

    /// Plays one frame of a march.
    pub(super) fn drive(&mut self, platoon: usize, march: &mut March) {
        march.lanes.retain(|lane| self.vehicles[lane.vehicle].can_move());
        let behind = march.lanes.iter().filter(|lane| !lane.track.is_done());
        let lag =
            behind.map(|lane| march.progress + lane.ahead - lane.track.station).fold(0.0, f64::max);
        let pace = (1.0 - (lag - SLACK) / STRETCH).clamp(0.0, 1.0);
        let speed =
            march.lanes.iter().map(|lane| lane.top_speed).fold(march.course.speed, f64::min);
        march.progress = march.end.min(march.progress + speed * pace * FRAME.as_secs_f64());
        for lane in &mut march.lanes {
            self.drive_vehicle(&march.course, lane, march.progress);
            self.stir_after_driving(lane.vehicle);
        }
        self.find_centre(platoon);
        let platoon = &mut self.platoons[platoon];
        platoon.motion.facing = march.heading().unwrap_or(platoon.motion.facing);
        platoon.has_changed = true;
    }

    fn drive_vehicle(&mut self, course: &Course, lane: &mut Lane, progress: f64) {
        let vehicle = &mut self.vehicles[lane.vehicle];
        let (figures, from) = (&self.equipment.vehicles[vehicle.kind], vehicle.motion.position);
        let cell = self.landscape.cell_at(from);
        lane.going.take_if(|(last, ..)| *last != cell);
        let (_, speed, thirst) = *lane.going.get_or_insert_with(|| {
            let speed = self.landscape.speed_at(&figures.mobility(), from).max(CRAWL);
            (cell, speed, figures.litres_per_metre(speed))
        });
        let (reach, range) = (speed * FRAME.as_secs_f64(), vehicle.fuel / thirst);
        let surveyor = course.surveyor(&self.landscape);
        let (position, metres) =
            lane.track.drive(&surveyor, from, progress + lane.ahead, reach.min(range));
        let fuel = vehicle.fuel - metres * thirst;
        // Rounding can leave a drop where there is none, or none where there is a drop.
        let runs_dry = (range <= reach && metres > 0.0) || fuel <= 0.0;
        vehicle.fuel = if runs_dry { 0.0 } else { fuel };
        vehicle.motion.position = position;
        vehicle.motion.velocity = Vec2::ZERO;
        if let Some(heading) = (position - from).direction().filter(|_| !runs_dry) {
            vehicle.motion.velocity = (position - from) * FRAME.as_secs_f64().recip();
            (vehicle.motion.facing, vehicle.moved) = (heading, Moment(self.now));
        }
    }

    pub(super) fn halt(&mut self, platoon: usize) {
        for &vehicle in &self.platoons[platoon].vehicles {
            self.vehicles[vehicle].motion.velocity = Vec2::ZERO;
        }
        self.locate(platoon);
    }
}
