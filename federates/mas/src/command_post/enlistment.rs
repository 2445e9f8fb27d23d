//! Gives units their agents, at the start or as reinforcements.

use std::collections::BTreeMap;
use std::rc::Rc;

use sandtable_battlespace::Signal;
use sandtable_proto::c2;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::order_of_battle::Entry;

use super::{CommandPost, Formations};
use crate::battle::{State, World};
use crate::cgf_agent::CgfAgent;
use crate::mission::Charge;
use crate::order_of_battle::OrderOfBattle;
use crate::rules;

impl CommandPost {
    pub(super) fn reinforce(&mut self, units: &c2::Scenario) -> Result<(), String> {
        let World { tables, plane, .. } = &self.staff.world;
        let mut added = OrderOfBattle::new(units, tables)?;
        for unit in &mut added.units {
            unit.position = plane.project(added.plane.to_lat_lon(unit.position));
        }
        self.enlist(units, added);
        Ok(())
    }

    /// Has the CGF create the aggregates, and tells the gateway of the whole side. The units must be on the
    /// side's plane.
    pub(super) fn enlist(&mut self, scenario: &c2::Scenario, added: OrderOfBattle) {
        let (World { tables, plane, .. }, units) = (&self.staff.world, &added.units);
        let map = rules::context_map(&tables.doctrine);
        let charge = Rc::new(Charge::without_order(None, &tables.doctrine));
        let given: BTreeMap<&str, _> = scenario
            .units
            .iter()
            .filter_map(|unit| Some((unit.id.as_str(), unit.location?)))
            .collect();
        for unit in units {
            let mut chain = std::iter::successors(Some(unit), |unit| Some(&units[unit.superior?]));
            let origin = chain.find_map(|unit| given.get(unit.id.as_str()).copied());
            let (cgf, creation) = (!unit.vehicles.is_empty())
                .then(|| CgfAgent::create(unit, origin, self.force, plane, tables))
                .unzip();
            self.signals.extend(creation.map(Signal::Bml));
            let aggregate = cgf.as_ref().map(|cgf| cgf.name.clone());
            let superior = unit.superior.map(|superior| &units[superior].id);
            let as_given =
                given.get(unit.id.as_str()).filter(|&&at| plane.project(at) == unit.position);
            self.roll.units.push(Entry {
                id: unit.id.clone(),
                name: unit.name.clone(),
                superior: superior.cloned().unwrap_or_default(),
                location: as_given.copied().or(Some(plane.to_lat_lon(unit.position).into())),
                aggregate: aggregate.clone().unwrap_or_default(),
                vehicles: unit.vehicles.len() as u32,
            });
            let state = State::new(unit, cgf, charge.clone());
            let id = self.staff.agency.add(superior.map(|id| self.agents[id]), state, &map);
            self.platoons.extend(aggregate.map(|name| (name, id)));
            self.agents.insert(unit.id.clone(), id);
        }
        self.formations = Formations::of(&self.staff);
        self.roll.warnings.extend(added.warnings);
        self.signals.push(Signal::C2(Body::OrderOfBattle(self.roll.clone())));
    }
}
