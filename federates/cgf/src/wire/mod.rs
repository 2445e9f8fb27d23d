//! The world's [`Truth`] as RPR FOM objects and interactions.

mod entities;
mod shots;
mod values;

use sandtable_battlespace::{AggregateObjects, AggregateView};
use sandtable_fom::rpr::AggregateState;
use sandtable_sdk::{Briefing, Error, Failure, Message, Outbox};

use self::entities::Entities;
use self::shots::Shots;
use crate::world::{Truth, World};

pub(crate) struct Wire {
    entities: Entities,
    shots: Shots,
    aggregates: AggregateObjects,
}

impl Wire {
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        Ok(Self {
            entities: Entities::new(briefing)?,
            shots: Shots::new(briefing)?,
            aggregates: AggregateObjects::new(briefing, AggregateState::DISAGGREGATED)?,
        })
    }

    pub fn declare(&self, outbox: &mut Outbox) {
        self.entities.declare(outbox);
        self.shots.declare(outbox);
        self.aggregates.declare(outbox);
    }

    /// Sends what came of the last frame.
    pub fn send(&mut self, world: &World, outbox: &mut Outbox) {
        self.shots.send(&world.shots, outbox);
        self.entities.send(&world.news, &world.equipment, outbox);
        let aggregates = world.platoons.iter().filter_map(|platoon| {
            Some(AggregateView {
                name: &platoon.name,
                marking: platoon.marking.as_ref()?,
                force: platoon.force,
                motion: platoon.motion,
                formation: platoon.formation,
                strength: platoon.strength,
                vehicles: world.crews(platoon).map(|(_, vehicle)| vehicle.name()),
            })
        });
        self.aggregates.show(aggregates, &world.landscape, outbox);
    }

    /// What a message from another CGF shows, if anything.
    pub fn receive(&mut self, message: &Message) -> Result<Option<Truth>, Failure> {
        Ok(match self.shots.receive(message)? {
            Some(shot) => Some(Truth::Shot(shot)),
            None => self.entities.receive(message)?.map(Truth::Entity),
        })
    }
}
