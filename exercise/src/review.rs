//! Warnings about tasks that take doctrine to tell.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_c2::{OrderedTask, Plan, Side};
use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, list_briefly};
use sandtable_mas::tables::Tables;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::{LogicalTime, c2};

pub(crate) fn tasks(plan: &Plan, tables: &Tables) -> Vec<Diagnostic> {
    let (mut held, mut hurried) = (Vec::new(), Vec::new());
    for side in &plan.sides {
        let rules = overridden_rules(side);
        for task in side.tasks() {
            let (ordered, Some(meaning)) =
                (&plan.tasks[task.number as usize], tables.meaning(&task.verb))
            else {
                continue;
            };
            let rules = rules.get(task.unit.as_str()).copied().unwrap_or(task.rules());
            held.extend(
                (meaning.is_assault && rules == RulesOfEngagement::HoldFire).then_some(ordered),
            );
            hurried.extend(
                (!meaning.is_standing && is_hurried(task, tables.top_speed())).then_some(ordered),
            );
        }
    }
    let others = [
        warn(&held, "an attack is ordered under hold-fire, and fails if it meets an enemy")
            .map(|warning| warning.help("change the order, or give the unit `rules` in an `override` of the exercise file")),
        warn(&hurried, "a route is too long for the time that is given, so the task will be late"),
    ];
    unknown_verbs(&plan.tasks, tables).into_iter().chain(others.into_iter().flatten()).collect()
}

fn warn(tasks: &[&OrderedTask], flaw: &str) -> Option<Diagnostic> {
    let mut ids = Vec::from_iter(tasks.iter().map(|task| &task.id));
    ids.dedup();
    Some(
        Diagnostic::warning(format!("{flaw}: {}", list_briefly(&ids)))
            .at(tasks.first()?.place.clone()),
    )
}

/// By the id of each unit that an override gives rules of engagement, itself or through a superior.
fn overridden_rules(side: &Side) -> BTreeMap<&str, RulesOfEngagement> {
    let mut found = BTreeMap::new();
    for unit in &side.scenario.units {
        let own = Some(unit.rules()).filter(|&rules| rules != RulesOfEngagement::Unspecified);
        if let Some(rules) = own.or(found.get(unit.superior.as_str()).copied()) {
            found.insert(unit.id.as_str(), rules);
        }
    }
    found
}

/// Only the route itself counts, since where the unit will set out from is not known.
fn is_hurried(task: &c2::Task, speed: f64) -> bool {
    let metres: f64 =
        task.route.array_windows().map(|&[from, to]| LatLon::from(from).distance(to.into())).sum();
    let window = task.end_us.map(|end| end.saturating_sub(task.not_before_us.max(0)));
    let mut allowed = window.into_iter().chain(task.duration_us);
    allowed.any(|micros| metres / speed > LogicalTime::from_micros(micros).as_secs_f64())
}

/// A warning for each verb whose tasks the MAS will refuse.
fn unknown_verbs(tasks: &[OrderedTask], tables: &Tables) -> Vec<Diagnostic> {
    let mut known: BTreeSet<String> = tables.verbs().map(str::to_uppercase).collect();
    let warn = |task: &OrderedTask| {
        Diagnostic::warning(format!(
            "doctrine has no mission for the verb {}, so its tasks are refused",
            task.verb
        ))
        .at(task.place.clone())
        .help("list it under a mission in doctrine.toml")
        .suggest(&task.verb, tables.verbs())
    };
    tasks
        .iter()
        .filter(|task| task.refusal.is_none() && known.insert(task.verb.to_uppercase()))
        .map(warn)
        .collect()
}
