//! The experiments of Louis and Miles, on our version of their game.

use std::path::Path;
use std::time::Instant;

use plotters::prelude::*;
use sandtable_cigar::{Case, Injection, Search, Settings};
use sandtable_strike::{Game, Mission, Point};

use crate::figures::{Outcome, spread, verdict};
use crate::plots::{COLOURS, chart, lines, panels};

const RUNS: u64 = 50;
const INFLATION: f64 = 1.0;
const MISSIONS: u64 = 10;
/// A search of the series is done once it has this share of its mission's optimum.
const GOOD_ENOUGH: f64 = 0.99;
/// Invented: allocations that a person might make, each with waypoints north of all the threats.
const PLAYERS: [([usize; 8], [Point; 2]); 3] = [
    ([0, 0, 3, 1, 1, 3, 2, 2], [[82.0, 108.0], [127.0, 108.0]]),
    ([0, 0, 0, 1, 1, 1, 2, 3], [[82.0, 106.0], [127.0, 106.0]]),
    ([0, 1, 0, 3, 1, 1, 2, 2], [[82.0, 110.0], [127.0, 110.0]]),
];

fn solve<'a>(game: &'a Game, settings: Settings, cases: &[Case]) -> Search<'a, Game> {
    let mut search = Search::new(game, settings, cases);
    let Ok(()) = search.finish();
    search
}

fn seeded(seed: u64) -> Settings {
    Settings { seed, ..Settings::default() }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn quality(docs: &Path) -> Outcome<String> {
    let (mission, game) = (Mission::sample(), Game::new(Mission::sample()));
    let (optimum, mut searches) =
        (game.optimum(), Vec::from_iter((1..=RUNS).map(|seed| solve(&game, seeded(seed), &[]))));
    let shares = Vec::from_iter(searches.iter().map(|search| search.ranked()[0].fitness / optimum));
    let (mut seconds, mut flown) = (Vec::new(), Vec::new());
    for (seed, search) in (1..).zip(&mut searches) {
        let (cases, first) = (search.take_cases(), game.routes(&search.ranked()[0].plan)[0]);
        let started = Instant::now();
        let Some(trapped) = mission.after_pop_up(Mission::POP_UP, first).map(Game::new) else {
            continue;
        };
        let second =
            trapped.routes(&solve(&trapped, seeded(seed), &cases).ranked()[0].plan)[0].to_vec();
        seconds.push(started.elapsed().as_secs_f64());
        flown = vec![("First plan", first.to_vec()), ("After the pop-up", second)];
    }

    let path = docs.join("planner-game.svg");
    let panels = panels(&path, 2)?;
    let generations = searches.iter().map(|search| search.history().len()).min().unwrap_or(0);
    let curve = |index: usize| {
        let at = |generation: usize| {
            mean(
                searches
                    .iter()
                    .map(|it| it.history()[generation])
                    .map(|it| [it.best, it.mean, it.worst][index]),
            )
        };
        Vec::from_iter((0..generations).map(|generation| (generation as f64, at(generation))))
    };
    let ceiling = vec![(0.0, optimum), (generations as f64, optimum)];
    let words = ["Fitness, as the mean of all runs", "Generation", "Fitness"];
    let mut left = chart(&panels[0], words, 0.0..generations as f64, -100.0..optimum * 1.05)?;
    let curves =
        [("Best", curve(0)), ("Mean", curve(1)), ("Worst", curve(2)), ("Optimum", ceiling)];
    lines(&mut left, &curves, SeriesLabelPosition::LowerRight)?;
    let mut map =
        chart(&panels[1], ["One run's way to the targets", "km", "km"], 0.0..200.0, 0.0..121.0)?;
    let pixels_per_km = f64::from(map.plotting_area().dim_in_pixel().0) / 200.0;
    let discs = mission
        .threats
        .iter()
        .map(|it| (it, COLOURS[3].mix(0.25)))
        .chain([(&Mission::POP_UP, RED.mix(0.5))]);
    map.draw_series(discs.map(|(it, colour)| {
        Circle::new(it.at.into(), it.radius * pixels_per_km, colour.filled())
    }))?;
    let flown = Vec::from_iter(
        flown.into_iter().map(|(name, route)| (name, route.into_iter().map(Into::into).collect())),
    );
    lines(&mut map, &flown, SeriesLabelPosition::LowerLeft)?;

    let (near, replans) = (shares.iter().filter(|&&share| share >= 0.95).count(), seconds.len());
    let ([worst, ..], [_, usual, slowest]) = (spread(shares), spread(seconds));
    let Settings { population, evaluations, .. } = Settings::default();
    Ok(format!(
        "## The paper's game

`examples/strike` is the air strike of Louis and Miles, with invented figures. Each of {RUNS} runs has a population of {population} and
{evaluations} evaluations. The optimum, {optimum:.1}, comes from trying all 65,536 allocations with every distinct route.

![Fitness by generation, and the routes before and after the pop-up](planner-game.svg)

| Measure | Result | Target |
|---|---|---|
| Runs within 5% of the optimum | {near} of {RUNS}; the worst has {:.1}% of it | 95%: {} |
| Re-planning at the pop-up, with every route found anew | {usual:.2} s as the median of {replans}, and at most {slowest:.2} s | 1 s: {} |
",
        worst * 100.0,
        verdict(near as f64 >= 0.95 * RUNS as f64),
        verdict(slowest < 1.0),
    ))
}

pub fn trap(docs: &Path) -> Outcome<String> {
    const BIN: f64 = 0.15;
    let (game, path) = (Game::new(Mission::sample()), docs.join("planner-trap.svg"));
    let cases = PLAYERS.map(|(targets, waypoints)| game.learn(&targets, &waypoints));
    let ways = [
        ("No cases", &[][..], 0.0),
        ("People's cases", &cases, 0.0),
        ("Cases and inflation", &cases, INFLATION),
        ("Cases and a quarter of that inflation", &cases, INFLATION / 4.0),
    ];
    let (panels, mut rows) = (panels(&path, 3)?, String::new());
    for (index, (name, cases, inflation)) in ways.into_iter().enumerate() {
        let best =
            |seed| solve(&game, Settings { inflation, ..seeded(seed) }, cases).ranked()[0].clone();
        let all = Vec::from_iter((1..=RUNS).map(best));
        let round = all.iter().filter(|it| game.goes_round(&it.plan)).count();
        let fitness = mean(all.iter().map(|it| it.fitness));
        rows += &format!("| {name} | {} | {round} | {fitness:.1} |\n", all.len() - round);
        let Some(panel) = panels.get(index) else { continue };
        let bar = |bin: u8| {
            let left = f64::from(bin) * BIN;
            let count = all
                .iter()
                .filter(|it| (left..left + BIN).contains(&it.choice.route_coefficient()))
                .count();
            Rectangle::new(
                [(left, 0.0), (left + BIN * 0.9, count as f64)],
                COLOURS[usize::from(left < 1.3)].filled(),
            )
        };
        chart(panel, [name, "Route coefficient", "Runs"], 0.0..3.0, 0.0..RUNS as f64)?
            .draw_series((0..20).map(bar))?;
    }
    Ok(format!(
        "### Learning to go round

This is the paper's figure 9. The corridor is shorter, and no evaluation knows of its pop-up. Three invented players' plans go
round, and are turned into cases. An inflation of {INFLATION} doubles the fitness of a plan that comes wholly from them.

![The route coefficient that each run ends with. Above 1.35 the corridor is closed.](planner-trap.svg)

| Search | Through the corridor | Round | Mean fitness, not inflated |
|---|---|---|---|
{rows}"
    ))
}

pub fn series(docs: &Path) -> Outcome<String> {
    let games =
        Vec::from_iter((1..=MISSIONS).map(|seed| Game::new(Mission::sample().similar(seed))));
    let goals = Vec::from_iter(games.iter().map(|game| game.optimum() * GOOD_ENOUGH));
    let ways =
        [("none", None)].into_iter().chain(Injection::ALL.map(|(name, it)| (name, Some(it))));
    let (mut rows, mut curves) = (String::new(), Vec::new());
    for (name, injection) in ways {
        let (mut needed, mut misses) = (vec![0.0; games.len()], 0);
        for run in 0..RUNS {
            let mut cases = Vec::new();
            for (index, (game, goal)) in games.iter().zip(&goals).enumerate() {
                let settings = Settings {
                    injection: injection.unwrap_or_default(),
                    ..seeded(run * MISSIONS + index as u64)
                };
                let mut search = solve(game, settings, &cases);
                let found = search.evaluated().position(|fitness| fitness >= *goal);
                needed[index] +=
                    found.map_or(search.evaluated().len(), |at| at + 1) as f64 / RUNS as f64;
                misses += usize::from(found.is_none() && index > 0);
                cases.extend(search.take_cases().into_iter().filter(|_| injection.is_some()));
            }
        }
        rows += &format!("| {name} | {:.0} | {misses} |\n", mean(needed[1..].iter().copied()));
        curves.push((name, Vec::from_iter((1..).map(f64::from).zip(needed))));
    }
    let most = curves.iter().flat_map(|it| &it.1).map(|it| it.1).fold(0.0, f64::max);
    let path = docs.join("planner-series.svg");
    let (panels, words) = (
        panels(&path, 1)?,
        ["Evaluations to reach 99% of the optimum, by injection", "Mission", "Evaluations"],
    );
    let mut chart = chart(&panels[0], words, 1.0..MISSIONS as f64, 0.0..most * 1.1)?;
    lines(&mut chart, &curves[..3], SeriesLabelPosition::LowerLeft)?;
    Ok(format!(
        "### A series of missions

{MISSIONS} missions differ by up to a fifth in each target's value and vulnerability, and in where they start. They are solved in turn, {RUNS} times
over, and each search has the cases of those before it. One that never reaches 99% of its optimum counts with its whole budget.

![Evaluations for each mission, with and without injection](planner-series.svg)

| Injection | Mean evaluations to 99%, after the first mission | Searches that never reach it, of {} |
|---|---|---|
{rows}",
        RUNS * (MISSIONS - 1)
    ))
}
