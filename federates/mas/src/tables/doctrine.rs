use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::time::Duration;

use sandtable_battlespace::Rules;
use sandtable_equipment::Equipment;
use sandtable_input::toml_file::{self, Spanned, duration, error_at, fraction};
use sandtable_input::{Diagnostic, Source};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::BUILT_IN_DOCTRINE;
use super::context_map::{self, TransitionEntry};

const FORMAT_VERSION: u32 = 1;
/// The tables in which a figure that is left out is the built-in one.
const FIGURES: [&str; 5] = ["movement", "caution", "planning", "combat", "delay"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Doctrine {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// The beginnings of the symbol functions of units that never assault.
    never_assault: Vec<String>,
    pub transitions: Vec<TransitionEntry>,
    pub movement: Movement,
    pub caution: Caution,
    pub planning: Planning,
    pub combat: Combat,
    pub delay: Delay,
    force_values: Spanned<BTreeMap<Spanned<String>, u32>>,
    pub missions: BTreeMap<String, MissionType>,
    /// The force values in the order of the equipment table.
    #[serde(skip)]
    values: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    #[serde(deserialize_with = "speed")]
    pub march_kmh: f64,
    #[serde(deserialize_with = "speed")]
    pub cautious_kmh: f64,
    #[serde(deserialize_with = "speed")]
    pub reconnaissance_kmh: f64,
    #[serde(deserialize_with = "speed")]
    pub assault_kmh: f64,
    #[serde(deserialize_with = "speed")]
    pub withdrawal_kmh: f64,
    #[serde(deserialize_with = "length")]
    pub lane_m: f64,
    #[serde(deserialize_with = "length")]
    pub leeway_m: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Caution {
    #[serde(deserialize_with = "fraction")]
    pub march: f64,
    #[serde(deserialize_with = "fraction")]
    pub cautious: f64,
    #[serde(deserialize_with = "fraction")]
    pub fall_back: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Planning {
    #[serde(deserialize_with = "length")]
    pub caution_m: f64,
    #[serde(deserialize_with = "length")]
    pub assault_m: f64,
    #[serde(deserialize_with = "length")]
    pub point_objective_m: f64,
    #[serde(deserialize_with = "length")]
    pub bypass_m: f64,
    #[serde(deserialize_with = "length")]
    pub support_m: f64,
    #[serde(deserialize_with = "share")]
    pub position_range: f64,
    #[serde(deserialize_with = "duration")]
    pub watch: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Combat {
    #[serde(deserialize_with = "length")]
    pub threat_m: f64,
    #[serde(deserialize_with = "length")]
    pub alert_m: f64,
    #[serde(deserialize_with = "length")]
    pub return_fire_m: f64,
    #[serde(deserialize_with = "length")]
    pub standoff_m: f64,
    #[serde(deserialize_with = "duration")]
    pub patience: Duration,
    #[serde(deserialize_with = "duration")]
    pub settle: Duration,
    #[serde(deserialize_with = "duration")]
    pub calm: Duration,
    #[serde(deserialize_with = "duration")]
    pub memory: Duration,
    #[serde(deserialize_with = "duration")]
    pub forget: Duration,
    #[serde(deserialize_with = "length")]
    pub confirm_m: f64,
    #[serde(deserialize_with = "duration")]
    pub search: Duration,
    #[serde(deserialize_with = "duration")]
    pub quiet: Duration,
    #[serde(deserialize_with = "share")]
    pub defeat_loss: f64,
    #[serde(deserialize_with = "share")]
    pub break_off_loss: f64,
    #[serde(deserialize_with = "length")]
    pub fall_back_m: f64,
    pub rules_without_order: Rules,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Delay {
    #[serde(deserialize_with = "length")]
    pub close_m: f64,
    #[serde(deserialize_with = "duration")]
    pub stand: Duration,
    #[serde(deserialize_with = "share")]
    pub loss: f64,
    #[serde(deserialize_with = "duration")]
    pub patience: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MissionType {
    pub plan: Spanned<Vec<Spanned<String>>>,
    verbs: Vec<Spanned<String>>,
    #[serde(default)]
    approximates: Vec<Spanned<String>>,
    /// For an order that gives none.
    pub rules: Rules,
    #[serde(default)]
    pub standing: bool,
    #[serde(default)]
    pub seizes: bool,
}

impl MissionType {
    /// The names of the contexts of its basic plan.
    pub fn contexts(&self) -> impl Iterator<Item = &str> {
        self.plan.get_ref().iter().map(|name| name.get_ref().as_str())
    }

    pub fn has(&self, context: &str) -> bool {
        self.contexts().any(|name| name == context)
    }
}

fn speed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    within(deserializer, 0.5..=200.0, "km/h")
}

fn length<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    within(deserializer, 1.0..=50_000.0, "m")
}

fn within<'de, D: Deserializer<'de>>(
    deserializer: D,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        number if range.contains(&number) => Ok(number),
        number => Err(D::Error::custom(format!(
            "expected from {} to {} {unit}, found {number:?}",
            range.start(),
            range.end()
        ))),
    }
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match fraction(deserializer)? {
        0.0 => Err(D::Error::custom("expected a number above 0 and up to 1, found 0")),
        share => Ok(share),
    }
}

impl Doctrine {
    pub fn parse(source: &Source, equipment: &Equipment) -> Result<Self, Diagnostic> {
        let mut doctrine: Self =
            toml_file::parse_over(source, FORMAT_VERSION, BUILT_IN_DOCTRINE, &FIGURES)?;
        context_map::check(&doctrine, source)?;
        let mut values = BTreeMap::new();
        for (name, &value) in doctrine.force_values.get_ref() {
            values.insert(equipment.lookup(source, name)?, value);
        }
        for (kind, vehicle) in equipment.vehicles.iter().enumerate() {
            let missing = || {
                error_at(
                    source,
                    &doctrine.force_values,
                    format!("{:?} has no force value", vehicle.name()),
                )
            };
            doctrine.values.push(*values.get(&kind).ok_or_else(missing)?);
        }
        let mut seen = BTreeSet::new();
        let repeated =
            doctrine.spanned_verbs().find(|verb| !seen.insert(verb.get_ref().to_uppercase()));
        match repeated {
            Some(verb) => Err(error_at(
                source,
                verb,
                format!("the verb {:?} is given to two missions", verb.get_ref()),
            )),
            None => Ok(doctrine),
        }
    }

    /// For an index into the equipment table.
    pub fn force_value(&self, kind: usize) -> u64 {
        self.values[kind].into()
    }

    /// For the function part of a unit's symbol code.
    pub fn may_assault(&self, function: &str) -> bool {
        !self.never_assault.iter().any(|start| function.starts_with(&start.trim().to_uppercase()))
    }

    pub fn verbs(&self) -> impl Iterator<Item = &str> {
        self.spanned_verbs().map(|verb| verb.get_ref().as_str())
    }

    fn spanned_verbs(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.missions.values().flat_map(|entry| entry.verbs.iter().chain(&entry.approximates))
    }

    /// The name of the mission that a verb means, and whether that is only for want of a better.
    pub fn meaning(&self, verb: &str) -> Option<(&str, bool)> {
        let lists = |verbs: &[Spanned<String>]| {
            verbs.iter().any(|known| known.get_ref().eq_ignore_ascii_case(verb))
        };
        let (name, mission) =
            self.missions.iter().find(|(_, it)| lists(&it.verbs) || lists(&it.approximates))?;
        Some((name, lists(&mission.approximates)))
    }
}
