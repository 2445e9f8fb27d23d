//! Sums up the runs of a case, of a plan, or of all cases that share the value of a setting.

use std::collections::BTreeMap;

use sandtable_geo::LatLon;

use super::folder::case_folder;
use super::manifest::CaseEntry;
use super::row::Figures;
use super::statistics::Differences;
use super::{BatchFolder, Estimate, Measure};

/// Wrecks are counted in squares of so many degrees, which is at most 55 m.
const SQUARE_DEGREES: f64 = 0.0005;

/// The runs of one case or of several. With several, the value for a seed is its mean over them.
pub struct Group {
    /// The plan's name, and any settings.
    pub label: String,
    /// How many seeds have been played to the end in all its cases.
    pub seeds: usize,
    /// For each measure.
    pub estimates: Vec<Option<Estimate>>,
    /// The run in the middle, and the worst: by success, then losses, then length.
    pub median_and_worst: Option<[Pointer; 2]>,
    /// Each way of falling short, with the share of runs that did: the commonest first.
    pub shortfalls: Vec<(String, f64)>,
    /// The numbers of its cases.
    pub(crate) cases: Vec<usize>,
    /// For each measure, its value in each run.
    pub(crate) values: Vec<Vec<f64>>,
    /// Where its own vehicles and its enemies' are lost, and how many in a run on average.
    pub(crate) wrecks: [Vec<(LatLon, f64)>; 2],
    by_seed: BySeed,
}

/// One run.
#[derive(Clone)]
pub struct Pointer {
    /// Its seed.
    pub seed: u64,
    /// That of its case.
    pub label: String,
    /// What plays it again.
    pub command: String,
}

/// For each seed, the value of each measure.
type BySeed = BTreeMap<u64, Vec<Option<f64>>>;

/// What is gathered of one case's rows.
#[derive(Default)]
pub(super) struct Gathered {
    by_seed: BySeed,
    shortfalls: BTreeMap<String, usize>,
    wrecks: [BTreeMap<[i32; 2], usize>; 2],
}

/// The runs of a batch, for grouping in several ways.
pub(super) struct Runs<'a> {
    pub folder: &'a BatchFolder,
    pub measures: &'a [Measure],
    pub cases: Vec<Gathered>,
}

impl Gathered {
    pub fn add(&mut self, seed: u64, run: Figures, measures: &[Measure]) {
        self.by_seed.insert(seed, measures.iter().map(|measure| measure.of(&run)).collect());
        run.shortfalls.into_iter().for_each(|it| *self.shortfalls.entry(it).or_default() += 1);
        for (counts, wrecks) in self.wrecks.iter_mut().zip(run.wrecks) {
            let squares =
                wrecks.into_iter().map(|at| at.map(|it| (it / SQUARE_DEGREES).round() as i32));
            squares.for_each(|square| *counts.entry(square).or_default() += 1);
        }
    }
}

impl Runs<'_> {
    pub fn group(&self, label: String, includes: impl Fn(&CaseEntry) -> bool) -> Group {
        let numbered = (1..).zip(&self.folder.manifest.cases);
        let cases =
            Vec::from_iter(numbered.filter(|(_, case)| includes(case)).map(|(number, _)| number));
        let parts = Vec::from_iter(cases.iter().map(|&number: &usize| &self.cases[number - 1]));
        let all = || parts.iter().flat_map(|part| part.by_seed.values());
        let (by_seed, count) = (pool(&parts, self.measures.len()), all().count() as f64);
        let estimate = |(index, measure): (usize, &Measure)| {
            let values = Vec::from_iter(by_seed.values().filter_map(|values| values[index]));
            if measure.is_share() { Estimate::of_shares(&values) } else { Estimate::of(&values) }
        };
        let mut shortfalls = BTreeMap::<String, f64>::new();
        for (shortfall, &times) in parts.iter().flat_map(|part| &part.shortfalls) {
            *shortfalls.entry(shortfall.clone()).or_default() += times as f64 / count;
        }
        let mut shortfalls = Vec::from_iter(shortfalls);
        shortfalls.sort_by(|a, b| b.1.total_cmp(&a.1));
        let wrecks = [0, 1].map(|side| {
            let squares = parts.iter().flat_map(|part| &part.wrecks[side]);
            let place = |square: &[i32; 2]| square.map(|it| f64::from(it) * SQUARE_DEGREES);
            squares
                .map(|(square, &times)| (place(square), times))
                .map(|([lat, lon], times)| (LatLon { lat, lon }, times as f64 / count))
                .collect()
        });
        Group {
            label,
            seeds: by_seed.len(),
            estimates: self.measures.iter().enumerate().map(estimate).collect(),
            median_and_worst: self.median_and_worst(&cases),
            values: (0..self.measures.len())
                .map(|index| all().filter_map(|it| it[index]).collect())
                .collect(),
            shortfalls,
            wrecks,
            cases,
            by_seed,
        }
    }

    fn median_and_worst(&self, cases: &[usize]) -> Option<[Pointer; 2]> {
        let [success, lost, length] = [Measure::Success, Measure::Lost, Measure::Duration]
            .map(|it| index_of(&it, self.measures));
        let mut ranked = Vec::new();
        for &case in cases {
            ranked.extend(self.cases[case - 1].by_seed.iter().map(|(&seed, values)| {
                let whole = |index: usize| values[index].unwrap_or_default() as i64;
                ([whole(success), -whole(lost), -whole(length)], seed, case)
            }));
        }
        ranked.sort_unstable();
        let both = [ranked.get(ranked.len() / 2)?, ranked.first()?];
        Some(both.map(|&(_, seed, case)| self.pointer(case, seed)))
    }

    pub fn pointer(&self, case: usize, seed: u64) -> Pointer {
        let path = std::path::Path::new(".").join(case_folder(self.folder.path(), case));
        let path = path
            .strip_prefix(".")
            .ok()
            .filter(|it| !it.to_string_lossy().starts_with('-'))
            .unwrap_or(&path)
            .to_string_lossy();
        let path = shlex::try_quote(&path).unwrap_or(path.clone());
        let label = self.folder.manifest.cases[case - 1].label();
        Pointer { seed, label, command: format!("sandtable run {path} --seed {seed} --view") }
    }

    /// Whether every case has gone alike with several seeds.
    pub fn have_no_chance(&self) -> bool {
        self.cases.iter().all(|Gathered { by_seed, .. }| {
            by_seed.len() > 1
                && by_seed.values().all(|values| Some(values) == by_seed.values().next())
        })
    }
}

/// For each seed that all the cases have, the mean of each measure over those that have a value of it.
fn pool(parts: &[&Gathered], measures: usize) -> BySeed {
    let pooled = |&seed: &u64| {
        let rows = parts.iter().map(|part| part.by_seed.get(&seed)).collect::<Option<Vec<_>>>()?;
        let mean = |index: usize| {
            let values = Vec::from_iter(rows.iter().filter_map(|row| row[index]));
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        Some((seed, (0..measures).map(mean).collect()))
    };
    parts.iter().take(1).flat_map(|part| part.by_seed.keys()).filter_map(pooled).collect()
}

pub(super) fn index_of(measure: &Measure, measures: &[Measure]) -> usize {
    measures.iter().position(|it| it == measure).unwrap_or_default()
}

impl Group {
    /// It less another in the measure with an index, for each seed where both have a value.
    pub(super) fn less(&self, other: &Self, measure: usize) -> Differences {
        let difference = |(seed, own): (_, &Vec<Option<f64>>)| {
            Some(own[measure]? - other.by_seed.get(seed)?[measure]?)
        };
        Differences(self.by_seed.iter().filter_map(difference).collect())
    }

    /// Whether every measure is the same as another's, for each seed that both have.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.by_seed
            .iter()
            .all(|(seed, own)| other.by_seed.get(seed).is_none_or(|theirs| own == theirs))
    }
}
