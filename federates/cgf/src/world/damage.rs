//! What the shots of others do to this world's own vehicles.

use std::rc::Rc;
use std::time::Duration;

use sandtable_fom::rpr::EntityType;
use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::bml::FiredUpon;
use sandtable_proto::bml::message::Body;

use super::{Moment, World};

/// The least time between a platoon's reports that it is fired upon.
const REPORT_PERIOD: Duration = Duration::from_secs(30);

/// A shot at one of this world's vehicles.
pub(super) struct Impact {
    pub shooter: Rc<str>,
    pub target: usize,
    pub munition: EntityType,
    pub hit: bool,
}

impl World {
    pub(super) fn land_shots(&mut self) -> Result<(), String> {
        let mut shots = std::mem::take(&mut self.incoming);
        // Their order of arrival depends on which CGF owns each shooter.
        shots.sort_by(|a, b| a.shooter.cmp(&b.shooter));
        shots.iter().for_each(|shot| prefetch(&self.vehicles[shot.target]));
        for shot @ Impact { target, .. } in shots {
            let index = self.vehicles[target].platoon;
            if shot.hit && !self.vehicles[target].condition.is_destroyed {
                self.suffer(target, self.kill_chance(&shot)?);
                self.locate(index);
            }
            let platoon = &mut self.platoons[index];
            platoon.fired_upon = Moment(self.now);
            if !platoon.reported_fire.is_within(REPORT_PERIOD, self.now) {
                platoon.reported_fire = Moment(self.now);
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

    fn kill_chance(&self, shot: &Impact) -> Result<f64, String> {
        let (target, Impact { shooter: name, munition, .. }) = (&self.vehicles[shot.target], shot);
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
            self.mirror.position(shooter.key).distance(target.motion.position),
        ))
    }

    fn suffer(&mut self, index: usize, kill_chance: f64) {
        let vehicle = &mut self.vehicles[index];
        let (condition, dice) = (&mut vehicle.condition, &mut vehicle.kit.damage_dice);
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
