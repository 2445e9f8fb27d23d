//! A process of the candidate for each side. Neither can win its scene without the other's word.

use sandtable_proto::bml::RulesOfEngagement;

use super::battle::{DESTROYED_WITHIN_S, RANGE_M};
use super::{Trial, in_scene};
use crate::check::Probe;
use crate::script::{BLUE, RED, Script, TANK, TRUCK};
use crate::transcript::Transcript;

pub(crate) const TRIAL: Trial = Trial {
    name: "sharing",
    script,
    checks: &[],
    probes: &[Probe { name: "sharing a battle", works: both_sides_destroy }],
};

const SCENES: [(u32, &str, u32, &str); 2] =
    [(BLUE, "blue tanks", RED, "red trucks"), (RED, "red tanks", BLUE, "blue trucks")];

fn script() -> Script {
    let mut script = Script::lasting(DESTROYED_WITHIN_S + 2);
    script.is_shared = true;
    for (scene, (force, tanks, enemy, trucks)) in (0..).zip(SCENES) {
        script.create(force, tanks, (8, TANK), in_scene(scene, 0.0, 0.0));
        script.set_rules(force, tanks, RulesOfEngagement::FireAtWill);
        script.create(enemy, trucks, (2, TRUCK), in_scene(scene, 0.0, RANGE_M));
    }
    script
}

fn both_sides_destroy(transcript: &Transcript) -> bool {
    let is_destroyed = |name| transcript.aggregate(name).is_ok_and(|own| own.destroyed().is_some());
    SCENES.iter().all(|(.., trucks)| is_destroyed(trucks))
}
