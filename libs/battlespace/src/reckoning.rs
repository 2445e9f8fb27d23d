//! Dead reckoning: a position is sent only when the last one sent would mislead.

use sandtable_fom::rpr::Spatial;
use sandtable_geo::Vec2;
use sandtable_sdk::LogicalTime;

use crate::Landscape;

/// How something moves on the ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Where it is.
    pub position: Vec2,
    /// Metres per second.
    pub velocity: Vec2,
    /// A unit vector.
    pub facing: Vec2,
}

/// What was last sent.
#[derive(Default)]
pub struct Reckoning(Option<Sent>);

struct Sent {
    time: LogicalTime,
    position: Vec2,
    velocity: Vec2,
    height_m: f64,
}

impl Sent {
    #[inline]
    fn place_at(&self, time: LogicalTime) -> Vec2 {
        self.position + self.velocity * time.seconds_since(self.time)
    }
}

impl Reckoning {
    /// The value to send, if the last has drifted too far, or the thing has halted anywhere else.
    #[inline]
    pub fn correct(
        &mut self,
        motion: Motion,
        now: LogicalTime,
        max_drift: f64,
        landscape: &Landscape,
    ) -> Option<Spatial> {
        self.misleads(motion, now, max_drift, landscape).then(|| self.renew(motion, now, landscape))
    }

    /// Whether [`Self::correct`] would give a value.
    #[inline]
    pub fn misleads(
        &self,
        motion: Motion,
        now: LogicalTime,
        max_drift: f64,
        landscape: &Landscape,
    ) -> bool {
        let is_good_enough = |sent: &Sent| {
            if motion.velocity == Vec2::ZERO {
                return sent.velocity == Vec2::ZERO && sent.position == motion.position;
            }
            sent.place_at(now).distance(motion.position) <= max_drift
                && (landscape.height_at(motion.position) - sent.height_m).abs() <= max_drift
        };
        !self.0.as_ref().is_some_and(is_good_enough)
    }

    /// Hints that it is about to be corrected.
    #[inline]
    pub(crate) fn prefetch(&self, now: LogicalTime, landscape: &Landscape) {
        if let Some(sent) = self.0.as_ref().filter(|it| it.velocity != Vec2::ZERO) {
            landscape.prefetch_height(sent.place_at(now));
        }
    }

    fn renew(&mut self, motion: Motion, now: LogicalTime, landscape: &Landscape) -> Spatial {
        let Motion { position, velocity, .. } = motion;
        self.0 =
            Some(Sent { time: now, position, velocity, height_m: landscape.height_at(position) });
        let plane = landscape.plane();
        let here = plane.to_geocentric(motion.position);
        let in_world_axes = |vector| plane.to_geocentric(motion.position + vector) - here;
        let orientation = here.orientation(in_world_axes(motion.facing)).map(|angle| angle as f32);
        let velocity = in_world_axes(motion.velocity).0.map(|speed| speed as f32);
        Spatial::new(landscape.world_location(motion.position), orientation, velocity)
    }
}

#[cfg(test)]
mod tests {
    use sandtable_geo::LatLon;

    use super::*;
    use crate::Surroundings;

    #[test]
    fn a_steady_course_is_sent_once_and_reckons_true_until_the_halt() {
        let centre = LatLon { lat: 70.0, lon: 23.0 };
        let flat = Landscape::new(Surroundings { centre, visibility_m: 1.0 }, None);
        let velocity = Vec2::new(3.0, 4.0);
        let at = |second: i64| Motion {
            position: velocity * second as f64,
            velocity,
            facing: Vec2::NORTH,
        };
        let mut reckoning = Reckoning::default();
        let mut correct =
            |motion, second| reckoning.correct(motion, LogicalTime::from_secs(second), 5.0, &flat);
        let sent = correct(at(0), 0).unwrap();
        assert_eq!(correct(at(100), 100), None);
        assert!(flat.point_below(sent.location_after(100.0)).distance(at(100).position) < 0.01);
        let halted = correct(Motion { velocity: Vec2::ZERO, ..at(100) }, 101);
        assert_eq!(halted.unwrap().velocity, [0.0; 3]);
    }
}
