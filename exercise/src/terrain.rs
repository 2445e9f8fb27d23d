//! Fits an exercise's terrain to its units and tasks.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use sandtable_c2::{OrderedTask, Plan, Side};
use sandtable_geo::{Geocentric, LatLon};
use sandtable_gis::{Layer, Place, covers, layout_for, prepare};
use sandtable_input::Diagnostic;
use sandtable_terrain::Terrain;

/// The terrain, as the federates get it.
#[derive(Clone)]
pub(crate) struct Grid {
    pub bytes: Bytes,
    pub terrain: Arc<Terrain>,
    /// Worked out once for all the exercises that share it.
    fingerprint: Arc<OnceLock<u128>>,
}

/// The terrain that has been read and prepared so far, for exercises that are loaded together.
#[derive(Default)]
pub(crate) struct Store {
    layers: Vec<(Vec<PathBuf>, Arc<[Layer]>)>,
    /// Each with its layers, and what was assumed in making it.
    grids: Vec<(Arc<[Layer]>, Grid, Vec<Diagnostic>)>,
}

impl Store {
    pub fn layers(
        &mut self,
        paths: Vec<PathBuf>,
        read: impl FnOnce() -> Result<Vec<Layer>, Diagnostic>,
    ) -> Result<Arc<[Layer]>, Diagnostic> {
        if let Some((_, layers)) = self.layers.iter().find(|(known, _)| *known == paths) {
            return Ok(layers.clone());
        }
        let layers = Arc::<[Layer]>::from(read()?);
        self.layers.push((paths, layers.clone()));
        Ok(layers)
    }

    /// Those of the exercise that was loaded last.
    pub fn into_layers(mut self) -> Arc<[Layer]> {
        self.layers.pop().map(|(_, layers)| layers).unwrap_or_default()
    }

    fn grid(
        &mut self,
        layers: &Arc<[Layer]>,
        places: &[Place],
    ) -> Result<(Grid, Vec<Diagnostic>), Diagnostic> {
        let mut alike =
            self.grids.iter().filter(|(known, ..)| Arc::ptr_eq(known, layers)).peekable();
        let layout = alike.peek().and_then(|_| layout_for(layers, places));
        if let Some((_, grid, warnings)) = alike.find(|it| Some(*it.1.terrain.layout()) == layout) {
            return Ok((grid.clone(), warnings.clone()));
        }
        let prepared = prepare(layers, places)?;
        let grid = Grid {
            bytes: prepared.terrain.to_bytes().into(),
            terrain: prepared.terrain.into(),
            fingerprint: Arc::default(),
        };
        self.grids.push((layers.clone(), grid.clone(), prepared.warnings.clone()));
        Ok((grid, prepared.warnings))
    }
}

impl Grid {
    pub fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| self.terrain.fingerprint())
    }

    /// Whether a grid file is of the same terrain, however it is packed.
    pub fn is_in(&self, file: &[u8]) -> bool {
        self.bytes == file || Terrain::from_bytes(file).is_ok_and(|it| it == *self.terrain)
    }

    pub fn covers(&self, at: LatLon) -> bool {
        self.terrain.ground_at(self.terrain.plane().project(at)).is_some()
    }

    /// A warning for each task that leads off it.
    pub fn review(&self, plan: &Plan) -> Vec<Diagnostic> {
        let mut warned = BTreeSet::new();
        let off = task_points(plan)
            .filter(|(task, place)| !self.covers(place.at) && warned.insert(&task.id));
        let help =
            "the terrain is cropped at the start, round the units and the tasks given by then";
        off.map(|(task, place)| off_the_terrain(task, place.at).help(help)).collect()
    }
}

/// The grid for the CGF, if there is any terrain. What was assumed goes into the plan's diagnostics.
pub(crate) fn grid(
    layers: &Arc<[Layer]>,
    plan: &mut Plan,
    store: &mut Store,
) -> Result<Option<Grid>, Diagnostic> {
    if layers.is_empty() {
        let warning = "the exercise has no terrain, so the ground is flat and open";
        plan.diagnostics.push(Diagnostic::warning(warning));
        return Ok(None);
    }
    let mut places: Vec<_> = units(plan).collect();
    let (mut warnings, mut warned) = (Vec::new(), BTreeSet::new());
    for (task, place) in task_points(plan) {
        if covers(layers, place.at) {
            places.push(place);
        } else if warned.insert(&task.id) {
            warnings.push(off_the_terrain(task, place.at));
        }
    }
    let (grid, assumed) = store.grid(layers, &places)?;
    plan.diagnostics.extend(warnings.into_iter().chain(assumed));
    Ok(Some(grid))
}

/// The middle of the ground units, rounded so that moving one of them seldom moves the plane of all.
pub(crate) fn centre(plan: &Plan) -> LatLon {
    const STEP_DEGREES: f64 = 0.25;
    let sum = units(plan).fold(Geocentric::default(), |sum, unit| sum + unit.at.to_geocentric());
    let LatLon { lat, lon } = match units(plan).count() {
        0 => LatLon::default(),
        count => (sum * (count as f64).recip()).to_lat_lon(),
    };
    let [lat, lon] = [lat, lon].map(|degrees| (degrees / STEP_DEGREES).round() * STEP_DEGREES);
    LatLon { lat, lon }
}

pub(crate) fn units(plan: &Plan) -> impl Iterator<Item = Place> {
    let units = plan.sides.iter().flat_map(|side| &side.scenario.units).filter(|unit| unit.ground);
    units.filter_map(|unit| {
        Some(Place { what: format!("unit {:?}", unit.name), at: unit.location?.into() })
    })
}

/// A phase line is left out: it may well be drawn beyond the ground that is used.
fn task_points(plan: &Plan) -> impl Iterator<Item = (&OrderedTask, Place)> {
    plan.sides.iter().flat_map(Side::tasks).flat_map(|task| {
        let points = task.route.iter().chain(&task.objective).chain(&task.screen_line);
        let ordered = &plan.tasks[task.number as usize];
        points.map(move |&at| (ordered, Place { what: format!("task {}", task.id), at: at.into() }))
    })
}

/// It is no error, since the CGF fails that task alone and the others can still be played.
fn off_the_terrain(task: &OrderedTask, LatLon { lat, lon }: LatLon) -> Diagnostic {
    let message = format!(
        "task {} has a point off the terrain ({lat:.4}, {lon:.4}), and fails if its unit must go there",
        task.id
    );
    Diagnostic::warning(message)
        .at(task.place.clone())
        .help("add heights that cover it, or move it onto the terrain")
}
