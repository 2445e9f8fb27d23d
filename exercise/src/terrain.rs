//! Fits an exercise's terrain to its units and tasks.

use bytes::Bytes;
use sandtable_c2::Plan;
use sandtable_geo::{Geocentric, LatLon};
use sandtable_gis::{Layer, Place, prepare};
use sandtable_input::Diagnostic;

/// The grid for the CGF, if there is any terrain. What was assumed goes into the plan's diagnostics.
pub(crate) fn grid(layers: &[Layer], plan: &mut Plan) -> Result<Option<Bytes>, Diagnostic> {
    if layers.is_empty() {
        let warning = "the exercise has no terrain, so the ground is flat and open";
        plan.diagnostics.push(Diagnostic::warning(warning));
        return Ok(None);
    }
    let prepared = prepare(layers, &units(plan).chain(task_points(plan)).collect::<Vec<_>>())?;
    plan.diagnostics.extend(prepared.warnings);
    Ok(Some(prepared.terrain.to_bytes().into()))
}

/// The middle of the ground units.
pub(crate) fn centre(plan: &Plan) -> LatLon {
    let sum = units(plan).fold(Geocentric::default(), |sum, unit| sum + unit.at.to_geocentric());
    match units(plan).count() {
        0 => LatLon::default(),
        count => (sum * (count as f64).recip()).to_lat_lon(),
    }
}

fn units(plan: &Plan) -> impl Iterator<Item = Place> {
    let units = plan.sides.iter().flat_map(|side| &side.scenario.units).filter(|unit| unit.ground);
    units.filter_map(|unit| {
        Some(Place { what: format!("unit {:?}", unit.name), at: unit.location?.into() })
    })
}

/// A phase line is left out: it may well be drawn beyond the ground that is used.
fn task_points(plan: &Plan) -> impl Iterator<Item = Place> {
    plan.sides.iter().flat_map(|side| &side.order.tasks).flat_map(|task| {
        let points = task.route.iter().chain(&task.objective).chain(&task.screen_line);
        points.map(|&at| Place { what: format!("task {}", task.id), at: at.into() })
    })
}
