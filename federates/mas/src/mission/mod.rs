//! Missions, and the plans of contexts that carry them out.

mod brief;
mod planning;
mod rerouting;
mod stretches;

use std::rc::Rc;

use sandtable_geo::{Area, Sector};
use sandtable_proto::bml::RulesOfEngagement;

pub(crate) use self::brief::{Aim, Brief, Geometry};
pub(crate) use self::planning::{Draft, Intent, plan, plans_itself};
pub(crate) use self::rerouting::{detour, obstacle_ahead};
pub(crate) use self::stretches::assault_place;
use crate::battle::AnyContext;
use crate::tables::Doctrine;

pub(crate) struct Mission {
    /// The same for all the missions that are given out together.
    pub serial: u64,
    pub charge: Rc<Charge>,
    pub work: Work,
}

pub(crate) enum Work {
    /// A task or a share of one, which the unit plans itself.
    Brief(Box<Brief>),
    /// Its part in its superior's context. The unit stays in this until it is told otherwise.
    Part(Box<dyn Fn() -> AnyContext>),
    Nothing,
}

impl Work {
    pub fn part(context: impl sandtable_cxbr::Context<crate::battle::Battle> + Clone) -> Self {
        Self::Part(Box::new(move || Box::new(context.clone())))
    }
}

/// What holds for all the units that serve one task.
pub(crate) struct Charge {
    /// The id of the ordered task. A unit with no order has none.
    pub task: Option<String>,
    /// Those of the order, which bind in every context.
    pub ordered_rules: Option<RulesOfEngagement>,
    /// Those of doctrine.
    pub usual_rules: RulesOfEngagement,
    pub sector: Sector,
    /// An enemy on this is what the plan is for, and so is no reason to leave the plan.
    pub target: Option<Area>,
    /// Whether an enemy anywhere else is.
    pub minds_contact: bool,
    /// Whether the task is to attack, which leaves out the units that never assault.
    pub is_assault: bool,
}

impl Charge {
    pub fn without_order(ordered_rules: Option<RulesOfEngagement>, doctrine: &Doctrine) -> Self {
        let usual_rules = doctrine.combat.rules_without_order.into();
        Self {
            task: None,
            ordered_rules,
            usual_rules,
            sector: Sector::default(),
            target: None,
            minds_contact: false,
            is_assault: false,
        }
    }
}
