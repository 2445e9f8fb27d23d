use sandtable_cxbr::Context;

use super::team::{hand_down, is_available};
use super::{DEFEND, Hold, WAIT};
use crate::battle::{Agent, Battle, State, Status};
use crate::mission::Work;
use crate::situation::{Progress, progress};

/// The context of an agent that has nothing to do. A platoon keeps the rules of engagement that it had.
#[derive(Clone)]
pub(crate) struct Wait {
    name: &'static str,
}

impl Wait {
    pub const DEFAULT: Self = Self { name: WAIT };
    /// For a company with no order. Each of its platoons defends by itself.
    pub const DEFENDING: Self = Self { name: DEFEND };
}

impl Context<Battle> for Wait {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, agent: &mut Agent) {
        if agent.state().cgf.is_some() || agent.state().duty.charge.task.is_some() {
            halt(agent);
        }
    }

    fn act(&mut self, _: &mut Agent) -> Status {
        Status::Running
    }
}

/// Has a platoon halt and hide, or a commander stop those of its subordinates that are still going.
pub(super) fn halt(agent: &mut Agent) {
    if let (State { cgf: Some(cgf), .. }, world) = agent.state_and_world() {
        return world.orders.extend(cgf.halt().into_iter().chain(cgf.conceal()));
    }
    let (serial, unit) = (agent.world_mut().next_serial(), agent.view());
    let going = unit
        .subordinates()
        .filter(|&part| is_available(part) && progress(part) == Progress::Underway);
    let commands = going.map(|part| (part.id(), Work::part(Hold::in_place(WAIT)))).collect();
    hand_down(agent, serial, commands);
}
