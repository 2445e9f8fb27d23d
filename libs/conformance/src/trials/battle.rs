//! Eight blue tanks in each scene, and others 500 m to their north.

use sandtable_proto::bml::RulesOfEngagement::{FireAtWill, FireWhenFiredUpon, HoldFire};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{MoveAlongRoute, contact};

use super::{Trial, in_scene};
use crate::check::{Check, Judgement, Probe, require};
use crate::script::{BLUE, NEUTRAL, RED, Script, TANK, TRUCK, march};
use crate::transcript::Transcript;

pub(super) const TRIAL: Trial = Trial {
    name: "battle",
    script,
    checks: &[
        Check {
            name: "fire-at-will",
            expected: "eight tanks destroy two trucks at 500 m within ten minutes, and report it",
            judge: fire_at_will,
        },
        Check {
            name: "hold-fire",
            expected: "an aggregate that holds its fire never fires, even when fired upon",
            judge: |transcript| left_alone(transcript, &["spared", "provokers"]),
        },
        Check {
            name: "return-fire",
            expected: "by default it fires once it is fired upon, and for at most ten minutes after",
            judge: return_fire,
        },
        Check {
            name: "neutrals",
            expected: "a force neither reports nor fires on one that is not its enemy",
            judge: neutrals,
        },
        Check {
            name: "destroyed",
            expected: "the moves of an aggregate with no vehicle left fail, as it cannot move",
            judge: destroyed,
        },
    ],
    probes: &[Probe { name: "ForceAssessment", works: assesses }],
};

pub(super) const RANGE_M: f64 = 500.0;
pub(super) const DESTROYED_WITHIN_S: i64 = 600;
const CEASE_FIRE_S: i64 = 180;
const RETURN_FIRE_S: i64 = 600;
const LATE_S: i64 = CEASE_FIRE_S + RETURN_FIRE_S + 5;

fn script() -> Script {
    let mut script = Script::lasting(LATE_S + 150);
    let (trucks, tanks) = ((2, TRUCK), (2, TANK));
    let scenes = [
        (("hunters", Some(FireAtWill)), (RED, "prey", trucks, None)),
        (("holders", Some(HoldFire)), (RED, "spared", trucks, None)),
        (("stoics", Some(HoldFire)), (RED, "provokers", tanks, Some(FireAtWill))),
        (("guards", None), (RED, "bystanders", tanks, Some(FireWhenFiredUpon))),
        (("defenders", None), (RED, "raiders", tanks, Some(FireAtWill))),
        (("patrol", Some(FireAtWill)), (NEUTRAL, "civilians", trucks, None)),
    ];
    for (scene, ((blue, blue_rules), (force, other, vehicles, other_rules))) in (0..).zip(scenes) {
        script.create(BLUE, blue, (8, TANK), in_scene(scene, 0.0, 0.0));
        script.create(force, other, vehicles, in_scene(scene, 0.0, RANGE_M));
        blue_rules.into_iter().for_each(|rules| script.set_rules(BLUE, blue, rules));
        other_rules.into_iter().for_each(|rules| script.set_rules(force, other, rules));
    }
    // So slow that they are still on their way, and still in range, when their time is up.
    let flight = march("prey", 1, &[in_scene(0, 200.0, RANGE_M)]);
    script.drive(RED, MoveAlongRoute { speed_metres_per_second: 0.1, ..flight });

    script.at(CEASE_FIRE_S).set_rules(RED, "raiders", HoldFire);
    script.at(LATE_S).create(RED, "latecomers", trucks, in_scene(4, 0.0, -RANGE_M));
    script.drive(RED, march("prey", 2, &[in_scene(0, 0.0, 1000.0)]));
    script
}

fn left_alone(transcript: &Transcript, names: &[&str]) -> Judgement {
    for name in names {
        if let Some(second) = transcript.first_fire_on(name)? {
            return Err(format!("{name:?} came under fire at {second} s"));
        }
    }
    Ok(())
}

fn fire_at_will(transcript: &Transcript) -> Judgement {
    let second = transcript.aggregate("prey")?.destroyed().ok_or("\"prey\" was never destroyed")?;
    require!(second <= 1.0 + DESTROYED_WITHIN_S as f64, "\"prey\" lasted until {second} s");
    let contacts = transcript.contacts_of("hunters");
    let kills = contacts.filter(|(_, contact)| contact.state() == contact::State::Destroyed);
    let mut tracks: Vec<_> = kills.map(|(_, contact)| contact.track).collect();
    tracks.sort_unstable();
    tracks.dedup();
    require!(tracks.len() == 2, "\"hunters\" reported the tracks {tracks:?} as destroyed");
    Ok(())
}

fn return_fire(transcript: &Transcript) -> Judgement {
    left_alone(transcript, &["guards", "bystanders", "latecomers"])?;
    let attack = transcript.first_fire_on("defenders")?;
    let attack = attack.ok_or("\"defenders\" never came under the fire of tanks at 500 m")?;
    let answer = transcript.first_fire_on("raiders")?;
    let answer =
        answer.ok_or_else(|| format!("\"defenders\" never answered the fire at {attack} s"))?;
    require!(
        attack <= answer,
        "\"defenders\" fired at {answer} s, and was fired upon at {attack} s"
    );
    Ok(())
}

fn neutrals(transcript: &Transcript) -> Judgement {
    left_alone(transcript, &["civilians"])?;
    for name in ["patrol", "civilians"] {
        if let Some((second, _)) = transcript.contacts_of(name).next() {
            return Err(format!("{name:?} sent a spot report at {second} s"));
        }
    }
    Ok(())
}

fn destroyed(transcript: &Transcript) -> Judgement {
    for task in [1, 2] {
        transcript.ended_as("prey", task, State::Failed)?;
        let cause = transcript.ending("prey", task)?.1.cause();
        require!(cause == Cause::CannotMove, "task {task} of \"prey\" failed with {cause:?}");
    }
    Ok(())
}

fn assesses(transcript: &Transcript) -> bool {
    transcript.reports.iter().any(|report| matches!(report.body, Body::ForceAssessment(_)))
}
