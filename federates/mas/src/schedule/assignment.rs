//! Turns a task that starts into its unit's mission.

use std::rc::Rc;

use sandtable_geo::{Area, Vec2};
use sandtable_proto::c2::task_report::State;

use super::{Entry, Schedule, Staff, caveats};
use crate::battle::{self, Unit};
use crate::context::{ATTACK, CLEAR, DELAY};
use crate::lanes::Share;
use crate::mission::{Brief, Charge, Mission, Work};
use crate::situation::{Progress, Situation, progress};

impl Schedule {
    pub(super) fn start(&mut self, index: usize, occasion: &str, staff: &mut Staff) {
        let Some(kind) = self.entries[index].mission.clone() else { return };
        let (entry, doctrine) = (&self.entries[index], staff.world.doctrine());
        let (mission, unit) = (&doctrine.missions[&kind], staff.unit(entry.agent));
        let position = unit.state().situation.position;
        let whole = Brief::new(&kind, &entry.geometry, position, doctrine, |place| {
            self.is_hostile(place, staff)
        });
        let reason = format!("task {}, {}, {occasion}", entry.task.id, entry.task.verb);
        let holder = mission.seizes.then(|| self.holder(index, &whole.objective, staff)).flatten();
        let forgone = match holder {
            Some(holder) => {
                let facts = format!("the objective is held already, by {}", holder.name);
                Some((State::Completed, "objective held", facts, Some(holder.situation.position)))
            }
            None => mission
                .has(ATTACK)
                .then(|| cannot_assault(unit))
                .flatten()
                .map(|facts| (State::Failed, "cannot assault", facts, None)),
        };
        let charge = Rc::new(Charge {
            task: Some(entry.task.id.clone()),
            ordered_rules: entry.ordered_rules(),
            usual_rules: mission.rules.into(),
            sector: entry.geometry.sector(&whole, position),
            target: whole.has_target.then(|| whole.objective.clone()),
            minds_contact: !mission.has(DELAY),
            is_assault: mission.has(ATTACK),
        });
        let strays =
            whole.route.points()[1..].iter().any(|&point| !charge.sector.contains(point, 0.0));
        let (brief, entry) = (self.share(entry, whole, staff), &mut self.entries[index]);
        entry.started = Some(staff.world.now);
        entry.notes.extend(strays.then(|| "its route is moved inside its boundaries".into()));
        let (agent, notes) = (entry.agent, caveats::join(entry.notes.iter().map(String::as_str)));
        self.report_under_way(index, notes.clone(), &staff.world);
        if let Some((state, rule, facts, place)) = forgone {
            self.remark(index, rule, format!("{reason}; {facts}"), &mut staff.world);
            self.end(index, state, caveats::join([&notes[..], &facts]), staff);
            if let Some(report) = self.reports.last_mut() {
                report.location = place.map(|place| staff.world.plane.to_lat_lon(place).into());
            }
            return;
        }
        self.form_expectations(index, &staff.world);
        let serial = staff.world.next_serial();
        staff.agency.state_mut(agent).has_task = true;
        staff.agency.assign(
            agent,
            Mission { serial, charge, work: Work::Brief(brief.into()) },
            reason,
        );
    }

    /// A platoon that stands on an objective and is to stay there, if the side knows of no enemy on it.
    /// One platoon cannot hold more than it could search.
    fn holder<'a>(
        &self,
        seizure: usize,
        objective: &Area,
        staff: &'a Staff,
    ) -> Option<&'a battle::State> {
        let (world, combat) = (&staff.world, &staff.world.doctrine().combat);
        if objective.radius() > combat.return_fire_m
            || world.picture.on(objective, combat.threat_m).is_in_being(world.doctrine())
        {
            return None;
        }
        let sets_out = |unit: Unit| {
            let mut tasks = self
                .by_agent
                .get(&unit.id())
                .into_iter()
                .flatten()
                .filter(|&&other| other != seizure);
            tasks.any(|&other| {
                let entry = &self.entries[other];
                let leads_off = entry
                    .geometry
                    .objective(world.doctrine())
                    .is_some_and(|goal| !objective.contains(goal.centre()));
                let is_on = entry.is_active() && progress(unit) == Progress::Underway;
                let is_due = entry.is_waiting()
                    && entry.agent != self.entries[seizure].agent
                    && self.obstacle(other, world.now).is_none();
                leads_off && (is_on || is_due)
            })
        };
        let holds = |&unit: &Unit| {
            let battle::State { cgf, situation, .. } = unit.state();
            cgf.as_ref().is_some_and(|cgf| cgf.progress != Progress::Underway)
                && situation.vehicles > 0
                && !situation.is_under_fire(world.now)
                && objective.contains(situation.position)
                && !std::iter::successors(Some(unit), |unit| unit.superior()).any(sets_out)
        };
        staff.agency.ids().map(|id| staff.unit(id)).find(holds).map(Unit::state)
    }

    /// Whether the side has an enemy on its picture at a place, or an order to clear it.
    fn is_hostile(&self, place: Vec2, staff: &Staff) -> bool {
        let doctrine = staff.world.doctrine();
        let clears = |entry: &&Entry| {
            entry.ended.is_none()
                && entry.mission.as_ref().is_some_and(|it| doctrine.missions[it].has(CLEAR))
        };
        let mut objectives = self
            .entries
            .iter()
            .filter(clears)
            .filter_map(|entry| entry.geometry.objective(doctrine));
        staff.world.picture.around(place, doctrine.planning.point_objective_m).is_in_being(doctrine)
            || objectives.any(|area| area.contains(place))
    }

    /// Units that are ordered to do the same thing in the same place share it out, side by side in
    /// the order of battle's order, whenever each of them starts.
    fn share(&self, entry: &Entry, whole: Brief, staff: &Staff) -> Brief {
        let is_alike = |other: &&Entry| {
            !other.is_cancelled
                && other.mission == entry.mission
                && other.geometry == entry.geometry
        };
        let alike = self.entries.iter().filter(is_alike).filter(|_| !entry.geometry.is_empty());
        let mut partners = Vec::from_iter(alike.map(|other| other.agent));
        partners.sort_unstable();
        partners.dedup();
        let situation = |agent| &staff.unit(agent).state().situation;
        let platoons = Vec::from_iter(partners.iter().map(|&agent| situation(agent).platoons));
        match partners.iter().zip(Share::all(&platoons)).find(|(agent, _)| **agent == entry.agent) {
            Some((_, share)) => {
                whole.share(share, situation(entry.agent).position, staff.world.doctrine())
            }
            None => whole,
        }
    }
}

/// Why a unit makes no assault, if that is so. Losses from earlier tasks count here.
fn cannot_assault(unit: Unit) -> Option<String> {
    let situation = unit.state().situation;
    let since_the_start = Situation { vehicles_at_start: situation.full_strength, ..situation };
    match since_the_start.losses(unit.world().doctrine().combat.break_off_loss) {
        _ if !unit.state().nature.may_assault => {
            Some("an artillery or support unit never assaults, so it stays where it is".into())
        }
        losses => Some(format!("too weak to assault after losing {}", losses?)),
    }
}
