//! Plans from a poor order for the built-in exercise, and plays what comes of that against the true enemy.

use std::fs;
use std::path::Path;

use plotters::prelude::SeriesLabelPosition;
use sandtable_exercise::Overrides;
use sandtable_exercise::batch::{Batch, BatchFolder, Measure, Request};
use serde_json::Value;

use crate::figures::{Outcome, spread, verdict};
use crate::meter::measure;
use crate::plots::{chart, lines, panels};

const SEEDS: [u64; 3] = [1, 2, 3];
const METHODS: [(&str, &[&str]); 2] = [("Genetic", &[]), ("Random", &["--random"])];
const FRESH_SEEDS: std::ops::Range<u64> = 1001..1201;
const TARGET_S: f64 = 120.0;
const ORDER: &str = include_str!("../../exercise/alta/blue-order.xml");
/// Whose tasks go to whom.
const SWAPS: [[&str; 2]; 3] = [["A Coy", "D Coy"], ["C Coy", "A Coy"], ["D Coy", "C Coy"]];

fn spoil(order: &str) -> String {
    let swap = |line: &str| {
        let found =
            SWAPS.iter().find(|[from, _]| line.contains(from) && line.contains("TaskeeWho"));
        found.map_or(line.into(), |[from, to]| line.replace(from, to)) + "\n"
    };
    order.lines().map(swap).collect()
}

pub fn poor_order(docs: &Path) -> Outcome<String> {
    let scratch = tempfile::tempdir()?;
    let (folder, mut curves) = (scratch.path(), Vec::new());
    let choice = |name: &str, file: &str| format!("{name}={}", folder.join(file).display());
    fs::write(folder.join("poor.xml"), spoil(ORDER))?;
    let mut plans =
        vec![choice("The poor order", "poor.xml"), "The exercise's own order=base".into()];
    let (mut searches, mut slowest, mut megabytes, mut budget) =
        (vec!["|".to_owned(); 2], 0.0_f64, 0.0_f64, 0);
    for (method, flags) in METHODS {
        let mut all = Vec::new();
        for seed in SEEDS.map(|seed| seed.to_string()) {
            let (out, cases) = (format!("{method}-{seed}"), format!("{method}-{seed}.jsonl"));
            let command =
                ["plan", "--plan", "poor.xml", "--seed", &seed, "--out", &out, "--cases", &cases];
            let reading = measure(folder, 2, &[&command, flags].concat())?;
            let plan: Value =
                serde_json::from_slice(&fs::read(folder.join(&out).join("plan.json"))?)?;
            let scores = plan["scores"].as_array().into_iter().flatten().filter_map(Value::as_f64);
            let best = Vec::from_iter(scores.scan(f64::MIN, |best, score| {
                Some(std::mem::replace(best, best.max(score)).max(score))
            }));
            searches.push(format!(
                "{:.0} s | {:.1}",
                reading.seconds,
                best.last().ok_or("no score")?
            ));
            plans.push(choice(&format!("{method}, seed {seed}"), &format!("{out}/order.xml")));
            slowest = slowest.max(if flags.is_empty() { reading.seconds } else { 0.0 });
            (megabytes, budget) = (megabytes.max(reading.megabytes), best.len());
            all.push(best);
        }
        let median = |index: usize| {
            spread(all.iter().filter_map(|best| best.get(index).or(best.last())).copied())[1]
        };
        curves.push((
            method,
            Vec::from_iter((0..budget).map(|index| (index as f64 + 1.0, median(index)))),
        ));
    }
    let [least, _, most] = spread(curves.iter().flat_map(|it| &it.1).map(|it| it.1));
    let path = docs.join("planner-battalion.svg");
    let (panels, words) = (
        panels(&path, 1)?,
        ["The best score so far, as the median of three seeds", "Evaluations", "Score"],
    );
    let mut chart = chart(&panels[0], words, 0.0..budget as f64, least - 5.0..most + 5.0)?;
    lines(&mut chart, &curves, SeriesLabelPosition::LowerRight)?;

    let (rows, is_better) = against_the_truth(folder, &plans, &searches)?;
    Ok(format!(
        "## A poor order for the built-in exercise

The reconnaissance company is to seize OBJ FALCON, the tanks are to screen the far flank, and infantry is to give the supporting fire.
`sandtable plan` starts from that with its defaults, {budget} evaluations and an empty case base, on two cores. `--random` has the same
budget and the same finals. The time is that of the whole command, which takes at most {megabytes:.0} MB.

![The best score by evaluation, for the genetic and the random search](planner-battalion.svg)

Each order is then played against the true enemy, which the planner has not seen, with seeds {} to {}. In brackets is the 95% interval.

| Order | Time | Best score | Success | Against the poor order | Vehicles lost |
|---|---|---|---|---|---|
{rows}
The target is an order that is better beyond the interval, within two minutes: {}.
",
        FRESH_SEEDS.start,
        FRESH_SEEDS.end - 1,
        verdict(is_better && slowest <= TARGET_S),
    ))
}

/// A row for each plan, and whether all of the genetic search's beat the first.
fn against_the_truth(
    folder: &Path,
    plans: &[String],
    searches: &[String],
) -> Outcome<(String, bool)> {
    let (first, runs) = (FRESH_SEEDS.start, FRESH_SEEDS.end - FRESH_SEEDS.start);
    let numbers = [first, runs].map(|number| number.to_string());
    let mut command = vec!["batch", "--out", "truth", "--seed", &numbers[0], "--runs", &numbers[1]];
    command.extend(plans.iter().flat_map(|plan| ["--plan", plan]));
    measure(folder, 2, &command)?;
    let request = Request {
        paths: Vec::new(),
        overrides: Overrides { seed: Some(first), ..Overrides::default() },
        plans: plans.iter().map(|plan| plan.parse()).collect::<Result<_, _>>()?,
        sweeps: Vec::new(),
        runs,
        shard: None,
    };
    let batch = Batch::load(&request).map_err(|mut errors| errors.remove(0))?;
    let findings = BatchFolder::claim(&folder.join("truth"), &batch, false)?.conclude()?;
    let lost = findings.measures.iter().position(|it| *it == Measure::Lost).ok_or("no losses")?;
    let (mut rows, mut is_better) = (String::new(), true);
    for (index, (plan, search)) in findings.plans.iter().zip(searches).enumerate() {
        let gain = index.checked_sub(1).and_then(|it| findings.comparisons[it].differences[0]);
        is_better &= !plan.label.starts_with(METHODS[0].0)
            || gain.and_then(|it| it.interval).is_some_and(|[low, _]| low > 0.0);
        rows += &format!(
            "| {} | {search} | {} | {} | {} |\n",
            plan.label,
            Measure::Success.show_mean(plan.estimates[0], plan.seeds),
            Measure::Success.show_difference(gain, plan.seeds),
            Measure::Lost.show_mean(plan.estimates[lost], plan.seeds),
        );
    }
    Ok((rows, is_better))
}
