//! The EPSG's numbers for the coordinate systems that are known.

use sandtable_geo::UtmZone;

use crate::crs::Crs;

/// WGS 84, and the national datums within a few metres of it: ETRS89, SWEREF99, NAD83 and its
/// realisations, SIRGAS 2000, GDA94, GDA2020, NZGD2000, JGD2000, JGD2011 and CGCS2000.
const DEGREES: [u16; 16] = [
    4326, 4979, 4258, 4619, 4269, 4152, 4617, 4759, 6318, 4674, 4283, 7844, 4167, 4612, 6668, 4490,
];

/// Runs of numbers for UTM zones: the first, the last, the first's zone, and whether it is northern.
const UTM: [(u16, u16, u8, bool); 14] = [
    (32601, 32660, 1, true),   // WGS 84
    (32701, 32760, 1, false),  // WGS 84
    (25828, 25838, 28, true),  // ETRS89
    (3040, 3049, 28, true),    // ETRS89
    (11020, 11027, 30, true),  // ETRS89 in Norway
    (5971, 5976, 31, true),    // ETRS89 with Norwegian heights
    (3006, 3006, 33, true),    // SWEREF99 TM
    (3067, 3067, 35, true),    // TM35FIN
    (26901, 26923, 1, true),   // NAD83
    (6330, 6348, 1, true),     // NAD83(2011)
    (31965, 31976, 11, true),  // SIRGAS 2000
    (31977, 31985, 17, false), // SIRGAS 2000
    (28348, 28358, 48, false), // GDA94
    (7846, 7859, 46, false),   // GDA2020
];

pub(super) fn crs(code: u16) -> Option<Crs> {
    if DEGREES.contains(&code) {
        return Some(Crs::Degrees);
    }
    let (first, _, zone, is_north) = UTM.into_iter().find(|run| (run.0..=run.1).contains(&code))?;
    UtmZone::new(zone + (code - first) as u8, is_north).map(Crs::Utm)
}
