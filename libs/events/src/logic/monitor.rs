use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::watch::Watch;
use super::{ExpectationRule, Moment, Proposition, State, Verdict};
use crate::rules::DEFAULT_LIMIT;
use crate::{Error, Event, language};

/// Follows rules of expectation through a row of states.
///
/// ```
/// # use std::time::Duration;
/// # use sandtable_events::{Monitor, Proposition, Status};
/// let mut monitor = Monitor::new();
/// monitor.start("give and go", "#once", "advancing(su) until in_the_box(su)")?;
/// let advancing = [Proposition::new("advancing", ["su".into()])];
/// assert_eq!(monitor.step(Duration::from_secs(1), &advancing)[0].status, Status::Activated);
/// assert_eq!(monitor.step(Duration::from_secs(2), &[])[0].status, Status::Violated);
/// # Ok::<(), sandtable_events::Error>(())
/// ```
pub struct Monitor {
    /// The oldest first.
    watches: VecDeque<Watch>,
    states: u64,
    limit: usize,
    overflowed: BTreeSet<Arc<str>>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self::new()
    }
}

impl Monitor {
    /// One with no rules.
    pub fn new() -> Self {
        Self::with_limit(DEFAULT_LIMIT)
    }

    pub(crate) fn with_limit(limit: usize) -> Self {
        Self { watches: VecDeque::new(), states: 0, limit, overflowed: BTreeSet::new() }
    }

    /// Adds a rule, which sees the states from the next one on. In each in which the condition holds, an expectation
    /// is activated. The condition `#once` holds in the first alone. Several rules may share a name.
    pub fn start(&mut self, name: &str, condition: &str, expectation: &str) -> Result<(), Error> {
        let rule = language::parse_expectation(None, name, [condition, expectation])?;
        self.watch(rule.into(), None);
        Ok(())
    }

    /// Ends the rules of a name, with no verdict on what they still expect. Says whether there were any.
    pub fn stop(&mut self, name: &str) -> bool {
        let count = self.watches.len();
        self.watches.retain(|watch| *watch.rule.name != *name);
        self.watches.len() < count
    }

    /// Takes the next state, which is later than the last, as all the propositions that hold in it.
    pub fn step(&mut self, time: Duration, propositions: &[Proposition]) -> Vec<Verdict> {
        self.step_on(time, &propositions)
    }

    /// The activation of each expectation that is still undecided.
    pub fn open(&self) -> Vec<Verdict> {
        self.watches.iter().flat_map(Watch::open).collect()
    }

    /// The earliest deadline of those. With a state at that time, it is judged without delay.
    pub fn next_deadline(&self) -> Option<Duration> {
        self.watches.iter().filter_map(|watch| watch.deadline).min()
    }

    /// A sentence for each rule that has hit a limit.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.overflowed.iter().map(|name| {
            format!(
                "the rule {name} has had more than {} things to keep in mind at once, and has dropped the oldest",
                self.limit
            )
        })
    }

    pub(crate) fn watch(&mut self, rule: Arc<ExpectationRule>, subject: Option<Event>) {
        self.watches.push_back(Watch::new(rule, subject, self.limit));
    }

    pub(crate) fn step_on(&mut self, time: Duration, state: &dyn State) -> Vec<Verdict> {
        let (at, mut verdicts) = (Moment { state: self.states, time }, Vec::new());
        self.states += 1;
        let mut excess = self.watches.len().saturating_sub(self.limit);
        self.watches.retain_mut(|watch| {
            match excess {
                0 => watch.step(at, state, &mut verdicts),
                _ => watch.give_up(at, &mut verdicts),
            }
            if excess > 0 || watch.has_overflowed() {
                self.overflowed.insert(watch.rule.name.clone());
            }
            excess = excess.saturating_sub(1);
            !watch.is_done()
        });
        verdicts
    }
}
