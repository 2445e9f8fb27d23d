//! Line of sight against `gdal_viewshed`.

use std::path::Path;
use std::process::Command;

use sandtable_geo::{UtmZone, Vec2};
use sandtable_gis::Bounds;
use sandtable_terrain::Terrain;

use crate::corpus;
use crate::section::{Outcome, Section, verdict};

const HEIGHTS: &str = "derived/davos_utm32_i16_lzw_pred2_bigendian.tif";
const UTM_ZONE: u8 = 32;
const OBSERVERS_ACROSS: u32 = 5;
const HEIGHT_M: f64 = 2.0;
const RANGE_M: f64 = 4000.0;
const TARGET_AGREEMENT: f64 = 95.0;
const TARGET_OVERLAP: f64 = 75.0;
/// What `gdal_viewshed` writes in a visible cell.
const VISIBLE: u8 = 255;

const METHOD: &str = "## Line of sight

25 observers stand on an even grid over 30 m heights of the Alps around Davos. Each looks at every cell
within 4 km, from 2 m above the ground to 2 m above it. `gdal_viewshed` works on the file's own UTM
cells, with its default curvature and refraction. Sandtable reads the file and resamples it onto its own
plane, as for an exercise, and casts a ray to the middle of each of those cells. Most cells are hidden,
so the overlap of the two visible sets is the harder test.
";

pub fn section() -> Outcome<Section> {
    let (file, terrain) = (corpus::path(HEIGHTS)?, corpus::terrain(&[HEIGHTS], &[])?);
    let zone = UtmZone::new(UTM_ZONE, true).ok_or("there is no such UTM zone")?;
    let (bounds, plane) = (Bounds::of(terrain.layout()), terrain.plane());
    let share = |index: u32| f64::from(index + 1) / f64::from(OBSERVERS_ACROSS + 1);
    let (mut agreements, mut overlaps) = (Vec::new(), Vec::new());
    let mut disputed = [0.0; 2];
    for index in 0..OBSERVERS_ACROSS * OBSERVERS_ACROSS {
        let (east, north) = (share(index % OBSERVERS_ACROSS), share(index / OBSERVERS_ACROSS));
        let point = bounds.low + Vec2::new(bounds.size().x * east, bounds.size().y * north);
        let [x, y] = zone.project(plane.to_lat_lon(point));
        let viewshed = Viewshed::from_gdal(&file, Vec2::new(x, y))?;
        let [[neither, only_ours], [only_theirs, both]] = viewshed.compare(&terrain, zone);
        agreements.push(100.0 * (both + neither) / (both + neither + only_ours + only_theirs));
        disputed = [disputed[0] + only_ours, disputed[1] + only_theirs];
        overlaps.push(100.0 * both / (both + only_ours + only_theirs));
    }
    let mut markdown = format!(
        "{METHOD}\n| Measure | Target for the mean | Mean | Worst observer | |\n|---|---|---|---|---|\n"
    );
    let mut are_met = true;
    for (measure, target, values) in [
        ("Cells on which the two agree", TARGET_AGREEMENT, agreements),
        ("Intersection over union of the visible cells", TARGET_OVERLAP, overlaps),
    ] {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let (worst, verdict) = (values.into_iter().fold(100.0, f64::min), verdict(mean >= target));
        markdown += &format!("| {measure} | {target}% | {mean:.1}% | {worst:.1}% | {verdict} |\n");
        are_met &= mean >= target;
    }
    markdown += &format!(
        "\nOf the cells in dispute, {:.0}% are seen by Sandtable alone. GDAL casts no rays: it carries \
         a horizon\noutwards from cell to cell by interpolation, which spreads shadows.\n",
        100.0 * disputed[0] / (disputed[0] + disputed[1])
    );
    Ok(Section { markdown, is_met: are_met })
}

/// What GDAL sees. Its points are eastings and northings.
struct Viewshed {
    observer: Vec2,
    /// The middle of the north-west cell.
    first: Vec2,
    cell_m: f64,
    columns: usize,
    /// Row by row from the north.
    cells: Vec<u8>,
}

impl Viewshed {
    fn from_gdal(heights: &Path, observer: Vec2) -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let raster = folder.path().join("viewshed.bil");
        let mut command = Command::new("gdal_viewshed");
        let Vec2 { x, y } = observer;
        for (flag, value) in
            [("-ox", x), ("-oy", y), ("-oz", HEIGHT_M), ("-tz", HEIGHT_M), ("-md", RANGE_M)]
        {
            command.arg(flag).arg(value.to_string());
        }
        let output =
            command.args(["-q", "-f", "EHdr"]).arg(heights).arg(&raster).output().map_err(
                |error| {
                    format!("cannot run gdal_viewshed ({error}): install GDAL, Debian's gdal-bin")
                },
            )?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("gdal_viewshed failed: {complaint}").into());
        }
        let header = std::fs::read_to_string(raster.with_extension("hdr"))?;
        let field = |name: &str| -> Outcome<f64> {
            let value = header.lines().find_map(|line| line.strip_prefix(name));
            Ok(value.ok_or(format!("gdal_viewshed wrote no {name}"))?.trim().parse()?)
        };
        let (first, cell_m) = (Vec2::new(field("ULXMAP")?, field("ULYMAP")?), field("XDIM")?);
        // GDAL moves the observer to the middle of its cell.
        let cells = (observer - first) * cell_m.recip();
        let observer = first + Vec2::new(cells.x.round(), cells.y.round()) * cell_m;
        let (columns, cells) = (field("NCOLS")? as usize, std::fs::read(raster)?);
        Ok(Self { observer, first, cell_m, columns, cells })
    }

    /// The numbers of cells in range, by whether GDAL sees them and then by whether Sandtable does.
    fn compare(&self, terrain: &Terrain, zone: UtmZone) -> [[f64; 2]; 2] {
        let plane = terrain.plane();
        let on_plane = |Vec2 { x, y }| plane.project(zone.to_lat_lon([x, y]));
        let (eye, mut counts) = (on_plane(self.observer), [[0.0; 2]; 2]);
        for (index, &value) in self.cells.iter().enumerate() {
            let (column, row) = ((index % self.columns) as f64, (index / self.columns) as f64);
            let target = self.first + Vec2::new(column, -row) * self.cell_m;
            if target.distance(self.observer) <= RANGE_M {
                let is_seen = terrain.clarity(eye, HEIGHT_M, on_plane(target), HEIGHT_M) > 0.0;
                counts[usize::from(value == VISIBLE)][usize::from(is_seen)] += 1.0;
            }
        }
        counts
    }
}
