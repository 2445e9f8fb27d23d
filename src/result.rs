//! A run's result, as the terminal shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use indicatif::HumanCount;
use sandtable_analysis::Status;
use sandtable_c2::short_id;
use sandtable_c2_gateway::{Outcome, TaskOutcome};
use sandtable_exercise::Summary;
use sandtable_proto::LogicalTime;

use crate::terminal::table;

pub fn describe(summary: &Summary, folder: &Path) -> String {
    let Summary {
        name,
        seed,
        digest,
        sim_seconds,
        wall_seconds,
        stop_reason,
        outcome,
        verdict,
        ..
    } = summary;
    let mut text =
        format!("\n{name}, seed {seed}: ended at {}, as {stop_reason}\n\n", clock(*sim_seconds));
    if !outcome.tasks.is_empty() {
        text +=
            &table(["Task", "Side", "Unit", "Verb", "Start", "End", "Status"], task_rows(outcome));
    }
    let sides = outcome.sides.iter().map(|side| {
        let counts = [side.vehicles, side.lost, side.wear.damaged].map(|count| count.to_string());
        let [vehicles, lost, damaged] = counts;
        [side.name.clone(), vehicles, lost, damaged]
    });
    text += &table(["Side", "Vehicles", "Lost", "Damaged"], sides.collect());
    let speed = HumanCount((sim_seconds / wall_seconds).round() as u64);
    text += &format!("Verdict  {}\n", verdict.sentence());
    if let Some(findings) = &summary.findings {
        let count = |status| findings.iter().filter(|finding| finding.status == status).count();
        let [events, met, violated] =
            [Status::Occurred, Status::Fulfilled, Status::Violated].map(count);
        text += &format!(
            "Found    events: {events}; expectations: {met} fulfilled, {violated} violated (sandtable analyse {})\n",
            folder.display()
        );
    }
    text += &format!("Speed    {speed}× real time, in {wall_seconds:.2} s\nDigest   {digest}\n");
    // Across hosts they are wherever the gateway is.
    let reports = if folder.join("reports").is_dir() { ", reports/" } else { "" };
    let folder = folder.display();
    text + &format!(
        "Results  {folder}: report.html, summary.json, recording.mcap{reports}\nWhy      sandtable explain {folder} --unit NAME\nWatch    sandtable replay {folder}\n"
    )
}

fn task_rows(outcome: &Outcome) -> Vec<[String; 7]> {
    let units: BTreeMap<&str, _> =
        outcome.units.iter().map(|unit| (unit.id.as_str(), unit)).collect();
    let ids: BTreeSet<&str> = outcome.tasks.iter().map(|task| task.id.as_str()).collect();
    let may_shorten = may_shorten(&ids);
    let time = |seconds: Option<f64>| seconds.map_or("-".into(), clock);
    let row = |task: &TaskOutcome| {
        let unit = units.get(task.unit.as_str());
        [
            if may_shorten { short_id(&task.id) } else { &task.id }.into(),
            unit.map_or("-", |unit| &unit.side).into(),
            unit.map_or(&task.unit, |unit| &unit.name).clone(),
            task.verb.clone(),
            time(task.start_s),
            time(task.end_s),
            task.standing(),
        ]
    };
    outcome.tasks.iter().map(row).collect()
}

/// Whether the ids can still be told apart.
pub fn may_shorten(ids: &BTreeSet<&str>) -> bool {
    ids.iter().map(|id| short_id(id)).collect::<BTreeSet<_>>().len() == ids.len()
}

pub fn clock(seconds: f64) -> String {
    LogicalTime::from_secs(seconds as i64).to_string()
}
