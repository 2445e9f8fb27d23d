//! Joins the shards of a batch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sandtable_input::{Diagnostic, list_briefly, read_bytes};

use super::BatchFolder;
use super::folder::case_folder;
use super::ledger::Ledger;
use super::manifest::{Manifest, Shard};
use super::row::Fate;

struct Part<'a> {
    path: &'a Path,
    manifest: Manifest,
    shard: Shard,
    ledger: Ledger,
}

/// Puts the rows of every shard of one batch into a folder, which is then as if the batch had been played there.
pub fn merge(
    shards: &[PathBuf],
    out: &Path,
    replace: bool,
) -> Result<BatchFolder, Vec<Diagnostic>> {
    let parts = shards.iter().map(|path| Part::open(path)).collect::<Result<Vec<_>, _>>();
    let parts = parts.map_err(|error| vec![error])?;
    let Some(first) = parts.first() else {
        return Err(vec![Diagnostic::error("there is no shard to merge")]);
    };
    let strangers = Vec::from_iter(parts.iter().filter_map(|part| part.differs_from(first)));
    let faults =
        if strangers.is_empty() { gaps_and_doubles(&parts, first.shard.of) } else { strangers };
    if !faults.is_empty() {
        return Err(faults);
    }
    join(&parts, out, replace).map_err(|error| vec![error])
}

fn join(parts: &[Part], out: &Path, replace: bool) -> Result<BatchFolder, Diagnostic> {
    let first = &parts[0];
    if parts.iter().any(|part| part.path.canonicalize().ok() == out.canonicalize().ok()) {
        return Err(Diagnostic::error(format!("{} is one of the shards", out.display()))
            .help("name another folder"));
    }
    let mut whole = first.manifest.clone();
    whole.shard = None;
    let files = |index: usize| {
        let names = whole.cases[index]
            .files
            .keys()
            .filter_map(|name| Path::new(name).file_name()?.to_str());
        let read = |name: &str| read_bytes(&case_folder(first.path, index + 1).join(name));
        names.map(|name| Ok((name.into(), read(name)?.into()))).collect()
    };
    let mut folder = BatchFolder::claim_for(out, &whole, replace, &files)?;
    for row in parts.iter().flat_map(|part| part.ledger.rows()) {
        let row = row?;
        // A shard may have been played again since an earlier merge, with a CGF that has changed.
        let is_news = match (folder.ledger.row((row.case, row.seed))?.map(|it| it.fate), &row.fate)
        {
            (Some(Fate::Done(_)), Fate::Failed(_)) => false,
            (held, fate) => held.as_ref() != Some(fate),
        };
        if is_news {
            folder.ledger.append(&row)?;
        }
    }
    Ok(folder)
}

fn gaps_and_doubles(parts: &[Part], count: u64) -> Vec<Diagnostic> {
    let (mut faults, mut by_number) = (Vec::new(), BTreeMap::new());
    for Part { path, manifest, shard, ledger } in parts {
        if let Some(twin) = by_number.insert(shard.number, path) {
            let (twin, path) = (twin.display(), path.display());
            faults.push(Diagnostic::error(format!(
                "shard {shard} is given twice: {twin} and {path}"
            )));
        }
        let (held, all) = (ledger.runs().len(), manifest.seeds().count() * manifest.cases.len());
        if held < all {
            let message =
                format!("shard {shard}, in {}, has only {held} of its {all} runs", path.display());
            faults.push(
                Diagnostic::error(message)
                    .help("give its command again, which plays what is missing"),
            );
        }
    }
    /// No scheduler has arrays as long.
    const MOST_LISTED: usize = 100_000;
    let missing = (1..=count).filter(|number| !by_number.contains_key(number)).take(MOST_LISTED);
    let missing = Vec::from_iter(missing.map(|number| Shard { number, of: count }.to_string()));
    if !missing.is_empty() {
        faults.push(Diagnostic::error(format!(
            "missing shards: {}",
            list_briefly(&missing).replace('"', "")
        )));
    }
    faults
}

impl<'a> Part<'a> {
    fn open(path: &'a Path) -> Result<Self, Diagnostic> {
        let manifest =
            Manifest::read(path).map_err(|it| it.help("give the folders of a batch's shards"))?;
        let shard = manifest.shard.ok_or_else(|| {
            Diagnostic::error(format!(
                "{} holds a whole batch, and no shard of one",
                path.display()
            ))
        })?;
        let mut ledger = Ledger::share(path)?;
        ledger.scan(&manifest)?;
        Ok(Self { path, manifest, shard, ledger })
    }

    fn differs_from(&self, first: &Self) -> Option<Diagnostic> {
        let (own, theirs) = (&self.manifest, &first.manifest);
        let cause = match own.difference(theirs) {
            Some(difference) => difference,
            None if own.runs != theirs.runs => {
                format!("it has --runs {}, and not {}", own.runs, theirs.runs)
            }
            None if self.shard.of != first.shard.of => {
                format!("it is one of {} shards, and not of {}", self.shard.of, first.shard.of)
            }
            None => return None,
        };
        let (own, theirs) = (self.path.display(), first.path.display());
        Some(Diagnostic::error(format!("{own} is not of the same batch as {theirs}: {cause}")))
    }
}
