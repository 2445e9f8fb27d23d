//! Route planning: the quickest way over the ground, with a berth for known enemies.
//!
//! A coarse search over [`regions`] picks a corridor, a fine search finds the best chain of cells in
//! it, and that is smoothed into legs. Below this module, places and lengths are in cells from the
//! grid's south-west corner, and a cost of 1 is the time to cross a cell at the vehicle's top speed.

mod blocks;
mod coarse;
mod corridor;
mod enemies;
mod fine;
mod flat;
mod footing;
mod goal;
mod graph;
mod line;
mod map;
mod queue;
mod regions;
mod row;
mod smooth;
mod threat;
mod tile;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sandtable_geo::{Route, Sector, Vec2};

pub use flat::plan_on_flat;

use self::blocks::Blocks;
use self::corridor::Corridor;
use self::goal::Goal;
use self::graph::Graph;
use self::map::Map;
use self::regions::Grip;
use self::threat::Threat;
use crate::{Ground, Mobility, Terrain};

/// Past this many regions in all, what is known for vehicles that drive on other ground is forgotten.
const MAX_CACHED_REGIONS: usize = 2_000_000;

/// Where to go, and whom to avoid.
#[derive(Clone, Copy, Debug)]
pub struct Journey<'a> {
    /// The start, which can be driven on.
    pub from: Vec2,
    /// The goal.
    pub to: Vec2,
    /// How far short of the goal the route may end, if the rest is impassable or very slow.
    pub leeway_m: f64,
    /// Where enemies are known to be.
    pub enemies: &'a [Vec2],
    /// 0 ignores the enemies, and 1 keeps 2.5 km from them where it can.
    pub caution: f64,
    /// The route keeps inside this wherever it can.
    pub sector: &'a Sector,
}

impl Journey<'_> {
    /// To the very goal, with nothing to avoid.
    pub fn between(from: Vec2, to: Vec2) -> Self {
        Self { from, to, leeway_m: 0.0, enemies: &[], caution: 0.0, sector: Sector::EVERYWHERE }
    }
}

/// Why there is no route. It reads after "there is no way to X: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoWay {
    /// The goal is off the terrain.
    OffTerrain,
    /// The goal is on a kind of ground that the vehicle cannot enter.
    Impassable(Ground),
    /// The goal is on too steep a slope.
    TooSteep,
    /// The goal can be driven on, but nothing leads there.
    CutOff,
    /// The start cannot be driven on.
    Stranded,
}

impl fmt::Display for NoWay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OffTerrain => "it is off the terrain",
            Self::Impassable(Ground::Water) => "it is in water",
            Self::Impassable(Ground::Swamp) => "it is in swamp",
            Self::Impassable(Ground::Forest) => "it is in forest",
            Self::Impassable(Ground::Buildings) => "it is among buildings",
            Self::Impassable(Ground::Open) => "it is off the roads",
            Self::Impassable(Ground::Road) => "it is on a road that the unit cannot use",
            Self::TooSteep => "it is too steep",
            Self::CutOff => "water or steep ground cuts it off",
            Self::Stranded => "the unit cannot move from where it stands",
        })
    }
}

impl std::error::Error for NoWay {}

impl Terrain {
    /// In m/s, by ground and slope. It is 0 in water, on too steep ground and off the terrain.
    pub fn speed_at(&self, mobility: &Mobility, point: Vec2) -> f64 {
        mobility.speed(self.going_at(point))
    }

    /// Whether every cell that the straight line touches can be driven on.
    pub fn is_clear(&self, mobility: &Mobility, from: Vec2, to: Vec2) -> bool {
        let layout = &self.layout;
        layout.cell_at(from).and(layout.cell_at(to)).is_some()
            && line::walk(layout.to_cells(from), layout.to_cells(to), |(column, row), _| {
                mobility.level_speed(self.going(column as usize, row as usize)) > 0.0
            })
    }
}

/// Plans routes on one terrain. It studies the ground as searches reach it and remembers what it
/// learns, which changes how long an answer takes but never the answer.
///
/// Any number of threads can plan with one at the same time, and all have what any has learnt.
pub struct Planner {
    terrain: Arc<Terrain>,
    graphs: Mutex<Vec<Arc<Graph>>>,
    /// The memory of searches that are over. There is as much as has been in use at once.
    spare: Mutex<Vec<Searches>>,
}

#[derive(Default)]
struct Searches {
    coarse: coarse::Search,
    corridor: Corridor,
    fine: fine::Search,
}

impl Planner {
    /// Does no work yet.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { terrain, graphs: Mutex::default(), spare: Mutex::default() }
    }

    /// What it plans on.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The point itself if it can be driven on and is no mere pocket, such as a ledge among cliffs.
    /// Otherwise the nearest such place within 5 km.
    pub fn footing(&self, mobility: &Mobility, point: Vec2) -> Option<Vec2> {
        footing::nearest(&self.graph_for(mobility), &self.terrain.layout, point)
    }

    /// The quickest route. It starts exactly at `from`, and each leg [is clear](Terrain::is_clear).
    pub fn plan(&self, mobility: &Mobility, journey: &Journey) -> Result<Route, NoWay> {
        if self.terrain.speed_at(mobility, journey.from) <= 0.0 {
            return Err(NoWay::Stranded);
        }
        let mut searches = lock(&self.spare).pop().unwrap_or_default();
        let route = self.search(&mut searches, mobility, journey);
        lock(&self.spare).push(searches);
        route.ok_or_else(|| self.obstacle(mobility, journey.to))
    }

    fn graph_for(&self, mobility: &Mobility) -> Arc<Graph> {
        let (grip, mut graphs) = (Grip::of(mobility), lock(&self.graphs));
        if graphs.iter().map(|graph| graph.len()).sum::<usize>() > MAX_CACHED_REGIONS {
            graphs.retain(|graph| graph.grip == grip);
        }
        let known = graphs.iter().find(|graph| graph.grip == grip).cloned();
        known.unwrap_or_else(|| {
            graphs.push_mut(Graph::new(Blocks::new(self.terrain.clone()), grip).into()).clone()
        })
    }

    fn search(
        &self,
        searches: &mut Searches,
        mobility: &Mobility,
        journey: &Journey,
    ) -> Option<Route> {
        let graph = self.graph_for(mobility);
        let map = &Map::new(&graph, mobility);
        let layout = &self.terrain.layout;
        let threat = Threat::new(layout, journey);
        let goal = Goal::new(layout, mobility, journey, &threat);
        let start = layout.to_cells(journey.from);
        let Searches { coarse, corridor, fine } = searches;
        corridor.lay_out(map, coarse.blocks(map, start, &goal, &threat)?, &threat);
        let mut places = fine.path(map, corridor, start, &goal)?;
        places.insert(0, start);
        let last = places[places.len() - 1];
        places.extend(goal.arrival(map, last));
        let corners = smooth::corners(map, corridor, &threat, &places);
        let points = corners[1..].iter().map(|&place| {
            if place == goal.place { journey.to } else { line::to_point(layout, place) }
        });
        Some(Route::new(journey.from, points))
    }

    fn obstacle(&self, mobility: &Mobility, goal: Vec2) -> NoWay {
        let Some(ground) = self.terrain.ground_at(goal) else { return NoWay::OffTerrain };
        if self.terrain.speed_at(mobility, goal) > 0.0 {
            NoWay::CutOff
        } else if self.terrain.speed_at(&Mobility { max_slope: f64::INFINITY, ..*mobility }, goal)
            > 0.0
        {
            NoWay::TooSteep
        } else {
            NoWay::Impassable(ground)
        }
    }
}

/// What is behind these locks is whole at all times, so a panic elsewhere spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
