//! Short texts by which two ends tell whether they mean the same federation.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_128;

/// By what each stands for: the name of a file, or of a setting.
pub type Marks = BTreeMap<String, String>;

const SEED: &str = "the seed";
/// Begins the mark of a file, which means nothing to a reader.
const HASH: &str = "xxh3:";

/// Those of a seed and some files.
pub fn marks_of<'a>(seed: u64, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Marks {
    let files = files.into_iter().map(|(name, contents)| (name.into(), mark_of(contents)));
    files.chain([(SEED.into(), seed.to_string())]).collect()
}

/// That of something too long to show.
pub fn mark_of(contents: &[u8]) -> String {
    format!("{HASH}{:032x}", xxh3_128(contents))
}

/// In words, how those that are `found` depart from a federation's `own`, if they do.
pub(crate) fn differences(own: &Marks, found: &Marks) -> Option<String> {
    let describe = |(name, found): (&String, &String)| match own.get(name) {
        Some(own) if own == found => None,
        Some(own) if own.starts_with(HASH) => Some(format!("{name} differs")),
        Some(own) => Some(format!("{name} is {found}, and the broker's is {own}")),
        None => Some(format!("the broker has no {name}")),
    };
    let all = Vec::from_iter(found.iter().filter_map(describe));
    (!all.is_empty()).then(|| all.join("; "))
}
