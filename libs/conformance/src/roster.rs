//! The federation of a trial. The candidate is briefed as in an exercise.

use sandtable_battlespace::{Surroundings, audience};
use sandtable_sdk::{Federation, RosterEntry};

use crate::script::{BLUE, CENTRE, FORCES, RED, Script};

pub(crate) const EXAMINER: &str = "examiner";
const SEED: u64 = 1;
const CLEAR_DAY_M: f64 = 20_000.0;

/// The name of each process of the candidate, and the forces whose orders it hears. The names are
/// not an exercise's, so that a candidate which ignores `--name` is found out.
pub(crate) fn seats(script: &Script) -> &'static [(&'static str, &'static [u32])] {
    match script.is_shared {
        true => &[("candidate-blue", &[BLUE]), ("candidate-red", &[RED])],
        false => &[("candidate", &FORCES)],
    }
}

pub(crate) fn federation(script: &Script) -> Federation {
    // The examiner hears all that any side's command agents would, and the truth.
    let labels = [audience::bml, audience::units, audience::c2];
    let labels = labels.into_iter().flat_map(|label| FORCES.map(label));
    let examiner = labels.fold(with_truth(EXAMINER), RosterEntry::audience);
    let mut federation = Federation::new()
        .seed(SEED)
        .module("sandtable.xml", sandtable_fom::SANDTABLE_MODULE)
        .file(sandtable_equipment::FILE, sandtable_equipment::BUILT_IN)
        .federate(examiner);
    if let Some(terrain) = &script.terrain {
        federation = federation.file(sandtable_terrain::FILE, terrain.to_bytes());
    }
    let candidates = seats(script).iter().map(|(name, forces)| {
        let nets = forces.iter().copied().map(audience::bml);
        let entry = nets.fold(with_truth(name), RosterEntry::audience);
        let terrain = script.terrain.as_ref().map(|_| sandtable_terrain::FILE);
        let files = [sandtable_equipment::FILE].into_iter().chain(terrain);
        Surroundings { centre: CENTRE, visibility_m: CLEAR_DAY_M }
            .add_to(files.fold(entry, RosterEntry::file))
    });
    candidates.fold(federation, Federation::federate)
}

fn with_truth(name: &str) -> RosterEntry {
    RosterEntry::new(name).audience(audience::TRUTH).essential()
}
