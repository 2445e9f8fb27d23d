//! `runs.csv`: a row for each run, by case and then by seed.

use std::path::Path;

use sandtable_input::Diagnostic;

use super::Measure;
use super::ledger::Ledger;
use super::manifest::Manifest;
use super::row::{Fate, Row};

pub(super) const TABLE_FILE: &str = "runs.csv";

pub(super) fn write(
    path: &Path,
    manifest: &Manifest,
    measures: &[Measure],
    ledger: &Ledger,
) -> Result<(), Diagnostic> {
    let unwritten = |error: csv::Error| Diagnostic::io("write", path, &error);
    let mut writer = csv::Writer::from_path(path).map_err(unwritten)?;
    let keys = manifest.cases[0].settings.iter().map(|(key, _)| key.clone());
    let heading = ["case".into(), "plan".into()].into_iter().chain(keys);
    let heading =
        heading.chain(["seed".into(), "digest".into()]).chain(measures.iter().map(Measure::column));
    writer
        .write_record(heading.chain(["shortfalls".into(), "error".into()]).map(as_text))
        .map_err(unwritten)?;
    for row in ledger.rows() {
        writer
            .write_record(cells(row?, manifest, measures).into_iter().map(as_text))
            .map_err(unwritten)?;
    }
    writer.flush().map_err(|error| Diagnostic::io("write", path, &error))
}

fn cells(Row { case, seed, fate }: Row, manifest: &Manifest, measures: &[Measure]) -> Vec<String> {
    let entry = &manifest.cases[case - 1];
    let (figures, error) = match fate {
        Fate::Done(figures) => (Some(figures), String::new()),
        Fate::Failed(cause) => (None, cause),
    };
    let mut cells = vec![case.to_string(), entry.plan.clone()];
    cells.extend(entry.settings.iter().map(|(_, value)| value.clone()));
    cells.extend([
        seed.to_string(),
        figures.as_ref().map(|it| it.digest.clone()).unwrap_or_default(),
    ]);
    let value = |measure: &Measure| Some(measure.of(figures.as_ref()?)?.to_string());
    cells.extend(measures.iter().map(|measure| value(measure).unwrap_or_default()));
    cells.extend([figures.map(|it| it.shortfalls.join("; ")).unwrap_or_default(), error]);
    cells
}

/// A spreadsheet would take a name that begins so for a formula.
fn as_text(cell: String) -> String {
    let is_formula =
        cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}
