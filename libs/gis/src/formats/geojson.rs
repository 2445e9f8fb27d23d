//! GeoJSON with OpenStreetMap tags, parsed a feature at a time so that errors have a place.

use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, Source};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{epsg, offset_in};
use crate::crs::Crs;
use crate::features::{Features, Geometry};
use crate::tags::Tags;

const CONVERT: &str = "convert it: ogr2ogr -t_srs EPSG:4326 converted.geojson FILE";
const EXPORT: &str = "export it again as GeoJSON, with osmium export, osmtogeojson or ogr2ogr";

/// A collection or a feature.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    r#type: String,
    crs: Value,
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    properties: Value,
    tags: Value,
    geometry: Value,
}

/// Takes a collection, a feature, or several of either one after another.
pub(super) fn parse(source: &Source) -> Result<Features, Diagnostic> {
    let mut features = Features::default();
    let mut objects = serde_json::Deserializer::from_str(source.text()).into_iter::<&RawValue>();
    let first = objects.next().unwrap_or_else(|| serde_json::from_str(source.text()));
    for object in [first].into_iter().chain(objects) {
        let object = object.map_err(|error| malformed(source, source.text(), &error))?;
        for member in add(source, object.get(), &mut features)? {
            if !add(source, member.get(), &mut features)?.is_empty() {
                let error = Diagnostic::error("a collection is inside another").help(EXPORT);
                return Err(error.at(source.place(offset_in(source, member.get()))));
            }
        }
    }
    Ok(features)
}

/// Adds a feature, or returns the members of a collection.
fn add<'a>(
    source: &Source,
    text: &'a str,
    features: &mut Features,
) -> Result<Vec<&'a RawValue>, Diagnostic> {
    let object: Object =
        serde_json::from_str(text).map_err(|error| malformed(source, text, &error))?;
    let place = |error: Diagnostic| error.at(source.place(offset_in(source, text)));
    require_degrees(&object.crs).map_err(place)?;
    match (object.r#type.trim().to_lowercase().as_str(), &object.features) {
        ("featurecollection", Some(_)) => {}
        ("feature", None) => {
            let mut parts = Vec::new();
            add_parts(&object.geometry, &mut parts).map_err(place)?;
            features.add(&tags(&object), parts);
        }
        _ => {
            let message = "this is neither a GeoJSON Feature nor a FeatureCollection with features";
            return Err(place(Diagnostic::error(message).help(EXPORT)));
        }
    }
    Ok(object.features.unwrap_or_default())
}

/// The error is in `text`, which is a part of the source.
fn malformed(source: &Source, text: &str, error: &serde_json::Error) -> Diagnostic {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
    Diagnostic::error(format!("the GeoJSON is cut or malformed: {cause}"))
        .at(source.place(offset_in(source, text) + offset))
        .help("mend it there, or export it again")
}

fn require_degrees(crs: &Value) -> Result<(), Diagnostic> {
    let given = ["name", "code"].iter().find_map(|&key| crs["properties"].get(key)).unwrap_or(crs);
    let name = given.as_str().map_or_else(|| given.to_string(), String::from);
    let code = name.rsplit([':', '/']).next().unwrap_or_default();
    let is_known =
        ["CRS84", "CRS84h", "CRS83"].iter().any(|known| code.eq_ignore_ascii_case(known))
            || code.parse().ok().and_then(epsg::crs) == Some(Crs::Degrees);
    if crs.is_null() || is_known {
        return Ok(());
    }
    let message =
        format!("the coordinate system is {name}, but GeoJSON must be in degrees on WGS 84");
    Err(Diagnostic::error(message).help(CONVERT))
}

/// Exporters put tags among the properties, under `tags`, or in one string as `"key"=>"value",…`.
fn tags(feature: &Object) -> Tags {
    let properties = &feature.properties;
    let mut pairs = Vec::new();
    for holder in [
        &properties["other_tags"],
        &properties["all_tags"],
        &properties["tags"],
        &feature.tags,
        properties,
    ] {
        if let Value::Object(members) = holder {
            pairs.extend(members.iter().filter_map(|(key, value)| match value {
                Value::Bool(is_so) => Some((&key[..], if *is_so { "yes" } else { "no" })),
                _ => Some((&key[..], value.as_str()?)),
            }));
        } else if let Value::String(list) = holder {
            let listed = list.split("\",").filter_map(|pair| pair.split_once("=>"));
            pairs.extend(listed.map(|(key, value)| (unquoted(key), unquoted(value))));
        }
    }
    Tags::new(pairs)
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', ' '])
}

/// The JSON parser's limit on nesting bounds the recursion.
fn add_parts(geometry: &Value, parts: &mut Vec<Geometry>) -> Result<(), Diagnostic> {
    if geometry.is_null() {
        return Ok(());
    }
    let kind = geometry["type"].as_str().unwrap_or_default();
    let lower_case = kind.trim().to_lowercase();
    let part: fn(&Value) -> Result<Geometry, Diagnostic> = match lower_case
        .trim_start_matches("multi")
    {
        "point" => |at| position(at).map(Geometry::Point),
        "linestring" => |line| each(line, position).map(Geometry::Line),
        "polygon" => |rings| each(rings, |ring| each(ring, position)).map(Geometry::Area),
        "geometrycollection" => {
            return each(&geometry["geometries"], |member| add_parts(member, parts)).map(drop);
        }
        _ => return Err(Diagnostic::error(format!("{kind:?} is no type of geometry")).help(EXPORT)),
    };
    match &geometry["coordinates"] {
        Value::Array(nothing) if nothing.is_empty() => {}
        several if lower_case.starts_with("multi") => parts.extend(each(several, part)?),
        one => parts.push(part(one)?),
    }
    Ok(())
}

fn each<T>(
    list: &Value,
    read: impl FnMut(&Value) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    list.as_array().ok_or_else(misshapen)?.iter().map(read).collect()
}

fn position(position: &Value) -> Result<LatLon, Diagnostic> {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let (lon, lat) = number(&position[0]).zip(number(&position[1])).ok_or_else(misshapen)?;
    if lon.abs() <= 360.0 && lat.abs() <= 90.0 {
        return Ok(LatLon { lat, lon });
    }
    let message = format!("[{lon}, {lat}] is not a longitude and a latitude in degrees");
    Err(Diagnostic::error(message + ": the coordinate system is unknown").help(
        "say which it is, as in: ogr2ogr -s_srs EPSG:32632 -t_srs EPSG:4326 converted.geojson FILE",
    ))
}

fn misshapen() -> Diagnostic {
    Diagnostic::error("the feature's coordinates are not the lists of numbers that its type needs")
        .help("a Point has [longitude, latitude], a LineString a list of these, a Polygon a list of rings")
}
