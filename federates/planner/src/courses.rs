//! The courses of action that bit strings stand for.
//!
//! The algorithm's assets are the order's jobs, and its targets are the units. So every job is always done by
//! someone, and a unit may have several or none.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_cigar::{Choice, Encoding};
use sandtable_geo::{LatLon, Route, Vec2};
use sandtable_proto::bml::Location;
use sandtable_proto::c2;

use crate::jobs::{self, Job};
use crate::routing::Threats;
use crate::situation::goal_of;
use crate::{Handbook, Router, Situation, Standing};

/// A new waypoint is a whole number of these in a degree, which is to the metre.
const PER_DEGREE: f64 = 1e5;
/// A task of another order is for the same job if its goal is this near.
const SAME_GOAL_M: f64 = 2000.0;

/// All that can be ordered in a situation.
pub struct Courses<'a> {
    situation: &'a Situation,
    handbook: &'a dyn Handbook,
    router: &'a Router,
    jobs: Vec<Job>,
    threats: Threats,
}

/// One of them, as what it changes in the tasks with some indices. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Course {
    pub(crate) taskees: BTreeMap<usize, String>,
    /// The waypoints that lead up to the goal.
    detours: BTreeMap<usize, Vec<[i32; 2]>>,
}

/// What a course does to one task.
pub struct Change<'a> {
    /// The task as it was.
    pub standing: &'a Standing,
    /// The id of the unit that is to do it, if that is another.
    pub taskee: Option<&'a str>,
    /// Whether it goes another way.
    pub has_detour: bool,
}

impl Course {
    /// Whether it is the officer's.
    pub fn is_unchanged(&self) -> bool {
        *self == Self::default()
    }

    fn changes(&self, index: usize) -> bool {
        self.taskees.contains_key(&index) || self.detours.contains_key(&index)
    }

    /// How much it changes.
    pub(crate) fn size(&self) -> usize {
        self.taskees.len() + self.detours.len()
    }
}

impl<'a> Courses<'a> {
    /// Suspected enemies are threats as much as known ones.
    pub fn new(situation: &'a Situation, handbook: &'a dyn Handbook, router: &'a Router) -> Self {
        let places = situation
            .scenario
            .intelligence
            .iter()
            .filter_map(|it| Some(router.plane.project(it.location?)));
        let threats = Threats { places: places.collect(), radius_m: handbook.threat_radius_m() };
        Self { situation, handbook, router, jobs: jobs::of(situation, handbook), threats }
    }

    /// Jobs that are over keep their bits, so that cases from the start of an exercise still fit.
    pub fn encoding(&self) -> Encoding {
        let targets = self.jobs.iter().map(|job| job.pool.len()).max().unwrap_or(1);
        Encoding { assets: self.jobs.len(), targets }
    }

    /// The choice that changes nothing.
    pub fn officers_choice(&self) -> Choice {
        Choice { targets: self.jobs.iter().map(|job| job.own).collect(), caution: 0 }
    }

    /// What a choice comes to.
    pub fn express(&self, choice: &Choice) -> Course {
        let (mut course, tasks) = (Course::default(), &self.situation.tasks);
        for (job, target) in self.jobs.iter().zip(&choice.targets) {
            let unit = &job.pool[target % job.pool.len()];
            let last = &tasks[job.tasks[job.tasks.len() - 1]];
            if *unit != last.task.unit
                && self.router.has_vehicles(unit)
                && (last.is_open() || last.has_failed)
            {
                let is_left =
                    |index: &&usize| tasks[**index].is_open() || tasks[**index].has_failed;
                course
                    .taskees
                    .extend(job.tasks.iter().filter(is_left).map(|&index| (index, unit.clone())));
            }
        }
        let mut places = BTreeMap::<&str, Vec2>::new();
        let mut detours = BTreeMap::new();
        for (index, Standing { task, .. }) in
            tasks.iter().enumerate().filter(|it| self.goes_on(&course, it.0))
        {
            let unit = course.taskees.get(&index).unwrap_or(&task.unit);
            let here = self
                .situation
                .unit(unit)
                .and_then(|it| it.location)
                .map(|at| self.router.plane.project(at));
            let (Some(from), Some(goal)) = (places.get(&unit[..]).copied().or(here), goal_of(task))
            else {
                continue;
            };
            places.insert(unit, self.router.plane.project(goal));
            if task.route.is_empty()
                || !self.handbook.mission(&task.verb).is_some_and(|it| it.is_journey)
            {
                continue;
            }
            let route = self.way(task, from);
            if let Some(mut points) =
                self.router.detour(unit, &route, &self.threats, choice.route_coefficient())
            {
                points.pop();
                let whole = |LatLon { lat, lon }| {
                    [lat, lon].map(|degrees| (degrees * PER_DEGREE).round() as i32)
                };
                detours.insert(
                    index,
                    points.iter().map(|&at| whole(self.router.plane.to_lat_lon(at))).collect(),
                );
            }
        }
        Course { detours, ..course }
    }

    /// From a place, through the waypoints that do not lie behind it.
    fn way(&self, task: &c2::Task, from: Vec2) -> Route {
        let points = Vec::from_iter(task.route.iter().map(|&at| self.router.plane.project(at)));
        let passed = Route::through(&points)
            .map_or(0, |it| it.places().partition_point(|&at| at < it.nearest(from)));
        Route::new(from, points[passed.min(points.len().saturating_sub(1))..].iter().copied())
    }

    fn goes_on(&self, course: &Course, index: usize) -> bool {
        self.situation.tasks[index].is_open() || course.taskees.contains_key(&index)
    }

    /// The tasks that go on, each with its index. One that was for two units is for one if that has both parts.
    fn tasks(&self, course: &Course) -> impl Iterator<Item = (usize, c2::Task)> {
        let indices = (0..self.situation.tasks.len()).filter(|&index| self.goes_on(course, index));
        let mut given = BTreeMap::new();
        let tasks = indices.map(|index| {
            let mut task = self.situation.tasks[index].task.clone();
            task.unit = course.taskees.get(&index).unwrap_or(&task.unit).clone();
            if let Some(points) = course.detours.get(&index) {
                let place = |at: &[i32; 2]| at.map(|it| f64::from(it) / PER_DEGREE);
                let waypoints = points
                    .iter()
                    .map(place)
                    .map(|[latitude, longitude]| Location { latitude, longitude });
                task.route = waypoints.chain(task.route.last().copied()).collect();
            }
            (index, task)
        });
        tasks.filter(move |(index, task)| {
            let was_for = &self.situation.tasks[*index].task.unit;
            *given.entry((task.id.clone(), task.unit.clone())).or_insert(was_for) == was_for
        })
    }

    /// The order that a wargame is to play, whose time counts from the situation's.
    pub fn to_play(&self, course: &Course) -> Vec<c2::Task> {
        let carry = |task| {
            self.situation.carried_over(
                task,
                |it| self.goes_on(course, it),
                |it| course.changes(it),
            )
        };
        self.tasks(course).map(carry).collect()
    }

    /// The order to issue. During a run it is a fragmentary one, with only the tasks that change. If none does, it
    /// has those that are still to start or, failing that, those under way.
    pub fn to_issue(&self, course: &Course) -> Vec<c2::Task> {
        let (mut tasks, all) = (Vec::from_iter(self.tasks(course)), &self.situation.tasks);
        if !self.situation.time.is_zero() {
            let ids = |is_meant: &dyn Fn(usize) -> bool| {
                BTreeSet::from_iter(
                    tasks.iter().filter(|it| is_meant(it.0)).map(|it| it.1.id.clone()),
                )
            };
            let choices = [
                ids(&|it| course.changes(it)),
                ids(&|it| all[it].started_us.is_none()),
                ids(&|_| true),
            ];
            let ids = choices.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default();
            tasks.retain(|(_, task)| ids.contains(&task.id));
            tasks.iter_mut().for_each(|(_, task)| task.replaces.clone_from(&task.id));
        }
        tasks.into_iter().map(|(_, task)| task).collect()
    }

    /// In the order of the tasks.
    pub fn changes<'b>(&'b self, course: &'b Course) -> impl Iterator<Item = Change<'b>> {
        let changed = self.situation.tasks.iter().enumerate().filter(|it| course.changes(it.0));
        changed.map(|(index, standing)| Change {
            standing,
            taskee: course.taskees.get(&index).map(String::as_str),
            has_detour: course.detours.contains_key(&index),
        })
    }

    /// The choice that comes nearest to another order for the same situation, and for each job the last of its tasks
    /// with whether that order has such a job. Where it has not, the job stays with its unit.
    pub fn read_back(&self, theirs: &[c2::Task]) -> (Choice, Vec<(&c2::Task, bool)>) {
        let own = |index: usize| &self.situation.tasks[index].task;
        let mut unmatched = jobs::group(theirs.iter(), self.handbook);
        let (mut targets, mut matches, mut twins) = (Vec::new(), Vec::new(), Vec::new());
        for job in &self.jobs {
            let last = own(job.tasks[job.tasks.len() - 1]);
            let gap = |other: &c2::Task| {
                let goals = [last, other].map(|task| goal_of(task).map(LatLon::from));
                let metres =
                    if let [Some(a), Some(b)] = goals { a.distance(b) } else { SAME_GOAL_M };
                let is_alike =
                    self.handbook.mission(&other.verb) == self.handbook.mission(&last.verb);
                let target = job.pool.iter().position(|unit| *unit == other.unit)?;
                (is_alike && (metres < SAME_GOAL_M || other.id == last.id))
                    .then_some((metres, target))
            };
            let gaps = unmatched
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((gap(&theirs[*it.last()?])?, at)));
            let nearest = gaps.min_by(|a, b| a.0.0.total_cmp(&b.0.0));
            targets.push(nearest.map_or(job.own, |((_, target), _)| target));
            matches.push((last, nearest.is_some()));
            twins.extend(nearest.map(|(_, at)| (job, unmatched.remove(at))));
        }
        let misfit = |choice: &Choice| {
            let ours = BTreeMap::from_iter(self.tasks(&self.express(choice)));
            let gap = |(job, twin): &(&Job, Vec<usize>)| {
                let own = self.line(job.tasks.iter().filter_map(|index| ours.get(index)))?;
                let drawn = self.line(twin.iter().map(|&index| &theirs[index]))?;
                let stray = |a: &Route, b: &Route| {
                    a.points().iter().map(|&at| b.distance(at)).fold(0.0, f64::max)
                };
                Some(stray(&own, &drawn) + stray(&drawn, &own))
            };
            twins.iter().filter_map(gap).sum()
        };
        (Choice::fitted(targets, misfit), matches)
    }

    /// Through the waypoints of some tasks.
    fn line<'b>(&self, tasks: impl Iterator<Item = &'b c2::Task>) -> Option<Route> {
        let mut points =
            tasks.flat_map(|task| &task.route).map(|&at| self.router.plane.project(at));
        Some(Route::new(points.next()?, points))
    }
}
