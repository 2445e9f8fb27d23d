//! What OpenStreetMap's tags mean for vehicles.

use std::collections::BTreeMap;

use sandtable_terrain::Ground;

use crate::features::{Geometry, Shape};

/// The values of `highway` that vehicles can use, each also with `_link`.
const ROADS: &str = "motorway trunk primary secondary tertiary unclassified residential \
                     living_street service track road busway";
/// The values of `waterway` for lines that stop vehicles. Streams and ditches do not.
const RIVERS: &str = "river canal tidal_channel";

/// A key, its values, and the ground of an area so tagged. The first that fits counts.
const AREAS: [(&str, &str, Ground); 8] = [
    ("natural", "water bay strait", Ground::Water),
    ("waterway", "riverbank dock", Ground::Water),
    ("landuse", "reservoir basin", Ground::Water),
    ("natural", "wetland marsh mud", Ground::Swamp),
    ("natural", "wood", Ground::Forest),
    ("landuse", "forest", Ground::Forest),
    ("landcover", "trees", Ground::Forest),
    ("landuse", "residential commercial industrial retail farmyard", Ground::Buildings),
];

/// The keys that say what a feature is.
const MAIN_KEYS: [&str; 6] = ["highway", "waterway", "natural", "landuse", "building", "landcover"];

/// A feature's tags.
#[derive(Debug, Default)]
pub(crate) struct Tags(BTreeMap<String, String>);

impl Tags {
    /// Takes them in any case, and leaves out those with empty values.
    pub fn new<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let plain = |text: &str| text.trim().to_lowercase();
        let pairs = pairs.into_iter().map(|(key, value)| (plain(key), plain(value)));
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    /// What a geometry with these tags does to the ground, if anything.
    pub fn shape(&self, geometry: Geometry) -> Option<Shape> {
        let (ground, geometry) = match geometry {
            Geometry::Point(_) => (self.has("building").then_some(Ground::Buildings)?, geometry),
            Geometry::Line(ref points) => match self.line() {
                Some(ground) => (ground, geometry),
                None if points.len() > 3 && points.first() == points.last() => {
                    (self.area()?, Geometry::Area(vec![points.clone()]))
                }
                // A piece of a river's bank stops vehicles though it encloses nothing.
                None => (self.area().filter(|&ground| ground == Ground::Water)?, geometry),
            },
            Geometry::Area(rings) => match (self.area(), self.line()) {
                // Some converters make a polygon of every closed way, ring roads included.
                (None, Some(Ground::Road)) if !self.has("area") => {
                    (Ground::Road, Geometry::Line(rings.into_iter().next()?))
                }
                (None, _) if self.is("natural", "coastline") => {
                    (Ground::Water, Geometry::Line(rings.into_iter().next()?))
                }
                (area, line) => (area.or(line)?, Geometry::Area(rings)),
            },
        };
        let spans_water = ["bridge", "ford", "tunnel"].iter().any(|key| self.has(key));
        Some(Shape { ground, geometry, spans_water })
    }

    /// The tag that says best what the feature is.
    pub fn main(&self) -> String {
        let tag = MAIN_KEYS.iter().find_map(|&key| self.0.get_key_value(key));
        let tunnel = if self.has("tunnel") { " in a tunnel" } else { "" };
        tag.map_or("with no known key".into(), |(key, value)| format!("{key}={value}{tunnel}"))
    }

    fn line(&self) -> Option<Ground> {
        let is_river = self.is("waterway", RIVERS) && !self.has("tunnel");
        if self.is("highway", ROADS) {
            Some(Ground::Road)
        } else {
            (is_river || self.is("natural", "coastline")).then_some(Ground::Water)
        }
    }

    fn area(&self) -> Option<Ground> {
        let listed = AREAS.iter().find(|(key, values, _)| self.is(key, values));
        if self.has("building") { Some(Ground::Buildings) } else { listed.map(|row| row.2) }
    }

    fn is(&self, key: &str, values: &str) -> bool {
        let value = self.0.get(key).map(|value| value.trim_end_matches("_link"));
        values.split(' ').any(|listed| Some(listed) == value)
    }

    fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| value != "no")
    }
}
