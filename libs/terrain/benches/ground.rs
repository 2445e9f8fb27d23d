//! The speed of routes and sight on the generated terrain: `cargo bench --bench ground`.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_geo::Vec2;
use sandtable_gis::{Bounds, prepare, synthetic};
use sandtable_terrain::{Journey, Mobility, Planner, Terrain};

const ROUTE_M: f64 = 20_000.0;
const ROUTES: usize = 25;
const TARGET_ROUTE_MS: f64 = 50.0;
const RAY_M: f64 = 2000.0;
const RAYS: usize = 20_000;
const TARGET_RAY_US: f64 = 3.0;

const TANK: Mobility =
    Mobility { road: 14.0, open: 8.0, forest: 3.0, swamp: 1.5, buildings: 4.0, max_slope: 0.6 };

/// Draws places on the terrain.
struct Dice {
    numbers: ChaCha8Rng,
    bounds: Bounds,
    planner: Planner,
}

impl Dice {
    fn share(&mut self) -> f64 {
        f64::from(self.numbers.next_u32()) / f64::from(u32::MAX)
    }

    /// Two places that far apart, where the vehicle can stand.
    fn pair(&mut self, mobility: &Mobility, distance_m: f64) -> [Vec2; 2] {
        loop {
            let size = self.bounds.size();
            let from = self.bounds.low + Vec2::new(size.x * self.share(), size.y * self.share());
            let pair = [from, from + Vec2::from_heading_degrees(360.0 * self.share()) * distance_m];
            if pair.iter().all(|&point| self.planner.terrain().speed_at(mobility, point) > 0.0) {
                return pair;
            }
        }
    }
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = black_box(work());
    (started.elapsed().as_secs_f64() * 1e3, result)
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

fn long_routes(terrain: &Terrain, dice: &mut Dice) {
    let (mut first, mut later) = (Vec::new(), Vec::new());
    while first.len() < ROUTES {
        let [from, to] = dice.pair(&TANK, ROUTE_M);
        let journey = Journey::between(from, to);
        let unstudied = Arc::new(terrain.clone());
        let (first_ms, (route, planner)) = milliseconds(|| {
            let planner = Planner::new(unstudied);
            (planner.plan(&TANK, &journey), planner)
        });
        if route.is_ok() {
            first.push(first_ms);
            later.push(milliseconds(|| planner.plan(&TANK, &journey)).0);
        }
    }
    println!("{ROUTES} routes between places 20 km apart, with a target of {TARGET_ROUTE_MS} ms:");
    for (what, mut times) in [("a new planner's first", first), ("on ground it knows", later)] {
        times.sort_by(f64::total_cmp);
        let (median, slowest) = (times[ROUTES / 2], times[ROUTES - 1]);
        let verdict = verdict(slowest <= TARGET_ROUTE_MS);
        println!("  {what:22} median {median:5.1} ms, slowest {slowest:5.1} ms: {verdict}");
    }
}

/// Like a battalion's day: five mobilities, mostly short routes, and every other one near enemies.
fn many_routes(terrain: &Terrain, dice: &mut Dice) {
    const COUNT: u32 = 300;
    let enemies: Vec<Vec2> = (0..10)
        .flat_map(|_| {
            let [from, to] = dice.pair(&TANK, 400.0);
            (0..10).map(move |i| from + (to - from) * (f64::from(i) / 10.0))
        })
        .collect();
    let journeys: Vec<_> = (0..COUNT)
        .map(|i| {
            let mobility = Mobility { max_slope: 0.4 + 0.05 * f64::from(i % 5), ..TANK };
            let distance_m = 200.0 * libm::pow(50.0, dice.share());
            let ([from, to], caution) = (dice.pair(&mobility, distance_m), 0.5 * f64::from(i % 2));
            (
                mobility,
                Journey {
                    leeway_m: 100.0,
                    enemies: &enemies,
                    caution,
                    ..Journey::between(from, to)
                },
            )
        })
        .collect();
    let planner = Planner::new(terrain.clone().into());
    println!("{COUNT} routes of 0.2 to 10 km all over the terrain, for five mobilities:");
    for what in ["with a new planner", "on ground it knows"] {
        let plan = |(mobility, journey): &&(_, _)| planner.plan(mobility, journey).is_ok();
        let (ms, found) = milliseconds(|| journeys.iter().filter(plan).count());
        println!("  {what:22} {ms:.0} ms in all, {found} found");
    }
}

fn rays(terrain: &Terrain, dice: &mut Dice) {
    println!("Sight rays of 2 km all over the terrain, with a target of {TARGET_RAY_US} µs:");
    for (what, height_m, is_seen) in [("clear", 15.0, true), ("blocked", 2.0, false)] {
        let clarity = |&[from, to]: &[Vec2; 2]| terrain.clarity(from, height_m, to, height_m);
        let pairs = std::iter::repeat_with(|| dice.pair(&TANK, RAY_M));
        let rays: Vec<_> = pairs.filter(|ray| (clarity(ray) > 0.0) == is_seen).take(RAYS).collect();
        let us = milliseconds(|| rays.iter().map(clarity).sum::<f64>()).0 * 1e3 / RAYS as f64;
        println!("  {what:22} mean {us:.2} µs: {}", verdict(us <= TARGET_RAY_US));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // A terrain keeps what has been studied of it, so each planner gets a copy.
    let terrain = prepare(&synthetic::layers(), &[])?.terrain;
    let layout = terrain.layout();
    println!("Terrain of {} × {} cells of {} m", layout.columns, layout.rows, layout.cell_m);
    let (numbers, planner) = (ChaCha8Rng::seed_from_u64(1), Planner::new(terrain.clone().into()));
    let mut dice = Dice { numbers, bounds: Bounds::of(layout), planner };
    long_routes(&terrain, &mut dice);
    many_routes(&terrain, &mut dice);
    rays(&terrain, &mut dice);
    Ok(())
}
