//! `exercise.toml`. The built-in one explains each key.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use sandtable_c2_gateway::{EXERCISE_VERSION, EnemyEntry, FragmentEntry, OverrideEntry};
use sandtable_input::toml_file::{self, Spanned, error_at, parse_duration};
use sandtable_input::{Diagnostic, Source};
use serde::{Deserialize, Deserializer, Serialize};

use crate::branch::BranchEntry;
use crate::hosting::WhenLost;
use crate::success::SuccessEntry;
use crate::{Backend, Program};

/// From one step of the gateway, which setting the forces up fits into, to a year.
const PERIODS: RangeInclusive<Duration> = Duration::from_secs(10)..=YEAR;
pub(crate) const YEAR: Duration = Duration::from_hours(365 * 24);

/// `S` is text: with its place when the file is read, and plain when it is written.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "S: Deserialize<'de>"))]
pub(crate) struct ExerciseFile<S = Spanned<String>> {
    pub version: u32,
    pub name: Option<String>,
    pub seed: Option<u64>,
    pub until: Option<S>,
    pub documents: Vec<S>,
    pub position_reports: Option<S>,
    pub report_dialect: Option<S>,
    pub equipment: Option<S>,
    pub organisation: Option<S>,
    pub doctrine: Option<S>,
    #[serde(default)]
    pub fom: Vec<S>,
    #[serde(default)]
    pub terrain: Vec<S>,
    #[serde(default, deserialize_with = "some_positive")]
    pub visibility_m: Option<f64>,
    pub cgf: Option<S>,
    pub cgf_command: Option<S>,
    pub cgf_folder: Option<String>,
    #[serde(default)]
    pub cgf_per_side: bool,
    pub analyst: Option<bool>,
    pub rules: Option<S>,
    pub rejoin: Option<S>,
    pub when_lost: Option<WhenLost>,
    #[serde(default)]
    pub known_enemy: Vec<EnemyEntry>,
    #[serde(default)]
    pub suspected_enemy: Vec<EnemyEntry>,
    #[serde(default)]
    pub fragmentary_order: Vec<FragmentEntry>,
    #[serde(default)]
    pub r#override: Vec<Spanned<OverrideEntry>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub plans: BTreeMap<String, S>,
    #[serde(default)]
    pub success: SuccessEntry,
    pub branch: Option<BranchEntry>,
}

impl ExerciseFile {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        toml_file::parse(source, EXERCISE_VERSION)
    }

    /// The CGF that it names, if any. `folder` is where the file is.
    pub fn backend(&self, source: &Source, folder: &Path) -> Result<Option<Backend>, Diagnostic> {
        let (text, backend) = match (&self.cgf, &self.cgf_command) {
            (None, None) => return Ok(None),
            (Some(name), None) => (name, name.get_ref().parse().map(Backend::Own)),
            (None, Some(line)) => {
                let folder = folder.join(self.cgf_folder.as_deref().unwrap_or_default());
                (line, Program::new(line.get_ref(), &folder).map(Backend::Outside))
            }
            (Some(name), Some(_)) => {
                (name, Err("give `cgf` or `cgf_command`, and not both".into()))
            }
        };
        backend.map(Some).map_err(|cause| error_at(source, text, cause))
    }
}

fn some_positive<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    toml_file::positive(deserializer).map(Some)
}

/// Reads how long a run may last, such as `90m`.
pub fn parse_until(text: &str) -> Result<Duration, String> {
    match parse_duration(text)? {
        period if PERIODS.contains(&period) && period.subsec_nanos() == 0 => Ok(period),
        _ => Err(format!("{text:?} is not a whole number of seconds from 10s to a year")),
    }
}

pub(crate) fn period(
    source: &Source,
    text: Option<&Spanned<String>>,
) -> Result<Option<Duration>, Diagnostic> {
    text.map(|text| parse_until(text.get_ref()).map_err(|cause| error_at(source, text, cause)))
        .transpose()
}
