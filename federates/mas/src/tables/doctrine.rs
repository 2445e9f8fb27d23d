use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use sandtable_equipment::Equipment;
use sandtable_input::toml_file::{self, Spanned, duration, error_at, fraction, positive};
use sandtable_input::{Diagnostic, Source};
use sandtable_proto::bml::RulesOfEngagement;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::mission::MissionKind;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Doctrine {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub movement: Movement,
    pub caution: Caution,
    pub planning: Planning,
    pub combat: Combat,
    force_values: Spanned<BTreeMap<Spanned<String>, u32>>,
    missions: BTreeMap<MissionKind, MissionEntry>,
    /// The force values in the order of the equipment table.
    #[serde(skip)]
    values: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    #[serde(deserialize_with = "positive")]
    pub march_kmh: f64,
    #[serde(deserialize_with = "positive")]
    pub cautious_kmh: f64,
    #[serde(deserialize_with = "positive")]
    pub assault_kmh: f64,
    #[serde(deserialize_with = "positive")]
    pub lane_m: f64,
    #[serde(deserialize_with = "positive")]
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
    #[serde(deserialize_with = "positive")]
    pub caution_m: f64,
    #[serde(deserialize_with = "positive")]
    pub assault_m: f64,
    #[serde(deserialize_with = "positive")]
    pub point_objective_m: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Combat {
    #[serde(deserialize_with = "positive")]
    pub threat_m: f64,
    #[serde(deserialize_with = "positive")]
    pub return_fire_m: f64,
    #[serde(deserialize_with = "positive")]
    pub standoff_m: f64,
    #[serde(deserialize_with = "duration")]
    pub patience: Duration,
    #[serde(deserialize_with = "duration")]
    pub memory: Duration,
    #[serde(deserialize_with = "duration")]
    pub search: Duration,
    #[serde(deserialize_with = "duration")]
    pub quiet: Duration,
    #[serde(deserialize_with = "fraction")]
    pub break_off_loss: f64,
    #[serde(deserialize_with = "positive")]
    pub fall_back_m: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MissionEntry {
    verbs: Vec<Spanned<String>>,
    #[serde(default)]
    approximates: Vec<Spanned<String>>,
    rules: Rules,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Rules {
    Hold,
    WhenFiredUpon,
    AtWill,
}

/// What doctrine makes of an ordered verb.
pub(crate) struct Meaning {
    pub kind: MissionKind,
    pub approximate: bool,
    /// For an order that gives none.
    pub rules: RulesOfEngagement,
}

impl Doctrine {
    pub fn parse(source: &Source, equipment: &Equipment) -> Result<Self, Diagnostic> {
        let mut doctrine: Self = toml_file::parse(source, FORMAT_VERSION)?;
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

    pub fn verbs(&self) -> impl Iterator<Item = &str> {
        self.spanned_verbs().map(|verb| verb.get_ref().as_str())
    }

    fn spanned_verbs(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.missions.values().flat_map(|entry| entry.verbs.iter().chain(&entry.approximates))
    }

    pub fn meaning(&self, verb: &str) -> Option<Meaning> {
        let lists = |verbs: &[Spanned<String>]| {
            verbs.iter().any(|known| known.get_ref().eq_ignore_ascii_case(verb))
        };
        let (&kind, entry) =
            self.missions.iter().find(|(_, e)| lists(&e.verbs) || lists(&e.approximates))?;
        let rules = match entry.rules {
            Rules::Hold => RulesOfEngagement::HoldFire,
            Rules::WhenFiredUpon => RulesOfEngagement::FireWhenFiredUpon,
            Rules::AtWill => RulesOfEngagement::FireAtWill,
        };
        Some(Meaning { kind, approximate: lists(&entry.approximates), rules })
    }
}
