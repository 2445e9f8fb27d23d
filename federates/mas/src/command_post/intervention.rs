//! Carries out what an instructor does to a side. The agents are not asked, and cope with what they find.

use sandtable_battlespace::{Aggregates, FRAME, Signal};
use sandtable_cxbr::AgentId;
use sandtable_geo::Vec2;
use sandtable_proto::bml::DestroyAggregate;
use sandtable_proto::bml::message::Body;
use sandtable_proto::c2::intervention::Act;

use super::CommandPost;
use crate::battle::World;

impl CommandPost {
    pub(super) fn suffer(&mut self, act: Act, aggregates: &Aggregates) {
        // The order takes a frame to reach the CGF, and its outcome another to come back.
        self.look_again = self.staff.world.now + 2 * FRAME;
        match act {
            Act::Reveal(revealed) => {
                let World { picture, plane, tables, .. } = &mut self.staff.world;
                picture.brief(&revealed.intelligence, plane, tables);
            }
            Act::Destroy(unit) => {
                for (aggregate, _) in self.platoons_of(&unit) {
                    self.signals
                        .push(Signal::Bml(Body::DestroyAggregate(DestroyAggregate { aggregate })));
                }
            }
            Act::Move(order) => {
                let to = self.staff.world.plane.project(order.location.unwrap_or_default());
                self.shift(&order.unit, to, aggregates);
            }
        }
    }

    fn shift(&mut self, unit: &str, to: Vec2, aggregates: &Aggregates) {
        let World { plane, now, .. } = self.staff.world;
        let locate = |(name, agent): (String, AgentId)| {
            let aggregate = aggregates.get(&name).filter(|it| !it.vehicles.is_empty())?;
            Some((agent, plane.project_geocentric(aggregate.location(now)?)))
        };
        let places = Vec::from_iter(self.platoons_of(unit).into_iter().filter_map(locate));
        let centre = Vec2::centre(places.iter().map(|&(_, place)| place)).unwrap_or_default();
        for (agent, place) in places {
            if let Some(cgf) = &mut self.staff.agency.state_mut(agent).cgf {
                self.signals
                    .extend(cgf.place(to + (place - centre), &plane).into_iter().map(Signal::Bml));
            }
        }
    }

    /// The aggregate and the agent of each platoon that is a unit or is below it.
    fn platoons_of(&self, unit: &str) -> Vec<(String, AgentId)> {
        let is_part = |agent: AgentId| {
            let mut chain = std::iter::successors(Some(self.staff.unit(agent)), |it| it.superior());
            chain.any(|above| above.state().id == unit)
        };
        let parts = self.platoons.iter().filter(|&(_, &agent)| is_part(agent));
        let mut parts = Vec::from_iter(parts.map(|(name, &agent)| (name.clone(), agent)));
        parts.sort();
        parts
    }
}
