//! Roads, water and cover as lines and areas on the Earth.

use std::collections::BTreeMap;

use sandtable_geo::LatLon;
use sandtable_terrain::Ground;

use crate::tags::Tags;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Geometry {
    Point(LatLon),
    Line(Vec<LatLon>),
    /// The outline, then the holes.
    Area(Vec<Vec<LatLon>>),
}

impl Geometry {
    /// Its runs of points.
    pub fn paths(&self) -> Vec<&[LatLon]> {
        match self {
            Self::Point(point) => vec![std::slice::from_ref(point)],
            Self::Line(points) => vec![points],
            Self::Area(rings) => rings.iter().map(Vec::as_slice).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub ground: Ground,
    pub geometry: Geometry,
    /// Whether it is a bridge, a ford or a tunnel, which need not keep clear of water.
    pub spans_water: bool,
}

/// What one file holds.
#[derive(Debug, Default)]
pub(crate) struct Features {
    pub shapes: Vec<Shape>,
    /// How many features gave shapes, by the number of their kind of ground.
    pub understood: [usize; Ground::ALL.len()],
    /// How many gave none, by their main tag.
    pub ignored: BTreeMap<String, usize>,
}

impl Features {
    /// Adds a feature of one or several parts, as its OpenStreetMap tags describe it.
    pub fn add(&mut self, tags: &Tags, parts: Vec<Geometry>) {
        let before = self.shapes.len();
        self.shapes.extend(parts.into_iter().filter_map(|part| tags.shape(part)));
        match self.shapes.get(before) {
            Some(shape) => self.understood[shape.ground as usize] += 1,
            None => *self.ignored.entry(tags.main()).or_default() += 1,
        }
    }

    pub fn has_water(&self) -> bool {
        self.shapes.iter().any(|shape| shape.ground == Ground::Water)
    }

    pub fn points(&self) -> impl Iterator<Item = LatLon> {
        self.shapes.iter().flat_map(|shape| shape.geometry.paths()).flatten().copied()
    }
}
