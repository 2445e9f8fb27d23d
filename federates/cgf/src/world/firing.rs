//! Direct fire. Shots land in the next frame, so no side gains from its place in a list.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::bml::contact::Identification;

use super::mirror::Key;
use super::platoon::Platoon;
use super::vehicle::Vehicle;
use super::{Shot, Truth, World};

/// How long a platoon goes on returning fire after the last shot at it.
const RETURN_FIRE: Duration = Duration::from_secs(120);
/// How long a crew that cannot itself see any of its platoon's targets waits before it looks again.
const SECOND_LOOK: Duration = Duration::from_secs(5);

/// A crew's best weapon against one target.
#[derive(Clone, Copy)]
struct Aim {
    target: Key,
    weapon: usize,
    hit_chance: f64,
    /// The chance of destroying it.
    worth: f64,
}

impl World {
    pub(super) fn fire(&mut self) {
        let engaged = self
            .platoons
            .iter()
            .filter(|platoon| !platoon.contacts.is_empty() && self.may_fire(platoon));
        let crews = engaged.flat_map(|platoon| self.crews(platoon));
        let ready =
            crews.filter(|(_, crew)| crew.ready_at <= self.now && !crew.condition.is_disarmed);
        for shooter in ready.map(|(index, _)| index).collect::<Vec<_>>() {
            if let Some(aim) = self.choose(shooter) {
                self.shoot(shooter, aim);
            }
        }
    }

    fn may_fire(&self, platoon: &Platoon) -> bool {
        match platoon.rules {
            RulesOfEngagement::FireAtWill => true,
            RulesOfEngagement::HoldFire => false,
            _ => platoon.fired_upon.is_within(RETURN_FIRE, self.now),
        }
    }

    /// Picks a target that the crew can see at random, with odds in proportion to the chance of
    /// destroying it.
    fn choose(&mut self, index: usize) -> Option<Aim> {
        let shooter = &self.vehicles[index];
        let contacts = self.platoons[shooter.platoon].contacts.iter();
        let known =
            contacts.filter(|(_, contact)| contact.identification >= Identification::Recognised);
        let (position, reach_m) = (shooter.motion.position, self.type_of(shooter).reach_m());
        let in_range =
            known.filter(|&(key, _)| position.distance(self.mirror.get(key).position) <= reach_m);
        let mut aims = Vec::from_iter(in_range.filter_map(|(key, _)| self.aim(shooter, key)));
        while !aims.is_empty() {
            let shooter = &mut self.vehicles[index];
            shooter.ready_at = self.now + SECOND_LOOK;
            let mut lot =
                shooter.dice.fire.uniform() * aims.iter().map(|aim| aim.worth).sum::<f64>();
            let drawn = aims.iter().position(|aim| {
                lot -= aim.worth;
                lot < 0.0
            });
            let aim = aims.swap_remove(drawn.unwrap_or(aims.len() - 1));
            if self.contrast(&self.vehicles[index], self.mirror.get(aim.target)) > 0.0 {
                return Some(aim);
            }
        }
        None
    }

    fn aim(&self, shooter: &Vehicle, key: Key) -> Option<Aim> {
        let (target, area) = (self.mirror.get(key), &self.platoons[shooter.platoon].fire_area);
        let range = shooter.motion.position.distance(target.position);
        if target.is_destroyed || area.as_ref().is_some_and(|area| !area.contains(target.position))
        {
            return None;
        }
        let (fire, armour) = (&self.equipment.fire, self.equipment.vehicles[target.kind].armour);
        let steadiness =
            if shooter.motion.velocity == Vec2::ZERO { 1.0 } else { fire.moving_shooter };
        let exposure = if target.is_concealed { fire.concealed_target } else { 1.0 };
        let weapons = self.type_of(shooter).weapons.iter().enumerate();
        let aims = weapons.filter(|&(weapon, _)| shooter.ammunition[weapon] > 0).map(
            |(weapon, figures)| {
                let hit_chance = figures.hit_chance(range) * steadiness * exposure;
                Aim {
                    target: key,
                    weapon,
                    hit_chance,
                    worth: hit_chance * figures.kill_chance(armour, range),
                }
            },
        );
        aims.filter(|aim| aim.worth > 0.0).max_by(|a, b| a.worth.total_cmp(&b.worth))
    }

    fn shoot(&mut self, index: usize, aim: Aim) {
        let (shooter, target) = (&mut self.vehicles[index], self.mirror.get(aim.target));
        let weapon = &self.equipment.vehicles[shooter.kind].weapons[aim.weapon];
        let left = &mut shooter.ammunition[aim.weapon];
        let rounds = weapon.rounds.get().min(u16::try_from(*left).unwrap_or(u16::MAX));
        *left -= u32::from(rounds);
        shooter.ready_at = self.now + weapon.reload;
        self.platoons[shooter.platoon].has_changed = true;
        self.shown.push(Truth::Shot(Shot {
            shooter: shooter.name.clone(),
            target: target.name.clone(),
            munition: weapon.munition,
            rounds,
            from: self.landscape.world_location(shooter.motion.position),
            to: self.landscape.world_location(target.position),
            hit: shooter.dice.fire.roll(aim.hit_chance),
        }));
    }
}
