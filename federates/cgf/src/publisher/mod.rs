//! Shows the world to the federation as RPR FOM objects and interactions.

mod motion;
mod shots;

use sandtable_battlespace::audience;
use sandtable_fom::rpr::{
    self, AggregateMarking, AggregateState, DamageState, EntityIdentifier, EntityType,
    ForceIdentifier, Marking, ObjectIds, Value,
};
use sandtable_geo::Plane;
use sandtable_proto::bml::Formation;
use sandtable_sdk::{Briefing, Class, Error, Member, Object, Outbox};

use self::motion::{Motion, Reckoning};
use self::shots::Shots;
use crate::world::{Event, Platoon, World};

/// How far dead reckoning may drift before a new position is sent, in metres.
const VEHICLE_DRIFT: f64 = 5.0;
const AGGREGATE_DRIFT: f64 = 10.0;

/// Kind 1 and domain 1: a military hierarchy on land, of the category of a platoon.
const PLATOON_TYPE: EntityType = EntityType(0x0101_0000_0300_0000);
/// Vehicles and aggregates are numbered apart, as two applications of one site.
const VEHICLE_APPLICATION: u16 = 1;
const AGGREGATE_APPLICATION: u16 = 2;

pub(crate) struct Publisher {
    vehicle_class: Class,
    /// Type, identifier, force, marking, spatial and damage.
    vehicle_members: [Member; 6],
    aggregate_class: Class,
    /// Type, identifier, force, marking, state, spatial, vehicles and formation.
    aggregate_members: [Member; 8],
    shots: Shots,
    /// Each with whether it has been shown as destroyed.
    vehicles: Vec<Shown<bool>>,
    /// Each with its number of vehicles and its formation.
    aggregates: Vec<Shown<(usize, Formation)>>,
}

/// An object, and what the federation was last told of it.
struct Shown<S> {
    object: Object,
    reckoning: Reckoning,
    state: Option<S>,
}

impl<S: PartialEq> Shown<S> {
    fn new(object: Object) -> Self {
        Self { object, reckoning: Reckoning::default(), state: None }
    }

    /// Notes the state, and says whether it is news.
    fn changes_to(&mut self, state: S) -> bool {
        self.state.replace(state) != self.state
    }
}

impl Publisher {
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let vehicle_class = briefing.object_class(rpr::GROUND_VEHICLE)?;
        let aggregate_class = briefing.object_class(rpr::AGGREGATE_ENTITY)?;
        let (kind, number, force) = ("EntityType", "EntityIdentifier", "ForceIdentifier");
        Ok(Self {
            vehicle_members: vehicle_class.members([
                kind,
                number,
                force,
                "Marking",
                "Spatial",
                "DamageState",
            ])?,
            aggregate_members: aggregate_class.members([
                kind,
                number,
                force,
                "AggregateMarking",
                "AggregateState",
                "Spatial",
                "EntityIdentifiers",
                "Formation",
            ])?,
            vehicle_class,
            aggregate_class,
            shots: Shots::new(briefing)?,
            vehicles: Vec::new(),
            aggregates: Vec::new(),
        })
    }

    pub fn declare(&self, outbox: &mut Outbox) {
        outbox.publish(&self.vehicle_class);
        outbox.publish(&self.aggregate_class);
        self.shots.declare(outbox);
    }

    pub fn publish(&mut self, world: &World, events: &[Event], plane: &Plane, outbox: &mut Outbox) {
        for platoon in &world.platoons[self.aggregates.len()..] {
            self.register(platoon, world, outbox);
        }
        self.shots.publish(world, events, plane, outbox);
        self.update_vehicles(world, plane, outbox);
        self.update_aggregates(world, plane, outbox);
    }

    /// Registers a platoon and its vehicles, with the attributes that never change.
    fn register(&mut self, platoon: &Platoon, world: &World, outbox: &mut Outbox) {
        let identifier = |application, index: usize| {
            EntityIdentifier { site: 1, application, entity: (index + 1) as u16 }.encode()
        };
        let force = ForceIdentifier(platoon.force as u8).encode();
        for vehicle in &world.vehicles[platoon.vehicles.clone()] {
            let object = outbox.register(&self.vehicle_class, &vehicle.name, audience::TRUTH);
            let kind = world.type_of(vehicle);
            let values = [
                kind.entity_type.encode(),
                identifier(VEHICLE_APPLICATION, self.vehicles.len()),
                force.clone(),
                Marking::<11>(kind.name().into()).encode(),
            ];
            outbox.update(&object, &paired(&self.vehicle_members, &values));
            self.vehicles.push(Shown::new(object));
        }
        let object =
            outbox.register(&self.aggregate_class, &platoon.name, &audience::units(platoon.force));
        let marking: AggregateMarking = Marking(platoon.marking.clone());
        let values = [
            PLATOON_TYPE.encode(),
            identifier(AGGREGATE_APPLICATION, self.aggregates.len()),
            force,
            marking.encode(),
            AggregateState::DISAGGREGATED.encode(),
        ];
        outbox.update(&object, &paired(&self.aggregate_members, &values));
        self.aggregates.push(Shown::new(object));
    }

    fn update_vehicles(&mut self, world: &World, plane: &Plane, outbox: &mut Outbox) {
        let [.., spatial, damage] = self.vehicle_members;
        for (vehicle, shown) in world.vehicles.iter().zip(&mut self.vehicles) {
            let motion = Motion {
                position: vehicle.position,
                velocity: vehicle.velocity,
                facing: vehicle.facing,
            };
            if let Some(value) =
                shown.reckoning.correct(motion, outbox.time(), VEHICLE_DRIFT, plane)
            {
                outbox.update(&shown.object, &[(spatial, &value.encode())]);
            }
            if shown.changes_to(vehicle.destroyed) {
                let state =
                    if vehicle.destroyed { DamageState::DESTROYED } else { DamageState::NO_DAMAGE };
                outbox.update(&shown.object, &[(damage, &state.encode())]);
            }
        }
    }

    fn update_aggregates(&mut self, world: &World, plane: &Plane, outbox: &mut Outbox) {
        let [.., spatial, vehicles, formation] = self.aggregate_members;
        for (platoon, shown) in world.platoons.iter().zip(&mut self.aggregates) {
            let motion = Motion {
                position: platoon.centre,
                velocity: platoon.velocity,
                facing: platoon.facing,
            };
            if let Some(value) =
                shown.reckoning.correct(motion, outbox.time(), AGGREGATE_DRIFT, plane)
            {
                outbox.update(&shown.object, &[(spatial, &value.encode())]);
            }
            if shown.changes_to((world.crews(platoon).count(), platoon.formation)) {
                let names = ObjectIds(
                    world.crews(platoon).map(|(_, vehicle)| vehicle.name.clone()).collect(),
                );
                let shape = match platoon.formation {
                    Formation::Line => rpr::Formation::LINE,
                    _ => rpr::Formation::COLUMN,
                };
                outbox.update(
                    &shown.object,
                    &[(vehicles, &names.encode()), (formation, &shape.encode())],
                );
            }
        }
    }
}

/// The first members, each with its value.
fn paired<'a>(members: &[Member], values: &'a [Vec<u8>]) -> Vec<(Member, &'a [u8])> {
    members.iter().copied().zip(values.iter().map(Vec::as_slice)).collect()
}
