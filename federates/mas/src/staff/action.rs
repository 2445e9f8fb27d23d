//! Action rules: the commands that an agent gives on entering a context.

use sandtable_proto::bml::message::Body;

use super::{Circumstances, Staff};
use crate::context::Share;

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

    /// With no duty a platoon halts, and keeps the rules of engagement that it last had.
    fn command_aggregate(
        &mut self,
        index: usize,
        at: &Circumstances,
        orders: &mut Vec<Body>,
    ) -> bool {
        let agent = &mut self.agents[index];
        let Some(cgf) = &mut agent.cgf else { return false };
        let Some(duty) = &mut agent.duty else {
            orders.extend(cgf.halt());
            return false;
        };
        let Some(context) = duty.plan.front().filter(|_| !duty.entered) else { return false };
        duty.entered = true;
        orders.extend(cgf.set_rules(duty.rules));
        match context.leg(agent.situation.position, at.doctrine) {
            Some(leg) => orders.push(cgf.drive(&leg, at.plane)),
            None => orders.extend(cgf.halt()),
        }
        true
    }

    /// Gives each subordinate that is free and has vehicles its share of the context. With none
    /// free, the agent tries again in the next round.
    fn command_subordinates(&mut self, index: usize, at: &Circumstances) -> bool {
        let agent = &self.agents[index];
        let Some(duty) = agent.duty.as_ref().filter(|duty| !duty.entered) else { return false };
        let Some(context) = duty.plan.front().cloned() else { return false };
        let situation = |subordinate: usize| &self.agents[subordinate].situation;
        let is_free = |&subordinate: &usize| {
            situation(subordinate).vehicles > 0 && self.progress(subordinate).is_none()
        };
        let mut free: Vec<usize> = agent.subordinates.iter().copied().filter(is_free).collect();
        free.sort_by(|&a, &b| {
            context.rank(situation(a).position).total_cmp(&context.rank(situation(b).position))
        });
        let platoons: Vec<usize> =
            free.iter().map(|&subordinate| situation(subordinate).platoons).collect();
        let (rules, entered) = (duty.rules, !free.is_empty());
        for (&subordinate, share) in free.iter().zip(Share::all(&platoons)) {
            self.assign(subordinate, context.share(share, at.doctrine), rules, false, at.doctrine);
        }
        if let Some(duty) = &mut self.agents[index].duty {
            (duty.entered, duty.assigned) = (entered, free);
        }
        entered
    }
}
