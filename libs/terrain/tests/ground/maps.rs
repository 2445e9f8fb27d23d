//! Terrains for the tests.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_geo::{LatLon, Vec2};
use sandtable_terrain::{Ground, Journey, Layout, Mobility, Terrain};

pub const TANK: Mobility =
    Mobility { road: 12.0, open: 8.0, forest: 3.0, swamp: 1.0, buildings: 4.0, max_slope: 0.5 };

pub fn at(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

pub fn journey(from: Vec2, to: Vec2) -> Journey<'static> {
    Journey::between(from, to)
}

/// A terrain of 10 m cells around zero, from the height and ground at each cell's middle.
pub fn terrain(
    columns: usize,
    rows: usize,
    mut cell: impl FnMut(Vec2) -> (f64, Ground),
) -> Terrain {
    let layout = Layout { origin: LatLon::default(), cell_m: 10.0, columns, rows };
    let (heights, ground): (Vec<f32>, _) = (0..layout.cells())
        .map(|index| cell(layout.centre_of(index)))
        .map(|(height, ground)| (height as f32, ground))
        .unzip();
    Terrain::new(layout, &heights, ground)
}

/// A level terrain 2 km square.
pub fn level(ground: impl Fn(Vec2) -> Ground) -> Terrain {
    terrain(200, 200, |point| (0.0, ground(point)))
}

/// `ground` where `is_there`, and open ground elsewhere.
pub fn open_but(ground: Ground, is_there: bool) -> Ground {
    if is_there { ground } else { Ground::Open }
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 2f64.powi(32)
    }

    /// On the terrain or just off it. Half are on the middles, edges and corners of cells.
    pub fn point(&mut self, layout: &Layout) -> Vec2 {
        let is_round = self.between(0.0, 1.0) < 0.5;
        let [x, y] = [layout.columns, layout.rows].map(|cells| {
            let place = self.between(-0.52, 0.52) * cells as f64;
            layout.cell_m * if is_round { (2.0 * place).round() / 2.0 } else { place }
        });
        at(x, y)
    }

    /// Hills with cliffs, patches of every ground, and up to 40% of single cells of water.
    pub fn rough_terrain(&mut self) -> Terrain {
        let [columns, rows] = [(); 2].map(|()| self.between(2.0, 90.0) as usize);
        let (relief, puddles) = (self.between(0.0, 50.0), self.between(-0.2, 0.4));
        let patches: Vec<(Vec2, Ground)> = (0..40)
            .map(|i| {
                (at(self.between(-450.0, 450.0), self.between(-450.0, 450.0)), Ground::ALL[i % 6])
            })
            .collect();
        terrain(columns, rows, |point| {
            let nearest =
                patches.iter().min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)));
            let is_puddle = self.between(0.0, 1.0) < puddles;
            let height = relief * (point.x / 70.0).sin() * (point.y / 110.0).cos();
            (height, if is_puddle { Ground::Water } else { nearest.unwrap().1 })
        })
    }
}
