//! One side's agents, schedule and picture, and the traffic to and from them.

mod enlistment;
mod formations;
mod intervention;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use sandtable_battlespace::{Aggregates, FRAME, Signal};
use sandtable_cxbr::{Agency, AgentId};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body as C2;
use sandtable_proto::{LogicalTime, bml, c2};

use self::formations::Formations;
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
    platoons: FxHashMap<String, AgentId>,
    formations: Formations,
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
            platoons: FxHashMap::default(),
            formations: Formations::default(),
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
        if matches!(signal, Signal::C2(C2::Order(_))) {
            self.formations.wake_all(now);
        }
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

    /// The agent of an aggregate that has reported, which is to think now.
    fn hear_from(&mut self, aggregate: &str) -> Option<AgentId> {
        let agent = *self.platoons.get(aggregate)?;
        self.formations.wake(agent, self.staff.world.now);
        Some(agent)
    }

    fn cgf_agent(&mut self, aggregate: &str) -> Option<&mut CgfAgent> {
        let agent = self.hear_from(aggregate)?;
        self.staff.agency.state_mut(agent).cgf.as_mut()
    }

    fn handle_spot_report(&mut self, report: bml::SpotReport, now: LogicalTime) {
        let bml::SpotReport { aggregate, mut contacts } = report;
        let Some(agent) = self.hear_from(&aggregate) else { return };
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
        self.staff.world.now = now;
        self.staff.world.alarms.clear();
        if now <= self.look_again {
            self.formations.wake_all(now);
        }
        let thinkers = self.formations.thinkers(now);
        if self.observe(&thinkers, aggregates).is_none() {
            // The round stays due, and the CGF's first updates bring it on.
            return Ok(LogicalTime::NEVER);
        }
        self.formations.begin_round(now);
        let has_learnt = self.review(&thinkers);
        let changed = self.decide(&thinkers);
        if let Some(fault) = self.staff.world.ground.fault() {
            return Err(fault.into());
        }
        if changed {
            self.quiet_at = now + self.quiet;
        }
        // Until all is quiet, a rule may be waiting for some time to pass, and rules book no rounds.
        if changed || has_learnt || now < self.quiet_at {
            self.formations.spread_news(now + FRAME);
        }
        let times = [changed.then(|| now + FRAME), Some(self.quiet_at), Some(self.look_again)];
        let times = times.into_iter().flatten().filter(|&time| time > now);
        self.next_round = times.fold(self.formations.next_round(), LogicalTime::min);
        for (agent, time) in self.staff.world.alarms.drain(..) {
            agent.inspect(|&agent| self.formations.wake(agent, time));
            self.next_round = self.next_round.min(time);
        }
        let settled = self.next_round == LogicalTime::NEVER;
        if std::mem::replace(&mut self.settled, settled) != settled {
            self.signals.push(Signal::C2(C2::Activity(c2::Activity { settled })));
        }
        Ok(self.next_round)
    }

    /// Updates the CGF agents of some units. Returns `None` until the CGF has published their platoons.
    fn observe(&mut self, agents: &[AgentId], aggregates: &Aggregates) -> Option<()> {
        let Staff { agency, world } = &mut self.staff;
        agents.iter().try_for_each(|&id| {
            agency.state_mut(id).cgf.as_mut().map_or(Some(()), |it| it.observe(aggregates, world))
        })
    }

    /// Books a round for each platoon that is on the move or under fire, and ages the picture. Says whether that has
    /// changed since the last round.
    fn review(&mut self, agents: &[AgentId]) -> bool {
        let (Staff { agency, world }, mut places) = (&mut self.staff, Vec::new());
        for &id in agents {
            let Some(CgfAgent { situation, progress, .. }) = &agency.state_mut(id).cgf else {
                continue;
            };
            places.extend((situation.vehicles > 0).then_some(situation.position));
            if *progress == Progress::Underway || situation.is_under_fire(world.now) {
                world.alarms.push((Some(id), world.now + REVIEW_PERIOD));
            }
        }
        let has_changed = world.picture.review(world.now, &places, &world.tables);
        world.alarms.extend(world.picture.next_fading(&world.tables).map(|time| (None, time)));
        has_changed
    }

    /// Ticks some agents and the schedule, and says whether anything came of it.
    fn decide(&mut self, agents: &[AgentId]) -> bool {
        let (now, Staff { agency, world }) = (self.staff.world.now, &mut self.staff);
        let taken = agency.tick_only(agents, now.since(LogicalTime::ZERO), world);
        world.acting = None;
        let has_moved_on = self.schedule.update(agents, &mut self.staff);
        let astir = Vec::from_iter(taken.iter().map(|it| it.agent).chain(self.staff.agency.busy()));
        astir.iter().for_each(|&agent| self.formations.wake(agent, now + FRAME));
        let decisions = decisions::record(taken, &mut self.staff);
        let orders = std::mem::take(&mut self.staff.world.orders);
        let changed =
            has_moved_on || !decisions.is_empty() || !orders.is_empty() || !astir.is_empty();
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
