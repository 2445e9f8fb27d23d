//! Context-based reasoning (CxBR) for hierarchies of agents, in any domain.
//!
//! An agent is given a *mission*, and [plans](Domain::plan) it as a sequence of major [`Context`]s. The
//! active one holds the *action rules*, and may hand control to a minor context for a while. The
//! *transition rules* of the agent's [`ContextMap`] say when it leaves that context, and for which. With
//! nothing left of its plan it is in the map's default context.
//!
//! An [`Agency`] holds the agents. Each [`tick`](Agency::tick) updates them all from the bottom up, and
//! then lets them all act from the bottom up. Every change of context or plan yields a [`Decision`].
//! Nothing here does I/O, reads a clock or draws a random number.
//!
//! ```
//! use std::time::Duration;
//! use sandtable_cxbr::{Actor, Agency, Context, ContextMap, Domain, Plan, Status, Transition};
//!
//! struct Cleaning;
//! struct Robot { charge: u32 }
//!
//! impl Domain for Cleaning {
//!     type World = ();
//!     type State = Robot;
//!     /// How many rooms to sweep.
//!     type Mission = u32;
//!     type Report = ();
//!
//!     fn plan(_: &mut Actor<Self>, &rooms: &u32) -> Plan<Self> {
//!         Plan::new([Box::new(Sweep { rooms }) as _])
//!     }
//! }
//!
//! struct Sweep { rooms: u32 }
//! impl Context<Cleaning> for Sweep {
//!     fn name(&self) -> &str { "Sweep" }
//!     fn act(&mut self, agent: &mut Actor<Cleaning>) -> Status<Cleaning> {
//!         (self.rooms, agent.state_mut().charge) = (self.rooms - 1, agent.state().charge - 1);
//!         if self.rooms == 0 { Status::Completed("all is clean".into()) } else { Status::Running }
//!     }
//! }
//!
//! struct Recharge;
//! impl Context<Cleaning> for Recharge {
//!     fn name(&self) -> &str { "Recharge" }
//!     fn act(&mut self, agent: &mut Actor<Cleaning>) -> Status<Cleaning> {
//!         agent.state_mut().charge = 9;
//!         Status::Completed("it is full".into())
//!     }
//! }
//!
//! struct Idle;
//! impl Context<Cleaning> for Idle {
//!     fn name(&self) -> &str { "Idle" }
//!     fn act(&mut self, _: &mut Actor<Cleaning>) -> Status<Cleaning> { Status::Running }
//! }
//!
//! let map = ContextMap::<Cleaning>::new(|| Box::new(Idle)).rule(["Sweep"], "battery low", |agent| {
//!     (agent.state().charge == 0).then(|| Transition::interrupt(Box::new(Recharge), "no charge left"))
//! });
//! let mut agency = Agency::new();
//! let robot = agency.add(None, Robot { charge: 2 }, &map);
//! agency.assign(robot, 3, "the owner asked");
//! let told: Vec<String> = (0..6)
//!     .flat_map(|second| agency.tick(Duration::from_secs(second), &mut ()))
//!     .map(|decision| format!("{} to {}: {}", decision.from, decision.to, decision.facts))
//!     .collect();
//! assert_eq!(told, [
//!     "Idle to Sweep: the owner asked",
//!     "Sweep to Recharge: no charge left",
//!     "Recharge to Sweep: it is full",
//!     "Sweep to Idle: all is clean",
//! ]);
//! ```

mod action;
mod agency;
mod agent;
mod context;
mod decision;
mod events;
mod map;
mod update;
mod view;

pub use agency::Agency;
pub use agent::{AgentId, Outcome};
pub use context::{Context, Plan, Status};
pub use decision::{Cause, Decision};
pub use events::{Event, EventLog, Message};
pub use map::{ContextMap, Transition};
pub use view::{Actor, View};

/// What a kind of agent is made of.
pub trait Domain: Sized + 'static {
    /// What all agents share.
    type World;
    /// What each agent knows by itself.
    type State;
    /// A goal, with its parameters.
    type Mission;
    /// What agents tell each other.
    type Report;

    /// Brings an agent's state up to date, before its rules are evaluated. Its subordinates have been
    /// updated already.
    fn observe(_agent: &mut Actor<Self>) {}

    /// The contexts that carry a mission out from where the agent stands. It is called for a new
    /// mission, and again for each [`Transition::replan`]. The plan that is given up is still in view.
    fn plan(agent: &mut Actor<Self>, mission: &Self::Mission) -> Plan<Self>;

    /// Action rules that hold in every context. They come before the active context's own.
    fn act(_agent: &mut Actor<Self>) {}
}
