use std::collections::BTreeMap;
use std::sync::LazyLock;

use sandtable_events::{Error, Observer, Report, Rules};
use sandtable_geo::{LatLon, Plane};
use sandtable_input::{Diagnostic, Source};

/// What an exercise's own rules are called among its files.
pub const RULES_FILE: &str = "analyst.rules";
/// What there is to write rules about.
pub const BATTLE_RULES: &str = include_str!("../battle.rules");
/// What is always looked for.
pub const SHIPPED_RULES: &str = include_str!("../shipped.rules");

/// The shipped rules, and any of a user's.
#[derive(Clone)]
pub struct Rulebook(Rules);

impl Rulebook {
    /// With no others.
    pub fn shipped() -> Self {
        static RULES: LazyLock<Result<Rules, Error>> = LazyLock::new(|| {
            Rules::parse("battle.rules", BATTLE_RULES)?.and("shipped.rules", SHIPPED_RULES)
        });
        Self(RULES.clone().expect("the tests read the shipped rules"))
    }

    /// Adds a file, whose places are in degrees of latitude and longitude.
    pub fn and(self, source: &Source) -> Result<Self, Diagnostic> {
        let is_on_earth =
            |point @ [lat, lon]: [f64; 2]| match lat.abs() <= 90.0 && lon.abs() <= 180.0 {
                true => Ok(point),
                false => Err("give each as (latitude, longitude), in degrees".into()),
            };
        let rules = self.0.and(source.name(), source.text()).and_then(|it| it.project(is_on_earth));
        rules.map(Self).map_err(|error| {
            let place = source.place(error.position.map_or(0, |it| it.offset));
            Diagnostic::error(error.message).at(place).help(error.hint)
        })
    }

    /// That of a run with these inputs.
    pub fn of_inputs(inputs: &BTreeMap<String, Vec<u8>>) -> Result<Self, Diagnostic> {
        Self::with(inputs.get(RULES_FILE).map(Vec::as_slice))
    }

    /// The shipped rules, and any [`RULES_FILE`].
    pub fn with(own: Option<&[u8]>) -> Result<Self, Diagnostic> {
        own.iter()
            .try_fold(Self::shipped(), |all, bytes| all.and(&Source::decode(RULES_FILE, bytes)?))
    }

    /// The rules that make findings.
    pub fn reports(&self) -> &[Report] {
        self.0.reports()
    }

    pub(crate) fn observer(&self, plane: &Plane) -> Result<Observer, Error> {
        let on_the_plane =
            |[lat, lon]: [f64; 2]| Ok(crate::tasks::point(plane.project(LatLon { lat, lon })));
        self.0.clone().project(on_the_plane).map(Observer::new)
    }
}
