//! A unit with no order defends where it stands.

use std::rc::Rc;

use sandtable_cxbr::AgentId;
use sandtable_proto::bml::RulesOfEngagement;

use super::{Schedule, Staff};
use crate::battle::Unit;
use crate::context::{DEFEND, Hold, Wait};
use crate::mission::{Charge, Mission, Work, plans_itself};
use crate::situation::is_left_out;

impl Schedule {
    /// Stops the units whose tasks have been ended for them, and that have been given no other.
    pub(super) fn stop_the_released(&mut self, staff: &mut Staff) {
        for (agent, reason) in std::mem::take(&mut self.released) {
            if !staff.unit(agent).state().has_task && staff.unit(agent).outcome().is_none() {
                self.stand_down(agent, reason, staff);
            }
        }
    }

    /// Sees to the units that no task covers, and that are not already defending or on their way out.
    pub(super) fn see_to_the_unordered(&self, agents: &[AgentId], staff: &mut Staff) {
        // The ids come in order, each with its superiors.
        let mut covered = Vec::new();
        for &id in agents {
            let unit = staff.unit(id);
            if unit.state().has_task
                || unit.doom().is_some()
                || (!is_left_out(unit)
                    && unit
                        .superior()
                        .is_some_and(|above| covered.binary_search(&above.id()).is_ok()))
            {
                covered.push(id);
                continue;
            }
            let is_ordered = unit.mission().is_some_and(|mission| mission.charge.task.is_some());
            let is_running = unit.mission().is_some() && unit.outcome().is_none();
            let is_due = if is_running { is_ordered } else { plans_itself(unit) };
            if is_due && unit.state().situation.vehicles > 0 {
                self.stand_down(id, "it has no order".into(), staff);
            }
        }
    }

    fn stand_down(&self, agent: AgentId, reason: String, staff: &mut Staff) {
        let (serial, unit) = (staff.world.next_serial(), staff.unit(agent));
        let work = match unit.state().cgf {
            Some(_) => Work::part(Hold::in_place(DEFEND)),
            None if plans_itself(unit) => Work::part(Wait::DEFENDING),
            None => Work::Nothing,
        };
        let charge =
            Rc::new(Charge::without_order(self.lasting_rules(unit), staff.world.doctrine()));
        staff.agency.assign(agent, Mission { serial, charge, work }, reason);
    }

    /// Rules of engagement that were ordered hold until the next task, and those of its first hold before it.
    fn lasting_rules(&self, unit: Unit) -> Option<RulesOfEngagement> {
        if unit.mission().is_some() {
            return unit.state().duty.charge.ordered_rules;
        }
        let mut chain = std::iter::successors(Some(unit), |unit| unit.superior());
        self.entries[*chain.find_map(|unit| self.by_agent.get(&unit.id())?.first())?]
            .ordered_rules()
    }
}
