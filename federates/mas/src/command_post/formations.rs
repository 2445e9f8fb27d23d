//! Who thinks in which round, so that a fight on one flank of a division costs little on the other.
//!
//! A *formation* is one of the largest units that have at most [`MAX_PLATOONS`], with all below it. It thinks when it
//! has news of its own, and else every [`REVIEW_PERIOD`] until the whole side is quiet. The agents above the formations
//! think in every round, and so do all those of a side that is no larger than one.

use rustc_hash::FxHashMap;
use sandtable_cxbr::AgentId;
use sandtable_proto::LogicalTime;

use crate::battle::{REVIEW_PERIOD, Unit};
use crate::schedule::Staff;

/// Those of a reinforced battalion, with room to spare.
const MAX_PLATOONS: usize = 40;

#[derive(Default)]
pub(super) struct Formations {
    headquarters: Vec<AgentId>,
    all: Vec<Formation>,
    of_agent: FxHashMap<AgentId, usize>,
}

#[derive(Default)]
struct Formation {
    agents: Vec<AgentId>,
    last_round: LogicalTime,
    next_round: LogicalTime,
}

fn platoons(unit: Unit) -> usize {
    usize::from(unit.state().cgf.is_some()) + unit.subordinates().map(platoons).sum::<usize>()
}

impl Formations {
    /// All of them are due to think.
    pub fn of(staff: &Staff) -> Self {
        let (mut formations, units) =
            (Self::default(), staff.agency.ids().map(|id| staff.unit(id)));
        let is_small = units.clone().filter(|it| it.state().cgf.is_some()).count() <= MAX_PLATOONS;
        let Self { headquarters, all, of_agent } = &mut formations;
        for unit in units {
            let index = match unit.superior().and_then(|above| of_agent.get(&above.id())) {
                Some(&index) => index,
                None if is_small || platoons(unit) > MAX_PLATOONS => {
                    headquarters.push(unit.id());
                    continue;
                }
                None => {
                    all.push(Formation::default());
                    all.len() - 1
                }
            };
            all[index].agents.push(unit.id());
            of_agent.insert(unit.id(), index);
        }
        formations
    }

    /// Has an agent think by a time.
    pub fn wake(&mut self, agent: AgentId, time: LogicalTime) {
        if let Some(&index) = self.of_agent.get(&agent) {
            self.all[index].next_round = self.all[index].next_round.min(time);
        }
    }

    pub fn wake_all(&mut self, time: LogicalTime) {
        self.all.iter_mut().for_each(|it| it.next_round = it.next_round.min(time));
    }

    /// Has each think soon, though not before a time.
    pub fn spread_news(&mut self, earliest: LogicalTime) {
        for Formation { last_round, next_round, .. } in &mut self.all {
            *next_round = earliest.max(*last_round + REVIEW_PERIOD).min(*next_round);
        }
    }

    /// Those that think in a round, in order.
    pub fn thinkers(&self, now: LogicalTime) -> Vec<AgentId> {
        let due = self.all.iter().filter(|it| it.next_round <= now).flat_map(|it| &it.agents);
        let mut agents = Vec::from_iter(self.headquarters.iter().chain(due).copied());
        agents.sort();
        agents
    }

    /// After this, those that are due think again only when they are woken.
    pub fn begin_round(&mut self, now: LogicalTime) {
        for formation in self.all.iter_mut().filter(|it| it.next_round <= now) {
            (formation.last_round, formation.next_round) = (now, LogicalTime::NEVER);
        }
    }

    pub fn next_round(&self) -> LogicalTime {
        self.all.iter().map(|it| it.next_round).fold(LogicalTime::NEVER, LogicalTime::min)
    }
}
