//! The model, and the order of things in a frame. It uses no chance.

mod assessment;
mod attrition;
mod march;
mod neighbours;
mod orders;
mod platoon;
mod sight;
mod sightlines;
mod spot_reports;
mod task;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_battlespace::{AggregateView, FRAME, Landscape};
use sandtable_equipment::Equipment;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::Formation;
use sandtable_proto::bml::message::Body;

use self::platoon::Platoon;
use self::sightlines::Sightlines;
use self::spot_reports::Tracks;

/// A message, and the force that it is for.
type Report = (u32, Body);

/// Every platoon of every force. Give it the orders that have come, play a frame, and play the next
/// when more orders come or at [`Battle::next_frame`].
pub struct Battle {
    equipment: Equipment,
    landscape: Landscape,
    /// In order of creation. None is ever removed, so an index stands for one.
    platoons: Vec<Platoon>,
    by_name: BTreeMap<String, usize>,
    /// By force.
    enemies: BTreeMap<u32, Vec<u32>>,
    /// In order, the platoons that have contacts, or have had some in this frame.
    observers: Vec<usize>,
    sightlines: Sightlines,
    tracks: Tracks,
    /// The end of the frame that is being played, or was played last.
    time: LogicalTime,
    /// Whether another scan could find something.
    is_worth_scanning: bool,
    reports: Vec<Report>,
}

impl Battle {
    /// One with no platoons yet.
    pub fn new(equipment: Equipment, landscape: Landscape) -> Self {
        Self {
            equipment,
            landscape,
            platoons: Vec::new(),
            by_name: BTreeMap::new(),
            enemies: BTreeMap::new(),
            observers: Vec::new(),
            sightlines: Sightlines::default(),
            tracks: Tracks::default(),
            time: LogicalTime::ZERO,
            is_worth_scanning: false,
            reports: Vec::new(),
        }
    }

    /// Plays the second from `start`, and returns each report with the force that it is for.
    pub fn play_frame(&mut self, start: LogicalTime) -> Vec<(u32, Body)> {
        self.time = start + FRAME;
        let [scan_is_due, assessment_is_due] = [sight::SCAN, assessment::PERIOD]
            .map(|period| start.next_multiple(period) <= self.time);
        self.march();
        self.keep_contact(scan_is_due);
        if scan_is_due {
            self.scan();
        }
        self.exchange_fire();
        self.send_spot_reports();
        self.end_tasks();
        self.send_assessments(assessment_is_due);
        self.is_worth_scanning |= self.is_astir();
        std::mem::take(&mut self.reports)
    }

    /// The start of the next frame in which anything can happen without a new order.
    pub fn next_frame(&self) -> LogicalTime {
        if self.is_astir() {
            return self.time;
        }
        let next = |period| self.time.next_multiple(period);
        let assessments = self.platoons.iter().filter(|platoon| platoon.has_unreported_use);
        let events = (self.platoons.iter().filter_map(Platoon::waits_until))
            .chain(assessments.map(|_| next(assessment::PERIOD)))
            .chain(self.is_worth_scanning.then(|| next(sight::SCAN)));
        let frame_before = |event: LogicalTime| self.time + event.since(self.time + FRAME);
        events.min().map_or(LogicalTime::NEVER, frame_before)
    }

    /// The vehicles that an aggregate has left, in the real numbers that it fights with.
    pub fn strength(&self, aggregate: &str) -> Option<f64> {
        let platoon = &self.platoons[*self.by_name.get(aggregate)?];
        Some(platoon.elements.iter().map(|element| element.strength).sum())
    }

    pub(crate) fn landscape(&self) -> &Landscape {
        &self.landscape
    }

    pub(crate) fn views(
        &self,
    ) -> impl Iterator<Item = AggregateView<'_, impl Iterator<Item = &str>>> {
        self.platoons.iter().map(|platoon| AggregateView {
            name: &platoon.name,
            marking: &platoon.marking,
            force: platoon.force,
            motion: platoon.motion,
            formation: Formation::Line,
            strength: platoon.vehicles,
            vehicles: platoon.living().flat_map(|element| element.survivors()),
        })
    }

    /// Whether any platoon moved or fired in the last frame.
    fn is_astir(&self) -> bool {
        let now = Some(self.time);
        self.platoons.iter().any(|platoon| platoon.moved == now || platoon.fired == now)
    }
}

/// Whether something last happened less than `span` before `now`.
fn is_within(span: Duration, then: Option<LogicalTime>, now: LogicalTime) -> bool {
    then.is_some_and(|then| now.since(then) < span)
}
