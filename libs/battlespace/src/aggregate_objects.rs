//! Publishes a CGF's platoons as `AggregateEntity` objects.

use std::collections::BTreeMap;

use sandtable_fom::rpr::{
    self, AggregateMarking, AggregateState, EntityIdentifier, EntityType, ForceIdentifier, Marking,
    ObjectIds, Value,
};
use sandtable_proto::bml::Formation;
use sandtable_sdk::{Briefing, Class, Error, Member, Object, Outbox};

use crate::{Landscape, Motion, Reckoning, audience};

/// How far dead reckoning may drift before a new position is sent, in metres.
const DRIFT: f64 = 10.0;
/// Kind 1 and domain 1: a military hierarchy on land, of the category of a platoon.
const PLATOON_TYPE: EntityType = EntityType(0x0101_0000_0300_0000);
/// Each force is a site, whose aggregates are numbered apart from its vehicles.
const APPLICATION: u16 = 2;

/// A CGF's aggregates, and what the federation was last told of each.
pub struct AggregateObjects {
    class: Class,
    /// Type, identifier, force, marking, state, spatial, vehicles and formation.
    members: [Member; 8],
    state: AggregateState,
    shown: Vec<Shown>,
    /// How many each force has.
    counts: BTreeMap<u32, u16>,
}

struct Shown {
    object: Object,
    reckoning: Reckoning,
    /// The number of vehicles, and the formation.
    shape: Option<(usize, Formation)>,
}

/// How a platoon stands.
pub struct AggregateView<'a, Names> {
    /// Its object instance name.
    pub name: &'a str,
    /// Its name for people.
    pub marking: &'a str,
    /// Its side.
    pub force: u32,
    /// That of its centre.
    pub motion: Motion,
    /// The shape that it keeps.
    pub formation: Formation,
    /// How many of its vehicles are not destroyed. They only ever get fewer.
    pub strength: usize,
    /// Their names.
    pub vehicles: Names,
}

impl AggregateObjects {
    /// `state` says whether the CGF shows the vehicles as objects too.
    pub fn new(briefing: &Briefing, state: AggregateState) -> Result<Self, Error> {
        let class = briefing.object_class(rpr::AGGREGATE_ENTITY)?;
        let members = class.members([
            "EntityType",
            "EntityIdentifier",
            "ForceIdentifier",
            "AggregateMarking",
            "AggregateState",
            "Spatial",
            "EntityIdentifiers",
            "Formation",
        ])?;
        Ok(Self { class, members, state, shown: Vec::new(), counts: BTreeMap::new() })
    }

    /// Publishes the class.
    pub fn declare(&self, outbox: &mut Outbox) {
        outbox.publish(&self.class);
    }

    /// Sends what is news of the aggregates, which must come in the same order each time, new ones last.
    pub fn show<'a, Names: Iterator<Item = &'a str>>(
        &mut self,
        views: impl Iterator<Item = AggregateView<'a, Names>>,
        landscape: &Landscape,
        outbox: &mut Outbox,
    ) {
        let [.., spatial, vehicles, formation] = self.members;
        let (mut places, mut shapes) = (Vec::new(), Vec::new());
        self.shown.iter().for_each(|it| it.reckoning.prefetch(outbox.time(), landscape));
        for (index, view) in views.enumerate() {
            if index == self.shown.len() {
                self.register(&view, outbox);
            }
            let Shown { reckoning, shape, .. } = &mut self.shown[index];
            if let Some(value) = reckoning.correct(view.motion, outbox.time(), DRIFT, landscape) {
                places.push((view.force, index, value));
            }
            if shape.replace((view.strength, view.formation)) != *shape {
                let names = ObjectIds(view.vehicles.map(String::from).collect());
                let shape = match view.formation {
                    Formation::Line => rpr::Formation::LINE,
                    _ => rpr::Formation::COLUMN,
                };
                shapes.push((view.force, index, [names.encode(), shape.encode()]));
            }
        }
        // Updates in a row of the same members, for the same force, travel as one batch.
        places.sort_by_key(|&(force, ..)| force);
        shapes.sort_by_key(|&(force, ..)| force);
        for (_, index, value) in places {
            outbox.update(&self.shown[index].object, &[(spatial, &value.encode())]);
        }
        for (_, index, [names, shape]) in shapes {
            outbox.update(&self.shown[index].object, &[(vehicles, &names), (formation, &shape)]);
        }
    }

    fn register<Names>(&mut self, view: &AggregateView<'_, Names>, outbox: &mut Outbox) {
        let force = view.force;
        let object = outbox.register(&self.class, view.name, &audience::units(force));
        let count = self.counts.entry(force).or_default();
        *count = count.wrapping_add(1);
        let entity = *count;
        let marking: AggregateMarking = Marking(view.marking.into());
        let values = [
            PLATOON_TYPE.encode(),
            EntityIdentifier { site: force as u16, application: APPLICATION, entity }.encode(),
            ForceIdentifier(force as u8).encode(),
            marking.encode(),
            self.state.encode(),
        ];
        let values: Vec<_> =
            self.members.into_iter().zip(values.iter().map(Vec::as_slice)).collect();
        outbox.update(&object, &values);
        self.shown.push(Shown { object, reckoning: Reckoning::default(), shape: None });
    }
}
