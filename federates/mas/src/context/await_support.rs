use sandtable_cxbr::{AgentId, Context};
use sandtable_proto::LogicalTime;

use super::WAIT;
use super::wait::halt;
use crate::battle::{Agent, Battle, Status};
use crate::situation::{Progress, progress};

/// Puts an assault off until the unit that is to support it has got into position.
pub(crate) struct AwaitSupport {
    pub supporter: AgentId,
    pub until: LogicalTime,
}

impl Context<Battle> for AwaitSupport {
    fn name(&self) -> &str {
        WAIT
    }

    fn enter(&mut self, agent: &mut Agent) {
        halt(agent);
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let (is_overdue, unit) = (agent.world_mut().has_come(self.until), agent.view());
        let supporter = unit.other(self.supporter);
        let name = &supporter.state().name;
        Status::Completed(match progress(supporter) {
            Progress::InPosition => format!("{name} is in position"),
            _ if unit.state().situation.is_under_fire(unit.world().now) => {
                "it is under fire, and cannot wait".into()
            }
            Progress::Underway if supporter.state().has_task && !is_overdue => {
                return Status::Running;
            }
            _ => format!("{name} has not come"),
        })
    }
}
