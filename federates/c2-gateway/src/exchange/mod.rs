//! The gateway's core.

mod outside;

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_battlespace::{Aggregates, FRAME, Radio, Signal, audience, parse_file};
use sandtable_c2::report::{Content, Progress};
use sandtable_c2::{Affiliation, Dialect, Issue, OrderedTask, Side};
use sandtable_equipment::{Equipment, category_name};
use sandtable_fom::rpr::EntityType;
use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::{OrderOfBattle, SightingReport};
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::outcome::SETTLED;
use crate::reporter::{Bulletin, Reporter, Topic, sighting};
use crate::settings::STEP;
use crate::{
    Dossier, Outcome, Settings, SideOutcome, Status, TaskOutcome, UnitOutcome, Wear, forces, umpire,
};

pub(crate) struct Exchange {
    settings: Settings,
    equipment: Equipment,
    radio: Radio,
    aggregates: Aggregates,
    /// By aggregate.
    wear: BTreeMap<String, Wear>,
    dossier: Dossier,
    now: LogicalTime,
    sides: Vec<SideState>,
    tasks: Vec<TaskOutcome>,
    next_positions: LogicalTime,
    /// Until then a side may not have answered its latest fragmentary order.
    unanswered_until: LogicalTime,
    reporter: Reporter,
    /// The text of the documents that have come in this step.
    documents: Vec<String>,
    /// A reinforcement takes some frames to appear, so then the CGF is not checked for missing platoons.
    is_reinforced: bool,
    /// Why orders from outside could not be read.
    warnings: Vec<String>,
}

/// What the gateway's edge has to know of a side.
#[derive(Clone)]
pub(crate) struct Addressee {
    pub name: String,
    pub key: String,
    pub affiliation: Affiliation,
    /// Of its reports.
    pub dialect: Dialect,
}

struct SideState {
    side: Side,
    order_of_battle: OrderOfBattle,
    settled: bool,
}

impl Exchange {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        let dossier = Dossier::from_briefing(briefing)?;
        let plan = dossier.plan(&equipment).map_err(in_brief)?;
        let state =
            |side| SideState { side, order_of_battle: OrderOfBattle::default(), settled: false };
        let mut exchange = Self {
            settings: Settings::read(|key| briefing.setting(key).ok())?,
            equipment,
            radio: Radio::new(briefing)?,
            aggregates: Aggregates::new(briefing)?,
            wear: BTreeMap::new(),
            dossier,
            warnings: Vec::new(),
            now: LogicalTime::ZERO,
            sides: plan.sides.into_iter().map(state).collect(),
            tasks: Vec::new(),
            next_positions: LogicalTime::ZERO,
            unanswered_until: LogicalTime::ZERO,
            is_reinforced: false,
            reporter: Reporter::new(plan.start),
            documents: Vec::new(),
        };
        exchange.list_tasks(plan.tasks, 0..usize::MAX);
        Ok(exchange)
    }

    pub fn take_bulletins(&mut self) -> Vec<Bulletin> {
        self.reporter.take_bulletins()
    }

    pub fn take_documents(&mut self) -> Vec<String> {
        std::mem::take(&mut self.documents)
    }

    /// How things stand, for someone who has missed the bulletins so far.
    pub fn picture(&self) -> Vec<Bulletin> {
        self.reporter.picture(self.sides.iter().map(|it| self.survey(it)).collect(), self.now)
    }

    pub fn addressees(&self) -> Vec<Addressee> {
        let addressee = |SideState { side, .. }: &SideState| Addressee {
            name: side.name.clone(),
            key: side.key.clone(),
            affiliation: side.affiliation,
            dialect: self.settings.report_dialect.unwrap_or(side.dialect),
        };
        self.sides.iter().map(addressee).collect()
    }

    pub fn outcome(&self) -> Outcome {
        let mut outcome = Outcome {
            warnings: self.warnings.clone(),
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
        match body {
            Body::OrderOfBattle(order_of_battle) => {
                self.sides[side].order_of_battle = order_of_battle
            }
            Body::Activity(activity) => self.sides[side].settled = activity.settled,
            Body::SightingReport(report) => self.report_sightings(side, report, time),
            Body::TaskReport(report) => {
                let place = report.location.map(LatLon::from);
                let (number, time) =
                    (report.number as usize, LogicalTime::from_micros(report.time_us));
                if let Some(progress) =
                    self.tasks.get_mut(number).and_then(|task| task.apply(report))
                {
                    self.report_task(Some(side), number, progress, time);
                    self.remark_on(side, number, place);
                }
            }
            _ => {}
        }
    }

    /// A side may well complete a task on top of an enemy that it has not found.
    fn remark_on(&mut self, side: usize, number: usize, place: Option<LatLon>) {
        let (task, own) = (&self.tasks[number], &self.sides[side]);
        if task.status != Status::Completed {
            return;
        }
        let tree = forces::tree_of(&task.unit, &own.order_of_battle.units);
        let units = forces::survey(&own.side.name, &tree, &self.aggregates, &self.wear, self.now);
        let Some(&UnitOutcome { lat, lon, .. }) = units.first() else { return };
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

    fn report_task(
        &mut self,
        side: Option<usize>,
        number: usize,
        progress: Progress,
        time: LogicalTime,
    ) {
        let TaskOutcome { id, unit, .. } = self.tasks[number].clone();
        let content = Content::TaskStatus { task: id, progress };
        self.reporter.tell((side, Topic::Tasks), number, (time, unit), content);
    }

    /// Lists a plan's tasks from a number on, and reports those that are refused and are in `reported`.
    fn list_tasks(&mut self, tasks: Vec<OrderedTask>, reported: Range<usize>) {
        self.tasks.truncate(reported.start);
        for (number, task) in tasks.into_iter().enumerate().skip(reported.start) {
            let (side, is_refused) = (task.side, task.refusal.is_some());
            self.tasks.push(TaskOutcome::new(task));
            if is_refused && reported.contains(&number) {
                self.report_task(side, number, Progress::Cancelled, self.now);
            }
        }
    }

    fn report_sightings(&mut self, side: usize, report: SightingReport, time: LogicalTime) {
        for contact in report.contacts {
            let entity_type = EntityType(contact.entity_type);
            let name = self
                .equipment
                .of_type(entity_type)
                .filter(|_| contact.identification() != Identification::Recognised)
                .map(|kind| self.equipment.vehicles[kind].name());
            let content = sighting(
                contact.track,
                name.unwrap_or(category_name(entity_type)),
                contact.location.unwrap_or_default().into(),
                contact.state() == State::Destroyed,
            );
            let (heading, by) = ((Some(side), Topic::Sightings), (time, report.observer.clone()));
            self.reporter.tell(heading, contact.track as usize, by, content);
        }
    }

    fn report_positions(&mut self) {
        for side in 0..self.sides.len() {
            self.reporter.tell_positions(side, self.survey(&self.sides[side]), self.now);
        }
    }

    /// Sends the fragmentary orders that are due, and says when to send the next so that it is on time.
    fn issue_fragments(&mut self, outbox: &mut Outbox) -> Result<Option<LogicalTime>, Failure> {
        let due = |issued: Issue| LogicalTime::ZERO + issued.after.saturating_sub(FRAME);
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
        let step = self.settings.step();
        let has_said_all = fragment.is_none() && self.unanswered_until <= self.now;
        let may_settle = self.settings.may_settle(self.now.since(LogicalTime::ZERO));
        if has_said_all && may_settle && self.sides.iter().all(|state| state.settled) {
            outbox.stop(SETTLED);
        } else if until <= self.now + step + FRAME {
            outbox.set_time(until.max(outbox.time()));
            outbox.stop("the time limit was reached");
        }
        Ok(Next::AdvanceTo(
            self.now.next_multiple(step).min(fragment.unwrap_or(LogicalTime::NEVER)),
        ))
    }
}

fn in_brief(errors: Vec<Diagnostic>) -> String {
    Vec::from_iter(errors.iter().map(Diagnostic::brief)).join("; ")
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
        self.pace(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.now = inbox.time();
        let mut documents = Vec::new();
        for message in inbox.messages() {
            self.aggregates.reflect(&message)?;
            let is_from =
                |state: &SideState| audience::c2(state.side.scenario.force) == message.audience();
            match self.radio.receive(&message)? {
                Some(Signal::C2(Body::Document(document))) if message.sender().is_none() => {
                    documents.push(document);
                }
                Some(Signal::C2(body)) if let Some(side) = self.sides.iter().position(is_from) => {
                    self.handle(side, body, message.time());
                }
                Some(Signal::Bml(Bml::ForceAssessment(assessment))) => {
                    self.wear.insert(assessment.aggregate.clone(), assessment.into());
                }
                _ => {}
            }
        }
        documents.into_iter().try_for_each(|document| self.take_document(document, outbox))?;
        if self.now == LogicalTime::ZERO + STEP && !self.is_reinforced {
            self.check_aggregates()?;
        }
        let is_set_up = self.sides.iter().all(|state| !state.order_of_battle.units.is_empty());
        if (is_set_up && self.now >= self.next_positions) || inbox.stop_reason().is_some() {
            self.report_positions();
            self.next_positions = self.now.next_multiple(self.settings.position_reports);
        }
        self.pace(outbox)
    }
}
