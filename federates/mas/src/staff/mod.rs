//! The hierarchy of command agents.
//!
//! In each round all agents are updated, from the bottom up, and then all act, from the bottom up.
//! Every decision of a round thus rests on the same state, and a command takes a round to pass each
//! level.

mod action;
mod transitions;

use std::collections::VecDeque;
use std::time::Duration;

use sandtable_battlespace::Aggregates;
use sandtable_geo::{Plane, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::RulesOfEngagement;

use crate::cgf_agent::CgfAgent;
use crate::context::{Axis, Context};
use crate::mission::Mission;
use crate::picture::Picture;
use crate::tables::Doctrine;

/// A unit counts as under fire for this long after its last report of it.
const UNDER_FIRE: Duration = Duration::from_secs(90);

/// Each superior comes before its subordinates.
#[derive(Default)]
pub(crate) struct Staff {
    pub agents: Vec<Agent>,
}

pub(crate) struct Agent {
    pub id: String,
    pub name: String,
    subordinates: Vec<usize>,
    /// A platoon has this in place of subordinates.
    pub cgf: Option<CgfAgent>,
    pub situation: Situation,
    duty: Option<Duty>,
}

/// How a unit stands, with all its subordinates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Situation {
    pub position: Vec2,
    pub vehicles: usize,
    /// Those with a vehicle left.
    pub platoons: usize,
    pub force_value: u64,
    pub fired_upon: Option<LogicalTime>,
}

impl Situation {
    pub fn is_under_fire(&self, now: LogicalTime) -> bool {
        self.fired_upon.is_some_and(|then| now.since(then) < UNDER_FIRE)
    }
}

/// Sorted so that a group has got as far as the least of its members.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    /// The ground keeps it from its goal. That fails the whole group at once.
    Blocked(String),
    Underway,
    /// A standing mission has got where it is to stay.
    InPosition,
    Completed,
    Failed(String),
}

/// What an agent has been told to do, and how far it has got.
struct Duty {
    /// It comes from the order, and so outranks whatever the agent's superior wants.
    ordered: bool,
    /// The agent has planned it from a mission, and so may react to what it meets.
    planned: bool,
    rules: RulesOfEngagement,
    axis: Axis,
    /// The first is the active context.
    plan: VecDeque<Context>,
    /// Whether the active context has given its commands.
    entered: bool,
    /// The subordinates that it gave them to.
    assigned: Vec<usize>,
    progress: Progress,
    vehicles_at_start: usize,
    /// Once set, the duty fails for this reason at the end of its plan.
    failure: Option<String>,
    /// How far along the active context's route the unit has come.
    travelled: f64,
    /// When the active context stops waiting for an enemy to fall or to show itself.
    deadline: Option<LogicalTime>,
    /// A hasty attack has been given up, so no other is made.
    stalemate: bool,
}

impl Duty {
    /// That of the active context. Of a plan, only the last stretch to the objective ends at the goal.
    fn axis(&self) -> Axis {
        let is_stage = match (self.plan.front(), self.plan.get(1)) {
            _ if !self.planned => self.axis.is_stage,
            (Some(Context::Deploy(_)), _) => false,
            (Some(Context::Move(_) | Context::MoveCautiously(_) | Context::Attack(_)), next) => {
                !matches!(next, None | Some(Context::Clear(_)))
            }
            _ => true,
        };
        Axis { is_stage, ..self.axis.clone() }
    }
}

/// What agents reason from, besides each other.
pub(crate) struct Circumstances<'a> {
    pub now: LogicalTime,
    pub doctrine: &'a Doctrine,
    pub picture: &'a Picture,
    pub plane: &'a Plane,
}

impl Staff {
    pub fn add(
        &mut self,
        id: String,
        name: String,
        superior: Option<usize>,
        cgf: Option<CgfAgent>,
    ) {
        let index = self.agents.len();
        if let Some(superior) = superior {
            self.agents[superior].subordinates.push(index);
        }
        let situation = Situation::default();
        self.agents.push(Agent { id, name, subordinates: Vec::new(), cgf, situation, duty: None });
    }

    /// Brings every situation up to date. Returns `None` until the CGF has published every platoon.
    pub fn observe(
        &mut self,
        aggregates: &Aggregates,
        plane: &Plane,
        now: LogicalTime,
    ) -> Option<()> {
        for index in (0..self.agents.len()).rev() {
            self.agents[index].situation = match &mut self.agents[index].cgf {
                Some(cgf) => cgf.situation(aggregates, plane, now)?,
                None => self.sum_up(&self.agents[index]),
            };
        }
        Some(())
    }

    fn sum_up(&self, agent: &Agent) -> Situation {
        let parts = agent.subordinates.iter().map(|&index| &self.agents[index].situation);
        let centre =
            Vec2::centre(parts.clone().filter(|part| part.vehicles > 0).map(|part| part.position));
        Situation {
            position: centre.unwrap_or(agent.situation.position),
            vehicles: parts.clone().map(|part| part.vehicles).sum(),
            platoons: parts.clone().map(|part| part.platoons).sum(),
            force_value: parts.clone().map(|part| part.force_value).sum(),
            fired_upon: parts.filter_map(|part| part.fired_upon).max(),
        }
    }

    /// Gives an agent an ordered task's mission.
    pub fn order(
        &mut self,
        index: usize,
        mission: Mission,
        rules: RulesOfEngagement,
        doctrine: &Doctrine,
    ) {
        let axis = mission.axis.clone();
        self.assign(index, (Context::Direct(mission), axis), rules, true, doctrine);
    }

    /// How far an agent has got with its ordered task, if it has one.
    pub fn progress(&self, index: usize) -> Option<&Progress> {
        self.agents[index].duty.as_ref().filter(|duty| duty.ordered).map(|duty| &duty.progress)
    }

    /// The names of the units below an agent that are away on tasks of their own.
    pub fn detached(&self, index: usize) -> Vec<&str> {
        let of = |&below: &usize| match self.progress(below) {
            Some(_) => vec![self.agents[below].name.as_str()],
            None => self.detached(below),
        };
        self.agents[index].subordinates.iter().flat_map(of).collect()
    }

    /// The units below an agent that have vehicles but have dropped out, each with the reason.
    pub fn dropped_out(&self, index: usize) -> Vec<String> {
        let of = |&below: &usize| {
            let agent = &self.agents[below];
            let failure = match agent.duty.as_ref().filter(|duty| !duty.ordered) {
                Some(Duty { progress: Progress::Failed(reason), .. }) => Some(reason),
                _ => agent.cgf.as_ref().and_then(|cgf| cgf.stranded.as_ref()),
            };
            match failure.filter(|_| agent.situation.vehicles > 0) {
                Some(reason) => vec![format!("{} ({reason})", agent.name)],
                None => self.dropped_out(below),
            }
        };
        self.agents[index].subordinates.iter().flat_map(of).collect()
    }

    /// Ends an agent's duty, and those that it handed down.
    pub fn release(&mut self, index: usize) {
        for subordinate in self.agents[index].duty.take().into_iter().flat_map(|duty| duty.assigned)
        {
            if self.progress(subordinate).is_none() {
                self.release(subordinate);
            }
        }
    }

    /// The time at which some agent next acts of its own accord.
    pub fn next_deadline(&self) -> Option<LogicalTime> {
        self.agents.iter().filter_map(|agent| agent.duty.as_ref()?.deadline).min()
    }

    /// Whether any platoon is on the move or under fire.
    pub fn is_busy(&self, now: LogicalTime) -> bool {
        let is_driving = |agent: &Agent| {
            agent.cgf.as_ref().is_some_and(|cgf| cgf.progress == Progress::Underway)
        };
        self.agents.iter().any(|agent| is_driving(agent) || agent.situation.is_under_fire(now))
    }

    /// Replaces an agent's duty. An agent that commands no more than platoons plans a mission itself.
    fn assign(
        &mut self,
        index: usize,
        (context, axis): (Context, Axis),
        rules: RulesOfEngagement,
        ordered: bool,
        doctrine: &Doctrine,
    ) {
        self.release(index);
        let agent = &self.agents[index];
        let mut below = agent.subordinates.iter().map(|&subordinate| &self.agents[subordinate]);
        let plans = below
            .all(|subordinate| subordinate.cgf.is_some() || subordinate.situation.vehicles == 0);
        let (plan, planned) = match context {
            Context::Direct(mission) if plans => {
                (mission.plan(agent.situation.position, doctrine), true)
            }
            other => (vec![other], false),
        };
        self.agents[index].duty = Some(Duty {
            ordered,
            planned,
            rules,
            axis,
            plan: plan.into(),
            entered: false,
            assigned: Vec::new(),
            progress: Progress::Underway,
            vehicles_at_start: agent.situation.vehicles,
            failure: None,
            travelled: 0.0,
            deadline: None,
            stalemate: false,
        });
    }
}
