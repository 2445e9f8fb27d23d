//! Lanchester's aimed fire: losses go with the shooters' strength, and not with the target's.

use std::time::Duration;

use sandtable_battlespace::FRAME;
use sandtable_equipment::Weapon;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{FiredUpon, RulesOfEngagement};

use super::platoon::{Element, Platoon};
use super::{Battle, is_within};

/// How long after the last fire on it a platoon goes on returning fire.
const RETURN_FIRE: Duration = Duration::from_mins(2);
/// The time between reports of fire that goes on.
const FIRE_REPORTS: Duration = Duration::from_secs(30);

/// An element, by its platoon's index and its own.
type Place = (usize, usize);

/// The best that one vehicle could do against an element, if it fired on nothing else.
struct Aim {
    target: Place,
    weapon: usize,
    kills_per_second: f64,
}

/// What an element fires at another in one frame.
struct Volley {
    shooter: Place,
    aim: Aim,
    /// The shooter's, before any of the frame's losses.
    strength: f64,
    /// The part of the frame that it spends on this target.
    seconds: f64,
}

impl Battle {
    /// All volleys are decided before any lands, so no platoon gains by its place in the list.
    pub(super) fn exchange_fire(&mut self) {
        let mut volleys = Vec::new();
        for &index in &self.observers {
            let platoon = &self.platoons[index];
            if self.may_fire(platoon) {
                let elements = 0..platoon.elements.len();
                volleys.extend(elements.flat_map(|element| self.volleys((index, element))));
            }
        }
        for volley in volleys {
            let kills = self.fire(&volley);
            self.suffer(volley.aim.target, kills);
        }
    }

    fn may_fire(&self, platoon: &Platoon) -> bool {
        match platoon.rules {
            RulesOfEngagement::FireAtWill => true,
            RulesOfEngagement::HoldFire => false,
            _ => is_within(RETURN_FIRE, platoon.fired_upon, self.time),
        }
    }

    fn element(&self, (platoon, element): Place) -> &Element {
        &self.platoons[platoon].elements[element]
    }

    /// Shares an element's fire out, by each target's strength and by how fast it can be killed.
    fn volleys(&self, shooter: Place) -> impl Iterator<Item = Volley> {
        let strength = self.element(shooter).strength;
        let targets = self.platoons[shooter.0].contacts.keys().flat_map(|&platoon| {
            (0..self.platoons[platoon].elements.len()).map(move |element| (platoon, element))
        });
        let aims: Vec<Aim> = targets
            .filter(|&target| strength > 0.0 && self.element(target).strength > 0.0)
            .filter_map(|target| self.aim(shooter, target))
            .collect();
        let weight = |aim: &Aim| aim.kills_per_second * self.element(aim.target).strength;
        let total: f64 = aims.iter().map(weight).sum();
        aims.into_iter().map(move |aim| {
            let seconds = FRAME.as_secs_f64() * weight(&aim) / total;
            Volley { shooter, aim, strength, seconds }
        })
    }

    fn aim(&self, shooter: Place, target: Place) -> Option<Aim> {
        let (from, to) = (&self.platoons[shooter.0], &self.platoons[target.0]);
        let range = from.motion.position.distance(to.motion.position);
        let mut hindrance = 1.0;
        if from.moved == Some(self.time) {
            hindrance *= self.equipment.fire.moving_shooter;
        }
        if to.is_concealed(&self.equipment, self.time) {
            hindrance *= self.equipment.fire.concealed_target;
        }
        let armour = self.equipment.vehicles[self.element(target).kind].armour;
        let element = self.element(shooter);
        let aim_with = |(index, weapon): (usize, &Weapon)| {
            let chance = weapon.hit_chance(range) * hindrance * weapon.kill_chance(armour, range);
            Aim { target, weapon: index, kills_per_second: chance / reload_seconds(weapon) }
        };
        (self.equipment.vehicles[element.kind].weapons.iter().enumerate())
            .filter(|&(index, _)| element.magazines[index].rounds_per_vehicle > 0.0)
            .map(aim_with)
            .filter(|aim| aim.kills_per_second > 0.0)
            .max_by(|a, b| a.kills_per_second.total_cmp(&b.kills_per_second))
    }

    /// Spends a volley's rounds, or as many as are left, and returns the strength that they destroy.
    fn fire(&mut self, Volley { shooter, aim, strength, seconds }: &Volley) -> f64 {
        let platoon = &mut self.platoons[shooter.0];
        (platoon.fired, platoon.has_unreported_use) = (Some(self.time), true);
        let element = &mut platoon.elements[shooter.1];
        let weapon = &self.equipment.vehicles[element.kind].weapons[aim.weapon];
        let rounds_per_second = f64::from(weapon.rounds.get()) / reload_seconds(weapon);
        let magazine = &mut element.magazines[aim.weapon];
        let rounds = (rounds_per_second * seconds).min(magazine.rounds_per_vehicle);
        magazine.rounds_per_vehicle -= rounds;
        magazine.rounds_used += rounds * strength;
        strength * aim.kills_per_second * rounds / rounds_per_second
    }

    fn suffer(&mut self, (platoon, element): Place, kills: f64) {
        let platoon = &mut self.platoons[platoon];
        platoon.lose(element, kills);
        platoon.fired_upon = Some(self.time);
        if !is_within(FIRE_REPORTS, platoon.reported_fire, self.time) {
            platoon.reported_fire = Some(self.time);
            let report = FiredUpon { aggregate: platoon.name.clone() };
            self.reports.push((platoon.force, Body::FiredUpon(report)));
        }
    }
}

/// No crew fires more than once in a frame, which also keeps the rate finite for a reload of zero.
fn reload_seconds(weapon: &Weapon) -> f64 {
    weapon.reload.max(FRAME).as_secs_f64()
}
