//! The small notations inside the OMT's text fields.

use std::ops::RangeInclusive;

/// The most elements that the count of an `HLAvariableArray` can say.
const MAX_ELEMENTS: usize = i32::MAX as usize;

pub(super) const DYNAMIC: RangeInclusive<usize> = 0..=MAX_ELEMENTS;

/// How the RPR FOM's notes begin that give the length of a lengthless array.
const LENGTH_NOTE: &str = "RPRlengthlessArrayLength";

/// Reads `3`, `Dynamic` or `[1..8]`. The dimensions of a list such as `3, 3` are multiplied.
pub(super) fn cardinality(text: &str) -> Option<RangeInclusive<usize>> {
    let bound = |text: &str| text.trim().parse::<u64>().ok().map(|n| n.min(MAX_ELEMENTS as u64));
    let times = |a: usize, b: u64| a.saturating_mul(b as usize).min(MAX_ELEMENTS);
    text.split(',').try_fold(1..=1, |all, dimension| {
        let dimension = dimension.trim().trim_matches(['[', ']']);
        let (least, most) = match dimension.split_once("..") {
            Some((least, most)) => (bound(least)?, bound(most)?),
            None if dimension.eq_ignore_ascii_case("Dynamic") => (0, MAX_ELEMENTS as u64),
            None => (bound(dimension)?, bound(dimension)?),
        };
        (least <= most).then(|| times(*all.start(), least)..=times(*all.end(), most))
    })
}

/// Reads a list of decimal or hexadecimal integers.
pub(super) fn integers(text: &str) -> impl Iterator<Item = Option<i128>> {
    text.split(',').flat_map(str::split_whitespace).map(|word| {
        match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => word.parse().ok(),
        }
    })
}

/// Splits `[A .. C], E` into `A..C` and `E`.
pub(super) fn selectors(text: &str) -> impl Iterator<Item = String> {
    let tidy = |item: &str| {
        let ends = item.trim().trim_matches(['[', ']']).split("..");
        ends.map(str::trim).collect::<Vec<_>>().join("..")
    };
    text.split(',').map(tidy).filter(|selector| !selector.is_empty())
}

/// The formula in a note such as `RPRlengthlessArrayLength=Order*Order+1`.
pub(super) fn length_formula(note: &str) -> Option<String> {
    let formula = note.split_once(LENGTH_NOTE)?.1.trim_start().strip_prefix('=')?;
    Some(formula.split_whitespace().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cardinality_is_a_number_a_range_or_dynamic() {
        assert_eq!(cardinality("3, 4"), Some(12..=12));
        assert_eq!(cardinality("[1 .. 8]"), Some(1..=8));
        assert_eq!(cardinality("dynamic"), Some(DYNAMIC));
        assert_eq!((cardinality("[8..1]"), cardinality("many")), (None, None));
    }
}
