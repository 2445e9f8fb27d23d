//! Draws a finished run: its terrain, and each platoon's track from its recording.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use sandtable_broker::wire;
use sandtable_fom::rpr::{self, ForceIdentifier, ObjectIds, Spatial, Value};
use sandtable_geo::{Geocentric, LatLon};
use sandtable_gis::picture::{self, Affiliation, Track};
use sandtable_input::Diagnostic;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Class};
use sandtable_recording::{RECORDING_FILE, Recording};
use sandtable_terrain::Terrain;

use crate::run_folder::INPUTS_FOLDER;

type Failure = Box<dyn Error>;

/// A PNG file of the run in a folder.
pub fn of_run(folder: &Path) -> Result<Vec<u8>, Diagnostic> {
    let path = folder.join(RECORDING_FILE);
    let tracks = tracks(&path).map_err(|error| {
        Diagnostic::io("read", &path, &error).help("give the folder of a run, or terrain files")
    })?;
    let path = folder.join(INPUTS_FOLDER).join(sandtable_terrain::FILE);
    let read = || -> Result<_, Failure> { Ok(Terrain::from_bytes(&fs::read(&path)?)?) };
    let terrain = path.exists().then(read).transpose();
    let terrain = terrain.map_err(|error| Diagnostic::io("read", &path, &error))?;
    picture::png(terrain.as_ref(), &tracks).ok_or_else(|| {
        let message = format!("the run in {} has neither terrain nor platoons", folder.display());
        Diagnostic::error(message).help("let it run until its CGF has placed the units")
    })
}

fn tracks(path: &Path) -> Result<Vec<Track>, Failure> {
    let recording = Recording::open(path)?;
    let mut field = Field::default();
    for step in recording.steps()? {
        for batch in &step?.batches {
            if let Some(class) = recording.catalogue.classes.get(batch.class as usize) {
                field.take(class, batch)?;
            }
        }
    }
    Ok(field.finish())
}

/// What the recording has shown so far.
#[derive(Default)]
struct Field {
    platoons: BTreeMap<u64, Platoon>,
    vehicle_ids: BTreeMap<String, u64>,
    vehicle_places: BTreeMap<u64, Spatial>,
}

#[derive(Default)]
struct Platoon {
    track: Track,
    /// The names of its vehicles that are not destroyed.
    vehicles: Vec<String>,
    /// The names of the others, each with where the platoon was when it was lost.
    losses: Vec<(String, LatLon)>,
}

impl Field {
    fn take(&mut self, class: &Class, batch: &Batch) -> Result<(), Failure> {
        let is_platoon = class.name.starts_with(rpr::AGGREGATE_ENTITY);
        if batch.kind() == Kind::Register && !is_platoon {
            self.vehicle_ids.extend(batch.names.iter().cloned().zip(batch.objects.iter().copied()));
        }
        if batch.kind() != Kind::Update {
            return Ok(());
        }
        for (&object, row) in batch.objects.iter().zip(wire::rows(batch)) {
            for (member, value) in row.values() {
                let member = class.members.get(member as usize).map_or("", String::as_str);
                if is_platoon {
                    self.platoons.entry(object).or_default().update(member, value)?;
                } else if member == "Spatial" {
                    self.vehicle_places.insert(object, Spatial::decode(value)?);
                }
            }
        }
        Ok(())
    }

    /// A CGF need not publish vehicles, and then a wreck is where its platoon was.
    fn finish(self) -> Vec<Track> {
        let wreck = |(name, platoon_at): (String, LatLon)| {
            let own = self.vehicle_ids.get(&name).and_then(|id| self.vehicle_places.get(id));
            own.map_or(platoon_at, place)
        };
        let track = |Platoon { track, losses, .. }| Track {
            wrecks: losses.into_iter().map(wreck).collect(),
            ..track
        };
        self.platoons.into_values().map(track).collect()
    }
}

impl Platoon {
    fn update(&mut self, member: &str, value: &[u8]) -> Result<(), Failure> {
        match member {
            "Spatial" => self.track.points.push(place(&Spatial::decode(value)?)),
            "ForceIdentifier" => {
                self.track.affiliation = match ForceIdentifier::decode(value)?.affiliation() {
                    ForceIdentifier::FRIENDLY => Affiliation::Friendly,
                    ForceIdentifier::OPPOSING => Affiliation::Opposing,
                    _ => Affiliation::Neutral,
                }
            }
            "EntityIdentifiers" => {
                let before = std::mem::replace(&mut self.vehicles, ObjectIds::decode(value)?.0);
                let lost = before.into_iter().filter(|name| !self.vehicles.contains(name));
                let here = self.track.points.last().copied();
                self.losses.extend(lost.filter_map(|name| Some((name, here?))));
            }
            _ => {}
        }
        Ok(())
    }
}

fn place(spatial: &Spatial) -> LatLon {
    Geocentric(spatial.location.0).to_lat_lon()
}
