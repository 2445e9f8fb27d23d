use sandtable_proto::bml::task_status::Cause;

use super::*;

fn measure(field: &Field, name: &str, points: &[(f64, f64)]) -> ControlMeasure {
    ControlMeasure {
        name: name.into(),
        points: points.iter().map(|&point| field.at(point)).collect(),
    }
}

#[test]
fn a_wait_aborts_the_march_and_completes_after_its_duration() {
    let mut field = Field::flat();
    field.add("a", 1, "CV90", (0.0, 0.0));
    field.march("a", &[(0.0, 1000.0)], Formation::Column, 5.0);
    field.play(10);
    field.order("a", Body::Wait(Wait { aggregate: "a".into(), task: 8, duration_us: 30_000_000 }));
    field.play(29);
    let states: Vec<_> =
        field.statuses().iter().map(|status| (status.task, status.state())).collect();
    assert_eq!(states, [(7, State::Running), (7, State::Aborted), (8, State::Running)]);
    let (status, seconds) = field.finish(|_| {});
    assert_eq!((status.task, status.state(), seconds), (8, State::Completed, 1));
    assert_eq!(field.positions(), [(0, 50)]);
}

#[test]
fn entities_take_tasks_on_their_own_and_then_form_up_as_an_aggregate() {
    let mut field = Field::flat();
    for (name, x) in [("x", -300.0), ("y", 200.0)] {
        let (entity, location) =
            (Some(field.entity(name.into(), "T-72")), Some(field.at((x, 0.0))));
        field.order(
            name,
            Body::CreateEntity(CreateEntity { entity, location, ..Default::default() }),
        );
    }
    field.march("x", &[(-300.0, 100.0)], Formation::Column, 5.0);
    field.finish(|_| {});
    assert_eq!(field.positions(), [(-300, 100), (200, 0)]);

    let entities = vec!["x".into(), "y".into()];
    let joining = CreateAggregateFromEntities { name: "a".into(), entities, ..Default::default() };
    field.order("a", Body::CreateAggregateFromEntities(joining));
    field.order(
        "a",
        Body::MoveIntoFormation(MoveIntoFormation {
            aggregate: "a".into(),
            task: 2,
            formation: Formation::Column.into(),
            location: Some(field.at((0.0, 500.0))),
            heading_degrees: 90.0,
        }),
    );
    assert_eq!(field.finish(|_| {}).0.state(), State::Completed);
    assert_eq!(field.positions(), [(-25, 500), (25, 500)]);
}

#[test]
fn a_named_route_is_followed_up_to_a_phase_line() {
    let mut field = Field::flat();
    field.add("a", 1, "CV90", (0.0, 0.0));
    field.order("a", Body::CreateRoute(measure(&field, "axis", &[(300.0, 0.0), (300.0, 900.0)])));
    field.order(
        "a",
        Body::CreatePhaseLine(measure(&field, "limit", &[(0.0, 400.0), (600.0, 400.0)])),
    );
    let task = field.route("a", &[], Formation::Column, 9.0);
    field.order(
        "a",
        Body::MoveAlongRoute(MoveAlongRoute {
            named_route: "axis".into(),
            halt_at: "limit".into(),
            ..task
        }),
    );
    assert_eq!(field.finish(|_| {}).0.state(), State::Completed);
    assert_eq!(field.positions(), [(300, 400)]);
}

#[test]
fn fire_keeps_to_a_named_area() {
    let mut field = Field::flat();
    field.add("a", 4, "Leopard 2", (0.0, 0.0));
    field.add("red inside", 1, "Truck", (0.0, 500.0));
    field.add("red outside", 1, "Truck", (0.0, -500.0));
    field.order(
        "a",
        Body::CreateArea(measure(
            &field,
            "north",
            &[(-900.0, 100.0), (900.0, 100.0), (0.0, 900.0)],
        )),
    );
    let rules = RulesOfEngagement::FireAtWill.into();
    field.order(
        "a",
        Body::SetRulesOfEngagement(SetRulesOfEngagement {
            aggregate: "a".into(),
            rules,
            area: "north".into(),
        }),
    );
    field.play(600);
    let destroyed: Vec<_> = field
        .world
        .vehicles
        .iter()
        .filter(|v| v.condition.is_destroyed)
        .map(|v| v.name())
        .collect();
    assert_eq!(destroyed, ["red inside#0"]);
}

#[test]
fn a_task_that_makes_no_sense_fails_alone() {
    let mut field = Field::flat();
    field.add("a", 1, "CV90", (0.0, 0.0));
    field.add("red", 1, "Truck", (0.0, 9000.0));
    let good = field.route("a", &[(0.0, 100.0)], Formation::Column, 5.0);
    let nowhere = vec![Location { latitude: f64::NAN, longitude: 0.0 }];
    for (task, reason) in [
        (
            MoveAlongRoute { aggregate: "red".into(), ..good.clone() },
            "force 1 has no aggregate named \"red\"",
        ),
        (
            MoveAlongRoute { speed_metres_per_second: 0.0, ..good.clone() },
            "its speed, leeway or caution is out of range",
        ),
        (
            MoveAlongRoute { named_route: "axis".into(), ..good.clone() },
            "no route is named \"axis\"",
        ),
        (MoveAlongRoute { route: nowhere, ..good }, "NaN, 0 is no place on Earth"),
    ] {
        field.order("a", Body::MoveAlongRoute(task));
        let (status, _) = field.finish(|_| {});
        assert_eq!((status.cause(), status.reason.as_str()), (Cause::NotUnderstood, reason));
    }
}
