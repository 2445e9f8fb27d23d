//! The body of the robot or of an astronaut: its activities, settables and detectables.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Tally;
use super::geometry::{is_blocked, is_in_sight, way};
use crate::line::{Body, Line, PREFIX, Setting, Task};
use crate::plan::{AGENTS, FAN_RADIUS, FANS, Obstacle, POWER_POINT, Vector, module_at, waypoint};
use crate::wire::STEP;

const USUAL_SPEED: f64 = 0.6;
/// The robot keeps this far from the middle of an astronaut, and stops twice as far from a tool.
const BERTH: f64 = 0.7;
/// In seconds: how long a full battery lasts while the robot is busy, and how long it takes to fill.
const ENDURANCE: f64 = 400.0;
const RECHARGE: f64 = 20.0;
/// What is left of its speed with a flat battery, so that it can always reach the power point.
const RESERVE: f64 = 0.8;
/// That of a search, a report or a wait, unless it is given.
const USUAL_DURATION: f64 = 3.0;

pub struct Surroundings<'a> {
    pub now: f64,
    pub tools: &'a BTreeMap<&'static str, Vector>,
    /// The agents' bodies, and then the fittings.
    pub obstacles: &'a [Obstacle],
}

pub struct Actor {
    pub name: &'static str,
    pub at: Vector,
    /// What an astronaut will do next, unless it is given something else.
    pub habit: Option<Line>,
    /// From 0 to 1. An astronaut has none.
    charge: Option<f64>,
    speed: f64,
    watching: &'static str,
    doing: Option<Doing>,
    activities: VecDeque<Line>,
    settings: Vec<Line>,
    detected: BTreeMap<&'static str, String>,
    muted: BTreeSet<&'static str>,
    alerts: Vec<(&'static str, String)>,
}

struct Doing {
    task: Task,
    /// A move with no duration has no end but its goal.
    ends: Option<f64>,
    /// The places that a move has yet to pass, with the next one last.
    route: Vec<Vector>,
}

impl Actor {
    pub fn new(
        name: &'static str,
        at: Vector,
        watching: &'static str,
        charge: Option<f64>,
    ) -> Self {
        let (habit, doing, activities, settings, detected, muted, alerts) = Default::default();
        Self {
            name,
            at,
            habit,
            charge,
            speed: USUAL_SPEED,
            watching,
            doing,
            activities,
            settings,
            detected,
            muted,
            alerts,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.doing.is_none() && self.activities.is_empty() && self.habit.is_none()
    }

    pub fn take(&mut self, line: Line) {
        match line.body {
            Body::Activity { .. } => self.activities.push_back(line),
            _ => self.settings.push(line),
        }
    }

    /// Returns its alerts, each as a detectable and its value.
    pub fn step(
        &mut self,
        around: &Surroundings,
        tally: &mut Tally,
    ) -> Vec<(&'static str, String)> {
        if self.doing.is_none() {
            self.begin(around);
        }
        if let Some(mut doing) = self.doing.take() {
            self.charge =
                self.charge.map(|charge| (charge - STEP.as_secs_f64() / ENDURANCE).max(0.0));
            self.doing = (!self.carry_out(&mut doing, around, tally)).then_some(doing);
        }
        match self.charge {
            Some(charge) => self.detect("PowerLevel", (charge * 4.0).round()),
            None => {
                let robot = around.obstacles[0];
                self.detect(
                    "LOS PSA",
                    is_in_sight([self.name, robot.name], [self.at, robot.at], around.obstacles),
                );
            }
        }
        if self.doing.is_none() {
            self.apply_settings(around.now);
        }
        self.detect("Idle", self.doing.is_none() && self.activities.is_empty());
        std::mem::take(&mut self.alerts)
    }

    /// Alerts if the value has changed.
    fn detect(&mut self, name: &'static str, value: impl ToString) {
        let value = value.to_string();
        if self.detected.insert(name, value.clone()).as_ref() != Some(&value)
            && !self.muted.contains(name)
        {
            self.alerts.push((name, value));
        }
    }

    /// Alerts in any case.
    fn announce(&mut self, name: &'static str, value: impl ToString) {
        self.detected.remove(name);
        self.detect(name, value);
    }

    fn apply_settings(&mut self, now: f64) {
        for line in Vec::from_iter(self.settings.extract_if(.., |line| line.time <= now)) {
            match line.body {
                Body::Set(Setting::Watching(target)) => self.watching = target,
                Body::Set(Setting::Speed(speed)) => self.speed = speed,
                Body::Set(Setting::PowerLevel(level)) => {
                    self.charge = self.charge.and(Some(level / 4.0))
                }
                Body::Set(Setting::Find(tool)) => {
                    self.announce("Request", format!("{PREFIX}{tool}"))
                }
                Body::Detectable { name, value } if value == "false" => self.muted.extend([name]),
                Body::Detectable { name, .. } => self.muted.retain(|it| *it != name),
                _ => {}
            }
        }
    }

    fn begin(&mut self, around: &Surroundings) {
        let is_due = |line: &mut Line| line.time <= around.now;
        let next =
            self.activities.pop_front_if(|it| is_due(it)).or_else(|| self.habit.take_if(is_due));
        let Some(Line { body: Body::Activity { task, duration }, .. }) = next else { return };
        let usual = match task {
            Task::Move(_) | Task::Recharge => None,
            _ => Some(USUAL_DURATION),
        };
        for name in ["Idle", "PathFailure", "Search"] {
            self.detected.insert(name, false.to_string());
        }
        self.doing = Some(Doing {
            task,
            ends: duration.or(usual).map(|it| around.now + it),
            route: Vec::new(),
        });
    }

    /// Returns whether it is over.
    fn carry_out(&mut self, doing: &mut Doing, around: &Surroundings, tally: &mut Tally) -> bool {
        let is_time_up = doing.ends.is_some_and(|ends| around.now >= ends);
        match doing.task {
            Task::Move(ref goal) => match self.advance(&goal.clone(), doing, around) {
                Some(has_arrived) => has_arrived,
                None => {
                    tally.blocked_paths += 1;
                    self.detect("PathFailure", true);
                    true
                }
            },
            Task::Search(tool) => {
                let is_seen =
                    is_in_sight([self.name, tool], [self.at, around.tools[tool]], around.obstacles);
                let module = module_at(around.tools[tool]).filter(|_| is_seen);
                module.inspect(|module| {
                    self.announce("Sighting", format!("{PREFIX}{}", module.name))
                });
                self.detect("Search", module.is_some());
                module.is_some() || is_time_up
            }
            Task::Recharge => {
                let is_plugged_in =
                    waypoint(POWER_POINT).is_some_and(|at| (at - self.at).length() < BERTH);
                let Some(charge) = self.charge.as_mut().filter(|_| is_plugged_in) else {
                    self.detect("PathFailure", true);
                    return true;
                };
                *charge = (*charge + STEP.as_secs_f64() / RECHARGE).min(1.0);
                tally.recharges += u32::from(*charge == 1.0);
                *charge == 1.0 || is_time_up
            }
            Task::Report(tool, module) if is_time_up => {
                tally.report = Some(module);
                self.announce(
                    "Reported",
                    module.map_or(format!("{tool} was not found."), |it| {
                        format!("{tool} was found in {it}.")
                    }),
                );
                true
            }
            Task::Report(..) | Task::Wait => is_time_up,
        }
    }

    /// Returns whether it has arrived, unless the path is blocked. Only the robot gives way, and is blown about.
    fn advance(&mut self, goal: &str, doing: &mut Doing, around: &Surroundings) -> Option<bool> {
        let (is_robot, seconds) = (self.charge.is_some(), STEP.as_secs_f64());
        let astronauts = around.obstacles[1..AGENTS.len()].iter().filter(|_| is_robot);
        let astronauts = Vec::from_iter(astronauts.map(|it| Obstacle { radius: BERTH, ..*it }));
        if doing.route.is_empty() {
            let is_seen =
                |at: &Vector| is_in_sight([self.name, goal], [self.at, *at], around.obstacles);
            let to = waypoint(goal).or(around.tools.get(goal).copied().filter(is_seen))?;
            // Someone who is far off may have moved on by then.
            doing.route = way(self.at, to, &astronauts).or_else(|| way(self.at, to, &[]))?;
        }
        let corners = [&doing.route[..], &[self.at]].concat();
        let length: f64 = corners.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum();
        let mut stride = match doing.ends {
            Some(ends) => length * seconds / (ends - around.now).max(seconds) + f64::EPSILON.sqrt(),
            None => self.speed * seconds * if self.charge == Some(0.0) { RESERVE } else { 1.0 },
        };
        let is_near_enough =
            around.tools.contains_key(goal) && doing.route.len() == 1 && length < 2.0 * BERTH;
        while let Some(&next) = doing.route.last().filter(|_| stride > 0.0 && !is_near_enough) {
            let ahead = next - self.at;
            if is_blocked([self.at, self.at + ahead.with_max_length(stride)], &astronauts) {
                return None;
            }
            self.at = if ahead.length() <= stride {
                doing.route.pop()?
            } else {
                self.at + ahead.with_length(stride)
            };
            stride -= ahead.length();
        }
        let has_arrived = doing.route.is_empty() || is_near_enough;
        let fan = FANS
            .iter()
            .find(|(at, _)| (*at - self.at).length() < FAN_RADIUS && is_robot && !has_arrived);
        self.at += fan.map_or(Vector::zero(), |(_, wind)| *wind * seconds);
        has_arrived.then(|| self.announce("Area", format!("{PREFIX}{goal}")));
        Some(has_arrived)
    }

    /// Its action, the target of that, and a line for each settable and detectable.
    pub fn describe(&self) -> [String; 3] {
        let (action, target) = match self.doing.as_ref().map(|doing| &doing.task) {
            Some(Task::Move(goal)) => ("Move", goal.clone()),
            Some(Task::Search(tool)) => ("Search", tool.to_string()),
            Some(Task::Recharge) => ("Recharge", POWER_POINT.into()),
            Some(Task::Report(tool, module)) => {
                ("Report", format!("{tool}: {}", module.unwrap_or("not found")))
            }
            Some(Task::Wait) => ("Wait", String::new()),
            None if self.detected.get("LOS PSA").is_some_and(|it| it == "true") => {
                ("Look", AGENTS[0].into())
            }
            None => ("Look", self.watching.into()),
        };
        let (watching, speed, queued) = (self.watching, self.speed, self.settings.len());
        let detected = self
            .detected
            .iter()
            .map(|(name, value)| format!("\n{name}={}", value.trim_start_matches(PREFIX)));
        [
            action.into(),
            target,
            format!(
                "Watching={watching}\nSpeed={speed}\nQueued={queued}{}",
                String::from_iter(detected)
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the robot is after each step, and what it is then watching, until it is idle.
    fn trace(lines: &[&str], late: &str) -> Vec<(Vector, &'static str)> {
        let far =
            Obstacle { name: "", at: Vector::new(0.0, 50.0), radius: 0.0, is_transparent: false };
        let (mut robot, mut trace) =
            (Actor::new("PSA", Vector::new(16.5, 0.0), "Astro", Some(1.0)), Vec::new());
        lines.iter().for_each(|line| robot.take(line.parse().unwrap()));
        while !robot.is_idle() {
            let around = Surroundings {
                now: trace.len() as f64 * STEP.as_secs_f64(),
                tools: &BTreeMap::new(),
                obstacles: &[far; 3],
            };
            robot.step(&around, &mut Tally::default());
            trace.push((robot.at, robot.watching));
            (trace.len() == 1).then(|| robot.take(late.parse().unwrap()));
        }
        trace
    }

    const WATCH: &str = "interface|setSettable|0|PSA|Watching|drill1";

    #[test]
    fn a_settable_waits_for_the_end_of_the_action_and_a_move_takes_the_time_that_it_is_given() {
        let trace = trace(&["activity|move|0|1|PSA|Walk|||Columbus"], WATCH);
        assert_eq!(
            Vec::from_iter(trace.iter().map(|it| it.1)),
            ["Astro", "Astro", "Astro", "drill1"]
        );
        assert_eq!(Some(trace[3].0), waypoint("Columbus"));
    }

    #[test]
    fn a_fan_pushes_the_robot_off_course_and_it_still_arrives() {
        let trace = trace(&["activity|move|0|-1|PSA|Walk|||Node1"], WATCH);
        assert!(
            trace.iter().any(|it| it.0.y > 0.5) && trace.last().map(|it| it.0) == waypoint("Node1")
        );
    }
}
