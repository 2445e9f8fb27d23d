//! What CGFs show each other: their vehicles and their shots.

use std::rc::Rc;

use sandtable_fom::rpr::{DamageState, EntityType, Spatial, WorldLocation};
use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::LogicalTime;

use super::World;
use super::damage::Impact;
use super::mirror::Key;
use super::vehicle::{Condition, Vehicle};

/// How far dead reckoning may drift before a new position is shown, in metres.
const DRIFT: f64 = 5.0;

#[derive(Debug)]
pub(crate) enum Truth {
    Entity(EntityNews),
    Shot(Shot),
}

/// What has changed about a vehicle. Its identity comes first, and once.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntityNews {
    pub name: Rc<str>,
    pub identity: Option<Identity>,
    pub spatial: Option<Spatial>,
    pub damage: Option<DamageState>,
    pub is_concealed: Option<bool>,
    pub is_immobilised: Option<bool>,
    pub is_disarmed: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub entity_type: EntityType,
    pub force: u32,
}

/// The shooter's owner says whether it hits. What a hit does is for the target's owner to say.
#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub shooter: Rc<str>,
    pub target: Rc<str>,
    pub munition: EntityType,
    pub rounds: u16,
    /// Only for the record. The range comes from where the shooter has been shown.
    pub from: WorldLocation,
    pub to: WorldLocation,
    pub hit: bool,
}

impl EntityNews {
    pub fn of(name: Rc<str>) -> Self {
        let (identity, spatial, damage, is_concealed, is_immobilised, is_disarmed) =
            Default::default();
        Self { name, identity, spatial, damage, is_concealed, is_immobilised, is_disarmed }
    }
}

impl World {
    /// Takes what another CGF has shown for a time.
    pub(crate) fn witness(&mut self, truth: Truth, time: LogicalTime) -> Result<(), String> {
        self.quiet_frames = 0;
        match truth {
            Truth::Entity(news) => {
                let key = self.mirror.key_for(&news, None, &self.equipment)?;
                self.mirror.reflect(key, &news, time, &self.landscape);
            }
            Truth::Shot(shot) => {
                let shooter = self.mirror.named(&shot.shooter).map(|image| image.key);
                let target = self.vehicles_by_name.get(&shot.target).copied();
                self.witness_shot(&shot, (shooter, target), time);
            }
        }
        Ok(())
    }

    /// Takes any CGF's shot, with the shooter's key if it has been shown, and the target's index if it is this world's.
    pub(super) fn witness_shot(
        &mut self,
        shot: &Shot,
        (shooter, target): (Option<Key>, Option<usize>),
        time: LogicalTime,
    ) {
        self.quiet_frames = 0;
        shooter.into_iter().for_each(|key| self.mirror.note_shot(key, time));
        let Shot { munition, hit, .. } = *shot;
        self.incoming.extend(target.map(|target| Impact {
            shooter: shot.shooter.clone(),
            target,
            munition,
            hit,
        }));
    }

    /// Notes that a platoon's vehicles may have something new to show.
    pub(super) fn stir(&mut self, platoon: usize) {
        self.platoons[platoon].vehicles.iter().for_each(|&vehicle| self.astir[vehicle] = true);
    }

    /// Notes whether a vehicle that has just been driven has anything to show, while it is in the processor's cache.
    pub(super) fn stir_after_driving(&mut self, index: usize) {
        let Vehicle { reckoning, motion, condition, .. } = &self.vehicles[index];
        // One that moves off is no longer concealed, even before it has drifted.
        self.astir[index] |=
            condition.is_concealed || reckoning.misleads(*motion, self.now, DRIFT, &self.landscape);
    }

    pub(super) fn show_vehicles(&mut self) -> Result<(), String> {
        for (vehicle, _) in self.vehicles.iter().zip(&self.astir).filter(|(_, it)| **it) {
            prefetch(vehicle);
        }
        let Self { vehicles, astir, platoons, equipment, landscape, now, .. } = self;
        for (index, (vehicle, is_astir)) in
            vehicles.iter_mut().zip(astir).enumerate().filter(|(_, (_, it))| **it)
        {
            let (platoon, condition) = (&platoons[vehicle.platoon], &mut vehicle.condition);
            let conceals = platoon.conceals && !condition.is_destroyed;
            condition.is_concealed =
                conceals && !vehicle.moved.is_within(equipment.fire.time_to_conceal, *now);
            let (is_hiding, is_moving) =
                (conceals && !condition.is_concealed, vehicle.motion.velocity != Vec2::ZERO);
            if is_hiding && !is_moving {
                self.quiet_frames = 0;
            }
            *is_astir = is_hiding;
            let spatial = vehicle.reckoning.correct(vehicle.motion, *now, DRIFT, landscape);
            let before = vehicle.shown.replace(*condition);
            let change = Some(*condition).filter(|&condition| before != Some(condition));
            if spatial.is_some() || change.is_some() {
                let entity_type = equipment.vehicles[vehicle.kind].entity_type;
                self.news.push((
                    index,
                    EntityNews {
                        name: vehicle.kit.name.clone(),
                        identity: before
                            .is_none()
                            .then_some(Identity { entity_type, force: platoon.force }),
                        spatial,
                        damage: change.map(damage_state),
                        is_concealed: change.map(|change| change.is_concealed),
                        is_immobilised: change.map(|change| change.is_immobilised),
                        is_disarmed: change.map(|change| change.is_disarmed),
                    },
                ));
            }
        }
        self.mirror_own_news()
    }

    fn mirror_own_news(&mut self) -> Result<(), String> {
        for (index, news) in &self.news {
            self.quiet_frames = 0;
            let known = &mut self.vehicles[*index].kit.key;
            let key = known
                .map_or_else(|| self.mirror.key_for(news, Some(*index), &self.equipment), Ok)?;
            self.mirror.reflect(*known.insert(key), news, self.now, &self.landscape);
        }
        Ok(())
    }
}

fn damage_state(condition: Condition) -> DamageState {
    match (condition.is_destroyed, condition.is_damaged()) {
        (true, _) => DamageState::DESTROYED,
        (_, true) => DamageState::MODERATE_DAMAGE,
        _ => DamageState::NO_DAMAGE,
    }
}
