//! What CGFs show each other: their vehicles and their shots.

use std::rc::Rc;

use sandtable_fom::rpr::{DamageState, EntityType, Spatial, WorldLocation};
use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;

use super::World;
use super::vehicle::Condition;

/// How far dead reckoning may drift before a new position is shown, in metres.
const DRIFT: f64 = 5.0;

#[derive(Clone, Debug)]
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
    /// Takes what this or another CGF has shown for a time.
    pub(crate) fn witness(&mut self, truth: Truth, time: LogicalTime) -> Result<(), String> {
        self.quiet_frames = 0;
        match truth {
            Truth::Entity(news) => {
                self.mirror.reflect(news, time, &self.equipment, &self.landscape)?
            }
            Truth::Shot(shot) => {
                self.mirror.note_shot(&shot.shooter, time);
                if self.vehicles_by_name.contains_key(&shot.target) {
                    self.incoming.push(shot);
                }
            }
        }
        Ok(())
    }

    /// Notes that a platoon's vehicles may have something new to show.
    pub(super) fn stir(&mut self, platoon: usize) {
        self.platoons[platoon].vehicles.iter().for_each(|&vehicle| self.astir[vehicle] = true);
    }

    pub(super) fn show_vehicles(&mut self) {
        let Self { vehicles, astir, platoons, equipment, landscape, now, .. } = self;
        for (vehicle, is_astir) in vehicles.iter_mut().zip(astir).filter(|(_, it)| **it) {
            let (platoon, condition) = (&platoons[vehicle.platoon], &mut vehicle.condition);
            let conceals = platoon.conceals && !condition.is_destroyed;
            condition.is_concealed =
                conceals && !vehicle.moved.is_within(equipment.fire.time_to_conceal, *now);
            let (is_hiding, is_moving) =
                (conceals && !condition.is_concealed, vehicle.motion.velocity != Vec2::ZERO);
            if is_hiding && !is_moving {
                self.quiet_frames = 0;
            }
            *is_astir = is_hiding || is_moving;
            let spatial = vehicle.reckoning.correct(vehicle.motion, *now, DRIFT, landscape);
            let before = vehicle.shown.replace(*condition);
            let change = Some(*condition).filter(|&condition| before != Some(condition));
            if spatial.is_some() || change.is_some() {
                let entity_type = equipment.vehicles[vehicle.kind].entity_type;
                self.shown.push(Truth::Entity(EntityNews {
                    name: vehicle.name.clone(),
                    identity: before
                        .is_none()
                        .then_some(Identity { entity_type, force: platoon.force }),
                    spatial,
                    damage: change.map(damage_state),
                    is_concealed: change.map(|change| change.is_concealed),
                    is_immobilised: change.map(|change| change.is_immobilised),
                    is_disarmed: change.map(|change| change.is_disarmed),
                }));
            }
        }
    }
}

fn damage_state(condition: Condition) -> DamageState {
    match (condition.is_destroyed, condition.is_damaged()) {
        (true, _) => DamageState::DESTROYED,
        (_, true) => DamageState::MODERATE_DAMAGE,
        _ => DamageState::NO_DAMAGE,
    }
}
