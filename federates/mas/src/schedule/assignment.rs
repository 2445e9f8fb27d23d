//! Turns a task that starts into its unit's mission.

use std::rc::Rc;

use sandtable_geo::{Area, Vec2};
use sandtable_proto::c2::task_report::State;

use super::{Entry, Schedule, Staff, caveats};
use crate::context::{ATTACK, CLEAR, DELAY};
use crate::lanes::Share;
use crate::mission::{Brief, Charge, Mission, Work};
use crate::situation::Progress;

impl Schedule {
    pub(super) fn start(&mut self, index: usize, occasion: &str, staff: &mut Staff) {
        let Some(kind) = self.entries[index].mission.clone() else { return };
        self.entries[index].started = Some(staff.world.now);
        let (entry, doctrine) = (&self.entries[index], staff.world.doctrine());
        let (mission, position) =
            (&doctrine.missions[&kind], staff.unit(entry.agent).state().situation.position);
        if mission.has(ATTACK) && !staff.unit(entry.agent).state().nature.may_assault {
            return self.stand_by(index, occasion, staff);
        }
        let is_hostile = |place| self.is_hostile(place, staff);
        let whole = Brief::new(&kind, &entry.geometry, position, doctrine, is_hostile);
        let reason = format!("task {}, {}, {occasion}", entry.task.id, entry.task.verb);
        let (agent, held) =
            (entry.agent, mission.seizes.then(|| holder(&whole.objective, staff)).flatten());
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
        let brief = self.share(entry, whole, staff);
        let entry = &mut self.entries[index];
        if strays {
            entry.notes.push("its route is moved inside its boundaries".into());
        }
        let notes = caveats::join(entry.notes.iter().map(String::as_str));
        self.report_under_way(index, notes.clone(), &staff.world);
        if let Some(holder) = held {
            let facts = format!("the objective is held already, by {holder}");
            staff.world.remarks.push((agent, "objective held", format!("{reason}; {facts}")));
            return self.end(index, State::Completed, caveats::join([&facts[..], &notes]), staff);
        }
        let serial = staff.world.next_serial();
        staff.agency.state_mut(agent).has_task = true;
        staff.agency.assign(
            agent,
            Mission { serial, charge, work: Work::Brief(brief.into()) },
            reason,
        );
    }

    /// Ends an attack that is given to a unit which never assaults. The unit stays as it is.
    fn stand_by(&mut self, index: usize, occasion: &str, staff: &mut Staff) {
        let (Entry { task, agent, .. }, facts) = (
            &self.entries[index],
            "an artillery or support unit never assaults, so it stays where it is",
        );
        staff.world.remarks.push((
            *agent,
            "never assaults",
            format!("task {}, {}, {occasion}; {facts}", task.id, task.verb),
        ));
        self.report_under_way(index, String::new(), &staff.world);
        self.end(index, State::Failed, facts.into(), staff);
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
            || objectives.any(|area| area.distance(place) == 0.0)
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

/// The name of a platoon that stands on an objective, if the side knows of no enemy there.
fn holder(objective: &Area, staff: &Staff) -> Option<String> {
    let doctrine = staff.world.doctrine();
    if staff.world.picture.on(objective, doctrine.combat.threat_m).is_in_being(doctrine) {
        return None;
    }
    staff.agency.ids().map(|id| staff.unit(id).state()).find_map(|state| {
        let (cgf, situation) = (state.cgf.as_ref()?, &state.situation);
        let holds = situation.vehicles > 0
            && cgf.progress != Progress::Underway
            && !situation.is_under_fire(staff.world.now)
            && objective.distance(situation.position) == 0.0;
        holds.then(|| state.name.clone())
    })
}
