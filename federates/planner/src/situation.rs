//! How things stand, as one side knows it.

use std::time::Duration;

use sandtable_geo::LatLon;
use sandtable_proto::bml::Location;
use sandtable_proto::c2;

/// All that a plan is made from.
#[derive(Clone, Debug)]
pub struct Situation {
    /// Since the start of the exercise. It is zero before the order has been issued.
    pub time: Duration,
    /// The side's units as they now are, and what it now believes of the enemy.
    pub scenario: c2::Scenario,
    /// Without those that have been called off, and without report lines that have been crossed.
    pub tasks: Vec<Standing>,
    /// How many vehicles it has lost.
    pub lost: u32,
    /// Where its platoons have been.
    pub visited: Vec<LatLon>,
}

/// A task, and how far it has come.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// As ordered.
    pub task: c2::Task,
    /// In microseconds since the start.
    pub started_us: Option<i64>,
    /// The same.
    pub ended_us: Option<i64>,
    /// If so, another unit can be given it.
    pub has_failed: bool,
}

impl Situation {
    /// Before anything has happened.
    pub fn at_the_start(scenario: &c2::Scenario, order: &c2::Order) -> Self {
        Self {
            time: Duration::ZERO,
            scenario: scenario.clone(),
            tasks: order.tasks.iter().map(Standing::of).collect(),
            lost: 0,
            visited: Vec::new(),
        }
    }

    pub(crate) fn unit(&self, id: &str) -> Option<&c2::Unit> {
        self.scenario.units.iter().find(|unit| unit.id == id)
    }

    /// That of the unit with an id, or else the id.
    pub fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.unit(id).map_or(id, |unit| &unit.name)
    }

    /// A task as it would be ordered if the exercise began now. `goes_on` says whether the task with an index is
    /// ordered too, and `restarts` whether it begins afresh, as one that is replaced does.
    pub(crate) fn carried_over(
        &self,
        (index, mut task): (usize, c2::Task),
        goes_on: impl Fn(usize) -> bool,
        restarts: impl Fn(usize) -> bool,
    ) -> c2::Task {
        let now = self.time.as_micros() as i64;
        let mut not_before = task.not_before_us;
        task.dependencies.retain(|wait| {
            let mut is_pending = false;
            for (index, other) in
                self.tasks.iter().enumerate().filter(|it| it.1.task.id == wait.task)
            {
                match (if wait.after_end { other.ended_us } else { other.started_us })
                    .or(other.ended_us)
                {
                    Some(then) if !restarts(index) => {
                        not_before = not_before.max(then + wait.delay_us)
                    }
                    _ => is_pending |= goes_on(index),
                }
            }
            is_pending
        });
        let spent =
            self.tasks[index].started_us.filter(|_| !restarts(index)).map_or(0, |then| now - then);
        task.not_before_us = (not_before - now).max(0);
        task.duration_us = task.duration_us.map(|whole| (whole - spent).max(0));
        task.end_us = task.end_us.map(|end| (end - now).max(task.not_before_us));
        task
    }
}

impl Standing {
    pub(crate) fn of(task: &c2::Task) -> Self {
        Self { task: c2::Task { replaces: String::new(), ..task.clone() }, ..Self::default() }
    }

    /// Whether it is under way or still to come.
    pub fn is_open(&self) -> bool {
        self.ended_us.is_none()
    }
}

/// Where a task takes its unit, or what it is aimed at.
pub(crate) fn goal_of(task: &c2::Task) -> Option<Location> {
    let centre = |points: &[Location]| {
        let sum = points.iter().map(|&at| LatLon::from(at).to_geocentric()).reduce(|a, b| a + b)?;
        Some((sum * (points.len() as f64).recip()).to_lat_lon().into())
    };
    task.route.last().copied().or(centre(&task.objective)).or(centre(&task.screen_line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_task_has_waited_for_becomes_a_time_and_the_rest_is_still_awaited() {
        let standing = |id: &str, started_us, ended_us| Standing {
            task: c2::Task { id: id.into(), ..c2::Task::default() },
            started_us,
            ended_us,
            has_failed: false,
        };
        let wait =
            |id: &str, after_end| c2::Dependency { task: id.into(), after_end, delay_us: 70 };
        let situation = Situation {
            time: Duration::from_micros(100),
            tasks: vec![
                standing("done", Some(0), Some(50)),
                standing("busy", Some(60), None),
                standing("next", None, None),
            ],
            ..Situation::at_the_start(&Default::default(), &Default::default())
        };
        let dependencies = vec![wait("done", true), wait("busy", false), wait("busy", true)];
        let task = c2::Task { dependencies, end_us: Some(500), ..c2::Task::default() };
        let carry = |restarted| {
            situation.carried_over((2, task.clone()), |it| it > 0, |it| it == restarted)
        };
        let (as_it_is, with_a_new_taskee) = (carry(9), carry(1));
        assert_eq!((as_it_is.not_before_us, as_it_is.end_us), (30, Some(400)));
        assert_eq!(as_it_is.dependencies, [wait("busy", true)]);
        assert_eq!(
            (with_a_new_taskee.not_before_us, with_a_new_taskee.dependencies.len()),
            (20, 2)
        );
    }
}
