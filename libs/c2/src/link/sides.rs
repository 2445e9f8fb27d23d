//! Which side each unit is on, and which sides fight.

use std::collections::BTreeMap;

use sandtable_input::Diagnostic;
use uuid::Uuid;

use super::Tally;
use super::units::Units;
use crate::id_key;
use crate::model::{self, Documents, Unit};
use crate::symbol::Affiliation;

const AFFILIATIONS: [Affiliation; 3] =
    [Affiliation::Friendly, Affiliation::Hostile, Affiliation::Neutral];

/// More sides and forces than this make no scenario.
const MAX_DECLARED: usize = 1000;

pub(super) struct Side {
    pub name: String,
    pub affiliation: Option<Affiliation>,
}

pub(super) struct Sides {
    pub all: Vec<Side>,
    /// The index of each unit's side.
    pub of_unit: Vec<usize>,
    /// What the scenario says of each pair, lower index first.
    hostile: BTreeMap<(usize, usize), bool>,
}

impl Sides {
    /// A unit's side comes from its own link, then its symbol, then its superior.
    pub fn new(
        documents: &Documents,
        units: &Units,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        if documents.sides.len() > MAX_DECLARED {
            return Err(Diagnostic::error(format!(
                "the scenario has more than {MAX_DECLARED} sides"
            )));
        }
        let by_id = top_sides(&documents.sides);
        let by_name =
            documents.sides.iter().rev().map(|side| (id_key(&side.name), by_id[&id_key(&side.id)]));
        let by_name = BTreeMap::from_iter(by_name);
        let declared = |id: &Option<String>| by_id.get(&id_key(id.as_ref()?)).copied();
        // A later scenario may know a side only by its name, and give that as its id.
        let named = |name: &Option<String>| by_name.get(&id_key(name.as_ref()?)).copied();
        let linked: Vec<_> = units
            .all
            .iter()
            .map(|u| named(&u.side).or(declared(&u.side)).or(declared(&u.superior)))
            .collect();
        let mut sides =
            Self { all: Vec::new(), of_unit: vec![0; linked.len()], hostile: BTreeMap::new() };
        for (index, side) in documents.sides.iter().enumerate() {
            let members = units.all.iter().zip(&linked).filter(|(_, side)| **side == Some(index));
            let affiliation =
                side.affiliation.or_else(|| prevailing(members.map(|(unit, _)| unit)));
            sides.all.push(Side { name: side.name.clone(), affiliation });
            for (other, relation) in &side.relations {
                if let (Some(&a), Some(&b)) =
                    (by_id.get(&id_key(&side.id)), by_id.get(&id_key(other)))
                {
                    *sides.hostile.entry((a.min(b), a.max(b))).or_default() |=
                        *relation == Affiliation::Hostile;
                }
            }
        }
        let (mut by_symbol, mut unknown) = (Tally::default(), Tally::default());
        for &index in &units.top_down {
            let (unit, above) =
                (&units.all[index], units.superiors[index].map(|s| sides.of_unit[s]));
            sides.of_unit[index] = match (linked[index], unit.symbol.affiliation(), above) {
                (Some(side), ..) | (None, None, Some(side)) => side,
                (None, stated, Some(side)) if sides.all[side].affiliation == stated => side,
                (None, Some(affiliation), _) => {
                    if !documents.sides.is_empty() {
                        by_symbol.add(&unit.name, &unit.place);
                    }
                    sides.of_affiliation(affiliation)
                }
                (None, None, None) => {
                    unknown.add(&unit.name, &unit.place);
                    sides.of_affiliation(Affiliation::Neutral)
                }
            };
        }
        by_symbol.warn(
            "unit",
            "linked to none of the scenario's sides, given one by symbol",
            diagnostics,
        );
        unknown.warn(
            "unit",
            "with no side in any link or symbol, taken to be neutral",
            diagnostics,
        );
        Ok(sides)
    }

    /// The first side of an affiliation, which is made if there is none.
    fn of_affiliation(&mut self, affiliation: Affiliation) -> usize {
        self.all.iter().position(|side| side.affiliation == Some(affiliation)).unwrap_or_else(
            || {
                self.all.push(Side {
                    name: format!("{affiliation:?}"),
                    affiliation: Some(affiliation),
                });
                self.all.len() - 1
            },
        )
    }

    /// Friendly and hostile fight unless the scenario says otherwise. Hostility on one side is enough.
    pub fn fight(&self, a: usize, b: usize) -> bool {
        let pair = [self.all[a].affiliation, self.all[b].affiliation];
        let opposed = pair.contains(&Some(Affiliation::Friendly))
            && pair.contains(&Some(Affiliation::Hostile));
        a != b && self.hostile.get(&(a.min(b), a.max(b))).copied().unwrap_or(opposed)
    }
}

/// For the id of each side or force, the side at the top of its allegiances.
pub(crate) fn top_sides(sides: &[model::Side]) -> BTreeMap<Uuid, usize> {
    let ids = sides.iter().enumerate().rev().map(|(index, side)| (id_key(&side.id), index));
    let first: BTreeMap<_, _> = ids.collect();
    let above = |&index: &usize| first.get(&id_key(sides[index].allegiance.as_ref()?)).copied();
    // Allegiances that go round in a circle leave a side on its own.
    let top = |index| {
        std::iter::successors(Some(index), above).take(sides.len()).find(|i| above(i).is_none())
    };
    first.iter().map(|(id, &index)| (*id, top(index).unwrap_or(index))).collect()
}

/// The affiliation that most of the units' symbols have.
fn prevailing<'a>(units: impl Iterator<Item = &'a Unit>) -> Option<Affiliation> {
    let stated: Vec<_> = units.filter_map(|unit| unit.symbol.affiliation()).collect();
    let count =
        |affiliation: &Affiliation| stated.iter().filter(|&stated| stated == affiliation).count();
    AFFILIATIONS.into_iter().rev().max_by_key(count).filter(|_| !stated.is_empty())
}
