//! Turns what is drawn on the page into documents, and hands them to the gateway.
//!
//! Before the start, what has been drawn is one scenario and an order for each side, which are sent anew
//! whenever they change. After it, each task is a fragmentary order, and each unit a reinforcement.

mod tasks;
mod units;

use std::collections::{BTreeMap, BTreeSet};

use sandtable_c2::compose;
use sandtable_geo::{LatLon, Vec2};

pub(crate) use self::units::UnitForm;
use crate::follow::Phase;
use crate::{Answer, Host, Shared, lock};

/// No point of a play area is so many metres from its middle.
const MAX_OFFSET_M: f64 = 1_000_000.0;

#[derive(Default)]
pub(crate) struct Drafts {
    units: Vec<compose::Unit>,
    /// By force.
    tasks: BTreeMap<u32, Vec<compose::Task>>,
    /// The ids of the tasks that have been sent or saved, some of which may not have reached their side.
    used_ids: BTreeSet<String>,
    /// The same of the units that have been added since the start.
    added_ids: BTreeSet<String>,
    /// By force: the last task, less its id and with that, if it was not accepted. Its answer may only have been
    /// lost, so it keeps its id when it is sent again.
    unaccepted: BTreeMap<u32, (String, String)>,
}

impl Drafts {
    /// The ids of the units and the tasks that can still be changed, in one force or in all.
    pub fn ids(&self, force: Option<u32>) -> Vec<&str> {
        let units = self.units.iter().filter(|_| force.is_none()).map(|unit| unit.id.as_str());
        let tasks = self.tasks.iter().filter(|(own, _)| force.is_none_or(|it| it == **own));
        units.chain(tasks.flat_map(|(_, tasks)| tasks).map(|task| task.id.as_str())).collect()
    }
}

impl Shared {
    /// The host, and whether the exercise has started.
    pub(crate) fn host(&self) -> Result<(&dyn Host, bool), Answer> {
        match (&self.host, lock(&self.progress).phase) {
            (_, Phase::Ended | Phase::CutShort) => Err(Answer::refused("the exercise has ended")),
            (None, _) => Err(Answer::refused(
                "only a live exercise takes that; start one with `sandtable serve --view` or `sandtable host --live`",
            )),
            (Some(host), phase) => Ok((&**host, phase != Phase::Setup)),
        }
    }

    pub(crate) fn locate(&self, [x, y]: [f64; 2]) -> Result<LatLon, Answer> {
        let point = Vec2::new(x, y);
        let place =
            (point.length() < MAX_OFFSET_M).then(|| self.read().theatre.plane.to_lat_lon(point));
        place.ok_or_else(|| Answer::refused("that point is off the map"))
    }

    pub(crate) fn locate_on_terrain(&self, [x, y]: [f64; 2]) -> Result<LatLon, Answer> {
        let terrain = self.read().theatre.terrain.clone();
        match terrain.is_some_and(|it| it.ground_at(Vec2::new(x, y)).is_none()) {
            true => Err(Answer::refused("a point is off the terrain")),
            false => self.locate([x, y]),
        }
    }
}
