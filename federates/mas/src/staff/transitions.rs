//! Transition rules: when an agent leaves its context, and for which.

use std::time::Duration;

use sandtable_geo::{Route, Vec2};
use sandtable_proto::bml::RulesOfEngagement;

use super::{Agent, Circumstances, Duty, Progress, Situation, Staff};
use crate::context::Context;
use crate::tables::Doctrine;

/// A unit is sought on this many metres of its route beyond where it last was, so that a route that
/// doubles back is not cut short.
const STRIDE: f64 = 300.0;

/// A rule looks at an agent and may name a transition. The first that does, wins.
type Rule = fn(&Case) -> Option<Transition>;

/// For an agent that has planned its own mission.
const OF_A_PLANNER: [Rule; 6] =
    [destroyed, break_off, enemy_in_the_way, hasty_attack_over, objective_clear, context_over];
/// For one that passes a mission down, or does as its superior's context says.
const OF_OTHERS: [Rule; 2] = [destroyed, context_over];

struct Case<'a> {
    duty: &'a Duty,
    context: &'a Context,
    situation: &'a Situation,
    /// How far the subordinates have got with the context's commands.
    below: Progress,
    at: &'a Circumstances<'a>,
}

enum Transition {
    /// On to the next context of the plan.
    Proceed,
    /// Puts a context in front of the plan.
    Interrupt(Context),
    /// Drops the plan, and fails after this context, or at once.
    Fail(String, Option<Context>),
    /// Fails at once, and its superior with it.
    Block(String),
    /// Stays in the context, and sets its deadline this far off.
    Linger(Duration),
    /// Leaves a hasty attack that got nowhere.
    GiveUp,
}

impl Staff {
    /// Evaluates every agent's rules, and says whether any changed its context.
    pub fn update(&mut self, at: &Circumstances) -> bool {
        let mut changed = false;
        for index in (0..self.agents.len()).rev() {
            let below = self.progress_below(index, at.doctrine);
            let agent = &mut self.agents[index];
            let Some(duty) = &mut agent.duty else { continue };
            let Some(context) = duty.plan.front() else { continue };
            if let Some(route) = context.route() {
                let ahead =
                    route.section(duty.travelled, route.length().min(duty.travelled + STRIDE));
                duty.travelled += ahead.nearest(agent.situation.position);
            }
            duty.entered &= below.is_some();
            let below = below.unwrap_or(Progress::Underway);
            let stands =
                (duty.planned && *context == Context::Observe) || below == Progress::InPosition;
            duty.progress = if stands { Progress::InPosition } else { Progress::Underway };
            let case = Case { duty, context, situation: &agent.situation, below, at };
            let rules = if duty.planned { &OF_A_PLANNER[..] } else { &OF_OTHERS };
            if let Some(transition) = rules.iter().find_map(|rule| rule(&case)) {
                duty.follow(transition, agent.situation.position, at);
                changed = true;
            }
        }
        changed
    }

    /// `None` if the active context has given no commands, or if every subordinate that it gave them
    /// to has since been taken away for a task of its own. One subordinate that completes is enough,
    /// once the others have completed or failed, unless those that failed have most of the vehicles.
    fn progress_below(&self, index: usize, doctrine: &Doctrine) -> Option<Progress> {
        let agent = &self.agents[index];
        let duty = agent.duty.as_ref().filter(|duty| duty.entered)?;
        if let Some(cgf) = &agent.cgf {
            return Some(cgf.progress.clone());
        }
        let parts = duty.assigned.iter().map(|&subordinate| &self.agents[subordinate]);
        let parts = parts.filter_map(|part| {
            Some((part, &part.duty.as_ref().filter(|duty| !duty.ordered)?.progress))
        });
        let failed = parts.clone().filter(|(_, progress)| matches!(progress, Progress::Failed(_)));
        let vehicles = |(part, _): (&Agent, _)| part.situation.vehicles;
        let [out, all] =
            [failed.clone().map(vehicles).sum::<usize>(), parts.clone().map(vehicles).sum()];
        let least = parts.min_by_key(|(_, progress)| *progress)?;
        let is_spent = *least.1 >= Progress::Completed
            && out as f64 >= all as f64 * doctrine.combat.break_off_loss;
        Some(
            match failed.max_by_key(|&part| vehicles(part)).filter(|_| is_spent).unwrap_or(least) {
                (part, Progress::Failed(reason)) => {
                    Progress::Failed(format!("{}: {reason}", part.name))
                }
                (part, Progress::Blocked(reason)) => {
                    Progress::Blocked(format!("{}: {reason}", part.name))
                }
                (_, progress) => progress.clone(),
            },
        )
    }
}

impl Duty {
    fn follow(&mut self, transition: Transition, position: Vec2, at: &Circumstances) {
        match transition {
            Transition::Linger(span) => {
                return self.deadline = Some(at.now + span);
            }
            Transition::Block(reason) => {
                (self.progress, self.deadline) = (Progress::Blocked(reason), None);
                return self.plan.clear();
            }
            Transition::Proceed | Transition::GiveUp => {
                self.stalemate |= matches!(transition, Transition::GiveUp);
                self.plan.pop_front();
                if let Some(Context::Move(route) | Context::MoveCautiously(route)) =
                    self.plan.front_mut()
                {
                    *route = route.joined_from(position);
                }
            }
            Transition::Interrupt(context) => {
                let rest = |route: &Route| route.section(self.travelled, route.length());
                self.plan[0] = self.plan[0].rerouted(rest);
                self.plan.push_front(context);
            }
            Transition::Fail(reason, last) => {
                self.failure = Some(reason);
                self.plan = last.into_iter().collect();
            }
        }
        (self.entered, self.travelled, self.deadline) = (false, 0.0, None);
        self.progress = match (self.plan.is_empty(), &self.failure) {
            (false, _) => Progress::Underway,
            (true, None) => Progress::Completed,
            (true, Some(reason)) => Progress::Failed(reason.clone()),
        };
    }
}

impl Case<'_> {
    fn hasty_attack(&self, enemy: Vec2) -> Transition {
        let direct = Route::new(self.situation.position, [enemy]);
        // At least a metre, so that the route has a direction for the lanes to go by.
        let route =
            direct.section(0.0, (direct.length() - self.at.doctrine.combat.standoff_m).max(1.0));
        Transition::Interrupt(Context::HastyAttack { route, enemy })
    }

    fn nearest(&self, enemies: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        let distance = |enemy: &Vec2| enemy.distance(self.situation.position);
        enemies.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn may_open_fire(&self) -> bool {
        match self.duty.rules {
            RulesOfEngagement::FireAtWill => true,
            RulesOfEngagement::HoldFire => false,
            _ => self.situation.is_under_fire(self.at.now),
        }
    }
}

fn destroyed(case: &Case) -> Option<Transition> {
    let all = case.duty.vehicles_at_start;
    (case.situation.vehicles == 0)
        .then(|| Transition::Fail(format!("destroyed: lost {all} of {all} vehicles"), None))
}

/// Heavy losses end the mission, and the unit falls back from the nearest enemy that it knows of.
fn break_off(case: &Case) -> Option<Transition> {
    let (combat, position) = (&case.at.doctrine.combat, case.situation.position);
    let began = case.duty.vehicles_at_start;
    let lost = began.saturating_sub(case.situation.vehicles);
    if case.duty.failure.is_some()
        || lost == 0
        || (lost as f64) < began as f64 * combat.break_off_loss
    {
        return None;
    }
    let away = case
        .nearest(case.at.picture.within(position, f64::INFINITY))
        .and_then(|enemy| (position - enemy).direction());
    let regroup = away
        .map(|away| Context::Regroup(Route::new(position, [position + away * combat.fall_back_m])));
    Some(Transition::Fail(format!("broke off after losing {lost} of {began} vehicles"), regroup))
}

/// A moving unit attacks an enemy that is close or firing on it, if it is the stronger.
fn enemy_in_the_way(case: &Case) -> Option<Transition> {
    let moving = matches!(case.context, Context::Move(_) | Context::MoveCautiously(_));
    if !moving || case.duty.stalemate || !case.may_open_fire() {
        return None;
    }
    let (combat, picture, position) =
        (&case.at.doctrine.combat, case.at.picture, case.situation.position);
    let reach = if case.situation.is_under_fire(case.at.now) {
        combat.return_fire_m
    } else {
        combat.threat_m
    };
    let enemy = case.nearest(picture.within(position, reach))?;
    (picture.force_near(enemy, combat.threat_m)? < case.situation.force_value)
        .then(|| case.hasty_attack(enemy))
}

/// A hasty attack is over when no enemy is left where it was aimed, or when patience runs out.
fn hasty_attack_over(case: &Case) -> Option<Transition> {
    let Context::HastyAttack { enemy, .. } = case.context else { return None };
    if case.at.picture.force_near(*enemy, case.at.doctrine.combat.standoff_m).is_none() {
        return Some(Transition::Proceed);
    }
    match case.duty.deadline {
        None => (case.below == Progress::Completed)
            .then_some(Transition::Linger(case.at.doctrine.combat.patience)),
        Some(deadline) => (deadline <= case.at.now).then_some(Transition::GiveUp),
    }
}

/// An objective is clear once the unit has looked for a while, found nobody, and is not under fire.
fn objective_clear(case: &Case) -> Option<Transition> {
    let Context::Clear(objective) = case.context else { return None };
    let threat_m = case.at.doctrine.combat.threat_m;
    let near = case.at.picture.within(objective.centre(), objective.radius() + threat_m);
    Some(match case.nearest(near.filter(|&enemy| objective.distance(enemy) <= threat_m)) {
        None => match case.duty.deadline {
            None => Transition::Linger(case.at.doctrine.combat.search),
            Some(deadline) if deadline > case.at.now => return None,
            Some(_) if case.situation.is_under_fire(case.at.now) => {
                Transition::Linger(case.at.doctrine.combat.search)
            }
            Some(_) => Transition::Proceed,
        },
        Some(enemy) if !case.duty.stalemate => case.hasty_attack(enemy),
        Some(_) => {
            let why = if case.may_open_fire() {
                ""
            } else {
                ", and the rules of engagement forbid firing on it"
            };
            Transition::Fail(format!("the enemy still holds the objective{why}"), None)
        }
    })
}

/// A context is over when the subordinates are done, unless it is one that outlasts their moves.
fn context_over(case: &Case) -> Option<Transition> {
    let lingers =
        matches!(case.context, Context::HastyAttack { .. } | Context::Clear(_) | Context::Observe)
            && case.duty.planned;
    match &case.below {
        Progress::Completed if !lingers => Some(Transition::Proceed),
        Progress::Blocked(reason) => Some(Transition::Block(reason.clone())),
        Progress::Failed(reason) => {
            Some(Transition::Fail(case.duty.failure.as_ref().unwrap_or(reason).clone(), None))
        }
        _ => None,
    }
}
