//! Resolves the references in and between documents, and shares the result out among the sides.

mod clock;
mod conditions;
mod cycles;
mod doubles;
mod forces;
mod geometry;
mod issue;
mod overrides;
mod sides;
mod tasks;
mod units;

use sandtable_input::{Diagnostic, Place, list_briefly};

pub(crate) use self::clock::UNDATED;
use self::sides::Sides;
pub(crate) use self::sides::top_sides;
pub(crate) use self::units::Index;
use self::units::Units;
use crate::model::Documents;
use crate::{Override, Plan, Side};

/// The greatest distance across the ground units, and from a unit to its task, in metres.
const MAX_PLAY_AREA: f64 = 500_000.0;

pub(crate) fn link(mut documents: Documents, overrides: &[Override]) -> Result<Plan, Diagnostic> {
    overrides::set_superiors(overrides, &mut documents)?;
    let Some(scenario) = documents.scenarios.first() else {
        return Err(Diagnostic::error("none of the documents is a scenario")
            .help("give an MSDL or C2SIM scenario together with the order"));
    };
    let mut diagnostics = std::mem::take(&mut documents.warnings);
    let units = Units::new(&documents, &mut diagnostics)?;
    let sides = Sides::new(&documents, &units, &mut diagnostics)?;
    let mut forces = forces::deploy(&documents, &units, &sides, &mut diagnostics)?;
    if forces.sides.is_empty() {
        return Err(Diagnostic::error("the scenario has no unit with a position")
            .at(scenario.place.clone()));
    }
    overrides::apply(overrides, &units, &mut forces)?;
    doubles::warn(&units, &forces, &mut diagnostics);
    let start = clock::start(&documents, &mut diagnostics)?;
    let tasks = tasks::assign(&documents, &units, start, &mut forces, &mut diagnostics);
    for Side { name, scenario, .. } in &mut forces.sides {
        (scenario.name, scenario.start_unix_s) = (name.clone(), Some(start.as_second()));
    }
    Ok(Plan { start, sides: forces.sides, tasks, diagnostics })
}

/// Things with the same flaw, to be warned of together.
#[derive(Default)]
pub(crate) struct Tally {
    names: Vec<String>,
    first: Option<Place>,
}

impl Tally {
    pub fn add(&mut self, name: &str, place: &Place) {
        self.names.push(name.into());
        self.first.get_or_insert_with(|| place.clone());
    }

    /// Says, for instance, `2 units with no position left off the map: "A", "B"`.
    pub fn warn(self, noun: &str, flaw: &str, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(place) = self.first {
            let (count, names) = (self.names.len(), list_briefly(&self.names));
            let plural = if count == 1 { "" } else { "s" };
            diagnostics.push(
                Diagnostic::warning(format!("{count} {noun}{plural} {flaw}: {names}")).at(place),
            );
        }
    }
}
