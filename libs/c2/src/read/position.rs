use std::ops::RangeInclusive;

use sandtable_geo::{Geocentric, LatLon};
use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

/// How far from the centre of the Earth a geocentric position can sensibly be, in metres.
const NEAR_THE_SURFACE: RangeInclusive<f64> = 6_300_000.0..=6_500_000.0;

/// Every position inside an element, in document order.
pub(super) fn all(within: Element) -> Result<Vec<LatLon>, Diagnostic> {
    within.descendants().filter_map(|element| position(element).transpose()).collect()
}

/// The first position inside an element.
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
    match (element.name(), ["X", "Y", "Z"].map(|axis| part(&[axis]))) {
        ("GCC", [Some(x), Some(y), Some(z)]) => {
            let point = Geocentric([number(x)?, number(y)?, number(z)?]);
            if !NEAR_THE_SURFACE.contains(&point.length()) {
                return Err(element.error("this geocentric position is nowhere near the ground"));
            }
            Ok(Some(point.to_lat_lon()))
        }
        (system @ ("GCC" | "MGRS" | "UTM"), _)
            if element.children().any(|c| !c.text().is_empty()) =>
        {
            Err(element
                .error(format!("this {system} position cannot be read"))
                .help("give it as GDC, with a Latitude and a Longitude"))
        }
        _ => Ok(None),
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

/// A comma can only be a decimal one here, since degrees have no thousands and metres have several.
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
