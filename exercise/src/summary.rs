use std::fs;
use std::path::Path;

use sandtable_analysis::Finding;
use sandtable_c2_gateway::Outcome;
use sandtable_input::Diagnostic;
use serde::Serialize;

use crate::Verdict;

pub(crate) const FORMAT_VERSION: u32 = 1;

/// `summary.json`: the result of one run.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub(crate) version: u32,
    /// The name of the exercise.
    pub name: String,
    /// The seed.
    pub seed: u64,
    /// When it left a recorded run, if it is a branch.
    pub branched_s: Option<u64>,
    /// The hash of every message.
    pub digest: String,
    /// The logical time at the stop.
    pub sim_seconds: f64,
    /// The real time that it took, from launch to the last file closed.
    pub wall_seconds: f64,
    /// Why it stopped.
    pub stop_reason: String,
    /// How the judged side did.
    pub verdict: Verdict,
    /// Warnings, tasks, sides and units.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Those of the analyst, if it took part.
    pub findings: Option<Vec<Finding>>,
}

impl Summary {
    pub(crate) fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        let write = || fs::write(path, serde_json::to_string_pretty(self)? + "\n");
        write().map_err(|error| Diagnostic::io("write", path, &error))
    }
}
