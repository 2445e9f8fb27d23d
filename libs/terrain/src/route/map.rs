//! The ground as one mobility finds it.

use super::blocks::Blocks;
use super::graph::Graph;
use super::line::Cell;
use super::regions::Region;
use crate::Mobility;
use crate::mobility::Going;

/// Slower ground than this costs no more, which keeps sums well within an `f32`.
const MAX_PACE: f64 = 1e4;

pub struct Map<'a> {
    pub graph: &'a Graph,
    pub blocks: &'a Blocks,
    /// By going, the cost of a cell's length: at least 1, and infinite where it is impassable.
    paces: [f32; 256],
}

impl<'a> Map<'a> {
    /// The graph must be for the mobility's grip.
    pub fn new(graph: &'a Graph, mobility: &Mobility) -> Self {
        let fastest = mobility.fastest();
        let paces = std::array::from_fn(|going| match mobility.speed(Going(going as u8)) {
            speed if speed > 0.0 => (fastest / speed).min(MAX_PACE) as f32,
            _ => f32::INFINITY,
        });
        Self { graph, blocks: &graph.blocks, paces }
    }

    #[inline]
    pub fn going(&self, cell: Cell) -> Going {
        self.blocks.going(cell)
    }

    #[inline]
    pub fn pace(&self, going: Going) -> f32 {
        self.paces[usize::from(going.0)]
    }

    /// The cost of a cell's length, on the way through a region.
    #[inline]
    pub fn pace_through(&self, region: &Region) -> f32 {
        let below = region.going as u8;
        let part = region.going - f32::from(below);
        let [low, high] = [below, below + u8::from(part > 0.0)].map(|it| self.pace(Going(it)));
        low + (high - low) * part
    }
}
