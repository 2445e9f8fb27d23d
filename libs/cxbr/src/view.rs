use std::any::Any;
use std::time::Duration;

use crate::agent::{Agent, Command};
use crate::{AgentId, Context, Domain, EventLog, Message, Outcome};

/// One agent, and through it all others and the world, for reading. Transition rules get this.
pub struct View<'a, D: Domain> {
    pub(crate) agents: &'a [Agent<D>],
    pub(crate) world: &'a D::World,
    pub(crate) now: Duration,
    pub(crate) id: AgentId,
}

impl<D: Domain> Clone for View<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Domain> Copy for View<'_, D> {}

impl<'a, D: Domain> View<'a, D> {
    fn agent(self) -> &'a Agent<D> {
        &self.agents[self.id.0]
    }

    /// Which agent it is.
    pub fn id(self) -> AgentId {
        self.id
    }

    /// The time of the latest tick.
    pub fn now(self) -> Duration {
        self.now
    }

    /// What all agents share.
    pub fn world(self) -> &'a D::World {
        self.world
    }

    /// What the agent knows by itself.
    pub fn state(self) -> &'a D::State {
        &self.agent().state
    }

    /// What it has been told.
    pub fn events(self) -> &'a EventLog<D::Report> {
        &self.agent().log
    }

    /// Another agent of the same agency.
    pub fn other(self, id: AgentId) -> Self {
        Self { id, ..self }
    }

    /// The agent that it answers to.
    pub fn superior(self) -> Option<Self> {
        self.agent().superior.map(|id| self.other(id))
    }

    /// The agents that answer to it, in the order that they were added.
    pub fn subordinates(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.agent().subordinates.iter().map(move |&id| self.other(id))
    }

    /// The last mission that it was given, whether that is yet to be planned, under way or over.
    pub fn mission(self) -> Option<&'a D::Mission> {
        let Agent { command, mission, .. } = self.agent();
        command.as_ref().map(|command| &command.mission).or(mission.as_deref())
    }

    /// Whether it has been given a mission that it will only take up at the next tick.
    pub fn has_new_mission(self) -> bool {
        self.agent().command.is_some()
    }

    /// How that mission ended, if it has.
    pub fn outcome(self) -> Option<&'a Outcome> {
        self.agent().outcome.as_ref().filter(|_| !self.has_new_mission())
    }

    /// Why the mission will fail at the end of the plan, after a [`Transition::fail`](crate::Transition::fail).
    pub fn doom(self) -> Option<&'a str> {
        self.agent().doom.as_deref()
    }

    /// The name of the active major context.
    pub fn context_name(self) -> &'a str {
        &self.agent().plan[0].name
    }

    /// The active major context, if it is of that type. A context that is acting does not find itself here.
    pub fn context<C: Context<D>>(self) -> Option<&'a C> {
        (self.agent().plan[0].context.as_deref()? as &dyn Any).downcast_ref()
    }

    /// How long ago the active major context was last entered.
    pub fn time_in_context(self) -> Duration {
        self.now.saturating_sub(self.agent().plan[0].entered.unwrap_or(self.now))
    }

    /// How the active major context has ended, in the one update before it gives way.
    pub fn context_outcome(self) -> Option<&'a Outcome> {
        self.agent().plan[0].outcome.as_ref()
    }

    /// The names of the major contexts that it means to go through, from the active one on.
    pub fn plan(self) -> impl Iterator<Item = &'a str> {
        self.agent().plan.iter().map(|slot| slot.name.as_str())
    }
}

/// One agent that may act: on its own state, on the world, and by messages on other agents.
pub struct Actor<'a, D: Domain> {
    pub(crate) agents: &'a mut [Agent<D>],
    pub(crate) world: &'a mut D::World,
    pub(crate) now: Duration,
    pub(crate) id: AgentId,
}

impl<D: Domain> Actor<'_, D> {
    pub(crate) fn agent(&mut self) -> &mut Agent<D> {
        &mut self.agents[self.id.0]
    }

    /// All that it can read.
    pub fn view(&self) -> View<'_, D> {
        View { agents: self.agents, world: self.world, now: self.now, id: self.id }
    }

    /// What the agent knows by itself.
    pub fn state(&self) -> &D::State {
        self.view().state()
    }

    /// The same, to change.
    pub fn state_mut(&mut self) -> &mut D::State {
        &mut self.agent().state
    }

    /// What all agents share.
    pub fn world(&self) -> &D::World {
        self.world
    }

    /// The same, to change.
    pub fn world_mut(&mut self) -> &mut D::World {
        self.world
    }

    /// Both at once, to change.
    pub fn state_and_world(&mut self) -> (&mut D::State, &mut D::World) {
        (&mut self.agents[self.id.0].state, self.world)
    }

    /// Gives another agent a mission. At the next tick it gives up its plan for one that carries this out.
    pub fn command(&mut self, agent: AgentId, mission: D::Mission, reason: impl Into<String>) {
        let command = Command { mission, from: Some(self.id), reason: reason.into() };
        self.agents[agent.0].receive(self.now, command);
    }

    /// Puts a report in any agent's log, where it is new at the next tick.
    pub fn report(&mut self, agent: AgentId, report: D::Report) {
        self.agents[agent.0].log.post(self.now, Some(self.id), Message::Report(report));
    }
}
