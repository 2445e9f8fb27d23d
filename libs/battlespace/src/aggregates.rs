use std::ops::Index;

use rustc_hash::FxHashMap;
use sandtable_fom::rpr::{self, ObjectIds, Spatial, Value};
use sandtable_geo::Geocentric;
use sandtable_sdk::{
    Briefing, Class, Error, Failure, Kind, LogicalTime, Member, Message, ObjectId, Outbox,
};

/// The latest state of each aggregate that a federate may see.
pub struct Aggregates {
    class: Class,
    spatial: Member,
    vehicles: Member,
    /// Each name, and its key once it has been updated.
    objects: FxHashMap<ObjectId, (String, Option<AggregateKey>)>,
    by_name: FxHashMap<String, AggregateKey>,
    all: Vec<Aggregate>,
    may_go: bool,
}

/// Indexes the [`Aggregates`] that gave it, for those who look at one aggregate again and again.
#[derive(Clone, Copy)]
pub struct AggregateKey(usize);

impl Index<AggregateKey> for Aggregates {
    type Output = Aggregate;

    fn index(&self, key: AggregateKey) -> &Aggregate {
        &self.all[key.0]
    }
}

/// A platoon as the CGF last published it.
#[derive(Debug, Default)]
pub struct Aggregate {
    spatial: Option<(LogicalTime, Spatial)>,
    /// Where it was first published, at sea level.
    pub start: Option<Geocentric>,
    /// The names of its vehicles that are not destroyed.
    pub vehicles: Vec<String>,
}

impl Aggregate {
    /// Where dead reckoning puts its centre, at sea level.
    pub fn location(&self, now: LogicalTime) -> Option<Geocentric> {
        let (time, spatial) = self.spatial?;
        Some(Geocentric(spatial.location_after(now.seconds_since(time)).0))
    }
}

impl Aggregates {
    /// A setting: the exercise may go on without a CGF, whose aggregates then count as destroyed.
    pub const MAY_GO: &str = "aggregates_may_go";

    /// An empty mirror.
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let class = briefing.object_class(rpr::AGGREGATE_ENTITY)?;
        let [spatial, vehicles] = class.members(["Spatial", "EntityIdentifiers"])?;
        let (objects, by_name, all) = Default::default();
        let may_go = briefing.setting(Self::MAY_GO).is_ok();
        Ok(Self { class, spatial, vehicles, objects, by_name, all, may_go })
    }

    /// Subscribes to the attributes that are mirrored.
    pub fn subscribe(&self, outbox: &mut Outbox) {
        outbox.subscribe_to_members(&self.class, &[self.spatial, self.vehicles]);
    }

    /// Takes a message, if it is about an aggregate.
    pub fn reflect(&mut self, message: &Message) -> Result<(), Failure> {
        match message.kind() {
            Kind::Discovery(id, name) if message.is(&self.class) => {
                self.objects.insert(id, (name.into(), None));
            }
            Kind::Update(id) => {
                let Some((name, key)) = self.objects.get_mut(&id) else { return Ok(()) };
                let key = key.get_or_insert_with(|| {
                    *self.by_name.entry(name.clone()).or_insert_with(|| {
                        self.all.push(Aggregate::default());
                        AggregateKey(self.all.len() - 1)
                    })
                });
                let aggregate = &mut self.all[key.0];
                if let Some(bytes) = message.value(self.spatial) {
                    let mut spatial = Spatial::decode(bytes)?;
                    spatial.location.0 = Geocentric(spatial.location.0).at_sea_level().0;
                    aggregate.start.get_or_insert(Geocentric(spatial.location.0));
                    aggregate.spatial = Some((message.time(), spatial));
                }
                if let Some(bytes) = message.value(self.vehicles) {
                    aggregate.vehicles = ObjectIds::decode(bytes)?.0;
                }
            }
            Kind::Removal(id) if self.may_go => {
                let Some(&(_, Some(key))) = self.objects.get(&id) else { return Ok(()) };
                let aggregate = &mut self.all[key.0];
                aggregate.vehicles.clear();
                if let Some((_, spatial)) = &mut aggregate.spatial {
                    spatial.velocity = [0.0; 3];
                }
            }
            Kind::Removal(id) if let Some((name, _)) = self.objects.get(&id) => {
                return Err(format!("the CGF has left, or deleted the aggregate {name}").into());
            }
            _ => {}
        }
        Ok(())
    }

    /// The aggregate with an object instance name, once the CGF has published it.
    pub fn get(&self, name: &str) -> Option<&Aggregate> {
        self.key(name).map(|key| &self[key])
    }

    /// The key of that aggregate.
    pub fn key(&self, name: &str) -> Option<AggregateKey> {
        self.by_name.get(name).copied()
    }
}
