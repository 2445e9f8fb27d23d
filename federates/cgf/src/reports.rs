//! Turns what happens in the world into Low-level BML for the side that it happens to.

use std::collections::BTreeMap;

use sandtable_geo::Plane;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::State;
use sandtable_proto::bml::{Contact, FiredUpon, SpotReport, TaskStatus};

use crate::world::{Event, Sighting, World};

#[derive(Default)]
pub(crate) struct Reporter {
    /// For each force, the track number of each vehicle that it has seen.
    tracks: BTreeMap<u32, BTreeMap<usize, u32>>,
}

impl Reporter {
    /// The force that is to hear of an event, and what it is told.
    pub fn report(&mut self, event: &Event, world: &World, plane: &Plane) -> Option<(u32, Body)> {
        let (Event::Arrived { platoon, .. }
        | Event::WipedOut { platoon, .. }
        | Event::Spotted { platoon, .. }
        | Event::FiredUpon { platoon }) = event
        else {
            return None;
        };
        let (force, aggregate) =
            (world.platoons[*platoon].force, world.platoons[*platoon].name.clone());
        let status = |aggregate, task, state: State, reason: &str| {
            Body::TaskStatus(TaskStatus {
                aggregate,
                task,
                state: state.into(),
                reason: reason.into(),
            })
        };
        let body = match event {
            Event::Arrived { task, .. } => status(aggregate, *task, State::Completed, ""),
            Event::WipedOut { task, .. } => {
                status(aggregate, *task, State::Failed, "no vehicle is left")
            }
            Event::Spotted { sightings, .. } => {
                let contacts =
                    sightings.iter().map(|seen| self.contact(force, seen, world, plane)).collect();
                Body::SpotReport(SpotReport { aggregate, contacts })
            }
            _ => Body::FiredUpon(FiredUpon { aggregate }),
        };
        Some((force, body))
    }

    fn contact(
        &mut self,
        force: u32,
        sighting: &Sighting,
        world: &World,
        plane: &Plane,
    ) -> Contact {
        let tracks = self.tracks.entry(force).or_default();
        let next = tracks.len() as u32 + 1;
        let vehicle = &world.vehicles[sighting.vehicle];
        Contact {
            track: *tracks.entry(sighting.vehicle).or_insert(next),
            state: sighting.state.into(),
            force: world.platoons[vehicle.platoon].force,
            entity_type: world.type_of(vehicle).entity_type.0,
            location: Some(plane.to_lat_lon(sighting.position).into()),
        }
    }
}
