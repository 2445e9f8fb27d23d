//! A platoon's one task, from the order to its last status.

use std::time::Duration;

use sandtable_geo::Vec2;
use sandtable_processor::prefetch;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{MoveAlongRoute, MoveIntoFormation, TaskStatus, Wait};

use super::movement::March;
use super::orders::named;
use super::{Moment, PLATOONS_AT_ONCE, World};

pub(super) struct Task {
    number: u32,
    work: Work,
}

pub(super) enum Work {
    March(Box<March>),
    WaitUntil(LogicalTime),
}

/// Why a task fails.
type Fault = (Cause, String);

fn not_understood(reason: String) -> Fault {
    (Cause::NotUnderstood, reason)
}

impl World {
    /// Replaces a platoon's task with one that `plan` makes for it.
    pub(super) fn assign(
        &mut self,
        force: u32,
        aggregate: &str,
        number: u32,
        plan: impl FnOnce(&mut Self, usize) -> Result<Work, Fault>,
    ) {
        let platoon = match self.platoon_named(force, aggregate) {
            Ok(platoon) => platoon,
            Err(reason) => {
                let failure = status(aggregate.into(), number, Err(not_understood(reason)));
                return self.reports.push((force, failure));
            }
        };
        self.abort_task(platoon);
        let outcome = plan(self, platoon).map(|work| {
            self.platoons[platoon].conceals &= matches!(work, Work::WaitUntil(_));
            self.stir(platoon);
            self.platoons[platoon].task = Some(Task { number, work });
            State::Running
        });
        self.report(platoon, |name| status(name, number, outcome));
    }

    pub(super) fn abort_task(&mut self, platoon: usize) {
        if let Some(task) = self.platoons[platoon].task.take() {
            self.end_task(platoon, task.number, Ok(State::Aborted));
        }
    }

    pub(super) fn plan_march(
        &mut self,
        platoon: usize,
        task: &MoveAlongRoute,
    ) -> Result<Work, Fault> {
        let (task, force) =
            (self.spell_out(platoon, task).map_err(not_understood)?, self.platoons[platoon].force);
        let line = named(&self.force(force).phase_lines, &task.halt_at, "phase line");
        let line = line.map_err(not_understood)?.cloned();
        let mobility = self.mobility(platoon).ok_or_else(|| self.immobility(platoon))?;
        let start = self.start_of(platoon, &mobility);
        let mut route = self
            .landscape
            .plan_task(&mobility, start, &task)
            .map_err(|reason| (Cause::NoWay, reason))?;
        if let Some(crossing) = line.and_then(|line| route.crossing(&line)) {
            route = route.section(0.0, crossing);
        }
        let march =
            self.march(platoon, mobility, route, task.formation(), task.speed_metres_per_second);
        marching(march)
    }

    pub(super) fn plan_forming(
        &mut self,
        platoon: usize,
        task: &MoveIntoFormation,
    ) -> Result<Work, Fault> {
        let facing = Vec2::from_heading_degrees(task.heading_degrees);
        let facing =
            facing.direction().ok_or_else(|| not_understood("it has no heading".into()))?;
        let centre =
            task.location.map(|at| self.project(at)).transpose().map_err(not_understood)?;
        let mobility = self.mobility(platoon).ok_or_else(|| self.immobility(platoon))?;
        let centre = centre.unwrap_or_else(|| self.start_of(platoon, &mobility));
        marching(self.form_up(platoon, mobility, centre, facing, task.formation()))
    }

    pub(super) fn plan_wait(&self, task: &Wait) -> Result<Work, Fault> {
        let micros = u64::try_from(task.duration_us)
            .map_err(|_| not_understood("its duration is negative".into()))?;
        Ok(Work::WaitUntil(self.now + Duration::from_micros(micros)))
    }

    pub(super) fn carry_out_tasks(&mut self) {
        for platoon in 0..self.platoons.len() {
            if platoon % PLATOONS_AT_ONCE == 0 {
                self.prefetch_marches(platoon);
            }
            let Some(mut task) = self.platoons[platoon].task.take() else { continue };
            self.quiet_frames = 0;
            let outcome = match &mut task.work {
                Work::WaitUntil(time) => (*time <= self.now).then_some(Ok(State::Completed)),
                Work::March(march) => {
                    self.drive(platoon, march);
                    match march.is_empty() {
                        true => Some(Err(self.immobility(platoon))),
                        false => march.has_arrived().then_some(Ok(State::Completed)),
                    }
                }
            };
            match outcome {
                Some(outcome) => self.end_task(platoon, task.number, outcome),
                None => self.platoons[platoon].task = Some(task),
            }
        }
    }

    /// Each pass follows one more link from some platoons, beginning with this one, to the ground under their vehicles.
    fn prefetch_marches(&self, first: usize) {
        let platoons = self.platoons[first..].iter().take(PLATOONS_AT_ONCE);
        let marches = platoons.filter_map(|platoon| match &platoon.task {
            Some(Task { work: Work::March(march), .. }) => Some((platoon, &**march)),
            _ => None,
        });
        for (platoon, march) in marches.clone() {
            prefetch(march);
            prefetch(&platoon.vehicles[..]);
        }
        for (platoon, march) in marches.clone() {
            march.prefetch_lanes();
            self.prefetch_vehicles(platoon);
        }
        marches.for_each(|(_, march)| self.prefetch_ground(march));
    }

    fn end_task(&mut self, platoon: usize, number: u32, outcome: Result<State, Fault>) {
        self.halt(platoon);
        self.platoons[platoon].assessed = Moment::default();
        self.report(platoon, |name| status(name, number, outcome));
    }

    /// The task with the points of its named route, once its figures are checked.
    fn spell_out(
        &mut self,
        platoon: usize,
        task: &MoveAlongRoute,
    ) -> Result<MoveAlongRoute, String> {
        let MoveAlongRoute {
            speed_metres_per_second: speed,
            leeway_metres,
            end_leeway_metres,
            caution,
            ..
        } = *task;
        let is_length = |metres: f64| metres >= 0.0 && metres.is_finite();
        if !(speed > 0.0
            && is_length(leeway_metres)
            && is_length(end_leeway_metres)
            && (0.0..=1.0).contains(&caution))
        {
            return Err("its speed, leeway or caution is out of range".into());
        }
        let routes = &self.force(self.platoons[platoon].force).routes;
        let first = named(routes, &task.named_route, "route")?.cloned().unwrap_or_default();
        let [route, ordered_route] =
            [&task.route, &task.ordered_route].map(|rest| [&first[..], rest].concat());
        let task = MoveAlongRoute { route, ordered_route, ..task.clone() };
        let mut places = task.route.iter().chain(&task.ordered_route).chain(&task.known_enemies);
        places.try_for_each(|&at| self.project(at).map(drop))?;
        Ok(task)
    }

    fn immobility(&self, platoon: usize) -> Fault {
        let mut crews = self.crews(&self.platoons[platoon]);
        let reason = match crews.clone().next() {
            None => "no vehicle is left",
            Some(_) if crews.any(|(_, crew)| crew.fuel <= 0.0) => "it has run out of fuel",
            Some(_) => "no vehicle can move",
        };
        (Cause::CannotMove, reason.into())
    }
}

fn marching(march: March) -> Result<Work, Fault> {
    match march.is_empty() {
        true => Err((Cause::NoWay, "there is no way for any vehicle to its place".into())),
        false => Ok(Work::March(march.into())),
    }
}

fn status(aggregate: String, task: u32, outcome: Result<State, Fault>) -> Body {
    let (state, (cause, reason)) = match outcome {
        Ok(state) => (state, Fault::default()),
        Err(fault) => (State::Failed, fault),
    };
    Body::TaskStatus(TaskStatus {
        aggregate,
        task,
        state: state.into(),
        reason,
        cause: cause.into(),
    })
}
