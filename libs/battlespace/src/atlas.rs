//! A terrain, with what has been learnt of the ways across it.

use std::sync::Arc;

use sandtable_geo::{Route, Vec2};
use sandtable_sdk::{Briefing, Failure};
use sandtable_terrain::{Journey, Mobility, NoWay, Planner, Terrain};

use crate::memo::Memo;

/// Clones share both. What the planner has learnt never changes an answer, so any federates and runs can
/// share an atlas, in any threads, and each still plays as it would alone.
#[derive(Clone)]
pub struct Atlas {
    pub(crate) terrain: Arc<Terrain>,
    planner: Arc<Planner>,
    memo: Arc<Memo>,
}

impl Atlas {
    /// One that knows no ways so far.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { planner: Planner::new(terrain.clone()).into(), memo: Arc::default(), terrain }
    }

    /// Unpacks the terrain of a briefing, if it has one.
    pub fn from_briefing(briefing: &Briefing) -> Result<Option<Self>, Failure> {
        let terrain = briefing.file(sandtable_terrain::FILE).ok().map(Terrain::from_bytes);
        Ok(terrain.transpose()?.map(|terrain| Self::new(terrain.into())))
    }

    /// Whether it is of this very terrain.
    pub fn is_of(&self, terrain: &Arc<Terrain>) -> bool {
        Arc::ptr_eq(&self.terrain, terrain)
    }

    pub(crate) fn footing(&self, mobility: &Mobility, point: Vec2) -> Option<Vec2> {
        self.planner.footing(mobility, point)
    }

    pub(crate) fn plan(&self, mobility: &Mobility, journey: &Journey) -> Result<Route, NoWay> {
        self.memo.recall_or(mobility, journey, || self.planner.plan(mobility, journey))
    }
}
