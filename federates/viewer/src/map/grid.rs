//! The MGRS grid, and what is under the cursor.

use mgrs_convert::Precision;
use sandtable_geo::{LatLon, UtmZone, Vec2};
use serde_json::{Value, json};

use super::Theatre;

/// At most about so many lines cross a view.
const MAX_LINES: f64 = 36.0;
/// A line is drawn through so many points, since it bends on the plane.
const POINTS: u32 = 5;

/// Such as `34W FC 04210 41800`.
pub(crate) fn reference(LatLon { lat, lon }: LatLon) -> String {
    let place =
        mgrs_convert::LatLon::new(lat, lon).map(|it| it.to_mgrs(Precision::ONE_METER).to_string());
    let text = place.unwrap_or_default().replace(' ', "");
    match text.len().checked_sub(12) {
        Some(zone) => [0..zone, zone..zone + 2, zone + 2..zone + 7, zone + 7..zone + 12]
            .map(|it| &text[it])
            .join(" "),
        None => text,
    }
}

pub(crate) fn probe(theatre: &Theatre, at: Vec2) -> Value {
    let place = theatre.plane.to_lat_lon(at);
    let ground =
        theatre.terrain.as_ref().and_then(|it| Some((it.height_at(at).round(), it.ground_at(at)?)));
    let (height, cover) =
        ground.map(|(height, cover)| (height, format!("{cover:?}").to_lowercase())).unzip();
    json!({ "mgrs": reference(place), "lat": place.lat, "lon": place.lon, "height": height, "cover": cover })
}

/// The lines within `radius` metres of a point, all in that point's zone, with their principal digits.
pub(crate) fn lines(theatre: &Theatre, centre: Vec2, radius: f64) -> Value {
    let middle = theatre.plane.to_lat_lon(centre);
    let grid = mgrs_convert::LatLon::new(middle.lat, middle.lon).map(|it| it.to_utmups());
    let zone = grid.ok().and_then(|grid| UtmZone::new(grid.zone(), grid.is_north()));
    let spacing = [1e3, 1e4, 1e5].into_iter().find(|spacing| 2.0 * radius / spacing <= MAX_LINES);
    let (Some(zone), Some(spacing)) = (zone, spacing) else {
        return json!({ "square": "", "lines": [] });
    };
    let (origin, mut lines) = (zone.project(middle), Vec::new());
    for axis in 0..2 {
        let [first, last] =
            [-radius, radius].map(|off| ((origin[axis] + off) / spacing).round() as i64);
        for metres in (first..=last).map(|number| number as f64 * spacing) {
            let point = |step: u32| {
                let mut place = [metres; 2];
                place[1 - axis] = origin[1 - axis]
                    + radius * (2.0 * f64::from(step) / f64::from(POINTS - 1) - 1.0);
                let Vec2 { x, y } = theatre.plane.project(zone.to_lat_lon(place));
                [x, y]
            };
            let label = format!("{:02}", (metres / 1e3).rem_euclid(100.0));
            lines.push(json!({ "easting": axis == 0, "label": label, "points": Vec::from_iter((0..POINTS).map(point)) }));
        }
    }
    let square = Vec::from_iter(reference(middle).split(' ').take(2).map(String::from)).join(" ");
    json!({ "square": square, "lines": lines })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_runs_where_the_references_say_in_the_widened_zone_too() {
        let theatre = Theatre::flat(LatLon { lat: 60.5, lon: 5.5 });
        let grid = lines(&theatre, Vec2::ZERO, 3000.0);
        assert_eq!(grid["square"], "32V LN");
        for line in grid["lines"].as_array().unwrap() {
            let [x, y] = [0, 1].map(|axis| line["points"][1][axis].as_f64().unwrap() + 30.0);
            let reference = reference(theatre.plane.to_lat_lon(Vec2::new(x, y)));
            let figures =
                reference.split(' ').nth(if line["easting"] == true { 2 } else { 3 }).unwrap();
            assert_eq!(figures[..3], format!("{}0", line["label"].as_str().unwrap()));
        }
    }
}
