//! Moves platoons along their routes, and burns their fuel.

use sandtable_battlespace::{FRAME, Landscape};
use sandtable_equipment::Equipment;
use sandtable_geo::{Route, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_terrain::Mobility;

use super::Battle;
use super::platoon::Platoon;
use super::task::{Activity, Task};

/// A route keeps to good ground, but rounding can put a point of it just over the edge of bad. This
/// speed, in metres per second, takes a platoon past such a point.
const CRAWL: f64 = 0.5;

pub(super) struct Drive {
    route: Route,
    /// As ordered, in metres per second.
    speed: f64,
    metres_done: f64,
    /// The one that it is on, which spares it a search of the route in each frame.
    leg: usize,
    /// That of the leg.
    direction: Option<Vec2>,
    pub is_out_of_fuel: bool,
}

impl Drive {
    pub fn new(route: Route, speed: f64) -> Self {
        let direction = route.direction_at(0.0);
        Self { route, speed, metres_done: 0.0, leg: 0, direction, is_out_of_fuel: false }
    }

    pub fn has_arrived(&self) -> bool {
        self.metres_done >= self.route.length()
    }

    /// Goes on by so many metres, or to the end, and returns where that is.
    fn advance(&mut self, metres: f64) -> Vec2 {
        self.metres_done = (self.metres_done + metres).min(self.route.length());
        let places = self.route.places();
        while self.leg + 2 < places.len() && places[self.leg + 1] <= self.metres_done {
            self.leg += 1;
            self.direction = self.route.direction_at(places[self.leg]);
        }
        self.route.points()[self.leg]
            + self.direction.unwrap_or_default() * (self.metres_done - places[self.leg])
    }
}

impl Battle {
    pub(super) fn march(&mut self) {
        for platoon in &mut self.platoons {
            if matches!(platoon.task, Some(Task { activity: Activity::Drive(_), .. })) {
                platoon.drive(&self.equipment, &self.landscape, self.time);
            }
        }
    }
}

impl Platoon {
    fn drive(&mut self, equipment: &Equipment, landscape: &Landscape, now: LogicalTime) {
        let (mut pace, mut litres_per_metre) = (f64::INFINITY, 0.0);
        for element in self.living() {
            let speed = ground_speed(landscape, &element.mobility, self.motion.position);
            pace = pace.min(speed);
            litres_per_metre +=
                element.count() * equipment.vehicles[element.kind].litres_per_metre(speed);
        }
        let capacity = self.fuel_capacity(equipment);
        let fuel = self.fuel_left_litres(capacity);
        let reach = if litres_per_metre > 0.0 { fuel / litres_per_metre } else { f64::INFINITY };

        let Some(Task { activity: Activity::Drive(drive), .. }) = &mut self.task else { return };
        let (speed, from) = (pace.min(drive.speed), drive.metres_done);
        let stride = speed * FRAME.as_secs_f64();
        drive.is_out_of_fuel = reach < stride;
        self.motion.position = drive.advance(stride.min(reach));
        self.motion.facing = drive.direction.unwrap_or(self.motion.facing);
        self.motion.velocity = self.motion.facing * speed;
        self.moved = Some(now);

        let litres = (drive.metres_done - from) * litres_per_metre;
        if litres > 0.0 {
            self.fuel_share_used = (self.fuel_share_used + litres / capacity).min(1.0);
            self.fuel_used_litres += litres;
            self.has_unreported_use = true;
        }
    }
}

fn ground_speed(landscape: &Landscape, mobility: &Mobility, point: Vec2) -> f64 {
    let speed = landscape.speed_at(mobility, point);
    if speed > 0.0 { speed } else { CRAWL }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_is_where_its_route_says_even_past_several_corners_or_the_end() {
        let corners =
            [(0.0, 6.0), (1.0, 6.0), (1.0, 7.0), (9.0, 1.0)].map(|(x, y)| Vec2::new(x, y));
        for count in 0..=corners.len() {
            let route = Route::new(Vec2::ZERO, corners[..count].iter().copied());
            let mut drive = Drive::new(route.clone(), 1.0);
            for _ in 0..8 {
                assert_eq!(drive.advance(3.0), route.point_at(drive.metres_done));
                assert_eq!(drive.direction, route.direction_at(drive.metres_done));
            }
            assert!(drive.has_arrived());
        }
    }
}
