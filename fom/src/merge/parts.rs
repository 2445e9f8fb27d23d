//! The one rule for the lists that several modules may give: a class's members, an enumeration's
//! enumerators and a variant record's alternatives.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_input::{Diagnostic, Place};

use crate::omt::Member;
use crate::shape::{Alternative, Enumerator};

pub(super) trait Part: Clone {
    const NOUN: &str;

    fn name(&self) -> &str;

    /// Takes in a repeat of itself, unless the two disagree.
    fn absorb(&mut self, repeat: &Self, owner: &str) -> Result<(), Diagnostic>;
}

/// The parts that one module gives. With none, it is only scaffolding.
pub(super) struct List<'a, P> {
    pub parts: &'a [P],
    pub place: &'a Place,
    /// Whether it may add to the other lists, as opposed to only repeating them.
    pub extends: bool,
}

impl<'a, P: Part> List<'a, P> {
    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a, P> {
        self.parts.iter().map(P::name)
    }
}

/// The parts of `owner` in their declared order, those of extensions last.
pub(super) fn unite<P: Part>(owner: &str, mut lists: Vec<List<P>>) -> Result<Vec<P>, Diagnostic> {
    lists.retain(|list| !list.parts.is_empty());
    lists.sort_by(|a, b| a.extends.cmp(&b.extends).then_with(|| a.names().cmp(b.names())));
    for repeat in lists.iter().skip(1).filter(|list| !list.extends) {
        require_same_names(owner, &lists[0], repeat)?;
    }
    let mut united = Vec::<P>::new();
    let mut indices = BTreeMap::new();
    for part in lists.iter().flat_map(|list| list.parts) {
        let index = *indices.entry(part.name()).or_insert(united.len());
        match united.get_mut(index) {
            Some(known) => known.absorb(part, owner)?,
            None => united.push(part.clone()),
        }
    }
    Ok(united)
}

fn require_same_names<P: Part>(
    owner: &str,
    first: &List<P>,
    repeat: &List<P>,
) -> Result<(), Diagnostic> {
    let [there, here] = [first, repeat].map(|list| list.names().collect::<BTreeSet<_>>());
    let only_here = here.difference(&there).map(|name| (name, "here"));
    let only_there = there.difference(&here).map(|name| (name, "there"));
    let Some((name, side)) = only_here.chain(only_there).next() else { return Ok(()) };
    let (noun, other) = (P::NOUN, first.place);
    let message = format!("{owner} has other {noun}s here than at {other}: {name} is only {side}");
    Err(Diagnostic::error(message)
        .at(repeat.place.clone())
        .help("make the two the same, or leave one of the modules out"))
}

impl Part for Member {
    const NOUN: &str = "member";

    fn name(&self) -> &str {
        &self.name
    }

    fn absorb(&mut self, repeat: &Self, owner: &str) -> Result<(), Diagnostic> {
        match (&self.data_type, &repeat.data_type) {
            (Some(there), Some(here)) if there != here => {
                let message = format!(
                    "{} of {owner} has the data type {} here, but {} at {}",
                    self.name, here.name, there.name, self.place
                );
                return Err(Diagnostic::error(message).at(repeat.place.clone()));
            }
            (None, Some(_)) => *self = repeat.clone(),
            _ => {}
        }
        Ok(())
    }
}

impl Part for Enumerator {
    const NOUN: &str = "enumerator";

    fn name(&self) -> &str {
        &self.name
    }

    fn absorb(&mut self, repeat: &Self, owner: &str) -> Result<(), Diagnostic> {
        if self.values == repeat.values {
            return Ok(());
        }
        let Self { name, place, .. } = self;
        let message = format!("{name} of {owner} has another value here than at {place}");
        Err(Diagnostic::error(message).at(repeat.place.clone()))
    }
}

impl Part for Alternative {
    const NOUN: &str = "alternative";

    #[expect(clippy::misnamed_getters, reason = "alternatives are told apart by their selectors")]
    fn name(&self) -> &str {
        &self.selector
    }

    fn absorb(&mut self, repeat: &Self, owner: &str) -> Result<(), Diagnostic> {
        if self.data_type == repeat.data_type
            && (self.name == repeat.name || self.data_type.is_none())
        {
            return Ok(());
        }
        let Self { selector, place, .. } = self;
        let message =
            format!("{owner} has another alternative for {selector} here than at {place}");
        Err(Diagnostic::error(message).at(repeat.place.clone()))
    }
}
