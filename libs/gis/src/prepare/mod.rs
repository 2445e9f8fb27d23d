//! Merges the layers of an exercise into one terrain.

mod banks;
mod cells;
mod crop;
mod paint;
mod resample;
mod sampler;
mod sea;
mod trace;
mod voids;

use std::collections::BTreeSet;

use sandtable_geo::LatLon;
use sandtable_input::Diagnostic;
use sandtable_terrain::{Ground, Layout, MAX_CELLS, Terrain};

use self::cells::Cells;
pub(crate) use self::crop::cell_at;
use crate::Layer;
use crate::features::Features;
use crate::layer::Content;
use crate::raster::Raster;

const FINEST_CELL_M: f64 = 10.0;
/// In coarser cells, roads and rivers would run together.
const COARSEST_CELL_FOR_FEATURES_M: f64 = 20.0;
/// Tiles are not square on the plane, so they leave slivers along its edge that are no news.
const SLIVERS_PERCENT: f64 = 2.0;
/// How many places an error spells out.
const PLACES_LISTED: usize = 5;

/// A unit, or a point of a task: somewhere that the terrain must cover.
#[derive(Clone, Debug)]
pub struct Place {
    /// What messages call it, such as `unit "A Coy"` or `task B3`.
    pub what: String,
    /// Where it is.
    pub at: LatLon,
}

/// A terrain, and what was assumed in making it.
#[derive(Debug)]
pub struct Prepared {
    /// The ground for the CGFs.
    pub terrain: Terrain,
    /// Voids, gaps, coarsening, unknown water and layers that had no part in it.
    pub warnings: Vec<Diagnostic>,
}

/// Crops the layers to the places, with room for detours, and merges them. With no places all the
/// data is kept. A prepared grid must be the only layer, and is used as it is.
///
/// Where heights overlap, the finest count, and of equally fine ones the first.
pub fn prepare(layers: &[Layer], places: &[Place]) -> Result<Prepared, Diagnostic> {
    let Sorted { rasters, features, grid } = Sorted::new(layers);
    if let Some((layer, terrain)) = grid {
        return use_as_it_is(layer, terrain, layers, places);
    }
    require_on(rasters.iter().map(|(layer, _)| *layer), places, |at| covers(layers, at))?;
    let mut warnings = Vec::new();
    let layout = lay_out(&rasters, &features, places, &mut warnings)?;
    let (heights, mut ground) = if rasters.is_empty() {
        let warning = Diagnostic::warning("the terrain has features but no heights, so it is flat");
        warnings.push(warning.help("add a GeoTIFF, SRTM, DTED or ESRI ASCII file"));
        (vec![0.0; layout.cells()], vec![Ground::Open; layout.cells()])
    } else {
        merge_heights(&layout, &rasters, places, &mut warnings)?
    };
    let all_features: Vec<_> = features.iter().map(|(_, features)| *features).collect();
    let painted = paint::paint(&layout, &all_features, &mut ground);
    for ((layer, features), _) in features.iter().zip(painted).filter(|(_, count)| *count == 0) {
        warnings.push(unused(layer, features));
    }
    if !all_features.iter().any(|features| features.has_water()) {
        warnings.extend(sea::flood(&layout, &heights, &mut ground));
        warnings.push(no_water());
    }
    Ok(Prepared { terrain: Terrain::new(layout, &heights, ground), warnings })
}

/// The layout that [`prepare`] would give, which is quick to tell. Places that give the same layout give the
/// same terrain.
pub fn layout_for(layers: &[Layer], places: &[Place]) -> Option<Layout> {
    let Sorted { rasters, features, grid } = Sorted::new(layers);
    match grid {
        _ if !places.iter().all(|place| covers(layers, place.at)) => None,
        Some((_, terrain)) => Some(*terrain.layout()),
        None => lay_out(&rasters, &features, places, &mut Vec::new()).ok(),
    }
}

/// Layers by their kind.
#[derive(Default)]
struct Sorted<'a> {
    /// The finest first.
    rasters: Vec<(&'a Layer, &'a Raster)>,
    features: Vec<(&'a Layer, &'a Features)>,
    grid: Option<(&'a Layer, &'a Terrain)>,
}

impl<'a> Sorted<'a> {
    fn new(layers: &'a [Layer]) -> Self {
        let mut sorted = Self::default();
        for layer in layers {
            match &layer.content {
                Content::Heights(raster) => sorted.rasters.push((layer, raster)),
                Content::Features(found) => sorted.features.push((layer, found)),
                Content::Grid(terrain) => _ = sorted.grid.get_or_insert((layer, terrain)),
            }
        }
        sorted.rasters.sort_by_key(|(_, raster)| fineness_m(raster) as u64);
        sorted
    }
}

/// Whether a point is within the layers' heights, as every [`Place`] must be. Features alone lie on
/// flat ground that has no edge.
pub fn covers(layers: &[Layer], point: LatLon) -> bool {
    let answer = |layer: &Layer| match &layer.content {
        Content::Heights(raster) => Some(raster.frame.covers(point)),
        Content::Grid(terrain) => Some(cell_at(terrain.layout(), point).is_some()),
        Content::Features(_) => None,
    };
    layers.iter().filter_map(answer).reduce(|one, other| one || other).unwrap_or(true)
}

fn use_as_it_is(
    layer: &Layer,
    terrain: &Terrain,
    layers: &[Layer],
    places: &[Place],
) -> Result<Prepared, Diagnostic> {
    if layers.len() > 1 {
        let message = format!("{} is a prepared grid, which takes no other terrain", layer.name);
        return Err(
            Diagnostic::error(message).help("give it alone, or give the files it came from")
        );
    }
    require_on([layer], places, |at| covers(layers, at))?;
    Ok(Prepared { terrain: terrain.clone(), warnings: Vec::new() })
}

/// The shorter side of a cell, in whole metres.
fn fineness_m(raster: &Raster) -> f64 {
    let cell = raster.frame.cell_m();
    cell.x.min(cell.y).round()
}

/// Heights are known only between samples. With just two across, cells as large as the file's could all miss that.
fn cell_for_m(raster: &Raster) -> f64 {
    let is_narrow = raster.frame.columns.min(raster.frame.rows) == 2;
    if is_narrow { (fineness_m(raster) / 2.0).floor() } else { fineness_m(raster) }
}

fn lay_out(
    rasters: &[(&Layer, &Raster)],
    features: &[(&Layer, &Features)],
    places: &[Place],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Layout, Diagnostic> {
    let frames: Vec<_> = rasters.iter().map(|(_, raster)| raster.frame).collect();
    let mut points: Vec<_> = places.iter().map(|place| place.at).collect();
    if points.is_empty() && frames.is_empty() {
        points.extend(features.iter().flat_map(|(_, features)| features.points()));
    }
    let crop = crop::Crop::choose(&frames, &points)?;
    let used = rasters.iter().find(|(_, raster)| crop.touches(&raster.frame));
    let coarsest = if features.is_empty() { f64::MAX } else { COARSEST_CELL_FOR_FEATURES_M };
    let wanted_m =
        used.map_or(0.0, |(_, raster)| cell_for_m(raster)).clamp(FINEST_CELL_M, coarsest);
    let crop = match places {
        [] => crop,
        _ => crop::Crop::whole(&frames, &points, wanted_m)
            .unwrap_or_else(|| crop.widened(&frames, &points, wanted_m)),
    };
    let layout = crop.layout(wanted_m, MAX_CELLS);
    if layout.cell_m > wanted_m {
        let (cell_m, millions) = (layout.cell_m, MAX_CELLS / 1_000_000);
        let message = format!(
            "the terrain is coarsened from {wanted_m} m to {cell_m} m, to fit {millions} million cells"
        );
        warnings.push(Diagnostic::warning(message).help("keep units and tasks to a smaller area"));
    }
    Ok(layout)
}

/// The heights, and ground that is open where they are known and water where they are not.
fn merge_heights(
    layout: &Layout,
    rasters: &[(&Layer, &Raster)],
    places: &[Place],
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<f32>, Vec<Ground>), Diagnostic> {
    let mut cells = Cells::with_capacity(layout.cells());
    for (layer, raster) in rasters {
        let voids = resample::resample(raster, layout, &mut cells)?;
        if voids > 0 {
            let cells = if voids == 1 { "cell" } else { "cells" };
            let message = format!("{} has {voids} void {cells} in the area used", layer.name);
            warnings.push(Diagnostic::warning(message + ", filled from the heights around"));
        }
    }
    cells.extend_to(layout.cells());
    let Cells { mut heights, mut ground, is_whole } = cells;
    if !is_whole && voids::any(&heights) {
        let distant = voids::distant(&heights, layout);
        require_heights(layout, &distant, places)?;
        (ground.iter_mut().zip(distant).filter(|(_, is_distant)| *is_distant))
            .for_each(|(ground, _)| *ground = Ground::Water);
        voids::fill(&mut heights, layout.columns);
        warnings.extend(gaps(&ground));
    }
    Ok((heights, ground))
}

fn require_heights(layout: &Layout, distant: &[bool], places: &[Place]) -> Result<(), Diagnostic> {
    let is_known = |at| cell_at(layout, at).is_none_or(|cell| !distant[cell]);
    let message = match list_failing(places, is_known) {
        Some(list) => format!("the terrain has only voids at and around {list}"),
        None if distant.contains(&false) => return Ok(()),
        None => "the terrain has only voids".into(),
    };
    Err(Diagnostic::error(message).help("add a file that has heights there"))
}

fn gaps(ground: &[Ground]) -> Option<Diagnostic> {
    let count = ground.iter().filter(|&&ground| ground == Ground::Water).count();
    let percent = 100.0 * count as f64 / ground.len() as f64;
    let message = format!("{percent:.0}% of the terrain has no heights, and is taken to be water");
    (percent > SLIVERS_PERCENT).then(|| Diagnostic::warning(message).help("add the missing tiles"))
}

fn no_water() -> Diagnostic {
    Diagnostic::warning("the terrain has no water features, so lakes and rivers are open ground")
        .help("add a GeoJSON file with OpenStreetMap's natural=water and waterway=river")
}

fn unused(layer: &Layer, features: &Features) -> Diagnostic {
    let name = &layer.name;
    if features.shapes.is_empty() {
        return layer.nothing_understood();
    }
    Diagnostic::warning(format!(
        "nothing in {name} lies on the terrain: it spans {}",
        layer.extent()
    ))
    .help("see that it is of the same area as the heights, with longitude before latitude")
}

fn require_on<'a>(
    layers: impl IntoIterator<Item = &'a Layer>,
    places: &[Place],
    is_on: impl Fn(LatLon) -> bool,
) -> Result<(), Diagnostic> {
    let Some(list) = list_failing(places, is_on) else { return Ok(()) };
    let covers = |layer: &Layer| format!("{} covers {}", layer.name, layer.extent());
    let extents = layers.into_iter().map(covers).collect::<Vec<_>>().join("; ");
    Err(Diagnostic::error(format!("off the terrain: {list}; {extents}"))
        .help("add heights that cover them, or move them onto the terrain"))
}

/// Names the first few of the places that fail a test, each name once.
fn list_failing(places: &[Place], passes: impl Fn(LatLon) -> bool) -> Option<String> {
    let mut named = BTreeSet::new();
    let failing: Vec<_> =
        places.iter().filter(|place| !passes(place.at) && named.insert(&place.what)).collect();
    let describe = |Place { what, at }: &&Place| format!("{what} ({:.4}, {:.4})", at.lat, at.lon);
    let list = failing.iter().take(PLACES_LISTED).map(describe).collect::<Vec<_>>().join(", ");
    match failing.len() {
        0 => None,
        1..=PLACES_LISTED => Some(list),
        count => Some(format!("{list} and {} more", count - PLACES_LISTED)),
    }
}
