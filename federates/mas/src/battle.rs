//! Battle command as a domain of context-based reasoning: what agents share, and what each knows.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use sandtable_cxbr::{Actor, AgentId, Context, Domain, Plan, View};
use sandtable_geo::{Plane, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::bml::message::Body;

use crate::cgf_agent::CgfAgent;
use crate::ground::Ground;
use crate::mission::{self, Charge, Intent, Mission};
use crate::order_of_battle::{self, Nature};
use crate::picture::{Picture, TrackId};
use crate::situation::{self, Situation};
use crate::tables::{Doctrine, Tables};
use crate::{context, coordination};

/// With no news, agents that are moving, fighting or held up look at their situation this often.
pub(crate) const REVIEW_PERIOD: Duration = Duration::from_secs(10);

pub(crate) struct Battle;

/// A unit's agent, when it may act.
pub(crate) type Agent<'a> = Actor<'a, Battle>;
/// A unit's agent, for reading.
pub(crate) type Unit<'a> = View<'a, Battle>;
pub(crate) type AnyContext = Box<dyn Context<Battle>>;
pub(crate) type Status = sandtable_cxbr::Status<Battle>;

impl Domain for Battle {
    type World = World;
    type State = State;
    type Mission = Mission;
    type Report = coordination::Report;

    fn observe(agent: &mut Agent) {
        agent.world_mut().acting = Some(agent.view().id());
        agent.state_mut().situation = situation::assess(agent.view());
        let State { situation, intent, contact, .. } = agent.state_mut();
        contact.take();
        intent.iter_mut().for_each(|intent| intent.course.follow(situation.position));
    }

    fn plan(agent: &mut Agent, mission: &Mission) -> Plan<Self> {
        let state = agent.state_mut();
        if !Rc::ptr_eq(&state.duty.charge, &mission.charge) {
            state.duty = Duty::new(mission.charge.clone(), state.situation);
            state.situation.vehicles_at_start = state.situation.vehicles;
        }
        let plan = mission::plan(agent, mission);
        agent.state_mut().is_blocked = false;
        plan
    }

    fn act(agent: &mut Agent) {
        agent.world_mut().acting = Some(agent.view().id());
        agent.state_mut().is_in_position = false;
        coordination::heed_being_called_off(agent);
        coordination::share_out_hasty_attacks(agent);
    }
}

/// What all of a side's agents share.
pub(crate) struct World {
    pub now: LogicalTime,
    pub tables: Rc<Tables>,
    pub plane: Plane,
    pub picture: Picture,
    pub ground: Ground,
    /// The positions that units have picked from the map, so that no two pick the same.
    pub vantages: BTreeMap<AgentId, Vec2>,
    /// For the CGF.
    pub orders: Vec<Body>,
    pub remarks: Vec<Remark>,
    /// The agent whose turn it is, unless it is the schedule's.
    pub acting: Option<AgentId>,
    /// Who has asked to be woken in this round, and for when.
    pub alarms: Vec<(Option<AgentId>, LogicalTime)>,
    serials: u64,
}

impl World {
    pub fn new(tables: Rc<Tables>, plane: Plane, picture: Picture, ground: Ground) -> Self {
        let (now, vantages, orders, remarks, acting, alarms) = Default::default();
        Self {
            now,
            tables,
            plane,
            picture,
            ground,
            vantages,
            orders,
            remarks,
            acting,
            alarms,
            serials: 0,
        }
    }

    pub fn doctrine(&self) -> &Doctrine {
        &self.tables.doctrine
    }

    /// A number that nothing else has been given. It is never zero.
    pub fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    /// Whether a time has come. If not, there will be a round then.
    pub fn has_come(&mut self, time: LogicalTime) -> bool {
        if time > self.now {
            self.alarms.push((self.acting, time));
        }
        time <= self.now
    }
}

/// A decision that changes neither an agent's context nor its plan.
pub(crate) struct Remark {
    pub agent: AgentId,
    pub rule: &'static str,
    pub facts: String,
    /// The id of the task that it is about, unless that is the one which the agent serves.
    pub task: Option<String>,
}

/// What one agent knows by itself.
pub(crate) struct State {
    pub id: String,
    pub name: String,
    pub nature: Nature,
    /// A platoon has this in place of subordinates.
    pub cgf: Option<CgfAgent>,
    pub situation: Situation,
    /// Where the enemy is that it has to deal with, once a transition rule has asked in this tick.
    pub contact: OnceCell<Option<Vec2>>,
    /// Whether it is on an ordered task of its own, which outranks whatever its superior wants.
    pub has_task: bool,
    pub duty: Duty,
    /// Set if it has planned its mission itself.
    pub intent: Option<Intent>,
    /// Whether the active context has got where it is to stay. The context says so each time it acts.
    pub is_in_position: bool,
    /// Whether the active context has failed for want of a way.
    pub is_blocked: bool,
    /// The subordinates whose hasty attacks it has let go ahead.
    pub attackers: Vec<AgentId>,
}

impl State {
    /// The rules of engagement of a context that would have these, or else has the mission's.
    pub fn rules(&self, wanted: Option<RulesOfEngagement>) -> RulesOfEngagement {
        let Charge { ordered_rules, usual_rules, .. } = *self.duty.charge;
        self.nature.rules.or(ordered_rules).or(wanted).unwrap_or(usual_rules)
    }

    pub fn new(unit: &order_of_battle::Unit, cgf: Option<CgfAgent>, charge: Rc<Charge>) -> Self {
        let (situation, has_task, intent, is_in_position, is_blocked, attackers) =
            Default::default();
        let duty = Duty::new(charge, situation);
        Self {
            id: unit.id.clone(),
            name: unit.name.clone(),
            nature: unit.nature,
            cgf,
            situation,
            contact: OnceCell::new(),
            has_task,
            duty,
            intent,
            is_in_position,
            is_blocked,
            attackers,
        }
    }
}

/// What an agent remembers for as long as it serves one task.
pub(crate) struct Duty {
    pub charge: Rc<Charge>,
    /// How it stood when it took the task up.
    pub at_start: Situation,
    /// Enemies that it has made a hasty attack on. No unit beside or below it makes a second.
    pub dealt_with: BTreeSet<TrackId>,
    /// Enemies that it has planned for going round. Only coming close to them stops it again.
    pub avoided: BTreeSet<TrackId>,
    /// It makes no hasty attack before then.
    pub calm_until: LogicalTime,
    /// Where it has departed from the order.
    pub notes: BTreeSet<&'static str>,
    /// What its next plan must take account of.
    pub surprises: Vec<Surprise>,
    /// Whether it has planned for being late, and so keeps up the pace of a march where no enemy is near.
    pub hurries: bool,
}

/// An expectation of the side's that has been violated.
#[derive(Clone, Copy)]
pub(crate) enum Surprise {
    /// It has begun its assault, and this unit is still on its way to support that.
    NoSupport(AgentId),
    /// The task is not done, and its time is up.
    Late,
}

impl Duty {
    fn new(charge: Rc<Charge>, at_start: Situation) -> Self {
        let (dealt_with, avoided, calm_until, notes, surprises, hurries) = Default::default();
        Self { charge, at_start, dealt_with, avoided, calm_until, notes, surprises, hurries }
    }
}

/// A unit, and those above it that serve the same task.
pub(crate) fn chain_of_command(unit: Unit) -> impl Iterator<Item = Unit> {
    std::iter::successors(Some(unit), |unit| {
        unit.superior().filter(|&above| context::serve_alike(*unit, above))
    })
}
