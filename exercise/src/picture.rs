//! Draws a finished run: its terrain, and each platoon's track from its recording.

use std::fs;
use std::path::Path;

use sandtable_fom::rpr::ForceIdentifier;
use sandtable_gis::picture::{self, Affiliation, Track};
use sandtable_input::Diagnostic;
use sandtable_recording::{RECORDING_FILE, Recording};
use sandtable_sdk::Failure;
use sandtable_terrain::Terrain;

use crate::run_folder::INPUTS_FOLDER;
use crate::trace::{Platoon, Trace};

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
    let (recording, mut trace) = (Recording::open(path)?, Trace::default());
    for step in recording.steps()? {
        trace.take(&recording.catalogue, &step?)?;
    }
    let track = |platoon: &Platoon| Track {
        affiliation: affiliation(platoon.force),
        points: trace.track(platoon),
        wrecks: trace.losses_of(platoon).map(|loss| loss.at).collect(),
    };
    Ok(trace.platoons.iter().map(track).collect())
}

pub(crate) fn affiliation(force: u32) -> Affiliation {
    match ForceIdentifier(force as u8).affiliation() {
        ForceIdentifier::FRIENDLY => Affiliation::Friendly,
        ForceIdentifier::OPPOSING => Affiliation::Opposing,
        _ => Affiliation::Neutral,
    }
}
