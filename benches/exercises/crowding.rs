//! How many enemies the vehicles of a recorded run had within their range of sight.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use sandtable_broker::wire;
use sandtable_equipment::Equipment;
use sandtable_fom::rpr::{self, DamageState, EntityType, ForceIdentifier, Spatial, Value};
use sandtable_geo::Geocentric;
use sandtable_input::Source;
use sandtable_recording::{RECORDING_FILE, Recording};

const MINUTE_US: i64 = 60_000_000;

#[derive(Default)]
struct Vehicle {
    force: u8,
    sight_m: f64,
    /// With its time, in microseconds.
    spatial: Option<(i64, Spatial)>,
    is_destroyed: bool,
}

/// The mean for a vehicle, at the end of each minute. Wrecks do not count, as lookers or as enemies.
pub fn by_minute(run: &Path) -> Result<Vec<f64>, Box<dyn Error>> {
    let recording = Recording::open(&run.join(RECORDING_FILE))?;
    let table = String::from_utf8(recording.inputs[sandtable_equipment::FILE].clone())?;
    let equipment = Equipment::parse(&Source::new(sandtable_equipment::FILE, table))
        .map_err(|it| it.message)?;
    let (mut vehicles, mut means) = (BTreeMap::<u64, Vehicle>::new(), Vec::new());
    for step in recording.steps()? {
        let step = step?;
        if step.time_us >= (means.len() as i64 + 1) * MINUTE_US {
            means.push(mean_in_range(&vehicles, step.time_us));
        }
        for batch in &step.batches {
            let class = &recording.catalogue.classes[batch.class as usize];
            let rows = batch.objects.iter().zip(wire::rows(batch));
            for (&object, row) in rows.filter(|_| class.name.starts_with(rpr::PHYSICAL_ENTITY)) {
                let vehicle = vehicles.entry(object).or_default();
                for (member, value) in row.values() {
                    match class.members[member as usize].as_str() {
                        "ForceIdentifier" => vehicle.force = ForceIdentifier::decode(value)?.0,
                        "Spatial" => {
                            vehicle.spatial = Some((step.time_us, Spatial::decode(value)?))
                        }
                        "DamageState" => {
                            vehicle.is_destroyed =
                                DamageState::decode(value)? == DamageState::DESTROYED
                        }
                        "EntityType" => {
                            let kind = equipment.of_type(EntityType::decode(value)?);
                            vehicle.sight_m =
                                equipment.vehicles[kind.ok_or("an unknown type")?].sight_m;
                        }
                        _ => {}
                    }
                }
            }
        }
    }
    Ok(means)
}

fn mean_in_range(vehicles: &BTreeMap<u64, Vehicle>, time_us: i64) -> f64 {
    let living = vehicles.values().filter(|vehicle| !vehicle.is_destroyed).filter_map(|vehicle| {
        let (then_us, spatial) = vehicle.spatial?;
        Some((vehicle, Geocentric(spatial.location_after((time_us - then_us) as f64 / 1e6).0)))
    });
    let living = Vec::from_iter(living);
    let in_range = |&(own, from): &(&Vehicle, Geocentric)| {
        let enemies = living.iter().filter(|(other, _)| other.force != own.force);
        enemies.filter(|&&(_, at)| (at - from).length() < own.sight_m).count()
    };
    living.iter().map(in_range).sum::<usize>() as f64 / living.len() as f64
}
