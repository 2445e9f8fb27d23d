//! Direct fire. All the shots of a frame are fired before any lands, so no side gains from its
//! place in a list.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_proto::bml::RulesOfEngagement;

use super::{Event, Moment, Platoon, Vehicle, World};

/// How long a platoon goes on returning fire after the last shot at it.
const RETURN_FIRE: Duration = Duration::from_secs(120);
/// The least time between a platoon's reports that it is fired upon.
const REPORT_PERIOD: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub(crate) struct Shot {
    pub shooter: usize,
    pub target: usize,
    /// An index into the shooter's weapons.
    pub weapon: usize,
    pub hit: bool,
    kill: bool,
}

/// A crew's best weapon against one target.
struct Aim {
    target: usize,
    weapon: usize,
    hit_chance: f64,
    kill_chance: f64,
}

impl Aim {
    fn worth(&self) -> f64 {
        self.hit_chance * self.kill_chance
    }
}

impl World {
    pub(super) fn exchange_fire(&mut self) {
        let engaged = self
            .platoons
            .iter()
            .filter(|platoon| !platoon.contacts.is_empty() && self.may_fire(platoon));
        let loaded = engaged
            .flat_map(|platoon| self.crews(platoon))
            .filter(|(_, v)| v.loaded_at <= self.now);
        let shooters: Vec<usize> = loaded.map(|(index, _)| index).collect();
        let shots: Vec<Shot> =
            shooters.into_iter().filter_map(|shooter| self.shoot(shooter)).collect();
        for shot in shots {
            self.land(shot);
        }
    }

    fn may_fire(&self, platoon: &Platoon) -> bool {
        match platoon.rules {
            RulesOfEngagement::FireAtWill => true,
            RulesOfEngagement::HoldFire => false,
            _ => platoon.fired_upon.is_within(RETURN_FIRE, self.now),
        }
    }

    /// Picks a target at random, with odds in proportion to the chance of destroying it.
    fn shoot(&mut self, index: usize) -> Option<Shot> {
        let shooter = &self.vehicles[index];
        let contacts = self.platoons[shooter.platoon].contacts.keys();
        let aims: Vec<Aim> = contacts.filter_map(|&target| self.aim(shooter, target)).collect();
        let last = aims.last()?;
        let shooter = &mut self.vehicles[index];
        let mut lot = shooter.fire_dice.uniform() * aims.iter().map(Aim::worth).sum::<f64>();
        let drawn = aims.iter().find(|aim| {
            lot -= aim.worth();
            lot < 0.0
        });
        let &Aim { target, weapon, hit_chance, kill_chance } = drawn.unwrap_or(last);
        let hit = shooter.fire_dice.roll(hit_chance);
        let kill = hit && shooter.fire_dice.roll(kill_chance);
        shooter.fired = Moment(Some(self.now));
        shooter.loaded_at = self.now + self.equipment.vehicles[shooter.kind].weapons[weapon].reload;
        Some(Shot { shooter: index, target, weapon, hit, kill })
    }

    fn aim(&self, shooter: &Vehicle, index: usize) -> Option<Aim> {
        let target = Some(&self.vehicles[index]).filter(|target| !target.destroyed)?;
        let (range, armour) =
            (shooter.position.distance(target.position), self.type_of(target).armour);
        let fire = &self.equipment.fire;
        let steadiness = if shooter.velocity == Vec2::ZERO { 1.0 } else { fire.moving_shooter };
        let exposure = if self.is_in_cover(target) { fire.target_in_cover } else { 1.0 };
        let aims = self.type_of(shooter).weapons.iter().enumerate().map(|(weapon, figures)| Aim {
            target: index,
            weapon,
            hit_chance: figures.hit_chance(range) * steadiness * exposure,
            kill_chance: figures.kill_chance(armour),
        });
        aims.filter(|aim| aim.worth() > 0.0).max_by(|a, b| a.worth().total_cmp(&b.worth()))
    }

    fn land(&mut self, shot: Shot) {
        let target = &mut self.vehicles[shot.target];
        let index = target.platoon;
        if shot.kill {
            (target.destroyed, target.velocity) = (true, Vec2::ZERO);
            self.locate(index);
        }
        let platoon = &mut self.platoons[index];
        platoon.fired_upon = Moment(Some(self.now));
        if !platoon.reported_fire.is_within(REPORT_PERIOD, self.now) {
            platoon.reported_fire = Moment(Some(self.now));
            self.events.push(Event::FiredUpon { platoon: index });
        }
        self.events.push(Event::Shot(shot));
    }
}
