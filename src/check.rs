//! `sandtable check`. What is found in the files is its result, so it all goes to standard output.

use std::path::PathBuf;
use std::process::ExitCode;

use sandtable_exercise::check::{self, Finding};
use sandtable_input::Severity;

use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// FOM modules, scenarios, orders, terrain, doctrine, rules or exercises; those that belong together are checked together
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file, a line each
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> ExitCode {
        let findings = check::files(&self.files);
        for finding in &findings {
            terminal::print(&if self.json { finding.to_json() + "\n" } else { describe(finding) });
        }
        let has_errors = |finding: &Finding| finding.of(Severity::Error).next().is_some();
        if findings.iter().any(has_errors) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

fn describe(finding: &Finding) -> String {
    let kind = finding.kind.unwrap_or("not understood");
    let dialect = finding.dialect.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let errors = amount(finding.of(Severity::Error).count(), "errors");
    let warnings = amount(finding.of(Severity::Warning).count(), "warnings");
    let mut text = format!("{}: {kind}{dialect}, {errors}, {warnings}\n", finding.file);
    let counts: Vec<_> = finding.counts.iter().map(|&(name, count)| amount(count, name)).collect();
    if !counts.is_empty() {
        text += &format!("  {}\n", counts.join(", "));
    }
    text.extend(finding.details.iter().map(|line| format!("  {line}\n")));
    for diagnostic in &finding.diagnostics {
        text.extend(diagnostic.to_string().lines().map(|line| format!("  {line}\n")));
    }
    text
}

/// Says `1 object class` or `2 object classes` for the key `object_classes`.
fn amount(count: usize, key: &str) -> String {
    let ending = if key.ends_with("sses") { "es" } else { "s" };
    let noun = key.strip_suffix(ending).filter(|_| count == 1).unwrap_or(key);
    format!("{count} {}", noun.replace('_', " "))
}
