//! What the shots of others do to this world's own vehicles.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_proto::bml::FiredUpon;
use sandtable_proto::bml::message::Body;

use super::{Moment, Shot, World};

/// The least time between a platoon's reports that it is fired upon.
const REPORT_PERIOD: Duration = Duration::from_secs(30);

impl World {
    pub(super) fn land_shots(&mut self) -> Result<(), String> {
        let mut shots = std::mem::take(&mut self.incoming);
        // Their order of arrival depends on which CGF owns each shooter.
        shots.sort_by(|a, b| a.shooter.cmp(&b.shooter));
        for shot in shots {
            let target = self.vehicles_by_name[&shot.target];
            let index = self.vehicles[target].platoon;
            if shot.hit && !self.vehicles[target].condition.is_destroyed {
                self.suffer(target, self.kill_chance(&shot, target)?);
                self.locate(index);
            }
            let platoon = &mut self.platoons[index];
            platoon.fired_upon = Moment(Some(self.now));
            if !platoon.reported_fire.is_within(REPORT_PERIOD, self.now) {
                platoon.reported_fire = Moment(Some(self.now));
                self.report(index, |aggregate| Body::FiredUpon(FiredUpon { aggregate }));
            }
        }
        Ok(())
    }

    pub(super) fn destroy(&mut self, index: usize) {
        for &vehicle in &self.platoons[index].vehicles {
            let vehicle = &mut self.vehicles[vehicle];
            (vehicle.condition.is_destroyed, vehicle.motion.velocity) = (true, Vec2::ZERO);
        }
        self.platoons[index].has_changed = true;
        self.locate(index);
    }

    fn kill_chance(&self, shot: &Shot, target: usize) -> Result<f64, String> {
        let (target, Shot { shooter: name, munition, .. }) = (&self.vehicles[target], shot);
        let shooter = self
            .mirror
            .named(name)
            .ok_or_else(|| format!("{name} fired, but has not been shown"))?;
        let mut weapons = self.equipment.vehicles[shooter.kind].weapons.iter();
        let weapon = weapons.find(|weapon| weapon.munition == *munition);
        let weapon =
            weapon.ok_or_else(|| format!("{name} fired {munition}, for which it has no weapon"))?;
        Ok(weapon.kill_chance(
            self.type_of(target).armour,
            shooter.position.distance(target.motion.position),
        ))
    }

    fn suffer(&mut self, index: usize, kill_chance: f64) {
        let vehicle = &mut self.vehicles[index];
        let (condition, dice) = (&mut vehicle.condition, &mut vehicle.dice.damage);
        if dice.roll(kill_chance) {
            condition.is_destroyed = true;
        } else if dice.roll(kill_chance * self.equipment.fire.damage) {
            *if dice.roll(0.5) {
                &mut condition.is_immobilised
            } else {
                &mut condition.is_disarmed
            } = true;
            condition.is_destroyed = condition.is_immobilised && condition.is_disarmed;
        } else {
            return;
        }
        if !vehicle.can_move() {
            vehicle.motion.velocity = Vec2::ZERO;
        }
        self.platoons[vehicle.platoon].has_changed = true;
    }
}
