//! A `WeaponFire` and a `MunitionDetonation` for each shot.

use sandtable_battlespace::audience;
use sandtable_fom::rpr::{self, DetonationResult, EventIdentifier, ObjectId, Value, WorldLocation};
use sandtable_geo::Plane;
use sandtable_sdk::{Briefing, Class, Error, Member, Outbox};

use super::paired;
use crate::world::{Event, World};

/// The parameters that both classes have.
const SHARED: [&str; 5] = [
    "EventIdentifier",
    "FiringObjectIdentifier",
    "TargetObjectIdentifier",
    "MunitionType",
    "QuantityFired",
];

pub(super) struct Shots {
    fire: (Class, Vec<Member>),
    detonation: (Class, Vec<Member>),
    count: u16,
}

impl Shots {
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let class = |name, own: &[&str]| {
            let class = briefing.interaction_class(name)?;
            let members = SHARED
                .iter()
                .chain(own)
                .map(|name| class.member(name))
                .collect::<Result<_, _>>()?;
            Ok((class, members))
        };
        Ok(Self {
            fire: class(rpr::WEAPON_FIRE, &["FiringLocation"])?,
            detonation: class(
                rpr::MUNITION_DETONATION,
                &["DetonationLocation", "DetonationResultCode"],
            )?,
            count: 0,
        })
    }

    pub fn declare(&self, outbox: &mut Outbox) {
        outbox.publish(&self.fire.0);
        outbox.publish(&self.detonation.0);
    }

    pub fn publish(&mut self, world: &World, events: &[Event], plane: &Plane, outbox: &mut Outbox) {
        for event in events {
            let Event::Shot(shot) = event else { continue };
            let (shooter, target) = (&world.vehicles[shot.shooter], &world.vehicles[shot.target]);
            let weapon = &world.type_of(shooter).weapons[shot.weapon];
            let issuer = ObjectId(shooter.name.clone());
            self.count = self.count.wrapping_add(1);
            let shared = [
                EventIdentifier { count: self.count, issuer: issuer.clone() }.encode(),
                issuer.encode(),
                ObjectId(target.name.clone()).encode(),
                weapon.munition.encode(),
                weapon.rounds.encode(),
            ];
            let location = |position| WorldLocation(plane.to_geocentric(position).0).encode();
            let result = match shot.hit {
                true => DetonationResult::ENTITY_IMPACT,
                false => DetonationResult::GROUND_PROXIMATE_DETONATION,
            };
            let mut send = |(class, members): &(Class, Vec<Member>), own: &[Vec<u8>]| {
                outbox.send(class, audience::TRUTH, &paired(members, &[&shared[..], own].concat()));
            };
            send(&self.fire, &[location(shooter.position)]);
            send(&self.detonation, &[location(target.position), result.encode()]);
        }
    }
}
