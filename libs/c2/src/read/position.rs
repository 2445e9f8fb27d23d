use std::ops::RangeInclusive;

use sandtable_geo::{Geocentric, LatLon};
use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::grid;

/// How far from the centre of the Earth a geocentric position can sensibly be, in metres.
const NEAR_THE_SURFACE: RangeInclusive<f64> = 6_300_000.0..=6_500_000.0;

/// Every position that an element is or holds, in document order.
pub(super) fn all(within: Element) -> Result<Vec<LatLon>, Diagnostic> {
    let mut found = Vec::from_iter(position(within)?);
    for child in within.children() {
        // MSDL says which of the systems beside each other counts.
        let choice =
            child.child_text("CoordinateChoice").and_then(|name| child.find(&name.to_uppercase()));
        match choice.map(position).transpose()?.flatten() {
            Some(chosen) => found.push(chosen),
            None => found.extend(all(child)?),
        }
    }
    Ok(found)
}

/// The first of those.
pub(super) fn first(within: Option<Element>) -> Result<Option<LatLon>, Diagnostic> {
    Ok(within.map(all).transpose()?.and_then(|positions| positions.first().copied()))
}

/// The position that an element is, going by what it holds and not by its name, which varies. One
/// whose parts are all empty is no position.
pub(super) fn position(element: Element) -> Result<Option<LatLon>, Diagnostic> {
    let part = |names: &[&str]| {
        element.children().find(|c| names.contains(&c.name()) && !c.text().is_empty())
    };
    // Some systems write the second spelling.
    match (part(&["Latitude"]), part(&["Longitude", "Longigude"])) {
        (Some(lat), Some(lon)) => {
            return Ok(Some(LatLon { lat: degrees(lat, 90.0)?, lon: degrees(lon, 180.0)? }));
        }
        (Some(half), None) | (None, Some(half)) => {
            return Err(half.error("this position needs both a Latitude and a Longitude"));
        }
        (None, None) => {}
    }
    let system = element.name();
    let is_filled =
        || !element.text().is_empty() || element.children().any(|child| !child.text().is_empty());
    if !(["GCC", "MGRS", "UTM"].contains(&system) && is_filled()) {
        return Ok(None);
    }
    // MSDL puts the system's name before each part's.
    let part = |name: &str| part(&[name, &format!("{system}{name}")]);
    let needed = |name| {
        part(name).ok_or_else(|| element.error(format!("this {system} position has no {name}")))
    };
    let point = match system {
        "GCC" => {
            let point =
                Geocentric([metres(needed("X")?)?, metres(needed("Y")?)?, metres(needed("Z")?)?]);
            NEAR_THE_SURFACE
                .contains(&point.length())
                .then(|| point.to_lat_lon())
                .ok_or("it is nowhere near the ground".into())
        }
        "UTM" => grid::utm(
            needed("GridZone")?.text(),
            metres(needed("Easting")?)?,
            metres(needed("Northing")?)?,
        ),
        _ if !element.text().is_empty() => grid::mgrs(element.text()),
        _ => {
            let square = format!("{} {}", needed("GridZone")?.text(), needed("GridSquare")?.text());
            let precision = part("Precision").map(Element::text);
            grid::mgrs_from_parts(
                &square,
                precision,
                needed("Easting")?.text(),
                needed("Northing")?.text(),
            )
        }
    };
    point
        .map(Some)
        .map_err(|cause| element.error(format!("this {system} position cannot be read: {cause}")))
}

/// Unlike degrees, metres may have thousands, so `650,000` could be two numbers.
pub(super) fn metres(element: Element) -> Result<f64, Diagnostic> {
    let text = element.text().trim_start_matches(['-', '+']);
    match text.split_once(',') {
        Some((whole, part)) if whole.len() <= 3 && whole != "0" && part.len() == 3 => Err(element
            .error(format!(
                "the comma in {} {:?} may mark decimals or thousands",
                element.name(),
                element.text()
            ))
            .help("use a point for decimals, and nothing for thousands")),
        _ => number(element),
    }
}

fn degrees(element: Element, limit: f64) -> Result<f64, Diagnostic> {
    match number(element)? {
        degrees if degrees.abs() <= limit => Ok(degrees),
        other => {
            Err(element.error(format!("{} {other} is beyond ±{limit} degrees", element.name())))
        }
    }
}

/// One comma is a decimal one.
pub(super) fn number(element: Element) -> Result<f64, Diagnostic> {
    let number = element.text().replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse::<f64>();
    number.ok().filter(|number| number.is_finite()).ok_or_else(|| {
        element.error(format!("{} {:?} is not a number", element.name(), element.text()))
    })
}

/// The number in an element that may be missing or empty.
pub(super) fn optional_number(element: Option<Element>) -> Result<Option<f64>, Diagnostic> {
    element.filter(|element| !element.text().is_empty()).map(number).transpose()
}
