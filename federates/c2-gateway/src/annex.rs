//! What an exercise file adds to its documents: each side's picture of the enemy at the start,
//! fragmentary orders and overrides. The built-in exercise file explains each key.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::time::Duration;

use sandtable_battlespace::Rules;
use sandtable_c2::{Amendments, Fragment, Issue, Override, Plan, Subject};
use sandtable_equipment::Equipment;
use sandtable_geo::LatLon;
use sandtable_input::toml_file::{Spanned, error_at, parse_duration};
use sandtable_input::{Diagnostic, Source};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2;
use serde::{Deserialize, Serialize};

/// What the exercise file is called among an exercise's files.
pub const EXERCISE_FILE: &str = "exercise.toml";
/// The newest version of its format.
pub const EXERCISE_VERSION: u32 = 1;

/// Further than this many metres from all of a side's units, an enemy's place is a slip of the pen.
const MAX_DISTANCE: f64 = 500_000.0;
/// The most vehicles that all entries together may list.
const MAX_VEHICLES: usize = 50_000;

/// The most that an override may multiply a unit's vehicles by.
const MAX_STRENGTH: f64 = 10.0;

/// The gateway's part of an exercise file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Annex {
    /// Enemies that a side counts on.
    pub known_enemy: Vec<EnemyEntry>,
    /// Enemies that it is only wary of.
    pub suspected_enemy: Vec<EnemyEntry>,
    /// Orders that are issued during the run.
    pub fragmentary_order: Vec<FragmentEntry>,
    /// What is to be taken as other than the documents say.
    pub r#override: Vec<Spanned<OverrideEntry>>,
}

/// A change to a unit or a side.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OverrideEntry {
    unit: Option<Spanned<String>>,
    side: Option<Spanned<String>>,
    superior: Option<String>,
    strength: Option<Spanned<f64>>,
    rules: Option<Rules>,
}

/// What one side believes to be at one place.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyEntry {
    known_to: Spanned<String>,
    lat: f64,
    lon: f64,
    #[serde(default)]
    vehicles: BTreeMap<Spanned<String>, NonZeroU16>,
}

/// A fragmentary order.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FragmentEntry {
    at: Spanned<String>,
    /// The name of its document.
    pub order: Option<Spanned<String>>,
    #[serde(default)]
    cancel: Vec<Spanned<String>>,
}

impl Annex {
    /// The names of the fragmentary orders' documents.
    pub fn order_names(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.fragmentary_order.iter().filter_map(|entry| entry.order.as_ref())
    }

    /// Reads and links an exercise's documents. `file` is what the annex was read from, and `orders` has
    /// the documents of [`Annex::order_names`].
    pub(crate) fn plan(
        &self,
        file: &Source,
        documents: &[Source],
        orders: Vec<Source>,
        live: &[Fragment],
        equipment: &Equipment,
    ) -> Result<Plan, Vec<Diagnostic>> {
        let mut orders = orders.into_iter();
        let fragments = self.fragmentary_order.iter().map(|entry| entry.read(file, &mut orders));
        let fragments = fragments.chain(live.iter().cloned().map(Ok));
        let fragments = fragments.collect::<Result<_, _>>().map_err(|error| vec![error])?;
        let overrides = self.r#override.iter().map(|entry| OverrideEntry::read(entry, file));
        let overrides = overrides.collect::<Result<_, _>>().map_err(|error| vec![error])?;
        let mut plan = Plan::read_with(documents, Amendments { fragments, overrides })?;
        let known = self.known_enemy.iter().map(|entry| (entry, false));
        let entries = known.chain(self.suspected_enemy.iter().map(|entry| (entry, true)));
        let (mut errors, mut vehicles) = (Vec::new(), 0);
        for (entry, suspected) in entries {
            vehicles +=
                entry.vehicles.values().map(|count| usize::from(count.get())).sum::<usize>();
            if vehicles > MAX_VEHICLES {
                let message =
                    format!("the enemies listed come to more than {MAX_VEHICLES} vehicles");
                return Err(vec![error_at(file, &entry.known_to, message)]);
            }
            errors.extend(entry.brief(suspected, file, equipment, &mut plan).err());
        }
        if errors.is_empty() { Ok(plan) } else { Err(errors) }
    }
}

impl OverrideEntry {
    fn read(entry: &Spanned<Self>, file: &Source) -> Result<Override, Diagnostic> {
        let Self { unit, side, superior, strength, rules } = entry.get_ref().clone();
        let (name, subject): (_, fn(String) -> Subject) = match (unit, side) {
            (Some(unit), None) => (unit, Subject::Unit),
            (None, Some(side)) => (side, Subject::Side),
            _ => {
                return Err(error_at(
                    file,
                    entry,
                    "an override is for either a `unit` or a `side`",
                ));
            }
        };
        if superior.is_none() && strength.is_none() && rules.is_none() {
            return Err(error_at(file, entry, "this override changes nothing")
                .help("give it a `superior`, a `strength` or `rules`"));
        }
        if let Some(strength) =
            strength.as_ref().filter(|it| !(0.0..=MAX_STRENGTH).contains(it.get_ref()))
        {
            return Err(error_at(
                file,
                strength,
                format!("a strength is from 0 to {MAX_STRENGTH}, and 1 is the full one"),
            ));
        }
        let (place, strength) = (file.place(name.span().start), strength.map(Spanned::into_inner));
        Ok(Override {
            subject: subject(name.into_inner()),
            place,
            superior,
            strength,
            rules: rules.map(RulesOfEngagement::from),
        })
    }
}

impl FragmentEntry {
    /// One that issues a document so long after the start.
    pub fn new(after: Duration, order: &str) -> Self {
        let unplaced = |text: String| Spanned::new(0..0, text);
        let (at, order) = (unplaced(format!("{}s", after.as_secs())), Some(unplaced(order.into())));
        Self { at, order, cancel: Vec::new() }
    }

    fn read(
        &self,
        file: &Source,
        orders: &mut impl Iterator<Item = Source>,
    ) -> Result<Fragment, Diagnostic> {
        let after =
            parse_duration(self.at.get_ref()).map_err(|cause| error_at(file, &self.at, cause))?;
        if self.order.is_none() && self.cancel.is_empty() {
            return Err(error_at(file, &self.at, "this fragmentary order says nothing")
                .help("give it an `order`, tasks to `cancel`, or both"));
        }
        let cancelled =
            self.cancel.iter().map(|id| (id.get_ref().clone(), file.place(id.span().start)));
        Ok(Fragment {
            issued: Issue { after, serial: 0 },
            order: self.order.as_ref().and_then(|_| orders.next()),
            cancelled: cancelled.collect(),
        })
    }
}

impl EnemyEntry {
    /// Adds it to its side's scenario.
    fn brief(
        &self,
        suspected: bool,
        file: &Source,
        table: &Equipment,
        plan: &mut Plan,
    ) -> Result<(), Diagnostic> {
        let error = |message: String| error_at(file, &self.known_to, message);
        let side = plan
            .side(self.known_to.get_ref())
            .map_err(|it| it.at(file.place(self.known_to.span().start)))?;
        let (scenario, place) =
            (&mut plan.sides[side].scenario, LatLon { lat: self.lat, lon: self.lon });
        let mut own = scenario.units.iter().filter_map(|unit| unit.location);
        if !(place.is_on_earth() && own.any(|at| place.distance(at.into()) <= MAX_DISTANCE)) {
            let (LatLon { lat, lon }, km) = (place, MAX_DISTANCE / 1000.0);
            return Err(error(format!(
                "this enemy, at {lat}, {lon}, is not within {km} km of the side"
            ))
            .help("`lat` is degrees north, and `lon` degrees east"));
        }
        if !suspected && self.vehicles.is_empty() {
            return Err(error("this known enemy has no vehicles".into())
                .help("add `vehicles = { \"T-72\" = 3 }`, or make it a `suspected_enemy`"));
        }
        let item = |(name, count): (&Spanned<String>, &NonZeroU16)| {
            let type_name = table.vehicles[table.lookup(file, name)?].name().into();
            Ok(c2::Equipment { type_name, quantity: count.get().into(), ..Default::default() })
        };
        let equipment = self.vehicles.iter().map(item).collect::<Result<_, Diagnostic>>()?;
        scenario.intelligence.push(c2::Intelligence {
            location: Some(place.into()),
            suspected,
            equipment,
        });
        Ok(())
    }
}
