mod fighting;
mod moving;
mod orders;
mod seeing;

use std::sync::Arc;

use sandtable_battlespace::{Atlas, FRAME, Surroundings};
use sandtable_geo::{LatLon, Vec2};
use sandtable_input::Source;
use sandtable_proto::bml::task_status::State;
use sandtable_proto::bml::*;
use sandtable_terrain::{Ground, Layout, Terrain};

use super::*;

const BLUE: u32 = 1;
const RED: u32 = 2;
const CENTRE: LatLon = LatLon { lat: 60.0, lon: 10.0 };

/// A world, driven by Low-level BML. Red's aggregates have names that begin with `red`.
struct Field {
    world: World,
    reports: Vec<Body>,
    /// The name of each shooter, in order.
    shooters: Vec<String>,
}

fn force_of(name: &str) -> u32 {
    if name.starts_with("red") { RED } else { BLUE }
}

/// Six kilometres square, in cells of 20 m.
fn terrain(height: impl Fn(Vec2) -> f64, ground: impl Fn(Vec2) -> Ground) -> Option<Arc<Terrain>> {
    let layout = Layout { origin: CENTRE, cell_m: 20.0, columns: 300, rows: 300 };
    let centres = || (0..layout.cells()).map(|cell| layout.centre_of(cell));
    let heights: Vec<f32> = centres().map(|at| height(at) as f32).collect();
    Some(Terrain::new(layout, &heights, centres().map(ground).collect()).into())
}

impl Field {
    fn new(seed: u64, terrain: Option<Arc<Terrain>>, visibility_m: f64) -> Self {
        let equipment = Equipment::parse(&Source::new("", sandtable_equipment::BUILT_IN)).unwrap();
        let landscape =
            Landscape::new(Surroundings { centre: CENTRE, visibility_m }, terrain.map(Atlas::new));
        let mut field = Self {
            world: World::new(equipment, landscape, seed),
            reports: vec![],
            shooters: vec![],
        };
        field.order("blue", Body::DeclareForce(DeclareForce { force: BLUE, enemies: vec![RED] }));
        field.order("red", Body::DeclareForce(DeclareForce { force: RED, enemies: vec![BLUE] }));
        field
    }

    fn flat() -> Self {
        Self::on(None)
    }

    fn on(terrain: Option<Arc<Terrain>>) -> Self {
        Self::new(1, terrain, 1e6)
    }

    fn order(&mut self, name: &str, order: Body) {
        self.world.obey(force_of(name), order, self.world.now).unwrap();
    }

    fn at(&self, (x, y): (f64, f64)) -> Location {
        self.world.landscape.plane().to_lat_lon(Vec2::new(x, y)).into()
    }

    fn entity(&self, name: String, kind: &str) -> Entity {
        let equipment = &self.world.equipment;
        Entity {
            name,
            entity_type: equipment.vehicles[equipment.named(kind).unwrap()].entity_type.0,
        }
    }

    fn add(&mut self, name: &str, count: usize, kind: &str, place: (f64, f64)) {
        let entities =
            (0..count).map(|number| self.entity(format!("{name}#{number}"), kind)).collect();
        let location = Some(self.at(place));
        self.order(
            name,
            Body::CreateAggregate(CreateAggregate {
                name: name.into(),
                location,
                entities,
                ..Default::default()
            }),
        );
    }

    fn route(
        &self,
        name: &str,
        points: &[(f64, f64)],
        formation: Formation,
        speed: f64,
    ) -> MoveAlongRoute {
        MoveAlongRoute {
            aggregate: name.into(),
            task: 7,
            route: points.iter().map(|&point| self.at(point)).collect(),
            formation: formation.into(),
            speed_metres_per_second: speed,
            ..Default::default()
        }
    }

    fn march(&mut self, name: &str, points: &[(f64, f64)], formation: Formation, speed: f64) {
        self.order(name, Body::MoveAlongRoute(self.route(name, points, formation, speed)));
    }

    fn set_rules(&mut self, name: &str, rules: RulesOfEngagement) {
        let order = SetRulesOfEngagement {
            aggregate: name.into(),
            rules: rules.into(),
            area: String::new(),
        };
        self.order(name, Body::SetRulesOfEngagement(order));
    }

    fn play(&mut self, seconds: usize) {
        for _ in 0..seconds {
            let reports = self.world.play_frame(self.world.now + FRAME).unwrap();
            self.reports.extend(reports.into_iter().map(|(_, report)| report));
            self.shooters.extend(self.world.shots.iter().map(|shot| shot.shooter.to_string()));
        }
    }

    /// Plays until a task ends, with a look at the world after each frame. Returns the seconds too.
    fn finish(&mut self, mut look: impl FnMut(&World)) -> (TaskStatus, usize) {
        self.reports.clear();
        for second in 1..20_000 {
            self.play(1);
            look(&self.world);
            if let Some(status) =
                self.statuses().into_iter().find(|status| status.state() != State::Running)
            {
                return (status, second);
            }
            self.reports.retain(|report| !matches!(report, Body::TaskStatus(_)));
        }
        panic!("the task never ended");
    }

    fn statuses(&self) -> Vec<TaskStatus> {
        let status = |report: &Body| {
            if let Body::TaskStatus(status) = report { Some(status.clone()) } else { None }
        };
        self.reports.iter().filter_map(status).collect()
    }

    fn contacts_of(&self, name: &str) -> Vec<Contact> {
        let contacts = |report: &Body| match report {
            Body::SpotReport(report) if report.aggregate == name => report.contacts.clone(),
            _ => Vec::new(),
        };
        self.reports.iter().flat_map(contacts).collect()
    }

    fn assessment_of(&self, name: &str) -> &ForceAssessment {
        let last = self.reports.iter().rev().find_map(|report| match report {
            Body::ForceAssessment(assessment) if assessment.aggregate == name => Some(assessment),
            _ => None,
        });
        last.unwrap()
    }

    /// Of all vehicles, to the metre and in order.
    fn positions(&self) -> Vec<(i64, i64)> {
        let places = self.world.vehicles.iter().map(|vehicle| vehicle.motion.position);
        let mut places: Vec<_> =
            places.map(|at| (at.x.round() as i64, at.y.round() as i64)).collect();
        places.sort_unstable();
        places
    }
}
