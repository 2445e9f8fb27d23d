//! The checks that hold in every trial.

mod aggregates;
mod audiences;
mod contacts;
pub(crate) mod repeats;
mod tasks;

use crate::check::{Check, Judgement, require};
use crate::transcript::Transcript;

pub(crate) const RULES: [Check; 11] = [
    Check {
        name: "timestamps",
        expected: "all that it sends is timestamped, with the end of a second",
        judge: timestamps,
    },
    Check {
        name: "radio",
        expected: "each signal has the five parameters, and the parts make up messages",
        judge: |transcript| transcript.radio.clone(),
    },
    Check {
        name: "encodings",
        expected: "Spatial and EntityIdentifiers have the contract's bytes",
        judge: |transcript| transcript.encodings.clone(),
    },
    Check {
        name: "creation",
        expected: "an aggregate appears in the step of its order, in place and with its entities",
        judge: aggregates::creation,
    },
    Check {
        name: "losses",
        expected: "an aggregate only loses entities, is never deleted, and rests once it has none",
        judge: aggregates::losses,
    },
    Check {
        name: "dead-reckoning",
        expected: "Spatial is sent before dead reckoning is more than 50 m out",
        judge: aggregates::reckoning,
    },
    Check {
        name: "audiences",
        expected: "a force gets only its own aggregates and reports, and everyone gets nothing",
        judge: audiences::judge,
    },
    Check {
        name: "task-endings",
        expected: "each task ends exactly once: completed at rest, aborted, or failed with a cause",
        judge: tasks::judge,
    },
    Check {
        name: "contacts",
        expected: "each contact is an enemy within 10 km, with a location good to 200 m",
        judge: contacts::truthfulness,
    },
    Check {
        name: "tracks",
        expected: "a force's tracks are numbered from 1, in order of first sighting",
        judge: contacts::numbering,
    },
    Check {
        name: "fired-upon",
        expected: "an aggregate that takes a loss has sent FiredUpon within the last minute",
        judge: aggregates::fired_upon,
    },
];

fn timestamps(transcript: &Transcript) -> Judgement {
    for message in &transcript.heard {
        require!(!message.is_in_receive_order, "{message} came in receive order");
        require!(message.second.fract() == 0.0, "there was {message}");
    }
    Ok(())
}
