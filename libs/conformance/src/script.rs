//! The orders of a trial, and when they are given. Points are in metres east and north of the centre.

use prost::Message as _;
use sandtable_fom::radio::LOW_LEVEL_BML;
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, Formation, Location, MoveAlongRoute, RulesOfEngagement};
use sandtable_terrain::Terrain;

pub(crate) const BLUE: u32 = 1;
pub(crate) const RED: u32 = 2;
pub(crate) const NEUTRAL: u32 = 3;
pub(crate) const FORCES: [u32; 3] = [BLUE, RED, NEUTRAL];

/// The entity types of the equipment table's Leopard 2 and truck.
pub(crate) const TANK: u64 = 0x0101_004E_0102_0000;
pub(crate) const TRUCK: u64 = 0x0101_0000_0700_0000;

/// Far enough north that degrees taken for a square grid go badly wrong.
pub(crate) const CENTRE: LatLon = LatLon { lat: 69.5, lon: 23.5 };
/// The speed for which the contract says how well a tank keeps up, in metres per second.
pub(crate) const MARCH_SPEED: f64 = 5.0;

#[derive(Clone)]
pub(crate) struct Script {
    /// When the trial stops.
    pub seconds: i64,
    pub cues: Vec<Cue>,
    pub terrain: Option<Terrain>,
    /// Whether each side has a process of the candidate to itself.
    pub is_shared: bool,
    /// The time of the cues that are added from here on.
    now: i64,
}

/// A message on a force's net.
#[derive(Clone)]
pub(crate) struct Cue {
    /// When the candidate gets it.
    pub second: i64,
    pub force: u32,
    pub protocol: u32,
    pub bytes: Vec<u8>,
    /// What the candidate should make of it.
    pub order: Option<Body>,
}

/// A task that a script gives.
pub(crate) struct Task<'a> {
    pub aggregate: &'a str,
    pub number: u32,
    pub force: u32,
}

impl Script {
    /// Blue and red are enemies, and the neutrals are nobody's.
    pub fn lasting(seconds: i64) -> Self {
        let mut script =
            Self { seconds, cues: Vec::new(), terrain: None, is_shared: false, now: 1 };
        for (force, enemies) in [(BLUE, vec![RED]), (RED, vec![BLUE]), (NEUTRAL, vec![])] {
            script.order(force, Body::DeclareForce(bml::DeclareForce { force, enemies }));
        }
        script
    }

    pub fn at(&mut self, second: i64) -> &mut Self {
        self.now = second;
        self
    }

    pub fn signal(&mut self, force: u32, protocol: u32, bytes: Vec<u8>, order: Option<Body>) {
        self.cues.push(Cue { second: self.now, force, protocol, bytes, order });
    }

    pub fn order(&mut self, force: u32, order: Body) {
        self.signal(force, LOW_LEVEL_BML, encode(order.clone()), Some(order));
    }

    /// Creates an aggregate that faces north.
    pub fn create(&mut self, force: u32, name: &str, (count, entity_type): (u32, u64), at: Vec2) {
        let entity = |number| bml::Entity { name: format!("{name}#{number}"), entity_type };
        let order = bml::CreateAggregate {
            given_location: None,
            name: name.into(),
            marking: "A platoon".into(),
            force,
            location: Some(location(at)),
            heading_degrees: 0.0,
            entities: (1..=count).map(entity).collect(),
        };
        self.order(force, Body::CreateAggregate(order));
    }

    pub fn drive(&mut self, force: u32, task: MoveAlongRoute) {
        self.order(force, Body::MoveAlongRoute(task));
    }

    pub fn wait(&mut self, force: u32, name: &str, task: u32, seconds: i64) {
        let (aggregate, duration_us) = (name.into(), seconds * 1_000_000);
        self.order(force, Body::Wait(bml::Wait { aggregate, task, duration_us }));
    }

    pub fn set_rules(&mut self, force: u32, name: &str, rules: RulesOfEngagement) {
        let (aggregate, rules, area) = (name.into(), rules.into(), String::new());
        let order = bml::SetRulesOfEngagement { aggregate, rules, area };
        self.order(force, Body::SetRulesOfEngagement(order));
    }

    /// Each `CreateAggregate`, with its time.
    pub fn creations(&self) -> impl Iterator<Item = (f64, &bml::CreateAggregate)> {
        self.cues.iter().filter_map(|cue| match &cue.order {
            Some(Body::CreateAggregate(order)) => Some((cue.second as f64, order)),
            _ => None,
        })
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        self.cues.iter().filter_map(|cue| {
            let (aggregate, number) = match cue.order.as_ref()? {
                Body::MoveAlongRoute(task) => (&task.aggregate, task.task),
                Body::MoveIntoFormation(task) => (&task.aggregate, task.task),
                Body::Wait(task) => (&task.aggregate, task.task),
                _ => return None,
            };
            Some(Task { aggregate, number, force: cue.force })
        })
    }

    /// The force that has created something of this name, or else given it a task.
    pub fn force_of(&self, name: &str) -> Option<u32> {
        let creates = |cue: &&Cue| match &cue.order {
            Some(Body::CreateAggregate(order)) => order.name == name,
            Some(Body::CreateEntity(order)) => order.entity.iter().any(|own| own.name == name),
            _ => false,
        };
        let tasked = || self.tasks().find(|task| task.aggregate == name).map(|task| task.force);
        self.cues.iter().find(creates).map(|cue| cue.force).or_else(tasked)
    }
}

/// A move in column at the marching speed.
pub(crate) fn march(name: &str, task: u32, route: &[Vec2]) -> MoveAlongRoute {
    MoveAlongRoute {
        aggregate: name.into(),
        task,
        route: route.iter().copied().map(location).collect(),
        formation: Formation::Column.into(),
        speed_metres_per_second: MARCH_SPEED,
        ..Default::default()
    }
}

pub(crate) fn encode(body: Body) -> Vec<u8> {
    bml::Message { body: Some(body) }.encode_to_vec()
}

pub(crate) fn plane() -> Plane {
    Plane::at(CENTRE)
}

pub(crate) fn location(point: Vec2) -> Location {
    plane().to_lat_lon(point).into()
}

pub(crate) const fn point(east: f64, north: f64) -> Vec2 {
    Vec2::new(east, north)
}
