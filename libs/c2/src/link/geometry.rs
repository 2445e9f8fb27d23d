//! Where a task is to be done: its own locations, and the graphics that it refers to.

use std::collections::BTreeMap;

use sandtable_geo::LatLon;
use sandtable_proto::bml::Location;
use sandtable_proto::c2;

use super::Tally;
use super::units::id_key;
use crate::model::{Graphic, Role, TaskDetail};

/// The fewest corners that enclose anything.
const MIN_CORNERS: usize = 3;

pub(super) struct Graphics<'a>(BTreeMap<String, &'a Graphic>);

impl<'a> Graphics<'a> {
    pub fn new(graphics: &'a [Graphic]) -> Self {
        let labelled = graphics
            .iter()
            .rev()
            .flat_map(|g| g.labels.iter().map(move |label| (id_key(label), g)));
        Self(labelled.collect())
    }

    /// A task with its geometry and nothing else. The task's own locations outrank its graphics.
    pub fn locate(&self, detail: &TaskDetail, missing: &mut Tally) -> c2::Task {
        let mut used = Vec::new();
        for reference in &detail.graphics {
            match self.0.get(&id_key(&reference.text)) {
                Some(graphic) => used.push(*graphic),
                None => missing.add(&reference.text, &reference.place),
            }
        }
        let with_role =
            |role| used.iter().find(|graphic| graphic.role == role).map(|g| &g.points[..]);
        let own_area = Some(&detail.area[..]).filter(|area| !area.is_empty());
        let area = own_area
            .or(with_role(Role::Objective))
            .or(with_role(Role::Area).filter(|_| detail.route.is_empty()));
        let (objective, too_few) = match area.unwrap_or_default() {
            corners if corners.len() >= MIN_CORNERS => (corners, &[][..]),
            points => (&[][..], points),
        };
        let axis =
            with_role(Role::Axis).map(|points| points.iter().rev().skip(1).copied().collect());
        let route: Vec<LatLon> = Some(detail.route.clone())
            .filter(|route| !route.is_empty())
            .or(with_role(Role::Route).map(Vec::from))
            .or(axis)
            .or(with_role(Role::Point).and_then(|points| Some(vec![*points.first()?])))
            .unwrap_or_default();
        c2::Task {
            route: locations(&[&route, too_few].concat()),
            objective: locations(objective),
            phase_line: locations(with_role(Role::PhaseLine).unwrap_or_default()),
            screen_line: locations(
                with_role(Role::Screen).map_or(&[], |p| &p[usize::from(p.len() > 2)..]),
            ),
            ..c2::Task::default()
        }
    }
}

fn locations(points: &[LatLon]) -> Vec<Location> {
    points.iter().copied().map(Location::from).collect()
}
