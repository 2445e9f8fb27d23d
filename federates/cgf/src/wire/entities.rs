//! A `GroundVehicle` or a `Human` for each vehicle or squad.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sandtable_battlespace::audience;
use sandtable_equipment::Equipment;
use sandtable_fom::DecodeError;
use sandtable_fom::rpr::{self, DamageState, EntityIdentifier, ForceIdentifier, Marking, Value};
use sandtable_sdk::{Briefing, Class, Error, Kind, Member, Message, Object, ObjectId, Outbox};

use super::values::Values;
use crate::world::{EntityNews, Identity};

/// Each force is a site, whose vehicles are numbered apart from its aggregates.
const APPLICATION: u16 = 1;

pub(super) struct Entities {
    any: Class,
    vehicle: Class,
    human: Class,
    /// Type, force, identifier and marking.
    identity: [Member; 4],
    spatial: Member,
    /// Damage, concealed, immobilised and disarmed.
    condition: [Member; 4],
    /// By the index of the vehicle.
    own: Vec<Object>,
    values: Values,
    /// How many each force has.
    counts: BTreeMap<u32, u16>,
    others: FxHashMap<ObjectId, Rc<str>>,
}

impl Entities {
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let any = briefing.object_class(rpr::PHYSICAL_ENTITY)?;
        Ok(Self {
            vehicle: briefing.object_class(rpr::GROUND_VEHICLE)?,
            human: briefing.object_class(rpr::HUMAN)?,
            identity: any.members([
                "EntityType",
                "ForceIdentifier",
                "EntityIdentifier",
                "Marking",
            ])?,
            spatial: any.member("Spatial")?,
            condition: any.members([
                "DamageState",
                "IsConcealed",
                "Immobilized",
                "FirePowerDisabled",
            ])?,
            any,
            own: Vec::new(),
            values: Values::default(),
            counts: BTreeMap::new(),
            others: FxHashMap::default(),
        })
    }

    pub fn declare(&self, outbox: &mut Outbox) {
        outbox.publish(&self.vehicle);
        outbox.publish(&self.human);
        outbox.subscribe(&self.any);
    }

    /// All the places go before all the conditions, so that each makes one batch. New vehicles come in the order of
    /// their indices.
    pub fn send(
        &mut self,
        all: &[(usize, EntityNews)],
        equipment: &Equipment,
        outbox: &mut Outbox,
    ) {
        for (index, news) in all {
            let Some(identity) = news.identity else { continue };
            debug_assert_eq!(*index, self.own.len());
            self.register(&news.name, identity, equipment, outbox);
        }
        for (index, spatial) in all.iter().filter_map(|(index, news)| Some((*index, news.spatial?)))
        {
            outbox.update(&self.own[index], &self.values.start().add(&spatial).of([self.spatial]));
        }
        all.iter().for_each(|(index, news)| self.send_condition(*index, news, outbox));
    }

    fn send_condition(&mut self, index: usize, news: &EntityNews, outbox: &mut Outbox) {
        let flags = [news.is_concealed, news.is_immobilised, news.is_disarmed];
        if let (Some(damage), [Some(concealed), Some(immobilised), Some(disarmed)]) =
            (news.damage, flags)
        {
            let values =
                self.values.start().add(&damage).add(&concealed).add(&immobilised).add(&disarmed);
            outbox.update(&self.own[index], &values.of(self.condition));
        }
    }

    pub fn receive(&mut self, message: &Message) -> Result<Option<EntityNews>, DecodeError> {
        let id = match message.kind() {
            Kind::Discovery(id, name) if message.is(&self.any) => {
                self.others.insert(id, name.into());
                return Ok(None);
            }
            Kind::Removal(id) => {
                let gone = |name| EntityNews {
                    damage: Some(DamageState::DESTROYED),
                    ..EntityNews::of(name)
                };
                return Ok(self.others.remove(&id).map(gone));
            }
            Kind::Update(id) => id,
            _ => return Ok(None),
        };
        let Some(name) = self.others.get(&id) else { return Ok(None) };
        let ([entity_type, force, ..], [damage, concealed, ..]) = (self.identity, self.condition);
        let identity = value(message, entity_type)?.zip(value(message, force)?);
        Ok(Some(EntityNews {
            identity: identity.map(|(entity_type, ForceIdentifier(force))| Identity {
                entity_type,
                force: force.into(),
            }),
            spatial: value(message, self.spatial)?,
            damage: value(message, damage)?,
            is_concealed: value(message, concealed)?,
            ..EntityNews::of(name.clone())
        }))
    }

    fn register(
        &mut self,
        name: &str,
        identity: Identity,
        equipment: &Equipment,
        outbox: &mut Outbox,
    ) {
        let Identity { entity_type, force } = identity;
        let kind = equipment.of_type(entity_type).map(|kind| &equipment.vehicles[kind]);
        let class =
            if kind.is_some_and(|kind| kind.is_on_foot()) { &self.human } else { &self.vehicle };
        let object = outbox.register(class, name, audience::TRUTH);
        let count = self.counts.entry(force).or_default();
        *count = count.wrapping_add(1);
        let values = (self.values.start().add(&entity_type).add(&ForceIdentifier(force as u8)))
            .add(&EntityIdentifier { site: force as u16, application: APPLICATION, entity: *count })
            .add(&Marking::<11>(kind.map_or("", |kind| kind.name()).into()));
        outbox.update(&object, &values.of(self.identity));
        self.own.push(object);
    }
}

fn value<T: Value>(message: &Message, member: Member) -> Result<Option<T>, DecodeError> {
    message.value(member).map(T::decode).transpose()
}
