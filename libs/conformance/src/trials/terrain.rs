//! Level, open ground high above the sea, with a round lake in the middle.

use sandtable_geo::Vec2;
use sandtable_proto::bml::MoveAlongRoute;
use sandtable_proto::bml::task_status::State;
use sandtable_terrain::{Ground, Layout, Terrain};

use super::Trial;
use crate::check::{Check, Probe};
use crate::script::{BLUE, CENTRE, Script, TANK, march, point};
use crate::transcript::{RECKONING_M, Transcript};

pub(super) const TRIAL: Trial = Trial {
    name: "terrain",
    script,
    checks: &[Check {
        name: "terrain",
        expected: "given a terrain, which it may ignore, a move over open ground still arrives",
        judge: |transcript| transcript.arrival("walkers", 1, DRY[1]).map(drop),
    }],
    probes: &[
        Probe { name: "terrain", works: |transcript| stays_dry(transcript, "crossers") },
        Probe { name: "leeway", works: |transcript| stays_dry(transcript, "bathers") },
    ],
};

const LAKE_RADIUS_M: f64 = 200.0;
const HEIGHT_M: f32 = 800.0;
const DRY: [Vec2; 2] = [point(900.0, -400.0), point(900.0, 400.0)];

fn script() -> Script {
    let layout = Layout { origin: CENTRE, cell_m: 20.0, columns: 150, rows: 150 };
    let ground = |cell| match layout.centre_of(cell).length() < LAKE_RADIUS_M {
        true => Ground::Water,
        false => Ground::Open,
    };
    let (heights, ground) = (vec![HEIGHT_M; layout.cells()], (0..layout.cells()).map(ground));
    let mut script = Script::lasting(500);
    script.terrain = Some(Terrain::new(layout, &heights, ground.collect()));
    script.create(BLUE, "walkers", (2, TANK), DRY[0]);
    script.create(BLUE, "crossers", (1, TANK), point(0.0, -500.0));
    script.create(BLUE, "bathers", (1, TANK), point(-700.0, 0.0));
    script.at(5).drive(BLUE, march("walkers", 1, &DRY[1..]));
    script.drive(BLUE, march("crossers", 1, &[point(0.0, 500.0)]));
    let to_lake = march("bathers", 1, &[Vec2::ZERO]);
    script.drive(BLUE, MoveAlongRoute { end_leeway_metres: 2.0 * LAKE_RADIUS_M, ..to_lake });
    script
}

fn stays_dry(transcript: &Transcript, name: &str) -> bool {
    let is_dry = |place: Vec2| place.length() > LAKE_RADIUS_M - RECKONING_M;
    transcript.ended_as(name, 1, State::Completed).is_ok()
        && transcript
            .aggregate(name)
            .is_ok_and(|own| own.path(transcript.script.seconds).all(is_dry))
}
