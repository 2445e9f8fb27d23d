//! The case base, as the planner's user is told of it.

use std::path::Path;

use sandtable_cigar::{Case, CaseBase, CaseBaseError, Source};
use sandtable_input::Diagnostic;
use sandtable_planner::Searcher;

use super::Watcher;
use super::referee::Referee;

pub(super) fn open(path: &Path, watcher: &Watcher) -> Result<CaseBase, Diagnostic> {
    let base = CaseBase::open(path).map_err(unusable)?;
    if base.is_torn() {
        let message = format!(
            "{} ends in a case that was not written whole, which is dropped",
            path.display()
        );
        (watcher.warn)(Diagnostic::warning(message));
    }
    Ok(base)
}

/// What searches have found for this very problem is left out, so that the same command gives the same order.
pub(super) fn usable(all: &[Case], searcher: &Searcher<Referee>, watcher: &Watcher) -> Vec<Case> {
    let (fitting, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| it.fits(searcher.courses.encoding()));
    if !others.is_empty() {
        let message = format!(
            "cases that are for another number of tasks or units are skipped: {}",
            others.len()
        );
        (watcher.warn)(Diagnostic::warning(message));
    }
    fitting
        .into_iter()
        .filter(|it| it.source == Source::Person || it.problem != searcher.name)
        .cloned()
        .collect()
}

pub(super) fn unusable(error: CaseBaseError) -> Diagnostic {
    Diagnostic::error(error.to_string()).help("mend it, or name another file with --cases")
}
