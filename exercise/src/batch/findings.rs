//! What the rows of a batch come to. The terminal and the report both tell of this.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_input::Diagnostic;

use super::group::{Gathered, Group, Pointer, Runs};
use super::manifest::Manifest;
use super::measure::percent;
use super::row::{Fate, Row};
use super::statistics::ALPHA;
use super::verdicts::Judge;
use super::{BatchFolder, Estimate, Measure, Shard};

/// What a batch has found.
pub struct Findings {
    /// That of the exercise.
    pub name: String,
    /// What success is, in words: once for each way that the cases have it.
    pub goals: Vec<String>,
    /// The first seed, and how many each case is to have.
    pub seeds: (u64, u64),
    /// Set if it is only of some of those.
    pub shard: Option<Shard>,
    /// When its runs leave a recorded one, if they do.
    pub branched_s: Option<u64>,
    /// How many runs the folder is to have, and how many it has, failed ones included.
    pub runs: [usize; 2],
    /// What each list of estimates is of, in order.
    pub measures: Vec<Measure>,
    /// Each plan, over all the swept settings.
    pub plans: Vec<Group>,
    /// Each case, if any setting is swept.
    pub cases: Vec<Group>,
    /// Each other plan less the first.
    pub comparisons: Vec<Comparison>,
    /// The same at each combination of the swept settings.
    pub case_comparisons: Vec<Comparison>,
    /// By plan, and with the greatest swing first.
    pub dependences: Vec<Dependence>,
    /// The answer, in a sentence or a few.
    pub verdict: Vec<String>,
    /// Each cause of failed runs, with how many and the first of them.
    pub failures: BTreeMap<String, (usize, Pointer)>,
    /// The analyst's warnings of the first run that has any, with its seed.
    limits: Option<(u64, Vec<String>)>,
}

/// One group less another, seed by seed.
pub struct Comparison {
    label: String,
    /// The swept settings, if it is of single cases.
    setting: String,
    /// How many seeds both have.
    pub pairs: usize,
    /// For each measure.
    pub differences: Vec<Option<Estimate>>,
    /// Whether each is more than chance.
    pub(crate) are_clear: Vec<bool>,
}

/// How a plan's success goes with one swept setting, over all values of the others.
pub struct Dependence {
    /// The plan's name.
    pub plan: String,
    /// That of the setting.
    pub key: String,
    /// Each value, with the share of runs that succeed.
    pub values: Vec<(String, Option<Estimate>)>,
    /// The greatest of those shares less the least.
    pub swing: f64,
    /// In a sentence.
    pub verdict: String,
}

impl Findings {
    pub(super) fn new(folder: &BatchFolder) -> Result<Self, Diagnostic> {
        let (manifest, measures) = (&folder.manifest, measures(folder)?);
        let cases = manifest.cases.iter().map(|_| Gathered::default()).collect();
        let (mut runs, mut failures) =
            (Runs { folder, measures: &measures, cases }, BTreeMap::new());
        let mut limits = None;
        for row in folder.ledger.rows() {
            match row? {
                Row { case, seed, fate: Fate::Done(run) } => {
                    let own = (!run.limits.is_empty()).then(|| (seed, run.limits.clone()));
                    limits = limits.into_iter().chain(own).min();
                    runs.cases[case - 1].add(seed, run, &measures)
                }
                Row { case, seed, fate: Fate::Failed(cause) } => {
                    failures.entry(cause).or_insert_with(|| (0, runs.pointer(case, seed))).0 += 1
                }
            }
        }
        let names = distinct(manifest.cases.iter().map(|case| case.plan.clone()));
        let plans = Vec::from_iter(
            names.iter().map(|name| runs.group(name.clone(), |case| case.plan == *name)),
        );
        let swept = manifest.cases.iter().filter(|case| !case.settings.is_empty());
        let cases = Vec::from_iter(
            swept.map(|own| runs.group(own.label(), |case| std::ptr::eq(case, own))),
        );
        let comparisons =
            plans[1..].iter().map(|plan| Comparison::new([plan, &plans[0]], manifest, false));
        let each = cases.len() / plans.len();
        let case_pairs =
            cases.iter().enumerate().skip(each).map(|(index, case)| [case, &cases[index % each]]);
        let judge = Judge {
            measures: &measures,
            has_no_chance: runs.have_no_chance(),
            is_by_tasks: manifest.cases.iter().all(|case| case.by_tasks),
        };
        Ok(Self {
            name: manifest.name.clone(),
            goals: distinct(manifest.cases.iter().map(|case| case.goal.clone())),
            seeds: (manifest.first_seed, manifest.runs),
            shard: manifest.shard,
            branched_s: manifest.branched_s,
            runs: [manifest.seeds().count() * manifest.cases.len(), folder.ledger.runs().len()],
            comparisons: comparisons.collect(),
            case_comparisons: case_pairs
                .map(|pair| Comparison::new(pair, manifest, true))
                .collect(),
            dependences: names.iter().flat_map(|plan| runs.dependences(plan, &judge)).collect(),
            verdict: judge.on_plans(&plans, &cases),
            failures,
            limits,
            plans,
            cases,
            measures,
        })
    }
}

/// Success comes first. Only weapons that have been fired have a measure.
fn measures(folder: &BatchFolder) -> Result<Vec<Measure>, Diagnostic> {
    let (mut weapons, mut titles) = (BTreeSet::new(), BTreeSet::new());
    for row in folder.ledger.rows() {
        if let Fate::Done(run) = row?.fate {
            weapons.extend(run.rounds_used.into_keys());
            titles.extend(run.found.into_keys());
        }
    }
    let objectives =
        distinct(folder.manifest.cases.iter().flat_map(|case| case.objectives.clone()));
    let mut measures = vec![Measure::Success];
    measures.extend(objectives.into_iter().map(Measure::Taken));
    measures.extend([Measure::Duration, Measure::Lost, Measure::EnemyLost, Measure::Damaged]);
    measures.extend([Measure::Fuel, Measure::Rounds(None)]);
    measures.extend(weapons.into_iter().map(|weapon| Measure::Rounds(Some(weapon))));
    measures.extend(titles.into_iter().map(Measure::Found));
    Ok(measures)
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    all.filter(|it| seen.insert(it.clone())).collect()
}

impl Comparison {
    /// Such as `west - east, visibility_m=500`.
    pub fn title(&self) -> String {
        if self.setting.is_empty() {
            self.label.clone()
        } else {
            format!("{}, {}", self.label, self.setting)
        }
    }

    fn new([own, other]: [&Group; 2], manifest: &Manifest, is_of_cases: bool) -> Self {
        let [own_case, other_case] = [own, other].map(|group| &manifest.cases[group.cases[0] - 1]);
        let difference = |measure: usize| Estimate::of(&own.less(other, measure).0);
        Self {
            label: format!("{} - {}", own_case.plan, other_case.plan),
            setting: if is_of_cases { own_case.setting() } else { String::new() },
            pairs: own.less(other, 0).0.len(),
            differences: (0..own.estimates.len()).map(difference).collect(),
            are_clear: (0..own.estimates.len())
                .map(|it| own.less(other, it).are_clear(ALPHA))
                .collect(),
        }
    }
}

impl Runs<'_> {
    fn dependences(&self, plan: &str, judge: &Judge) -> Vec<Dependence> {
        let cases = &self.folder.manifest.cases;
        let dependence = |(index, (key, _)): (usize, &(String, String))| {
            let values = distinct(cases.iter().map(|case| case.settings[index].1.clone()));
            let group = |value: &String| {
                self.group(value.clone(), |it| it.plan == plan && it.settings[index].1 == *value)
            };
            let groups = Vec::from_iter(values.iter().map(group));
            let (swing, verdict) = judge.on_setting(plan, key, &groups);
            let values =
                groups.into_iter().map(|group| (group.label, group.estimates[0])).collect();
            Dependence { plan: plan.into(), key: key.clone(), values, swing, verdict }
        };
        let mut all = Vec::from_iter(cases[0].settings.iter().enumerate().map(dependence));
        all.sort_by(|a, b| b.swing.total_cmp(&a.swing));
        all
    }
}

impl Findings {
    /// For each plan, what the analyst has found in some of its runs, such as `support was late in 31% of runs`. What
    /// it found in all tells nothing of chance, and comes last.
    pub fn found(&self) -> Vec<String> {
        let of_plan = |plan: &Group| {
            let shares = self.measures.iter().zip(&plan.estimates).filter_map(|pair| match pair {
                (Measure::Found(title), Some(estimate)) if estimate.mean > 0.0 => {
                    Some((title, estimate.mean))
                }
                _ => None,
            });
            let (always, sometimes): (Vec<_>, Vec<_>) =
                shares.partition(|&(_, share)| share == 1.0);
            let always = Vec::from_iter(always.iter().map(|(title, _)| title.as_str())).join(", ");
            let parts = sometimes
                .iter()
                .map(|(title, share)| format!("{title} in {} of runs", percent(*share)));
            let parts = Vec::from_iter(
                parts.chain((!always.is_empty()).then(|| format!("in all runs: {always}"))),
            );
            (!parts.is_empty()).then(|| format!("{}: {}.", plan.label, parts.join("; ")))
        };
        let limits = self.limits.iter().flat_map(|(seed, all)| {
            all.iter().map(move |it| format!("Warning: with seed {seed}, {it}."))
        });
        self.plans.iter().filter_map(of_plan).chain(limits).collect()
    }

    /// How much has been played, in words.
    pub fn extent(&self) -> String {
        let ((first, count), [all, held]) = (self.seeds, self.runs);
        let part = if held < all { format!("{held} of {all}") } else { all.to_string() };
        let failed: usize = self.failures.values().map(|(count, _)| count).sum();
        let failed = if failed > 0 { format!(", of which {failed} failed") } else { String::new() };
        let shard = self.shard.map(|shard| format!("shard {shard} of ")).unwrap_or_default();
        let at = self.branched_s.map(|at| Measure::Duration.show(at as f64));
        let past = at.map(|at| format!(", which go as a recorded run did until {at}"));
        format!(
            "{part} run{}{failed}, with {shard}seeds {first} to {}{}",
            if all == 1 { "" } else { "s" },
            first + count - 1,
            past.unwrap_or_default()
        )
    }
}
