//! Takes units as other than the scenario has them.

use sandtable_input::Diagnostic;
use sandtable_proto::c2;

use super::forces::Forces;
use super::units::{Index, Units};
use crate::model::Documents;
use crate::plan::find_side;
use crate::{Override, Subject};

/// Comes before all else, since sides and positions pass down the chain of command.
pub(super) fn set_superiors(
    overrides: &[Override],
    documents: &mut Documents,
) -> Result<(), Diagnostic> {
    if overrides.iter().all(|entry| entry.superior.is_none()) {
        return Ok(());
    }
    let (index, mut links) = (Index::new(&documents.units), Vec::new());
    for entry in overrides {
        let find = |text: &str| {
            index
                .only(&documents.units, text, "this override names")
                .map_err(|error| error.at(entry.place.clone()))
        };
        match (&entry.subject, entry.superior.as_deref().map(str::trim)) {
            (_, None) => {}
            (Subject::Unit(unit), Some("")) => links.push((find(unit)?, None)),
            (Subject::Unit(unit), Some(superior)) => {
                links.push((find(unit)?, Some(documents.units[find(superior)?].id.clone())))
            }
            (Subject::Side(_), _) => {
                return Err(Diagnostic::error("a side has no superior").at(entry.place.clone()));
            }
        }
    }
    links.into_iter().for_each(|(unit, superior)| documents.units[unit].superior = superior);
    Ok(())
}

/// What is set for a unit holds below it too, which is for its side's agents to see to.
pub(super) fn apply(
    overrides: &[Override],
    units: &Units,
    forces: &mut Forces,
) -> Result<(), Diagnostic> {
    for entry in overrides.iter().filter(|entry| entry.strength.is_some() || entry.rules.is_some())
    {
        let placed = |error: Diagnostic| error.at(entry.place.clone());
        let (side, id) = match &entry.subject {
            Subject::Side(name) => (find_side(&forces.sides, name).map_err(placed)?, None),
            Subject::Unit(name) => {
                let unit = units.only(name, "this override names").map_err(placed)?;
                let off_the_map =
                    || placed(Diagnostic::error(format!("{name:?} is not a unit on the map")));
                (forces.placed[unit].ok_or_else(off_the_map)?.0, Some(&units.all[unit].id))
            }
        };
        let is_meant =
            |unit: &&mut c2::Unit| id.map_or(unit.superior.is_empty(), |id| unit.id == *id);
        for unit in forces.sides[side].scenario.units.iter_mut().filter(is_meant) {
            unit.strength = entry.strength.or(unit.strength);
            unit.rules = entry.rules.map_or(unit.rules, i32::from);
        }
    }
    Ok(())
}
