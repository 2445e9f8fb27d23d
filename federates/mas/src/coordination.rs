//! A superior lets only one of its subordinates make a hasty attack on an enemy.

use sandtable_cxbr::{Event, Message};
use sandtable_geo::Vec2;

use crate::battle::{Agent, Remark, Unit};
use crate::context::HastyAttack;

/// What agents tell each other, besides missions and their ends.
pub(crate) enum Report {
    /// To its superior: the sender has begun a hasty attack.
    Attacking,
    /// To a subordinate: the unit of this name is on that enemy already.
    LeaveItTo(String),
}

/// A unit that is called off one hasty attack does not turn straight to the next.
pub(crate) fn heed_being_called_off(agent: &mut Agent) {
    let is_call =
        |event: &Event<Report>| matches!(event.message, Message::Report(Report::LeaveItTo(_)));
    if agent.view().events().new_events().any(is_call) {
        let (state, world) = agent.state_and_world();
        state.duty.calm_until = world.now + world.doctrine().combat.calm;
    }
}

/// Answers the reports of hasty attacks. Of those that begin together, the nearest goes ahead.
pub(crate) fn share_out_hasty_attacks(agent: &mut Agent) {
    let unit = agent.view();
    let reports = unit
        .events()
        .new_events()
        .filter(|event| matches!(event.message, Message::Report(Report::Attacking)));
    let mut attacks = Vec::from_iter(reports.filter_map(|event| {
        let sender = unit.other(event.from?);
        let enemy = sender.context::<HastyAttack>()?.enemy;
        Some((sender.state().situation.position.distance(enemy), sender.id(), enemy))
    }));
    let mut attackers = unit.state().attackers.clone();
    attackers.retain(|&id| unit.other(id).context::<HastyAttack>().is_some());
    agent.state_mut().attackers = attackers;
    attacks.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, sender, enemy) in attacks {
        let unit = agent.view();
        let (id, name) = (unit.id(), &unit.other(sender).state().name);
        let facts = match attacker(unit.other(sender), enemy)
            .map(|first| first.state().name.clone())
        {
            Some(first) => {
                let facts =
                    format!("stops the hasty attack of {name}, since {first} attacks that enemy");
                agent.report(sender, Report::LeaveItTo(first));
                facts
            }
            None => {
                let facts = format!("leaves the enemy to {name}, which reports a hasty attack");
                agent.state_mut().attackers.push(sender);
                facts
            }
        };
        agent.world_mut().remarks.push(Remark {
            agent: id,
            rule: "one hasty attack on an enemy",
            facts,
            task: None,
        });
    }
}

/// The other unit that this one's superior has left an enemy to, if any.
pub(crate) fn attacker(unit: Unit, enemy: Vec2) -> Option<Unit> {
    let (picture, threat_m) = (&unit.world().picture, unit.world().doctrine().combat.threat_m);
    let is_the_same = |attack: &HastyAttack| {
        attack.enemy.distance(enemy) <= threat_m
            || picture.plots(enemy, threat_m).any(|plot| plot.is_alive() && attack.has_met(plot.id))
    };
    let others = unit.superior()?.state().attackers.iter().filter(|&&id| id != unit.id());
    others.map(|&id| unit.other(id)).find(|other| other.context().is_some_and(is_the_same))
}
