//! What the sender of a document is told, whether that comes before the start or after.

use std::collections::BTreeSet;

use sandtable_c2::Plan;
use sandtable_c2_gateway::live::{Receipt, Verdict};
use sandtable_input::{Diagnostic, Severity};
use sandtable_mas::tables::Tables;
use sandtable_sdk::LogicalTime;

/// What there is to say of a document.
#[derive(Default)]
pub(crate) struct Remarks {
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of its tasks that will not be played.
    pub refused: Vec<String>,
}

impl Remarks {
    /// Those of `diagnostics` that are not among the earlier ones.
    pub fn news(mut diagnostics: Vec<Diagnostic>, earlier: &[Diagnostic]) -> Self {
        let earlier = BTreeSet::from_iter(earlier.iter().map(Diagnostic::brief));
        diagnostics.retain(|diagnostic| !earlier.contains(&diagnostic.brief()));
        Self { diagnostics, refused: Vec::new() }
    }

    /// Adds the refused tasks of the order in a file. It is an error if nothing would come of that. An order
    /// of cancellations alone lists no task.
    pub fn on_order(mut self, file: &str, plan: &Plan, tables: &Tables) -> Result<Self, Self> {
        let tasks = Vec::from_iter(plan.tasks.iter().filter(|task| task.place.file() == file));
        let refused = tasks
            .iter()
            .filter(|task| task.refusal.is_some() || tables.meaning(&task.verb).is_none());
        self.refused = refused.map(|task| task.id.clone()).collect();
        let has_effect = match tasks.len() {
            0 => self.diagnostics.iter().all(|it| it.severity == Severity::Warning),
            count => self.refused.len() < count,
        };
        self.refused.dedup();
        if has_effect { Ok(self) } else { Err(self) }
    }
}

impl From<Diagnostic> for Remarks {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl From<Vec<Diagnostic>> for Remarks {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, refused: Vec::new() }
    }
}

fn receipt(status: Verdict, message: &str, remarks: Remarks) -> Receipt {
    Receipt {
        refused_tasks: remarks.refused,
        ..Receipt::new(status, message).with(&remarks.diagnostics)
    }
}

pub(super) fn acceptance(time: LogicalTime, message: &str, remarks: Remarks) -> Receipt {
    Receipt { time_s: Some(time.as_secs_f64()), ..receipt(Verdict::Accepted, message, remarks) }
}

pub(super) fn passed_on(what: &str) -> Receipt {
    Receipt::new(
        Verdict::Ignored,
        format!("{what} has no part in the simulation, and is only passed on"),
    )
}

pub(super) fn refusal(message: &str, remarks: impl Into<Remarks>) -> Receipt {
    receipt(Verdict::Refused, message, remarks.into())
}

pub(super) fn failure(error: Diagnostic) -> Receipt {
    refusal("it could not be taken in", error)
}
