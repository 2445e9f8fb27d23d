//! What changes seldom: the order of battle, the tasks and the log.

use sandtable_geo::Plane;
use sandtable_proto::bml::Location;
use sandtable_proto::c2;
use sandtable_proto::c2::task_report::State;
use serde_json::{Value, json};

use super::point;
use crate::access::Picture;
use crate::history::{Event, History, Task, seconds, short_id};

/// Changes whenever the board does.
pub(crate) fn revision(history: &History, picture: Picture) -> String {
    let acts = if picture == Picture::Truth {
        (history.acts.len() + history.findings.len()) as u64
    } else {
        0
    };
    let changes: u64 = history.sides_in(picture).map(|(_, side)| side.revision).sum();
    format!("{}.{}", history.edition, changes + acts)
}

pub(crate) fn of(history: &History, picture: Picture) -> Value {
    let (mut units, mut tasks, mut events) = (Vec::new(), Vec::new(), Vec::<(u32, &Event)>::new());
    for (force, side) in history.sides_in(picture) {
        units.extend(side.units.iter().map(|unit| {
            json!({
                "id": unit.id,
                "name": unit.name,
                "force": force,
                "superior": unit.superior.map(|index| &side.units[index].id),
                "symbol": unit.function,
                "echelon": unit.echelon,
                "ground": unit.is_ground,
            })
        }));
        // The tasks' own numbers run through all sides, so their gaps would tell of the enemy's orders.
        let numbered = side.tasks.values().enumerate();
        tasks.extend(numbered.map(|(number, it)| task(it, number, force, &history.theatre.plane)));
        events.extend(side.events.iter().map(|event| (force, event)));
    }
    if picture == Picture::Truth {
        events.extend(history.acts.iter().map(|event| (0, event)));
        events.extend(history.findings.iter().map(|(force, event)| (*force, event)));
    }
    events.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
    let events =
        events.into_iter().map(|(force, it)| json!([it.time, force, it.kind, it.unit, it.text]));
    json!({ "units": units, "tasks": tasks, "events": Vec::from_iter(events) })
}

fn task(Task { order, issued, reports }: &Task, number: usize, force: u32, plane: &Plane) -> Value {
    let points = |all: &[Location]| Vec::from_iter(all.iter().map(|&at| point(plane.project(at))));
    let line = |kind: &str, name: &str, all: &[Location]| {
        (!all.is_empty())
            .then(|| json!({ "kind": kind, "name": short_id(name), "points": points(all) }))
    };
    let named = |kind, it: &c2::Line| line(kind, &it.name, &it.points);
    let own = [
        line("route", "", &order.route),
        line("objective", &order.objective_name, &order.objective),
        line("phase_line", &order.phase_line_name, &order.phase_line),
        line("screen", "", &order.screen_line),
    ];
    let boundaries =
        order.boundaries.iter().chain(&order.nearby_boundaries).map(|it| named("boundary", it));
    let report_lines =
        order.crossings.iter().flat_map(|it| &it.line).map(|it| named("report_line", it));
    let on_tasks = order
        .dependencies
        .iter()
        .map(|it| json!([it.task, if it.after_end { "end" } else { "start" }]));
    let on_lines =
        order.crossings.iter().flat_map(|it| &it.tasks).map(|task| json!([task, "line"]));
    let report = |it: &c2::TaskReport| json!([seconds(it.time_us), word(it.state()), it.reason]);
    json!({
        "number": number,
        "id": order.id,
        "label": short_id(&order.id),
        "force": force,
        "unit": order.unit,
        "verb": order.verb,
        "issued": issued,
        "not_before": seconds(order.not_before_us),
        "after": Vec::from_iter(on_tasks.chain(on_lines)),
        "graphics": Vec::from_iter(own.into_iter().chain(boundaries).chain(report_lines).flatten()),
        "reports": Vec::from_iter(reports.iter().map(report)),
    })
}

fn word(state: State) -> String {
    state.as_str_name().trim_start_matches("STATE_").to_lowercase()
}
