use sandtable_cxbr::Context;
use sandtable_proto::LogicalTime;

use super::sweep::{Finding, Sweep};
use super::{CLEAR, Hold};
use crate::battle::{Agent, AnyContext, Battle, Status};
use crate::mission::Draft;
use crate::rules::may_attack;

/// Makes sure of an objective. The unit looks for a while before it calls it clear.
pub(super) struct Clear {
    sweep: Sweep,
    /// Has the platoons look about them, until there is an enemy to go for.
    lookout: Option<Hold>,
    /// Since when it has had no enemy to go for.
    quiet_since: Option<LogicalTime>,
}

impl Clear {
    pub fn planned(draft: &Draft) -> Option<AnyContext> {
        let sweep = Sweep::new(
            draft.brief.objective.clone(),
            draft.unit.world().doctrine().combat.threat_m,
        );
        draft
            .unit
            .state()
            .nature
            .may_assault
            .then(|| Box::new(Self { sweep, lookout: None, quiet_since: None }) as _)
    }
}

impl Context<Battle> for Clear {
    fn name(&self) -> &str {
        CLEAR
    }

    fn enter(&mut self, _: &mut Agent) {
        self.sweep.resume();
        (self.lookout, self.quiet_since) = (Some(Hold::in_place(CLEAR)), None);
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let (now, combat) = (agent.world().now, &agent.world().doctrine().combat);
        let is_under_fire = agent.state().situation.is_under_fire(now);
        // The fire may come from an enemy on the objective that is yet to be found.
        let search = if is_under_fire { combat.search.max(combat.patience) } else { combat.search };
        let (facts, search) = match (combat.search, self.sweep.go_on(agent)) {
            (_, Err(failure)) => return failure,
            (brief, Ok(Finding::Defeated(losses))) => (losses, brief),
            (_, Ok(Finding::Empty)) => ("no enemy is in sight on the objective".into(), search),
            (_, Ok(Finding::Fighting)) => {
                (self.lookout, self.quiet_since) = (None, None);
                return Status::Running;
            }
            (_, Ok(Finding::Stalemate)) => {
                let why = if may_attack(agent.view()) {
                    ""
                } else {
                    ", and the rules of engagement forbid firing on it"
                };
                return Status::Failed(format!("the enemy still holds the objective{why}"));
            }
        };
        if let Some(Err(status)) = self.lookout.as_mut().map(|lookout| lookout.take_up(agent)) {
            return status;
        }
        let has_searched =
            agent.world_mut().has_come(*self.quiet_since.get_or_insert(now) + search);
        if has_searched { Status::Completed(facts) } else { Status::Running }
    }
}
