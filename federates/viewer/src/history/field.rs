//! What the command agents and the CGF say to each other, in Low-level BML.

use sandtable_fom::rpr::EntityType;
use sandtable_geo::Vec2;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, contact, task_status};

use super::{History, Platoon, Side, Sighting, Vehicle};

/// An enemy that is seen within so many metres of where one was believed to be is taken for that one.
const CONFIRMING_M: f64 = 1000.0;

impl History {
    pub(super) fn overhear(&mut self, force: u32, body: Body, time: f64) {
        let plane = self.theatre.plane;
        match body {
            Body::CreateAggregate(order) => self.create(force, order, time),
            Body::SpotReport(report) => self.take_spot_report(force, &report, time),
            Body::MoveAlongRoute(order)
                if let Some(platoon) = self.platoon(force, &order.aggregate) =>
            {
                platoon
                    .routes
                    .push(time, order.route.iter().map(|&at| plane.project(at)).collect());
            }
            Body::Wait(bml::Wait { aggregate, .. })
                if let Some(platoon) = self.platoon(force, &aggregate) =>
            {
                platoon.routes.push(time, Vec::new());
            }
            Body::TaskStatus(status)
                if matches!(
                    status.state(),
                    task_status::State::Completed | task_status::State::Failed
                ) && let Some(platoon) = self.platoon(force, &status.aggregate) =>
            {
                platoon.routes.push(time, Vec::new());
            }
            Body::FiredUpon(report)
                if let Some(platoon) = self.platoon(force, &report.aggregate) =>
            {
                platoon.fired_upon.push(time, ());
            }
            Body::ForceAssessment(report)
                if let Some(platoon) = self.platoon(force, &report.aggregate) =>
            {
                platoon.supplies.push(time, report);
            }
            _ => {}
        }
    }

    fn platoon(&mut self, force: u32, aggregate: &str) -> Option<&mut Platoon> {
        let side = self.sides.get_mut(&force)?;
        side.platoons.get_mut(*side.by_aggregate.get(aggregate)?)
    }

    fn create(&mut self, force: u32, order: bml::CreateAggregate, time: f64) {
        let (place, side) =
            (self.theatre.plane.project(order.location.unwrap_or_default()), self.side(force));
        let vehicle = |it: bml::Entity| Vehicle {
            name: it.name,
            entity_type: EntityType(it.entity_type),
            ..Vehicle::default()
        };
        let vehicles = order.entities.into_iter().map(vehicle).collect();
        let mut platoon = Platoon {
            name: order.name,
            heading: order.heading_degrees,
            vehicles,
            ..Platoon::default()
        };
        platoon.path.fix(time, place, Vec2::ZERO, platoon.heading);
        side.by_aggregate.insert(platoon.name.clone(), side.platoons.len());
        side.platoons.push(platoon);
    }

    fn take_spot_report(&mut self, force: u32, report: &bml::SpotReport, time: f64) {
        let (plane, side) = (self.theatre.plane, self.side(force));
        let (mut found, mut destroyed) = (Vec::new(), Vec::new());
        for contact in &report.contacts {
            let track = side.tracks.entry(contact.track).or_default();
            match contact.state() {
                contact::State::Seen => track.watchers.insert(report.aggregate.clone()),
                _ => track.watchers.remove(&report.aggregate),
            };
            let before = track.sightings.last().copied();
            let is_stale = contact.state() == contact::State::Lost;
            // The more that is known of a type, the more of its bytes are set.
            let entity_type =
                EntityType(contact.entity_type.max(before.map_or(0, |it| it.entity_type.0)));
            let place = before
                .filter(|_| is_stale)
                .map_or(plane.project(contact.location.unwrap_or_default()), |it| it.place);
            let is_destroyed = contact.state() == contact::State::Destroyed;
            if before.is_some_and(|it| it.is_destroyed || (is_stale && !track.watchers.is_empty()))
            {
                continue;
            }
            track
                .sightings
                .push(time, Sighting { place, entity_type, is_in_sight: !is_stale, is_destroyed });
            found.extend(before.is_none().then_some(entity_type));
            destroyed.extend(is_destroyed.then_some(entity_type));
            side.outdate_beliefs(place, CONFIRMING_M, time);
        }
        for (types, words) in [(found, "sees {}"), (destroyed, "sees {} destroyed")] {
            if let (false, Some(unit)) = (types.is_empty(), self.unit_of(force, &report.aggregate))
            {
                let words = words.replace("{}", &self.count(types));
                self.side(force).log(time, "contact", &unit, &words);
            }
        }
    }

    /// Takes the names of the vehicles that a platoon has left.
    pub(super) fn take_survivors(&mut self, force: u32, index: usize, names: &[String], time: f64) {
        let platoon = &mut self.side(force).platoons[index];
        let (centre, mut lost) = (platoon.path.reckon(time), Vec::new());
        for vehicle in
            platoon.vehicles.iter_mut().filter(|it| it.lost.is_none() && !names.contains(&it.name))
        {
            vehicle.lost = vehicle.path.reckon(time).or(centre).map(|(place, _)| (time, place));
            lost.push(vehicle.entity_type);
        }
        let aggregate = platoon.name.clone();
        if let (false, Some(unit)) = (lost.is_empty(), self.unit_of(force, &aggregate)) {
            let left = if names.is_empty() {
                "is destroyed".into()
            } else {
                format!("has {} left", names.len())
            };
            let words = format!("loses {}, and {left}", self.count(lost));
            self.side(force).log(time, "loss", &unit, &words);
        }
    }

    fn unit_of(&self, force: u32, aggregate: &str) -> Option<String> {
        let side = self.sides.get(&force)?;
        Some(side.units[side.platoons[*side.by_aggregate.get(aggregate)?].unit?].id.clone())
    }
}

impl Side {
    /// Newer word of an enemy takes the place of what was believed near it.
    pub(super) fn outdate_beliefs(&mut self, place: Vec2, within_m: f64, time: f64) {
        let near = self.beliefs.iter_mut().filter(|it| it.place.distance(place) < within_m);
        near.for_each(|belief| _ = belief.until.get_or_insert(time));
    }
}
