use std::time::Duration;

use jiff::Timestamp;
use sandtable_input::xml::Tree;
use sandtable_input::{Diagnostic, Place, Source};
use sandtable_proto::c2;

use crate::model::Documents;
use crate::{link, read};

/// Scenarios and orders with every reference resolved.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The date and time that logical time counts from.
    pub start: Timestamp,
    /// The sides that have units on the map.
    pub sides: Vec<Side>,
    /// One for each ordered task and taskee, in document order. A task's number is its index here.
    pub tasks: Vec<OrderedTask>,
    /// What was assumed or ignored, and an error for each task that is at fault.
    pub diagnostics: Vec<Diagnostic>,
}

/// One side's part of a [`Plan`].
#[derive(Clone, Debug)]
pub struct Side {
    /// Its name in the scenario.
    pub name: String,
    /// A name of ours that is safe in a path, such as `blue` or `red-2`.
    pub key: String,
    /// Its units.
    pub scenario: c2::Scenario,
    /// Its tasks, without the refused ones.
    pub order: c2::Order,
    /// Its fragmentary orders, earliest first, each with how long after the start it is issued.
    pub fragments: Vec<(Duration, c2::Order)>,
}

impl Side {
    /// The tasks of all its orders.
    pub fn tasks(&self) -> impl Iterator<Item = &c2::Task> {
        self.order.tasks.iter().chain(self.fragments.iter().flat_map(|(_, order)| &order.tasks))
    }
}

/// A fragmentary order that is to be issued during the run.
#[derive(Clone)]
pub struct Fragment {
    /// How long after the start.
    pub issued: Duration,
    /// A document with tasks that are new, or that replace or cancel earlier ones.
    pub order: Option<Source>,
    /// The ids of more tasks to cancel, each with where it is written.
    pub cancelled: Vec<(String, Place)>,
}

/// A task for one taskee, as the results list it.
#[derive(Clone, Debug)]
pub struct OrderedTask {
    /// Its id in the order.
    pub id: String,
    /// The id of the taskee or, if the scenario has no such unit, what the order calls it.
    pub unit: String,
    /// As ordered.
    pub verb: String,
    /// Where it stands in the order.
    pub place: Place,
    /// Why it cannot be given to the taskee.
    pub refusal: Option<String>,
}

/// What one document is, before it is linked to any other.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Whether it holds a scenario, as opposed to orders alone.
    pub is_scenario: bool,
    /// `MSDL`, `IBML09` or `C2SIM`.
    pub dialect: &'static str,
    /// What was assumed or ignored in reading it.
    pub warnings: Vec<Diagnostic>,
}

impl Plan {
    /// Reads one document alone, and resolves none of its references.
    pub fn outline(source: &Source) -> Result<Outline, Diagnostic> {
        let mut documents = Documents::default();
        read::document(source, &mut documents)?;
        let tree = Tree::parse(source)?;
        let holds = |name| tree.root().name() == name || tree.root().find(name).is_some();
        let dialects = [("MilitaryScenario", "MSDL"), ("OrderPush", "IBML09")];
        let dialect = dialects.into_iter().find(|&(body, _)| holds(body));
        Ok(Outline {
            is_scenario: !documents.scenarios.is_empty(),
            dialect: dialect.map_or("C2SIM", |(_, dialect)| dialect),
            warnings: documents.warnings,
        })
    }

    /// Reads scenario and order documents, in any order. A fault in one task refuses that task; any
    /// other fault is an error, and all of those are returned together.
    pub fn read(sources: &[Source]) -> Result<Self, Vec<Diagnostic>> {
        Self::read_with(sources, Vec::new())
    }

    /// Like [`Plan::read`], with fragmentary orders in any order.
    pub fn read_with(
        sources: &[Source],
        mut fragments: Vec<Fragment>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut documents = Documents::default();
        let mut errors: Vec<_> =
            sources.iter().filter_map(|s| read::document(s, &mut documents).err()).collect();
        fragments.sort_by_key(|fragment| fragment.issued);
        errors.extend(fragments.iter().filter_map(|f| read::fragment(f, &mut documents).err()));
        if !errors.is_empty() {
            return Err(errors);
        }
        link::link(documents).map_err(|error| vec![error])
    }
}
