//! The first half of a tick: new missions and transition rules.

use std::rc::Rc;

use crate::agent::{Command, Slot};
use crate::map::Step;
use crate::{Actor, Cause, Decision, Domain, Message, Outcome, Plan, Transition};

impl<D: Domain> Actor<'_, D> {
    /// An agent makes at most one transition in a tick, so each context that it is seen in has acted.
    pub(crate) fn update(&mut self, decisions: &mut Vec<Decision>) {
        D::observe(self);
        let Some((cause, Transition { step, mut facts })) = self.next_transition() else { return };
        let from = self.agent().plan[0].name.clone();
        let is_new_plan = matches!(step, Step::Replan);
        self.follow(step, &mut facts);
        let (time, id, agent) = (self.now, self.id, self.agent());
        let (to, plan) = (agent.plan[0].name.clone(), agent.plan_names());
        decisions.push(Decision { time, agent: id, cause, from, to, facts, plan, is_new_plan });
    }

    fn next_transition(&mut self) -> Option<(Cause, Transition<D>)> {
        if let Some(Command { mission, from, reason }) = self.agent().command.take() {
            self.agent().mission = Some(Rc::new(mission));
            return Some((Cause::Mission(from), Transition::replan(reason)));
        }
        let agent = &self.agents[self.id.0];
        if let Some((rule, transition)) = agent.map.evaluate(&agent.plan[0], &self.view()) {
            return Some((Cause::Rule(rule), transition));
        }
        Some(match agent.plan[0].outcome.as_ref().filter(|_| !agent.is_idle)? {
            Outcome::Completed(facts) => (Cause::Completed, Transition::proceed(facts)),
            Outcome::Failed(facts) => (Cause::Failed, Transition::fail(None, facts)),
        })
    }

    fn follow(&mut self, step: Step<D>, facts: &mut String) {
        let agent = self.agent();
        let is_spent =
            agent.is_idle || matches!(agent.plan[0].outcome, Some(Outcome::Completed(_)));
        match step {
            Step::Interrupt(context) if !is_spent => {
                (agent.plan[0].entered, agent.plan[0].outcome) = (None, None);
                agent.plan.push_front(Slot::new(context));
            }
            Step::Interrupt(context) | Step::Replace(context) => agent.plan[0] = Slot::new(context),
            Step::Proceed => drop(agent.plan.pop_front()),
            Step::Replan => self.replan(facts),
            Step::Fail(last) => {
                agent.doom.get_or_insert_with(|| facts.clone());
                agent.plan = last.into_iter().map(Slot::new).collect();
            }
        }
        let agent = self.agent();
        agent.minors.clear();
        agent.is_idle = agent.plan.is_empty();
        if agent.is_idle {
            agent.plan.push_back(Slot::new((agent.map.default)()));
            self.end_mission(facts);
        }
    }

    fn replan(&mut self, facts: &mut String) {
        let mission = self.agent().mission.clone();
        let Plan { contexts, remark } = mission.map_or(Plan::new([]), |it| D::plan(self, &it));
        if !remark.is_empty() {
            *facts = format!("{facts}; {remark}");
        }
        let agent = self.agent();
        (agent.outcome, agent.doom) = (None, None);
        agent.plan = contexts.into_iter().map(Slot::new).collect();
    }

    /// A reaction in the default context ends no mission, since that has ended before or there is none.
    fn end_mission(&mut self, facts: &str) {
        let (now, id, agent) = (self.now, self.id, self.agent());
        let doom = agent.doom.take();
        if agent.mission.is_none() || agent.outcome.is_some() {
            return;
        }
        let outcome = doom.map_or_else(|| Outcome::Completed(facts.into()), Outcome::Failed);
        agent.outcome = Some(outcome.clone());
        if let Some(superior) = agent.superior {
            self.agents[superior.0].log.post(now, Some(id), Message::Ended(outcome));
        }
    }
}
