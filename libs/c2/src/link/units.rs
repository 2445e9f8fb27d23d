//! Finding units, and their chain of command.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_input::Diagnostic;
use uuid::Uuid;

use super::Tally;
use crate::id_key;
use crate::model::{Documents, Reference, Unit};

/// Deeper than any army's chain of command.
const MAX_DEPTH: usize = 128;

/// A likely name is sought among so many units, so that many wrong names do not take for ever.
const MAX_SUGGESTED: usize = 500;

pub(super) struct Units<'a> {
    pub all: &'a [Unit],
    /// The index of each unit's superior.
    pub superiors: Vec<Option<usize>>,
    /// Every index, with each superior before its subordinates and otherwise in document order.
    pub top_down: Vec<usize>,
    index: Index,
}

/// The units that have each id and each name.
pub(crate) struct Index {
    by_id: BTreeMap<Uuid, Vec<usize>>,
    by_name: BTreeMap<Uuid, Vec<usize>>,
}

impl Index {
    pub fn new(all: &[Unit]) -> Self {
        let mut index = Self { by_id: BTreeMap::new(), by_name: BTreeMap::new() };
        for (number, unit) in all.iter().enumerate() {
            index.by_id.entry(id_key(&unit.id)).or_default().push(number);
            index.by_name.entry(id_key(&unit.name)).or_default().push(number);
        }
        index
    }

    pub fn candidates(&self, text: &str) -> &[usize] {
        let key = id_key(text);
        self.by_id.get(&key).or(self.by_name.get(&key)).map_or(&[], Vec::as_slice)
    }

    /// The one unit that is meant. `opening` says by what, as in `task T is for`.
    pub fn only(&self, all: &[Unit], text: &str, opening: &str) -> Result<usize, Diagnostic> {
        let wrong = |cause: String| Diagnostic::error(format!("{opening} unit {text:?}, {cause}"));
        match self.candidates(text) {
            [only] => Ok(*only),
            [] => {
                let known =
                    all.iter().take(MAX_SUGGESTED).flat_map(|unit| [unit.name.as_str(), &unit.id]);
                Err(wrong("which the scenario does not have".into()).suggest(text, known))
            }
            several => Err(wrong(format!("but {} units have that name", several.len()))
                .help(format!("give the id, such as {:?}", all[several[0]].id))),
        }
    }
}

impl<'a> Units<'a> {
    pub fn new(
        documents: &'a Documents,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let all = &documents.units[..];
        let index = Index::new(all);
        let twins = index.by_id.values().filter_map(|units| units.first_chunk());
        if let Some(&[first, second]) = twins.min_by_key(|[_, second]| *second) {
            let message = format!(
                "the id {:?} is also that of the unit at {}",
                all[second].id, all[first].place
            );
            return Err(Diagnostic::error(message)
                .at(all[second].place.clone())
                .help("give each unit its own id"));
        }
        let by_id = &index.by_id;
        let sides: BTreeSet<_> = documents.sides.iter().map(|side| id_key(&side.id)).collect();
        let mut dangling = Tally::default();
        let mut superior = |(index, unit): (usize, &Unit)| {
            let id = id_key(unit.superior.as_ref()?);
            if !by_id.contains_key(&id) && !sides.contains(&id) {
                dangling.add(&unit.name, &unit.place);
            }
            by_id.get(&id).map(|units| units[0]).filter(|&superior| superior != index)
        };
        let superiors: Vec<_> = all.iter().enumerate().map(&mut superior).collect();
        dangling.warn(
            "unit",
            "whose superior is not in the scenario, taken to have none",
            diagnostics,
        );
        Ok(Self { top_down: top_down(all, &superiors)?, all, superiors, index })
    }

    /// The units above one, from its superior up.
    pub fn above(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.superiors[index], |&superior| self.superiors[superior])
    }

    /// The units that an order could mean: the one with that id or, failing that, those of that name.
    pub fn candidates(&self, text: &str) -> &[usize] {
        self.index.candidates(text)
    }

    /// The one unit that is meant. `opening` says by what.
    pub fn only(&self, text: &str, opening: &str) -> Result<usize, Diagnostic> {
        self.index.only(self.all, text, opening)
    }

    /// The one unit that a task is for.
    pub fn taskee(&self, task: &str, taskee: &Reference) -> Result<usize, Diagnostic> {
        self.only(&taskee.text, &format!("task {task} is for"))
            .map_err(|error| error.at(taskee.place.clone()))
    }
}

fn top_down(units: &[Unit], superiors: &[Option<usize>]) -> Result<Vec<usize>, Diagnostic> {
    let mut subordinates = vec![Vec::new(); units.len()];
    let mut stack = Vec::new();
    for (index, superior) in superiors.iter().enumerate().rev() {
        match superior {
            Some(superior) => subordinates[*superior].push(index),
            None => stack.push((index, 0)),
        }
    }
    let (mut order, mut reached) = (Vec::new(), vec![false; units.len()]);
    while let Some((index, depth)) = stack.pop() {
        order.push(index);
        reached[index] = true;
        stack.extend(
            subordinates[index].iter().filter(|_| depth < MAX_DEPTH).map(|&next| (next, depth + 1)),
        );
    }
    match units.iter().zip(reached).find(|(_, reached)| !reached) {
        None => Ok(order),
        Some((unit, _)) => Err(Diagnostic::error(format!(
            "the chain of command above {:?} goes round in a circle, or is over {MAX_DEPTH} deep",
            unit.name
        ))
        .at(unit.place.clone())),
    }
}
