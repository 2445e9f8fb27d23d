//! Direct fire. Shots land in the next frame, so no side gains from its place in a list.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::bml::contact::Identification;

use super::mirror::Key;
use super::platoon::Platoon;
use super::vehicle::Vehicle;
use super::{PLATOONS_AT_ONCE, Shot, World};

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
        let is_engaged = |platoon: &Platoon| !platoon.contacts.is_empty() && self.may_fire(platoon);
        let engaged =
            Vec::from_iter((0..self.platoons.len()).filter(|&it| is_engaged(&self.platoons[it])));
        let mut aims = Vec::new();
        for platoons in engaged.chunks(PLATOONS_AT_ONCE) {
            for shooter in self.shooters_of(platoons) {
                if let Some(aim) = self.choose(shooter, &mut aims) {
                    self.shoot(shooter, aim);
                }
            }
        }
    }

    /// The crews of some platoons that are ready, and have something in range.
    fn shooters_of(&self, platoons: &[usize]) -> Vec<usize> {
        let platoons = platoons.iter().map(|&index| &self.platoons[index]);
        platoons.clone().for_each(|platoon| self.prefetch_lists(platoon));
        platoons.clone().for_each(|platoon| self.prefetch_vehicles(platoon));
        let mut shooters = Vec::new();
        for (index, crew) in platoons.flat_map(|platoon| self.crews(platoon)) {
            if crew.ready_at <= self.now
                && !crew.condition.is_disarmed
                && self.in_range_of(crew).next().is_some()
            {
                prefetch(&crew.kit.name);
                prefetch(&crew.kit.ammunition);
                prefetch(&crew.kit.fire_dice);
                shooters.push(index);
            }
        }
        shooters.iter().for_each(|&index| prefetch(&self.vehicles[index].kit.ammunition[..]));
        shooters
    }

    /// What its platoon has recognised, within the reach of any of its weapons.
    fn in_range_of(&self, shooter: &Vehicle) -> impl Iterator<Item = Key> {
        let contacts = self.platoons[shooter.platoon].contacts.iter();
        let known =
            contacts.filter(|(_, contact)| contact.identification >= Identification::Recognised);
        let (position, reach_m) = (shooter.motion.position, self.type_of(shooter).reach_m());
        let keys = known.map(|(key, _)| key);
        keys.filter(move |&key| position.distance(self.mirror.position(key)) <= reach_m)
    }

    fn may_fire(&self, platoon: &Platoon) -> bool {
        match platoon.rules {
            RulesOfEngagement::FireAtWill => true,
            RulesOfEngagement::HoldFire => false,
            _ => platoon.fired_upon.is_within(RETURN_FIRE, self.now),
        }
    }

    /// Picks a target that the crew can see at random, with odds in proportion to the chance of
    /// destroying it. Only the memory of `aims` is used.
    fn choose(&mut self, index: usize, aims: &mut Vec<Aim>) -> Option<Aim> {
        let shooter = &self.vehicles[index];
        aims.clear();
        aims.extend(self.in_range_of(shooter).filter_map(|key| self.aim(shooter, key)));
        while !aims.is_empty() {
            let shooter = &mut self.vehicles[index];
            shooter.ready_at = self.now + SECOND_LOOK;
            let mut lot =
                shooter.kit.fire_dice.uniform() * aims.iter().map(|aim| aim.worth).sum::<f64>();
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
        let position = self.mirror.position(key);
        let range = shooter.motion.position.distance(position);
        if target.is_destroyed || area.as_ref().is_some_and(|area| !area.contains(position)) {
            return None;
        }
        let (fire, armour) = (&self.equipment.fire, self.equipment.vehicles[target.kind].armour);
        let steadiness =
            if shooter.motion.velocity == Vec2::ZERO { 1.0 } else { fire.moving_shooter };
        let exposure = if target.is_concealed { fire.concealed_target } else { 1.0 };
        let weapons = self.type_of(shooter).weapons.iter().enumerate();
        let aims = weapons.filter(|&(weapon, _)| shooter.kit.ammunition[weapon] > 0).map(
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
        let shooter = &mut self.vehicles[index];
        let weapon = &self.equipment.vehicles[shooter.kind].weapons[aim.weapon];
        let left = &mut shooter.kit.ammunition[aim.weapon];
        let rounds = weapon.rounds.get().min(u16::try_from(*left).unwrap_or(u16::MAX));
        *left -= u32::from(rounds);
        shooter.ready_at = self.now + weapon.reload;
        self.platoons[shooter.platoon].has_changed = true;
        let shot = Shot {
            shooter: shooter.kit.name.clone(),
            target: self.mirror.name(aim.target).clone(),
            munition: weapon.munition,
            rounds,
            from: self.landscape.world_location(shooter.motion.position),
            to: self.landscape.world_location(self.mirror.position(aim.target)),
            hit: shooter.kit.fire_dice.roll(aim.hit_chance),
        };
        let (shooter, target) = (shooter.kit.key, self.mirror.own_vehicle(aim.target));
        self.witness_shot(&shot, (shooter, target), self.now);
        self.shots.push(shot);
    }
}
