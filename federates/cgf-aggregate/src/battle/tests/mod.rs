//! A field to play on, and the rules by subject.

mod fighting;
mod moving;
mod seeing;

use std::sync::Arc;

use sandtable_battlespace::{Atlas, Surroundings};
use sandtable_geo::{LatLon, Vec2};
use sandtable_input::Source;
use sandtable_proto::bml::{self, RulesOfEngagement, contact, task_status};
use sandtable_terrain::{Ground, Layout, Terrain};

use super::*;

const BLUE: u32 = 1;
const RED: u32 = 2;
const CENTRE: LatLon = LatLon { lat: 60.0, lon: 10.0 };

/// Two hostile forces. Platoons whose names begin with "red" are Red's, and the rest are Blue's.
struct Field {
    battle: Battle,
    now: LogicalTime,
    /// The start of the next frame that the battle needs.
    wake: LogicalTime,
    frames: usize,
    /// With the second that each came at.
    reports: Vec<(i64, Report)>,
}

impl Field {
    fn flat() -> Self {
        Self::new(sandtable_equipment::BUILT_IN, None)
    }

    /// Level ground, 4 km square.
    fn with_ground(ground: impl Fn(Vec2) -> Ground) -> Self {
        let layout = Layout { origin: CENTRE, cell_m: 20.0, columns: 200, rows: 200 };
        let cells = (0..layout.cells()).map(|cell| ground(layout.centre_of(cell))).collect();
        let terrain = Terrain::new(layout, &vec![0.0; layout.cells()], cells);
        Self::new(sandtable_equipment::BUILT_IN, Some(Arc::new(terrain)))
    }

    fn new(equipment: &str, terrain: Option<Arc<Terrain>>) -> Self {
        let equipment = Equipment::parse(&Source::new("equipment.toml", equipment)).unwrap();
        let surroundings = Surroundings { centre: CENTRE, visibility_m: 20_000.0 };
        let battle = Battle::new(equipment, Landscape::new(surroundings, terrain.map(Atlas::new)));
        let now = LogicalTime::ZERO;
        let mut field = Self { battle, now, wake: now, frames: 0, reports: Vec::new() };
        for (force, enemy) in [(BLUE, RED), (RED, BLUE)] {
            field.order(
                force,
                Body::DeclareForce(bml::DeclareForce { force, enemies: vec![enemy] }),
            );
        }
        field
    }

    fn order(&mut self, force: u32, order: Body) {
        self.battle.obey(force, order, self.now).unwrap();
        self.wake = self.now;
    }

    fn location(&self, (x, y): (f64, f64)) -> bml::Location {
        self.battle.landscape.plane().to_lat_lon(Vec2::new(x, y)).into()
    }

    fn creation(&self, name: &str, types: &[&str], at: (f64, f64)) -> bml::CreateAggregate {
        let equipment = &self.battle.equipment;
        let entity = |(index, kind): (usize, &&str)| bml::Entity {
            name: format!("{name}#{index}"),
            entity_type: equipment.vehicles[equipment.named(kind).unwrap()].entity_type.0,
        };
        bml::CreateAggregate {
            name: name.into(),
            force: force_of(name),
            location: Some(self.location(at)),
            entities: types.iter().enumerate().map(entity).collect(),
            ..Default::default()
        }
    }

    fn create(&mut self, name: &str, types: &[&str], at: (f64, f64)) {
        self.order(force_of(name), Body::CreateAggregate(self.creation(name, types, at)));
    }

    fn route(
        &self,
        name: &str,
        task: u32,
        speed: f64,
        points: &[(f64, f64)],
    ) -> bml::MoveAlongRoute {
        bml::MoveAlongRoute {
            aggregate: name.into(),
            task,
            route: points.iter().map(|&point| self.location(point)).collect(),
            speed_metres_per_second: speed,
            ..Default::default()
        }
    }

    fn drive(&mut self, name: &str, task: u32, speed: f64, points: &[(f64, f64)]) {
        self.order(force_of(name), Body::MoveAlongRoute(self.route(name, task, speed, points)));
    }

    fn wait(&mut self, name: &str, task: u32, seconds: i64) {
        let order = bml::Wait { aggregate: name.into(), task, duration_us: seconds * 1_000_000 };
        self.order(force_of(name), Body::Wait(order));
    }

    fn set_rules(&mut self, name: &str, rules: RulesOfEngagement) {
        let (aggregate, rules, area) = (name.into(), rules.into(), String::new());
        let order = bml::SetRulesOfEngagement { aggregate, rules, area };
        self.order(force_of(name), Body::SetRulesOfEngagement(order));
    }

    fn conceal(&mut self, name: &str) {
        let order = bml::SetConcealedPosture { aggregate: name.into(), concealed: true };
        self.order(force_of(name), Body::SetConcealedPosture(order));
    }

    /// Lets time pass, playing only the frames that the battle asks for.
    fn play(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        while self.wake < end {
            let second = (self.wake + FRAME).as_secs_f64() as i64;
            let reports = self.battle.play_frame(self.wake);
            self.reports.extend(reports.into_iter().map(|report| (second, report)));
            (self.wake, self.frames) = (self.battle.next_frame(), self.frames + 1);
        }
        self.now = end;
    }

    fn platoon(&self, name: &str) -> &Platoon {
        &self.battle.platoons[self.battle.by_name[name]]
    }

    fn strength(&self, name: &str) -> f64 {
        self.battle.strength(name).unwrap()
    }

    /// The second, the task, the state and the cause of each task status.
    fn endings(&self) -> Vec<(i64, u32, task_status::State, task_status::Cause)> {
        let ending = |(second, (_, body)): &(i64, Report)| match body {
            Body::TaskStatus(status) => {
                Some((*second, status.task, status.state(), status.cause()))
            }
            _ => None,
        };
        self.reports.iter().filter_map(ending).collect()
    }

    /// The second and the track of each contact in some state that a force was told of.
    fn contacts(&self, force: u32, state: contact::State) -> Vec<(i64, u32)> {
        let mut found = Vec::new();
        for (second, report) in &self.reports {
            if let (to, Body::SpotReport(report)) = report
                && *to == force
            {
                let contacts = report.contacts.iter().filter(|contact| contact.state() == state);
                found.extend(contacts.map(|contact| (*second, contact.track)));
            }
        }
        found
    }

    fn assessment(&self, name: &str) -> &bml::ForceAssessment {
        let latest = self.reports.iter().rev().find_map(|(_, (_, body))| match body {
            Body::ForceAssessment(assessment) if assessment.aggregate == name => Some(assessment),
            _ => None,
        });
        latest.unwrap()
    }
}

fn force_of(name: &str) -> u32 {
    if name.starts_with("red") { RED } else { BLUE }
}

#[test]
fn skipping_idle_frames_changes_no_report() {
    let play = |skips: bool| {
        let mut field = Field::flat();
        field.create("blue", &["Leopard 2"; 4], (0.0, 0.0));
        field.create("red", &["T-72", "BTR-80"], (0.0, 3100.0));
        field.conceal("red");
        field.wait("red", 1, 3000);
        field.set_rules("blue", RulesOfEngagement::FireAtWill);
        field.drive("blue", 2, 10.0, &[(0.0, 1030.0)]);
        for _ in 0..3600 {
            field.wake = if skips { field.wake } else { field.now };
            field.play(1);
        }
        field
    };
    let (skipping, plodding) = (play(true), play(false));
    assert_eq!(skipping.reports, plodding.reports);
    assert_eq!(skipping.strength("red"), 0.0);
    assert!(skipping.frames < plodding.frames / 4, "{} frames", skipping.frames);
    assert_eq!(skipping.wake, LogicalTime::NEVER);
}

#[test]
fn a_platoon_that_cannot_be_created_is_an_error_with_its_name_and_the_cause() {
    let mut field = Field::flat();
    field.create("blue", &["CV90"], (0.0, 0.0));
    let twin = field.creation("blue", &["CV90"], (0.0, 0.0));
    let other = bml::CreateAggregate { name: "other".into(), ..twin.clone() };
    let nowhere = bml::CreateAggregate { location: None, ..other.clone() };
    let unknown = bml::CreateAggregate { entities: vec![bml::Entity::default()], ..other };
    for (order, cause) in [(twin, "that name"), (nowhere, "location"), (unknown, "lacks the type")]
    {
        let name = order.name.clone();
        let error = field.battle.obey(BLUE, Body::CreateAggregate(order), field.now).unwrap_err();
        assert!(error.contains(&name) && error.contains(cause), "{error}");
    }
}
