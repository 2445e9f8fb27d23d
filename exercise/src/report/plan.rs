//! The report of a plan.

use maud::{Markup, html};

use super::batch::{loss_maps, means, shortfalls};
use super::{chart, page};
use crate::Exercise;
use crate::batch::{Findings, Measure};
use crate::planning::{Contender, Proposal};

/// The findings and the exercises are those of the comparison.
pub(crate) fn of_plan(proposal: &Proposal, findings: &Findings, exercises: &[Exercise]) -> String {
    let body = html! {
        p.note { (proposal.premise()) }
        div.verdict.good[proposal.better] { p { (proposal.verdict) } }
        @if let Some(winner) = proposal.finalists.first() {
            h2 { @if proposal.changed { "What it changes" } @else { "What the best other order would change" } }
            ul { @for change in &winner.changes { li { (change.sentence()) } } }
        }
        h2 { "On fresh seeds" }
        (means(findings))
        p.note {
            (findings.extent()) ", on the entity CGF. In brackets is the 95% confidence interval. "
            "The true enemy may be elsewhere, or move: " code { "sandtable batch" } " plays both orders against that."
        }
        (shortfalls(&findings.plans))
        h2 { "Routes, and where losses fall" }
        (loss_maps(&findings.plans, exercises))
        h2 { "The search" }
        p { (proposal.extent()) }
        div.grid { figure { (chart::climb("Score by evaluation, and the best so far", &proposal.scores)) } }
        p.note { "Each order's score in the search and in the finals, and how it did in those." }
        div.scroll { table {
            tr { th { "Order" } th { "Search" } th { "Finals" } th { "Success" } th { "Lost" } th { "Route coefficient" } th { "Changes" } }
            (row("Officer's", &proposal.officer))
            @for (place, finalist) in (1..).zip(&proposal.finalists) { (row(&format!("Finalist {place}"), finalist)) }
        } }
    };
    page(&format!("{}: a plan for {}", proposal.name, proposal.side), body)
}

fn row(label: &str, contender: &Contender) -> Markup {
    let score = |score: f64| format!("{score:.1}");
    html! {
        tr {
            th { (label) }
            td { (contender.search_score.map_or("-".into(), score)) }
            td { (score(contender.score)) }
            td { (Measure::Success.show(contender.success)) }
            td { (Measure::Lost.show(contender.lost)) }
            td { (format!("{:.2}", contender.route_coefficient)) }
            td { @for change in &contender.changes { (change.sentence()) br; } }
        }
    }
}
