//! A `WeaponFire` and a `MunitionDetonation` for each shot.

use sandtable_battlespace::audience;
use sandtable_fom::rpr::{self, DetonationResult, EventIdentifier, ObjectId, Value};
use sandtable_sdk::{Briefing, Class, Error, Failure, Member, Message, Outbox};

use super::values::Values;
use crate::world::Shot;

const FIRE: [&str; 6] = [
    "EventIdentifier",
    "FiringObjectIdentifier",
    "TargetObjectIdentifier",
    "MunitionType",
    "QuantityFired",
    "FiringLocation",
];
const DETONATION: [&str; 7] =
    [FIRE[0], FIRE[1], FIRE[2], FIRE[3], FIRE[4], "DetonationLocation", "DetonationResultCode"];

pub(super) struct Shots {
    fire: (Class, [Member; FIRE.len()]),
    detonation: (Class, [Member; DETONATION.len()]),
    encoder: Encoder,
}

/// Encodes what both messages of a shot begin with. It is kept for its memory.
struct Encoder {
    /// That of the last shot, which the next counts on from.
    event: EventIdentifier,
    target: ObjectId,
    values: Values,
}

impl Encoder {
    fn new() -> Self {
        let none = || ObjectId(String::new());
        Self {
            event: EventIdentifier { count: 0, issuer: none() },
            target: none(),
            values: Values::default(),
        }
    }

    fn start(&mut self, count: u16, shot: &Shot) -> &mut Values {
        let Self { event, target, values } = self;
        event.count = count;
        (*shot.shooter).clone_into(&mut event.issuer.0);
        (*shot.target).clone_into(&mut target.0);
        values
            .start()
            .add(event)
            .add(&event.issuer)
            .add(target)
            .add(&shot.munition)
            .add(&shot.rounds)
    }
}

impl Shots {
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let fire = briefing.interaction_class(rpr::WEAPON_FIRE)?;
        let fire = (fire.clone(), fire.members(FIRE)?);
        let detonation = briefing.interaction_class(rpr::MUNITION_DETONATION)?;
        Ok(Self {
            fire,
            detonation: (detonation.clone(), detonation.members(DETONATION)?),
            encoder: Encoder::new(),
        })
    }

    pub fn declare(&self, outbox: &mut Outbox) {
        outbox.publish(&self.fire.0);
        outbox.publish(&self.detonation.0);
        outbox.subscribe(&self.detonation.0);
    }

    /// All the fire goes before all the detonations, so that each makes one batch.
    pub fn send(&mut self, shots: &[Shot], outbox: &mut Outbox) {
        let last = self.encoder.event.count;
        let counts = std::iter::successors(Some(last), |it| Some(it.wrapping_add(1))).skip(1);
        for (count, shot) in counts.clone().zip(shots) {
            let values = self.encoder.start(count, shot).add(&shot.from);
            outbox.send(&self.fire.0, audience::TRUTH, &values.of(self.fire.1));
        }
        for (count, shot) in counts.zip(shots) {
            let result = match shot.hit {
                true => DetonationResult::ENTITY_IMPACT,
                false => DetonationResult::GROUND_PROXIMATE_DETONATION,
            };
            let values = self.encoder.start(count, shot).add(&shot.to).add(&result);
            outbox.send(&self.detonation.0, audience::TRUTH, &values.of(self.detonation.1));
        }
    }

    /// A detonation says all that its target's owner needs.
    pub fn receive(&self, message: &Message) -> Result<Option<Shot>, Failure> {
        let (class, members) = &self.detonation;
        if !message.is(class) {
            return Ok(None);
        }
        let [
            Some(_),
            Some(shooter),
            Some(target),
            Some(munition),
            Some(rounds),
            Some(to),
            Some(result),
        ] = members.map(|member| message.value(member))
        else {
            return Err(
                "a MunitionDetonation lacks one of the parameters in the CGF contract".into()
            );
        };
        Ok(Some(Shot {
            shooter: ObjectId::name_in(shooter)?.into(),
            target: ObjectId::name_in(target)?.into(),
            munition: Value::decode(munition)?,
            rounds: Value::decode(rounds)?,
            from: Default::default(),
            to: Value::decode(to)?,
            hit: DetonationResult::decode(result)? == DetonationResult::ENTITY_IMPACT,
        }))
    }
}
