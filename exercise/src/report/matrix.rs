//! The synchronisation matrix as it turned out: a row for each tasked unit, and a bar for each task.

use maud::{Markup, html};
use sandtable_c2::short_id;
use sandtable_c2_gateway::{Outcome, Status, TaskOutcome};

use super::chart::{Axis, Unit, cut};
use super::{clock, legend, side_colour};
use crate::trace::Trace;
use crate::{Exercise, Summary};

const WIDTH: f64 = 1030.0;
const NAMES_PX: f64 = 150.0;
const ROW_PX: f64 = 26.0;
const CHARACTER_PX: f64 = 6.6;
const MAX_ROWS: usize = 150;
const COLOURS: [(Status, &str); 3] =
    [(Status::Completed, "#15803d"), (Status::Ongoing, "#64748b"), (Status::Failed, "#b91c1c")];

struct Line<'a> {
    unit: &'a str,
    force: u32,
    /// Each with its number.
    tasks: Vec<(usize, &'a TaskOutcome)>,
}

pub(super) fn draw(exercise: &Exercise, summary: &Summary, trace: &Trace) -> Markup {
    let Summary { outcome, sim_seconds, .. } = summary;
    let (lines, left_out) = lines(exercise, outcome);
    let x = Axis::new([0.0, *sim_seconds], [NAMES_PX, WIDTH - 20.0], Unit::Seconds, 12.0);
    let height = ROW_PX * (lines.len() + 1) as f64;
    let aim = |number| trace.aims.get(number).map_or("", |name| short_id(name.trim()));
    html! {
        (legend(COLOURS.map(|(status, colour)| (colour, status.word()))))
        svg viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label="Synchronisation matrix" {
            @for (at, label) in x.ticks() {
                line.rule x1=(at) x2=(at) y1=(ROW_PX - 6.0) y2=(height) {}
                text x=(at) y="14" text-anchor="middle" { (label) }
            }
            @for (row, Line { unit, force, tasks }) in lines.iter().enumerate() {
                @let y = ROW_PX * (row + 1) as f64;
                text x="0" y=(y + 15.0) fill=(side_colour(*force)) font-size="13" { (cut(unit, 20)) }
                @for (number, task) in tasks { (bar(task, aim(number), &x, y, *sim_seconds)) }
            }
        }
        @if left_out > 0 { p.note { (left_out) " more tasks are only in summary.json." } }
    }
}

fn bar(task: &TaskOutcome, objective: &str, x: &Axis, y: f64, end_s: f64) -> Markup {
    let Some(start_s) = task.start_s else { return html! {} };
    let (left, right) = (x.at(start_s), x.at(task.end_s.unwrap_or(end_s)));
    let colour =
        COLOURS.iter().find(|(status, _)| *status == task.status).map(|(_, colour)| colour);
    let room = ((right - left - 6.0) / CHARACTER_PX) as usize;
    let brief = format!("{} {}", short_id(&task.id), task.verb);
    let label = format!("{brief} {objective}").trim_end().to_owned();
    // The objective gives way unless a space, a letter of it and the ellipsis fit.
    let shown = if room < brief.chars().count() + 3 { &brief } else { &label };
    html! {
        g {
            title { (label) ": " (clock(start_s)) " to " (clock(task.end_s.unwrap_or(end_s))) ", " (task.standing()) }
            rect x=(left) y=(y) width=((right - left - 1.0).max(2.0)) height=(ROW_PX - 5.0) rx="3" fill=[colour] {}
            @if room > 1 { text x=(left + 4.0) y=(y + 15.0) fill="#fff" { (cut(shown, room)) } }
        }
        @if let Some(due_s) = task.due_s.filter(|_| task.late) {
            line x1=(x.at(due_s)) x2=(x.at(due_s)) y1=(y - 2.0) y2=(y + ROW_PX - 3.0) stroke="#f59e0b" stroke-width="3" {
                title { (label) " was due at " (clock(due_s)) }
            }
        }
    }
}

/// Side by side in the order of their first tasks, and how many tasks there was no room for.
fn lines<'a>(exercise: &Exercise, outcome: &'a Outcome) -> (Vec<Line<'a>>, usize) {
    let mut tasks = Vec::from_iter(
        exercise.sides_of_tasks(outcome).into_iter().zip(outcome.tasks.iter().enumerate()),
    );
    tasks.sort_by_key(|(side, _)| *side);
    let (mut lines, mut left_out) = (Vec::<Line>::new(), 0);
    for (side, (number, task)) in tasks.into_iter().filter(|(_, (_, task))| task.start_s.is_some())
    {
        match lines.iter().position(|line| line.tasks[0].1.unit == task.unit) {
            Some(index) => lines[index].tasks.push((number, task)),
            None if lines.len() == MAX_ROWS => left_out += 1,
            None => lines.push(Line {
                unit: outcome.unit_name(&task.unit),
                force: side.map_or(0, |side| exercise.plan.sides[side].scenario.force),
                tasks: vec![(number, task)],
            }),
        }
    }
    (lines, left_out)
}
