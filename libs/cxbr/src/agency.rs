use std::time::Duration;

use crate::agent::{Agent, Command};
use crate::{Actor, AgentId, ContextMap, Decision, Domain, Message, View};

/// Agents, each with at most one superior.
///
/// An [`AgentId`] belongs to the agency that gave it out. With another's, a method may panic.
pub struct Agency<D: Domain> {
    /// Each superior comes before its subordinates.
    agents: Vec<Agent<D>>,
    now: Duration,
}

impl<D: Domain> Default for Agency<D> {
    fn default() -> Self {
        Self { agents: Vec::new(), now: Duration::ZERO }
    }
}

impl<D: Domain> Agency<D> {
    /// An agency with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an agent, in its map's default context.
    pub fn add(
        &mut self,
        superior: Option<AgentId>,
        state: D::State,
        map: &ContextMap<D>,
    ) -> AgentId {
        let id = AgentId(self.agents.len());
        if let Some(superior) = superior {
            self.agents[superior.0].subordinates.push(id);
        }
        self.agents.push(Agent::new(superior, state, map.clone()));
        id
    }

    /// Every agent, each superior before its subordinates.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = AgentId> + Clone + use<D> {
        (0..self.agents.len()).map(AgentId)
    }

    /// An agent, for reading.
    pub fn view<'a>(&'a self, id: AgentId, world: &'a D::World) -> View<'a, D> {
        View { agents: &self.agents, world, now: self.now, id }
    }

    /// What an agent knows by itself, to change between ticks.
    pub fn state_mut(&mut self, id: AgentId) -> &mut D::State {
        &mut self.agents[id.0].state
    }

    /// Gives an agent a mission from outside, which it takes up at the next tick.
    pub fn assign(&mut self, id: AgentId, mission: D::Mission, reason: impl Into<String>) {
        self.agents[id.0].receive(self.now, Command { mission, from: None, reason: reason.into() });
    }

    /// Puts a report from outside in an agent's log, where it is new at the next tick.
    pub fn report(&mut self, id: AgentId, report: D::Report) {
        self.agents[id.0].log.post(self.now, None, Message::Report(report));
    }

    /// Updates every agent after its subordinates, and then lets each act after its subordinates.
    ///
    /// So no rule sees what another agent does in the same tick, and a mission takes a tick to pass each
    /// level. `now` is the time since some start, and should never fall.
    pub fn tick(&mut self, now: Duration, world: &mut D::World) -> Vec<Decision> {
        self.tick_each(self.ids(), now, world)
    }

    /// The same for some agents, given in the order of their ids. The events of the others wait for their next tick.
    pub fn tick_only(
        &mut self,
        ids: &[AgentId],
        now: Duration,
        world: &mut D::World,
    ) -> Vec<Decision> {
        self.tick_each(ids.iter().copied(), now, world)
    }

    fn tick_each(
        &mut self,
        ids: impl DoubleEndedIterator<Item = AgentId> + Clone,
        now: Duration,
        world: &mut D::World,
    ) -> Vec<Decision> {
        self.now = now;
        ids.clone().for_each(|id| self.agents[id.0].log.turn_page());
        let mut decisions = Vec::new();
        for id in ids.clone().rev() {
            Actor { agents: &mut self.agents, world, now, id }.update(&mut decisions);
        }
        for id in ids.rev() {
            Actor { agents: &mut self.agents, world, now, id }.act(&mut decisions);
            let agent = &mut self.agents[id.0];
            agent.has_ended = agent.plan[0].outcome.is_some();
        }
        decisions
    }

    /// Whether an agent has an event to read or a context that has ended. If so, tick again soon.
    pub fn is_busy(&self) -> bool {
        self.busy().next().is_some()
    }

    /// The agents of which that is so.
    pub fn busy(&self) -> impl Iterator<Item = AgentId> {
        self.ids().filter(|id| self.agents[id.0].is_busy())
    }
}
