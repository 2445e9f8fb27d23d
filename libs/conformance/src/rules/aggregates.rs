//! The life of each aggregate.

use std::collections::BTreeSet;

use sandtable_fom::rpr;

use crate::check::{Judgement, require};
use crate::script::plane;
use crate::transcript::{Event, NEAR_M, RECKONING_M, Transcript};

const FIRED_UPON_PERIOD_S: f64 = 60.0;

pub(super) fn creation(transcript: &Transcript) -> Judgement {
    for (ordered, order) in transcript.script.creations() {
        let (name, due) = (&order.name, ordered + 1.0);
        let aggregate = transcript.aggregate(name)?;
        let registered = aggregate.registered;
        require!(registered == due, "{name:?} was registered for {registered} s, not {due} s");
        let place = plane().project(order.location.unwrap_or_default());
        let off = transcript.position(name, due)?.distance(place);
        require!(off <= NEAR_M, "{name:?} stood {off:.0} m from its location");
        let first = aggregate.strengths.first().filter(|(second, _)| *second == due);
        let (_, came) =
            first.ok_or_else(|| format!("{name:?} had no EntityIdentifiers at first"))?;
        let entities = || order.entities.iter().map(|entity| &entity.name);
        let is_whole = came.len() == entities().len() && entities().all(|name| came.contains(name));
        require!(is_whole, "{name:?} began with the entities {came:?}");
    }
    Ok(())
}

pub(super) fn losses(transcript: &Transcript) -> Judgement {
    for message in transcript.heard.iter().filter(|heard| heard.class == rpr::AGGREGATE_ENTITY) {
        require!(!matches!(message.event, Event::Deletion(_)), "there was {message}");
    }
    for (name, aggregate) in &transcript.aggregates {
        for pair in aggregate.strengths.windows(2) {
            let ((_, before), (second, after)) = (&pair[0], &pair[1]);
            let is_subset = BTreeSet::from_iter(after).is_subset(&BTreeSet::from_iter(before));
            require!(is_subset, "{name:?} went from {before:?} to {after:?} at {second} s");
        }
        // A loss at the end of one second may halt it in the next.
        let Some(settled) = aggregate.destroyed().map(|second| second + 1.0) else { continue };
        let place = transcript.position(name, settled)?;
        let mut later = aggregate.fixes.iter().filter(|fix| fix.second > settled);
        let stays = later.all(|fix| fix.velocity.is_none() && fix.position.distance(place) < 1.0);
        require!(
            stays && aggregate.is_at_rest(settled),
            "{name:?} had no entity left, and was not at rest from {settled} s on"
        );
    }
    Ok(())
}

/// The error shows only in the next value, by when it has had one more second to grow. An aggregate
/// that loses an entity is excused, since its centre may then jump.
pub(super) fn reckoning(transcript: &Transcript) -> Judgement {
    for (name, aggregate) in &transcript.aggregates {
        for pair in aggregate.fixes.windows(2) {
            let (second, position) = (pair[1].second, pair[1].position);
            let travel: f64 = pair.iter().filter_map(|fix| fix.velocity).map(|v| v.length()).sum();
            let error = pair[0].reckon(second).distance(position);
            let has_lost = aggregate.losses().any(|loss| (loss..=loss + 1.0).contains(&second));
            require!(
                error <= RECKONING_M + travel || has_lost,
                "{name:?} was {error:.0} m from its reckoned place at {second} s"
            );
        }
    }
    Ok(())
}

pub(super) fn fired_upon(transcript: &Transcript) -> Judgement {
    for (name, aggregate) in &transcript.aggregates {
        for loss in aggregate.losses() {
            let lately = loss - FIRED_UPON_PERIOD_S - 1.0..=loss + 1.0;
            let has_reported = transcript.fired_upon(name).any(|second| lately.contains(&second));
            require!(has_reported, "{name:?} took a loss at {loss} s without one");
        }
    }
    Ok(())
}
