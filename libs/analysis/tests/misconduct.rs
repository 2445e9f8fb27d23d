//! What our own CGFs never do, told to an analysis by hand.

use sandtable_analysis::{Analysis, Rulebook};
use sandtable_battlespace::Signal;
use sandtable_fom::rpr::{ObjectId, Spatial, Value, WorldLocation};
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_proto::bml::RulesOfEngagement::{self, FireAtWill, HoldFire};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body as C2;
use sandtable_proto::{LogicalTime, bml, c2};

/// A platoon A at the origin, with the task of moving north, west of a boundary.
struct Field(Analysis);

fn plane() -> Plane {
    Plane::at(LatLon { lat: 60.0, lon: 10.0 })
}

fn location(x: f64, y: f64) -> bml::Location {
    plane().to_lat_lon(Vec2::new(x, y)).into()
}

impl Field {
    fn new() -> Self {
        let (mut field, id) = (Self(Analysis::new(Rulebook::shipped())), String::from("A"));
        let unit = c2::Unit {
            id: id.clone(),
            name: id.clone(),
            location: Some(location(0.0, 0.0)),
            ..Default::default()
        };
        let entry = c2::order_of_battle::Entry {
            id: id.clone(),
            aggregate: id.clone(),
            vehicles: 1,
            ..Default::default()
        };
        let boundary = c2::Line {
            name: "BDY".into(),
            points: vec![location(500.0, -900.0), location(500.0, 5000.0)],
        };
        let (route, boundaries) = (vec![location(0.0, 4000.0)], vec![boundary]);
        let task = c2::Task {
            id: "T".into(),
            unit: id.clone(),
            verb: "MOVE".into(),
            route,
            boundaries,
            ..Default::default()
        };
        field.c2(
            0,
            C2::Scenario(c2::Scenario { force: 1, units: vec![unit], ..Default::default() }),
        );
        field.c2(
            1,
            C2::OrderOfBattle(c2::OrderOfBattle { units: vec![entry], warnings: Vec::new() }),
        );
        field.c2(1, C2::Order(c2::Order { tasks: vec![task], cancelled: Vec::new() }));
        field.0.discover(7, "A");
        field.put(2, 0.0, 0.0);
        let decision = c2::Decision { unit: id, task: "T".into(), ..Default::default() };
        field.c2(
            3,
            C2::TaskReport(c2::TaskReport {
                state: c2::task_report::State::Started.into(),
                ..Default::default()
            }),
        );
        field.c2(3, C2::Decisions(c2::Decisions { decisions: vec![decision] }));
        field
    }

    fn at(&mut self, second: i64) -> &mut Analysis {
        self.0.advance(LogicalTime::from_secs(second));
        &mut self.0
    }

    fn c2(&mut self, second: i64, body: C2) {
        self.at(second).hear("c2/1", Signal::C2(body)).unwrap();
    }

    fn put(&mut self, second: i64, x: f64, y: f64) {
        let spatial = Spatial::new(
            WorldLocation(plane().to_geocentric(Vec2::new(x, y)).0),
            [0.0; 3],
            [0.0; 3],
        );
        self.at(second).reflect(7, [Some(&spatial.encode()), None]).unwrap();
    }

    fn set_rules(&mut self, second: i64, rules: RulesOfEngagement) {
        let order = bml::SetRulesOfEngagement {
            aggregate: "A".into(),
            rules: rules.into(),
            area: String::new(),
        };
        self.at(second).hear("bml/1", Signal::Bml(Bml::SetRulesOfEngagement(order))).unwrap();
    }

    fn fire(&mut self, second: i64) {
        self.at(second).witness_fire([Some(&ObjectId("A".into()).encode()), None]).unwrap();
    }

    fn take_fire(&mut self, second: i64) {
        self.at(second)
            .hear("bml/1", Signal::Bml(Bml::FiredUpon(bml::FiredUpon { aggregate: "A".into() })))
            .unwrap();
    }

    fn found(mut self) -> Vec<(f64, String)> {
        self.at(9000).finish();
        self.0.take_findings().into_iter().map(|it| (it.start_s, it.rule)).collect()
    }
}

#[test]
fn going_out_over_a_boundary_is_found_and_coming_close_or_back_is_not() {
    let mut field = Field::new();
    for (second, x) in [(10, 499.0), (20, 0.0), (30, 501.0), (40, 0.0)] {
        field.put(second, x, 1000.0);
    }
    assert_eq!(field.found(), [(30.0, "boundary_violated".into())]);
}

#[test]
fn fire_is_against_the_rules_that_the_cgf_had_when_it_fired() {
    let mut field = Field::new();
    field.set_rules(10, FireAtWill);
    field.fire(11);
    field.set_rules(20, HoldFire);
    [20, 21, 22].into_iter().for_each(|second| field.fire(second));
    assert_eq!(field.found(), [(21.0, "fire_against_the_rules".into())]);
}

#[test]
fn fire_is_returned_only_soon_after_fire_has_come() {
    let mut field = Field::new();
    field.fire(10);
    field.take_fire(10);
    [600, 700].into_iter().for_each(|second| field.fire(second));
    assert_eq!(field.found(), [(700.0, "fire_against_the_rules".into())]);
}
