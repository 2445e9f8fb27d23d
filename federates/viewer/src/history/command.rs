//! What the gateway, the command agents and the instructor say.

use sandtable_fom::rpr::ForceIdentifier;
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::decision::Kind;
use sandtable_proto::c2::intervention::Act;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::task_report::State;
use sandtable_proto::c2::{self, Echelon};

use super::{Belief, Event, History, Task, Unit, short_id};
use crate::map::Theatre;

/// What is sent within so many seconds of the start counts as there from the start.
const SETTING_UP_S: f64 = 1.0;
/// Two reports within so many metres are of one enemy.
const SAME_PLACE_M: f64 = 300.0;

impl History {
    /// `force` is that of the message's audience.
    pub(super) fn hear(&mut self, force: Option<u32>, body: Body, time: f64) {
        let since = if time <= SETTING_UP_S { 0.0 } else { time };
        match (body, force) {
            (Body::Scenario(units) | Body::Reinforcement(units), _) => {
                self.take_scenario(&units, since)
            }
            (Body::Order(order), Some(force)) => self.take_order(force, order, since),
            (Body::OrderOfBattle(roll), Some(force)) => self.take_roll(force, roll),
            (Body::TaskReport(report), Some(force)) => self.take_task_report(force, report),
            (Body::Decisions(round), Some(force)) => {
                round.decisions.into_iter().for_each(|it| self.take_decision(force, it))
            }
            (Body::Intervention(c2::Intervention { description, act }), _) => {
                if let (Some(Act::Reveal(revealed)), Some(force)) = (act, force) {
                    self.take_intelligence(force, &revealed.intelligence, time);
                    self.side(force).log(
                        time,
                        "contact",
                        "",
                        "Intelligence reports enemy positions",
                    );
                }
                let event =
                    Event { time, kind: "instructor", unit: String::new(), text: description };
                self.acts.extend((!event.text.is_empty()).then_some(event));
            }
            _ => {}
        }
    }

    pub(super) fn take_scenario(&mut self, scenario: &c2::Scenario, since: f64) {
        let first =
            scenario.units.iter().find_map(|unit| unit.location).filter(|_| self.sides.is_empty());
        if let Some(first) = first.filter(|&at| !self.theatre.suits(at.into())) {
            self.theatre = Theatre::flat(first.into()).into();
        }
        self.start = self.start.or(scenario.start_unix_s);
        let (plane, side) = (self.theatre.plane, self.side(scenario.force));
        if side.units.is_empty() {
            side.name = Some(scenario.name.clone())
                .filter(|it| !it.is_empty())
                .unwrap_or(usual_name(scenario.force).into());
            side.enemies.clone_from(&scenario.enemies);
        }
        for unit in &scenario.units {
            side.by_id.insert(unit.id.clone(), side.units.len());
            side.units.push(Unit {
                id: unit.id.clone(),
                name: unit.name.clone(),
                superior: side
                    .by_id
                    .get(&unit.superior)
                    .copied()
                    .filter(|&it| it < side.units.len()),
                function: unit.function.clone(),
                echelon: unit.echelon,
                is_ground: unit.ground,
                since,
                place: plane.project(unit.location.unwrap_or_default()),
                ..Unit::default()
            });
            if since > 0.0 {
                side.log(since, "order", &unit.id, "joins the exercise");
            }
        }
        side.revision += 1;
        self.take_intelligence(scenario.force, &scenario.intelligence, since);
    }

    fn take_intelligence(&mut self, force: u32, entries: &[c2::Intelligence], since: f64) {
        let plane = self.theatre.plane;
        let place = |entry: &c2::Intelligence| plane.project(entry.location.unwrap_or_default());
        let side = self.side(force);
        entries.iter().for_each(|entry| side.outdate_beliefs(place(entry), SAME_PLACE_M, since));
        side.beliefs.extend(entries.iter().map(|entry| Belief {
            since,
            until: None,
            place: place(entry),
            intelligence: entry.clone(),
        }));
    }

    /// Adds the units that the command agents have made up. They take after their superiors.
    fn take_roll(&mut self, force: u32, roll: c2::OrderOfBattle) {
        let (plane, side) = (self.theatre.plane, self.side(force));
        for entry in roll.units {
            let index = *side.by_id.entry(entry.id.clone()).or_insert(side.units.len());
            if index == side.units.len() {
                let superior = side.by_id.get(&entry.superior).copied().filter(|&it| it < index);
                let above = superior.map(|it| &side.units[it]);
                let below =
                    match above.map(|it| it.echelon).and_then(|it| Echelon::try_from(it).ok()) {
                        _ if entry.vehicles > 0 => Echelon::Platoon,
                        Some(Echelon::Regiment | Echelon::Brigade) => Echelon::Battalion,
                        Some(Echelon::Division) => Echelon::Brigade,
                        Some(Echelon::Corps) => Echelon::Division,
                        _ => Echelon::Company,
                    };
                side.units.push(Unit {
                    id: entry.id,
                    name: entry.name,
                    superior,
                    function: above.map(|it| it.function.clone()).unwrap_or_default(),
                    echelon: below.into(),
                    is_ground: true,
                    since: above.map_or(0.0, |it| it.since),
                    place: plane.project(entry.location.unwrap_or_default()),
                    ..Unit::default()
                });
            }
            if let Some(&platoon) = side.by_aggregate.get(&entry.aggregate) {
                (side.units[index].platoon, side.platoons[platoon].unit) =
                    (Some(platoon), Some(index));
            }
        }
        side.revision += 1;
    }

    pub(super) fn take_order(&mut self, force: u32, order: c2::Order, issued: f64) {
        let side = self.side(force);
        for task in order.tasks {
            side.log(
                issued,
                "order",
                &task.unit,
                &format!("is ordered to {} ({})", task.verb, short_id(&task.id)),
            );
            side.tasks.insert(task.number, Task { order: task, issued, reports: Vec::new() });
        }
    }

    fn take_task_report(&mut self, force: u32, report: c2::TaskReport) {
        let side = self.side(force);
        let Some(task) = side.tasks.get_mut(&report.number) else { return };
        let is_news = task.reports.last().is_none_or(|last| last.state != report.state);
        let deed = match report.state() {
            State::Started => Some("starts"),
            State::Completed => Some("completes"),
            State::Failed => Some("fails"),
            State::Refused => Some("refuses"),
            State::Abandoned => Some("will never start"),
            State::Cancelled => Some("is taken off"),
            State::Waiting | State::Unspecified => None,
        };
        let reason =
            if report.reason.is_empty() { String::new() } else { format!(": {}", report.reason) };
        let (time, c2::Task { unit, verb, id, .. }) = (seconds(report.time_us), &task.order);
        let entry = deed
            .filter(|_| is_news)
            .map(|deed| (unit.clone(), format!("{deed} {verb} ({}){reason}", short_id(id))));
        task.reports.push(report);
        side.revision += 1;
        entry.into_iter().for_each(|(unit, words)| side.log(time, "task", &unit, &words));
    }

    fn take_decision(&mut self, force: u32, decision: c2::Decision) {
        let (side, time) = (self.side(force), seconds(decision.time_us));
        let c2::Decision { unit, to, facts, .. } = &decision;
        match decision.kind() {
            Kind::Reaction => side.log(time, "decision", unit, &format!("turns to {to}: {facts}")),
            Kind::Remark => side.log(time, "decision", unit, &format!("notes: {facts}")),
            _ => {}
        }
        if let Some(&index) = side.by_id.get(unit) {
            side.units[index].decisions.push(time, decision);
        }
    }
}

pub(crate) fn seconds(micros: i64) -> f64 {
    LogicalTime::from_micros(micros).as_secs_f64()
}

/// For a side that has no name so far, or a recording that does not give one.
pub(crate) fn usual_name(force: u32) -> &'static str {
    match ForceIdentifier(force as u8).affiliation() {
        ForceIdentifier::FRIENDLY => "Blue",
        ForceIdentifier::OPPOSING => "Red",
        _ => "Green",
    }
}
