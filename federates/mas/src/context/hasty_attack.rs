use sandtable_cxbr::Context;
use sandtable_geo::{Area, Vec2};

use super::HASTY_ATTACK;
use super::sweep::{Finding, Sweep};
use crate::battle::{Agent, AnyContext, Battle, Status, Unit};
use crate::coordination::Report;
use crate::picture::TrackId;

/// An attack on an enemy that is in the way. It does not pursue one that leaves.
pub(crate) struct HastyAttack {
    /// Where that was at the start.
    pub enemy: Vec2,
    sweep: Sweep,
}

impl HastyAttack {
    pub fn has_met(&self, id: TrackId) -> bool {
        self.sweep.met.contains(&id)
    }

    pub(super) fn reaction(unit: Unit, enemy: Option<Vec2>) -> Option<AnyContext> {
        let area = Area::around(enemy?, unit.world().doctrine().combat.threat_m);
        Some(Box::new(Self { enemy: enemy?, sweep: Sweep::new(area, 0.0) }))
    }
}

impl Context<Battle> for HastyAttack {
    fn name(&self) -> &str {
        HASTY_ATTACK
    }

    fn enter(&mut self, agent: &mut Agent) {
        self.sweep.resume();
        if let Some(superior) = agent.view().superior().map(Unit::id) {
            agent.report(superior, Report::Attacking);
        }
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let finding = self.sweep.go_on(agent);
        let (state, world) = agent.state_and_world();
        let facts = match finding {
            Err(failure) => return failure,
            Ok(Finding::Fighting) => return Status::Running,
            Ok(Finding::Defeated(losses)) => losses,
            Ok(Finding::Empty) => "the enemy has gone".into(),
            Ok(Finding::Stalemate) => "it gives up on an enemy that it cannot dislodge".into(),
        };
        state.duty.dealt_with.extend(&self.sweep.met);
        state.duty.calm_until = world.now + world.doctrine().combat.calm;
        Status::Completed(facts)
    }
}
