//! Applies rules to the messages of an exercise, as they come or from its recording.
//!
//! `battle.rules` declares what an [`Analysis`] tells the engine of, and `shipped.rules` what is always looked for.

mod finding;
mod platoons;
mod recorded;
mod rulebook;
mod tasks;
mod units;

use std::time::Duration;

use sandtable_battlespace::{Signal, audience};
use sandtable_events::Observer;
use sandtable_geo::{LatLon, Plane};
use sandtable_proto::c2::message::Body;
use sandtable_sdk::{Failure, LogicalTime};

use self::finding::Findings;
pub use self::finding::{Finding, Status};
use self::platoons::Platoons;
pub use self::recorded::Playback;
pub use self::rulebook::{BATTLE_RULES, RULES_FILE, Rulebook, SHIPPED_RULES};
use self::tasks::Tasks;
use self::units::Units;

/// That of one run. It is told of each message in timestamp order.
pub struct Analysis {
    rulebook: Rulebook,
    /// It begins with the first scenario, which says where in the world it is.
    battle: Option<Battle>,
    findings: Findings,
    now: Duration,
}

struct Battle {
    observer: Observer,
    plane: Plane,
    now: f64,
    units: Units,
    platoons: Platoons,
    tasks: Tasks,
}

impl Analysis {
    /// One that has been told nothing.
    pub fn new(rulebook: Rulebook) -> Self {
        Self { findings: Findings::new(&rulebook), rulebook, battle: None, now: Duration::ZERO }
    }

    /// Says that what follows is of a time, and so that all earlier ones are complete.
    pub fn advance(&mut self, time: LogicalTime) {
        self.now = self.now.max(time.since(LogicalTime::ZERO));
        if let Some(battle) = &mut self.battle {
            battle.observer.advance(self.now, |snapshot| self.findings.take(snapshot));
            battle.now = self.now.as_secs_f64();
        }
    }

    /// Takes a radio message.
    pub fn hear(&mut self, audience: &str, signal: Signal) -> Result<(), Failure> {
        if let (None, Signal::C2(Body::Scenario(scenario))) = (&self.battle, &signal) {
            let origin = scenario.units.iter().find_map(|unit| unit.location).unwrap_or_default();
            let plane = Plane::at(LatLon::from(origin));
            let (observer, (units, platoons, tasks)) =
                (self.rulebook.observer(&plane)?, Default::default());
            self.battle = Some(Battle { observer, plane, now: 0.0, units, platoons, tasks });
            self.advance(LogicalTime::ZERO);
        }
        let (Some(battle), Some(force)) = (&mut self.battle, audience::force_of(audience)) else {
            return Ok(());
        };
        match signal {
            Signal::C2(Body::Scenario(scenario) | Body::Reinforcement(scenario)) => {
                battle.units.enrol(&scenario)
            }
            Signal::C2(Body::OrderOfBattle(roll)) => battle.take_roll(force, roll)?,
            Signal::C2(Body::Order(order)) => battle.take_order(force, order)?,
            Signal::C2(Body::TaskReport(report)) => battle.take_task_report(&report)?,
            Signal::C2(Body::Decisions(round)) => {
                round.decisions.into_iter().try_for_each(|it| battle.take_decision(it))?
            }
            Signal::C2(_) => {}
            Signal::Bml(body) => battle.overhear(body)?,
        }
        Ok(())
    }

    /// Takes the discovery of an `AggregateEntity`.
    pub fn discover(&mut self, object: u64, name: &str) {
        self.battle.iter_mut().for_each(|battle| battle.platoons.discover(object, name));
    }

    /// Takes an update of one, with any `Spatial` and `EntityIdentifiers`.
    pub fn reflect(&mut self, object: u64, values: [Option<&[u8]>; 2]) -> Result<(), Failure> {
        self.battle.iter_mut().try_for_each(|battle| battle.reflect(object, values))
    }

    /// Takes a `WeaponFire`, with any `FiringObjectIdentifier` and `TargetObjectIdentifier`.
    pub fn witness_fire(&mut self, values: [Option<&[u8]>; 2]) -> Result<(), Failure> {
        self.battle.iter_mut().try_for_each(|battle| battle.witness_fire(values))
    }

    /// Says that the run has ended. What is still undecided is found so, and any warnings come last.
    pub fn finish(&mut self) {
        match &mut self.battle {
            Some(Battle { observer, .. }) => {
                observer.flush(|snapshot| self.findings.take(snapshot));
                self.findings.close(observer, self.now);
            }
            None => self
                .findings
                .warn("the analyst has missed the scenario, and so found nothing".into(), self.now),
        }
    }

    /// Those since the last call, in the order of their times.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.findings.new)
    }

    /// How many data items have been through the rules.
    pub fn items_seen(&self) -> u64 {
        self.battle.as_ref().map_or(0, |battle| battle.observer.items_seen())
    }
}

/// The members that [`Analysis::reflect`] takes.
pub const AGGREGATE_MEMBERS: [&str; 2] = ["Spatial", "EntityIdentifiers"];
/// Those that [`Analysis::witness_fire`] takes.
pub const FIRE_MEMBERS: [&str; 2] = ["FiringObjectIdentifier", "TargetObjectIdentifier"];
