//! The order of battle and the tasks of a plan, in lines for people.

use std::collections::BTreeMap;

use sandtable_c2::{OrderedTask, Plan, Side};
use sandtable_geo::LatLon;
use sandtable_mas::Muster;
use sandtable_mas::tables::Tables;
use sandtable_proto::{LogicalTime, c2};

/// Each side, and its units as a tree.
pub(crate) fn order_of_battle(plan: &Plan, musters: &[Muster]) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, muster) in plan.sides.iter().zip(musters) {
        let fights = |other: &&Side| side.scenario.enemies.contains(&other.scenario.force);
        let enemies =
            Vec::from_iter(plan.sides.iter().filter(fights).map(|other| other.name.as_str()));
        lines.push(format!(
            "{}, which fights {}:",
            side.name,
            if enemies.is_empty() { "nobody".into() } else { enemies.join(", ") }
        ));
        let mut depths = BTreeMap::new();
        for unit in &side.scenario.units {
            let depth = depths.get(unit.superior.as_str()).map_or(1, |above| above + 1);
            depths.insert(unit.id.as_str(), depth);
            let what = match (unit.ground, unit.echelon()) {
                (false, _) => "not simulated".into(),
                (_, c2::Echelon::Unspecified) => counted(muster.vehicles[&unit.id], "vehicle"),
                (_, echelon) => format!(
                    "{}, {}",
                    format!("{echelon:?}").to_lowercase(),
                    counted(muster.vehicles[&unit.id], "vehicle")
                ),
            };
            let LatLon { lat, lon } = unit.location.unwrap_or_default().into();
            lines.push(format!(
                "{}{}: {what}, at {lat:.4}, {lon:.4}",
                "  ".repeat(depth),
                unit.name
            ));
        }
    }
    lines
}

/// A line for each task and taskee, with the task that it is of.
pub(crate) fn tasks<'a>(plan: &'a Plan, tables: &Tables) -> Vec<(&'a OrderedTask, String)> {
    let names = BTreeMap::from_iter(
        plan.sides.iter().flat_map(|side| &side.scenario.units).map(|unit| (&unit.id, &unit.name)),
    );
    let given = BTreeMap::from_iter(
        plan.sides.iter().flat_map(Side::tasks).map(|task| (task.number as usize, task)),
    );
    let line = |(number, task): (usize, &'a OrderedTask)| {
        let how = match (given.get(&number), tables.meaning(&task.verb)) {
            (Some(given), Some(meaning)) => {
                let approximation =
                    meaning.is_approximate.then(|| format!("played as {}", meaning.mission));
                Vec::from_iter(approximation.into_iter().chain(places(given)).chain(times(given)))
                    .join(", ")
            }
            _ => "refused".into(),
        };
        let unit = names.get(&task.unit).copied().unwrap_or(&task.unit);
        (task, format!("line {}: {}, {unit}, {}: {how}", task.place.line(), task.id, task.verb))
    };
    plan.tasks.iter().enumerate().map(line).collect()
}

fn places(task: &c2::Task) -> Vec<String> {
    let parts = [
        (task.route.len(), counted(task.route.len(), "point")),
        (task.objective.len(), "an objective".into()),
        (task.phase_line.len(), "a phase line".into()),
        (task.screen_line.len(), "a screen line".into()),
        (
            task.boundaries.len(),
            format!(
                "within {}",
                Vec::from_iter(task.boundaries.iter().map(|line| line.name.as_str())).join(" and ")
            ),
        ),
    ];
    let given =
        Vec::from_iter(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words));
    if given.is_empty() { vec!["where it stands".into()] } else { given }
}

fn times(task: &c2::Task) -> impl Iterator<Item = String> {
    let clock = LogicalTime::from_micros;
    let delayed =
        move |micros| if micros > 0 { format!("{} ", clock(micros)) } else { String::new() };
    let after_tasks = task.dependencies.iter().map(move |it| {
        format!(
            "{}after {} {}",
            delayed(it.delay_us),
            it.task,
            if it.after_end { "ends" } else { "starts" }
        )
    });
    let after_lines = task.crossings.iter().filter_map(move |it| {
        Some(format!("{}after {} is crossed", delayed(it.delay_us), it.line.as_ref()?.name))
    });
    let from = (task.not_before_us > 0).then(|| format!("from {}", clock(task.not_before_us)));
    let ends = [
        task.end_us.map(|end| format!("until {}", clock(end))),
        task.duration_us.map(|span| format!("for {}", clock(span))),
    ];
    from.into_iter().chain(after_tasks).chain(after_lines).chain(ends.into_iter().flatten())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
