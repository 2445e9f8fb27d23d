//! How a commander hands a context down, and judges how far its subordinates have got with it.

use std::rc::Rc;

use sandtable_cxbr::AgentId;
use sandtable_geo::Vec2;

use super::HastyAttack;
use crate::battle::{Agent, Unit};
use crate::lanes::Share;
use crate::mission::{Mission, Work};
use crate::situation::{Progress, dropped_out, is_left_out, progress};

/// Whether two units serve the same task.
pub(crate) fn serve_alike(one: Unit, other: Unit) -> bool {
    Rc::ptr_eq(&one.state().duty.charge, &other.state().duty.charge)
}

/// Whether a subordinate is there to be commanded.
pub(super) fn is_available(part: Unit) -> bool {
    !is_left_out(part) && part.state().situation.vehicles > 0 && dropped_out(part).is_none()
}

/// One round of commands. A new one has given none so far.
#[derive(Clone, Default)]
pub(super) struct Team {
    serial: Option<u64>,
    /// Whether a subordinate may first finish a hasty attack of its own.
    can_wait: bool,
}

impl Team {
    pub fn new(can_wait: bool) -> Self {
        Self { serial: None, can_wait }
    }

    /// Gives each subordinate its work, unless it has it already. One that is on a task of its own keeps
    /// its lane, and gets its work when that is over.
    pub fn lead(
        &mut self,
        agent: &mut Agent,
        rank: impl Fn(Vec2) -> f64,
        mut work: impl FnMut(Unit, Share) -> Work,
    ) -> Progress {
        let serial = *self.serial.get_or_insert_with(|| agent.world_mut().next_serial());
        let unit = agent.view();
        let is_due = |&part: &Unit| {
            let is_busy =
                self.can_wait && serve_alike(unit, part) && part.context::<HastyAttack>().is_some();
            is_available(part)
                && !is_busy
                && part.mission().is_none_or(|mission| mission.serial != serial)
        };
        if unit.subordinates().any(|part| is_due(&part)) {
            let has_a_lane =
                |&part: &Unit| part.state().situation.vehicles > 0 && dropped_out(part).is_none();
            let mut parts = Vec::from_iter(unit.subordinates().filter(has_a_lane));
            let rank = |part: &Unit| rank(part.state().situation.position);
            parts.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
            let platoons = Vec::from_iter(parts.iter().map(|part| part.state().situation.platoons));
            let due = parts.into_iter().zip(Share::all(&platoons)).filter(|(part, _)| is_due(part));
            let commands = Vec::from_iter(due.map(|(part, share)| (part.id(), work(part, share))));
            hand_down(agent, serial, commands);
        }
        progress_of(agent.view())
    }
}

/// Gives subordinates their work, as missions that serve the commander's own task.
pub(super) fn hand_down(agent: &mut Agent, serial: u64, commands: Vec<(AgentId, Work)>) {
    let state = agent.state();
    let (charge, reason) = (state.duty.charge.clone(), format!("ordered by {}", state.name));
    for (part, work) in commands {
        agent.command(part, Mission { serial, charge: charge.clone(), work }, &reason);
    }
}

/// That of the slowest. Those that have dropped out hold nobody up, but fail the whole once the others
/// are done, if they have most of its vehicles.
fn progress_of(unit: Unit) -> Progress {
    let vehicles = |part: Unit| part.state().situation.vehicles;
    let named = |part: Unit, reason: &str| format!("{}: {reason}", part.state().name);
    let going = unit.subordinates().filter(|&part| is_available(part));
    let out = unit.subordinates().filter_map(|part| Some((part, dropped_out(part)?)));
    let [kept, lost]: [usize; 2] =
        [going.clone().map(vehicles).sum(), out.clone().map(|(part, _)| vehicles(part)).sum()];
    let is_spent =
        lost as f64 >= (kept + lost) as f64 * unit.world().doctrine().combat.break_off_loss;
    let slowest = going.map(|part| (progress(part), part)).min_by(|a, b| a.0.cmp(&b.0));
    match (slowest, out.max_by_key(|&(part, _)| vehicles(part))) {
        (Some((Progress::Blocked(reason), part)), _) => Progress::Blocked(named(part, &reason)),
        (Some((Progress::Underway, _)), _) => Progress::Underway,
        (_, Some((part, reason))) if is_spent => Progress::Failed(named(part, reason)),
        (Some((progress, _)), _) => progress,
        _ if unit.subordinates().any(|part| part.state().has_task) => Progress::Underway,
        _ => Progress::Failed("no unit is left that can do it".into()),
    }
}
