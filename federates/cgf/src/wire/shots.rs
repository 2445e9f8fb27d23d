//! A `WeaponFire` and a `MunitionDetonation` for each shot.

use sandtable_battlespace::audience;
use sandtable_fom::rpr::{self, DetonationResult, EventIdentifier, ObjectId, Value};
use sandtable_sdk::{Briefing, Class, Error, Failure, Member, Message, Outbox};

use super::paired;
use crate::world::Shot;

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
        outbox.subscribe(&self.detonation.0);
    }

    /// All the fire goes before all the detonations, so that each makes one batch.
    pub fn send<'a>(&mut self, shots: impl Iterator<Item = &'a Shot>, outbox: &mut Outbox) {
        let shots = Vec::from_iter(shots.map(|shot| (shot, self.shared_values(shot))));
        let mut send =
            |(class, members): &(Class, Vec<Member>), shared: &[Vec<u8>], own: &[Vec<u8>]| {
                outbox.send(class, audience::TRUTH, &paired(members, shared.iter().chain(own)));
            };
        for (shot, shared) in &shots {
            send(&self.fire, shared, &[shot.from.encode()]);
        }
        for (shot, shared) in &shots {
            let result = match shot.hit {
                true => DetonationResult::ENTITY_IMPACT,
                false => DetonationResult::GROUND_PROXIMATE_DETONATION,
            };
            send(&self.detonation, shared, &[shot.to.encode(), result.encode()]);
        }
    }

    fn shared_values(&mut self, shot: &Shot) -> [Vec<u8>; SHARED.len()] {
        self.count = self.count.wrapping_add(1);
        let event =
            EventIdentifier { count: self.count, issuer: ObjectId(shot.shooter.to_string()) };
        [
            event.encode(),
            event.issuer.encode(),
            ObjectId(shot.target.to_string()).encode(),
            shot.munition.encode(),
            shot.rounds.encode(),
        ]
    }

    /// A detonation says all that its target's owner needs.
    pub fn receive(&self, message: &Message) -> Result<Option<Shot>, Failure> {
        let (class, members) = &self.detonation;
        if !message.is(class) {
            return Ok(None);
        }
        let values: Option<Vec<_>> = members.iter().map(|&member| message.value(member)).collect();
        let Some(&[_, shooter, target, munition, rounds, to, result]) = values.as_deref() else {
            return Err(
                "a MunitionDetonation lacks one of the parameters in the CGF contract".into()
            );
        };
        Ok(Some(Shot {
            shooter: ObjectId::decode(shooter)?.0.into(),
            target: ObjectId::decode(target)?.0.into(),
            munition: Value::decode(munition)?,
            rounds: Value::decode(rounds)?,
            from: Default::default(),
            to: Value::decode(to)?,
            hit: DetonationResult::decode(result)? == DetonationResult::ENTITY_IMPACT,
        }))
    }
}
