//! The second half of a tick: action rules and minor contexts.

use crate::agent::Slot;
use crate::{Actor, Cause, Decision, Domain, Outcome, Status};

/// Control passes at most this often in one tick, so that minor contexts that end at once cannot hang it.
const MAX_HANDOVERS: usize = 8;

impl<D: Domain> Actor<'_, D> {
    pub(crate) fn act(&mut self, decisions: &mut Vec<Decision>) {
        D::act(self);
        for _ in 0..MAX_HANDOVERS {
            let Some(status) = self.run_context() else { return };
            let (time, id, agent) = (self.now, self.id, self.agent());
            let (from, facts) = match status {
                Status::Running => return,
                Status::Minor(context, facts) => {
                    let from = agent.in_control().name.clone();
                    agent.minors.push(Slot::new(context));
                    (from, facts)
                }
                Status::Completed(facts) => match agent.minors.pop() {
                    Some(minor) => (minor.name, facts),
                    None => return agent.plan[0].outcome = Some(Outcome::Completed(facts)),
                },
                Status::Failed(facts) => {
                    agent.minors.clear();
                    return agent.plan[0].outcome = Some(Outcome::Failed(facts));
                }
            };
            let (to, plan) = (agent.in_control().name.clone(), agent.plan_names());
            decisions.push(Decision {
                time,
                agent: id,
                cause: Cause::Minor,
                from,
                to,
                facts,
                plan,
                is_new_plan: false,
            });
        }
    }

    /// Lets the context that has control act, unless it has ended.
    fn run_context(&mut self) -> Option<Status<D>> {
        let (now, slot) = (self.now, self.agent().in_control());
        let mut context = slot.context.take_if(|_| slot.outcome.is_none())?;
        if slot.entered.is_none() {
            slot.entered = Some(now);
            context.enter(self);
        }
        let status = context.act(self);
        self.agent().in_control().context = Some(context);
        Some(status)
    }
}
