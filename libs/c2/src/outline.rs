//! What one document is, before it is linked to any other.

use sandtable_input::{Diagnostic, Source, fold};

use crate::model::Documents;
use crate::read;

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
    /// What it is and its dialect, such as `MSDL`, if that can be told.
    pub identity: Option<(Kind, &'static str)>,
    /// How many units, items of equipment and tasks it has, unless it could not be read.
    pub counts: Option<[usize; 3]>,
    /// What is wrong with it by itself, and what was assumed or ignored.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it can be linked to others. A fault in one task does not keep it from that.
    pub is_sound: bool,
}

impl Outline {
    /// Reads a document alone.
    pub fn read(source: &Source) -> Self {
        let mut documents = Documents::default();
        let body = read::document(source, &mut documents);
        let Documents { units, orders, warnings, errors, .. } = documents;
        let (items, is_sound) =
            (units.iter().filter(|unit| unit.item.is_some()).count(), errors.is_empty());
        let tasks = orders.iter().flat_map(|order| &order.tasks);
        let faults =
            tasks.clone().filter_map(|task| Some(task.refusal(task.detail.as_ref().err()?)));
        Self {
            identity: body.or_else(|| read::guess(source)).map(|body| (body.kind, body.dialect)),
            counts: body.map(|_| [units.len() - items, items, tasks.count()]),
            diagnostics: fold(errors.into_iter().chain(faults).chain(warnings)),
            is_sound,
        }
    }
}
