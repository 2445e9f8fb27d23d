//! The orders that a CGF may leave out. It must bear them all the same, and answer each task.

use sandtable_geo::Vec2;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{self, ControlMeasure, Formation, MoveAlongRoute, RulesOfEngagement};

use super::{Trial, in_scene};
use crate::check::{Check, Judgement, Probe, require};
use crate::script::{BLUE, RED, Script, TANK, TRUCK, location, march, point};
use crate::transcript::{NEAR_M, RECKONING_M, Transcript};

pub(super) const TRIAL: Trial = Trial {
    name: "options",
    script,
    checks: &[Check {
        name: "optional-tasks",
        expected: "a task that it may leave out completes, or fails as not understood",
        judge: answers,
    }],
    probes: &[
        Probe { name: "MoveIntoFormation", works: |t| t.arrival("formers", 1, FORMED).is_ok() },
        Probe { name: "named routes", works: |t| t.arrival("followers", 1, ROUTE_END).is_ok() },
        Probe { name: "phase lines", works: |t| t.arrival("halters", 1, ON_LINE).is_ok() },
        Probe { name: "caution", works: is_cautious },
        Probe { name: "CreateEntity", works: |t| t.ended_as("loner", 1, State::Completed).is_ok() },
        Probe {
            name: "CreateAggregateFromEntities",
            works: |t| t.arrival("pair", 1, PAIRED).is_ok(),
        },
        Probe { name: "areas", works: keeps_to_area },
        Probe { name: "SetReportingResponsibility", works: falls_silent },
        Probe { name: "SetConcealedPosture", works: shows_concealment },
    ],
};

const FORMED: Vec2 = in_scene(0, 0.0, 300.0);
const ROUTE_END: Vec2 = in_scene(1, 300.0, 300.0);
const ON_LINE: Vec2 = in_scene(2, 0.0, 300.0);
/// A little to one side of the straight way.
const FEARED: Vec2 = in_scene(3, 20.0, 1200.0);
const PAIRED: Vec2 = in_scene(4, 0.0, 300.0);
const SPEAK_S: i64 = 200;

fn script() -> Script {
    let mut script = Script::lasting(1200);
    stage_moves(&mut script);
    stage_entities(&mut script);
    stage_standing_orders(&mut script);
    script
}

fn measure(name: &str, points: &[Vec2]) -> ControlMeasure {
    ControlMeasure { name: name.into(), points: points.iter().copied().map(location).collect() }
}

fn stage_moves(script: &mut Script) {
    for (scene, name) in (0..).zip(["formers", "followers", "halters", "skirters"]) {
        script.create(BLUE, name, (2, TANK), in_scene(scene, 0.0, 0.0));
    }
    let forming = bml::MoveIntoFormation {
        aggregate: "formers".into(),
        task: 1,
        formation: Formation::TwoColumns.into(),
        location: Some(location(FORMED)),
        heading_degrees: 90.0,
    };
    script.order(BLUE, Body::MoveIntoFormation(forming));
    script.order(BLUE, Body::CreateRoute(measure("Gold", &[in_scene(1, 0.0, 300.0), ROUTE_END])));
    script.drive(BLUE, MoveAlongRoute { named_route: "Gold".into(), ..march("followers", 1, &[]) });
    let line = [ON_LINE - point(500.0, 0.0), ON_LINE + point(500.0, 0.0)];
    script.order(BLUE, Body::CreatePhaseLine(measure("Amber", &line)));
    let beyond = march("halters", 1, &[in_scene(2, 0.0, 700.0)]);
    script.drive(BLUE, MoveAlongRoute { halt_at: "Amber".into(), ..beyond });
    let past = march("skirters", 1, &[in_scene(3, 0.0, 2400.0)]);
    let known_enemies = vec![location(FEARED)];
    script.drive(BLUE, MoveAlongRoute { caution: 0.3, known_enemies, ..past });
}

fn stage_entities(script: &mut Script) {
    for (name, east) in [("left", -25.0), ("right", 25.0), ("loner", 1000.0)] {
        let order = bml::CreateEntity {
            entity: Some(bml::Entity { name: name.into(), entity_type: TANK }),
            force: BLUE,
            location: Some(location(in_scene(4, east, 0.0))),
            heading_degrees: 0.0,
        };
        script.order(BLUE, Body::CreateEntity(order));
    }
    let (name, marking) = ("pair".into(), "A pair".into());
    let entities = vec!["left".into(), "right".into()];
    let order = bml::CreateAggregateFromEntities { name, marking, entities };
    script.order(BLUE, Body::CreateAggregateFromEntities(order));
    script.drive(BLUE, march("pair", 1, &[PAIRED]));
    script.drive(BLUE, march("loner", 1, &[in_scene(4, 1000.0, 300.0)]));
}

fn stage_standing_orders(script: &mut Script) {
    script.create(BLUE, "wardens", (8, TANK), in_scene(5, 0.0, 0.0));
    script.create(RED, "insiders", (1, TRUCK), in_scene(5, 0.0, 500.0));
    script.create(RED, "outsiders", (1, TRUCK), in_scene(5, 0.0, -500.0));
    let corners = [(-300.0, 200.0), (300.0, 200.0), (300.0, 800.0), (-300.0, 800.0)];
    let corners = corners.map(|(east, north)| in_scene(5, east, north));
    script.order(BLUE, Body::CreateArea(measure("Anvil", &corners)));
    let (aggregate, rules) = ("wardens".into(), RulesOfEngagement::FireAtWill.into());
    let order = bml::SetRulesOfEngagement { aggregate, rules, area: "Anvil".into() };
    script.order(BLUE, Body::SetRulesOfEngagement(order));

    script.create(BLUE, "mutes", (4, TANK), in_scene(6, 0.0, 0.0));
    script.create(RED, "strollers", (1, TRUCK), in_scene(6, 0.0, 500.0));
    script.drive(RED, march("strollers", 1, &[in_scene(6, 700.0, 500.0)]));
    let order = bml::SetConcealedPosture { aggregate: "mutes".into(), concealed: true };
    script.order(BLUE, Body::SetConcealedPosture(order));
    for (second, spot_reports) in [(1, false), (SPEAK_S, true)] {
        let order = bml::SetReportingResponsibility { aggregate: "mutes".into(), spot_reports };
        script.at(second).order(BLUE, Body::SetReportingResponsibility(order));
    }
}

fn answers(transcript: &Transcript) -> Judgement {
    for task in transcript.script.tasks() {
        let (name, (_, status)) = (task.aggregate, transcript.ending(task.aggregate, task.number)?);
        let (state, cause) = (status.state(), status.cause());
        require!(
            matches!((state, cause), (State::Completed, _) | (State::Failed, Cause::NotUnderstood)),
            "the task of {name:?} ended as {state:?}, with the cause {cause:?}"
        );
    }
    Ok(())
}

fn is_cautious(transcript: &Transcript) -> bool {
    let keeps_away = |place: Vec2| place.distance(FEARED) > NEAR_M + RECKONING_M;
    let skirters = transcript.aggregate("skirters");
    transcript.ended_as("skirters", 1, State::Completed).is_ok()
        && skirters.is_ok_and(|own| own.path(transcript.script.seconds).all(keeps_away))
}

fn keeps_to_area(transcript: &Transcript) -> bool {
    let fire = ["insiders", "outsiders"].map(|name| transcript.first_fire_on(name));
    matches!(fire, [Ok(Some(_)), Ok(None)])
}

fn falls_silent(transcript: &Transcript) -> bool {
    transcript.contacts_of("mutes").next().is_some_and(|(second, _)| second > SPEAK_S as f64)
}

/// Its effect is a matter of chance, so it is found only where vehicles show it.
fn shows_concealment(transcript: &Transcript) -> bool {
    let mut values = transcript.heard.iter().filter_map(|heard| heard.values.get("IsConcealed"));
    values.any(|value| *value == [1])
}
