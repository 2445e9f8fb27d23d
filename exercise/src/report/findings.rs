//! What the analyst has found in one run.

use maud::{Markup, html};
use sandtable_analysis::{Finding, Status};

use super::{clock, side_colour};
use crate::Exercise;

/// Of the expectations, and of the events.
const MAX_LISTED: usize = 200;

pub(super) fn list(exercise: &Exercise, findings: &[Finding]) -> Markup {
    let (events, mut expectations): (Vec<_>, Vec<_>) =
        findings.iter().filter(|it| it.is_notable()).partition(|it| it.status == Status::Occurred);
    expectations.sort_by_key(|it| it.status != Status::Violated);
    html! {
        div.halves {
            section { h2 { "Events" } (table(exercise, &events, "The analyst found none.")) }
            section { h2 { "Expectations" } (table(exercise, &expectations, "None came to apply.")) }
        }
    }
}

fn table(exercise: &Exercise, findings: &[&Finding], for_none: &str) -> Markup {
    let side = |force| exercise.plan.sides.iter().find(|side| Some(side.scenario.force) == force);
    html! {
        @if findings.is_empty() { p { (for_none) } } @else {
            table.findings {
                @for finding in findings.iter().take(MAX_LISTED) {
                    tr.violated[finding.status == Status::Violated] {
                        td { (clock(finding.time_s)) }
                        @match side(finding.force) {
                            Some(side) => td style={ "color:" (side_colour(side.scenario.force)) } { (side.name) },
                            None => td {},
                        }
                        td { (finding.sentence()) }
                    }
                }
            }
        }
        @if findings.len() > MAX_LISTED {
            p.note { "The summary has " (findings.len() - MAX_LISTED) " more." }
        }
    }
}
