//! Puts platoons and vehicles into the world.

use std::rc::Rc;

use sandtable_battlespace::Motion;
use sandtable_fom::rpr::EntityType;
use sandtable_geo::Vec2;
use sandtable_proto::bml::{
    CreateAggregate, CreateAggregateFromEntities, CreateEntity, Entity, Formation, Location,
};
use sandtable_terrain::Mobility;

use super::platoon::Platoon;
use super::vehicle::Vehicle;
use super::{World, formation};

impl World {
    pub(super) fn create_aggregate(
        &mut self,
        force: u32,
        order: CreateAggregate,
    ) -> Result<(), String> {
        let CreateAggregate {
            name,
            marking,
            location,
            heading_degrees,
            entities,
            given_location,
            ..
        } = order;
        let motion = self.standing(&name, location, heading_degrees)?;
        self.create(Platoon::new(name, Some(marking), force, motion), given_location, entities)
    }

    pub(super) fn create_entity(&mut self, force: u32, order: CreateEntity) -> Result<(), String> {
        let entity = order.entity.unwrap_or_default();
        let motion = self.standing(&entity.name, order.location, order.heading_degrees)?;
        self.create(Platoon::new(entity.name.clone(), None, force, motion), None, vec![entity])
    }

    pub(super) fn join_entities(
        &mut self,
        force: u32,
        order: CreateAggregateFromEntities,
    ) -> Result<(), String> {
        let standing = Motion { facing: Vec2::NORTH, ..Motion::default() };
        let index = self.add(Platoon::new(order.name, Some(order.marking), force, standing))?;
        for name in &order.entities {
            let alone = self
                .platoon_named(force, name)
                .ok()
                .filter(|&own| self.platoons[own].marking.is_none());
            let alone =
                alone.ok_or_else(|| format!("force {force} has no vehicle {name:?} on its own"))?;
            self.abort_task(alone);
            self.platoons_by_name.remove(name);
            self.platoons[alone].strength = 0;
            self.platoons[index].motion.facing = self.platoons[alone].motion.facing;
            for vehicle in std::mem::take(&mut self.platoons[alone].vehicles) {
                self.vehicles[vehicle].platoon = index;
                self.platoons[index].vehicles.push(vehicle);
            }
        }
        self.locate(index);
        Ok(())
    }

    /// As when it is created, it is put on the nearest ground that it can leave.
    pub(super) fn place(&mut self, index: usize, place: Vec2) {
        self.abort_task(index);
        let (crews, facing): (Vec<_>, _) = (
            self.crews(&self.platoons[index]).map(|(crew, _)| crew).collect(),
            self.platoons[index].motion.facing,
        );
        let mobilities = crews.iter().map(|&crew| self.type_of(&self.vehicles[crew]).mobility());
        let Some(mobility) = mobilities.reduce(Mobility::with) else { return };
        let centre = self.landscape.place_platoon(&mobility, place, None);
        for (&crew, slot) in crews.iter().zip(formation::slots(Formation::Line, crews.len())) {
            let position = slot.place(centre, facing, &mobility, &self.landscape);
            self.vehicles[crew].motion = Motion { position, velocity: Vec2::ZERO, facing };
        }
        self.locate(index);
    }

    fn standing(
        &self,
        name: &str,
        location: Option<Location>,
        heading: f64,
    ) -> Result<Motion, String> {
        let location = location.filter(|_| heading.is_finite());
        let position =
            self.project(location.ok_or_else(|| format!("{name} has no place or heading"))?)?;
        Ok(Motion { position, velocity: Vec2::ZERO, facing: Vec2::from_heading_degrees(heading) })
    }

    fn add(&mut self, platoon: Platoon) -> Result<usize, String> {
        if self.platoons_by_name.insert(platoon.name.clone(), self.platoons.len()).is_some() {
            return Err(format!("{} is to be created twice", platoon.name));
        }
        self.platoons.push(platoon);
        Ok(self.platoons.len() - 1)
    }

    /// A platoon that is put in a lake or on a cliff starts on the nearest ground that it can leave.
    fn create(
        &mut self,
        platoon: Platoon,
        given: Option<Location>,
        entities: Vec<Entity>,
    ) -> Result<(), String> {
        let Motion { position, facing, .. } = platoon.motion;
        let index = self.add(platoon)?;
        given.map(|given| self.project(given)).transpose()?;
        let kind = |entity: &Entity| {
            let entity_type = EntityType(entity.entity_type);
            self.equipment
                .of_type(entity_type)
                .ok_or_else(|| format!("no vehicle has the type {entity_type}"))
        };
        let kinds = entities.iter().map(kind).collect::<Result<Vec<_>, _>>()?;
        let mobilities = kinds.iter().map(|&kind| self.equipment.vehicles[kind].mobility());
        let Some(mobility) = mobilities.reduce(Mobility::with) else { return Ok(()) };
        let centre = self.landscape.place_platoon(&mobility, position, given);
        let slots = formation::slots(Formation::Line, kinds.len());
        for ((entity, kind), slot) in entities.into_iter().zip(kinds).zip(slots) {
            let name: Rc<str> = entity.name.into();
            if self.vehicles_by_name.insert(name.clone(), self.vehicles.len()).is_some() {
                return Err(format!("{name} is to be created twice"));
            }
            let position = slot.place(centre, facing, &mobility, &self.landscape);
            let motion = Motion { position, velocity: Vec2::ZERO, facing };
            self.platoons[index].vehicles.push(self.vehicles.len());
            let figures = (kind, &self.equipment.vehicles[kind]);
            self.astir.push(true);
            self.vehicles.push(Vehicle::new(name, index, figures, motion, self.seed));
        }
        self.locate(index);
        Ok(())
    }
}
