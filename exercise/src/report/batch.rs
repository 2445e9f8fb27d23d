//! The report of a batch.

use std::collections::BTreeMap;

use maud::{Markup, html};
use sandtable_geo::LatLon;

use super::chart::{self, Series, Unit};
use super::labels::Patch;
use super::map::Map;
use super::{legend, page, palette, side_colour};
use crate::batch::{Comparison, Estimate, Findings, Group, Measure};
use crate::{Exercise, terrain};

/// Losses within a square of so many pixels make one circle.
const SQUARE_PX: i32 = 16;
/// That of the circle for the judged side's most losses, and for its enemies'. Each has its own scale, or the few
/// that matter most would be lost among the many.
const LARGEST_RADIUS_PX: [f64; 2] = [15.0, 11.0];
const MAX_SHORTFALLS: usize = 8;

/// There is an exercise for each plan.
pub(crate) fn of_batch(findings: &Findings, exercises: &[Exercise]) -> String {
    let (Findings { plans, measures, .. }, found) = (findings, findings.found());
    let plan_legend =
        || legend(plans.iter().enumerate().map(|(index, plan)| (palette(index), &plan.label[..])));
    let body = html! {
        p.note { (findings.extent()) }
        div.verdict {
            @for sentence in &findings.verdict { p { (sentence) } }
            @for goal in &findings.goals { p.note { "Success is that " (goal) "." } }
        }
        (failures(findings))
        h2 { "Means" }
        (means(findings))
        p.note {
            "In brackets is the 95% confidence interval: Wilson's for shares of runs, and Student's t for all else. "
            "A difference is taken seed by seed. An interval that would have no width is left out. A time to an objective is of the runs that took it."
            @if measures.iter().any(|it| matches!(it, Measure::Found(_))) {
                " What is “found” is listed here if it differs between runs. It is the analyst's, which goes by the order's own tasks and times, and not by those of success."
            }
            @if !findings.cases.is_empty() { " The value for a seed is its mean over the swept settings." }
        }
        @if !findings.dependences.is_empty() {
            h2 { "What success depends on" }
            ul { @for dependence in &findings.dependences { li { (dependence.verdict) } } }
            (plan_legend())
            div.grid { (dependences(findings)) }
            (cases(findings))
        }
        @if !found.is_empty() {
            h2 { "What the analyst found" }
            ul { @for sentence in &found { li { (sentence) } } }
        }
        (shortfalls(plans))
        h2 { "Distributions" }
        p.note { "The share of runs with each value." }
        (plan_legend())
        div.grid {
            @for (index, measure) in measures.iter().enumerate().filter(|(_, it)| it.is_main() && **it != Measure::Success) {
                @let series = plans.iter().enumerate().map(|(number, plan)| Series { colour: palette(number), data: &plan.values[index][..] });
                @let unit = if measure.is_time() { Unit::Seconds } else { Unit::Count };
                figure { (chart::histogram(&measure.title(), unit, &Vec::from_iter(series))) }
            }
        }
        h2 { "Where losses fall" }
        (loss_maps(plans, exercises))
        h2 { "Runs to watch" }
        (pointers(plans))
    };
    page(&findings.name, body)
}

/// The exact figures are in attributes, for programs.
fn cell(measure: &Measure, of: &str, estimate: Option<Estimate>, text: String) -> Markup {
    let [low, high] = [0, 1].map(|end| estimate.and_then(|it| it.interval).map(|ends| ends[end]));
    html! {
        td data-of=(of) data-column=(measure.column()) data-mean=[estimate.map(|it| it.mean)] data-low=[low] data-high=[high] {
            @match text.split_once(" (") {
                Some((mean, interval)) => { (mean) " " span { "(" (interval) } },
                None => (text),
            }
        }
    }
}

fn mean_cell(group: &Group, (index, measure): (usize, &Measure)) -> Markup {
    let estimate = group.estimates[index];
    cell(measure, &group.label, estimate, measure.show_mean(estimate, group.seeds))
}

fn difference_cell(comparison: &Comparison, (index, measure): (usize, &Measure)) -> Markup {
    let estimate = comparison.differences[index];
    cell(
        measure,
        &comparison.title(),
        estimate,
        measure.show_difference(estimate, comparison.pairs),
    )
}

/// With more than two plans, the differences do not fit beside them.
pub(super) fn means(Findings { plans, comparisons, measures, .. }: &Findings) -> Markup {
    let is_alike_in_all_runs = |index: usize| {
        let mut values = plans.iter().flat_map(|plan| &plan.values[index]);
        values.next().is_none_or(|first| values.all(|value| value == first))
    };
    // What the analyst always finds is told in words further down.
    let rows = Vec::from_iter(measures.iter().enumerate().filter(|&(index, measure)| {
        !(matches!(measure, Measure::Found(_)) && is_alike_in_all_runs(index))
    }));
    match plans.len() {
        ..=2 => means_table(plans, comparisons, &rows),
        _ => html! { (means_table(plans, &[], &rows)) (means_table(&[], comparisons, &rows)) },
    }
}

fn means_table(plans: &[Group], comparisons: &[Comparison], rows: &[(usize, &Measure)]) -> Markup {
    html! {
        div.scroll { table.figures {
            tr {
                th {}
                @for plan in plans { th { (plan.label) } }
                @for comparison in comparisons { th { (comparison.title()) } }
            }
            @for &measure in rows {
                tr {
                    th { (measure.1.title()) }
                    @for plan in plans { (mean_cell(plan, measure)) }
                    @for comparison in comparisons { (difference_cell(comparison, measure)) }
                }
            }
        } }
    }
}

fn cases(Findings { cases, case_comparisons, measures, .. }: &Findings) -> Markup {
    let shown = || {
        measures
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it, Measure::Success | Measure::Lost | Measure::EnemyLost))
    };
    html! {
        div.scroll { table.figures {
            tr { th { "Case" } @for (_, measure) in shown() { th { (measure.title()) } } }
            @for case in cases {
                tr { td { (case.label) } @for measure in shown() { (mean_cell(case, measure)) } }
            }
            @for comparison in case_comparisons {
                tr { td { (comparison.title()) } @for measure in shown() { (difference_cell(comparison, measure)) } }
            }
        } }
    }
}

/// A chart for each swept setting, in the order of the first plan's swings.
fn dependences(Findings { dependences, plans, .. }: &Findings) -> Markup {
    let ends = |estimate: &Option<Estimate>| {
        estimate.and_then(|it| it.interval.map(|[low, high]| [low, it.mean, high]))
    };
    html! {
        @for first in dependences.iter().filter(|it| it.plan == plans[0].label) {
            @let alike = dependences.iter().filter(|it| it.key == first.key).enumerate();
            @let series = alike.map(|(index, it)| Series { colour: palette(index), data: it.values.iter().map(|(_, it)| ends(it)).collect() });
            @let labels = Vec::from_iter(first.values.iter().map(|(value, _)| &value[..]));
            figure { (chart::intervals(&format!("Success by {}", first.key), &labels, &Vec::from_iter(series))) }
        }
    }
}

pub(super) fn shortfalls(plans: &[Group]) -> Markup {
    html! {
        @if plans.iter().any(|plan| !plan.shortfalls.is_empty()) {
            h2 { "How runs fall short" }
            div.scroll { table {
                tr { th { "Plan" } th { "Runs" } th { "Shortfall" } }
                @for plan in plans {
                    @for (shortfall, share) in plan.shortfalls.iter().take(MAX_SHORTFALLS) {
                        tr { td { (plan.label) } td { (Measure::Success.show(*share)) } td { (shortfall) } }
                    }
                }
            } }
        }
    }
}

fn failures(findings: &Findings) -> Markup {
    html! {
        @if !findings.failures.is_empty() {
            h2 { "Failed runs" }
            p { "These did not reach an end, and are in none of the figures." }
            div.scroll { table {
                tr { th { "Runs" } th { "Cause" } th { "The first" } }
                @for (cause, (count, first)) in findings.failures.iter().take(MAX_SHORTFALLS) {
                    tr { td { (count) } td { (cause) } td { code { (first.command) } } }
                }
            } }
        }
    }
}

fn pointers(plans: &[Group]) -> Markup {
    html! {
        p.note { "Runs are ranked by success, then by losses, then by length. Each command plays its run again, in the viewer." }
        div.scroll { table {
            @for pointers in plans.iter().filter_map(|plan| plan.median_and_worst.as_ref()) {
                @for (word, pointer) in ["Median", "Worst"].iter().zip(pointers) {
                    tr { th { (word) } td { (pointer.label) } td { "seed " (pointer.seed) } td { code { (pointer.command) } } }
                }
            }
        } }
    }
}

/// All on one scale, so that plans can be compared.
pub(super) fn loss_maps(plans: &[Group], exercises: &[Exercise]) -> Markup {
    let routes = Vec::from_iter(exercises.iter().map(ordered_routes));
    let wrecks = plans.iter().flat_map(|plan| plan.wrecks.iter().flatten()).map(|&(at, _)| at);
    let starts = Vec::from_iter(terrain::units(&exercises[0].plan).map(|unit| unit.at));
    let places =
        wrecks.chain(routes.iter().flatten().flatten().copied()).chain(starts.iter().copied());
    let Some(map) = Map::of(&exercises[0], places) else { return html! {} };
    let circles =
        Vec::from_iter(plans.iter().map(|plan| plan.wrecks.each_ref().map(|it| circles(&map, it))));
    let most = [0, 1]
        .map(|side| circles.iter().flat_map(|it| &it[side]).map(|it| it.1).fold(0.0, f64::max));
    let judged = &exercises[0].plan.sides[exercises[0].criteria.side];
    let colours =
        [judged.scenario.force, judged.scenario.enemies.first().copied().unwrap_or_default()]
            .map(side_colour);
    let radius =
        |side: usize, count: f64| (LARGEST_RADIUS_PX[side] * (count / most[side]).sqrt()).max(2.0);
    // So that none is hidden.
    let largest_first = |plan: usize| {
        let of_side =
            |side: usize| circles[plan][side].iter().map(move |it| (radius(side, it.1), side, it));
        let mut all = Vec::from_iter(of_side(0).chain(of_side(1)));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all
    };
    let taken = |plan: usize| {
        let discs =
            largest_first(plan).into_iter().map(|(radius, _, it)| Patch::around(it.0, [radius; 2]));
        discs.chain(Patch::along(routes[plan].iter().map(|route| map.pixels(route)))).collect()
    };
    html! {
        (legend(colours.into_iter().zip([&judged.name[..], "Its enemies"])))
        p.note {
            "A dashed line is an ordered route. The area of a circle is the vehicles lost there in a run, on average. "
            strong { "Each side has its own scale: " }
            (format!("the largest is {:.2} for {}, and {:.2} for its enemies.", most[0], judged.name, most[1]))
        }
        div.halves {
            @for (index, plan) in plans.iter().enumerate() {
                @let lines = html! {
                    @for route in &routes[index] { polyline stroke=(colours[0]) stroke-dasharray="6 4" points=(map.points(route)) {} }
                };
                @let losses = html! {
                    @for (radius, side, &([x, y], count)) in largest_first(index) {
                        circle cx=(x.round()) cy=(y.round()) r=(format!("{radius:.1}")) fill=(colours[side]) fill-opacity="0.65" stroke="#fff" {
                            title { (format!("{count:.2} vehicles in a run")) }
                        }
                    }
                };
                figure { figcaption { (plan.label) } (map.draw(&exercises[index], index == 0, [lines, losses], taken(index))) }
            }
        }
    }
}

fn ordered_routes(exercise: &Exercise) -> Vec<Vec<LatLon>> {
    let tasks =
        exercise.plan.sides[exercise.criteria.side].tasks().filter(|task| task.route.len() > 1);
    tasks.map(|task| task.route.iter().map(|&at| at.into()).collect()).collect()
}

/// The middle of the losses in each square, and their sum.
fn circles(map: &Map, wrecks: &[(LatLon, f64)]) -> Vec<([f64; 2], f64)> {
    let mut squares = BTreeMap::<_, ([f64; 2], f64)>::new();
    for &(at, count) in wrecks {
        let pixel = map.pixel(at);
        let (sum, total) = squares.entry(pixel.map(|it| it.div_euclid(SQUARE_PX))).or_default();
        *sum = [0, 1].map(|axis| sum[axis] + f64::from(pixel[axis]) * count);
        *total += count;
    }
    squares.into_values().map(|(sum, total)| (sum.map(|it| it / total), total)).collect()
}
