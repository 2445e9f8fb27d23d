//! A batch's findings, as the terminal shows them.

use std::path::Path;

use sandtable_exercise::batch::{Findings, Measure};

use crate::terminal::columns;

/// The report has them all.
const MAX_CASES: usize = 24;
const MAX_FAILURES: usize = 5;

pub fn describe(findings: &Findings, speed: Option<String>, folder: &Path) -> String {
    let mut text = format!("\n{}: {}\n", findings.name, findings.extent());
    text.extend(findings.goals.iter().map(|goal| format!("Success is that {goal}.\n")));
    text += &format!("\n{}{}", means(findings), cases(findings));

    let mut notes = Vec::new();
    let mut note = |heading: &str, lines: Vec<String>| {
        let headings = std::iter::once(heading).chain(std::iter::repeat(""));
        notes.extend(headings.zip(lines).map(|(heading, line)| vec![heading.into(), line]));
    };
    note("Verdict", findings.verdict.clone());
    note("Depends", findings.dependences.iter().map(|it| it.verdict.clone()).collect());
    note("Found", findings.found());
    for (index, heading) in ["Median", "Worst"].into_iter().enumerate() {
        let runs =
            findings.plans.iter().filter_map(|plan| Some(&plan.median_and_worst.as_ref()?[index]));
        note(heading, runs.map(|run| format!("{}: {}", run.label, run.command)).collect());
    }
    let failures = findings.failures.iter().take(MAX_FAILURES);
    note("Failed", failures.map(|(cause, (count, _))| format!("{count}: {cause}")).collect());
    note("Speed", speed.into_iter().collect());
    note("Results", vec![format!("{}: report.html, runs.csv", folder.display())]);
    text + columns(&notes).trim_end() + "\n"
}

pub fn means(Findings { plans, comparisons, measures, .. }: &Findings) -> String {
    let titles =
        plans.iter().map(|it| it.label.clone()).chain(comparisons.iter().map(|it| it.title()));
    let mut rows = vec![Vec::from_iter(["Mean (95% interval)".into()].into_iter().chain(titles))];
    for (index, measure) in measures.iter().enumerate().filter(|(_, measure)| measure.is_main()) {
        let means = plans.iter().map(|it| measure.show_mean(it.estimates[index], it.seeds));
        let differences =
            comparisons.iter().map(|it| measure.show_difference(it.differences[index], it.pairs));
        rows.push([measure.title()].into_iter().chain(means).chain(differences).collect());
    }
    columns(&rows)
}

fn cases(Findings { cases, measures, .. }: &Findings) -> String {
    let shown = || {
        measures.iter().enumerate().filter(|(_, it)| matches!(it, Measure::Success | Measure::Lost))
    };
    let mut rows =
        vec![Vec::from_iter(["Case".into()].into_iter().chain(shown().map(|(_, it)| it.title())))];
    for case in cases {
        let means =
            shown().map(|(index, measure)| measure.show_mean(case.estimates[index], case.seeds));
        rows.push([case.label.clone()].into_iter().chain(means).collect());
    }
    if (1..=MAX_CASES).contains(&cases.len()) { columns(&rows) } else { String::new() }
}
