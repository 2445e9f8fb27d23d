//! Carries out the Low-level BML that a MAS sends.

use sandtable_fom::rpr::EntityType;
use sandtable_geo::{Plane, Vec2};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{CreateAggregate, MoveAlongRoute};

use crate::world::{NewPlatoon, World};

/// An order that makes no sense is a fault in the MAS, and fails the run.
pub(crate) fn obey(
    order: Body,
    world: &mut World,
    plane: &mut Option<Plane>,
) -> Result<(), String> {
    match order {
        Body::DeclareForce(force) => world.declare_force(force.force, force.enemies),
        Body::CreateAggregate(aggregate) => create(aggregate, world, plane)?,
        Body::MoveAlongRoute(order) => march(&order, world, plane.as_ref())?,
        Body::Wait(wait) => world.halt(world.platoon_named(&wait.aggregate)?),
        Body::SetRulesOfEngagement(order) => {
            world.set_rules(world.platoon_named(&order.aggregate)?, order.rules())
        }
        Body::TaskStatus(_) | Body::SpotReport(_) | Body::FiredUpon(_) => {}
    }
    Ok(())
}

fn create(
    aggregate: CreateAggregate,
    world: &mut World,
    plane: &mut Option<Plane>,
) -> Result<(), String> {
    let CreateAggregate { name, marking, force, location, heading_degrees, entities } = aggregate;
    let location = location.ok_or_else(|| format!("aggregate {name} is to be created nowhere"))?;
    let mut vehicles = Vec::new();
    for entity in entities {
        let entity_type = EntityType(entity.entity_type);
        let kind = world.equipment.of_type(entity_type);
        vehicles.push((
            entity.name,
            kind.ok_or_else(|| format!("no vehicle has the type {entity_type}"))?,
        ));
    }
    let centre = plane.get_or_insert_with(|| Plane::at(location)).project(location);
    world.create(NewPlatoon {
        name,
        marking,
        force,
        centre,
        facing: Vec2::from_heading_degrees(heading_degrees),
        vehicles,
    })
}

fn march(order: &MoveAlongRoute, world: &mut World, plane: Option<&Plane>) -> Result<(), String> {
    let (platoon, speed) = (world.platoon_named(&order.aggregate)?, order.speed_metres_per_second);
    let points: Vec<Vec2> =
        order.route.iter().filter_map(|&point| Some(plane?.project(point))).collect();
    if !(speed > 0.0 && points.iter().all(|point| point.length().is_finite())) {
        return Err(format!(
            "aggregate {} is to move at {speed} m/s, or to no place",
            order.aggregate
        ));
    }
    world.march(platoon, order.task, points, order.formation(), speed);
    Ok(())
}
