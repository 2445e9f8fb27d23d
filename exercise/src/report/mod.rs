//! `report.html`, of a run, a batch and a plan. A page has no script, and needs no other file.

mod batch;
mod chart;
mod findings;
mod labels;
mod map;
mod matrix;
mod plan;
mod run;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sandtable_gis::picture::Affiliation;
use sandtable_proto::LogicalTime;

pub(crate) use self::batch::of_batch;
pub(crate) use self::plan::of_plan;
pub(crate) use self::run::of_run;
use crate::picture::affiliation;

const STYLE: &str = include_str!("style.css");
const CONTENT_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// For plans and weapons. They can be told apart with any colour blindness, and none is a side's.
const PALETTE: [&str; 6] = ["#0f766e", "#d97706", "#7c3aed", "#475569", "#db2777", "#65a30d"];

fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                title { (title) " · Sandtable" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                (body)
                footer { "Made by Sandtable. All equipment figures are notional: do not assess real forces with them." }
            }
        }
    };
    page.into_string()
}

fn side_colour(force: u32) -> &'static str {
    match affiliation(force) {
        Affiliation::Friendly => "#1d4ed8",
        Affiliation::Opposing => "#dc2626",
        Affiliation::Neutral => "#9333ea",
    }
}

fn palette(index: usize) -> &'static str {
    PALETTE[index % PALETTE.len()]
}

fn clock(seconds: f64) -> String {
    LogicalTime::from_secs(seconds as i64).to_string()
}

/// Each entry is a colour, and what it stands for.
fn legend<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! {
        ul.legend {
            @for (colour, name) in entries {
                li { i style={ "background:" (colour) } {} (name) }
            }
        }
    }
}
