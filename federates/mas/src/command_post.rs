//! One side's agents, schedule and picture, and the traffic to and from them.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use sandtable_battlespace::{Aggregates, FRAME, Signal};
use sandtable_geo::Plane;
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body as C2;
use sandtable_proto::c2::order_of_battle::Entry;
use sandtable_proto::{LogicalTime, bml, c2};

use crate::cgf_agent::CgfAgent;
use crate::order_of_battle::OrderOfBattle;
use crate::picture::Picture;
use crate::schedule::Schedule;
use crate::staff::{Circumstances, Staff};
use crate::tables::Tables;

/// With no news, agents that are moving or fighting look at their situation this often.
const REVIEW_PERIOD: Duration = Duration::from_secs(10);

pub(crate) struct CommandPost {
    tables: Rc<Tables>,
    force: u32,
    plane: Plane,
    staff: Staff,
    schedule: Schedule,
    picture: Picture,
    /// The agent of each aggregate.
    platoons: BTreeMap<String, usize>,
    next_round: LogicalTime,
    /// How long nothing must happen for the side to be settled, and when that will be so.
    quiet: Duration,
    quiet_at: LogicalTime,
    settled: bool,
    signals: Vec<Signal>,
}

impl CommandPost {
    /// Makes the agents, has the CGF create their aggregates, and tells the gateway of them.
    pub fn new(scenario: &c2::Scenario, tables: Rc<Tables>) -> Result<Self, String> {
        let OrderOfBattle { plane, units, warnings } = OrderOfBattle::new(scenario, &tables)?;
        let force = scenario.force;
        let mut signals = vec![Signal::Bml(Bml::DeclareForce(bml::DeclareForce {
            force,
            enemies: scenario.enemies.clone(),
        }))];
        let (mut staff, mut platoons, mut entries) =
            (Staff::default(), BTreeMap::new(), Vec::new());
        let given: BTreeMap<&str, _> =
            scenario.units.iter().map(|unit| (unit.id.as_str(), unit.location)).collect();
        for (index, unit) in units.iter().enumerate() {
            let mut chain = std::iter::successors(Some(unit), |unit| Some(&units[unit.superior?]));
            let origin = chain.find_map(|unit| *given.get(unit.id.as_str())?);
            let (cgf, creation) = (!unit.vehicles.is_empty())
                .then(|| CgfAgent::create(unit, origin, force, &plane, &tables))
                .unzip();
            signals.extend(creation.map(Signal::Bml));
            platoons.extend(cgf.as_ref().map(|cgf| (cgf.name.clone(), index)));
            entries.push(Entry {
                id: unit.id.clone(),
                name: unit.name.clone(),
                superior: unit
                    .superior
                    .map(|superior| units[superior].id.clone())
                    .unwrap_or_default(),
                location: given
                    .get(unit.id.as_str())
                    .copied()
                    .unwrap_or(Some(plane.to_lat_lon(unit.position).into())),
                aggregate: cgf.as_ref().map(|cgf| cgf.name.clone()).unwrap_or_default(),
                vehicles: unit.vehicles.len() as u32,
            });
            staff.add(unit.id.clone(), unit.name.clone(), unit.superior, cgf);
        }
        signals.push(Signal::C2(C2::OrderOfBattle(c2::OrderOfBattle { units: entries, warnings })));
        let (schedule, picture) = Default::default();
        let quiet =
            if scenario.enemies.is_empty() { Duration::ZERO } else { tables.doctrine.combat.quiet };
        Ok(Self {
            quiet,
            quiet_at: LogicalTime::ZERO,
            tables,
            force,
            plane,
            staff,
            schedule,
            picture,
            platoons,
            next_round: LogicalTime::ZERO,
            settled: false,
            signals,
        })
    }

    pub fn force(&self) -> u32 {
        self.force
    }

    pub fn take_signals(&mut self) -> Vec<Signal> {
        std::mem::take(&mut self.signals)
    }

    /// Takes a message, which makes a round due if it is news to the agents.
    pub fn handle(&mut self, signal: Signal, now: LogicalTime) {
        if matches!(signal, Signal::Bml(Bml::ForceAssessment(_))) {
            return;
        }
        (self.next_round, self.quiet_at) = (now, now + self.quiet);
        match signal {
            Signal::C2(C2::Order(order)) => {
                let at = Circumstances {
                    now,
                    doctrine: &self.tables.doctrine,
                    picture: &self.picture,
                    plane: &self.plane,
                };
                order.tasks.into_iter().for_each(|task| self.schedule.add(task, &self.staff, &at));
            }
            Signal::Bml(Bml::SpotReport(report)) => self.handle_spot_report(report, now),
            Signal::Bml(Bml::TaskStatus(status)) => {
                if let Some(cgf) = self.cgf_agent(&status.aggregate) {
                    cgf.handle_status(status);
                }
            }
            Signal::Bml(Bml::FiredUpon(report)) => {
                if let Some(cgf) = self.cgf_agent(&report.aggregate) {
                    cgf.fired_upon = Some(now);
                }
            }
            _ => {}
        }
    }

    fn cgf_agent(&mut self, aggregate: &str) -> Option<&mut CgfAgent> {
        self.staff.agents[*self.platoons.get(aggregate)?].cgf.as_mut()
    }

    fn handle_spot_report(&mut self, report: bml::SpotReport, now: LogicalTime) {
        let bml::SpotReport { aggregate, mut contacts } = report;
        let Some(&agent) = self.platoons.get(&aggregate) else { return };
        contacts
            .retain(|contact| self.picture.merge((agent, now), contact, &self.plane, &self.tables));
        if !contacts.is_empty() {
            let observer = self.staff.agents[agent].id.clone();
            self.signals
                .push(Signal::C2(C2::SightingReport(c2::SightingReport { observer, contacts })));
        }
    }

    /// Holds a round if one is due, and returns when the next is.
    pub fn think(&mut self, now: LogicalTime, aggregates: &Aggregates) -> LogicalTime {
        if now < self.next_round {
            return self.next_round;
        }
        if self.staff.observe(aggregates, &self.plane, now).is_none() {
            // The round stays due, and the CGF's first updates bring it on.
            return LogicalTime::NEVER;
        }
        let fading = self.picture.review(now);
        let at = Circumstances {
            now,
            doctrine: &self.tables.doctrine,
            picture: &self.picture,
            plane: &self.plane,
        };
        let mut orders = Vec::new();
        let changed = self.staff.update(&at)
            | self.schedule.update(&mut self.staff, &at)
            | self.staff.act(&at, &mut orders);
        self.signals.extend(orders.into_iter().map(Signal::Bml));
        self.signals.extend(
            self.schedule
                .take_reports()
                .into_iter()
                .map(|report| Signal::C2(C2::TaskReport(report))),
        );

        let review = self.staff.is_busy(now).then(|| now + REVIEW_PERIOD);
        if changed {
            self.quiet_at = now + self.quiet;
        }
        let watch = Some(self.quiet_at).filter(|&time| time > now);
        let next = [
            changed.then(|| now + FRAME),
            review,
            watch,
            fading,
            self.staff.next_deadline(),
            self.schedule.next_deadline(now),
        ];
        self.next_round = next.into_iter().flatten().min().unwrap_or(LogicalTime::NEVER);
        let settled = self.next_round == LogicalTime::NEVER;
        if std::mem::replace(&mut self.settled, settled) != settled {
            self.signals.push(Signal::C2(C2::Activity(c2::Activity { settled })));
        }
        self.next_round
    }
}
