//! The built-in exercise, as each of the two CGFs plays it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use sandtable_c2_gateway::{Outcome as Run, SideOutcome, Status, TaskOutcome};
use sandtable_exercise::OwnCgf;

use crate::runs;
use crate::section::{Outcome, Section, verdict};

const SEEDS: RangeInclusive<u64> = 1..=20;
const ATTACKS: [&str; 2] = ["ATTACK", "SEIZE"];
/// Ranges that are closer than this are not marked as apart.
const GAP_PERCENT: f64 = 1.0;

const DIFFERENCES: &str = "
They share the command agents, the equipment table, the route planner and line of sight, so this
compares their models of movement, spotting and fire, and is no evidence for what they share. Those
models differ in these ways:

- The entity CGF draws each sighting and shot. The aggregate one plays expected values, so it shows
  no spread, and none of the runs in which a lucky first shot decides a fight.
- An aggregate's losses are spread over all the platoons in view, and less than half a vehicle is no
  loss. Light fire may therefore cost it no vehicle, and a platoon's last half takes no rounds to kill.
- Only the entity CGF damages vehicles. A damaged one may be left behind, or unable to fire.
- An aggregate is one point with one line of sight, and never waits for a straggler. A formation's
  vehicles each have their own view, and burn fuel on the ground beside the planned route too.
";

pub fn section() -> Outcome<Section> {
    let runs = [play(OwnCgf::Entity)?, play(OwnCgf::Aggregate)?];
    let mut markdown = format!(
        "## The two CGFs\n\nEach plays the built-in exercise with seeds {} to {}. A side wins a run \
         if it completes every\n{} task that it has, and loses a smaller share of its vehicles than \
         the other. A CGF's\nwinner is the side that wins more than half of its runs.\n\n",
        SEEDS.start(),
        SEEDS.end(),
        ATTACKS.join(" and ")
    );
    let winners = runs.each_ref().map(|runs| usual_winner(runs));
    let is_met = matches!(winners, [Some((one, _)), Some((other, _))] if one == other);
    let [entity, aggregate] = winners.map(|winner| match winner {
        Some((side, wins)) => format!("{side} ({wins} of {} runs)", SEEDS.count()),
        None => "nobody".into(),
    });
    markdown += &format!(
        "The entity CGF's winner is {entity}, and the aggregate CGF's is {aggregate}.\n\
         The target is that they agree: {}.\n\n\
         Each figure is a mean, with its range if the runs differ. The last column marks where the two\n\
         ranges are more than {GAP_PERCENT}% apart. A task's end is over the runs in which it ended.\n\n\
         | | Entity | Aggregate | |\n|---|---|---|---|\n",
        verdict(is_met)
    );
    markdown += &(side_rows(&runs) + &task_rows(&runs) + DIFFERENCES);
    Ok(Section { markdown, is_met })
}

fn play(cgf: OwnCgf) -> Outcome<Vec<Run>> {
    Ok(runs::play(&[], cgf, SEEDS)?.into_iter().map(|run| run.summary.outcome).collect())
}

/// The side that wins more than half of the runs, and how many.
fn usual_winner(runs: &[Run]) -> Option<(&str, usize)> {
    let wins = |side: &str| runs.iter().filter(|run| winner(run) == Some(side)).count();
    let mut tally = runs[0].sides.iter().map(|side| (side.name.as_str(), wins(&side.name)));
    tally.find(|(_, wins)| 2 * wins > runs.len())
}

fn winner(run: &Run) -> Option<&str> {
    let share = |side: &SideOutcome| f64::from(side.lost) / f64::from(side.vehicles);
    let wins = |side: &&SideOutcome| {
        let is_its_attack = |task: &&TaskOutcome| {
            ATTACKS.contains(&task.verb.as_str())
                && run.units.iter().any(|unit| unit.id == task.unit && unit.side == side.name)
        };
        run.tasks.iter().filter(is_its_attack).all(|task| task.status == Status::Completed)
            && run.sides.iter().all(|other| other.name == side.name || share(side) < share(other))
    };
    run.sides.iter().find(wins).map(|side| side.name.as_str())
}

fn side_rows(runs: &[Vec<Run>; 2]) -> String {
    let mut rows = String::new();
    for (index, SideOutcome { name, vehicles, .. }) in runs[0][0].sides.iter().enumerate() {
        let mut add = |what: &str, decimals, figure: &dyn Fn(&SideOutcome) -> f64| {
            let label = format!("{name}: {what}");
            rows += &row(&label, decimals, runs, |run| Some(figure(&run.sides[index])));
        };
        add(&format!("lost, of {vehicles}"), 1, &|side| side.lost.into());
        add("damaged", 1, &|side| side.wear.damaged.into());
        add("litres of fuel", 0, &|side| side.wear.fuel_used_l as f64);
        let weapons: BTreeSet<&String> = (runs.iter().flatten())
            .flat_map(|run| run.sides[index].wear.rounds_used.keys())
            .collect();
        for weapon in weapons {
            let rounds =
                |side: &SideOutcome| *side.wear.rounds_used.get(weapon).unwrap_or(&0) as f64;
            add(&format!("rounds, {weapon}"), 0, &rounds);
        }
    }
    rows
}

/// A row for each task that ever ended.
fn task_rows(runs: &[Vec<Run>; 2]) -> String {
    let task_row = |(index, TaskOutcome { id, verb, .. }): (usize, &TaskOutcome)| {
        let minute = |run: &Run| run.tasks[index].end_s.map(|seconds| seconds / 60.0);
        let has_ended = runs.iter().flatten().any(|run| minute(run).is_some());
        has_ended.then(|| row(&format!("{id} {verb}: ends at minute"), 1, runs, minute))
    };
    runs[0][0].tasks.iter().enumerate().filter_map(task_row).collect()
}

fn row(
    label: &str,
    decimals: usize,
    runs: &[Vec<Run>; 2],
    figure: impl Fn(&Run) -> Option<f64>,
) -> String {
    let spreads = runs.each_ref().map(|runs| Spread::of(runs.iter().filter_map(&figure).collect()));
    let reaches = |a: Spread, b: Spread| a.most * (1.0 + GAP_PERCENT / 100.0) >= b.least;
    let meet = matches!(spreads, [Some(a), Some(b)] if reaches(a, b) && reaches(b, a));
    let [entity, aggregate] = spreads.map(|spread| match spread {
        None => "never".into(),
        Some(Spread { mean, least, most }) if least == most => format!("{mean:.decimals$}"),
        Some(Spread { mean, least, most }) => {
            format!("{mean:.decimals$} ({least:.decimals$} to {most:.decimals$})")
        }
    });
    format!("| {label} | {entity} | {aggregate} | {} |\n", if meet { "" } else { "apart" })
}

#[derive(Clone, Copy)]
struct Spread {
    mean: f64,
    least: f64,
    most: f64,
}

impl Spread {
    fn of(mut figures: Vec<f64>) -> Option<Self> {
        figures.sort_by(f64::total_cmp);
        let mean = figures.iter().sum::<f64>() / figures.len() as f64;
        Some(Self { mean, least: *figures.first()?, most: *figures.last()? })
    }
}
