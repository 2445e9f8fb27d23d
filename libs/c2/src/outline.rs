//! What one document is, before it is linked to any other.

use sandtable_input::xml::{Element, Tree};
use sandtable_input::{Diagnostic, Source, fold};
use xxhash_rust::xxh3::Xxh3Default;

use crate::model::Documents;
use crate::{Command, Dialect, read};

/// What a document is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It sets forces up, and may hold orders too.
    Scenario,
    /// It gives them tasks.
    Order,
    /// It tells of them.
    Report,
    /// It starts, pauses or stops an exercise.
    Command,
}

impl Kind {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Order => "order",
            Self::Report => "report",
            Self::Command => "command",
        }
    }
}

/// One document, with none of its references resolved.
#[derive(Clone, Debug)]
pub struct Outline {
    /// What it is and its dialect, if that can be told.
    pub identity: Option<(Kind, Dialect)>,
    /// Whether it is XML, of whatever kind.
    pub is_well_formed: bool,
    /// The kind of each body in it, and what is the same for two that say the same, whatever their envelopes,
    /// prefixes, layout and encodings. A command may well be given twice, so it has that only by its
    /// message's id.
    pub bodies: Vec<(Kind, Option<u128>)>,
    /// The id of each task, and of each that one replaces.
    pub task_ids: Vec<String>,
    /// How many units, items of equipment and tasks it has, unless it could not be read.
    pub counts: Option<[usize; 3]>,
    /// Whether any of those units has a position.
    pub has_positions: bool,
    /// How many reports it has.
    pub reports: usize,
    /// Its system command.
    pub command: Option<Command>,
    /// What is wrong with it by itself, and what was assumed or ignored.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it can be linked to others. A fault in one task does not keep it from that.
    pub is_sound: bool,
}

impl Outline {
    /// Reads a document alone.
    pub fn read(source: &Source) -> Self {
        let mut documents = Documents::default();
        let tree = documents.note(Tree::parse(source));
        let body = tree.as_ref().and_then(|tree| read::tree(tree, &mut documents));
        let Documents { units, orders, reports, commands, warnings, errors, .. } = documents;
        let (items, is_sound) =
            (units.iter().filter(|unit| unit.item.is_some()).count(), errors.is_empty());
        let tasks = orders.iter().flat_map(|order| &order.tasks);
        let faults =
            tasks.clone().filter_map(|task| Some(task.refusal(task.detail.as_ref().err()?)));
        Self {
            identity: body.or_else(|| read::guess(source)),
            is_well_formed: tree.is_some(),
            bodies: tree.map(|tree| fingerprints(tree.root())).unwrap_or_default(),
            task_ids: tasks
                .clone()
                .flat_map(|task| {
                    let amended = task.detail.as_ref().ok().and_then(|it| it.amends.as_ref());
                    [&task.id].into_iter().chain(amended.map(|it| &it.text)).cloned()
                })
                .collect(),
            has_positions: units.iter().any(|unit| unit.position.is_some()),
            reports: reports.len(),
            command: commands.into_iter().next(),
            counts: body.map(|_| [units.len() - items, items, tasks.count()]),
            diagnostics: fold(errors.into_iter().chain(faults).chain(warnings)),
            is_sound,
        }
    }
}

fn fingerprints(root: Element) -> Vec<(Kind, Option<u128>)> {
    let bodies = read::bodies(root).into_iter();
    bodies.map(|(element, body)| (body.kind, fingerprint(root, element, body.kind))).collect()
}

fn fingerprint(root: Element, body: Element, kind: Kind) -> Option<u128> {
    let mut hash = Xxh3Default::new();
    if kind == Kind::Command {
        hash.update(root.find_text("MessageID")?.as_bytes());
    }
    for element in body.descendants() {
        // Only the attributes that number things say anything. The others are of namespaces.
        let values = element.attributes().map(|(_, value)| value);
        let numbers = values.filter(|value| value.parse::<f64>().is_ok());
        for part in [element.name(), element.text()].into_iter().chain(numbers) {
            hash.update(part.as_bytes());
            hash.update(&[0]);
        }
    }
    Some(hash.digest128())
}
