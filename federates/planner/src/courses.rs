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

/// All that can be ordered in a situation.
pub struct Courses<'a> {
    pub(crate) situation: &'a Situation,
    pub(crate) handbook: &'a dyn Handbook,
    pub(crate) router: &'a Router,
    pub(crate) jobs: Vec<Job>,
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
            // Support that has failed was for a moment that has passed.
            let is_left =
                |it: &Standing| it.is_open() || (it.has_failed && !self.is_standing(&it.task));
            if *unit != last.task.unit && self.router.has_vehicles(unit) && is_left(last) {
                let left = job.tasks.iter().filter(|&&index| is_left(&tasks[index]));
                course.taskees.extend(left.map(|&index| (index, unit.clone())));
            }
        }
        let mut places = BTreeMap::<&str, Vec2>::new();
        let mut detours = BTreeMap::new();
        for (index, task) in self.tasks(&course) {
            let (unit, task) =
                (course.taskees.get(&index).unwrap_or(&tasks[index].task.unit), &task);
            let here = self.place_of(unit);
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
            let route =
                Route::new(from, task.route.iter().map(|&at| self.router.plane.project(at)));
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

    fn is_standing(&self, task: &c2::Task) -> bool {
        self.handbook.mission(&task.verb).is_some_and(|it| it.is_standing)
    }

    fn place_of(&self, unit: &str) -> Option<Vec2> {
        Some(self.router.plane.project(self.situation.unit(unit)?.location?))
    }

    /// How many waypoints of a task under way lie behind its unit. Those of a screen are not on the way to anywhere.
    fn passed(&self, task: &c2::Task) -> Option<usize> {
        self.handbook.mission(&task.verb).filter(|it| it.is_journey || !it.is_standing)?;
        let route = Route::through(&Vec::from_iter(
            task.route.iter().map(|&at| self.router.plane.project(at)),
        ))?;
        let along = route.nearest(self.place_of(&task.unit)?);
        Some(route.places().partition_point(|&at| at < along).min(task.route.len() - 1))
    }

    fn goes_on(&self, course: &Course, index: usize) -> bool {
        self.situation.tasks[index].is_open() || course.taskees.contains_key(&index)
    }

    /// The tasks that go on, each with its index, and with those first that their units are busy with. One that was for
    /// two units is for one if that has both parts.
    pub(crate) fn tasks(&self, course: &Course) -> impl Iterator<Item = (usize, c2::Task)> {
        let all = &self.situation.tasks;
        let is_under_way = move |index: usize| {
            all[index].started_us.is_some() && !course.taskees.contains_key(&index)
        };
        let mut indices =
            Vec::from_iter((0..all.len()).filter(|&index| self.goes_on(course, index)));
        indices.sort_by_key(|&index| !is_under_way(index) || course.changes(index));
        let mut given = BTreeMap::new();
        let tasks = indices.into_iter().map(move |index| {
            let mut task = all[index].task.clone();
            task.route.drain(..self.passed(&task).filter(|_| is_under_way(index)).unwrap_or(0));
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
    /// repeats those that are still to start, which does no harm.
    pub fn to_issue(&self, course: &Course) -> Vec<c2::Task> {
        let (mut tasks, all) = (Vec::from_iter(self.tasks(course)), &self.situation.tasks);
        if !self.situation.time.is_zero() {
            let has_begun =
                |id: &str| all.iter().any(|it| it.task.id == id && it.started_us.is_some());
            let is_meant = |(index, task): &&(usize, c2::Task)| {
                course.changes(*index) || (course.is_unchanged() && !has_begun(&task.id))
            };
            let ids = BTreeSet::from_iter(tasks.iter().filter(is_meant).map(|it| it.1.id.clone()));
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
}
