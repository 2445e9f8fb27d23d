//! What spot reports may say.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_fom::rpr::EntityType;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::{Contact, CreateAggregate};

use crate::check::{Judgement, require};
use crate::script::{BLUE, RED, plane};
use crate::transcript::{RECKONING_M, Transcript};

const ACCURACY_M: f64 = 200.0;
const SIGHT_M: f64 = 10_000.0;
/// Between the vehicles of a formation.
const SPACING_M: f64 = 50.0;

pub(super) fn truthfulness(transcript: &Transcript) -> Judgement {
    let mut in_sight = BTreeSet::new();
    for (second, observer, contact) in transcript.contacts() {
        let (track, state) = (contact.track, contact.state());
        let what = format!("{observer:?} reported track {track} as {state:?} at {second} s");
        require!(state != State::Unspecified, "{what}");
        if state == State::Lost {
            require!(in_sight.remove(&(observer, track)), "{what}, but did not have it in sight");
            continue;
        }
        in_sight.insert((observer, track));
        let place = plane().project(contact.location.ok_or_else(|| format!("{what}, nowhere"))?);
        let range = transcript.position(observer, second)?.distance(place);
        require!(range <= SIGHT_M + ACCURACY_M + RECKONING_M, "{what}, {range:.0} m away");
        let force = transcript.script.force_of(observer);
        let is_there = |enemy: &CreateAggregate| {
            let spread = SPACING_M * (enemy.entities.len() - 1) as f64;
            let centre = transcript.position(&enemy.name, second);
            matches!((force, enemy.force), (Some(BLUE), RED) | (Some(RED), BLUE))
                && centre.is_ok_and(|at| at.distance(place) <= ACCURACY_M + RECKONING_M + spread)
        };
        let orders = transcript.script.creations().map(|(_, order)| order);
        let enemies: Vec<_> = orders.filter(|order| is_there(order)).collect();
        require!(!enemies.is_empty(), "{what}, where no enemy was");
        let (force, entity_type) = (contact.force, EntityType(contact.entity_type));
        require!(
            enemies.iter().any(|enemy| describes(contact, enemy)),
            "{what}, with the wrong force ({force}) or type ({entity_type})"
        );
    }
    Ok(())
}

fn describes(contact: &Contact, enemy: &CreateAggregate) -> bool {
    let (force, kept_of_type) = match contact.identification() {
        Identification::Detected => (0, 0),
        // The kind, the domain and the category.
        Identification::Recognised => (0, 0xFFFF_0000_FF00_0000),
        _ => (enemy.force, u64::MAX),
    };
    let mut types = enemy.entities.iter().map(|entity| entity.entity_type & kept_of_type);
    contact.force == force && types.any(|entity_type| entity_type == contact.entity_type)
}

/// The reports of one second may come in any order.
pub(super) fn numbering(transcript: &Transcript) -> Judgement {
    let contacts: Vec<_> = transcript.contacts().collect();
    let mut tracks = BTreeMap::<_, BTreeSet<u32>>::new();
    for moment in contacts.chunk_by(|a, b| a.0 == b.0) {
        for (_, observer, contact) in moment {
            tracks.entry(transcript.script.force_of(observer)).or_default().insert(contact.track);
        }
        for numbers in tracks.values() {
            let (second, has_no_gap) = (moment[0].0, numbers.iter().zip(1..).all(|(&n, i)| n == i));
            require!(has_no_gap, "a force had the tracks {numbers:?} at {second} s");
        }
    }
    Ok(())
}
