//! Moving and waiting, with no enemy about.

use sandtable_geo::Vec2;
use sandtable_proto::bml::MoveAlongRoute;
use sandtable_proto::bml::task_status::State;

use super::{Trial, in_scene};
use crate::check::{Check, Judgement, require};
use crate::script::{BLUE, MARCH_SPEED, Script, TANK, march, point};
use crate::transcript::{NEAR_M, RECKONING_M, Transcript};

pub(super) const TRIAL: Trial = Trial {
    name: "march",
    script,
    checks: &[
        Check {
            name: "route",
            expected: "a move passes each point in order, and completes within 50 m of the last",
            judge: route,
        },
        Check {
            name: "speed",
            expected: "it goes no faster than ordered, and a tank keeps up 80% of 5 m/s",
            judge: speed,
        },
        Check {
            name: "wait",
            expected: "a Wait aborts the task before it, halts, and completes after its duration",
            judge: wait,
        },
    ],
    probes: &[],
};

const START_S: i64 = 10;
const WAIT_S: i64 = 70;
const WAIT_FOR_S: i64 = 45;
/// How long an aggregate may take to halt.
const HALT_S: f64 = 10.0;
const KEEPS_UP: f64 = 0.8;
const CRAWL_SPEED: f64 = 2.0;

/// From its start. The last leg crosses the first, so that the order of the points matters.
const ROUTE: [Vec2; 5] = [
    point(0.0, 0.0),
    point(0.0, 900.0),
    point(500.0, 900.0),
    point(500.0, 400.0),
    point(-400.0, 400.0),
];
/// Near the edge of the largest play area.
const FAR: [Vec2; 2] = [in_scene(8, 0.0, 100_000.0), in_scene(8, 1400.0, 101_400.0)];
const CRAWL: [Vec2; 2] = [in_scene(1, 0.0, 0.0), in_scene(1, 0.0, 600.0)];

fn script() -> Script {
    let mut script = Script::lasting(800);
    script.create(BLUE, "marchers", (4, TANK), ROUTE[0]);
    script.create(BLUE, "outliers", (1, TANK), FAR[0]);
    script.create(BLUE, "crawlers", (1, TANK), CRAWL[0]);
    script.create(BLUE, "waiters", (2, TANK), in_scene(2, 0.0, 0.0));
    script.create(BLUE, "idlers", (1, TANK), in_scene(3, 0.0, 0.0));

    script.at(START_S).drive(BLUE, march("marchers", 1, &ROUTE[1..]));
    script.drive(BLUE, march("outliers", 1, &FAR[1..]));
    let crawl = march("crawlers", 1, &CRAWL[1..]);
    script.drive(BLUE, MoveAlongRoute { speed_metres_per_second: CRAWL_SPEED, ..crawl });
    script.drive(BLUE, march("waiters", 1, &[in_scene(2, 0.0, 3000.0)]));
    script.drive(BLUE, march("idlers", 1, &[]));

    script.at(WAIT_S).wait(BLUE, "waiters", 2, WAIT_FOR_S);
    script.at(200).wait(BLUE, "idlers", 2, 0);
    script
}

fn route(transcript: &Transcript) -> Judgement {
    transcript.arrival("marchers", 1, ROUTE[4])?;
    transcript.arrival("outliers", 1, FAR[1])?;
    transcript.arrival("idlers", 1, in_scene(3, 0.0, 0.0))?;
    let mut path = transcript.aggregate("marchers")?.path(transcript.script.seconds);
    for (number, &point) in ROUTE.iter().enumerate().skip(1) {
        let passes = path.any(|place| place.distance(point) <= NEAR_M + RECKONING_M);
        require!(passes, "\"marchers\" did not pass point {number} in its turn");
    }
    Ok(())
}

fn speed(transcript: &Transcript) -> Judgement {
    for (name, speed) in
        [("marchers", MARCH_SPEED), ("outliers", MARCH_SPEED), ("crawlers", CRAWL_SPEED)]
    {
        let fixes = &transcript.aggregate(name)?.fixes;
        for (index, from) in fixes.iter().enumerate() {
            for to in &fixes[index + 1..] {
                let metres = from.position.distance(to.position);
                let seconds = (to.second - from.second.max(START_S as f64)).max(0.0);
                require!(
                    metres <= speed * seconds + NEAR_M,
                    "{name:?} was ordered {speed} m/s, and went {metres:.0} m in {seconds} s"
                );
            }
        }
    }
    let metres = FAR[0].distance(FAR[1]);
    let seconds = transcript.ended_as("outliers", 1, State::Completed)? - START_S as f64;
    let keeps_up = metres / seconds >= KEEPS_UP * MARCH_SPEED;
    require!(keeps_up, "\"outliers\" took {seconds} s over {metres:.0} m");
    Ok(())
}

fn wait(transcript: &Transcript) -> Judgement {
    transcript.ended_as("waiters", 1, State::Aborted)?;
    transcript.ended_as("idlers", 2, State::Completed)?;
    let waited = transcript.ended_as("waiters", 2, State::Completed)? - WAIT_S as f64;
    let is_on_time = (0.0..=HALT_S).contains(&(waited - WAIT_FOR_S as f64));
    require!(is_on_time, "a Wait of {WAIT_FOR_S} s completed after {waited} s");
    let waiters = transcript.aggregate("waiters")?;
    let mut seconds = WAIT_S + HALT_S as i64..transcript.script.seconds;
    match seconds.find(|&second| !waiters.is_at_rest(second as f64)) {
        Some(second) => {
            Err(format!("\"waiters\" was to halt at {WAIT_S} s, and moved at {second} s"))
        }
        None => Ok(()),
    }
}
