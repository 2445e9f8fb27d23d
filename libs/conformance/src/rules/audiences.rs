//! Who is told what. Whether a spot report gives too much away is for `contacts` to judge.

use sandtable_battlespace::audience;
use sandtable_fom::rpr;
use sandtable_proto::bml::message::Body;
use sandtable_sdk::EVERYONE;

use crate::check::{Judgement, require};
use crate::transcript::{Heard, Report, Transcript, is_bml};

pub(super) fn judge(transcript: &Transcript) -> Judgement {
    transcript.heard.iter().try_for_each(|message| judge_message(transcript, message))?;
    transcript.reports.iter().try_for_each(|report| judge_report(transcript, report))
}

fn judge_message(transcript: &Transcript, message: &Heard) -> Judgement {
    let came = &message.audience;
    require!(came != EVERYONE, "{message} went to everyone");
    let aggregate = message.object().filter(|_| message.class == rpr::AGGREGATE_ENTITY);
    let owner = aggregate.and_then(|name| transcript.script.force_of(name));
    let due = owner.map_or(audience::TRUTH.into(), audience::units);
    require!(*came == due || is_bml(message), "{message} went to {came}, not {due}");
    Ok(())
}

fn judge_report(transcript: &Transcript, report: &Report) -> Judgement {
    let Report { second, audience: came, body } = report;
    let (kind, name, label): (_, _, fn(u32) -> String) = match body {
        Body::TaskStatus(status) => ("TaskStatus", &status.aggregate, audience::bml),
        Body::SpotReport(spot) => ("SpotReport", &spot.aggregate, audience::bml),
        Body::FiredUpon(fired) => ("FiredUpon", &fired.aggregate, audience::bml),
        Body::ForceAssessment(state) => ("ForceAssessment", &state.aggregate, audience::units),
        _ => return Err(format!("an order went to {came} at {second} s")),
    };
    let what = format!("a {kind} of \"{name:.40}\" at {second} s went to {came}");
    let owner = transcript.script.force_of(name);
    let due = label(owner.ok_or_else(|| format!("{what}, and no force has that name"))?);
    require!(*came == due, "{what}, not {due}");
    Ok(())
}
