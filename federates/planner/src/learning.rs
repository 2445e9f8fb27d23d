//! Turns an officer's order back into a choice.

use std::collections::BTreeMap;

use sandtable_cigar::Choice;
use sandtable_geo::{LatLon, Route};
use sandtable_proto::c2;

use crate::Courses;
use crate::jobs::{self, Job};
use crate::situation::goal_of;

/// A task of another order is for the same job if its goal is this near. Routes that stray further are others.
const SAME_GOAL_M: f64 = 2000.0;

/// What can be learnt of an order.
pub struct Lesson<'a> {
    /// What comes nearest to it.
    pub choice: Choice,
    /// How many of the jobs it has.
    pub matched: usize,
    /// The last task of each of the others. Those stay with their units.
    pub missing: Vec<&'a c2::Task>,
    /// Whether it goes by ways that no route coefficient gives.
    pub has_other_routes: bool,
}

impl Courses<'_> {
    /// That of another order for the same situation.
    pub fn read_back(&self, theirs: &[c2::Task]) -> Lesson<'_> {
        let own = |index: usize| &self.situation.tasks[index].task;
        let mut unmatched = jobs::group(theirs.iter(), self.handbook);
        let (mut targets, mut missing, mut twins) = (Vec::new(), Vec::new(), Vec::new());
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
            missing.extend(nearest.is_none().then_some(last));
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
            twins.iter().filter_map(gap).sum::<f64>()
        };
        let fitted = Choice::fitted(targets, misfit);
        // Where the threats tell nothing of the officer's caution, none is made up.
        let plain = Choice { caution: 0, ..fitted.clone() };
        let choice = if misfit(&plain) <= misfit(&fitted) { plain } else { fitted };
        Lesson {
            matched: twins.len(),
            missing,
            has_other_routes: misfit(&choice) > SAME_GOAL_M,
            choice,
        }
    }

    /// Through the waypoints of some tasks.
    fn line<'b>(&self, tasks: impl Iterator<Item = &'b c2::Task>) -> Option<Route> {
        let mut points =
            tasks.flat_map(|task| &task.route).map(|&at| self.router.plane.project(at));
        Some(Route::new(points.next()?, points))
    }
}
