//! One side's agents, schedule and picture, and the traffic to and from them.

mod enlistment;
mod intervention;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use sandtable_battlespace::{Aggregates, FRAME, Signal};
use sandtable_cxbr::{Agency, AgentId};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body as C2;
use sandtable_proto::{LogicalTime, bml, c2};

use crate::battle::{REVIEW_PERIOD, World};
use crate::cgf_agent::CgfAgent;
use crate::decisions;
use crate::ground::{Ground, Survey};
use crate::order_of_battle::OrderOfBattle;
use crate::picture::Picture;
use crate::schedule::{Schedule, Staff};
use crate::situation::Progress;
use crate::tables::Tables;

pub(crate) struct CommandPost {
    force: u32,
    staff: Staff,
    schedule: Schedule,
    /// The agent of each unit's id.
    agents: BTreeMap<String, AgentId>,
    /// The agent of each aggregate.
    platoons: BTreeMap<String, AgentId>,
    /// The side as the gateway has been told of it.
    roll: c2::OrderOfBattle,
    next_round: LogicalTime,
    /// When the CGF will have shown what an instructor last did.
    look_again: LogicalTime,
    /// How long nothing must happen for the side to be settled, and when that will be so.
    quiet: Duration,
    quiet_at: LogicalTime,
    settled: bool,
    signals: Vec<Signal>,
}

impl CommandPost {
    /// Makes the agents, has the CGF create their aggregates, and tells the gateway of them.
    pub fn new(
        scenario: &c2::Scenario,
        tables: Rc<Tables>,
        survey: Survey,
    ) -> Result<Self, String> {
        let order_of_battle = OrderOfBattle::new(scenario, &tables)?;
        let (force, plane, enemies) =
            (scenario.force, order_of_battle.plane, scenario.enemies.clone());
        let picture = Picture::new(&scenario.intelligence, &plane, &tables);
        let mut post = Self {
            quiet: if enemies.is_empty() { Duration::ZERO } else { tables.doctrine.combat.quiet },
            quiet_at: LogicalTime::ZERO,
            look_again: LogicalTime::ZERO,
            force,
            staff: Staff {
                agency: Agency::new(),
                world: World::new(tables, plane, picture, Ground::new(survey, plane)),
            },
            schedule: Schedule::default(),
            agents: BTreeMap::new(),
            platoons: BTreeMap::new(),
            roll: c2::OrderOfBattle::default(),
            next_round: LogicalTime::ZERO,
            settled: false,
            signals: vec![Signal::Bml(Bml::DeclareForce(bml::DeclareForce { force, enemies }))],
        };
        post.enlist(scenario, order_of_battle);
        Ok(post)
    }

    pub fn force(&self) -> u32 {
        self.force
    }

    pub fn take_signals(&mut self) -> Vec<Signal> {
        std::mem::take(&mut self.signals)
    }

    /// Takes a message, which makes a round due if it is news to the agents.
    pub fn handle(
        &mut self,
        signal: Signal,
        now: LogicalTime,
        aggregates: &Aggregates,
    ) -> Result<(), String> {
        if matches!(signal, Signal::Bml(Bml::ForceAssessment(_))) {
            return Ok(());
        }
        (self.next_round, self.quiet_at) = (now, now + self.quiet);
        self.staff.world.now = now;
        match signal {
            Signal::C2(C2::Order(order)) => {
                self.schedule.receive(order, &self.agents, &mut self.staff);
            }
            Signal::C2(C2::Reinforcement(units)) => self.reinforce(&units)?,
            Signal::C2(C2::Intervention(c2::Intervention { act: Some(act), .. })) => {
                self.suffer(act, aggregates)
            }
            Signal::Bml(Bml::SpotReport(report)) => self.handle_spot_report(report, now),
            Signal::Bml(Bml::TaskStatus(status)) => {
                if let Some(cgf) = self.cgf_agent(&status.aggregate) {
                    cgf.handle_status(status);
                }
            }
            Signal::Bml(Bml::FiredUpon(report)) => {
                if let Some(cgf) = self.cgf_agent(&report.aggregate) {
                    cgf.situation.fired_upon = Some(now);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn cgf_agent(&mut self, aggregate: &str) -> Option<&mut CgfAgent> {
        self.staff.agency.state_mut(*self.platoons.get(aggregate)?).cgf.as_mut()
    }

    fn handle_spot_report(&mut self, report: bml::SpotReport, now: LogicalTime) {
        let bml::SpotReport { aggregate, mut contacts } = report;
        let Some(&agent) = self.platoons.get(&aggregate) else { return };
        let World { picture, plane, tables, .. } = &mut self.staff.world;
        contacts.retain(|contact| picture.merge((agent, now), contact, plane, tables));
        if !contacts.is_empty() {
            let observer = self.staff.unit(agent).state().id.clone();
            self.signals
                .push(Signal::C2(C2::SightingReport(c2::SightingReport { observer, contacts })));
        }
    }

    /// Holds a round if one is due, and returns when the next is.
    pub fn think(
        &mut self,
        now: LogicalTime,
        aggregates: &Aggregates,
    ) -> Result<LogicalTime, String> {
        if now < self.next_round {
            return Ok(self.next_round);
        }
        (self.staff.world.now, self.staff.world.alarm) = (now, LogicalTime::NEVER);
        let Some(is_busy) = self.observe(aggregates) else {
            // The round stays due, and the CGF's first updates bring it on.
            return Ok(LogicalTime::NEVER);
        };
        let changed = self.decide();
        if let Some(fault) = self.staff.world.ground.fault() {
            return Err(fault.into());
        }
        if changed {
            self.quiet_at = now + self.quiet;
        }
        let next = [
            changed.then(|| now + FRAME),
            is_busy.then(|| now + REVIEW_PERIOD),
            Some(self.quiet_at).filter(|&time| time > now),
            Some(self.look_again).filter(|&time| time > now),
        ];
        self.next_round = next.into_iter().flatten().fold(self.staff.world.alarm, LogicalTime::min);
        let settled = self.next_round == LogicalTime::NEVER;
        if std::mem::replace(&mut self.settled, settled) != settled {
            self.signals.push(Signal::C2(C2::Activity(c2::Activity { settled })));
        }
        Ok(self.next_round)
    }

    /// Updates the CGF agents and the picture, and says whether any platoon is on the move or under fire.
    /// Returns `None` until the CGF has published every platoon.
    fn observe(&mut self, aggregates: &Aggregates) -> Option<bool> {
        let Staff { agency, world } = &mut self.staff;
        let (mut places, mut is_busy) = (Vec::new(), false);
        for &id in self.platoons.values() {
            let cgf = agency.state_mut(id).cgf.as_mut()?;
            cgf.observe(aggregates, world)?;
            places.extend((cgf.situation.vehicles > 0).then_some(cgf.situation.position));
            is_busy |= cgf.progress == Progress::Underway || cgf.situation.is_under_fire(world.now);
        }
        let fading = world.picture.review(world.now, places.into_iter(), &world.tables);
        world.alarm = fading.unwrap_or(LogicalTime::NEVER);
        Some(is_busy)
    }

    /// Ticks the agents and the schedule, and says whether anything came of it.
    fn decide(&mut self) -> bool {
        let Staff { agency, world } = &mut self.staff;
        let taken = agency.tick(world.now.since(LogicalTime::ZERO), world);
        let has_moved_on = self.schedule.update(&mut self.staff);
        let decisions = decisions::record(taken, &mut self.staff);
        let orders = std::mem::take(&mut self.staff.world.orders);
        let changed = has_moved_on
            || !decisions.is_empty()
            || !orders.is_empty()
            || self.staff.agency.is_busy();
        self.signals.extend(orders.into_iter().map(Signal::Bml));
        self.signals.extend(
            self.schedule
                .take_reports()
                .into_iter()
                .map(|report| Signal::C2(C2::TaskReport(report))),
        );
        if !decisions.is_empty() {
            self.signals.push(Signal::C2(C2::Decisions(c2::Decisions { decisions })));
        }
        changed
    }
}
