//! Action rules: the commands that an agent gives on entering a context.

use sandtable_proto::bml::message::Body;

use super::{Circumstances, Staff};
use crate::context::{Context, Share};

impl Staff {
    /// Lets every agent act, adding what is for the CGF to `orders`. Says whether any did.
    pub fn act(&mut self, circumstances: &Circumstances, orders: &mut Vec<Body>) -> bool {
        let mut acted = false;
        for index in (0..self.agents.len()).rev() {
            acted |= match self.agents[index].cgf {
                Some(_) => self.command_aggregate(index, circumstances, orders),
                None => self.command_subordinates(index, circumstances),
            };
        }
        acted
    }

    /// With no duty a platoon halts, hides, and keeps the rules of engagement that it last had.
    fn command_aggregate(
        &mut self,
        index: usize,
        at: &Circumstances,
        orders: &mut Vec<Body>,
    ) -> bool {
        let agent = &mut self.agents[index];
        let Some(cgf) = &mut agent.cgf else { return false };
        let Some(duty) = &mut agent.duty else {
            orders.extend(cgf.halt().into_iter().chain(cgf.conceal()));
            return false;
        };
        let Some(context) = duty.plan.front().filter(|_| !duty.entered) else { return false };
        duty.entered = true;
        orders.extend(cgf.set_rules(duty.rules));
        match context.leg(agent.situation.position, duty.axis(), at.doctrine) {
            Some(leg) => orders.push(cgf.drive(&leg, &at.picture.dangers(&leg.route), at.plane)),
            None => orders.extend(cgf.halt()),
        }
        if *context == Context::Observe {
            orders.extend(cgf.conceal());
        }
        true
    }

    /// Gives each subordinate that has vehicles its share of the context. One that has a task of its
    /// own gets its share when that is over.
    fn command_subordinates(&mut self, index: usize, at: &Circumstances) -> bool {
        let agent = &self.agents[index];
        let Some((duty, context)) =
            agent.duty.as_ref().and_then(|duty| Some((duty, duty.plan.front()?)))
        else {
            return false;
        };
        let situation = |subordinate: usize| &self.agents[subordinate].situation;
        let is_due = |subordinate: usize| {
            self.agents[subordinate].duty.as_ref().is_none_or(|own| !own.ordered && !duty.entered)
        };
        let mut alive = agent.subordinates.clone();
        alive.retain(|&subordinate| situation(subordinate).vehicles > 0);
        if !alive.iter().copied().any(is_due) {
            return false;
        }
        let rank = |&subordinate: &usize| context.rank(situation(subordinate).position);
        alive.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let platoons: Vec<usize> =
            alive.iter().map(|&subordinate| situation(subordinate).platoons).collect();
        let shares = alive
            .iter()
            .zip(Share::all(&platoons))
            .filter(|(subordinate, _)| is_due(**subordinate));
        let command = |(&subordinate, share): (&usize, Share)| {
            (
                subordinate,
                (context.share(share, at.doctrine), duty.axis().share(share, at.doctrine)),
            )
        };
        let commands: Vec<_> = shares.map(command).collect();
        let rules = duty.rules;
        for (subordinate, command) in commands {
            self.assign(subordinate, command, rules, false, at.doctrine);
        }
        if let Some(duty) = &mut self.agents[index].duty {
            (duty.entered, duty.assigned) = (true, alive);
        }
        true
    }
}
