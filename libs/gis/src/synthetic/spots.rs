//! What the land is like at each node of a lattice. The numbers here are matters of taste: sizes in kilometres, and
//! amplitudes.

use sandtable_geo::Vec2;
use sandtable_processor::vectorised;

use super::noise::{Field, RUN, Run, ease, mix};
use super::sketch::{Patch, Sketch};
use crate::Bounds;

/// Where the forest field is above this there are trees: on about a quarter of the land.
const FOREST_THRESHOLD: f64 = 0.11;
/// How far from a point, to the north or the east, its patches may be looked up.
const MOST_BEND_KM: f64 = 0.5;
/// Those of the features of each field of noise.
const SIZES_KM: [f64; 9] = [1.1, 1.1, 3.4, 1.3, 0.55, 0.24, 0.6, 0.24, 2.0];

/// Row by row from the south-west. Each cover is where its field is positive.
pub(super) struct Spots {
    pub heights_m: Vec<f32>,
    pub forest: Vec<f64>,
    pub swamp: Vec<f64>,
    pub water: Vec<f64>,
}

impl Spots {
    /// From the place of each node, by its column and row.
    pub fn new(
        sketch: &Sketch,
        [columns, rows]: [usize; 2],
        node: impl Fn(usize, usize) -> Vec2,
    ) -> Self {
        let bounds = Bounds { low: node(0, 0), high: node(columns, rows) }.grown(MOST_BEND_KM);
        let field = |i: usize| Field::new(sketch.seed * 100 + i as u32, SIZES_KM[i], bounds);
        let (fields, nodes) = (std::array::from_fn(field), columns * rows);
        let [forest, swamp, water] = [(); 3].map(|()| Vec::with_capacity(nodes));
        let mut spots = Self { heights_m: Vec::with_capacity(nodes), forest, swamp, water };
        for row in 0..rows {
            for first in (0..columns).step_by(RUN) {
                let place = |i: usize| node(columns.min(first + i), row);
                let points = [run(|i| place(i).x), run(|i| place(i).y)];
                let [heights_m, forest, swamp, water] = vectorised(
                    #[inline(always)]
                    || describe(sketch, &fields, &points),
                );
                let count = RUN.min(columns - first);
                spots.heights_m.extend(heights_m[..count].iter().map(|&it| it as f32));
                spots.forest.extend(&forest[..count]);
                spots.swamp.extend(&swamp[..count]);
                spots.water.extend(&water[..count]);
            }
        }
        spots
    }
}

/// The heights, the forest, the swamp and the water of points that run from west to east.
#[inline(always)]
fn describe(sketch: &Sketch, fields: &[Field; SIZES_KM.len()], points: &[Run; 2]) -> [Run; 4] {
    // Looking patches up at a displaced point gives them spurs, bays and ragged edges.
    let bends = [fields[0].at(points), fields[1].at(points)];
    let bend = |axis: usize| run(|i| points[axis][i] + bends[axis][i] * MOST_BEND_KM);
    let bent = [bend(0), bend(1)];
    let [hills, bogs, heaths, lake] = patches(sketch, points, &bent);
    let (broad, middling) = (fields[2].at(&bent), fields[3].at(&bent));
    let (small, fine) = (fields[4].at(&bent), fields[5].at(points));
    let (bays, rags, woods) = (fields[6].at(points), fields[7].at(points), fields[8].at(&bent));

    let [mut heights_m, mut forest, mut swamp, mut water] = [[0.0; RUN]; 4];
    for i in 0..RUN {
        let (broad, middling, small, fine) = (broad[i], middling[i], small[i], fine[i]);
        let (hills, bog, heath) = (hills[i], bogs[i], ease(1.6 * heaths[i]));
        let rolling = 50.0 * broad + 30.0 * middling + 10.0 * small + 2.5 * fine;
        let gullies = 0.15 - 0.55 * middling.abs() - 0.25 * small.abs() + 0.03 * fine;
        let evenness = heath.max(ease(1.5 * bog));
        let land =
            12.0 + rolling * (1.0 - 0.9 * evenness) + hills * (1.0 + gullies * (1.0 - heath));

        let shore = lake[i] + 0.7 * small + 0.25 * fine;
        let ragged = 0.45 * bays[i] + 0.22 * rags[i];
        let above_trees = ease((land - 110.0) / 90.0);
        let sheltered = 0.12 * ease(hills / 50.0) - 0.8 * above_trees;
        heights_m[i] = sketch.lowland_m + mix(0.0, land, ease((shore - 1.05) / 2.0));
        forest[i] = woods[i] + ragged + sheltered - 0.6 * evenness - FOREST_THRESHOLD;
        swamp[i] = 0.35 * ease(1.5 * bog) - 0.27 + ragged * ease(4.0 * bog) - 0.2 * small;
        water[i] = 1.0 - shore;
    }
    [heights_m, forest, swamp, water]
}

/// The height of all the hills, the greatest weight of any bog and of any heath, and the radii from the lake.
#[inline(always)]
fn patches(sketch: &Sketch, points: &[Run; 2], bent: &[Run; 2]) -> [Run; 4] {
    let at = |[east, north]: &[Run; 2], i: usize| Vec2::new(east[i], north[i]);
    let bounds = Bounds { low: at(points, 0), high: at(points, RUN - 1) }.grown(MOST_BEND_KM);
    let is_near = |patch: &&Patch| patch.reaches(bounds);
    let [mut hills, mut bogs, mut heaths] = [[0.0_f64; RUN]; 3];
    for (hill, height) in sketch.hills.iter().filter(|(hill, _)| is_near(&hill)) {
        (0..RUN).for_each(|i| hills[i] += height * hill.weight(at(bent, i)));
    }
    for (most, patches) in [(&mut bogs, sketch.bogs), (&mut heaths, sketch.heaths)] {
        for patch in patches.iter().filter(is_near) {
            (0..RUN).for_each(|i| most[i] = most[i].max(patch.weight(at(bent, i))));
        }
    }
    [hills, bogs, heaths, run(|i| sketch.lake.radii(at(bent, i)))]
}

#[inline(always)]
fn run(number: impl Fn(usize) -> f64) -> Run {
    let mut run = [0.0; RUN];
    run.iter_mut().enumerate().for_each(|(i, it)| *it = number(i));
    run
}
