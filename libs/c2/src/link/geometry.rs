//! Where a task is to be done: its own locations, and the graphics that it refers to.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_geo::LatLon;
use sandtable_proto::bml::Location;
use sandtable_proto::c2;
use uuid::Uuid;

use super::Tally;
use crate::id_key;
use crate::model::{Documents, Graphic, Order, Reference, Role, TaskDetail};

/// The fewest corners that enclose anything.
const MIN_CORNERS: usize = 3;

pub(super) struct Graphics<'a> {
    all: &'a [Graphic],
    orders: &'a [Order],
    /// The graphics that have each label, in document order.
    by_label: BTreeMap<Uuid, Vec<usize>>,
    /// Those that a start condition names.
    report_lines: BTreeSet<usize>,
}

impl<'a> Graphics<'a> {
    pub fn new(documents: &'a Documents) -> Self {
        let (by_label, report_lines) = Default::default();
        let mut graphics =
            Self { all: &documents.graphics, orders: &documents.orders, by_label, report_lines };
        for (index, graphic) in documents.graphics.iter().enumerate() {
            for label in &graphic.labels {
                graphics.by_label.entry(id_key(label)).or_default().push(index);
            }
        }
        for (order, tasks) in documents.orders.iter().map(|order| &order.tasks).enumerate() {
            let details = tasks.iter().filter_map(|task| task.detail.as_ref().ok());
            for condition in details.flat_map(|detail| &detail.dependencies) {
                graphics.report_lines.extend(graphics.find(&condition.task, order));
            }
        }
        graphics
    }

    /// The index of the graphic that a task means. Of several with that label its own order's counts, or
    /// else the latest that has been issued.
    pub fn find(&self, reference: &Reference, order: usize) -> Option<usize> {
        let labelled = self.by_label.get(&id_key(&reference.text))?;
        let own = labelled.iter().find(|&&index| self.all[index].order == Some(order));
        let issued = |index: &&usize| self.orders[self.all[**index].order?].issued;
        let known =
            labelled.iter().rev().filter(|index| issued(index) <= self.orders[order].issued);
        own.or(known.max_by_key(issued)).copied()
    }

    /// A graphic as a line, unless it is a point. An area gives its outline.
    pub fn line(&self, index: usize) -> Option<c2::Line> {
        let Graphic { labels, points, role, .. } = &self.all[index];
        let closing = points.first().filter(|_| matches!(role, Role::Area | Role::Objective));
        (points.len() > 1).then(|| c2::Line {
            name: labels.last().cloned().unwrap_or_default(),
            points: points.iter().chain(closing).map(|&point| point.into()).collect(),
        })
    }

    /// The boundaries that are part of an order.
    pub fn boundaries_of(&self, order: usize) -> Vec<c2::Line> {
        let own = (0..self.all.len()).filter(|&index| self.all[index].order == Some(order));
        self.boundaries(own)
    }

    fn boundaries(&self, among: impl Iterator<Item = usize>) -> Vec<c2::Line> {
        let boundaries = among.filter(|&index| self.all[index].role == Role::Boundary);
        boundaries.filter_map(|index| self.line(index)).collect()
    }

    /// A task with its geometry and nothing else. The task's own locations outrank its graphics, and a
    /// line that starts another task is a phase line only if there is no other.
    pub fn locate(&self, detail: &TaskDetail, order: usize, missing: &mut Tally) -> c2::Task {
        let mut indices = Vec::new();
        for reference in &detail.graphics {
            match self.find(reference, order) {
                Some(index) => indices.push(index),
                None => missing.add(&reference.text, &reference.place),
            }
        }
        indices.sort_by_key(|index| self.report_lines.contains(index));
        let used: Vec<&Graphic> = indices.iter().map(|&index| &self.all[index]).collect();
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
        let name_of = |points: &[LatLon]| {
            let graphic =
                used.iter().find(|graphic| !points.is_empty() && graphic.points == points);
            graphic.and_then(|graphic| graphic.labels.last()).cloned().unwrap_or_default()
        };
        c2::Task {
            objective_name: name_of(objective),
            phase_line_name: name_of(with_role(Role::PhaseLine).unwrap_or_default()),
            route: locations(&[&route, too_few].concat()),
            objective: locations(objective),
            phase_line: locations(with_role(Role::PhaseLine).unwrap_or_default()),
            screen_line: locations(
                with_role(Role::Screen).map_or(&[], |p| &p[usize::from(p.len() > 2)..]),
            ),
            boundaries: self.boundaries(indices.into_iter()),
            ..c2::Task::default()
        }
    }
}

fn locations(points: &[LatLon]) -> Vec<Location> {
    points.iter().copied().map(Location::from).collect()
}
