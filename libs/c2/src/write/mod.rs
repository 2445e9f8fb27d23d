//! A writer for each dialect, and what they share.

pub(crate) mod c2sim;
pub(crate) mod cbml_reports;
pub(crate) mod ibml;
pub(crate) mod msdl;
mod time;
mod xml;

use std::collections::BTreeMap;

use sandtable_input::Diagnostic;

use crate::link::{Index, Tally};
use crate::model::{Documents, Graphic, Reference, Task, TaskDetail};
use crate::{Dialect, id_key};

/// The scenarios that an order is for, in which its references are looked up.
pub(crate) struct Setting<'a> {
    documents: &'a Documents,
    units: Index,
}

impl<'a> Setting<'a> {
    pub fn new(documents: &'a Documents) -> Self {
        Self { documents, units: Index::new(&documents.units) }
    }

    /// The id of the unit that is meant, if there is just one.
    fn unit(&self, text: &str) -> Option<&'a str> {
        match self.units.candidates(text) {
            [only] => Some(&self.documents.units[*only].id),
            _ => None,
        }
    }
}

/// One order of a document, with all of its tasks readable.
pub(crate) struct Draft<'a> {
    documents: &'a Documents,
    index: usize,
    setting: &'a Setting<'a>,
    /// By the key of each label. The order's own outrank the scenarios'.
    labelled: BTreeMap<uuid::Uuid, &'a Graphic>,
}

impl<'a> Draft<'a> {
    pub fn new(documents: &'a Documents, index: usize, setting: &'a Setting) -> Self {
        let own = documents.graphics.iter().filter(|graphic| graphic.order == Some(index));
        let all = own.chain(&setting.documents.graphics).rev();
        let labelled = all.flat_map(|it| it.labels.iter().map(move |label| (id_key(label), it)));
        Self { documents, index, setting, labelled: labelled.collect() }
    }

    fn tasks(&self) -> impl Iterator<Item = (&'a Task, &'a TaskDetail)> {
        let tasks = self.documents.orders[self.index].tasks.iter();
        tasks.filter_map(|task| Some((task, task.detail.as_ref().ok()?)))
    }

    /// A task is written once for each. A cancellation may have none, and is then written for `""`.
    fn taskees(task: &Task) -> impl Iterator<Item = &str> {
        let named = task.taskees.iter().map(|taskee| taskee.text.as_str());
        named.chain(task.taskees.is_empty().then_some(""))
    }

    fn graphics(&self) -> impl Iterator<Item = &'a Graphic> {
        graphics(self.documents, Some(self.index))
    }

    fn graphic(&self, reference: &Reference) -> Option<&'a Graphic> {
        self.labelled.get(&id_key(&reference.text)).copied()
    }

    /// The order's own id or, since each schema wants one, one that is made of its first task's.
    fn id(&self) -> String {
        let order = &self.documents.orders[self.index];
        let first = order.tasks.first().map_or("", |task| &task.id);
        order.heading.id.clone().unwrap_or_else(|| format!("ORDER {first}"))
    }
}

/// Those of an order, or of the scenarios. One with no point says nothing, and no schema allows it.
fn graphics(documents: &Documents, order: Option<usize>) -> impl Iterator<Item = &Graphic> {
    documents.graphics.iter().filter(move |it| it.order == order && !it.points.is_empty())
}

/// Its first label, or else one that is made of where it lies.
fn graphic_id(graphic: &Graphic) -> String {
    graphic.labels.first().cloned().unwrap_or_else(|| format!("{:?}", graphic.points))
}

/// What a dialect could not hold as it was, by what is to be said of that.
#[derive(Default)]
pub(crate) struct Losses(BTreeMap<&'static str, Tally>);

impl Losses {
    fn of_task(&mut self, task: &Task, flaw: &'static str) {
        self.0.entry(flaw).or_default().add(&task.id, &task.place);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn warn(self, dialect: Dialect, diagnostics: &mut Vec<Diagnostic>) {
        for (flaw, tally) in self.0 {
            tally.warn("task", &format!("in {} {flaw}", dialect.name()), diagnostics);
        }
    }
}
