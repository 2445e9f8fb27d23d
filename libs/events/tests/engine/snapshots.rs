//! Merging, extrapolation, inference and context.

use sandtable_events::{Place, Value};

use super::dice::Dice;
use super::{Trace, seconds};

const WORLD: &str =
    "version 1 snapshot every 10s entity car(colour, team) forget after 1m noise 0.5";

#[test]
fn partial_updates_are_merged_and_extrapolated_in_snapshots_on_change_and_periodically() {
    let (Trace { mut observer, .. }, mut seen) = (Trace::new(WORLD), Vec::new());
    observer
        .update("car", "a")
        .unwrap()
        .position([0.0; 3])
        .velocity([2.0, 0.0, 0.0])
        .acceleration([0.0, 1.0, 0.0]);
    for time in [4.0, 4.0, 25.0] {
        observer.advance(seconds(time), |snapshot| {
            let car = snapshot.entity("car", "a").unwrap();
            seen.push((
                snapshot.time().as_secs(),
                car.position().unwrap(),
                car.get("colour").unwrap().to_string(),
            ));
        });
        observer.update("car", "a").unwrap().set("colour", "red").unwrap();
    }
    let wanted = [
        (0, [0.0; 3], "none"),
        (4, [8.0, 8.0, 0.0], "red"),
        (10, [20.0, 50.0, 0.0], "red"),
        (20, [40.0, 200.0, 0.0], "red"),
    ];
    assert_eq!(seen, wanted.map(|(time, at, colour)| (time, at, colour.to_owned())));
}

#[test]
fn appearance_disappearance_and_change_of_velocity_are_inferred_from_positions_alone() {
    let mut trace = Trace::new(WORLD);
    for (time, x) in [(1.0, 0.0), (2.0, 3.0), (3.0, 6.2), (4.0, 6.2)] {
        trace.at(time).update("car", "a").unwrap().position([x, 0.0, 0.0]);
    }
    trace.put(5.0, "car", "b", [0.0; 3]);
    trace.at(7.0).remove("car", "b").unwrap();
    trace.at(100.0);
    assert_eq!(trace.found("car.appeared", &["id"]), ["1-1 a", "5-5 b"]);
    assert_eq!(trace.found("car.velocity_changed", &["speed"]), ["2-2 3", "4-4 0"]);
    assert_eq!(trace.found("car.disappeared", &["id"]), ["7-7 b", "70-70 a"]);
}

#[test]
fn a_change_that_is_undone_within_a_moment_is_none() {
    let mut trace = Trace::new(WORLD);
    for (time, colour) in [(0.0, "red"), (1.0, "blue"), (1.0, "red"), (2.0, "green")] {
        trace.at(time).update("car", "a").unwrap().set("colour", colour).unwrap();
    }
    trace.at(3.0);
    assert_eq!(trace.found("car.changed", &["attribute", "from", "to"]), ["2-2 colour red green"]);
}

#[test]
fn places_are_entered_left_crossed_and_passed() {
    let mut trace = Trace::new(
        r#"version 1 entity car
        area town "town" (10, -50) (90, -50) (90, 50) (10, 50)   area town "square" (50, 0) radius 8
        line lines "river" (30, -9) (35, 0) (30, 9)   line lines "ditch" (60, 1) (60, 9)   point sights "tower" (70, 3)
        context district of car = inside town   context passed of car = crossing lines
        context beside of car = nearest sights within 4"#,
    );
    trace.at(0.0).update("car", "a").unwrap().position([0.5, 0.0, 0.0]).velocity([5.0, 0.0, 0.0]);
    trace
        .at(1.0)
        .add_place("lines", Place::line("late", [[80.0, 5.0], [80.0, -5.0]]).owned_by("us"))
        .unwrap();
    trace.at(30.0);
    assert_eq!(
        trace.found("car.entered", &["place", "district"]),
        ["2-2 town town", "9-9 square square"]
    );
    assert_eq!(
        trace.found("car.left", &["place", "district"]),
        ["12-12 square town", "18-18 town none"]
    );
    assert_eq!(
        trace.found("car.crossed", &["place", "to", "owner"]),
        ["7-7 river right none", "16-16 late left us"]
    );
    let beside = trace.found("car.changed", &["attribute", "to"]);
    assert_eq!(
        Vec::from_iter(beside.iter().filter(|it| it.contains("beside"))),
        ["14-14 beside tower", "15-15 beside none"]
    );
}

#[test]
fn the_nearest_and_the_holder_are_those_of_a_search_of_all() {
    let mut trace = Trace::new(
        "version 1 entity player(team) entity ball
        context marker of player = nearest player with another team within 9
        context has of player = holding ball within 6",
    );
    let mut dice = Dice::new(1);
    let mut scatter = |count| {
        Vec::from_iter((0..count).map(|_| [0; 2].map(|_| dice.below(100_000) as f64 / 1e3 - 50.0)))
    };
    let (players, balls) = (scatter(200), scatter(60));
    for (kind, all) in [("player", &players), ("ball", &balls)] {
        all.iter()
            .enumerate()
            .for_each(|(id, &[x, y])| trace.put(0.0, kind, &id.to_string(), [x, y, 0.0]));
    }
    (0..200).for_each(|id| {
        _ = trace.observer.update("player", &id.to_string()).unwrap().set("team", id % 2 == 0)
    });
    let nearest =
        |[x, y]: [f64; 2], all: &[[f64; 2]], range: f64, counts: &dyn Fn(usize) -> bool| {
            let away = |&index: &usize| (all[index][0] - x).hypot(all[index][1] - y);
            (0..all.len())
                .filter(|it| counts(*it) && away(it) <= range)
                .min_by(|a, b| away(a).total_cmp(&away(b)))
        };
    let mut checked = 0;
    trace.observer.flush(|snapshot| {
        for (id, &at) in players.iter().enumerate() {
            let marker = nearest(at, &players, 9.0, &|other| other % 2 != id % 2);
            let has = nearest(at, &balls, 6.0, &|ball| {
                nearest(balls[ball], &players, 6.0, &|_| true) == Some(id)
            });
            let player = snapshot.entity("player", &id.to_string()).unwrap();
            let wanted = [marker, has].map(|it| Value::from(it.map(|id| id.to_string())));
            assert_eq!(["marker", "has"].map(|it| player.get(it).unwrap().clone()), wanted);
            checked += u32::from(has.is_some());
        }
    });
    assert!(checked > 30);
}

#[test]
fn a_deadline_is_judged_at_its_time_and_unless_drops_an_expectation() {
    let mut trace = Trace::new(
        r#"version 1 snapshot every 1h input job(name, due) input done(name) input off(name)
        expect in_time for j: job then eventually done(j.name) by j.due unless off(j.name)"#,
    );
    for (name, due) in [("a", Some(7.5)), ("b", Some(7.5)), ("c", Some(9.0)), ("d", None)] {
        trace.tell(0.0, "job", [("name", name.into()), ("due", due.into())]);
    }
    trace.tell(7.5, "done", [("name", "b".into())]);
    trace.tell(8.0, "off", [("name", "c".into())]);
    trace.at(100.0);
    assert_eq!(trace.judged()[4..], ["Violated 7.5", "Fulfilled 7.5", "Dropped 8"]);
    assert_eq!(trace.observer.open()[0].subject.as_ref().unwrap().get("name"), Some(&"d".into()));
}

#[test]
fn projected_places_are_entered_and_crossed_where_they_then_lie() {
    let lines =
        String::from_iter((1..=12).map(|x| format!("line fences \"{x}\" ({x}, 0) ({x}, 2)\n")));
    let text = format!(
        "version 1 entity walker() {lines}
         area yards \"round\" (3, 1) radius 30
         area yards \"square\" (7, 0) (8, 0) (8, 2) (7, 2)
         context yard of walker = inside yards
         context fence of walker = crossing fences"
    );
    let far_off = |[x, y]: [f64; 2]| Ok([5000.0 + 100.0 * x, 100.0 * y - 9000.0]);
    let rules = sandtable_events::Rules::parse("rules", &text).unwrap().project(far_off).unwrap();
    let mut trace = Trace::of_rules(rules);
    for second in 0..=130 {
        trace.put(
            second.into(),
            "walker",
            "ann",
            [5005.0 + 10.0 * f64::from(second), -8900.0, 0.0],
        );
    }
    assert_eq!(trace.found("walker.entered", &["place"]), ["27-27 round", "70-70 square"]);
    let crossings = Vec::from_iter((1..=12).map(|x| format!("{0}-{0} {x}", 10 * x)));
    assert_eq!(trace.found("walker.crossed", &["place"]), crossings);
}
