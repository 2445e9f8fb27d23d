use std::collections::BTreeSet;
use std::rc::Rc;

use crate::agent::Slot;
use crate::{Context, Domain, View};

type Test<D> = dyn Fn(&View<D>) -> Option<Transition<D>>;

/// The default context, and the rules that lead from one major context to another.
///
/// At each tick the rules that apply to the active context are tried in the order that they were added,
/// and the first to fire is followed. If none does, a context that has completed gives way to the next of
/// the plan, and one that has failed fails the mission. Clones share their rules.
pub struct ContextMap<D: Domain> {
    pub(crate) default: Rc<dyn Fn() -> Box<dyn Context<D>>>,
    /// For each context that a rule names, all that apply to it.
    named: Rc<Vec<(String, Rules<D>)>>,
    /// All that apply to any other.
    universal: Rc<Rules<D>>,
}

type Rules<D> = Vec<Rc<Rule<D>>>;

struct Rule<D: Domain> {
    name: String,
    test: Box<Test<D>>,
}

impl<D: Domain> Clone for ContextMap<D> {
    fn clone(&self) -> Self {
        Self {
            default: self.default.clone(),
            named: self.named.clone(),
            universal: self.universal.clone(),
        }
    }
}

impl<D: Domain> ContextMap<D> {
    /// A map with no rules. An agent is in the default context whenever its plan is empty, and only a
    /// rule or a new mission takes it out.
    pub fn new(default: impl Fn() -> Box<dyn Context<D>> + 'static) -> Self {
        Self { default: Rc::new(default), named: Rc::default(), universal: Rc::default() }
    }

    /// Adds a rule for the major contexts of these names. A name that no context has is no error, and never matches.
    pub fn rule(
        mut self,
        contexts: impl IntoIterator<Item = impl Into<String>>,
        name: impl Into<String>,
        test: impl Fn(&View<D>) -> Option<Transition<D>> + 'static,
    ) -> Self {
        let rule = Rc::new(Rule { name: name.into(), test: Box::new(test) });
        let named = Rc::make_mut(&mut self.named);
        for context in BTreeSet::<String>::from_iter(contexts.into_iter().map(Into::into)) {
            match named.iter_mut().find(|(known, _)| *known == context) {
                Some((_, rules)) => rules.push(rule.clone()),
                None => {
                    named.push((context, self.universal.iter().chain([&rule]).cloned().collect()))
                }
            }
        }
        self
    }

    /// Adds a rule for every context.
    pub fn universal(
        mut self,
        name: impl Into<String>,
        test: impl Fn(&View<D>) -> Option<Transition<D>> + 'static,
    ) -> Self {
        let rule = Rc::new(Rule { name: name.into(), test: Box::new(test) });
        Rc::make_mut(&mut self.named).iter_mut().for_each(|(_, rules)| rules.push(rule.clone()));
        Rc::make_mut(&mut self.universal).push(rule);
        self
    }

    /// The first rule that fires, and what it says.
    pub(crate) fn evaluate(
        &self,
        active: &Slot<D>,
        agent: &View<D>,
    ) -> Option<(String, Transition<D>)> {
        let find = || self.named.iter().position(|(context, _)| *context == active.name);
        let named = active.place_in_map.get_or_init(find).map(|index| &self.named[index]);
        let fire = |rule: &Rc<Rule<D>>| (rule.test)(agent).map(|it| (rule.name.clone(), it));
        named.map_or(&*self.universal, |(_, rules)| rules).iter().find_map(fire)
    }
}

/// What a rule that fires does to the plan, with the facts that fired it.
pub struct Transition<D: Domain> {
    pub(crate) step: Step<D>,
    pub(crate) facts: String,
}

pub(crate) enum Step<D: Domain> {
    Interrupt(Box<dyn Context<D>>),
    Replace(Box<dyn Context<D>>),
    Proceed,
    Replan,
    Fail(Option<Box<dyn Context<D>>>),
}

impl<D: Domain> Transition<D> {
    /// Puts a context in front of the plan. The active one is entered again afterwards, unless it has
    /// completed.
    pub fn interrupt(context: Box<dyn Context<D>>, facts: impl Into<String>) -> Self {
        Self { step: Step::Interrupt(context), facts: facts.into() }
    }

    /// Puts a context in the active one's place.
    pub fn replace(context: Box<dyn Context<D>>, facts: impl Into<String>) -> Self {
        Self { step: Step::Replace(context), facts: facts.into() }
    }

    /// Drops the active context, and goes on with the plan.
    pub fn proceed(facts: impl Into<String>) -> Self {
        Self { step: Step::Proceed, facts: facts.into() }
    }

    /// Drops the plan, and plans the mission afresh, even if that has ended or is about to fail.
    pub fn replan(facts: impl Into<String>) -> Self {
        Self { step: Step::Replan, facts: facts.into() }
    }

    /// Drops the plan. The mission fails with these facts: after a last context, or else at once.
    pub fn fail(last: Option<Box<dyn Context<D>>>, facts: impl Into<String>) -> Self {
        Self { step: Step::Fail(last), facts: facts.into() }
    }
}
