//! Puts the agents' decisions into the form that is recorded.

use sandtable_cxbr::{Cause, Decision};
use sandtable_proto::c2;
use sandtable_proto::c2::decision::Kind;

use crate::battle::{Remark, Unit};
use crate::schedule::Staff;

/// The decisions of a tick, and the remarks that were made in it or since. Call before the next tick.
pub(crate) fn record(decisions: Vec<Decision>, staff: &mut Staff) -> Vec<c2::Decision> {
    let remarks = std::mem::take(&mut staff.world.remarks);
    let changes = decisions.into_iter().map(
        |Decision { agent, cause, from, to, facts, plan, is_new_plan, .. }| {
            let kind = match cause {
                Cause::Mission(None) => Kind::Task,
                Cause::Mission(Some(_)) => Kind::Command,
                Cause::Completed | Cause::Failed => Kind::Progress,
                Cause::Minor => Kind::Minor,
                _ => Kind::Reaction,
            };
            c2::Decision {
                kind: kind.into(),
                from,
                to,
                rule: cause.rule().into(),
                facts,
                plan,
                is_new_plan,
                ..blank(staff.unit(agent))
            }
        },
    );
    let remarks = remarks.into_iter().map(|Remark { agent, rule, facts, task }| {
        let unit = staff.unit(agent);
        let (from, to) = (unit.context_name().into(), unit.context_name().into());
        let (plan, blank) = (unit.plan().map(String::from).collect(), blank(unit));
        c2::Decision {
            kind: Kind::Remark.into(),
            from,
            to,
            rule: rule.into(),
            facts,
            plan,
            task: task.unwrap_or(blank.task),
            ..blank
        }
    });
    changes.chain(remarks).collect()
}

fn blank(unit: Unit) -> c2::Decision {
    c2::Decision {
        time_us: unit.world().now.as_micros(),
        unit: unit.state().id.clone(),
        task: unit.state().duty.charge.task.clone().unwrap_or_default(),
        ..Default::default()
    }
}
