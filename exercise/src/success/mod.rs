//! What counts as success for the side that is judged.

mod carrying;
mod holding;
mod verdict;

use std::time::Duration;

use sandtable_c2::{Affiliation, OrderedTask, Plan, Side, id_key};
use sandtable_geo::LatLon;
use sandtable_input::toml_file::{Spanned, error_at, parse_duration};
use sandtable_input::{Diagnostic, Source};
use sandtable_mas::tables::Tables;
use sandtable_proto::{LogicalTime, c2};
use serde::{Deserialize, Serialize};

pub(crate) use self::holding::Holding;
pub use self::verdict::{ObjectiveOutcome, Verdict};

/// That of an objective that is given as a point.
const USUAL_RADIUS_M: f64 = 300.0;
const MAX_RADIUS_M: f64 = 50_000.0;
/// Each is a column of a batch's results.
const MAX_OBJECTIVES: usize = 100;
/// Where the exercise names no objective, so many of its order's are timed.
const MAX_ASSUMED: usize = 12;

/// `[success]` in an exercise file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SuccessEntry {
    side: Option<Spanned<String>>,
    by: Option<Spanned<String>>,
    max_losses: Option<u32>,
    #[serde(default)]
    objective: Vec<ObjectiveEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectiveEntry {
    name: Spanned<String>,
    lat: Option<f64>,
    lon: Option<f64>,
    radius_m: Option<f64>,
    corners: Option<Vec<[f64; 2]>>,
    by: Option<Spanned<String>>,
    required: Option<bool>,
}

/// A [`SuccessEntry`] with its names resolved.
#[derive(Clone)]
pub(crate) struct Criteria {
    /// An index into the plan's sides.
    pub side: usize,
    pub objectives: Vec<Objective>,
    max_losses: Option<u32>,
    /// For the tasks, where no objective is required.
    by: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Objective {
    pub name: String,
    pub shape: Shape,
    by: Option<Duration>,
    /// Otherwise it is only timed.
    is_required: bool,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Circle(LatLon, f64),
    Polygon(Vec<LatLon>),
    /// Its name is not in the order, but may be in a task that was refused. It is never held.
    Lost,
}

impl Criteria {
    /// `file` is what the entry was read from.
    pub fn new(
        entry: &SuccessEntry,
        file: &Source,
        plan: &Plan,
        tables: &Tables,
    ) -> Result<Self, Diagnostic> {
        let named = |name: &Spanned<String>| {
            plan.side(name.get_ref()).map_err(|error| error.at(file.place(name.span().start)))
        };
        let side = entry.side.as_ref().map(named).transpose()?.unwrap_or_else(|| usual_side(plan));
        let (by, mut objectives) = (deadline(entry.by.as_ref(), file)?, Vec::<Objective>::new());
        let is_refused =
            |task: &OrderedTask| task.refusal.is_some() && task.side.is_none_or(|it| it == side);
        let has_faults =
            plan.sides[side].tasks().next().is_none() || plan.tasks.iter().any(is_refused);
        for listed in &entry.objective {
            let objective = listed.read((&plan.sides[side], has_faults), by, file)?;
            if objectives.iter().any(|other| other.name == objective.name) {
                return Err(error_at(file, &listed.name, "this objective is listed twice"));
            } else if objectives.len() == MAX_OBJECTIVES {
                let message = format!("there are more than {MAX_OBJECTIVES} objectives");
                return Err(error_at(file, &listed.name, message));
            }
            objectives.push(objective);
        }
        if objectives.is_empty() {
            objectives = assumed_objectives(&plan.sides[side], tables, by);
        }
        Ok(Self { side, objectives, max_losses: entry.max_losses, by })
    }

    /// An entry that means the same whatever order the side is given.
    pub fn to_entry(&self, plan: &Plan) -> SuccessEntry {
        let text = |text: String| Spanned::new(0..0, text);
        let time = |by: Option<Duration>| by.map(|by| text(format!("{}s", by.as_secs())));
        let objective = |Objective { name, shape, by, is_required }: &Objective| {
            let (circle, corners) = match shape {
                Shape::Circle(centre, radius_m) => (Some((centre, *radius_m)), None),
                Shape::Lost => (None, None),
                Shape::Polygon(all) => {
                    (None, Some(all.iter().map(|it| [it.lat, it.lon]).collect()))
                }
            };
            ObjectiveEntry {
                name: text(name.clone()),
                lat: circle.map(|(centre, _)| centre.lat),
                lon: circle.map(|(centre, _)| centre.lon),
                radius_m: circle.map(|(_, radius_m)| radius_m),
                corners,
                by: time(by.filter(|&own| Some(own) != self.by)),
                required: (!is_required).then_some(false),
            }
        };
        SuccessEntry {
            side: Some(text(plan.sides[self.side].key.clone())),
            by: time(self.by),
            max_losses: self.max_losses,
            objective: self.objectives.iter().map(objective).collect(),
        }
    }

    /// Such as `Blue holds OBJ EAGLE by 04:00:00, and loses at most 8 vehicles`.
    pub fn describe(&self, plan: &Plan) -> String {
        let required = Vec::from_iter(self.required());
        let held = required.chunk_by(|a, b| a.by == b.by).map(|alike| {
            let names = Vec::from_iter(alike.iter().map(|it| it.name.as_str()));
            names.join(" and ") + &by_when(alike[0].by)
        });
        let aim = match required.is_empty() {
            true => format!("does all of its tasks{}", by_when(self.by)),
            false => format!("holds {}", Vec::from_iter(held).join(", ")),
        };
        let limit = self.max_losses.map(|most| format!(", and loses at most {}", vehicles(most)));
        format!("{} {aim}{}", plan.sides[self.side].name, limit.unwrap_or_default())
    }

    /// One for each objective that has no place.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.objectives.iter().filter(|it| matches!(it.shape, Shape::Lost)).map(|it| {
            let message = format!(
                "no task that is played has the objective {:?}, so it is never held",
                it.name
            );
            Diagnostic::warning(message)
                .help("mend the order, or give the objective's `lat` and `lon`")
        })
    }

    /// Whether a run that ends at a time stops short of a deadline.
    pub fn is_due_after(&self, time: Duration) -> bool {
        match self.required().next() {
            Some(_) => self.required().any(|objective| objective.by > Some(time)),
            None => self.by > Some(time),
        }
    }

    pub fn required(&self) -> impl Iterator<Item = &Objective> {
        self.objectives.iter().filter(|objective| objective.is_required)
    }
}

impl ObjectiveEntry {
    fn read(
        &self,
        (side, has_faults): (&Side, bool),
        usual_by: Option<Duration>,
        file: &Source,
    ) -> Result<Objective, Diagnostic> {
        let error = |message: &str| error_at(file, &self.name, message);
        let shape = match (self.lat, self.lon, &self.corners) {
            (None, None, None) => self.find((side, has_faults), file)?,
            (Some(lat), Some(lon), None) => Shape::Circle(LatLon { lat, lon }, USUAL_RADIUS_M),
            (None, None, Some(corners)) if corners.len() >= 3 => {
                Shape::Polygon(corners.iter().map(|&[lat, lon]| LatLon { lat, lon }).collect())
            }
            _ => {
                return Err(error("this objective has no clear place")
                    .help("give `lat` and `lon`, or three or more `corners`, or its name alone"));
            }
        };
        let shape = match (shape, self.radius_m) {
            (shape, None) | (shape @ Shape::Lost, _) => shape,
            (Shape::Circle(at, _), Some(metres)) if metres > 0.0 && metres <= MAX_RADIUS_M => {
                Shape::Circle(at, metres)
            }
            (Shape::Circle(..), _) => {
                return Err(error(&format!("`radius_m` is above 0, and at most {MAX_RADIUS_M}")));
            }
            (Shape::Polygon(_), _) => return Err(error("this is an area, and has no `radius_m`")),
        };
        if !shape.points().iter().all(|&at| is_within_reach(at, side)) {
            return Err(error("this objective is not within 500 km of the side").help(
                "latitude comes first, in degrees north, and then longitude, in degrees east",
            ));
        }
        Ok(Objective {
            name: self.name.get_ref().trim().into(),
            shape,
            by: deadline(self.by.as_ref(), file)?.or(usual_by),
            is_required: self.required.unwrap_or(true),
        })
    }

    /// The objective with its name in the side's orders, or that of the task with its name as id.
    fn find(&self, (side, has_faults): (&Side, bool), file: &Source) -> Result<Shape, Diagnostic> {
        let (name, key) = (self.name.get_ref(), id_key(self.name.get_ref()));
        let named = side
            .tasks()
            .find(|it| !it.objective_name.is_empty() && id_key(&it.objective_name) == key);
        let task = named.or_else(|| side.tasks().find(|task| id_key(&task.id) == key));
        task.and_then(Shape::of).or(has_faults.then_some(Shape::Lost)).ok_or_else(|| {
            let message = format!("{}'s order has no objective or task {name:?}", side.name);
            error_at(file, &self.name, message)
                .help("give its `lat` and `lon`, or its `corners`")
                .suggest(name, side.tasks().flat_map(|it| [&it.objective_name[..], &it.id]))
        })
    }
}

impl Shape {
    fn of(task: &c2::Task) -> Option<Self> {
        match &task.objective[..] {
            [] => Some(Self::Circle((*task.route.last()?).into(), USUAL_RADIUS_M)),
            corners => Some(Self::Polygon(corners.iter().map(|&at| at.into()).collect())),
        }
    }

    /// Its centre, or its corners.
    pub fn points(&self) -> &[LatLon] {
        match self {
            Self::Circle(centre, _) => std::slice::from_ref(centre),
            Self::Polygon(corners) => corners,
            Self::Lost => &[],
        }
    }
}

fn is_within_reach(at: LatLon, side: &Side) -> bool {
    const PLAY_AREA_M: f64 = 500_000.0;
    let mut own = side.scenario.units.iter().filter_map(|unit| unit.location);
    at.is_on_earth() && own.any(|unit| at.distance(unit.into()) <= PLAY_AREA_M)
}

/// The first side that has a task, and a friendly one before any other.
fn usual_side(plan: &Plan) -> usize {
    let rank =
        |side: &Side| (side.tasks().next().is_none(), side.affiliation != Affiliation::Friendly);
    (0..plan.sides.len()).min_by_key(|&index| rank(&plan.sides[index])).unwrap_or_default()
}

/// Those of the side's assaults.
fn assumed_objectives(side: &Side, tables: &Tables, by: Option<Duration>) -> Vec<Objective> {
    let mut objectives = Vec::<Objective>::new();
    for task in side.tasks().filter(|it| tables.meaning(&it.verb).is_some_and(|it| it.is_assault)) {
        let name = if task.objective_name.is_empty() { &task.id } else { &task.objective_name };
        let is_new =
            objectives.len() < MAX_ASSUMED && objectives.iter().all(|it| it.name != name.trim());
        let is_near = |shape: &Shape| shape.points().iter().all(|&at| is_within_reach(at, side));
        if let Some(shape) = Shape::of(task).filter(|shape| is_new && is_near(shape)) {
            objectives.push(Objective { name: name.trim().into(), shape, by, is_required: false });
        }
    }
    objectives
}

fn deadline(text: Option<&Spanned<String>>, file: &Source) -> Result<Option<Duration>, Diagnostic> {
    let read = |text: &Spanned<String>| {
        parse_duration(text.get_ref()).map_err(|cause| error_at(file, text, cause))
    };
    text.map(|text| read(text).map(|by| Duration::from_secs(by.as_secs()))).transpose()
}

fn by_when(by: Option<Duration>) -> String {
    by.map(|by| format!(" by {}", LogicalTime::ZERO + by)).unwrap_or_default()
}

fn vehicles(count: u32) -> String {
    format!("{count} vehicle{}", if count == 1 { "" } else { "s" })
}
