use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use crate::{Context, ContextMap, Domain, EventLog, Message};

/// An agent of an [`Agency`](crate::Agency). Ids are ordered as the agents were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub(crate) usize);

/// How a context or a mission ended, with the facts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It reached its goal.
    Completed(String),
    /// It did not.
    Failed(String),
}

pub(crate) struct Agent<D: Domain> {
    pub superior: Option<AgentId>,
    pub subordinates: Vec<AgentId>,
    pub map: ContextMap<D>,
    pub state: D::State,
    pub log: EventLog<D::Report>,
    /// A mission that is taken up at the next update.
    pub command: Option<Command<D>>,
    pub mission: Option<Rc<D::Mission>>,
    /// Set once the mission has ended.
    pub outcome: Option<Outcome>,
    /// Set once the mission is bound to fail, for this reason, at the end of the plan.
    pub doom: Option<String>,
    /// Never empty. The first is the active context.
    pub plan: VecDeque<Slot<D>>,
    /// Whether the plan is just the default context.
    pub is_idle: bool,
    /// Whether the active context had an outcome after its last tick, which spares a look at the plan between ticks.
    pub has_ended: bool,
    /// The active context's minor ones. The last has control.
    pub minors: Vec<Slot<D>>,
}

pub(crate) struct Command<D: Domain> {
    pub mission: D::Mission,
    pub from: Option<AgentId>,
    pub reason: String,
}

/// A context in a plan.
pub(crate) struct Slot<D: Domain> {
    /// Taken out while it acts.
    pub context: Option<Box<dyn Context<D>>>,
    pub name: String,
    /// Among the contexts that the rules name. It is looked up once.
    pub place_in_map: OnceCell<Option<usize>>,
    /// When it was last entered, unless it is yet to be.
    pub entered: Option<Duration>,
    pub outcome: Option<Outcome>,
}

impl<D: Domain> Slot<D> {
    pub fn new(context: Box<dyn Context<D>>) -> Self {
        let (name, place_in_map) = (context.name().into(), OnceCell::new());
        Self { name, place_in_map, context: Some(context), entered: None, outcome: None }
    }
}

impl<D: Domain> Agent<D> {
    pub fn new(superior: Option<AgentId>, state: D::State, map: ContextMap<D>) -> Self {
        Self {
            superior,
            subordinates: Vec::new(),
            state,
            log: EventLog::empty(),
            command: None,
            mission: None,
            outcome: None,
            doom: None,
            plan: [Slot::new((map.default)())].into(),
            is_idle: true,
            has_ended: false,
            minors: Vec::new(),
            map,
        }
    }

    /// Takes the place of any command that it has not yet taken up.
    pub fn receive(&mut self, now: Duration, command: Command<D>) {
        self.log.post(now, command.from, Message::Mission(command.reason.clone()));
        self.command = Some(command);
    }

    /// The context that has control.
    pub fn in_control(&mut self) -> &mut Slot<D> {
        self.minors.last_mut().unwrap_or(&mut self.plan[0])
    }

    pub fn plan_names(&self) -> Vec<String> {
        self.plan.iter().map(|slot| slot.name.clone()).collect()
    }

    /// Whether the next tick has work for it, even if the world stays as it is.
    pub fn is_busy(&self) -> bool {
        self.log.has_unread() || (!self.is_idle && self.has_ended)
    }
}
