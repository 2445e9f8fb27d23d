//! A synchronisation point closes once, for all, and not before all have achieved it.

use std::collections::{BTreeMap, BTreeSet};

use super::stance::follow;
use crate::network::{Event, Run};
use crate::tally::Reached;

/// The seats that have a part in a point, by how far they have got.
#[derive(Debug, Default)]
struct Progress {
    invited: BTreeSet<usize>,
    announced: BTreeSet<usize>,
    achieved: BTreeSet<usize>,
    is_closed: bool,
}

pub fn check(run: &Run, reached: &mut Reached) {
    let mut points = BTreeMap::<String, Progress>::new();
    follow(run, |stances, event| match event {
        Event::Answer(seat, answer) => {
            for point in &answer.register_points {
                let is_named = |seat: usize| point.federates.iter().any(|n| n == run.seats[seat]);
                let is_invited = |&seat: &usize| {
                    let takes_part = stances[seat].is_present && !stances[seat].timing.watcher;
                    takes_part && (point.federates.is_empty() || is_named(seat))
                };
                let invited = (0..stances.len()).filter(is_invited).collect();
                points.insert(point.label.clone(), Progress { invited, ..Progress::default() });
            }
            for achievement in &answer.achieve_points {
                let point = points.get_mut(&achievement.label).unwrap();
                point.announced.remove(seat);
                point.achieved.insert(*seat);
            }
        }
        Event::Turn(seat, frame) => {
            for notice in &frame.points {
                let point = points.get_mut(&notice.label).unwrap();
                point.invited.remove(seat);
                let is_in_order = match notice.synchronised {
                    true => point.invited.union(&point.announced).all(|&s| !stances[s].is_present),
                    false => !point.is_closed && point.announced.insert(*seat),
                };
                assert!(is_in_order, "{notice:?} for seat {seat} does not fit {point:?}");
                assert_eq!(point.achieved.remove(seat), notice.synchronised);
                point.is_closed |= notice.synchronised;
                reached.note("a synchronised point", notice.synchronised);
            }
            assert!(points.values().all(|point| !point.invited.contains(seat)), "{points:?}");
        }
        _ => {}
    });
}
