use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use sandtable_input::{Diagnostic, Place, Source, fold};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2;

use crate::model::Documents;
use crate::{Affiliation, Dialect, link, read};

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
    /// What that colour stands for.
    pub affiliation: Affiliation,
    /// That of its first order, or else of any side's, or else of the scenario.
    pub dialect: Dialect,
    /// Its units.
    pub scenario: c2::Scenario,
    /// Its tasks, without the refused ones.
    pub order: c2::Order,
    /// Its fragmentary orders, earliest first.
    pub fragments: Vec<(Issue, c2::Order)>,
}

impl Side {
    /// The tasks of all its orders.
    pub fn tasks(&self) -> impl Iterator<Item = &c2::Task> {
        self.order.tasks.iter().chain(self.fragments.iter().flat_map(|(_, order)| &order.tasks))
    }
}

/// When a fragmentary order is issued. Orders for which this is equal are read as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Issue {
    /// How long after the start.
    pub after: Duration,
    /// Zero for an order that the exercise has from the start. Those that come during the run count from
    /// one, and change nothing in the plan of what was issued before them.
    pub serial: usize,
}

/// A fragmentary order that is to be issued during the run.
#[derive(Clone)]
pub struct Fragment {
    /// When.
    pub issued: Issue,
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
    /// Set if that is a fragmentary one.
    pub issued: Option<Issue>,
    /// The index of its taskee's side or, failing that, of its order's other tasks'.
    pub side: Option<usize>,
    /// Why it cannot be given to the taskee.
    pub refusal: Option<String>,
}

/// What an exercise adds to its documents, or changes in them.
#[derive(Default)]
pub struct Amendments {
    /// In any order.
    pub fragments: Vec<Fragment>,
    /// A later one outranks an earlier.
    pub overrides: Vec<Override>,
}

/// Something to be taken as other than the documents say.
pub struct Override {
    /// What it is for.
    pub subject: Subject,
    /// Where it is written.
    pub place: Place,
    /// The id or name of the unit's superior. It is empty for none.
    pub superior: Option<String>,
    /// What the numbers of vehicles are multiplied by.
    pub strength: Option<f64>,
    /// Rules of engagement that outrank any order's.
    pub rules: Option<RulesOfEngagement>,
}

/// What an [`Override`] is for.
pub enum Subject {
    /// The unit with this id or name, and those below it.
    Unit(String),
    /// Every unit of the side with this name or key.
    Side(String),
}

impl Plan {
    /// The index of the side with a name or, failing that, a key. Letter case does not count.
    pub fn side(&self, wanted: &str) -> Result<usize, Diagnostic> {
        find_side(&self.sides, wanted)
    }

    /// Reads scenario and order documents, in any order. A fault in one task refuses that task; any
    /// other fault is an error, and all of those are returned together.
    pub fn read(sources: &[Source]) -> Result<Self, Vec<Diagnostic>> {
        Self::read_with(sources, Amendments::default())
    }

    /// Like [`Plan::read`], for an exercise that adds to its documents.
    pub fn read_with(sources: &[Source], amendments: Amendments) -> Result<Self, Vec<Diagnostic>> {
        let (Amendments { mut fragments, overrides }, mut documents) =
            (amendments, Documents::default());
        let mut texts = BTreeMap::new();
        for source in sources {
            match texts.insert(source.text(), source.name()) {
                None => read::played(source, &mut documents),
                Some(other) => {
                    let message = format!("this is the same as {other}, and is read once");
                    documents.warnings.push(Diagnostic::warning(message).at(source.place(0)));
                }
            }
        }
        fragments.sort_by_key(|fragment| fragment.issued);
        fragments.iter().for_each(|fragment| read::fragment(fragment, &mut documents));
        if !documents.errors.is_empty() {
            return Err(fold(documents.errors));
        }
        let plan = link::link(documents, &overrides).map_err(|error| vec![error])?;
        Ok(Self { diagnostics: fold(plan.diagnostics), ..plan })
    }
}

pub(crate) fn find_side(sides: &[Side], wanted: &str) -> Result<usize, Diagnostic> {
    let key = wanted.trim().to_lowercase();
    let by_name = sides.iter().position(|side| side.name.to_lowercase() == key);
    by_name.or(sides.iter().position(|side| side.key == key)).ok_or_else(|| {
        let names = Vec::from_iter(sides.iter().map(|side| format!("{:?}", side.name)));
        Diagnostic::error(format!("the scenario has no side {wanted:?}"))
            .help(format!("its sides are {}", names.join(", ")))
    })
}
