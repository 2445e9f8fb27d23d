//! Movement in formation. The centre of the formation travels the route, and each vehicle steers
//! for its slot.

use sandtable_battlespace::{FRAME, from_kmh};
use sandtable_geo::{Route, Vec2};
use sandtable_proto::bml::Formation;

use super::{Event, Moment, World};

/// The metres between neighbours in any formation.
const SPACING: f64 = 50.0;
/// The formation slows down once a vehicle is this many metres from its slot.
const SLACK: f64 = 25.0;
/// It stands still once one is this many more.
const STRETCH: f64 = 75.0;

pub(super) struct March {
    task: u32,
    route: Route,
    /// How far along the route the centre of the formation is.
    progress: f64,
    /// Metres per second.
    speed: f64,
    /// Each vehicle, and how far ahead of the centre or to its right it belongs.
    slots: Vec<(usize, f64)>,
}

pub(super) fn slot_offset(slot: usize, count: usize) -> f64 {
    (slot as f64 - (count as f64 - 1.0) / 2.0) * SPACING
}

impl March {
    fn has_run_out(&self) -> bool {
        self.progress >= self.route.length()
    }

    /// Where a slot is, and which way the route runs there.
    fn slot(&self, offset: f64, formation: Formation, facing: Vec2) -> (Vec2, Vec2) {
        let (ahead, aside) =
            if formation == Formation::Line { (0.0, offset) } else { (offset, 0.0) };
        match self.route.direction_at(self.progress + ahead) {
            Some(way) => (self.route.point_at(self.progress + ahead) + way.right() * aside, way),
            None => (self.route.end() + facing * ahead + facing.right() * aside, facing),
        }
    }
}

impl World {
    pub fn march(
        &mut self,
        index: usize,
        task: u32,
        points: Vec<Vec2>,
        formation: Formation,
        speed: f64,
    ) {
        let platoon = &self.platoons[index];
        let route = Route::new(platoon.centre, points);
        let way = route.direction_at(0.0).unwrap_or(platoon.facing);
        // Slots go to the vehicles in the order that they stand in, so that no paths cross.
        let axis = if formation == Formation::Line { way.right() } else { way };
        let mut crews: Vec<_> = self.crews(platoon).collect();
        crews.sort_by(|a, b| a.1.position.dot(axis).total_cmp(&b.1.position.dot(axis)));
        let speed =
            crews.iter().map(|(_, v)| from_kmh(self.type_of(v).speed_kmh)).fold(speed, f64::min);
        let slots =
            crews.iter().enumerate().map(|(slot, crew)| (crew.0, slot_offset(slot, crews.len())));
        let march = March { task, route, progress: 0.0, speed, slots: slots.collect() };
        (self.platoons[index].march, self.platoons[index].formation) = (Some(march), formation);
    }

    pub fn halt(&mut self, index: usize) {
        self.platoons[index].march = None;
        for vehicle in &mut self.vehicles[self.platoons[index].vehicles.clone()] {
            vehicle.velocity = Vec2::ZERO;
        }
        self.locate(index);
    }

    pub(super) fn move_platoons(&mut self) {
        for index in 0..self.platoons.len() {
            let Some(mut march) = self.platoons[index].march.take() else { continue };
            self.quiet_frames = 0;
            march.slots.retain(|&(vehicle, _)| !self.vehicles[vehicle].destroyed);
            let lag = self.steer(index, &march);
            let (platoon, task) = (index, march.task);
            if march.slots.is_empty() || (march.has_run_out() && lag == 0.0) {
                let wiped_out = march.slots.is_empty();
                self.events.push(if wiped_out {
                    Event::WipedOut { platoon, task }
                } else {
                    Event::Arrived { platoon, task }
                });
                self.halt(index);
                continue;
            }
            let pace = (1.0 - (lag - SLACK) / STRETCH).clamp(0.0, 1.0);
            march.progress = (march.progress + march.speed * pace * FRAME.as_secs_f64())
                .min(march.route.length());
            let platoon = &mut self.platoons[index];
            platoon.facing = march.route.direction_at(march.progress).unwrap_or(platoon.facing);
            platoon.march = Some(march);
            self.locate(index);
        }
    }

    /// Drives each vehicle towards its slot, and returns how far the farthest still has to go.
    fn steer(&mut self, index: usize, march: &March) -> f64 {
        let platoon = &self.platoons[index];
        let mut lag: f64 = 0.0;
        for &(vehicle, offset) in &march.slots {
            let vehicle = &mut self.vehicles[vehicle];
            let (slot, way) = march.slot(offset, platoon.formation, platoon.facing);
            let gap = slot - vehicle.position;
            // A vehicle that is ahead of its slot waits for it, and does not turn back.
            let heading =
                gap.direction().filter(|heading| heading.dot(way) > 0.0 || march.has_run_out());
            let Some(heading) = heading else {
                vehicle.velocity = Vec2::ZERO;
                continue;
            };
            let reach =
                from_kmh(self.equipment.vehicles[vehicle.kind].speed_kmh) * FRAME.as_secs_f64();
            let step = heading * gap.length().min(reach);
            lag = lag.max(gap.length() - reach);
            vehicle.position = vehicle.position + step;
            vehicle.velocity = step * (1.0 / FRAME.as_secs_f64());
            (vehicle.facing, vehicle.moved) = (heading, Moment(Some(self.now)));
        }
        lag
    }
}
