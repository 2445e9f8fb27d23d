//! What a side expects of its own tasks. It is monitored on what the agents know, and a violation has those whose
//! plans it touches plan anew.

use sandtable_cxbr::AgentId;
use sandtable_events::{Monitor, Proposition, Status};
use sandtable_proto::LogicalTime;

use super::{Entry, Schedule, Staff};
use crate::battle::{Surprise, Unit, World};
use crate::context::{ATTACK, SUPPORT_BY_FIRE};
use crate::mission::plans_itself;
use crate::situation::{Progress, is_left_out, progress};

#[derive(Default)]
pub(super) struct Expectations {
    monitor: Monitor,
    /// A rule's name is its index here.
    all: Vec<Expectation>,
    /// The entries that any open one is about.
    watched: Vec<usize>,
}

/// With the indices of entries.
#[derive(Clone, Copy)]
enum Expectation {
    Supported { assault: usize, support: usize },
    InTime(usize),
}

impl Entry {
    fn has(&self, context: &str, world: &World) -> bool {
        self.mission.as_ref().is_some_and(|name| world.doctrine().missions[name].has(context))
    }
}

/// The units that make the plans for a unit's task.
fn planners(unit: Unit) -> Vec<Unit> {
    match plans_itself(unit) {
        true => vec![unit],
        false => {
            unit.subordinates().filter(|&part| !is_left_out(part)).flat_map(planners).collect()
        }
    }
}

impl Schedule {
    /// For a task that has just started.
    pub(super) fn form_expectations(&mut self, index: usize, world: &World) {
        let (entry, doctrine) = (&self.entries[index], world.doctrine());
        let mut rules = Vec::new();
        if let Some(due) = entry.due_end().filter(|_| !entry.is_standing(world)) {
            let rule = format!("eventually over({index}) by {} * 1s", due.as_secs_f64().max(0.0));
            rules.push((Expectation::InTime(index), rule));
        }
        let goal = |entry: &Entry| Some(entry.geometry.objective(doctrine)?.centre());
        for (support, other) in
            self.entries.iter().enumerate().take_while(|_| entry.has(ATTACK, world))
        {
            let is_near =
                || Some(goal(entry)?.distance(goal(other)?) <= doctrine.planning.support_m);
            if other.has(SUPPORT_BY_FIRE, world)
                && other.agent != entry.agent
                && is_near() == Some(true)
            {
                let rule = format!(
                    "not (assaults({index}) and on_its_way({support})) until (over({index}) or over({support}))"
                );
                rules.push((Expectation::Supported { assault: index, support }, rule));
            }
        }
        let Expectations { monitor, all, watched } = &mut self.expectations;
        for (expectation, rule) in rules {
            monitor
                .start(&all.len().to_string(), "#once", &rule)
                .expect("these rules are well formed");
            all.push(expectation);
            watched.extend(expectation.entries());
        }
    }

    /// Says whether any has been violated.
    pub(super) fn review_expectations(&mut self, staff: &mut Staff) -> bool {
        let Expectations { monitor, all, watched } = &mut self.expectations;
        if watched.is_empty() {
            return false;
        }
        let facts = watched.iter().flat_map(|&index| facts_of(index, &self.entries[index], staff));
        let verdicts =
            monitor.step(staff.world.now.since(LogicalTime::ZERO), &Vec::from_iter(facts));
        let of = |rule: &str| all.get(rule.parse::<usize>().ok()?).copied();
        if !verdicts.is_empty() {
            *watched = monitor
                .open()
                .iter()
                .filter_map(|it| of(&it.rule))
                .flat_map(Expectation::entries)
                .collect();
        }
        let violations = verdicts.iter().filter(|verdict| verdict.status == Status::Violated);
        let violated = Vec::from_iter(violations.filter_map(|verdict| of(&verdict.rule)));
        violated.iter().for_each(|&expectation| self.surprise(expectation, staff));
        !violated.is_empty()
    }

    fn surprise(&self, expectation: Expectation, staff: &mut Staff) {
        let (entry, surprise) = match expectation {
            Expectation::Supported { assault, support } => {
                (&self.entries[assault], Surprise::NoSupport(self.entries[support].agent))
            }
            Expectation::InTime(index) => (&self.entries[index], Surprise::Late),
        };
        let planners = planners(staff.unit(entry.agent)).into_iter().filter(|_| entry.is_active());
        let is_touched =
            |unit: &Unit| matches!(surprise, Surprise::Late) || unit.context_name() == ATTACK;
        for id in Vec::<AgentId>::from_iter(planners.filter(is_touched).map(Unit::id)) {
            staff.agency.state_mut(id).duty.surprises.push(surprise);
        }
    }
}

impl Expectation {
    fn entries(self) -> [usize; 2] {
        match self {
            Self::Supported { assault, support } => [assault, support],
            Self::InTime(index) => [index; 2],
        }
    }
}

fn facts_of(
    index: usize,
    entry: &Entry,
    staff: &Staff,
) -> impl Iterator<Item = Proposition> + use<> {
    let (unit, is_active) = (staff.unit(entry.agent), entry.is_active());
    let facts = [
        ("over", entry.ended.is_some()),
        ("on_its_way", is_active && progress(unit) == Progress::Underway),
        ("assaults", is_active && planners(unit).iter().any(|it| it.context_name() == ATTACK)),
    ];
    facts
        .into_iter()
        .filter(|(_, holds)| *holds)
        .map(move |(name, _)| Proposition::new(name, [(index as u32).into()]))
}
