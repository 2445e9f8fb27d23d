//! Messages that are long, unknown or senseless.

use sandtable_fom::radio::LOW_LEVEL_BML;
use sandtable_geo::Vec2;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{MoveAlongRoute, Wait};

use super::{Trial, in_scene};
use crate::check::{Check, Judgement, require};
use crate::script::{BLUE, RED, Script, TANK, encode, march, point};
use crate::transcript::{NEAR_M, Transcript};

pub(super) const TRIAL: Trial = Trial {
    name: "signals",
    script,
    checks: &[
        Check {
            name: "long-messages",
            expected: "it reads and sends messages of several parts",
            judge: long_messages,
        },
        Check {
            name: "unknown-messages",
            expected: "it ignores other protocols, and messages and fields that it does not know",
            judge: unknown_messages,
        },
        Check {
            name: "refusals",
            expected: "a task for no aggregate, or at no speed, fails as not understood and aborts the last",
            judge: refusals,
        },
    ],
    probes: &[],
};

const GOAL: Vec2 = point(0.0, 500.0);
/// At 20 bytes each, they fill three parts.
const POINTS: u32 = 1000;
const POST: Vec2 = in_scene(1, 0.0, 0.0);
const OTHER_PROTOCOL: u32 = 0x1234_5678;
/// Field 1000 of a protobuf message, with two bytes in it.
const UNKNOWN_FIELD: [u8; 5] = [0xC2, 0x3E, 2, 0x08, 0x01];

/// Its refusal has to repeat it, and so cannot fit in one part.
fn long_name() -> String {
    "nobody ".repeat(1500)
}

fn script() -> Script {
    let mut script = Script::lasting(300);
    script.create(BLUE, "listeners", (1, TANK), Vec2::ZERO);
    script.create(BLUE, "sentries", (1, TANK), POST);
    script.create(BLUE, "laggards", (1, TANK), in_scene(2, 0.0, 0.0));

    let route: Vec<_> = (1..=POINTS).map(|n| GOAL * (f64::from(n) / f64::from(POINTS))).collect();
    script.at(5).drive(BLUE, march("listeners", 1, &route));
    script.wait(BLUE, &long_name(), 1, 0);
    script.wait(BLUE, "laggards", 1, 3600);

    let decoy = Body::MoveAlongRoute(march("sentries", 9, &[POST + GOAL]));
    script.at(10).signal(BLUE, OTHER_PROTOCOL, encode(decoy), None);
    script.signal(BLUE, LOW_LEVEL_BML, UNKNOWN_FIELD.into(), None);
    let wait = Body::Wait(Wait { aggregate: "sentries".into(), task: 1, duration_us: 0 });
    let bytes = [&encode(wait.clone())[..], &UNKNOWN_FIELD].concat();
    script.at(100).signal(BLUE, LOW_LEVEL_BML, bytes, Some(wait));

    script.drive(RED, march("nobody", 1, &[GOAL]));
    let task = march("laggards", 2, &[in_scene(2, 0.0, 500.0)]);
    script.drive(BLUE, MoveAlongRoute { speed_metres_per_second: 0.0, ..task });
    script
}

fn long_messages(transcript: &Transcript) -> Judgement {
    transcript.arrival("listeners", 1, GOAL)?;
    transcript.ending(&long_name(), 1).map(drop)
}

fn unknown_messages(transcript: &Transcript) -> Judgement {
    let second = transcript.ended_as("sentries", 1, State::Completed)?;
    let moved = transcript.position("sentries", second)?.distance(POST);
    require!(moved <= NEAR_M, "\"sentries\" obeyed a move that had another UserProtocolID");
    Ok(())
}

fn refusals(transcript: &Transcript) -> Judgement {
    for (name, task) in [("nobody", 1), ("laggards", 2)] {
        transcript.ended_as(name, task, State::Failed)?;
        let cause = transcript.ending(name, task)?.1.cause();
        require!(cause == Cause::NotUnderstood, "the task of {name:?} failed with {cause:?}");
    }
    transcript.ended_as("laggards", 1, State::Aborted).map(drop)
}
