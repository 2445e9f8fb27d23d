//! Synchronisation points.

use std::collections::BTreeSet;

use sandtable_proto::rti::{PointAchievement, PointNotice, PointRegistration, Up};

use super::Core;

/// Also bounds the announcements that can wait for a federate.
const MAX_OPEN_POINTS: usize = 1024;

/// A point that not all have achieved.
pub(super) struct Point {
    announcement: PointNotice,
    /// Whether those who join must achieve it too.
    is_for_all: bool,
    pub outstanding: BTreeSet<u32>,
    pub achieved: BTreeSet<u32>,
    failed: BTreeSet<String>,
}

impl Core {
    pub(super) fn check_points(&self, handle: u32, turn: &Up) -> Result<(), String> {
        if self.points.len() + turn.register_points.len() > MAX_OPEN_POINTS {
            return Err(format!(
                "it opened a synchronisation point beyond the {MAX_OPEN_POINTS} allowed"
            ));
        }
        for PointRegistration { label, federates, .. } in &turn.register_points {
            if let Some(name) = federates.iter().find(|name| self.handle_of(name).is_none()) {
                return Err(format!(
                    "its synchronisation point {label:?} is for {name:?}, who is unknown"
                ));
            }
        }
        for PointAchievement { label, .. } in &turn.achieve_points {
            let is_new = || turn.register_points.iter().any(|point| point.label == *label);
            let is_due = |point: &Point| point.outstanding.contains(&handle);
            if !self.points.get(label).map_or_else(is_new, is_due) {
                return Err(format!("it achieved {label:?}, which is no open point of its own"));
            }
        }
        Ok(())
    }

    pub(super) fn register_point(&mut self, registration: PointRegistration) {
        let PointRegistration { label, tag, federates } = registration;
        if self.points.contains_key(&label) {
            return;
        }
        let named = federates.iter().filter_map(|name| self.handle_of(name));
        let mut point = Point {
            announcement: PointNotice { label: label.clone(), tag, ..PointNotice::default() },
            is_for_all: federates.is_empty(),
            outstanding: named
                .filter(|&handle| !self.federates[handle as usize].has_left())
                .collect(),
            achieved: BTreeSet::new(),
            failed: BTreeSet::new(),
        };
        for (handle, federate) in (0..).zip(&mut self.federates).filter(|(_, f)| f.has_entered()) {
            federate.stay.queue.points.extend(point.involve(handle, federate.stay.watcher));
        }
        self.points.insert(label, point);
        self.close_points();
    }

    pub(super) fn achieve_point(&mut self, handle: u32, achievement: PointAchievement) {
        if let Some(point) = self.points.get_mut(&achievement.label)
            && point.outstanding.remove(&handle)
        {
            point.achieved.insert(handle);
            if achievement.failed {
                point.failed.insert(self.catalogue.federates[handle as usize].clone());
            }
            self.close_points();
        }
    }

    pub(super) fn announce_open_points(&mut self, handle: u32) {
        let stay = &mut self.federates[handle as usize].stay;
        for point in self.points.values_mut() {
            stay.queue.points.extend(point.involve(handle, stay.watcher));
        }
        self.close_points();
    }

    /// One that the start still waits for is to come back, and keeps its part.
    pub(super) fn excuse_from_points(&mut self, handle: u32) {
        if self.federates[handle as usize].delays_start() {
            return;
        }
        for point in self.points.values_mut() {
            point.outstanding.remove(&handle);
            point.achieved.remove(&handle);
        }
        self.close_points();
    }

    /// Closes each point that nobody is outstanding for. Before the start, some may be yet to come.
    pub(super) fn close_points(&mut self) {
        let is_done = |_: &String, point: &mut Point| self.started && point.outstanding.is_empty();
        for (_, point) in self.points.extract_if(.., is_done) {
            let failed = point.failed.into_iter().collect();
            let notice = PointNotice { synchronised: true, failed, ..point.announcement };
            for handle in point.achieved {
                self.federates[handle as usize].stay.queue.points.push(notice.clone());
            }
        }
    }
}

impl Point {
    /// Counts in a federate that has entered, and returns its announcement if it is to have one.
    fn involve(&mut self, handle: u32, is_watcher: bool) -> Option<PointNotice> {
        if is_watcher {
            self.outstanding.remove(&handle);
        } else if self.is_for_all {
            self.outstanding.insert(handle);
        }
        self.outstanding.contains(&handle).then(|| self.announcement.clone())
    }
}
