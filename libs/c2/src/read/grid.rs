//! Positions in UTM and MGRS.

use mgrs_convert::{Mgrs, UtmUps};
use sandtable_geo::{LatLon, UtmZone};

/// From the south. Each is 8° high, from 80° south, but the last is 12°.
const BANDS: &str = "CDEFGHJKLMNPQRSTUVWX";
/// A position may be this many degrees outside its band, as one on a map sheet that straddles it is.
const BAND_MARGIN: f64 = 0.5;
/// The digits of an easting that is good to the metre.
const METRE_DIGITS: usize = 5;

/// The middle of the square that a reference such as `32V NM 52 86` names.
pub(super) fn mgrs(text: &str) -> Result<LatLon, String> {
    let words = Vec::from_iter(text.split_whitespace());
    let digits =
        |word: &str| word.len() - word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    if let [.., easting, northing] = words[..]
        && digits(easting) > 0
        && digits(northing) == northing.len()
        && digits(easting) != northing.len()
    {
        return Err("its easting and northing have different numbers of digits".into());
    }
    let reference = words.concat().to_uppercase();
    check_zone(&reference)?;
    to_lat_lon(reference.parse::<Mgrs>().map_err(|error| error.to_string())?.to_utmups())
}

/// The same from its parts. MSDL holds the figures as numbers, which lose their leading zeros, and gives
/// how many digits they have as the precision.
pub(super) fn mgrs_from_parts(
    square: &str,
    precision: Option<&str>,
    easting: &str,
    northing: &str,
) -> Result<LatLon, String> {
    let stated = precision
        .and_then(|text| text.parse().ok())
        .filter(|digits| (1..=METRE_DIGITS).contains(digits));
    let width = stated.filter(|&digits| digits >= easting.len().max(northing.len())).unwrap_or(0);
    if width >= easting.len().max(northing.len()) + 2 {
        return Err(format!(
            "its figures are too short for a precision of {width}; write their leading zeros, or lower that"
        ));
    }
    mgrs(&format!("{square} {easting:0>width$} {northing:0>width$}"))
}

/// `zone` is a number and a band letter, or `N`, `S`, `north` or `south` for the hemisphere.
pub(super) fn utm(zone: &str, easting: f64, northing: f64) -> Result<LatLon, String> {
    let zone = zone.replace(char::is_whitespace, "").to_uppercase();
    check_zone(&zone)?;
    let letters = zone.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = zone[..zone.len() - letters.len()]
        .parse()
        .map_err(|_| "its zone has no number from 1 to 60")?;
    let read = |is_north| {
        to_lat_lon(
            UtmUps::utm(number, is_north, easting, northing).map_err(|error| error.to_string())?,
        )
    };
    let in_band = |band: usize| {
        let (point, south) = (read(band >= BANDS.len() / 2)?, band as f64 * 8.0 - 80.0);
        let north = south + if band + 1 == BANDS.len() { 12.0 } else { 8.0 };
        match (south - BAND_MARGIN..=north + BAND_MARGIN).contains(&point.lat) {
            true => Ok(point),
            false => Err(format!(
                "its northing is at {:.1}°, but band {letters} is from {south}° to {north}°",
                point.lat
            )),
        }
    };
    match (letters, BANDS.find(letters).filter(|_| letters.len() == 1)) {
        ("N" | "NORTH", _) => read(true),
        ("S", Some(band)) if in_band(band).is_ok() => Err(format!(
            "{zone} may be band S, north of the equator, or the southern hemisphere; write \"{number} north\" or \"{number} south\""
        )),
        ("S" | "SOUTH", _) => read(false),
        (_, Some(band)) => in_band(band),
        _ => Err("its zone needs a band letter, or north or south".into()),
    }
}

fn check_zone(text: &str) -> Result<(), String> {
    match ["32X", "34X", "36X"].into_iter().find(|zone| text.starts_with(zone)) {
        Some(zone) => Err(format!("there is no zone {zone}: Svalbard has 31X, 33X, 35X and 37X")),
        None => Ok(()),
    }
}

/// With our own projection, which gives the same bits on every machine.
fn to_lat_lon(point: UtmUps) -> Result<LatLon, String> {
    let zone = UtmZone::new(point.zone(), point.is_north()).ok_or("it is on a polar grid")?;
    Ok(zone.to_lat_lon([point.easting(), point.northing()]))
}

#[cfg(test)]
mod tests {
    use mgrs_convert::Precision;

    use super::*;

    #[test]
    fn a_reference_is_the_middle_of_its_square_however_it_is_spaced() {
        let middle = utm("32V", 552_500.0, 6_686_500.0);
        for text in ["32V NM 52 86", "32VNM5286", "32 v nm 5286", "32VNM52 86"] {
            assert_eq!(mgrs(text), middle, "{text}");
        }
        assert_eq!(mgrs_from_parts("32V NM", None, "52", "86"), middle);
        assert_eq!(mgrs_from_parts("32V NM", Some("3"), "52", "860"), mgrs("32VNM052860"));
        assert!(mgrs("32V NM 521 8").unwrap_err().contains("different numbers of digits"));
    }

    #[test]
    fn places_in_the_odd_zones_and_in_the_south_come_back_where_they_were() {
        let places = [
            (60.39, 5.32, "32V"),
            (78.22, 15.63, "33X"),
            (78.9, 8.5, "31X"),
            (80.1, 31.5, "35X"),
            (80.1, 34.0, "37X"),
            (-33.9, 18.4, "34H"),
        ];
        for (lat, lon, zone) in places {
            let theirs = mgrs_convert::LatLon::new(lat, lon).unwrap();
            let (reference, grid) =
                (theirs.to_mgrs(Precision::ONE_METER).to_string(), theirs.to_utmups());
            assert!(reference.starts_with(zone));
            for found in [mgrs(&reference), utm(zone, grid.easting(), grid.northing())] {
                assert!(found.unwrap().distance(LatLon { lat, lon }) < 1.0, "{reference}");
            }
        }
        assert!(mgrs("32X NM 52 86").unwrap_err().starts_with("there is no zone 32X"));
        assert!(utm("34x", 5e5, 87e5).unwrap_err().starts_with("there is no zone 34X"));
    }

    #[test]
    fn a_letter_is_a_band_or_a_hemisphere_and_never_guessed() {
        let latitude = |zone, northing| utm(zone, 5e5, northing).map(|point| point.lat.round());
        assert_eq!(
            [latitude("32N", 66.5e5), latitude("32V", 66.5e5), latitude("32S", 66.5e5)],
            [Ok(60.0), Ok(60.0), Ok(-30.0)]
        );
        assert_eq!([latitude("32 north", 40e5), latitude("32 South", 40e5)], [Ok(36.0), Ok(-54.0)]);
        for (zone, northing, cause) in [
            ("32S", 40e5, "may be band S"),
            ("32T", 66.5e5, "band T is from 40° to 48°"),
            ("32", 66.5e5, "needs a band letter"),
        ] {
            assert!(latitude(zone, northing).unwrap_err().contains(cause), "{zone}");
        }
    }
}
