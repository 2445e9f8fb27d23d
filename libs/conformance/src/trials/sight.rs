//! Two enemies that hold their fire pass each other, and then drive out of sight.

use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::{MoveAlongRoute, RulesOfEngagement};

use super::{Trial, in_scene};
use crate::check::{Check, Judgement, Probe, require};
use crate::script::{BLUE, RED, Script, TANK, march, plane, point};
use crate::transcript::{RECKONING_M, Transcript};

pub(super) const TRIAL: Trial = Trial {
    name: "sight",
    script,
    checks: &[
        Check {
            name: "spotting",
            expected: "an enemy that moves in the open within 1 km is reported within two minutes",
            judge: spotting,
        },
        Check {
            name: "following",
            expected: "it keeps its track, is reported every 200 m, and at last as lost",
            judge: following,
        },
    ],
    probes: &[Probe { name: "levels of identification", works: has_levels }],
};

const START_S: i64 = 5;
const SPOTTED_WITHIN_S: f64 = 120.0;
const PARTING_S: i64 = 300;
const PARTING_SPEED: f64 = 8.0;
/// How far an enemy may move between reports, and how far out each of those may be.
const STALE_M: f64 = 200.0 + 200.0;

fn script() -> Script {
    // Long enough for the parting at 4 m/s, which is all that the contract promises.
    let mut script = Script::lasting(1600);
    let mut place = |force, name, at| {
        script.create(force, name, (1, TANK), at);
        script.set_rules(force, name, RulesOfEngagement::HoldFire);
    };
    place(BLUE, "watchers", point(0.0, 0.0));
    place(RED, "passers", point(-500.0, 800.0));
    // Just out of anyone's sight, for the check of contacts.
    place(BLUE, "lookouts", in_scene(2, 0.0, 0.0));
    place(RED, "hiders", in_scene(2, 0.0, 10_500.0));
    // From here they come into sight by degrees.
    place(BLUE, "pickets", in_scene(4, 0.0, 0.0));
    place(RED, "comers", in_scene(4, 0.0, 4000.0));

    script.at(START_S).drive(RED, march("passers", 1, &[point(500.0, 800.0)]));
    script.drive(RED, march("hiders", 1, &[in_scene(2, 1000.0, 10_500.0)]));
    script.drive(RED, march("comers", 1, &[in_scene(4, 0.0, 1000.0)]));
    let hurry = |task| MoveAlongRoute { speed_metres_per_second: PARTING_SPEED, ..task };
    script.at(PARTING_S).drive(RED, hurry(march("passers", 2, &[point(500.0, 5600.0)])));
    script.drive(BLUE, hurry(march("watchers", 1, &[point(0.0, -4800.0)])));
    script
}

fn spotting(transcript: &Transcript) -> Judgement {
    let first = transcript.contacts_of("watchers").find(|(_, c)| c.state() == State::Seen);
    let (second, _) = first.ok_or("\"watchers\" never reported \"passers\"")?;
    let delay = second - START_S as f64;
    require!(delay <= SPOTTED_WITHIN_S, "\"watchers\" reported \"passers\" after {delay} s");
    Ok(())
}

fn following(transcript: &Transcript) -> Judgement {
    let contacts: Vec<_> = transcript.contacts_of("watchers").collect();
    let (_, last) = contacts.last().ok_or("\"watchers\" never reported \"passers\"")?;
    require!(last.state() == State::Lost, "\"passers\" was never reported lost, even at 10 km");
    for pair in contacts.windows(2) {
        let [(from, contact), (until, next)] = [pair[0], pair[1]];
        let (old, new) = (contact.track, next.track);
        require!(old == new, "\"passers\" went from track {old} to {new} at {until} s");
        let reported = plane().project(contact.location.unwrap_or_default());
        let off = transcript.position("passers", until)?.distance(reported);
        require!(
            contact.state() != State::Seen || off <= STALE_M + RECKONING_M,
            "\"passers\" went unreported from {from} s to {until} s, and was then {off:.0} m off"
        );
    }
    Ok(())
}

fn has_levels(transcript: &Transcript) -> bool {
    let partly = [Identification::Detected, Identification::Recognised];
    transcript.contacts().any(|(.., contact)| partly.contains(&contact.identification()))
}
