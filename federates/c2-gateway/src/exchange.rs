//! The gateway's core.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use sandtable_battlespace::{Aggregates, FRAME, Radio, Signal, audience, parse_file};
use sandtable_c2::Side;
use sandtable_c2::report::{Content, Progress, Report};
use sandtable_equipment::{Equipment, category_name};
use sandtable_fom::rpr::EntityType;
use sandtable_geo::LatLon;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::{OrderOfBattle, SightingReport};
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::{
    Outcome, Settings, SideOutcome, Status, TaskOutcome, UnitOutcome, Wear, annex, forces, umpire,
};

/// The time between the gateway's steps. Reports keep the times of what they tell of.
const STEP: Duration = Duration::from_secs(10);

/// What a document of task reports is called when no side has the taskee.
const NO_SIDE: &str = "order";

pub(crate) struct Exchange {
    settings: Settings,
    equipment: Equipment,
    radio: Radio,
    aggregates: Aggregates,
    /// By aggregate.
    wear: BTreeMap<String, Wear>,
    start: Timestamp,
    now: LogicalTime,
    sides: Vec<SideState>,
    tasks: Vec<TaskOutcome>,
    next_positions: LogicalTime,
    /// Until then a side may not have answered its latest fragmentary order.
    unanswered_until: LogicalTime,
    reports_made: u64,
    /// The reports of this step, by the title of their document.
    documents: BTreeMap<String, Vec<Report>>,
}

struct SideState {
    side: Side,
    order_of_battle: OrderOfBattle,
    settled: bool,
}

impl Exchange {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        let plan = annex::read_briefing(briefing, &equipment)?;
        let state =
            |side| SideState { side, order_of_battle: OrderOfBattle::default(), settled: false };
        Ok(Self {
            settings: Settings::from_briefing(briefing)?,
            equipment,
            radio: Radio::new(briefing)?,
            aggregates: Aggregates::new(briefing)?,
            wear: BTreeMap::new(),
            start: plan.start,
            now: LogicalTime::ZERO,
            sides: plan.sides.into_iter().map(state).collect(),
            tasks: plan.tasks.into_iter().map(TaskOutcome::new).collect(),
            next_positions: LogicalTime::ZERO,
            unanswered_until: LogicalTime::ZERO,
            reports_made: 0,
            documents: BTreeMap::new(),
        })
    }

    /// The reports to send, as documents with titles such as `blue-positions`.
    pub fn take_documents(&mut self) -> BTreeMap<String, Vec<Report>> {
        std::mem::take(&mut self.documents)
    }

    pub fn outcome(&self) -> Outcome {
        let mut outcome = Outcome {
            warnings: Vec::new(),
            tasks: self.tasks.iter().map(|task| task.as_of(self.now)).collect(),
            sides: Vec::new(),
            units: Vec::new(),
        };
        for state in &self.sides {
            let (name, units) = (&state.side.name, self.survey(state));
            let mut side =
                SideOutcome { name: name.clone(), vehicles: 0, lost: 0, wear: Wear::default() };
            for top in units.iter().filter(|unit| unit.superior.is_none()) {
                (side.vehicles, side.lost) = (side.vehicles + top.vehicles, side.lost + top.lost);
                side.wear.add(&top.wear);
            }
            outcome.sides.push(side);
            let OrderOfBattle { units: entries, warnings } = &state.order_of_battle;
            let displacements = umpire::displacements(entries, &self.aggregates);
            let warnings = warnings.iter().chain(&displacements);
            outcome.warnings.extend(warnings.map(|warning| format!("{name}: {warning}")));
            outcome.units.extend(units);
        }
        outcome
    }

    fn survey(&self, state: &SideState) -> Vec<UnitOutcome> {
        forces::survey(
            &state.side.name,
            &state.order_of_battle.units,
            &self.aggregates,
            &self.wear,
            self.now,
        )
    }

    /// Without this, a CGF that does nothing would pass for a battle in which nothing happened.
    fn check_aggregates(&self) -> Result<(), String> {
        let units = self.sides.iter().flat_map(|state| &state.order_of_battle.units);
        let is_missing = |name: &&String| !name.is_empty() && self.aggregates.get(name).is_none();
        match units.map(|unit| &unit.aggregate).find(is_missing) {
            Some(name) => {
                Err(format!("the CGF has not published the aggregate {name} by {}", self.now))
            }
            None => Ok(()),
        }
    }

    fn handle(&mut self, side: usize, body: Body, time: LogicalTime) {
        let key = self.sides[side].side.key.clone();
        match body {
            Body::OrderOfBattle(order_of_battle) => {
                self.sides[side].order_of_battle = order_of_battle
            }
            Body::Activity(activity) => self.sides[side].settled = activity.settled,
            Body::SightingReport(report) => self.report_sightings(&key, report, time),
            Body::TaskReport(report) => {
                let place = report.location.map(LatLon::from);
                let (number, time) =
                    (report.number as usize, LogicalTime::from_micros(report.time_us));
                if let Some(progress) =
                    self.tasks.get_mut(number).and_then(|task| task.apply(report))
                {
                    self.report_task(&key, number, progress, time);
                    self.remark_on(side, number, place);
                }
            }
            Body::Scenario(_) | Body::Order(_) | Body::Decisions(_) => {}
        }
    }

    /// A side may well complete a task on top of an enemy that it has not found.
    fn remark_on(&mut self, side: usize, number: usize, place: Option<LatLon>) {
        let (task, own) = (&self.tasks[number], &self.sides[side]);
        let units = if task.status == Status::Completed { self.survey(own) } else { Vec::new() };
        let Some(&UnitOutcome { lat, lon, .. }) = units.iter().find(|unit| unit.id == task.unit)
        else {
            return;
        };
        let is_enemy =
            |other: &&SideState| own.side.scenario.enemies.contains(&other.side.scenario.force);
        let enemies =
            self.sides.iter().filter(is_enemy).flat_map(|other| &other.order_of_battle.units);
        if let Some(remark) = umpire::enemies_near(
            place.unwrap_or(LatLon { lat, lon }),
            enemies,
            &self.aggregates,
            self.now,
        ) {
            self.tasks[number].remark(remark);
        }
    }

    fn report_task(&mut self, side: &str, number: usize, progress: Progress, time: LogicalTime) {
        let TaskOutcome { id, unit, .. } = self.tasks[number].clone();
        self.report(
            format!("{side}-tasks"),
            time,
            unit,
            Content::TaskStatus { task: id, progress },
        );
    }

    fn report_sightings(&mut self, side: &str, report: SightingReport, time: LogicalTime) {
        for contact in report.contacts {
            let entity_type = EntityType(contact.entity_type);
            let name = self
                .equipment
                .of_type(entity_type)
                .filter(|_| contact.identification() != Identification::Recognised)
                .map(|kind| self.equipment.vehicles[kind].name());
            let content = Content::Sighting {
                track: contact.track,
                type_name: name.unwrap_or(category_name(entity_type)).into(),
                location: contact.location.unwrap_or_default().into(),
                destroyed: contact.state() == State::Destroyed,
            };
            self.report(format!("{side}-sightings"), time, report.observer.clone(), content);
        }
    }

    fn report_positions(&mut self) {
        for side in 0..self.sides.len() {
            for unit in self.survey(&self.sides[side]) {
                let strength = 1.0 - f64::from(unit.lost) / f64::from(unit.vehicles.max(1));
                let content = Content::Position {
                    location: LatLon { lat: unit.lat, lon: unit.lon },
                    strength,
                };
                self.report(
                    format!("{}-positions", self.sides[side].side.key),
                    self.now,
                    unit.id,
                    content,
                );
            }
        }
    }

    fn report(&mut self, title: String, time: LogicalTime, reporter: String, content: Content) {
        self.reports_made += 1;
        let time = self.start.checked_add(time.since(LogicalTime::ZERO)).unwrap_or(Timestamp::MAX);
        self.documents.entry(title).or_default().push(Report {
            id: self.reports_made,
            time,
            reporter,
            content,
        });
    }

    /// Sends the fragmentary orders that are due, and says when to send the next so that it is on time.
    fn issue_fragments(&mut self, outbox: &mut Outbox) -> Result<Option<LogicalTime>, Failure> {
        let due = |issued: Duration| LogicalTime::ZERO + issued.saturating_sub(FRAME);
        for SideState { side, .. } in &mut self.sides {
            let count = side.fragments.partition_point(|&(issued, _)| due(issued) <= self.now);
            for (_, order) in side.fragments.drain(..count) {
                self.radio.send(outbox, side.scenario.force, Signal::C2(Body::Order(order)))?;
                self.unanswered_until = self.now + STEP;
            }
        }
        let next = self.sides.iter().filter_map(|state| state.side.fragments.first());
        Ok(next.map(|&(issued, _)| due(issued)).min())
    }

    /// Issues what is due, stops the run if it is over, and says when to look again.
    fn pace(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        let (until, fragment) =
            (LogicalTime::ZERO + self.settings.until, self.issue_fragments(outbox)?);
        let has_said_all = fragment.is_none() && self.unanswered_until <= self.now;
        if has_said_all && self.sides.iter().all(|state| state.settled) {
            outbox.stop("no task can progress");
        } else if until <= self.now + STEP + FRAME {
            outbox.set_time(until.max(outbox.time()));
            outbox.stop("the time limit was reached");
        }
        Ok(Next::AdvanceTo(
            self.now.next_multiple(STEP).min(fragment.unwrap_or(LogicalTime::NEVER)),
        ))
    }
}

impl Federate for Exchange {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.aggregates.subscribe(outbox);
        for SideState { side, .. } in &mut self.sides {
            let force = side.scenario.force;
            self.radio.send(outbox, force, Signal::C2(Body::Scenario(side.scenario.clone())))?;
            self.radio.send(
                outbox,
                force,
                Signal::C2(Body::Order(std::mem::take(&mut side.order))),
            )?;
        }
        for number in 0..self.tasks.len() {
            if self.tasks[number].status == Status::Refused {
                self.report_task(NO_SIDE, number, Progress::Cancelled, self.now);
            }
        }
        self.pace(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.now = inbox.time();
        for message in inbox.messages() {
            self.aggregates.reflect(&message)?;
            let is_from =
                |state: &SideState| audience::c2(state.side.scenario.force) == message.audience();
            match self.radio.receive(&message)? {
                Some(Signal::C2(body)) if let Some(side) = self.sides.iter().position(is_from) => {
                    self.handle(side, body, message.time());
                }
                Some(Signal::Bml(Bml::ForceAssessment(assessment))) => {
                    self.wear.insert(assessment.aggregate.clone(), assessment.into());
                }
                _ => {}
            }
        }
        if self.now == LogicalTime::ZERO + STEP {
            self.check_aggregates()?;
        }
        if self.now >= self.next_positions || inbox.stop_reason().is_some() {
            self.report_positions();
            self.next_positions = self.now.next_multiple(self.settings.position_reports);
        }
        self.pace(outbox)
    }
}
