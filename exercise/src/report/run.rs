//! The report of one run.

use std::collections::BTreeSet;

use maud::{Markup, html};
use sandtable_c2::short_id;
use sandtable_c2_gateway::Status;

use super::chart::{self, Series};
use super::labels::Patch;
use super::map::Map;
use super::{clock, findings, legend, matrix, page, palette, side_colour};
use crate::trace::{Supplies, Trace};
use crate::{Exercise, Summary, Verdict};

/// Of the tasks that need a remark, and of the warnings.
const MAX_LISTED: usize = 100;

pub(crate) fn of_run(exercise: &Exercise, summary: &Summary, trace: &Trace) -> String {
    let Summary { name, seed, digest, sim_seconds, stop_reason, outcome, verdict, .. } = summary;
    let sides = || {
        exercise.plan.sides.iter().map(|side| (side_colour(side.scenario.force), &side.name[..]))
    };
    let body = html! {
        p.note { "Seed " (seed) ". Ended at " (clock(*sim_seconds)) ", as " (stop_reason) ". Digest " (digest) "." }
        @if let Some(at) = exercise.branched_at() {
            p.note { "A branch of an earlier run, from " (clock(at.as_secs_f64())) " on." }
        }
        div.verdict.good[verdict.success].bad[!verdict.success] {
            p { (verdict.sentence()) }
            p.note { "Success is that " (exercise.goal()) "." }
        }
        div.halves {
            section {
                h2 { "Tracks" }
                (tracks(exercise, trace))
                (legend(sides()))
                p.note { "A line is a platoon, from its circle to its square. A cross is a destroyed vehicle." }
            }
            section {
                h2 { "Outcome" }
                (objectives(verdict, *sim_seconds))
                (totals(summary))
                figure { (strength(exercise, *sim_seconds, trace)) (legend(sides())) }
            }
        }
        h2 { "Synchronisation matrix" }
        (matrix::draw(exercise, summary, trace))
        (remarks(summary))
        @if let Some(findings) = &summary.findings { (findings::list(exercise, findings)) }
        h2 { "Supplies" }
        div.grid { (supplies(exercise, *sim_seconds, trace)) }
        @if !outcome.warnings.is_empty() {
            h2 { "Assumed or ignored" }
            ul { @for warning in outcome.warnings.iter().take(MAX_LISTED) { li { (warning) } } }
        }
    };
    page(name, body)
}

fn tracks(exercise: &Exercise, trace: &Trace) -> Markup {
    let tracks =
        Vec::from_iter(trace.platoons.iter().map(|it| (side_colour(it.force), trace.track(it))));
    let Some(map) = Map::of(exercise, tracks.iter().flat_map(|(_, track)| track).copied()) else {
        return html! { p { "No platoon was placed." } };
    };
    let marks = html! {
        @for (colour, track) in &tracks { polyline stroke=(colour) points=(map.points(track)) {} }
        @for (colour, track) in &tracks {
            @if let Some([[x, y], [end_x, end_y]]) = track.first().zip(track.last()).map(|(a, b)| [*a, *b].map(|at| map.pixel(at))) {
                circle cx=(x) cy=(y) r="3" fill="#fff" stroke=(colour) stroke-width="1.5" {}
                rect x=(end_x.saturating_sub(3)) y=(end_y.saturating_sub(3)) width="7" height="7" fill=(colour) stroke="#fff" {}
            }
        }
        @for loss in trace.losses() {
            @let [x, y] = map.pixel(loss.at);
            @let cross = format!("M{x} {y}m-4 -4l8 8m0 -8l-8 8");
            path d=(cross) stroke="#000" stroke-width="3.5" { title { "Lost at " (clock(loss.time_s)) } }
            path d=(cross) stroke=(side_colour(loss.force)) stroke-width="1.5" pointer-events="none" {}
        }
    };
    let ends = tracks.iter().flat_map(|(_, track)| track.first().into_iter().chain(track.last()));
    let places = trace.losses().map(|loss| loss.at).chain(ends.copied());
    let taken = places.map(|at| Patch::around(map.pixel(at).map(f64::from), [5.0; 2]));
    let lines = Patch::along(tracks.iter().map(|(_, track)| map.pixels(track)));
    map.draw(exercise, true, [marks, html! {}], taken.chain(lines).collect())
}

fn objectives(verdict: &Verdict, end_s: f64) -> Markup {
    html! {
        @if !verdict.objectives.is_empty() {
            div.scroll { table {
                tr { th { "Objective" } th { "Taken" } th { "Held" } }
                @for objective in &verdict.objectives {
                    tr {
                        td { (short_id(&objective.name)) }
                        td { (objective.taken_s.map_or("never".into(), clock)) }
                        td {
                            (if objective.held { "yes" } else { "no" })
                            (objective.by_s.filter(|&by| by <= end_s).map_or(", at the end".into(), |by| format!(", at {}", clock(by))))
                        }
                    }
                }
            } }
        }
    }
}

fn totals(summary: &Summary) -> Markup {
    html! {
        div.scroll { table {
            tr { @for heading in ["Side", "Vehicles", "Lost", "Damaged", "Fuel, l", "Rounds"] { th { (heading) } } }
            @for side in &summary.outcome.sides {
                tr {
                    td { (side.name) } td { (side.vehicles) } td { (side.lost) } td { (side.wear.damaged) }
                    td { (side.wear.fuel_used_l) } td { (side.wear.rounds_used.values().sum::<u64>()) }
                }
            }
        } }
    }
}

/// The tasks that did not simply complete.
fn remarks(Summary { outcome, .. }: &Summary) -> Markup {
    let tasks =
        outcome.tasks.iter().filter(|task| task.reason.is_some() || task.status == Status::Failed);
    let tasks = Vec::from_iter(tasks.take(MAX_LISTED));
    html! {
        @if !tasks.is_empty() {
            div.scroll { table {
                tr { th { "Task" } th { "Unit" } th { "Verb" } th { "Remark" } }
                @for task in tasks {
                    tr { td { (short_id(&task.id)) } td { (outcome.unit_name(&task.unit)) } td { (task.verb) } td { (task.standing()) } }
                }
            } }
        }
    }
}

fn strength(exercise: &Exercise, end_s: f64, trace: &Trace) -> Markup {
    let series = exercise.plan.sides.iter().map(|side| {
        let mut changes = Vec::new();
        for platoon in trace.platoons.iter().filter(|platoon| platoon.force == side.scenario.force)
        {
            changes.extend(platoon.start.map(|(time_s, count)| (time_s, count as f64)));
            changes.extend(trace.losses_of(platoon).map(|loss| (loss.time_s, -1.0)));
        }
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let totals = changes.into_iter().scan(0.0, |total, (time_s, change)| {
            *total += change;
            Some((time_s, *total))
        });
        Series { colour: side_colour(side.scenario.force), data: totals.collect() }
    });
    chart::steps("Strength: vehicles left", end_s, &Vec::from_iter(series))
}

fn supplies(exercise: &Exercise, end_s: f64, trace: &Trace) -> Markup {
    let sides = exercise
        .plan
        .sides
        .iter()
        .filter_map(|side| Some((side, trace.supplies.get(&side.scenario.force)?)));
    let over_time = |all: &[Supplies], amount: &dyn Fn(&Supplies) -> f64| {
        Vec::from_iter(all.iter().map(|it| (it.time_s, amount(it))))
    };
    let colour = |side: &sandtable_c2::Side| side_colour(side.scenario.force);
    let fuel = sides
        .clone()
        .map(|(side, all)| Series { colour: colour(side), data: over_time(all, &|it| it.fuel_l) });
    html! {
        @if trace.supplies.is_empty() { p { "The CGF has told of no use of fuel or ammunition." } } @else {
            figure {
                (chart::steps("Fuel used, litres", end_s, &Vec::from_iter(fuel)))
                (legend(sides.clone().map(|(side, _)| (colour(side), &side.name[..]))))
            }
        }
        @for (side, all) in sides {
            @let weapons = BTreeSet::from_iter(all.last().iter().flat_map(|it| it.rounds.keys()));
            @let series = Vec::from_iter(weapons.iter().enumerate().map(|(index, &weapon)| Series {
                colour: palette(index),
                data: over_time(all, &|it| it.rounds.get(weapon).map_or(0.0, |&rounds| rounds as f64)),
            }));
            @if !weapons.is_empty() {
                figure {
                    (chart::steps(&format!("Rounds fired by {}", side.name), end_s, &series))
                    (legend(weapons.iter().enumerate().map(|(index, weapon)| (palette(index), &weapon[..]))))
                }
            }
        }
    }
}
